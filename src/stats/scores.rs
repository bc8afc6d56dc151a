//! How well a model's answers did.

use std::collections::BTreeMap;

use crate::names::named_enum;

named_enum! {
    pub(crate) enum Verdict {
        Correct = "correct",
        Wrong = "wrong",
        ChangedGivens = "changed-givens",
        Unreadable = "unreadable",
    }
}

/// One answer's.
pub(crate) struct Grade {
    pub verdict: Verdict,
    pub blanks: u64,
    pub blanks_right: u64,
    pub givens_changed: u64,
}

/// Many answers'.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grades {
    verdicts: [u64; Verdict::ALL.len()],
    pub blanks: u64,
    pub blanks_right: u64,
}

impl Grades {
    fn merge(&mut self, other: &Grades) {
        self.verdicts.iter_mut().zip(other.verdicts).for_each(|(count, more)| *count += more);
        self.blanks += other.blanks;
        self.blanks_right += other.blanks_right;
    }

    pub fn count(&self, verdict: Verdict) -> u64 {
        self.verdicts[verdict as usize]
    }

    pub fn answers(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    pub fn share_correct(&self) -> Option<f64> {
        (self.answers() > 0).then(|| self.count(Verdict::Correct) as f64 / self.answers() as f64)
    }

    pub fn cell_accuracy(&self) -> Option<f64> {
        (self.blanks > 0).then(|| self.blanks_right as f64 / self.blanks as f64)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scores {
    pub all: Grades,
    /// The names are the user's text, unescaped.
    pub groups: BTreeMap<String, Grades>,
}

impl Scores {
    pub fn add(&mut self, grade: &Grade, group: Option<&str>) {
        let mut one = Grades { blanks: grade.blanks, blanks_right: grade.blanks_right, ..Grades::default() };
        one.verdicts[grade.verdict as usize] = 1;
        self.all.merge(&one);
        if let Some(group) = group {
            self.groups.entry(group.to_owned()).or_default().merge(&one);
        }
    }

    /// The groups that are numbers, ascending, and then the others.
    pub fn in_order(&self) -> Vec<(&String, &Grades)> {
        let mut groups: Vec<_> = self.groups.iter().collect();
        let number = |name: &str| name.parse().unwrap_or(f64::INFINITY);
        groups.sort_by(|a, b| number(a.0).total_cmp(&number(b.0)));
        groups
    }

    pub fn merge(&mut self, other: Scores) {
        self.all.merge(&other.all);
        other
            .groups
            .into_iter()
            .for_each(|(group, grades)| self.groups.entry(group).or_default().merge(&grades));
    }
}
