//! Stage 7, second half: a model checks what passed the rules.

use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::answers::View;
use crate::synthesis::domain::{Digest, SampleDraft, Text, json_list, schema};
use crate::synthesis::engine::{Planner, UnitSpec};
use crate::synthesis::project::Step;

static SCHEMA: LazyLock<Text> = LazyLock::new(|| {
    let checks = [
        "values_right",
        "nothing_invented",
        "query_solved",
        "platform_suits",
    ];
    let checks = checks.map(|name| (name, schema::of_type("boolean")));
    schema::object([("reason", schema::text())].into_iter().chain(checks)).into()
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ModelCheck {
    #[serde(default)]
    pub reason: String,
    values_right: bool,
    nothing_invented: bool,
    query_solved: bool,
    platform_suits: bool,
}

impl ModelCheck {
    /// The first thing that it found wrong.
    pub fn fault(&self) -> Option<&'static str> {
        let checks = [
            (self.values_right, "A value is wrong"),
            (self.nothing_invented, "Something is invented"),
            (self.query_solved, "The query is not solved"),
            (self.platform_suits, "The platform does not suit the person"),
        ];
        checks
            .into_iter()
            .find_map(|(holds, fault)| (!holds).then_some(fault))
    }
}

impl Planner<'_> {
    pub fn model_check(
        &mut self,
        slot: Digest,
        subject: Arc<str>,
        view: View<'_>,
        draft: &SampleDraft,
    ) -> Option<ModelCheck> {
        let called = view.toolkit.tools.iter().filter(|(tool, _)| {
            tool.is_offered_by(&draft.platform)
                && draft.calls.iter().any(|it| it.function == tool.name)
        });
        let question = UnitSpec {
            step: Step::Verdict,
            subject,
            slot,
            inputs: vec![
                ("platforms", view.scenario.platforms_json.clone()),
                ("profile", view.profile.clone()),
                ("tools", json_list(called).into()),
                ("query", (&draft.query).into()),
                ("answer", draft.invocation().into()),
                self.language(),
            ],
            context: Vec::new(),
            schema: SCHEMA.clone(),
            must_wait: false,
        };
        self.ask(question, |check: ModelCheck, _| Ok(check))
    }
}
