//! The types of a Parquet output's columns, which must hold the values of all its inputs.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field};

use super::pandas::Pandas;
use crate::table::arrow::{as_views, item_of};
use crate::table::{Schema, Source, Type};
use crate::write::header::{Header, OwnColumn, distinct_names};

pub(super) struct OutputColumn {
    /// As the file states it.
    pub field: Field,
    /// That of its arrays.
    pub kind: DataType,
    pub categories: Option<ArrayRef>,
    /// It holds boards as strings. These never repeat, and their order means nothing.
    pub holds_boards: bool,
}

impl OutputColumn {
    fn new(name: &str, kind: DataType) -> Self {
        OutputColumn {
            field: Field::new(name, kind.clone(), true),
            kind,
            categories: None,
            holds_boards: false,
        }
    }

    fn of_source(source: &Source, at: usize) -> Self {
        let mut column = match source.types() {
            Some(types) => OutputColumn {
                field: types.declared.field(at).clone().with_nullable(true),
                categories: types.categories[at].clone(),
                ..OutputColumn::new("", types.decoded[at].clone())
            },
            None => OutputColumn::new("", DataType::Utf8),
        };
        let mut places = std::iter::once(source.schema.puzzle).chain(source.schema.solution);
        column.holds_boards = places.any(|place| source.schema.columns_of(place) == (at..at + 1));
        column
    }

    /// Makes it hold another source's values too, as far as any type does.
    fn widen(&mut self, other: OutputColumn) {
        if self.kind.is_null() {
            *self = other;
        } else if as_views(&self.kind).equals_datatype(&as_views(&other.kind)) {
            if self.kind != other.kind {
                self.kind = as_views(&self.kind);
            }
        } else if let Some(kind) = common_type(&self.kind, &other.kind).filter(|kind| *kind != self.kind) {
            *self = OutputColumn::new("", kind);
        }
    }
}

/// `None` if there is none. Even with one, a value may not fit, so each is checked as it is converted.
fn common_type(a: &DataType, b: &DataType) -> Option<DataType> {
    let is_plain_number = |kind: &DataType| kind.is_integer() || kind.is_floating();
    Some(match (a, b) {
        (kind, DataType::Null) | (DataType::Null, kind) => kind.clone(),
        _ if a == b => a.clone(),
        _ if a.is_unsigned_integer() && b.is_unsigned_integer() => DataType::UInt64,
        _ if a.is_integer() && b.is_integer() => DataType::Int64,
        _ if is_plain_number(a) && is_plain_number(b) => DataType::Float64,
        (DataType::Timestamp(unit, zone), DataType::Timestamp(other, _)) => {
            DataType::Timestamp(*unit.max(other), zone.clone())
        }
        _ => {
            let item = common_type(item_of(a)?.data_type(), item_of(b)?.data_type())?;
            DataType::List(Arc::new(Field::new_list_field(item, true)))
        }
    })
}

/// The inputs' columns, then the results, and then any index of pandas' that has to be written out.
pub(super) struct OutputSchema {
    pub columns: Vec<OutputColumn>,
    pub pandas: Option<Pandas>,
}

impl OutputSchema {
    pub fn new(header: &Header) -> Self {
        let mut columns: Vec<_> =
            header.own.iter().map(|own| OutputColumn::of_source(&own.source, own.field)).collect();
        for source in &header.sources {
            for (column, field) in columns.iter_mut().zip(header.fields_of(source).0) {
                field.into_iter().for_each(|field| column.widen(OutputColumn::of_source(source, field)));
            }
        }
        for (column, name) in columns.iter_mut().zip(distinct_names(header.own.iter().map(OwnColumn::name))) {
            column.field = column.field.clone().with_name(name);
        }
        columns.extend(header.results().map(|(name, kind)| match kind {
            Type::Board => OutputColumn { holds_boards: true, ..OutputColumn::new(&name, DataType::Utf8) },
            Type::Text => OutputColumn::new(&name, DataType::Utf8),
            Type::Number => OutputColumn::new(&name, DataType::Int64),
            Type::Tenths | Type::Share => OutputColumn::new(&name, DataType::Float64),
            Type::Flag => OutputColumn::new(&name, DataType::Boolean),
        }));
        // Even a file without rows needs a column.
        if columns.is_empty() {
            columns.push(OutputColumn::new(Schema::PUZZLE, DataType::Utf8));
        }
        let pandas = Pandas::new(header, &columns);
        columns.extend(
            pandas
                .iter()
                .flat_map(|pandas| &pandas.index_column)
                .map(|name| OutputColumn::new(name, DataType::Int64)),
        );
        OutputSchema { columns, pandas }
    }
}
