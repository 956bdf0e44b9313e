//! How the pages of runs count: on which revision, by which scorer, and over which samples.

use std::sync::Arc;

use leptos::prelude::*;
use ptool_studio::dataset::Revision;
use ptool_studio::export::Results;
use ptool_studio::run::{Counting, Scoresheet};
use ptool_studio::score::Scorer;

use crate::components::Basis;
use crate::state::{Data, OpenRun, studio};

#[derive(Clone, Copy)]
pub struct Viewing {
    /// With the corrections, if there are any.
    pub data: Data,
    pub scorer: Memo<Scorer>,
    pub counting: Memo<Counting>,
    /// Those that pass the filter.
    pub filtered: Memo<Vec<usize>>,
    /// Those of them that an overall figure counts.
    pub counted: Memo<Vec<usize>>,
    pub conditions: Memo<Vec<String>>,
    /// All of that but the scorer, as sentences.
    pub basis: Signal<String>,
    corrected_samples: StoredValue<Vec<usize>>,
    runs: StoredValue<(Owner, Vec<OpenRun>)>,
}

pub fn viewing() -> Viewing {
    expect_context()
}

impl Viewing {
    pub fn provide(original: Data, revision: &Revision) -> Self {
        let navigation = studio().navigation;
        let data = match revision.corrections.is_empty() {
            true => original,
            false => StoredValue::new(Arc::new(revision.applied_to(&original.read_value()))),
        };
        let (scorer, counting) = (
            navigation.watch(|route| route.scorer),
            navigation.watch(|route| route.counting),
        );
        let filter = navigation.watch(|route| route.filter.clone());
        let filtered = Memo::new(move |_| filter.read().apply(&data.read_value()));
        let conditions = navigation.watch(|route| {
            let outcomes = route.focus.iter().map(|it| it.label());
            route
                .filter
                .conditions()
                .into_iter()
                .chain(outcomes)
                .collect::<Vec<_>>()
        });
        let basis = Signal::derive(move || {
            counting
                .get()
                .basis(&data.read_value(), &conditions.read(), &filtered.read())
        });
        let viewing = Self {
            data,
            scorer,
            counting,
            filtered,
            counted: Memo::new(move |_| counting.get().samples(&data.read_value(), filtered.get())),
            conditions,
            basis,
            corrected_samples: StoredValue::new(
                revision.corrections.iter().map(|it| it.sample).collect(),
            ),
            runs: StoredValue::new((Owner::current().unwrap_or_default(), Vec::new())),
        };
        provide_context(viewing);
        provide_context(Basis(Signal::derive(move || {
            format!("{} scorer. {}", scorer.get().label(), basis.get())
        })));
        viewing
    }

    /// The run with its verdicts as the page counts them. No request is made, and the job is untouched.
    pub fn run(self, open: OpenRun) -> OpenRun {
        let mut runs = self.runs.write_value();
        let (owner, known) = &mut *runs;
        known
            .iter()
            .copied()
            .find(|it| *it == open)
            .unwrap_or_else(|| {
                let differs = |a: Option<&Arc<Scoresheet>>, b: Option<&Arc<Scoresheet>>| {
                    a.map(Arc::as_ptr) != b.map(Arc::as_ptr)
                };
                let sheet =
                    owner.with(|| Memo::new_with_compare(move |_| self.sheet(open), differs));
                let viewed = OpenRun {
                    data: self.data,
                    sheet,
                    ..open
                };
                known.push(viewed);
                viewed
            })
    }

    fn sheet(self, open: OpenRun) -> Arc<Scoresheet> {
        let (mut sheet, dataset) = (open.sheet.get(), self.data.read_value());
        if !self.corrected_samples.read_value().is_empty() {
            Arc::make_mut(&mut sheet).rescore(&dataset, self.corrected_samples.get_value());
        }
        if self.counting.get().unanswered_are_wrong {
            Arc::make_mut(&mut sheet).count_as_wrong(&dataset, &open.run.read().samples);
        }
        sheet
    }

    pub fn results(self, runs: &[OpenRun]) -> Results {
        Results::new(
            self.data.get_value(),
            runs.iter()
                .map(|it| (it.run.get(), it.sheet.get()))
                .collect(),
            (self.scorer.get(), self.counting.get()),
            (&self.conditions.read(), &self.filtered.read()),
        )
    }
}

pub fn with_sheets<T>(runs: &[OpenRun], read: impl FnOnce(&[&Scoresheet]) -> T) -> T {
    let sheets = Vec::from_iter(runs.iter().map(|it| it.sheet.get()));
    read(&Vec::from_iter(sheets.iter().map(Arc::as_ref)))
}
