//! Makes `public/recorded-runs.json` from replies that a model writes into files.
//!
//! `cargo run --example record_runs -- FOLDER MODEL` writes the demo's prompts to
//! `FOLDER/CONDITION/SCENARIO/NAME.prompt.txt`: a system message, then each user message that
//! goes with it, under an id. Put a line `ID<tab>REPLY` for each into `replies.tsv` in the same
//! folder, and run it again. A condition whose prompts are unchanged keeps its replies. The probes
//! follow in `FOLDER/Probes`, and their originals in `FOLDER/Originals`, once every condition is whole.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use ptool_studio::dataset::{Dataset, ProbeKind, Sample, read_demo};
use ptool_studio::model::Prompt;
use ptool_studio::run::{RecordedReplies, RecordedRuns, Run};
use ptool_studio::synthesis::prompt_digest;
use serde_json::{Value as Json, json};

const PUBLIC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/public");

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [folder, model] = arguments.as_slice() else {
        return Err("name a folder for the prompts, and the model that answers them".into());
    };
    let demo = read_demo(&fs::read_to_string(format!("{PUBLIC}/demo.json"))?)?;
    let earlier: Json = fs::read_to_string(format!("{PUBLIC}/recorded-runs.json"))?.parse()?;
    let mut recorded = RecordedRuns {
        model: model.clone(),
        dataset_id: demo.summary.id.clone(),
        conditions: Default::default(),
        probes: RecordedReplies::default(),
    };
    for condition in RecordedRuns::CONDITIONS {
        let run = Run::recorded(&demo, model, condition);
        let folder = Path::new(folder).join(format!("{condition:?}"));
        let prompts = run.prompts_digest(&demo);
        let replies = match earlier["conditions"][json!(condition).as_str().unwrap_or_default()]
            .clone()
        {
            kept if kept["prompts"] == prompts => serde_json::from_value(kept["replies"].clone())?,
            _ => written_replies(&demo, &run, |it| folder.join(&demo.scenarios[it.scenario]))?,
        };
        println!("{}: {} replies", folder.display(), replies.len());
        recorded
            .conditions
            .insert(condition, RecordedReplies { prompts, replies });
    }
    if recorded
        .conditions
        .values()
        .any(|it| it.replies.len() < demo.samples.len())
    {
        return Err(format!("each condition needs {} replies", demo.samples.len()).into());
    }
    let (probes, run, _) = recorded.probe_run(&demo).ok_or("there is no probe")?;
    recorded.probes = RecordedReplies {
        prompts: run.prompts_digest(&probes),
        replies: written_replies(&probes, &run, |sample| match sample.probe {
            None => Path::new(folder).join("Originals"),
            // No folder has two probes of one sample, or only probes of one kind.
            Some(probe) => Path::new(folder).join(format!(
                "Probes/{}",
                (probe.of + probe.kind as usize) % ProbeKind::ALL.len()
            )),
        })?,
    };
    if recorded.probes.replies.len() < run.samples.len() {
        return Err(format!(
            "the probes and their originals need {} replies",
            run.samples.len()
        )
        .into());
    }
    let text = serde_json::to_string_pretty(&recorded)? + "\n";
    Ok(fs::write(format!("{PUBLIC}/recorded-runs.json"), text)?)
}

/// Leaves the run's prompts in their folders, and returns the replies that are there.
fn written_replies(
    dataset: &Dataset,
    run: &Run,
    folder_of: impl Fn(&Sample) -> PathBuf,
) -> Outcome<Vec<String>> {
    let mut files: IndexMap<PathBuf, (String, IndexSet<(String, String)>)> = IndexMap::new();
    let mut replies = Vec::new();
    for &index in &run.samples {
        let (prompt, folder) = (
            run.prompt(dataset, index),
            folder_of(&dataset.samples[index]),
        );
        let (id, name) = (
            prompt_digest(&prompt),
            prompt_digest(&Prompt::new(prompt.system(), "")),
        );
        let written = fs::read_to_string(folder.join("replies.tsv")).unwrap_or_default();
        let written =
            HashMap::<_, _>::from_iter(written.lines().filter_map(|it| it.split_once('\t')));
        replies.extend(
            written
                .get(id.to_string().as_str())
                .map(|it| it.trim().to_owned()),
        );
        fs::create_dir_all(&folder)?;
        let (_, queries) = files
            .entry(folder.join(format!("{name}.prompt.txt")))
            .or_insert_with(|| (prompt.system().to_owned(), IndexSet::new()));
        queries.insert((id.to_string(), prompt.user().to_owned()));
    }
    for (file, (system, queries)) in files {
        let mut text = format!("[system]\n{system}\n");
        for (id, query) in queries {
            write!(text, "\n[user {id}]\n{query}\n")?;
        }
        fs::write(file, text)?;
    }
    Ok(replies)
}
