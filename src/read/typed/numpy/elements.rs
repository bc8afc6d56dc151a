//! NumPy's types of element, as Arrow's.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{ArrayRef, BooleanArray, StringArray, make_array};
use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_schema::DataType;
use npyz::{DType, Endianness, TypeChar};

use crate::error::Cause;
use crate::escape::decode;
use crate::read::typed::Refusal;

#[derive(Clone, Copy)]
pub(super) struct Element {
    kind: TypeChar,
    /// In bytes.
    pub size: usize,
    /// Its byte order is not this machine's.
    is_swapped: bool,
}

impl Element {
    pub fn of(dtype: &DType) -> Result<Element, Refusal> {
        let DType::Plain(plain) = dtype else { return Err(Element::structured()) };
        if plain.uses_pickled_array() {
            return Err(Refusal(
                "it holds pickled Python objects; save it as numbers, or with `astype(str)`".into(),
            ));
        }
        let is_swapped = ![Endianness::of_machine(), Endianness::Irrelevant].contains(&plain.endianness());
        let element = Element { kind: plain.type_char(), size: plain.num_bytes().unwrap_or(0), is_swapped };
        match element.data_type() {
            DataType::Null => Err(Refusal(format!("its type, {plain}, is not supported"))),
            _ => Ok(element),
        }
    }

    pub fn structured() -> Refusal {
        Refusal("it is a structured array; save each field as an array of its own, with `savez`".into())
    }

    /// Null for a type that is not read.
    pub fn data_type(self) -> DataType {
        match (self.kind, self.size) {
            (TypeChar::Int, 1) => DataType::Int8,
            (TypeChar::Int, 2) => DataType::Int16,
            (TypeChar::Int, 4) => DataType::Int32,
            (TypeChar::Int, 8) => DataType::Int64,
            (TypeChar::Uint, 1) => DataType::UInt8,
            (TypeChar::Uint, 2) => DataType::UInt16,
            (TypeChar::Uint, 4) => DataType::UInt32,
            (TypeChar::Uint, 8) => DataType::UInt64,
            (TypeChar::Float, 2) => DataType::Float16,
            (TypeChar::Float, 4) => DataType::Float32,
            (TypeChar::Float, 8) => DataType::Float64,
            (TypeChar::Bool, 1) => DataType::Boolean,
            (TypeChar::ByteStr | TypeChar::UnicodeStr, 1..) => DataType::Utf8,
            _ => DataType::Null,
        }
    }

    pub fn is_number(self) -> bool {
        self.data_type().is_numeric()
    }

    /// The elements that lie end to end in `bytes`.
    pub fn array(self, mut bytes: Vec<u8>) -> Result<ArrayRef, Cause> {
        if self.is_swapped {
            let unit = if self.kind == TypeChar::UnicodeStr { 4 } else { self.size };
            bytes.chunks_exact_mut(unit).for_each(<[u8]>::reverse);
        }
        // Strings are padded with zeros.
        let strings = |text: &dyn Fn(&[u8]) -> String| {
            let texts =
                bytes.chunks_exact(self.size).map(|element| text(element).trim_end_matches('\0').to_owned());
            Arc::new(StringArray::from_iter_values(texts))
        };
        let character = |bytes: &[u8; 4]| {
            char::from_u32(u32::from_ne_bytes(*bytes)).unwrap_or(char::REPLACEMENT_CHARACTER)
        };
        Ok(match self.kind {
            TypeChar::Bool => Arc::new(BooleanArray::from_iter(bytes.iter().map(|&byte| Some(byte != 0)))),
            TypeChar::ByteStr => strings(&|element| decode(element).into_owned()),
            TypeChar::UnicodeStr => strings(&|element| element.as_chunks().0.iter().map(character).collect()),
            _ => {
                let data = ArrayData::builder(self.data_type()).len(bytes.len() / self.size);
                make_array(data.add_buffer(Buffer::from_vec(bytes)).align_buffers(true).build()?)
            }
        })
    }

    pub fn largest(self, bytes: Vec<u8>) -> Result<f64, Cause> {
        let numbers = arrow_cast::cast(&self.array(bytes)?, &DataType::Float64)?;
        Ok(numbers.as_primitive::<Float64Type>().values().iter().copied().fold(0.0, f64::max))
    }
}
