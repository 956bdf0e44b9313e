//! Makes `public/recorded-runs.json` from replies that a model writes into files.
//!
//! `cargo run --example record_runs -- FOLDER MODEL` writes the demo's prompts to
//! `FOLDER/CONDITION/SCENARIO/NAME.prompt.txt`: a system message, then each user message that
//! goes with it, under an id. Put a line `ID<tab>REPLY` for each into `replies.tsv` in the same
//! folder, and run it again.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use ptool_studio::dataset::{Dataset, read_demo};
use ptool_studio::evaluate::{RecordedReplies, RecordedRuns, Run};
use ptool_studio::model::Prompt;
use ptool_studio::synthesis::prompt_digest;

const PUBLIC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/public");

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [folder, model] = arguments.as_slice() else {
        return Err("name a folder for the prompts, and the model that answers them".into());
    };
    let demo = read_demo(&fs::read_to_string(format!("{PUBLIC}/demo.json"))?)?;
    let mut recorded = RecordedRuns {
        model: model.clone(),
        dataset_id: demo.summary.id.clone(),
        conditions: Default::default(),
    };
    for condition in RecordedRuns::CONDITIONS {
        let run = Run::recorded(&demo, model, condition);
        let folder = Path::new(folder).join(format!("{condition:?}"));
        let replies = written_replies(&demo, &run, &folder)?;
        println!("{}: {} replies", folder.display(), replies.len());
        let prompts = run.prompts_digest(&demo);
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
    let text = serde_json::to_string_pretty(&recorded)? + "\n";
    Ok(fs::write(format!("{PUBLIC}/recorded-runs.json"), text)?)
}

/// Leaves the run's prompts in the folder, and returns the replies that are there.
fn written_replies(demo: &Dataset, run: &Run, folder: &Path) -> Outcome<Vec<String>> {
    let mut files: IndexMap<PathBuf, (String, IndexSet<(String, String)>)> = IndexMap::new();
    let mut replies = Vec::new();
    for (index, sample) in demo.samples.iter().enumerate() {
        let (prompt, folder) = (
            run.prompt(demo, index),
            folder.join(&demo.scenarios[sample.scenario]),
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
