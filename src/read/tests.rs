//! Every short cut of the readers against the long way, on seeded files.

use std::sync::Arc;

use fastrand::Rng;

use super::detect::detect;
use super::fields::Fields;
use super::layout::{Layout, Nesting, Step};
use super::line::Rest;
use super::parse::{Text, TextChunk};
use super::{Decode, ReadOptions};
use crate::jobs::tests::mutate;
use crate::jobs::tests::samples::styles;
use crate::table::{Batch, Fault, FieldList, Form, Kind, LineTally, Needs, Schema, Source};

/// A layout without its `read_intact`.
struct LongWay(Arc<dyn Layout>);

impl Layout for LongWay {
    fn name(&self) -> String {
        self.0.name()
    }

    fn schema(&self) -> &Schema {
        self.0.schema()
    }

    fn step(&self, text: &[u8], rest: Rest, nesting: &mut Nesting) -> Step {
        self.0.step(text, rest, nesting)
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        self.0.split(record, fields)
    }
}

/// All that a batch says of each record, and its count of lines.
fn describe(layout: Arc<dyn Layout>, text: &[u8], keeps_fields: bool) -> (Vec<String>, LineTally) {
    let source = Arc::new(Source::new(String::new(), "", layout.schema().clone(), Form::Memory));
    let mut batch = Batch::new(source.clone());
    batch.reset(&source, keeps_fields);
    let (end, text) = (text.len(), Text::Read(text.to_vec(), Rest::None, None));
    let mut chunk = TextChunk { layout, text, end, nesting: Nesting::default(), broken: None, taken: 0 };
    chunk.decode(&mut batch, &Needs::default()).unwrap();
    let record = |at: usize| {
        let (record, fields) = (batch.record(at), batch.fields(at));
        let present = fields.iter_from(0).enumerate().filter(|(_, field)| field.kind != Kind::Absent);
        let (present, late): (Vec<_>, Vec<_>) = (present.collect(), fields.late().collect());
        let text = batch.text_of(at).escape_ascii();
        format!("{text} {} {:?} {:?} {present:?} {late:?}", record.line, record.puzzle, batch.puzzle_of(at))
    };
    ((0..batch.len()).map(record).collect(), batch.lines)
}

#[test]
fn intact_records_read_as_they_do_the_long_way() {
    let mut rng = Rng::with_seed(8);
    for style in styles() {
        let clean = style.file(5).into_bytes();
        let candidate = detect(&clean, Rest::None, &ReadOptions::default()).unwrap().candidate;
        let (layout, preamble): (Arc<dyn Layout>, _) = (candidate.layout, candidate.preamble);
        for round in 0..150 {
            let mut text = clean[preamble..].to_vec();
            (0..round % 4).for_each(|_| mutate(&mut rng, &mut text));
            let keeps_fields = rng.bool();
            assert_eq!(
                describe(layout.clone(), &text, keeps_fields),
                describe(Arc::new(LongWay(layout.clone())), &text, keeps_fields),
                "{}: {}",
                style.name,
                text.escape_ascii()
            );
        }
    }
}
