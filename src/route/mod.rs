//! The state that lives in the URL's hash. Its names are public: links must keep working.

mod lesson_position;

pub use lesson_position::{LessonPosition, STEP_COUNT};
use strum::{EnumCount, EnumMessage, IntoStaticStr, VariantArray};

use crate::baseline::rules::UserAnswer;
use crate::dataset::{Dataset, Facet, Filter, ProbeKind, Subset};
use crate::evaluation::{Problem, Shift};
use crate::id::{DatasetId, ProjectId, RunId};
use crate::run::{Counting, OutcomeFilter};
use crate::score::Scorer;
use crate::synthesis::Stage;
use crate::variants::all_variants;

/// In place of a packed profile: the person as the dataset has them.
pub const NO_EDITS: &str = "none";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumCount, VariantArray, IntoStaticStr)]
pub enum Page {
    #[default]
    #[strum(serialize = "playground")]
    Playground,
    #[strum(serialize = "samples")]
    Samples,
    #[strum(serialize = "api-tree")]
    ApiTree,
    #[strum(serialize = "feature-tree")]
    FeatureTree,
    #[strum(serialize = "runs")]
    Runs,
    #[strum(serialize = "runs/new")]
    NewRun,
    #[strum(serialize = "runs/new-ablation")]
    NewAblation,
    #[strum(serialize = "runs/probe")]
    NewProbes,
    #[strum(serialize = "samples/card")]
    Card,
    #[strum(serialize = "samples/audit")]
    Audit,
    #[strum(serialize = "synthesis")]
    Synthesis,
    /// Moves on to the screen of a step of the lesson.
    #[strum(serialize = "lesson")]
    Lesson,
    /// Loads the files that the link names, then moves on.
    #[strum(serialize = "open")]
    Open,
}

/// The figures that a run's report shows.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray, EnumMessage, IntoStaticStr,
)]
pub enum Figures {
    #[strum(serialize = "probes", message = "Probes")]
    Probes,
    #[strum(serialize = "accuracies", message = "Accuracies")]
    Accuracies,
    #[strum(serialize = "actions", message = "Call, ask or decline")]
    Actions,
    #[strum(serialize = "values", message = "Why values were wrong")]
    Values,
    #[strum(serialize = "groups", message = "By group")]
    Groups,
    #[strum(serialize = "platforms", message = "Platform confusion")]
    Platforms,
    #[strum(serialize = "scorers", message = "Scorer disagreements")]
    Scorers,
}

/// The ways to look at several runs.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, EnumCount, VariantArray, EnumMessage, IntoStaticStr,
)]
pub enum RunsTab {
    #[default]
    #[strum(serialize = "table", message = "Table")]
    Table,
    #[strum(serialize = "grid", message = "Grid")]
    Grid,
    #[strum(serialize = "suspects", message = "Suspect references")]
    Suspects,
    #[strum(serialize = "paper", message = "For a paper")]
    Paper,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub page: Page,
    pub dataset: Option<DatasetId>,
    pub run: Option<RunId>,
    /// Run B of a comparison, in which `run` is A.
    pub versus: Option<RunId>,
    /// Without one, the first that the dataset has.
    pub figures: Option<Figures>,
    pub tab: RunsTab,
    /// The runs of the grid and of the exports. With none, the page chooses.
    pub chosen_runs: Vec<RunId>,
    /// How the grid groups its rows.
    pub grouping: Option<Facet>,
    pub counting: Counting,
    /// Whether runs are scored against the dataset as it came, though it has a revision.
    pub is_unrevised: bool,
    pub shift: Option<Shift>,
    pub ablation: Option<RunId>,
    pub problem: Option<Problem>,
    /// The scorer whose verdicts the list of samples and the error chart show.
    pub scorer: Scorer,
    pub filter: Filter,
    pub focus: Vec<OutcomeFilter>,
    /// An index. Links count from 1, as the page does.
    pub sample: Option<usize>,
    /// The id of the selected node of a tree, or of the selected query of a project.
    pub node: Option<String>,
    /// Which portion of a large dataset the trees show, from 0.
    pub portion: usize,
    /// In the playground, who asks and what, where that differs from the sample.
    pub person: Option<String>,
    pub query: Option<String>,
    /// The probe that the playground applies to the sample.
    pub probed: Option<ProbeKind>,
    /// What the user said to the assistant's questions.
    pub answers: Vec<UserAnswer>,
    /// A packed profile, which takes the place of the person's own, or `NO_EDITS`.
    pub edits: Option<String>,
    /// A packed record, for a browser that lacks the dataset.
    pub record: Option<String>,
    pub project: Option<ProjectId>,
    /// Without one, the page follows the job.
    pub stage: Option<Stage>,
    pub lesson: Option<LessonPosition>,
    pub data_urls: Vec<String>,
    pub prediction_urls: Vec<String>,
}

