//! Counts and scores as aligned text.

use ptool_studio::dataset::{Dataset, Facet, Filter, Origin};
use ptool_studio::evaluation::{
    ActionReport, Answered, Audit, CardSection, ProbeReport, Problem, few_users_warning, over_100,
    reference_cautions,
};
use ptool_studio::language::pluralized;
use ptool_studio::render::Table;
use ptool_studio::run::{Counting, OutcomeKind, Report, Totals};
use ptool_studio::score::{ErrorKind, Metric, Ratio, Scorer};

use crate::terminal::printable;

pub fn counts(dataset: &Dataset) -> String {
    let groups = |facet| Filter::default().counts(dataset, facet);
    let row = |name: &str, count: usize| vec![name.to_owned(), count.to_string()];
    let mut rows = vec![row("Records loaded", dataset.samples.len())];
    if dataset.splits.len() > 1 {
        let splits = groups(Facet::Split).into_iter();
        rows.extend(splits.map(|(name, count)| row(&format!("  {name}"), count)));
    }
    rows.extend([
        row(
            "Need the profile",
            dataset
                .samples
                .iter()
                .filter(|it| it.needs_profile())
                .count(),
        ),
        row("Users", dataset.users.len()),
        row("Scenarios", dataset.scenarios.len()),
        row("Platforms in answers", groups(Facet::Platform).len()),
        row("Functions in answers", groups(Facet::Function).len()),
        row("Bad records", dataset.bad_records.len()),
    ]);
    let summary = &dataset.summary;
    format!(
        "{} ({})\n{}",
        summary.name,
        summary.origin.label(),
        aligned(&rows)
    )
}

/// The number of samples with each problem, then a line for each finding.
pub fn audit(audit: &Audit) -> String {
    let counts =
        Problem::ALL.map(|it| vec![it.label().to_owned(), audit.count(Some(it)).to_string()]);
    let findings = (1..).zip(&audit.0).flat_map(|(number, findings)| {
        findings.iter().map(move |(problem, detail)| {
            format!(
                "sample {number}: {}: {}\n",
                problem.key(),
                printable(detail)
            )
        })
    });
    format!(
        "\nAudit, in samples\n{}{}",
        aligned(&counts),
        String::from_iter(findings)
    )
}

/// All but its last section, which is the audit.
pub fn card(sections: &[CardSection]) -> String {
    let section = |it: &CardSection| {
        let lines = it
            .lines
            .iter()
            .map(|it| vec![format!("  {}", printable(&it.label)), it.figure.clone()]);
        format!(
            "\n{}. {}\n{}",
            it.title,
            it.note,
            aligned(&Vec::from_iter(lines))
        )
    };
    let shown = sections.split_last().map_or(sections, |(_, rest)| rest);
    format!(
        "\nHow far to trust it\n{}",
        String::from_iter(shown.iter().map(section))
    )
}

pub fn scores(dataset: &Dataset, report: &Report, scorer: Scorer) -> String {
    let mut columns = vec![("all", &report.overall)];
    if dataset.splits.len() > 1 {
        columns.extend(
            dataset
                .splits
                .iter()
                .map(String::as_str)
                .zip(&report.splits),
        );
    }
    let row = |name: &str, cell: &dyn Fn(&Totals) -> String| -> Vec<String> {
        let cells = columns.iter().map(|(_, totals)| cell(totals));
        [name.to_owned()].into_iter().chain(cells).collect()
    };
    let names = columns.iter().map(|(name, _)| (*name).to_owned());
    let heading = [format!("{} scorer", scorer.label())]
        .into_iter()
        .chain(names);

    let mut rows = vec![
        heading.collect(),
        row("Samples scored", &Totals::coverage),
        Vec::new(),
    ];
    rows.extend(Metric::ALL.map(|metric| row(metric.label(), &|it| accuracy(it, scorer, metric))));
    rows.push(Vec::new());
    for (_, kind) in ErrorKind::columns(scorer) {
        rows.push(row(kind.label(), &|it| {
            it.tally(scorer).errors(kind).to_string()
        }));
    }
    if scorer == Scorer::Corrected {
        rows.push(row("Recovered", &|it| {
            it.tally(scorer).recovered.to_string()
        }));
    }
    rows.push(Vec::new());
    for kind in [
        OutcomeKind::CutOff,
        OutcomeKind::EndpointError,
        OutcomeKind::NotRun,
    ] {
        rows.push(row(kind.label(), &|it| it.count(kind).to_string()));
    }
    let mut table = aligned(&rows);
    if report.overall.tally(scorer).is_weighted() {
        table.push_str("\nAs in the official scorer, “all” weighs the two splits 609 to 474.\n");
    }
    if let count @ 1.. = report.overall.not_applicable(scorer) {
        let samples = pluralized(count, "sample");
        table += &format!(
            "\nNot applicable: {samples} where the right act is to ask or to decline. Use --scorer corrected.\n"
        );
    }
    if matches!(dataset.summary.origin, Origin::Published(_)) {
        table += &format!("\n{}.\n", dataset.summary.origin.label());
    }
    table
}

