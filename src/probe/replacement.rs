//! Another value of a field's kind.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use itertools::Itertools;

use super::editing::texts;
use super::fact_kind::{FactKind, is_iso_date};
use super::lot::SeededRng;
use super::original::{Field, Original};
use crate::dataset::Dataset;
use crate::language::{is_ideograph, lowercased, occurrences};

const MAX_DONORS: usize = 200;
const STREETS: &str = "Juniper Street|Heron Road|Foundry Lane|Larkspur Avenue";
const CITIES: &str = "Tucson|Dayton|Spokane|Raleigh";
const NAMES: &str = "Rowan Ellery|Noor Castellan|Sasha Verlane|Kim Aldergate";

/// What other people of the dataset have in each field.
pub struct Donors(HashMap<String, IndexSet<String>>);

impl Donors {
    pub fn new(dataset: &Dataset) -> Self {
        let (mut seen, mut values) = (HashSet::new(), HashMap::<_, IndexSet<_>>::new());
        let firsts = dataset.samples.iter().filter(|it| seen.insert(it.user));
        for sample in firsts.take(MAX_DONORS) {
            for field in Field::all_in(&dataset.part(sample.profile).value()) {
                values.entry(field.name).or_default().insert(field.text);
            }
        }
        Self(values)
    }

    /// The best first. None of them is in the sample already, or holds the old value.
    pub fn replacements(
        &self,
        original: &Original<'_>,
        field: &Field,
        choices: Vec<String>,
        lot: &mut SeededRng,
    ) -> Vec<String> {
        let mut candidates = lot.shuffled(choices);
        if candidates.is_empty() {
            candidates.extend(altered(field, lot));
            // Another user's name would set two people's facts against each other.
            let donated = self
                .0
                .get(&field.name)
                .filter(|_| field.kind != FactKind::Name || field.text.contains(is_ideograph));
            candidates.extend(lot.shuffled(donated.into_iter().flatten().cloned()));
            candidates.extend(lot.shuffled(invented(field)));
        }
        let (old, mut known) = (lowercased(&field.text), texts(&original.profile));
        known.extend([original.sample.query.clone(), original.answer_text()]);
        let known = lowercased(&known.join("\n"));
        candidates.retain(|it| {
            let new = lowercased(it);
            occurrences(&known, &new).is_empty() && !new.contains(&old) && !new.is_empty()
        });
        candidates
    }
}

/// The value with its own shape, for the kinds whose values have one.
fn altered(field: &Field, lot: &mut SeededRng) -> Option<String> {
    let text = field.text.as_str();
    let digits = text.matches(|it: char| it.is_ascii_digit()).count();
    match field.kind {
        FactKind::Email => {
            let (name, host) = text.split_once('@')?;
            Some(format!("{name}{}@{host}", 10 + lot.below(90)))
        }
        // Any month has its first 28 days.
        FactKind::Date if is_iso_date(text) => {
            let day: usize = text[8..].parse().ok()?;
            Some(format!(
                "{}{:02}",
                &text[..8],
                (day + 3 + lot.below(20)) % 28 + 1
            ))
        }
        FactKind::Address
            if text.starts_with(|it: char| it.is_ascii_digit()) && !text.contains(is_ideograph) =>
        {
            let street = lot.shuffled(STREETS.split('|')).pop()?;
            let town = text
                .find(',')
                .filter(|at| text[..*at].contains(' '))
                .map_or("", |at| &text[at..]);
            Some(format!("{} {street}{town}", 11 + lot.below(880)))
        }
        FactKind::Payment if digits < 4 => None,
        FactKind::Phone | FactKind::Identifier | FactKind::Address | FactKind::Payment => {
            Some(with_other_digits(text, lot))
        }
        FactKind::Measure => Some(text.parse::<u32>().ok()?.checked_add(1)?.to_string()),
        _ => None,
    }
}

/// Only the last four change, so that a prefix keeps its meaning.
fn with_other_digits(text: &str, lot: &mut SeededRng) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for digit in bytes
        .iter_mut()
        .rev()
        .filter(|it| it.is_ascii_digit())
        .take(4)
    {
        *digit = b'1' + (*digit - b'0' + lot.below(8) as u8) % 9;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// For a dataset whose people do not differ in this field.
fn invented(field: &Field) -> Vec<String> {
    let word_count = field.text.split(' ').count();
    let pool = match field.kind {
        _ if field.text.contains(is_ideograph) => "",
        FactKind::Name => NAMES,
        FactKind::City | FactKind::Address => CITIES,
        FactKind::Country
            if field.text.len() > 3 && !field.name.to_lowercase().contains("nationality") =>
        {
            "Norway|Chile|Kenya"
        }
        FactKind::Language if field.text.len() > 5 => "Dutch|Polish|Turkish",
        _ => "",
    };
    let shaped = |it: &str| match field.kind {
        FactKind::Name => it.split(' ').take(word_count).join(" "),
        _ => it.to_owned(),
    };
    pool.split_terminator('|').map(shaped).collect()
}
