//! How well a model's answers did.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::escape::excerpt;
use crate::names::named_enum;
use crate::stats::{Fact, Figures, Stats};
use crate::units::{grouped, percent};

/// Every group stays in memory and goes into the summary.
const MAX_GROUPS: usize = 100_000;
const MAX_NAME_BYTES: usize = 32 << 20;
const GROUPS_SHOWN: usize = 50;

named_enum! {
    pub(crate) enum Verdict {
        Correct = "correct",
        Wrong = "wrong",
        ChangedGivens = "changed-givens",
        Unreadable = "unreadable",
    }
}

/// How one answer did.
#[derive(Clone, Copy)]
pub(crate) struct Grade {
    pub verdict: Verdict,
    pub blanks: u64,
    pub blanks_right: u64,
    pub givens_changed: u64,
}

/// How many answers did.
#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Grades {
    answers: u64,
    correct: u64,
    changed_givens: u64,
    unreadable: u64,
    blanks: u64,
    blanks_right: u64,
}

impl Grades {
    fn of(grade: &Grade) -> Grades {
        let count = |verdict| u64::from(grade.verdict == verdict);
        Grades {
            answers: 1,
            correct: count(Verdict::Correct),
            changed_givens: count(Verdict::ChangedGivens),
            unreadable: count(Verdict::Unreadable),
            blanks: grade.blanks,
            blanks_right: grade.blanks_right,
        }
    }

    fn merge(&mut self, other: &Grades) {
        self.answers += other.answers;
        self.correct += other.correct;
        self.changed_givens += other.changed_givens;
        self.unreadable += other.unreadable;
        self.blanks += other.blanks;
        self.blanks_right += other.blanks_right;
    }

    fn share_correct(&self) -> Option<f64> {
        (self.answers > 0).then(|| self.correct as f64 / self.answers as f64)
    }

    fn cell_accuracy(&self) -> Option<f64> {
        (self.blanks > 0).then(|| self.blanks_right as f64 / self.blanks as f64)
    }

    fn json(&self) -> Value {
        let mut object = json!(self);
        object["share_correct"] = json!(self.share_correct());
        object["cell_accuracy"] = json!(self.cell_accuracy());
        object
    }

    fn describe(&self) -> String {
        let [correct, answers, changed, unreadable] =
            [self.correct, self.answers, self.changed_givens, self.unreadable].map(grouped);
        let (solved, cells) = (percent(self.share_correct()), percent(self.cell_accuracy()));
        format!(
            "{correct} of {answers} correct ({solved}), cell accuracy {cells}, {changed} changed givens, {unreadable} unreadable"
        )
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scores {
    all: Grades,
    /// The names are the user's text, unescaped.
    groups: BTreeMap<String, Grades>,
    name_bytes: usize,
}

impl Scores {
    pub fn add(&mut self, grade: &Grade, group: Option<&str>) {
        self.all.merge(&Grades::of(grade));
        if let Some(group) = group {
            self.add_to_group(group, &Grades::of(grade));
        }
    }

    fn add_to_group(&mut self, name: &str, grades: &Grades) {
        if let Some(group) = self.groups.get_mut(name) {
            return group.merge(grades);
        }
        self.name_bytes += name.len();
        self.groups.insert(name.into(), *grades);
    }

    /// The error names the limit that the groups exceed.
    pub fn merge(&mut self, other: Scores) -> Result<(), String> {
        self.all.merge(&other.all);
        other.groups.iter().for_each(|(name, grades)| self.add_to_group(name, grades));
        if self.groups.len() > MAX_GROUPS {
            Err(format!("more than the limit of {} distinct values", grouped(MAX_GROUPS as u64)))
        } else if self.name_bytes > MAX_NAME_BYTES {
            Err(format!("more than the limit of {} MiB of distinct values", MAX_NAME_BYTES >> 20))
        } else {
            Ok(())
        }
    }
}

impl Figures for Scores {
    fn json(&self) -> Value {
        let mut object = self.all.json();
        object["groups"] =
            Value::Object(self.groups.iter().map(|(name, group)| (name.clone(), group.json())).collect());
        object
    }

    fn facts(&self, _: &Stats) -> Vec<Fact> {
        // Numbers come first, ascending.
        let mut groups: Vec<_> = self.groups.iter().collect();
        let number = |name: &str| name.parse().unwrap_or(f64::INFINITY);
        groups.sort_by(|a, b| number(a.0).total_cmp(&number(b.0)));

        let mut facts = vec![("score", self.all.describe())];
        for (name, grades) in groups.iter().take(GROUPS_SHOWN) {
            facts.push(("group", format!("{}: {}", excerpt(name.as_bytes()), grades.describe())));
        }
        if let Some(more @ 1..) = groups.len().checked_sub(GROUPS_SHOWN) {
            facts.push((
                "group",
                format!("... and {} more, which --summary-json lists", grouped(more as u64)),
            ));
        }
        facts
    }
}
