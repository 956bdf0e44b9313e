//! That a 95% interval holds the true value about 95% of the time, by seeded simulation.

use ptool_studio::evaluation::{Interval, UserChange, accuracy_interval, difference_interval};
use ptool_studio::score::Ratio;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TRIALS: usize = 1_500;
/// The number of users, and their average number of samples. The first two are PTBench's splits.
const SHAPES: [(usize, usize); 4] = [(6, 100), (74, 6), (12, 13), (6, 10)];

/// Some users have up to three times as many samples as others.
fn size(random: &mut ChaCha8Rng, average: usize) -> usize {
    random.random_range(average / 2..=average * 3 / 2)
}

/// Bell-shaped, and never further than `spread` from `mean`.
fn around(random: &mut ChaCha8Rng, mean: f64, spread: f64) -> f64 {
    mean + spread * (random.random::<f64>() - random.random::<f64>())
}

fn coverage(truth: f64, mut draw: impl FnMut(&mut ChaCha8Rng) -> Interval) -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(2505);
    let intervals = (0..TRIALS).map(|_| draw(&mut random));
    intervals
        .filter(|it| (it.low..=it.high).contains(&truth))
        .count() as f64
        / TRIALS as f64
}

#[test]
fn an_accuracys_interval_covers_the_truth() {
    for (users, samples) in SHAPES {
        for (truth, spread) in [
            (0.5, 0.0),
            (0.5, 0.45),
            (0.75, 0.25),
            (0.9, 0.1),
            (0.2, 0.2),
        ] {
            let covered = coverage(truth, |random| {
                let user = |_| {
                    let (chance, total) = (around(random, truth, spread), size(random, samples));
                    Ratio::new(
                        (0..total).filter(|_| random.random_bool(chance)).count(),
                        total,
                    )
                };
                accuracy_interval(&Vec::from_iter((0..users).map(user))).unwrap()
            });
            assert!(
                (0.93..0.995).contains(&covered),
                "{covered} for {users} users at {truth} ± {spread}"
            );
        }
    }
}

#[test]
fn a_differences_interval_covers_the_truth() {
    for (users, samples) in SHAPES {
        for (gain, loss, spread) in [
            (0.1, 0.1, 0.0),
            (0.2, 0.1, 0.2),
            (0.4, 0.05, 0.35),
            (0.03, 0.0, 0.03),
        ] {
            let covered = coverage(gain - loss, |random| {
                let user = |_| {
                    let (gain, total) = (around(random, gain, spread), size(random, samples));
                    let draws = Vec::from_iter((0..total).map(|_| random.random::<f64>()));
                    UserChange {
                        gained: draws.iter().filter(|it| **it < gain).count(),
                        lost: draws.iter().filter(|it| **it >= 1.0 - loss).count(),
                        total,
                    }
                };
                difference_interval(&Vec::from_iter((0..users).map(user))).unwrap()
            });
            assert!(
                covered >= 0.93,
                "{covered} for {users} users at {gain} - {loss} ± {spread}"
            );
        }
    }
}

#[test]
fn no_interval_has_zero_width() {
    for hits in [0, 5, 10] {
        let interval = accuracy_interval(&[Ratio::new(hits, 10); 6]).unwrap();
        assert!(interval.high - interval.low > 0.05, "{interval:?}");
    }
    for gained in [0, 5, 10] {
        let interval = difference_interval(
            &[UserChange {
                gained,
                lost: 0,
                total: 10,
            }; 6],
        )
        .unwrap();
        assert!(interval.high - interval.low > 0.03, "{interval:?}");
    }
}
