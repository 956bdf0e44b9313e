//! A project and its log, with everything that follows from them kept up to date.

mod change;
mod holding;
mod items;
mod job;
mod recording;
mod spending;
mod splits;
mod store;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub use change::Change;
pub use job::Goal;
pub use recording::{RECORDING_ID, prompt_digest};
pub use store::{PROJECT_KINDS, ProjectFile, ProjectStore};

use crate::synthesis::domain::{Digest, FeatureNode, Person, SampleDraft, Scenario};
use crate::synthesis::engine::{
    Entry, Exchange, ExchangeLog, Planner, Request, StepTemplate, Unit, UnitState,
};
use crate::synthesis::project::{Project, Stage, Step};
use crate::synthesis::stages::{Candidate, PersonScenario, RoleContext, Setting};

pub struct Pipeline {
    project: Project,
    log: ExchangeLog,
    templates: Vec<StepTemplate>,
    shared: SharedResults,
    pairs: Vec<PersonScenario>,
    is_shared_outdated: bool,
    outdated_pairs: BTreeSet<usize>,
    /// Empty, except while replies are carried over a change.
    standing: HashMap<Digest, Digest>,
}

/// What stages 1 to 3 make.
#[derive(Default)]
struct SharedResults {
    revision: usize,
    scenarios: Vec<Arc<Scenario>>,
    features: Vec<FeatureNode>,
    people: Vec<Arc<Person>>,
    units: Vec<Unit>,
}

/// A unit that can be sent now.
#[derive(Clone)]
pub struct Task {
    pub unit: Unit,
    pub request: Request,
    pair: Option<Digest>,
}

