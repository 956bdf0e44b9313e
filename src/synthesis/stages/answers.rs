//! Stage 6: the assistant agent sees what a tested model would see, and answers.

use std::sync::Arc;

use crate::synthesis::domain::{Digest, SampleDraft, Scenario, Text, Toolkit};
use crate::synthesis::engine::{Planner, UnitSpec};
use crate::synthesis::project::Step;

/// All that a tested model sees beside the query. No implicit feature is within its reach.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub scenario: &'a Scenario,
    pub toolkit: &'a Toolkit,
    pub profile: &'a Text,
}

impl Planner<'_> {
    pub fn answer(
        &mut self,
        slot: Digest,
        subject: Arc<str>,
        view: View<'_>,
        query: &str,
    ) -> Option<SampleDraft> {
        let mut question = UnitSpec {
            step: Step::Answer,
            subject,
            slot,
            inputs: vec![
                ("platforms", view.scenario.platforms_json.clone()),
                ("tools", view.toolkit.json.clone()),
                ("profile", view.profile.clone()),
                ("query", query.into()),
            ],
            context: Vec::new(),
            schema: view.toolkit.answer_schema.clone(),
            must_wait: false,
        };
        if self.project.is_cued() {
            // The checks see the functions that it calls, so an edit to another costs nothing.
            question
                .context
                .extend(question.inputs.extract_if(.., |(name, _)| *name == "tools"));
        }
        // A wrong answer is for the rules to reject. Asking again would coach the assistant.
        self.ask(question, |draft: SampleDraft, _| {
            Ok(SampleDraft {
                query: query.to_owned(),
                ..draft
            })
        })
    }
}
