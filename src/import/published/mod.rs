//! Other benchmarks, in the files that their authors published. Each comes as two files, and
//! becomes records in PTBench's layout once both have been read.

use serde_json::Value as Json;

use super::ImportError;
use crate::dataset::{Builder, Fields, Origin, Publication, Record};

macro_rules! benchmarks {
    ($($file:ident),*) => {
        $(mod $file;)*
        pub static BENCHMARKS: &[Benchmark] = &[$($file::BENCHMARK),*];
    };
}

benchmarks!(acebench, toolspectrum);

pub struct Benchmark {
    pub name: &'static str,
    split: &'static str,
    has_platforms: bool,
    /// On GitHub, at a pinned commit.
    root: &'static str,
    /// The file of questions, then its partner.
    paths: [&'static str; 2],
    /// Whether a record is from each of those.
    signs: [fn(&Fields<'_>) -> bool; 2],
    /// A question in PTBench's layout, given the partner's records.
    record: fn(&Json, &[&Json]) -> Result<Json, String>,
}

/// Which benchmark a file is from, and which of its two files it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileRole {
    benchmark: usize,
    file: usize,
}

pub struct PublishedFile {
    pub role: FileRole,
    pub path: String,
    pub blob_id: String,
    /// An unreadable record keeps its place.
    pub records: Vec<Result<Json, String>>,
}

impl Benchmark {
    pub fn urls(&self) -> [String; 2] {
        self.paths
            .map(|path| format!("https://raw.githubusercontent.com/{}/{path}", self.root))
    }
}

impl FileRole {
    pub fn of(fields: &Fields<'_>) -> Option<Self> {
        if has(fields, &["answer"]) || has(fields, &["predict"]) {
            return None;
        }
        BENCHMARKS.iter().zip(0..).find_map(|(it, benchmark)| {
            let file = it.signs.iter().position(|sign| sign(fields))?;
            Some(Self { benchmark, file })
        })
    }
}

fn has(fields: &Fields<'_>, keys: &[&str]) -> bool {
    keys.iter().all(|it| fields.contains_key(*it))
}

/// The dataset's name and origin, if the files held a benchmark.
pub fn convert(
    files: &[PublishedFile],
    builder: &mut Builder,
) -> Result<Option<(String, Origin)>, ImportError> {
    let Some(first) = files.first() else {
        return Ok(None);
    };
    let benchmark = &BENCHMARKS[first.role.benchmark];
    let Benchmark {
        name,
        split,
        has_platforms,
        ..
    } = *benchmark;
    let find = |file: usize| {
        let mut found = files
            .iter()
            .filter(|it| it.role == FileRole { file, ..first.role });
        let path = benchmark.paths[file];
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
    let (questions, partner) = (find(0)?, find(1)?);
    if let Some(other) = files
        .iter()
        .find(|it| it.role.benchmark != first.role.benchmark)
    {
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
            .and_then(|it| (benchmark.record)(it, &details));
        if let Err(reason) = record.and_then(|it| add(&it.to_string(), builder)) {
            builder.add_bad(format!("record {number}"), reason);
        }
    }
    builder.keep_file(
        &questions.path,
        split,
        &format!("{}{}", questions.blob_id, partner.blob_id),
    );
    let origin = Origin::Published(Publication {
        benchmark: name.to_owned(),
        has_platforms,
    });
    Ok(Some((format!("{name} ({split})"), origin)))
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
