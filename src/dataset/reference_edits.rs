//! Corrections to a dataset's reference answers, kept apart from the dataset.

use serde::{Deserialize, Serialize};

use super::{Answer, Dataset, ExpectedCall, Sample, short_id};
use crate::call::{Invocation, Value};
use crate::render::{Cell, Table};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// The latest last.
    pub corrections: Vec<Correction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub sample: usize,
    pub description: String,
    /// The whole answer after it.
    pub answer: Answer,
}

impl Correction {
    /// One more accepted value for a parameter of the call at this place. `None` accepts its absence.
    pub fn accepting(
        dataset: &Dataset,
        sample: usize,
        call: usize,
        parameter: &str,
        value: Option<Value>,
    ) -> Option<Self> {
        let answer = &dataset.samples.get(sample)?.answer;
        let mut calls = answer.calls.clone();
        // A parameter that the reference lacked may still be left out.
        let accepted = calls
            .get_mut(call)?
            .parameters
            .entry(parameter.to_owned())
            .or_insert_with(|| vec!["".into()]);
        let description = match &value {
            Some(value) => format!("{parameter} also accepts {value}"),
            None => format!("{parameter} may be left out"),
        };
        accepted.push(value.unwrap_or("".into()));
        Some(Self {
            sample,
            description,
            answer: Answer::new(answer.platform.clone(), calls),
        })
    }

    /// A value that was accepted already keeps its other forms.
    pub fn replacing(dataset: &Dataset, sample: usize, new: &Invocation) -> Option<Self> {
        let old = &dataset.samples.get(sample)?.answer;
        let calls = new.calls.iter().map(|call| {
            let accepted = |name: &String, value: &Value| {
                let mut earlier = old
                    .calls
                    .iter()
                    .filter(|it| it.function == call.function)
                    .filter_map(|it| it.parameters.get(name));
                earlier
                    .find(|it| it.contains(value))
                    .cloned()
                    .unwrap_or_else(|| vec![value.clone()])
            };
            ExpectedCall {
                function: call.function.clone(),
                parameters: call
                    .arguments
                    .iter()
                    .map(|(name, it)| (name.clone(), accepted(name, it)))
                    .collect(),
            }
        });
        let answer = Answer::new(new.platform.to_plain_text(), calls.collect());
        (answer != *old).then(|| Self {
            sample,
            description: format!("The reference is now {new}"),
            answer,
        })
    }
}

impl Revision {
    /// Such as "revision 2 (9f3c1a)". An undo and another change give the same number, but not the
    /// same name.
    pub fn name(&self) -> String {
        let content = String::from_iter(
            self.corrections
                .iter()
                .map(|it| format!("{}{}", it.sample, it.answer.json())),
        );
        format!(
            "revision {} ({})",
            self.corrections.len(),
            &short_id(&content)[..6]
        )
    }

    /// Only a sample's latest correction can go, since it holds those before it.
    pub fn can_undo(&self, place: usize) -> bool {
        let mut from_it = self.corrections.iter().skip(place);
        from_it
            .next()
            .is_some_and(|own| from_it.all(|it| it.sample != own.sample))
    }

    /// Does nothing unless it is its sample's latest.
    pub fn undo(&mut self, correction: &Correction) {
        let latest = self
            .corrections
            .iter()
            .rposition(|it| it.sample == correction.sample);
        if let Some(place) = latest.filter(|it| self.corrections[*it] == *correction) {
            self.corrections.remove(place);
        }
    }

    /// It keeps the id, since the same runs answer it.
    pub fn applied_to(&self, original: &Dataset) -> Dataset {
        let mut revised = original.clone();
        revised.summary.name = format!("{}, {}", original.summary.name, self.name());
        for correction in &self.corrections {
            if let Some(sample) = revised.samples.get_mut(correction.sample) {
                sample.answer = correction.answer.clone();
            }
        }
        for correction in &self.corrections {
            revised
                .samples
                .get_mut(correction.sample)
                .into_iter()
                .for_each(drop_unused_tags);
        }
        revised
    }

    pub fn table(&self, original: &Dataset) -> Table {
        let rows = self.corrections.iter().filter_map(|it| {
            let before = original.samples.get(it.sample)?;
            let texts = [
                &before.query,
                &it.description,
                before.answer.json(),
                it.answer.json(),
            ]
            .map(Cell::text);
            Some(
                [Cell::count(it.sample + 1)]
                    .into_iter()
                    .chain(texts)
                    .collect(),
            )
        });
        Table::new(
            [
                "Sample",
                "Query",
                "Change",
                "Original answer",
                "Answer after it",
            ],
            rows,
        )
    }
}

/// The official scorer divides by the number of tags.
fn drop_unused_tags(sample: &mut Sample) {
    for names in [&mut sample.query_params, &mut sample.profile_params] {
        names.retain(|name| {
            sample
                .answer
                .calls
                .iter()
                .any(|it| it.parameters.contains_key(name))
        });
    }
}
