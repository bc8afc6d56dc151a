//! The files of a directory, or the members of an archive. Some may hold no puzzles, but not all.

use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Error, Result};

const KINDS_SHOWN: usize = 3;

pub(super) struct Group {
    /// What a message calls all its sources but one.
    others: &'static str,
    size: usize,
    /// The directory or archive that it is in.
    parent: Option<Arc<Group>>,
    passed_over: Mutex<PassedOver>,
}

#[derive(Default)]
struct PassedOver {
    count: usize,
    /// What the first few are, as far as that is known.
    kinds: Vec<String>,
}

impl Group {
    pub fn directory(size: usize) -> Arc<Group> {
        let others = "the directory's other files";
        Arc::new(Group { others, size, parent: None, passed_over: Mutex::default() })
    }

    pub fn archive(size: usize, parent: Option<Arc<Group>>) -> Arc<Group> {
        let others = "the archive's other members";
        Arc::new(Group { others, size, parent, passed_over: Mutex::default() })
    }

    /// Whether the puzzles may be elsewhere if one of its sources has none.
    pub fn has_others(&self) -> bool {
        self.size > 1 || self.parent.as_deref().is_some_and(Group::has_others)
    }

    /// Counts a source without puzzles, and fails if there is no other left. `kind` is what it is instead.
    pub fn pass_over(&self, name: &str, kind: Option<&str>) -> Result<()> {
        let mut passed = self.passed_over.lock().unwrap_or_else(PoisonError::into_inner);
        passed.count += 1;
        if passed.kinds.len() < KINDS_SHOWN {
            passed.kinds.extend(kind.map(|kind| format!(". {name} is {kind}")));
        }
        if passed.count < self.size {
            return Ok(());
        }
        match self.parent.as_ref().filter(|parent| parent.has_others()) {
            Some(parent) => parent.pass_over(name, kind),
            None => Err(Error::input(
                name,
                format_args!("no puzzle found, here or in {}{}", self.others, passed.kinds.concat()),
            )),
        }
    }
}
