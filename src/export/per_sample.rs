//! One JSON line for each record, with its verdict.

use serde::Serialize;

use crate::dataset::Dataset;
use crate::evaluate::Scoresheet;
use crate::score::{ErrorKind, Metric, Scorer};

/// The scores are null for a record that was not answered.
#[derive(Serialize)]
struct SampleLine<'a> {
    record: usize,
    split: Option<&'a str>,
    outcome: &'static str,
    format: Option<usize>,
    platform: Option<usize>,
    tool_name: Option<usize>,
    param_name: Option<usize>,
    param_value: Option<usize>,
    query_hits: Option<usize>,
    query_total: Option<usize>,
    profile_hits: Option<usize>,
    profile_total: Option<usize>,
    overall: Option<usize>,
    recovered: Option<usize>,
    errors: Vec<&'static str>,
}

pub fn per_sample_lines(
    dataset: &Dataset,
    sheet: &Scoresheet,
    scorer: Scorer,
) -> serde_json::Result<String> {
    let columns = ErrorKind::columns(scorer);
    let line = |(record, sample): (usize, Option<usize>)| {
        let outcome = sample.map(|index| sheet.outcome(index));
        let verdict = outcome.and_then(|it| it.verdict(scorer));
        let hits = |metric| verdict.map(|it| it.ratio(metric).hits);
        let total = |metric| verdict.map(|it| it.ratio(metric).total);
        let found = columns
            .iter()
            .filter(|(_, kind)| verdict.is_some_and(|it| it.errors.contains(kind)));
        let line = SampleLine {
            record,
            split: sample.map(|index| dataset.splits[dataset.samples[index].split].as_str()),
            outcome: outcome.map_or("bad_record", |it| it.kind().key()),
            format: hits(Metric::Format),
            platform: hits(Metric::Platform).filter(|_| dataset.summary.origin.has_platforms()),
            tool_name: hits(Metric::FunctionNames),
            param_name: hits(Metric::ParameterNames),
            param_value: hits(Metric::ParameterValues),
            query_hits: hits(Metric::QueryParameters),
            query_total: total(Metric::QueryParameters),
            profile_hits: hits(Metric::ProfileParameters),
            profile_total: total(Metric::ProfileParameters),
            overall: hits(Metric::Overall),
            recovered: verdict.map(|it| usize::from(it.recovered)),
            errors: found.map(|(name, _)| *name).collect(),
        };
        Ok(serde_json::to_string(&line)? + "\n")
    };
    (1..).zip(dataset.records(None)).map(line).collect()
}
