//! What a change would cost and reach, before it is made.

use crate::language::{pluralized, with_commas};
use crate::synthesis::domain::{Digest, FeatureNode, SampleDraft, plain};
use crate::synthesis::pipeline::{Change, Pipeline};
use crate::synthesis::project::Stage;
use crate::synthesis::stages::{Candidate, CandidateStatus, PersonScenario};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub title: String,
    /// Made at once.
    pub requests: usize,
    /// Accepted samples that rest on what is written again.
    pub dependent_samples: usize,
    /// Accepted samples that go at once.
    pub lost_samples: usize,
    /// Of both kinds, those that the user has reviewed.
    pub reviewed: usize,
    /// How many more requests a resume would make.
    pub later_requests: usize,
}

impl Pipeline {
    pub fn forecast(&self, change: Change) -> Result<Forecast, String> {
        let sources = match &change {
            Change::Regenerate(item) => vec![*item],
            Change::AskAgain(slots) => slots.clone(),
            _ => Vec::new(),
        };
        let mut after = Self::new(self.changed(change)?, self.log().clone());
        after.refresh();
        let requests = if sources.is_empty() {
            0
        } else {
            after.wanted_requests()
        };
        let kept = after.splits();
        let (mut dependent_samples, mut lost_samples, mut reviewed) = (0, 0, 0);
        let features = FeatureNode::features(self.features());
        for (pair, candidate, draft) in self.accepted() {
            let is_lost = !kept.contains_key(&candidate.id);
            let depends = !is_lost
                && foundations(pair, candidate, draft, &features)
                    .iter()
                    .any(|it| sources.contains(it));
            lost_samples += usize::from(is_lost);
            dependent_samples += usize::from(depends);
            reviewed += usize::from(
                (is_lost || depends) && candidate.status == CandidateStatus::AcceptedByUser,
            );
        }
        let later_requests = after
            .requests_left(Stage::Splits)
            .saturating_sub(self.requests_left(Stage::Splits) + requests);
        let title = after
            .project()
            .undos
            .last()
            .map(|it| it.title.clone())
            .unwrap_or_default();
        Ok(Forecast {
            title,
            requests,
            dependent_samples,
            lost_samples,
            reviewed,
            later_requests,
        })
    }
}

impl Forecast {
    pub fn sentences(&self) -> Vec<String> {
        let now = match self.requests {
            0 => "It makes no request.".to_owned(),
            count => format!("It makes {} now.", pluralized(count, "request")),
        };
        let dependent = (self.dependent_samples > 0).then(|| {
            let samples = pluralized(self.dependent_samples, "sample");
            format!("What it rewrites lies under {samples}. Whatever the new reply changes there goes stale, and is redone only when you resume.")
        });
        let lost = (self.lost_samples > 0).then(|| {
            format!(
                "It takes {} out of the dataset.",
                pluralized(self.lost_samples, "sample")
            )
        });
        let reviewed = (self.reviewed > 0).then(|| {
            format!(
                "You reviewed {} of them. A review that no longer applies is kept under Changes.",
                with_commas(self.reviewed)
            )
        });
        let later = (self.later_requests > 0).then(|| {
            format!(
                "Resuming would then make about {} more.",
                pluralized(self.later_requests, "request")
            )
        });
        let none = (dependent.is_none() && lost.is_none())
            .then(|| "No accepted sample is affected.".to_owned());
        [Some(now), dependent, lost, reviewed, none, later]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// The items and the slots from which a sample was made.
fn foundations(
    pair: &PersonScenario,
    candidate: &Candidate,
    draft: &SampleDraft,
    features: &[&FeatureNode],
) -> Vec<Digest> {
    let (person, scenario) = (&pair.role.person, &pair.role.scenario);
    let mut found = vec![
        person.made.id,
        pair.role.history_slot(),
        candidate.written_in,
        candidate.answer_slot(),
        candidate.check_slot(),
    ];
    found.extend(person.made.origin.slots.iter().chain(&person.sketched_in));
    for platform in &scenario.platforms {
        found.extend(platform.origin.slots.iter().chain([&platform.id]));
    }
    for group in &scenario.groups {
        for function in group
            .functions
            .iter()
            .filter(|it| draft.calls.iter().any(|call| call.function == it.name))
        {
            found.extend([function.id, group.heading.id]);
            found.extend(
                function
                    .origin
                    .slots
                    .iter()
                    .chain(&group.heading.origin.slots),
            );
        }
    }
    for field in draft.arguments().flat_map(|it| &it.fields) {
        let cited = features
            .iter()
            .filter(|it| plain(&it.made.name) == plain(field));
        found.extend(cited.flat_map(|it| &it.made.origin.slots));
    }
    found
}
