//! The columns of an output: the inputs' own, then the job's results.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Format;
use super::csv::{self, Guard};
use super::page::{ResultColumns, Type};
use crate::escape::decode;
use crate::read::Source;

/// One of the inputs' columns, by the first source that has it.
struct Own {
    source: Arc<Source>,
    field: usize,
}

impl Own {
    fn name(&self) -> &[u8] {
        &self.source.schema().names[self.field]
    }
}

pub(crate) struct Columns {
    format: Format,
    for_spreadsheet: bool,
    own: Vec<Own>,
    results: ResultColumns,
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
pub(super) fn distinct_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = String> {
    let mut taken = HashSet::new();
    names.zip(1..).map(move |(name, number): (_, usize)| {
        let mut name = if name.is_empty() { format!("column_{number}") } else { decode(name).into_owned() };
        while !taken.insert(name.clone()) {
            name += &format!("_{number}");
        }
        name
    })
}

impl Columns {
    /// Every column of every source, in order of appearance, and then the results.
    pub fn new(
        format: Format,
        for_spreadsheet: bool,
        sources: &[Arc<Source>],
        results: ResultColumns,
    ) -> Columns {
        let mut columns = Columns { format, for_spreadsheet, own: Vec::new(), results };
        for source in sources {
            let new = columns.places_of(source).into_iter().enumerate().filter(|(_, place)| place.is_none());
            columns.own.extend(new.map(|(field, _)| Own { source: source.clone(), field }));
        }
        columns
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// The column of each of a source's fields. A repeated name takes the next column of that name.
    pub(super) fn places_of(&self, source: &Source) -> Vec<Option<usize>> {
        let mut free = HashMap::<&[u8], Vec<usize>>::new();
        self.own.iter().enumerate().rev().for_each(|(at, own)| free.entry(own.name()).or_default().push(at));
        source.schema().names.iter().map(|name| free.get_mut(&name[..])?.pop()).collect()
    }

    /// The other way round: the source's field for each of the inputs' columns.
    pub(super) fn fields_of(&self, source: &Source) -> Vec<Option<usize>> {
        let mut fields = vec![None; self.own.len()];
        for (field, place) in self.places_of(source).into_iter().enumerate() {
            place.into_iter().for_each(|place| fields[place] = Some(field));
        }
        fields
    }

    /// The inputs' columns under distinct names, each with the source and field that it comes from.
    #[cfg(any(feature = "parquet", feature = "unstable-bindings"))]
    pub fn own(&self) -> impl Iterator<Item = (String, &Source, usize)> {
        distinct_names(self.own.iter().map(Own::name))
            .zip(&self.own)
            .map(|(name, own)| (name, &*own.source, own.field))
    }

    pub fn results(&self) -> impl Iterator<Item = (String, Type)> {
        let is_used = |name: &str| {
            self.own.iter().any(|own| own.name().trim_ascii().eq_ignore_ascii_case(name.as_bytes()))
        };
        self.results.iter().map(move |&(name, kind)| (unused_name(name, is_used), kind))
    }

    pub(super) fn bare_result_names(&self) -> impl Iterator<Item = &'static str> {
        self.results.iter().map(|(name, _)| *name)
    }

    pub(super) fn guard(&self, is_from_table: bool) -> Guard {
        match (self.for_spreadsheet, is_from_table) {
            (true, _) => Guard::Everything,
            (false, true) => Guard::Nothing,
            (false, false) => Guard::Formulas,
        }
    }

    /// What comes before the first row.
    pub(super) fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        if self.format == Format::Csv {
            let own = self.own.iter().map(|own| (own.name().to_vec(), own.source.layout.is_table()));
            for (name, is_from_table) in own.chain(self.results().map(|(name, _)| (name.into_bytes(), false)))
            {
                csv::write_cell(&name, self.guard(is_from_table), &mut header);
                header.push(b',');
            }
            header.pop().inspect(|_| header.push(b'\n'));
        }
        header
    }
}
