//! The columns of an output: the inputs' own, then the job's results.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::escape::{decode, printable};
use crate::table::{Content, Source, Type};

/// One of the inputs' columns, by the first source that has it.
pub(super) struct OwnColumn {
    pub source: Arc<Source>,
    pub field: usize,
}

impl OwnColumn {
    pub fn name(&self) -> &[u8] {
        &self.source.schema.names[self.field]
    }
}

pub(super) struct Header {
    pub content: Content,
    /// Those whose columns are known before the first row.
    pub sources: Vec<Arc<Source>>,
    pub own: Vec<OwnColumn>,
    pub for_spreadsheet: bool,
    /// What an array adds to each cell.
    pub cell_offset: i8,
    /// For one of a job's shards, its number from 1.
    pub shard: Option<u32>,
}

impl Header {
    /// Every column of every source, in order of appearance, and then the results.
    pub fn new(content: Content, sources: &[Arc<Source>]) -> Header {
        let has_records = sources.iter().any(|source| !source.is_empty);
        let counts = |source: &&Arc<Source>| content.carries_fields() && !(has_records && source.is_empty);
        let sources: Vec<_> = sources.iter().filter(counts).cloned().collect();
        let mut header = Header {
            content,
            sources: Vec::new(),
            own: Vec::new(),
            for_spreadsheet: false,
            cell_offset: 0,
            shard: None,
        };
        for source in &sources {
            let new = header.places_of(source).into_iter().enumerate().filter(|(_, place)| place.is_none());
            header.own.extend(new.map(|(field, _)| OwnColumn { source: source.clone(), field }));
        }
        Header { sources, ..header }
    }

    /// The column of each of a source's fields. A repeated name takes the next column of that name.
    fn places_of(&self, source: &Source) -> Vec<Option<usize>> {
        let mut free = HashMap::<&[u8], Vec<usize>>::new();
        self.own.iter().enumerate().rev().for_each(|(at, own)| free.entry(own.name()).or_default().push(at));
        source.schema.names.iter().map(|name| free.get_mut(&name[..])?.pop()).collect()
    }

    /// The source's field for each of the inputs' columns, and its fields that have no column.
    pub fn fields_of(&self, source: &Source) -> (Vec<Option<usize>>, Vec<usize>) {
        let (mut fields, mut others) = (vec![None; self.own.len()], Vec::new());
        if self.content.carries_fields() {
            for (field, place) in self.places_of(source).into_iter().enumerate() {
                match place {
                    Some(place) => fields[place] = Some(field),
                    None => others.push(field),
                }
            }
        }
        (fields, others)
    }

    /// The job's columns, under names that the inputs do not use.
    pub fn results(&self) -> impl Iterator<Item = (String, Type)> {
        let is_used = |name: &str| {
            self.own.iter().any(|own| own.name().trim_ascii().eq_ignore_ascii_case(name.as_bytes()))
        };
        self.content.columns().iter().map(move |&(name, kind)| (unused_name(name, is_used), kind))
    }
}

/// Prefixes a result's name for as long as the input uses it.
pub(super) fn unused_name(name: &str, is_used: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_used(&name) {
        name.insert_str(0, "sudomill_");
    }
    name
}

/// Makes names fit to be keys: none empty, and no two alike.
pub(super) fn distinct_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let mut taken = HashSet::new();
    let distinct = |(name, number): (&[u8], usize)| {
        let mut name = if name.is_empty() { format!("column_{number}") } else { decode(name).into_owned() };
        while !taken.insert(name.clone()) {
            name += &format!("_{number}");
        }
        name
    };
    names.zip(1..).map(distinct).collect()
}

/// The warning for a field that a header has no column for.
pub(super) fn left_out(name: &[u8]) -> String {
    let name = printable(&decode(name));
    format!("the field \"{name}\" came too late to get a column and is left out; --format jsonl keeps it")
}
