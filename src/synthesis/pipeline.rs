//! A project and its ledger, with everything that follows from them kept up to date.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::feature::FeatureNode;
use super::scenario::Scenario;
use super::setting::Setting;
use super::stages::people::Person;
use super::template::Template;
use super::unit::Planner;
use super::{
    Candidate, Digest, Draft, Entry, Exchange, Ledger, Project, Request, Stage, State, Step, Unit,
    Visit,
};

pub struct Pipeline {
    project: Project,
    ledger: Ledger,
    templates: Vec<Template>,
    world: World,
    visits: Vec<Visit>,
    is_world_outdated: bool,
    outdated_visits: BTreeSet<usize>,
}

/// What stages 1 to 3 make.
#[derive(Default)]
struct World {
    revision: usize,
    scenarios: Vec<Arc<Scenario>>,
    features: Vec<FeatureNode>,
    people: Vec<Arc<Person>>,
    units: Vec<Unit>,
}

/// A unit that can be sent now.
pub struct Task {
    pub unit: Unit,
    pub request: Request,
    visit: Option<Digest>,
}

impl Pipeline {
    /// Nothing is worked out until `refresh` is called.
    pub fn new(project: Project, ledger: Ledger) -> Self {
        Self {
            templates: templates(&project),
            project,
            ledger,
            world: World::default(),
            visits: Vec::new(),
            is_world_outdated: true,
            outdated_visits: BTreeSet::new(),
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Changes whenever the trees or the people may have.
    pub fn revision(&self) -> usize {
        self.world.revision
    }

    pub fn scenarios(&self) -> &[Arc<Scenario>] {
        &self.world.scenarios
    }

    /// The children of the feature tree's root.
    pub fn features(&self) -> &[FeatureNode] {
        &self.world.features
    }

    pub fn people(&self) -> &[Arc<Person>] {
        &self.world.people
    }

    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.world
            .units
            .iter()
            .chain(self.visits.iter().flat_map(|it| &it.units))
    }

    pub fn unit(&self, slot: Digest) -> Option<&Unit> {
        self.units().find(|it| it.slot == slot)
    }

    pub fn candidates(&self) -> impl Iterator<Item = (&Visit, &Candidate)> {
        self.visits
            .iter()
            .flat_map(|visit| visit.candidates.iter().map(move |it| (visit, it)))
    }

    pub fn candidate(&self, id: Digest) -> Option<(&Visit, &Candidate)> {
        self.candidates().find(|(_, it)| it.id == id)
    }

    pub fn accepted(&self) -> impl Iterator<Item = (&Visit, &Candidate, &Draft)> {
        let accepted = self
            .candidates()
            .filter(|(_, it)| it.status.is_accepted() == Some(true));
        accepted.filter_map(|(visit, it)| Some((visit, it, it.draft.as_ref()?)))
    }

    pub fn is_outdated(&self) -> bool {
        self.is_world_outdated || !self.outdated_visits.is_empty()
    }

    /// Whether no request is left to make. Failed units do not count.
    pub fn is_finished(&self) -> bool {
        !self.is_outdated() && !self.units().any(Unit::is_open)
    }

    /// Does a small part of what is outdated, so that a page can stay responsive.
    pub fn refresh_a_little(&mut self) {
        if self.is_world_outdated {
            self.refresh_world();
        } else if let Some(index) = self.outdated_visits.pop_first() {
            self.visits[index] =
                Visit::plan(self.planner(), Arc::clone(&self.visits[index].setting));
        }
    }

    pub fn refresh(&mut self) {
        while self.is_outdated() {
            self.refresh_a_little();
        }
    }

    /// What the earliest unfinished stage can send now, unless that stage is past `goal`.
    pub fn tasks(&mut self, goal: Stage) -> Vec<Task> {
        if self.is_world_outdated {
            self.refresh_world();
        }
        if !self.world.units.iter().any(Unit::is_open) {
            self.refresh();
        }
        let stage = self
            .units()
            .filter(|it| it.is_open())
            .map(|it| it.step.stage())
            .min();
        let of_visits = self
            .visits
            .iter()
            .flat_map(|visit| visit.units.iter().map(|it| (it, Some(visit.setting.id))));
        let units = self
            .world
            .units
            .iter()
            .map(|it| (it, None))
            .chain(of_visits);
        let due =
            units.filter(|(unit, _)| Some(unit.step.stage()) == stage.filter(|it| *it <= goal));
        let tasks = due.filter_map(|(unit, visit)| match &unit.state {
            State::Ready(request) => Some(Task {
                unit: unit.clone(),
                request: request.clone(),
                visit,
            }),
            _ => None,
        });
        tasks.collect()
    }

    /// Returns what must be saved.
    pub fn record(&mut self, task: &Task, exchange: Exchange) -> Entry {
        match task.visit {
            Some(id) => self
                .outdated_visits
                .extend(self.visits.iter().position(|it| it.setting.id == id)),
            None => self.is_world_outdated = true,
        }
        self.ledger.record(&task.request, exchange)
    }

    /// Takes an edited version of the project.
    pub fn set_project(&mut self, project: Project) {
        let mut old = std::mem::replace(&mut self.project, project);
        let (before, after) = (
            std::mem::replace(&mut old.edits.reviews, self.project.edits.reviews.clone()),
            &self.project.edits.reviews,
        );
        if old.edits == self.project.edits && old.plan == self.project.plan {
            // A review touches one visit, and a review queue must keep up with the keyboard.
            let is_touched = |visit: &Visit| {
                visit
                    .candidates
                    .iter()
                    .any(|it| before.get(&it.id) != after.get(&it.id))
            };
            self.outdated_visits
                .extend((0..self.visits.len()).filter(|it| is_touched(&self.visits[*it])));
            return;
        }
        self.templates = templates(&self.project);
        self.is_world_outdated = true;
        self.outdated_visits.extend(0..self.visits.len());
    }

    fn planner(&self) -> Planner<'_> {
        Planner {
            project: &self.project,
            templates: &self.templates,
            ledger: &self.ledger,
            units: Vec::new(),
        }
    }