/// What the reader of a table of scores must know, if anything.
pub fn cautions(
    dataset: &Dataset,
    report: &Report,
    (scorer, counting): (Scorer, Counting),
    samples: &[usize],
) -> String {
    let references = reference_cautions(
        dataset,
        scorer,
        &counting.samples(dataset, samples.to_vec()),
    );
    let notes = [
        counting
            .training_note(dataset, samples)
            .map(|it| format!("“all”: {it}")),
        counting
            .unanswered_are_wrong
            .then(|| counting.unanswered_note().to_owned()),
        over_100(report.splits.iter().chain([&report.overall]), scorer).map(str::to_owned),
    ];
    let notes = notes
        .into_iter()
        .flatten()
        .chain(references.into_iter().map(|(it, _)| it));
    notes.map(|it| format!("\n{it}\n")).collect()
}

/// Nothing for a dataset that expects only calls.
pub fn actions((dataset, sheet): Answered<'_>, samples: &[usize]) -> String {
    if dataset.expects_only_calls() {
        return String::new();
    }
    let report = ActionReport::new(dataset, sheet, samples);
    let rates = report.rates.iter().map(|(name, _, rate)| {
        vec![
            (*name).to_owned(),
            format!("{:>7}", rate.percentage_text()),
            rate.count_text(),
            rate.interval_text(),
        ]
    });
    format!(
        "\nExpected against actual action, by the corrected scorer\n{}\n{}",
        plain(&report.matrix.table("Expected")),
        aligned(&Vec::from_iter(rates))
    )
}

/// Nothing for a dataset with no probes.
pub fn probes(originals: Answered<'_>, probes: Answered<'_>, samples: &[usize]) -> String {
    if !probes.0.has_probes() {
        return String::new();
    }
    let report = ProbeReport::new(originals, probes, samples);
    let mut lines = vec!["\nProbes whose original was right, by the corrected scorer".to_owned()];
    lines.extend(report.kinds.iter().map(|it| printable(it.sentence())));
    lines.extend((!report.kinds.is_empty()).then(|| format!("\n{}", plain(&report.table()))));
    lines.extend(
        report
            .left_out_text()
            .into_iter()
            .chain(few_users_warning(report.users)),
    );
    if originals.0.samples.iter().all(|it| it.probe.is_some()) {
        lines.push("For the report, give `ptool score` the originals and a run on them: --originals DATA PREDICTIONS.".to_owned());
    }
    lines.join("\n").trim_end().to_owned() + "\n"
}

fn accuracy(totals: &Totals, scorer: Scorer, metric: Metric) -> String {
    let text = totals.accuracy_text(scorer, metric);
    match totals.tally(scorer).ratio(metric) {
        Ratio { total: 0, .. } => text,
        Ratio { hits, total } => format!("{text:>7}  {hits}/{total}"),
    }
}

pub fn plain(table: &Table) -> String {
    let rows = table
        .rows
        .iter()
        .map(|row| row.iter().map(ToString::to_string).collect());
    aligned(&Vec::from_iter(
        [table.header.clone()].into_iter().chain(rows),
    ))
}

pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate();
        let cells: String = cells
            .map(|(column, it)| format!("{it:0$}   ", width(column)))
            .collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
