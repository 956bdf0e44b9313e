//! A split as data for fine-tuning, with the prompt that a run would send.

use serde_json::json;

use super::OutputFile;
use crate::dataset::{Dataset, Sample, short_id};
use crate::language::with_commas;
use crate::model::estimate_tokens;
use crate::run::Template;

const README: &str = include_str!("training.md");
const ROLES: [&str; 3] = ["system", "user", "assistant"];
/// One sample in this many is for validation.
const VALIDATION_EVERY: u64 = 10;

/// Chat-format JSON Lines.
pub fn training_lines(dataset: &Dataset, split: &str, template: &Template) -> String {
    samples_of(dataset, split)
        .map(|it| line(&turns(dataset, it, template)))
        .collect()
}

/// The split in two parts, LLaMA-Factory's index of them, and a recipe. `None` with fewer than two
/// samples.
pub fn training_folder(
    dataset: &Dataset,
    split: &str,
    template: &Template,
) -> Option<Vec<OutputFile>> {
    let samples = Vec::from_iter(samples_of(dataset, split));
    // By its own text, so that a sample stays where it is as the dataset grows.
    let lots = Vec::from_iter(
        samples
            .iter()
            .map(|it| u64::from_str_radix(&short_id(&it.query), 16).unwrap_or(0)),
    );
    let mut validates = Vec::from_iter(lots.iter().map(|it| it % VALIDATION_EVERY == 0));
    validates.get(1)?;
    // A trainer refuses an empty part.
    if validates.iter().all(|it| *it == validates[0]) {
        validates[0] = !validates[0];
    }
    let (mut parts, mut counts, mut longest) = ([String::new(), String::new()], [0_usize; 2], 0);
    for (sample, validates) in samples.into_iter().zip(validates) {
        let turns = turns(dataset, sample, template);
        longest = longest.max(turns.iter().map(|it| it.chars().count()).sum());
        parts[usize::from(validates)] += &line(&turns);
        counts[usize::from(validates)] += 1;
    }
    let readme = README
        .replace("{train}", &with_commas(counts[0]))
        .replace("{validation}", &with_commas(counts[1]))
        .replace("{characters}", &with_commas(longest))
        .replace("{tokens}", &with_commas(estimate_tokens(longest)));
    let entry = |file| {
        json!({
            "file_name": file,
            "formatting": "sharegpt",
            "columns": { "messages": "messages" },
            "tags": { "role_tag": "role", "content_tag": "content", "system_tag": "system", "user_tag": "user", "assistant_tag": "assistant" },
        })
    };
    let index = json!({ "ptool_train": entry("train.jsonl"), "ptool_validation": entry("validation.jsonl") });
    let [train, validation] = parts;
    let files = [
        ("train.jsonl", train),
        ("validation.jsonl", validation),
        ("dataset_info.json", format!("{index:#}\n")),
        ("README.md", readme),
    ];
    Some(files.map(|(name, text)| (name.to_owned(), text)).into())
}

fn samples_of<'a>(dataset: &'a Dataset, split: &'a str) -> impl Iterator<Item = &'a Sample> {
    dataset
        .samples
        .iter()
        .filter(move |it| dataset.splits[it.split] == split)
}

fn turns(dataset: &Dataset, sample: &Sample, template: &Template) -> [String; 3] {
    let prompt = template.prompt_for(dataset, sample);
    [
        prompt.system().to_owned(),
        prompt.user().to_owned(),
        sample.reference_reply(),
    ]
}

fn line(turns: &[String; 3]) -> String {
    let messages = ROLES
        .iter()
        .zip(turns)
        .map(|(role, content)| json!({ "role": role, "content": content }));
    json!({ "messages": Vec::from_iter(messages) }).to_string() + "\n"
}
