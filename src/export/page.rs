//! Several runs as one HTML file, which has no script and reaches no network.

use indexmap::IndexMap;

use super::Results;
use crate::evaluation::{
    ActionReport, Grid, Paired, ProbeReport, Repeats, Shift, ValueFaults, suspect_references,
};
use crate::language::{pluralized, shortened, xml_text};
use crate::render::{Cell, Chart, Measure, Table};
use crate::run::Scoresheet;
use crate::score::{Metric, SCORER_VERSION};

const STYLE: &str = include_str!("page.css");
const METHOD: &str = "Replies are parsed, never executed. Intervals are percentile bootstraps over users, since one person’s samples are alike. Two runs are compared on the samples that both answered, by McNemar’s exact test, and a difference is called clear only if its interval also excludes zero. No correction is made for several comparisons.";
/// With more runs, each is compared with the best alone.
const MAX_FOR_ALL_PAIRS: usize = 4;
const FAILURES_A_RUN: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PageOptions {
    /// They quote the data, which may not be the user's to share.
    pub has_failures: bool,
    /// Whether all of the runs are repeats of one model. Runs that were started as repeats always are.
    pub are_repeats: bool,
}

impl Results {
    pub fn page(&self, metrics: &[Metric], options: PageOptions) -> String {
        let sections = [
            (
                "Accuracy",
                format!(
                    "{}<figure>{}</figure>\n",
                    self.table(metrics).html(),
                    self.figure(Metric::Overall)
                ),
            ),
            ("Samples by runs", self.grid()),
            ("Comparisons", self.comparisons()),
            ("Repeats", self.repeats(options.are_repeats)),
            ("Probes", self.for_each_run(|it| self.probes(it))),
            (
                "Call, ask or decline",
                self.for_each_run(|it| self.actions(it)),
            ),
            (
                "Why values were wrong",
                self.for_each_run(|it| self.value_faults(it)),
            ),
            (
                "Examples of failures",
                self.for_each_run(|it| self.failures(it).filter(|_| options.has_failures)),
            ),
            ("Method and settings", self.method()),
        ];
        let body = sections
            .into_iter()
            .filter(|(_, it)| !it.is_empty())
            .map(|(title, it)| format!("<h2>{title}</h2>\n{it}"));
        let (summary, body) = (&self.dataset.summary, String::from_iter(body));
        let title = xml_text(&format!(
            "{} on {}",
            pluralized(self.runs.len(), "run"),
            summary.name
        ));
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n{}{body}</html>\n",
            paragraph(&summary.note)
        )
    }

    fn sheets(&self) -> Vec<&Scoresheet> {
        self.runs.iter().map(|(_, it)| &**it).collect()
    }

    fn name(&self, run: usize) -> &str {
        &self.summaries[run].0
    }

    fn for_each_run(&self, section: impl Fn(&Scoresheet) -> Option<String>) -> String {
        let sheets = self.sheets().into_iter().enumerate();
        sheets
            .filter_map(|(run, it)| {
                Some(format!(
                    "<h3>{}</h3>\n{}",
                    xml_text(self.name(run)),
                    section(it)?
                ))
            })
            .collect()
    }

    fn grid(&self) -> String {
        let grid = Grid::new(
            &self.dataset,
            &self.sheets(),
            self.scorer,
            &self.samples,
            None,
        );
        let strips = grid.columns.iter().enumerate().map(|(column, run)| {
            format!(
                "<span>{}</span>{}\n",
                xml_text(self.name(*run)),
                grid.strip(column)
            )
        });
        let mut text = format!(
            "From left to right are the {}, the hardest first. Dark is wrong, light is right, and a gap has no verdict.",
            pluralized(grid.rows.len(), "sample")
        );
        if let count @ 1.. = suspect_references(&self.dataset, &self.sheets(), &self.samples).len()
        {
            text += &format!(
                " On {} most runs agree with each other against the reference.",
                pluralized(count, "sample")
            );
        }
        format!(
            "<div class=\"strips\">\n{}</div>\n{}",
            String::from_iter(strips),
            paragraph(&text)
        )
    }

    fn comparisons(&self) -> String {
        let (sheets, count) = (self.sheets(), self.runs.len());
        let leaders = if count <= MAX_FOR_ALL_PAIRS { count } else { 1 };
        let pairs = (0..leaders).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        let rows = Vec::from_iter(pairs.map(|(a, b)| {
            let paired = Paired::new(
                &self.dataset,
                [sheets[a], sheets[b]],
                self.scorer,
                &self.samples,
            );
            let effect = paired.effect(Metric::Overall);
            let counts = [
                paired.shifts.len(),
                paired.count(Shift::Fixed),
                paired.count(Shift::Broke),
            ]
            .map(Cell::count);
            let rest = [
                Cell::Estimate(effect.estimate()),
                Cell::P(effect.p),
                Cell::text(paired.verdict().0),
            ];
            [
                &[a, b].map(|it| Cell::text(self.name(it)))[..],
                &counts,
                &rest,
            ]
            .concat()
        }));
        let table = Table::new(
            ["A", "B", "n", "Fixed", "Broke", "B minus A", "p", "Verdict"],
            rows,
        );
        if count > 1 {
            table.html()
        } else {
            String::new()
        }
    }

    fn repeats(&self, are_all_repeats: bool) -> String {
        let mut families: IndexMap<Option<&str>, (&str, Vec<&Scoresheet>)> = IndexMap::new();
        for (run, sheet) in self
            .runs
            .iter()
            .filter(|(it, _)| are_all_repeats || it.repeat().is_some())
        {
            let family = run
                .ablation
                .as_ref()
                .filter(|_| !are_all_repeats)
                .map(|it| it.id.as_str());
            families
                .entry(family)
                .or_insert((family.map_or("All runs", |_| &run.name), Vec::new()))
                .1
                .push(sheet);
        }
        let section = |(name, sheets): (&str, Vec<&Scoresheet>)| {
            let repeats = Repeats::new(&sheets, self.scorer, &self.samples)?;
            Some(paragraph(&format!("{name}. {}", repeats.sentence())) + &repeats.table().html())
        };
        families.into_values().filter_map(section).collect()
    }

    fn probes(&self, sheet: &Scoresheet) -> Option<String> {
        let own = self
            .dataset
            .has_probes()
            .then_some((&*self.dataset, sheet))?;
        let report = ProbeReport::new(own, own, &self.samples);
        let sentences = report
            .kinds
            .iter()
            .map(|it| it.sentence())
            .chain(report.left_out_text());
        Some(String::from_iter(sentences.map(|it| paragraph(&it))) + &report.table().html())
    }

    fn actions(&self, sheet: &Scoresheet) -> Option<String> {
        let report = (!self.dataset.expects_only_calls())
            .then(|| ActionReport::new(&self.dataset, sheet, &self.samples))?;
        let rates = report.rates.iter().map(|(name, _, it)| {
            paragraph(&format!(
                "{name}: {}, or {}.",
                it.count_text(),
                it.percentage_text()
            ))
        });
        Some(report.matrix.table("Expected").html() + &String::from_iter(rates))
    }

    fn value_faults(&self, sheet: &Scoresheet) -> Option<String> {
        let kinds = ValueFaults::new(&self.dataset, sheet, &self.samples).kinds;
        let chart = Chart(
            kinds
                .iter()
                .map(|(kind, it)| Measure::count(kind.label(), it.len()))
                .collect(),
        );
        (!kinds.is_empty()).then(|| chart.svg("Samples, by the corrected scorer", ""))
    }

    fn failures(&self, sheet: &Scoresheet) -> Option<String> {
        let failed = self.samples.iter().filter_map(|&index| {
            let verdict = sheet
                .outcome(index)
                .verdict(self.scorer)
                .filter(|it| !it.is_right())?;
            let (sample, reply) = (&self.dataset.samples[index], sheet.text(index));
            let lines = [
                ("Query", &sample.query),
                ("Reference", &sample.reference_reply()),
                ("Reply", &shortened(&reply, 1_000)),
            ];
            let header = [format!("Sample {}", index + 1), verdict.sentence(&reply)];
            Some(
                Table::new(
                    header,
                    lines.map(|(name, it)| vec![Cell::text(name), Cell::text(it)]),
                )
                .html(),
            )
        });
        Some(String::from_iter(failed.take(FAILURES_A_RUN))).filter(|it| !it.is_empty())
    }

    fn method(&self) -> String {
        let versions = format!(
            "Made with PTool Studio, scorer version {SCORER_VERSION}. The dataset’s id is {}.",
            self.dataset.summary.id
        );
        let settings = self.runs.iter().enumerate().map(|(place, (run, _))| {
            let note = (!run.note.is_empty()).then(|| ("Note", run.note.clone()));
            let answered = ("Answered", self.summaries[place].1.totals.coverage());
            let rows = run.settings().into_iter().chain([answered]).chain(note);
            Table::new(
                [self.name(place), ""],
                rows.map(|(name, it)| vec![Cell::text(name), Cell::text(it)]),
            )
            .html()
        });
        [&self.caption(), METHOD, &versions].map(paragraph).concat() + &String::from_iter(settings)
    }
}

fn paragraph(text: &str) -> String {
    match text {
        "" => String::new(),
        text => format!("<p>{}</p>\n", xml_text(text)),
    }
}