    fn refresh_world(&mut self) {
        let mut planner = self.planner();
        let scenarios = Vec::from_iter(planner.scenarios().into_iter().map(Arc::new));
        let features = planner.features(&scenarios);
        let people = Vec::from_iter(planner.people(&features).into_iter().map(Arc::new));
        self.world = World {
            revision: self.world.revision + 1,
            scenarios,
            features,
            people,
            units: planner.units,
        };
        self.is_world_outdated = false;

        let outdated = std::mem::take(&mut self.outdated_visits);
        let earlier = self.visits.drain(..).enumerate();
        let mut earlier: HashMap<_, _> = earlier
            .map(|(index, it)| (it.setting.id, (it, outdated.contains(&index))))
            .collect();
        let features = FeatureNode::features(&self.world.features);
        for person in &self.world.people {
            for setting in self
                .world
                .scenarios
                .iter()
                .filter_map(|it| Setting::new(&self.project.plan, &features, person, it))
            {
                let (visit, is_outdated) = match earlier.remove(&setting.id) {
                    Some((visit, was_outdated)) if visit.setting.digest() == setting.digest() => (
                        Visit {
                            setting: Arc::new(setting),
                            ..visit
                        },
                        was_outdated,
                    ),
                    _ => (Visit::empty(Arc::new(setting)), true),
                };
                self.outdated_visits
                    .extend(is_outdated.then_some(self.visits.len()));
                self.visits.push(visit);
            }
        }
    }
}

fn templates(project: &Project) -> Vec<Template> {
    Step::ALL
        .map(|step| Template::new(project.prompt(step)))
        .into()
}
