//! The route's choices of scoring and filter, as an evaluation that every page of runs starts from.

use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use ptool_studio::evaluation::{Evaluation, Figure};
use ptool_studio::host::browser::Browser;
use ptool_studio::model::Clock;

use crate::components::Caveats;
use crate::state::{Data, OpenRun, studio};

#[derive(Clone, Copy)]
pub struct Scores {
    pub data: Data,
    /// It has no runs.
    base: Memo<Evaluation>,
    /// Whether the references have been checked, after which a figure is quick to make.
    pub are_references_checked: RwSignal<bool>,
}

pub fn scores() -> Scores {
    expect_context()
}

impl Scores {
    pub fn provide(data: Data) {
        let navigation = studio().navigation;
        let scoring = navigation.watch(|route| route.scoring);
        let filter = navigation.watch(|route| route.filter.clone());
        let first = Evaluation::new(
            data.get_value(),
            Vec::new(),
            Default::default(),
            &Default::default(),
        );
        let base = derived(move |_| first.with_scoring(scoring.get()).filtered(&filter.read()));

        let are_references_checked = RwSignal::new(false);
        let scorer = Memo::new(move |_| scoring.get().scorer);
        Effect::new(move || {
            scorer.track();
            are_references_checked.set(false);
            let base = base.get_untracked();
            spawn_local_scoped_with_cancellation(async move {
                // The accuracies are painted first.
                ptool_studio::host::browser::let_page_paint().await;
                base.check_references(&Browser).await;
                are_references_checked.set(true);
            });
        });
        provide_context(Self {
            data,
            base,
            are_references_checked,
        });
    }

    pub fn of(self, runs: impl Fn() -> Vec<OpenRun> + Send + Sync + 'static) -> Memo<Evaluation> {
        // The totals of an unchanged run are kept for as long as the choices stay the same.
        let latest = derived(move |_| StoredValue::new(self.base.get()));
        derived(move |_| {
            let latest = latest.get();
            let evaluation = latest
                .read_value()
                .with_runs(runs().into_iter().map(OpenRun::scored).collect());
            latest.set_value(evaluation.clone());
            evaluation
        })
    }

    /// For many runs: the evaluation once they are totalled, which lets the page paint meanwhile.
    pub fn totalled(self, runs: Memo<Vec<OpenRun>>) -> Memo<Evaluation> {
        let evaluation = self.of(move || runs.get());
        let totalled = RwSignal::new(self.base.get_untracked());
        Effect::new(move || {
            let evaluation = evaluation.get();
            spawn_local_scoped_with_cancellation(async move {
                for run in evaluation.run_indices() {
                    Browser.yield_if_due().await;
                    evaluation.summary(run);
                }
                Browser.yield_if_due().await;
                totalled.set(evaluation);
            });
        });
        derived(move |_| totalled.get())
    }

    /// The caveats of a figure, once they are quick to find.
    pub fn caveats(self, figure: impl Fn() -> Figure + Send + Sync + 'static) -> AnyView {
        let caveats = Memo::new(move |_| match self.are_references_checked.get() {
            true => figure().caveats,
            false => Vec::new(),
        });
        view! { <Caveats caveats /> }.into_any()
    }
}

/// A memo of something that cannot be compared.
pub fn derived<T: Send + Sync + 'static>(
    derive: impl Fn(Option<&T>) -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new_with_compare(derive, |_, _| true)
}

/// The open run that has this index in an evaluation.
pub fn open_run(evaluation: &Evaluation, index: usize) -> Option<OpenRun> {
    let run = evaluation.run(index);
    untrack(|| studio().runs.find(&run.dataset_id, &run.id))
}
