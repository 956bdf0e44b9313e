//! Other benchmarks, in the files that their authors published. Each comes as two files, and
//! becomes records in PTBench's layout once both have been read.

mod acebench;
mod toolspectrum;

use serde_json::Value as Json;

use super::ImportError;
use crate::dataset::{Builder, Fields, Origin, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Benchmark {
    AceBench,
    ToolSpectrum,
}

/// Which of a benchmark's two files a record is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    benchmark: Benchmark,
    holds_questions: bool,
}

pub struct PublishedFile {
    pub role: Role,
    pub path: String,
    pub blob_id: String,
    /// An unreadable record keeps its place.
    pub records: Vec<Result<Json, String>>,
}

impl Benchmark {
    pub const ALL: [Self; 2] = [Self::AceBench, Self::ToolSpectrum];

    pub fn name(self) -> &'static str {
        match self {
            Self::AceBench => "ACEBench",
            Self::ToolSpectrum => "ToolSpectrum",
        }
    }

    /// The file of questions, then its partner, at a pinned commit.
    pub fn urls(self) -> [String; 2] {
        let root = match self {
            Self::AceBench => {
                "chenchen0103/ACEBench/56dd66cf6439b0d9655ee1b353e4cd745c6f664e/data_all/data_en"
            }
            Self::ToolSpectrum => {
                "BUAA-IRIP-LLM/ToolSpectrum/83585ddaef64aa02e9cdf8cc3c58627ee94cf50a"
            }
        };
        self.paths()
            .map(|path| format!("https://raw.githubusercontent.com/{root}/{path}"))
    }

    fn paths(self) -> [&'static str; 2] {
        match self {
            Self::AceBench => [
                "data_normal_preference.json",
                "possible_answer/data_normal_preference.json",
            ],
            Self::ToolSpectrum => [
                "data/dataset_persona.json",
                "api/API_description_persona.json",
            ],
        }
    }

    fn about(self) -> (&'static str, Origin) {
        match self {
            Self::AceBench => ("preference", Origin::AceBench),
            Self::ToolSpectrum => ("persona", Origin::ToolSpectrum),
        }
    }
}

impl Role {
    pub fn of(fields: &Fields<'_>) -> Option<Self> {
        let has = |keys: &[&str]| keys.iter().all(|it| fields.contains_key(*it));
        let describes_app = |json: &str| {
            serde_json::from_str::<Fields<'_>>(json).is_ok_and(|it| it.contains_key("APIs"))
        };
        let (benchmark, holds_questions) = match () {
            () if has(&["answer"]) || has(&["predict"]) => return None,
            () if has(&["id", "question", "function"]) => (Benchmark::AceBench, true),
            () if has(&["id", "ground_truth"]) => (Benchmark::AceBench, false),
            () if has(&["instruction", "toolCall"]) => (Benchmark::ToolSpectrum, true),
            () if fields.values().any(|it| describes_app(it.get())) => {
                (Benchmark::ToolSpectrum, false)
            }
            () => return None,
        };
        Some(Self {
            benchmark,
            holds_questions,
        })
    }
}

/// The dataset's name and origin, if the files held a benchmark.
pub fn convert(
    files: &[PublishedFile],
    builder: &mut Builder,
) -> Result<Option<(String, Origin)>, ImportError> {
    let Some(first) = files.first() else {
        return Ok(None);
    };
    let benchmark = first.role.benchmark;
    let find = |holds_questions: bool| {
        let mut found = files.iter().filter(|it| {
            it.role
                == Role {
                    benchmark,
                    holds_questions,
                }
        });
        let (name, path) = (
            benchmark.name(),
            benchmark.paths()[usize::from(!holds_questions)],
        );
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(ImportError::new(
                &first.path,
                format!(
                    "{name} comes as two files, so load it together with {path}, or drop a folder that holds both"
                ),
            )),
            (_, Some(second)) => Err(ImportError::new(
                &second.path,
                format!("only one pair of {name}’s files can be loaded at a time"),
            )),
        }
    };
    let (questions, partner) = (find(true)?, find(false)?);
    if let Some(other) = files.iter().find(|it| it.role.benchmark != benchmark) {
        return Err(ImportError::new(
            &other.path,
            "it is from another benchmark, so load it on its own",
        ));
    }
    let details = Vec::from_iter(partner.records.iter().flatten());
    for (number, question) in (1..).zip(&questions.records) {
        let record = question
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|it| match benchmark {
                Benchmark::AceBench => acebench::record(it, &details),
                Benchmark::ToolSpectrum => toolspectrum::record(it, &details),
            });
        if let Err(reason) = record.and_then(|it| add(&it.to_string(), builder)) {
            builder.add_bad(format!("record {number}"), reason);
        }
    }
    let (split, origin) = benchmark.about();
    builder.keep_file(
        &questions.path,
        split,
        &format!("{}{}", questions.blob_id, partner.blob_id),
    );
    Ok(Some((format!("{} ({split})", benchmark.name()), origin)))
}

fn add(record: &str, builder: &mut Builder) -> Result<(), String> {
    let fields: Fields<'_> = serde_json::from_str(record).map_err(|it| it.to_string())?;
    builder.add(Record::read(&fields).map_err(|it| it.to_string())?);
    Ok(())
}

/// Arguments as PTBench has them, each a list of accepted values.
fn accepted(arguments: &Json) -> Result<Json, String> {
    let arguments = arguments
        .as_object()
        .ok_or("its answer’s arguments are no object")?;
    Ok(arguments
        .iter()
        .map(|(name, value)| (name, Json::from_iter([value.clone()])))
        .collect())
}