impl Page {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    /// The page of the navigation that this one belongs to.
    pub fn section(self) -> Self {
        match self {
            Self::NewRun | Self::NewAblation | Self::NewProbes => Self::Runs,
            Self::Audit | Self::Card => Self::Samples,
            other => other,
        }
    }

    fn path(self) -> &'static str {
        self.into()
    }
}

impl Figures {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    pub fn applies_to(self, dataset: &Dataset) -> bool {
        match self {
            Self::Probes => dataset.has_probes(),
            Self::Actions => !dataset.expects_only_calls(),
            _ => true,
        }
    }

    /// Its name in links, and its label.
    pub fn names(self) -> (&'static str, &'static str) {
        (self.into(), self.get_message().unwrap_or_default())
    }
}

impl RunsTab {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    /// Its name in links, and its label.
    pub fn names(self) -> (&'static str, &'static str) {
        (self.into(), self.get_message().unwrap_or_default())
    }
}

impl Route {
    /// Never fails: what is not understood is left out.
    pub fn parse(hash: &str) -> Self {
        let hash = hash.trim_start_matches('#');
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        let page = Page::ALL
            .into_iter()
            .find(|it| it.path() == path.trim_matches('/'));
        let mut route = Self {
            page: page.unwrap_or_default(),
            ..Self::default()
        };
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            route.set(&key, value.into_owned());
        }
        route
    }

    fn set(&mut self, key: &str, value: String) {
        match key {
            "dataset" => self.dataset = Some(value.into()),
            "run" => self.run = Some(value.into()),
            "figures" => self.figures = Figures::ALL.into_iter().find(|it| it.names().0 == value),
            "tab" => {
                self.tab = RunsTab::ALL
                    .into_iter()
                    .find(|it| it.names().0 == value)
                    .unwrap_or_default()
            }
            "with" => self.chosen_runs.push(value.into()),
            "group" => self.grouping = Facet::ALL.into_iter().find(|it| it.key() == value),
            "unanswered" => self.counting.unanswered_are_wrong = value == "wrong",
            "training" => self.counting.pools_training = value == "pooled",
            "revision" => self.is_unrevised = value == "0",
            "probed" => self.probed = ProbeKind::from_key(&value),
            "versus" => self.versus = Some(value.into()),
            "shift" => self.shift = Shift::ALL.into_iter().find(|it| it.key() == value),
            "ablation" => self.ablation = Some(value.into()),
            "problem" => self.problem = Problem::ALL.into_iter().find(|it| it.key() == value),
            "scorer" if value == Scorer::Corrected.key() => self.scorer = Scorer::Corrected,
            "q" => self.filter.search = value,
            "only" => self.focus.extend(OutcomeFilter::from_key(&value)),
            "sample" => self.sample = value.parse().ok().and_then(|it: usize| it.checked_sub(1)),
            "node" => self.node = Some(value),
            "portion" => self.portion = value.parse::<usize>().map_or(0, |it| it.saturating_sub(1)),
            "among" => self.filter.subset = Subset::from_key(&value),
            "person" => self.person = Some(value),
            "query" => self.query = Some(value),
            "answer" => self
                .answers
                .extend(value.split_once(':').map(|(parameter, text)| UserAnswer {
                    parameter: parameter.to_owned(),
                    text: text.to_owned(),
                })),
            "edits" => self.edits = Some(value),
            "record" => self.record = Some(value),
            "project" => self.project = Some(value.into()),
            "stage" => self.stage = value.parse().ok().and_then(Stage::from_number),
            "step" => self.lesson = LessonPosition::from_key(&value),
            "data" => self.data_urls.push(value),
            "predictions" => self.prediction_urls.push(value),
            _ => {
                if let Some(facet) = Facet::ALL.into_iter().find(|it| it.key() == key) {
                    self.filter.choose(facet, Some(value));
                }
            }
        }
    }

    pub fn to_hash(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query
            .extend_pairs(self.dataset.iter().map(|id| ("dataset", id)))
            .extend_pairs(self.run.iter().map(|id| ("run", id)))
            .extend_pairs(self.versus.iter().map(|id| ("versus", id)))
            .extend_pairs(self.shift.map(|it| ("shift", it.key())))
            .extend_pairs(self.figures.map(|it| ("figures", it.names().0)))
            .extend_pairs((self.tab != RunsTab::Table).then(|| ("tab", self.tab.names().0)))
            .extend_pairs(self.chosen_runs.iter().map(|id| ("with", id)))
            .extend_pairs(self.grouping.map(|it| ("group", it.key())))
            .extend_pairs(
                self.counting
                    .unanswered_are_wrong
                    .then_some(("unanswered", "wrong")),
            )
            .extend_pairs(
                self.counting
                    .pools_training
                    .then_some(("training", "pooled")),
            )
            .extend_pairs(self.is_unrevised.then_some(("revision", "0")))
            .extend_pairs(self.probed.map(|it| ("probed", it.key())))
            .extend_pairs(self.ablation.iter().map(|id| ("ablation", id)))
            .extend_pairs(self.problem.map(|it| ("problem", it.key())))
            .extend_pairs((self.scorer != Scorer::default()).then(|| ("scorer", self.scorer.key())))
            .extend_pairs((!self.filter.search.is_empty()).then_some(("q", &self.filter.search)))
            .extend_pairs(
                self.filter
                    .chosen
                    .iter()
                    .map(|(facet, group)| (facet.key(), group)),
            )
            .extend_pairs(self.focus.iter().map(|focus| ("only", focus.key())))
            .extend_pairs(self.sample.map(|index| ("sample", (index + 1).to_string())))
            .extend_pairs(self.filter.subset.iter().map(|it| ("among", it.key())))
            .extend_pairs(self.project.iter().map(|id| ("project", id)))
            .extend_pairs(self.stage.map(|it| ("stage", it.number().to_string())))
            .extend_pairs((self.portion > 0).then(|| ("portion", (self.portion + 1).to_string())))
            .extend_pairs(self.node.iter().map(|id| ("node", id)))
            .extend_pairs(self.person.iter().map(|name| ("person", name)))
            .extend_pairs(self.query.iter().map(|text| ("query", text)))
            .extend_pairs(
                self.answers
                    .iter()
                    .map(|it| ("answer", format!("{}:{}", it.parameter, it.text))),
            )
            .extend_pairs(self.edits.iter().map(|packed| ("edits", packed)))
            .extend_pairs(self.record.iter().map(|packed| ("record", packed)))
            .extend_pairs(self.lesson.map(|it| ("step", it.key())))
            .extend_pairs(self.data_urls.iter().map(|url| ("data", url)))
            .extend_pairs(self.prediction_urls.iter().map(|url| ("predictions", url)));
        match query.finish().as_str() {
            "" => format!("#/{}", self.page.path()),
            query => format!("#/{}?{query}", self.page.path()),
        }
    }

    pub fn to_dataset(id: &DatasetId, page: Page) -> Self {
        Self {
            page,
            dataset: Some(id.to_owned()),
            ..Self::default()
        }
    }

    /// Another page of the same dataset, with nothing selected. Figures go on being counted alike.
    pub fn to_page(&self, page: Page) -> Self {
        let has_figures = page == Page::Runs;
        Self {
            page,
            counting: if has_figures {
                self.counting
            } else {
                Counting::default()
            },
            is_unrevised: has_figures && self.is_unrevised,
            dataset: self.dataset.clone(),
            lesson: self.lesson,
            ..Self::default()
        }
    }

    pub fn to_run(&self, id: &RunId) -> Self {
        Self {
            run: Some(id.to_owned()),
            ..self.to_page(Page::Runs)
        }
    }

    pub fn to_comparison(&self, a: &RunId, b: &RunId) -> Self {
        Self {
            versus: Some(b.to_owned()),
            scorer: self.scorer,
            ..self.to_run(a)
        }
    }

    /// From the routes of new runs: one's report, two's comparison, or the table of several.
    pub fn to_imported(runs: Vec<Self>) -> Option<Self> {
        match runs.as_slice() {
            [a, b] if a.dataset == b.dataset => Some(Self {
                versus: b.run.clone(),
                ..a.clone()
            }),
            [first, _, ..] => Some(first.to_page(Page::Runs)),
            _ => runs.into_iter().next(),
        }
    }

    pub fn to_ablation(&self, id: &RunId) -> Self {
        Self {
            ablation: Some(id.to_owned()),
            ..self.to_page(Page::Runs)
        }
    }

    /// In the playground, drops all that was said or chosen about the last query.
    pub fn set_query(&mut self, query: Option<String>) {
        (self.query, self.filter) = (query, Filter::default());
        self.answers.clear();
    }

    pub fn set_person(&mut self, person: Option<String>) {
        (self.person, self.edits) = (person, None);
        self.answers.clear();
    }

    /// Shows just these samples.
    pub fn keep_only(&mut self, name: &str, samples: &[usize]) {
        self.filter.subset = Some(Subset::new(name, samples.iter().copied()));
        self.sample = None;
    }

    /// What is being looked at, apart from any filter or selection.
    pub fn place(&self) -> (Page, [&Option<RunId>; 3], &Option<ProjectId>) {
        (
            self.page,
            [&self.run, &self.versus, &self.ablation],
            &self.project,
        )
    }

    pub fn is_in_lesson(&self) -> bool {
        self.lesson.is_some() || self.page == Page::Lesson
    }

    pub fn is_filtered(&self) -> bool {
        !self.filter.is_empty() || !self.focus.is_empty()
    }

    pub fn choose(&mut self, facet: Facet, group: Option<String>) {
        self.filter.choose(facet, group);
        self.sample = None;
    }

    pub fn narrow(&mut self, focus: OutcomeFilter) {
        if !self.focus.contains(&focus) {
            self.focus.push(focus);
        }
        self.sample = None;
    }
}
