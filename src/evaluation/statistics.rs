//! Intervals from resampling users, and McNemar's exact test.

use std::f64::consts::LN_2;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::language::pluralized;
use crate::render::{Estimate, LEAST_P};

const RESAMPLES: usize = 2_000;
/// Resampling more would block the page, and agrees with the normal approximation by then.
const MAX_RESAMPLED_USERS: usize = 1_000;
pub(super) const Z_95: f64 = 1.959_964;
const SEED: u64 = 2505;
/// With fewer clusters than this, bootstrap intervals are known to be too narrow.
const ENOUGH_USERS: usize = 30;

/// What one user adds to a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Share {
    pub amount: f64,
    pub total: f64,
}

/// At 95%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Share {
    pub fn add(&mut self, other: Self) {
        self.amount += other.amount;
        self.total += other.total;
    }
}

pub(super) fn estimate(fraction: Option<f64>, interval: Option<Interval>) -> Estimate {
    Estimate {
        fraction,
        bounds: interval.map(|it| [it.low, it.high]),
        is_best: false,
    }
}

impl Interval {
    /// Wilson's, for a property that all of so many independent cases have, or else none. Resampling
    /// would give it no width.
    pub(super) fn of_unanimous(cases: usize, all_have_it: bool) -> Self {
        let width = Z_95.powi(2) / (cases as f64 + Z_95.powi(2));
        let low = if all_have_it { 1.0 - width } else { 0.0 };
        Self {
            low,
            high: low + width,
        }
    }

    /// Such as "84.1–100.0".
    pub fn percent_text(self) -> String {
        format!("{:.1}–{:.1}", 100.0 * self.low, 100.0 * self.high)
    }

    pub fn holds_zero(self) -> bool {
        (self.low..=self.high).contains(&0.0)
    }
}

/// The percentile bootstrap of `N` fractions. One person's samples are alike, so it draws whole
/// users. A fraction that rests on a single user has no interval.
pub fn intervals<const N: usize>(users: &[[Share; N]]) -> [Option<Interval>; N] {
    if users.len() > MAX_RESAMPLED_USERS {
        return std::array::from_fn(|index| normal_interval(users.iter().map(|it| it[index])));
    }
    let mut random = ChaCha8Rng::seed_from_u64(SEED);
    let mut fractions = [const { Vec::new() }; N];
    for _ in 0..RESAMPLES {
        let mut sums = [Share::default(); N];
        for _ in users {
            // From a `u32`, so that 32-bit and 64-bit machines agree.
            let drawn = (u64::from(random.next_u32()) * users.len() as u64) >> 32;
            sums.iter_mut()
                .zip(users[drawn as usize])
                .for_each(|(sum, share)| sum.add(share));
        }
        for (fractions, sum) in fractions.iter_mut().zip(sums) {
            fractions.extend((sum.total > 0.0).then(|| sum.amount / sum.total));
        }
    }
    std::array::from_fn(|index| {
        let has_several = users.iter().filter(|it| it[index].total > 0.0).count() > 1;
        let sorted = &mut fractions[index];
        sorted.sort_unstable_by(f64::total_cmp);
        let quantile = |share: f64| sorted.get((share * sorted.len() as f64) as usize).copied();
        let (low, high) = (quantile(0.025)?, quantile(0.975)?);
        has_several.then_some(Interval { low, high })
    })
}

/// From the standard error of a ratio of sums over users.
fn normal_interval(shares: impl Iterator<Item = Share> + Clone) -> Option<Interval> {
    let shares = shares.filter(|it| it.total > 0.0);
    let (mut sum, mut range) = (Share::default(), (f64::MAX, f64::MIN));
    for share in shares.clone() {
        sum.add(share);
        let own = share.amount / share.total;
        range = (range.0.min(own), range.1.max(own));
    }
    let fraction = sum.amount / sum.total;
    let squares: f64 = shares
        .clone()
        .map(|it| (it.amount - fraction * it.total).powi(2))
        .sum();
    let margin = Z_95 * squares.sqrt() / sum.total;
    (shares.count() > 1).then(|| Interval {
        low: (fraction - margin).max(range.0),
        high: (fraction + margin).min(range.1),
    })
}

/// The two-sided chance of so uneven a split, if each change were a coin's toss.
pub fn mcnemar(fixed: usize, broke: usize) -> f64 {
    let changed = (fixed + broke) as f64;
    // In logarithms, since two to the power of a few thousand is no double.
    let mut log_chance = -changed * LN_2;
    let mut tail = log_chance.exp();
    for count in (1..=fixed.min(broke)).map(|it| it as f64) {
        log_chance += ((changed - count + 1.0) / count).ln();
        tail += log_chance.exp();
    }
    (2.0 * tail).min(1.0)
}

pub fn p_text(p: f64) -> String {
    match p {
        ..LEAST_P => format!("p < {LEAST_P}"),
        ..0.001 => format!("p = {p:.4}"),
        ..0.1 => format!("p = {p:.3}"),
        _ => format!("p = {p:.2}"),
    }
}

pub fn few_users_warning(users: usize) -> Option<String> {
    match users {
        0 | ENOUGH_USERS.. => None,
        1 => Some("All of these samples come from one user, so there is no interval, and the scores say little about other people.".to_owned()),
        _ => Some(format!("These samples come from only {}. With so few, intervals tend to be too narrow.", pluralized(users, "user"))),
    }
}
