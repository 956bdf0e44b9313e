//! A named set of samples that no facet describes, such as those under a node of a tree.

use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subset {
    pub name: String,
    runs: Vec<RangeInclusive<usize>>,
}

impl Subset {
    /// `samples` are indices in order.
    pub fn new(name: &str, samples: impl IntoIterator<Item = usize>) -> Self {
        let mut runs: Vec<RangeInclusive<usize>> = Vec::new();
        for sample in samples {
            match runs.last_mut() {
                Some(run) if run.end() + 1 == sample => *run = *run.start()..=sample,
                _ => runs.push(sample..=sample),
            }
        }
        Self {
            name: name.to_owned(),
            runs,
        }
    }

    pub fn contains(&self, sample: usize) -> bool {
        let first_possible = self.runs.partition_point(|run| *run.end() < sample);
        self.runs
            .get(first_possible)
            .is_some_and(|run| run.contains(&sample))
    }

    /// Its form in links, counting from 1: `1-3.7 Contact`.
    pub fn key(&self) -> String {
        let runs = self
            .runs
            .iter()
            .map(|run| match (run.start() + 1, run.end() + 1) {
                (first, last) if first == last => first.to_string(),
                (first, last) => format!("{first}-{last}"),
            });
        format!("{} {}", runs.collect::<Vec<_>>().join("."), self.name)
    }

    pub fn from_key(key: &str) -> Option<Self> {
        let (runs, name) = key.split_once(' ')?;
        let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
        let runs = runs.split_terminator('.').map(|run| {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            Some(index(first)?..=index(last)?)
        });
        let mut runs: Vec<_> = runs.collect::<Option<_>>()?;
        runs.sort_by_key(|run| *run.end());
        Some(Self {
            name: name.to_owned(),
            runs,
        })
    }
}
