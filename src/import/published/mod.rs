//! Other benchmarks, in the files that their authors published. Questions come with a partner
//! file, and become records in PTBench's layout once both have been read.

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
    has_platforms: bool,
    /// On GitHub, at a pinned commit.
    root: &'static str,
    pub editions: &'static [Edition],
    /// Whether a record is from a file of questions, and whether it is from a partner.
    signs: [fn(&Fields<'_>) -> bool; 2],
    /// The index of a question's edition, if these records of a partner go with it.
    edition: fn(&Json, &[&Json]) -> Option<usize>,
    /// A question in PTBench's layout, given the partner's records.
    record: fn(&Json, &[&Json]) -> Result<Json, String>,
}

/// One file of questions, which becomes a split.
pub struct Edition {
    pub split: &'static str,
    /// That file, then its partner.
    paths: [&'static str; 2],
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
    pub fn urls(&self, edition: &Edition) -> [String; 2] {
        edition
            .paths
            .map(|path| format!("https://raw.githubusercontent.com/{}/{path}", self.root))
    }

    fn add_pair(
        &self,
        edition: usize,
        [questions, partner]: [&PublishedFile; 2],
        builder: &mut Builder,
    ) {
        let details = Vec::from_iter(partner.good_records());
        for (number, question) in (1..).zip(&questions.records) {
            let record = question
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|it| (self.record)(it, &details));
            if let Err(reason) = record.and_then(|it| add(&it.to_string(), builder)) {
                builder.add_bad(format!("record {number}"), reason);
            }
        }
        let split = self.editions[edition].split;
        // The same files can be read as several editions, each of which needs an id of its own.
        let mark = if edition == 0 { "" } else { split };
        builder.keep_file(
            &questions.path,
            split,
            &format!("{}{}{mark}", questions.blob_id, partner.blob_id),
        );
    }

    fn lacks_partner(&self, file: &PublishedFile) -> ImportError {
        let file_name = |path: &str| path.rsplit(['/', '\\']).next().map(str::to_owned);
        let is_its_own =
            |it: &&Edition| file_name(it.paths[file.role.file]) == file_name(&file.path);
        let edition = self
            .editions
            .iter()
            .find(is_its_own)
            .unwrap_or(&self.editions[0]);
        let (name, partner) = (self.name, edition.paths[1 - file.role.file]);
        let cause = format!(
            "{name} comes as two files, so load it together with {partner}, or drop a folder that holds both"
        );
        ImportError::new(&file.path, cause)
    }
}

impl PublishedFile {
    fn good_records(&self) -> impl Iterator<Item = &Json> {
        self.records.iter().flatten()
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
    if let Some(other) = files
        .iter()
        .find(|it| it.role.benchmark != first.role.benchmark)
    {
        return Err(ImportError::new(
            &other.path,
            "it is from another benchmark, so load it on its own",
        ));
    }
    let (questions, mut partners): (Vec<_>, Vec<_>) =
        files.iter().partition(|it| it.role.file == 0);
    // Of several that go with a file, the one that holds least besides is its own.
    partners.sort_by_cached_key(|it| {
        it.good_records()
            .map(|it| it.to_string().len())
            .sum::<usize>()
    });
    let mut splits = Vec::new();
    for file in &questions {
        let (partner, edition) = partners
            .iter()
            .find_map(|partner| {
                let details = Vec::from_iter(partner.good_records());
                Some((
                    partner,
                    file.good_records()
                        .find_map(|it| (benchmark.edition)(it, &details))?,
                ))
            })
            .ok_or_else(|| benchmark.lacks_partner(file))?;
        benchmark.add_pair(edition, [file, partner], builder);
        splits.push(benchmark.editions[edition].split);
    }
    if splits.is_empty() {
        return Err(benchmark.lacks_partner(first));
    }
    let origin = Origin::Published(Publication {
        benchmark: benchmark.name.to_owned(),
        has_platforms: benchmark.has_platforms,
    });
    Ok(Some((
        format!("{} ({})", benchmark.name, splits.join(", ")),
        origin,
    )))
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