impl Pipeline {
    /// Nothing is worked out until `refresh` is called.
    pub fn new(project: Project, log: ExchangeLog) -> Self {
        Self {
            templates: templates(&project),
            project,
            log,
            shared: SharedResults::default(),
            pairs: Vec::new(),
            is_shared_outdated: true,
            outdated_pairs: BTreeSet::new(),
            standing: HashMap::new(),
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn log(&self) -> &ExchangeLog {
        &self.log
    }

    /// Changes whenever the trees or the people may have.
    pub fn revision(&self) -> usize {
        self.shared.revision
    }

    pub fn scenarios(&self) -> &[Arc<Scenario>] {
        &self.shared.scenarios
    }

    /// The children of the feature tree's root.
    pub fn features(&self) -> &[FeatureNode] {
        &self.shared.features
    }

    pub fn people(&self) -> &[Arc<Person>] {
        &self.shared.people
    }

    pub fn pairs(&self) -> &[PersonScenario] {
        &self.pairs
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        let of_pairs = self.pairs.iter().flat_map(|it| &it.units);
        self.shared.units.iter().chain(of_pairs)
    }

    pub fn unit(&self, slot: Digest) -> Option<&Unit> {
        self.units().find(|it| it.slot == slot)
    }

    pub fn candidates(&self) -> impl Iterator<Item = (&PersonScenario, &Candidate)> {
        self.pairs
            .iter()
            .flat_map(|pair| pair.candidates.iter().map(move |it| (pair, it)))
    }

    pub fn candidate(&self, id: Digest) -> Option<(&PersonScenario, &Candidate)> {
        self.candidates().find(|(_, it)| it.id == id)
    }

    pub fn accepted(&self) -> impl Iterator<Item = (&PersonScenario, &Candidate, &SampleDraft)> {
        let accepted = self
            .candidates()
            .filter(|(_, it)| it.status.is_accepted() == Some(true));
        accepted.filter_map(|(pair, it)| Some((pair, it, it.draft.as_ref()?)))
    }

    /// Of stages 1 and 2, on which everything else is built.
    pub fn failed_tree_units(&self) -> impl Iterator<Item = &Unit> {
        let units = self.shared.units.iter();
        units.filter(|it| it.fault().is_some() && it.step.stage() <= Stage::Features)
    }

    /// The first of those that the user has not chosen to go on without.
    pub fn gap_in_trees(&self) -> Option<&Unit> {
        let passed_over = &self.project.edits.passed_over;
        self.failed_tree_units()
            .find(|it| !passed_over.contains(&it.key))
    }

    pub fn is_outdated(&self) -> bool {
        self.is_shared_outdated || !self.outdated_pairs.is_empty()
    }

    /// Whether no request is left to make. Failed units do not count.
    pub fn is_finished(&self) -> bool {
        !self.is_outdated() && !self.units().any(Unit::is_open)
    }

    /// Does a small part of what is outdated, so that a page can stay responsive.
    pub fn refresh_a_little(&mut self) {
        if self.is_shared_outdated {
            self.refresh_shared();
        } else if let Some(index) = self.outdated_pairs.pop_first() {
            self.pairs[index] =
                PersonScenario::plan(self.planner(), Arc::clone(&self.pairs[index].role));
        }
    }

    pub fn refresh(&mut self) {
        while self.is_outdated() {
            self.refresh_a_little();
        }
    }

    /// What the earliest unfinished stage can send now, unless that stage is past `goal`.
    pub fn due_tasks(&mut self, goal: Stage) -> Vec<Task> {
        if self.is_shared_outdated {
            self.refresh_shared();
        }
        if !self.shared.units.iter().any(Unit::is_open) {
            self.refresh();
        }
        let open = self.units().filter(|it| it.is_open());
        let stage = open
            .map(|it| it.step.stage())
            .min()
            .filter(|it| *it <= goal);
        self.ready_tasks(|unit| Some(unit.step.stage()) == stage)
    }

    fn ready_tasks(&self, is_due: impl Fn(&Unit) -> bool) -> Vec<Task> {
        let shared = self.shared.units.iter().map(|it| (it, None));
        let of_pairs = self
            .pairs
            .iter()
            .flat_map(|pair| pair.units.iter().map(|it| (it, Some(pair.role.id))));
        let tasks = shared
            .chain(of_pairs)
            .filter_map(|(unit, pair)| match &unit.state {
                UnitState::Ready(request) if is_due(unit) => Some(Task {
                    unit: unit.clone(),
                    request: request.clone(),
                    pair,
                }),
                _ => None,
            });
        tasks.collect()
    }

    /// Returns what must be saved.
    pub fn add_exchange(&mut self, task: &Task, exchange: Exchange) -> Entry {
        match task.pair {
            // Another pair may show this one's history.
            Some(id) => self.outdate(|it| {
                it.role.id == id
                    || task.unit.step == Step::Behaviour && it.role.history_slot() == task.unit.slot
            }),
            None => self.is_shared_outdated = true,
        }
        self.log.record(&task.request, exchange)
    }

    /// Takes an edited version of the project.
    pub fn set_project(&mut self, project: Project) {
        let mut old = std::mem::replace(&mut self.project, project);
        let new = &self.project.edits;
        let reviews = std::mem::replace(&mut old.edits.reviews, new.reviews.clone());
        let query_pins = std::mem::replace(&mut old.edits.query_pins, new.query_pins.clone());
        self.is_shared_outdated |= old.edits.pins != new.pins;
        (old.edits.pins, old.edits.splits) = (new.pins.clone(), new.splits.clone());
        let is_same = old.edits == *new
            && old.plan == self.project.plan
            && old.carried == self.project.carried
            && old.wanted == self.project.wanted
            && old.renames == self.project.renames;
        if is_same {
            // A review touches one person-scenario pair, and a review queue must keep up with the keyboard.
            let is_touched = |pair: &PersonScenario| {
                query_pins.get(&pair.role.id) != new.query_pins.get(&pair.role.id)
                    || pair
                        .candidates
                        .iter()
                        .any(|it| reviews.get(&it.id) != new.reviews.get(&it.id))
            };
            self.outdated_pairs
                .extend((0..self.pairs.len()).filter(|it| is_touched(&self.pairs[*it])));
            return;
        }
        self.templates = templates(&self.project);
        self.is_shared_outdated = true;
        self.outdate(|_| true);
    }

    fn outdate(&mut self, is_touched: impl Fn(&PersonScenario) -> bool) {
        let touched = (0..self.pairs.len()).filter(|it| is_touched(&self.pairs[*it]));
        self.outdated_pairs.extend(touched);
    }

    fn planner(&self) -> Planner<'_> {
        Planner {
            project: &self.project,
            templates: &self.templates,
            log: &self.log,
            standing: &self.standing,
            scenario: None,
            item: None,
            units: Vec::new(),
        }
    }

    fn refresh_shared(&mut self) {
        let mut planner = self.planner();
        let scenarios = Vec::from_iter(planner.scenarios().into_iter().map(Arc::new));
        let features = planner.features(&scenarios);
        let people = Vec::from_iter(planner.people(&features).into_iter().map(Arc::new));
        self.shared = SharedResults {
            revision: self.shared.revision + 1,
            scenarios,
            features,
            people,
            units: planner.units,
        };
        self.is_shared_outdated = false;

        let outdated = std::mem::take(&mut self.outdated_pairs);
        let earlier = self.pairs.drain(..).enumerate();
        let mut earlier: HashMap<_, _> = earlier
            .map(|(index, it)| (it.role.id, (it, outdated.contains(&index))))
            .collect();
        let features = FeatureNode::features(&self.shared.features);
        let scenarios = self.shared.scenarios.iter();
        let settings = Vec::from_iter(
            scenarios.map(|it| Arc::new(Setting::new(&self.project, &features, it))),
        );
        for person in &self.shared.people {
            for role in RoleContext::all(&self.project, person, &settings) {
                let (pair, is_outdated) = match earlier.remove(&role.id) {
                    Some((pair, was_outdated)) if pair.role.digest() == role.digest() => {
                        (PersonScenario { role, ..pair }, was_outdated)
                    }
                    _ => (PersonScenario::empty(role), true),
                };
                if is_outdated {
                    self.outdated_pairs.insert(self.pairs.len());
                }
                self.pairs.push(pair);
            }
        }
    }
}

fn templates(project: &Project) -> Vec<StepTemplate> {
    Step::ALL
        .map(|step| StepTemplate::new(project.prompt(step)))
        .into()
}
