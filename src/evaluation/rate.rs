//! How many of some samples have a property, with an interval by user.

use std::collections::BTreeMap;

use super::{Interval, Share, intervals};
use crate::dataset::Dataset;
use crate::language::{percentage, with_commas};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rate {
    pub hits: Vec<usize>,
    pub counted: Vec<usize>,
    pub interval: Option<Interval>,
}

impl Rate {
    /// `counted` are indices in order.
    pub fn new(
        dataset: &Dataset,
        counted: impl IntoIterator<Item = usize>,
        is_hit: impl Fn(usize) -> bool,
    ) -> Self {
        let (mut rate, mut users) = (Self::default(), BTreeMap::<usize, [Share; 1]>::new());
        for sample in counted {
            let is_hit = is_hit(sample);
            rate.counted.push(sample);
            rate.hits.extend(is_hit.then_some(sample));
            let [share] = users.entry(dataset.samples[sample].user).or_default();
            share.add(Share {
                amount: f64::from(is_hit),
                total: 1.0,
            });
        }
        let users = Vec::from_iter(users.into_values());
        [rate.interval] = intervals(&users);
        if rate.interval.is_some() && [0, rate.counted.len()].contains(&rate.hits.len()) {
            rate.interval = Some(Interval::of_unanimous(users.len(), !rate.hits.is_empty()));
        }
        rate
    }

    pub fn misses(&self) -> Vec<usize> {
        let counted = self.counted.iter().copied();
        counted
            .filter(|it| self.hits.binary_search(it).is_err())
            .collect()
    }

    pub fn fraction(&self) -> Option<f64> {
        (!self.counted.is_empty()).then(|| self.hits.len() as f64 / self.counted.len() as f64)
    }

    /// Such as "41 of 44".
    pub fn count_text(&self) -> String {
        format!(
            "{} of {}",
            with_commas(self.hits.len()),
            with_commas(self.counted.len())
        )
    }

    pub fn percentage_text(&self) -> String {
        self.fraction()
            .map_or("not applicable".to_owned(), percentage)
    }

    /// Such as "84.1–100.0", or nothing.
    pub fn interval_text(&self) -> String {
        self.interval
            .map(Interval::percent_text)
            .unwrap_or_default()
    }
}
