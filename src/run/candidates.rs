//! The samples that a line could answer, going by what it says of its question.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use aho_corasick::AhoCorasick;
use indexmap::IndexMap;

use super::{ReplyFile, ReplyLine};
use crate::call::{Invocation, Value};
use crate::dataset::Dataset;

pub struct Candidates<'a> {
    dataset: &'a Dataset,
    by_query: IndexMap<&'a str, Vec<usize>>,
    platforms: Vec<&'a str>,
    /// Few files need these.
    by_label: OnceCell<HashMap<String, Vec<usize>>>,
    queries: OnceCell<Option<AhoCorasick>>,
}

impl<'a> Candidates<'a> {
    pub fn new(dataset: &'a Dataset) -> Self {
        let mut by_query: IndexMap<&str, Vec<usize>> = IndexMap::new();
        for (index, sample) in dataset.samples.iter().enumerate() {
            by_query.entry(sample.query.trim()).or_default().push(index);
        }
        let platforms =
            BTreeSet::from_iter(dataset.samples.iter().map(|it| it.answer.platform.as_str()));
        Self {
            dataset,
            by_query,
            // Only a name that is several words needs to be known to be read.
            platforms: platforms
                .into_iter()
                .filter(|it| it.contains(' '))
                .collect(),
            by_label: OnceCell::new(),
            queries: OnceCell::new(),
        }
    }

    /// Those with its query, narrowed by its label and by the profile in its prompt where that
    /// leaves any. In order.
    pub fn of(&self, line: &ReplyLine) -> Vec<usize> {
        let asked = match (&line.query, &line.prompt) {
            (Some(query), _) => Some(
                self.by_query
                    .get(query.trim())
                    .map_or(&[][..], Vec::as_slice),
            ),
            (None, prompt) => prompt.as_ref().and_then(|it| self.asked_in(it)),
        };
        let mut samples = match asked {
            Some(sure @ ([] | [_])) => return sure.to_vec(),
            Some(asked) => {
                let labelled = self.labelled(line);
                let both = Vec::from_iter(
                    asked
                        .iter()
                        .copied()
                        .filter(|it| labelled.binary_search(it).is_ok()),
                );
                if both.is_empty() {
                    asked.to_vec()
                } else {
                    both
                }
            }
            None => self.labelled(line).to_vec(),
        };
        if let Some(prompt) = line
            .prompt
            .as_ref()
            .filter(|_| (2..100).contains(&samples.len()))
        {
            let absent = |sample: &usize| {
                let profile = self
                    .dataset
                    .part(self.dataset.samples[*sample].profile)
                    .structure();
                profile
                    .scalars()
                    .into_iter()
                    .filter_map(Value::as_text)
                    .filter(|it| !prompt.contains(it))
                    .count()
            };
            let fewest = samples.iter().map(absent).min();
            samples.retain(|it| Some(absent(it)) == fewest);
        }
        samples
    }

    /// Whether the file seems to answer this dataset: by its queries, prompts or ids, or else by
    /// the functions that it calls. One that shows nothing either way does.
    pub fn fits(&self, file: &ReplyFile) -> bool {
        let samples = || self.dataset.samples.iter();
        let ids = HashSet::<_>::from_iter(samples().filter_map(|it| it.id.as_ref()));
        let called = samples()
            .flat_map(|it| &it.answer.calls)
            .map(|it| it.function.as_str());
        let functions = AhoCorasick::new(HashSet::<_>::from_iter(called)).ok();
        let sign = |line: &ReplyLine| match &line.id {
            Some(id) if !ids.is_empty() => Some(ids.contains(id)),
            Some(id) if id.starts_with("special_") && self.dataset.expects_only_calls() => {
                Some(false)
            }
            _ if !self.of(line).is_empty() => Some(true),
            _ if line.query.is_some() => Some(false),
            _ => {
                let text = line.reply.as_ref().ok()?.as_ref()?.text().replace('\\', "");
                text.contains('=')
                    .then(|| functions.as_ref().is_none_or(|it| it.is_match(&text)))
            }
        };
        let signs = Vec::from_iter(file.lines.iter().filter_map(sign).take(200));
        signs.iter().filter(|it| **it).count() * 5 >= signs.len()
    }

    /// The query that ends last in the prompt, and of those the longest.
    fn asked_in(&self, prompt: &str) -> Option<&[usize]> {
        let queries = self
            .queries
            .get_or_init(|| AhoCorasick::new(self.by_query.keys()).ok());
        let found = queries
            .as_ref()?
            .find_overlapping_iter(prompt)
            .max_by_key(|it| (it.end(), it.len()))?;
        Some(&self.by_query[found.pattern().as_usize()])
    }

    fn labelled(&self, line: &ReplyLine) -> &[usize] {
        let index = || {
            let mut by_label: HashMap<_, Vec<_>> = HashMap::new();
            for (index, sample) in self.dataset.samples.iter().enumerate() {
                by_label
                    .entry(key(sample.answer.invocation()))
                    .or_default()
                    .push(index);
            }
            by_label
        };
        let label = line.label(&self.platforms);
        label
            .and_then(|it| self.by_label.get_or_init(index).get(&key(it)))
            .map_or(&[], Vec::as_slice)
    }
}

/// The same however the call was quoted or its arguments ordered.
fn key(mut invocation: Invocation) -> String {
    invocation
        .calls
        .iter_mut()
        .for_each(|it| it.arguments.sort_keys());
    invocation.to_string()
}
