//! The results of one batch, ready for the writer.

/// What a result column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Board,
    Text,
    Number,
    Bool,
}

/// The names and types of a job's results.
pub(crate) type ResultColumns = &'static [(&'static str, Type)];

/// Bytes for the text formats, and columns for the typed ones.
#[derive(Default)]
pub(crate) struct Page {
    pub bytes: Vec<u8>,
    /// The input's own, then the results.
    pub columns: Vec<Values>,
    /// For each row, its record's line in the batch. A null among a typed input's own columns
    /// stands for that record's value.
    pub records: Vec<u32>,
}

impl Page {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.records.clear();
        self.columns.iter_mut().for_each(Values::clear);
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
            + self.columns.iter().map(|column| column.text.len() + 9 * column.len()).sum::<usize>()
    }
}

/// One column of a page.
#[derive(Default)]
pub(crate) struct Values {
    pub is_present: Vec<bool>,
    /// The numbers, or where each text ends.
    pub numbers: Vec<i64>,
    pub text: Vec<u8>,
}

impl Values {
    fn clear(&mut self) {
        self.is_present.clear();
        self.numbers.clear();
        self.text.clear();
    }

    pub fn len(&self) -> usize {
        self.is_present.len()
    }

    #[inline]
    pub fn push_text(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.text);
        self.push_number(self.text.len() as i64);
    }

    #[inline]
    pub fn push_number(&mut self, number: i64) {
        self.is_present.push(true);
        self.numbers.push(number);
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.is_present.push(false);
        self.numbers.push(self.text.len() as i64);
    }

    /// Pushes so many texts of one length, which `write` writes end to end.
    pub fn push_texts(&mut self, count: usize, length: usize, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.text.len();
        write(&mut self.text);
        self.push_numbers((1..count + 1).map(|nth| (start + nth * length) as i64));
    }

    pub fn push_numbers(&mut self, numbers: impl Iterator<Item = i64>) {
        self.numbers.extend(numbers);
        self.is_present.resize(self.numbers.len(), true);
    }

    pub fn push_nulls(&mut self, count: usize) {
        self.is_present.resize(self.len() + count, false);
        self.numbers.resize(self.len(), self.text.len() as i64);
    }

    /// The length of the texts, if none is null or empty and all have the same.
    #[cfg(feature = "unstable-bindings")]
    pub fn common_length(&self) -> Option<usize> {
        let length = *self.numbers.first().filter(|&&length| length > 0)?;
        let is_even = self.numbers.windows(2).all(|ends| ends[1] - ends[0] == length);
        is_even.then_some(length as usize)
    }

    #[cfg(any(feature = "parquet", feature = "unstable-bindings"))]
    pub fn texts(&self) -> impl Iterator<Item = Option<&[u8]>> {
        let starts = std::iter::once(0).chain(self.numbers.iter().copied());
        let ranges = starts.zip(&self.numbers).map(|(start, &end)| start as usize..end as usize);
        ranges.zip(&self.is_present).map(|(range, &is_present)| is_present.then(|| &self.text[range]))
    }

    #[cfg(any(feature = "parquet", feature = "unstable-bindings"))]
    pub fn integers(&self) -> impl Iterator<Item = Option<i64>> {
        self.numbers.iter().zip(&self.is_present).map(|(&number, &is_present)| is_present.then_some(number))
    }
}
