//! Stage 7, second half: a model checks what passed the rules. It is not told the platform.

use std::sync::Arc;

use serde::Deserialize;

use super::alternatives;
use super::answers::View;
use crate::synthesis::domain::{Digest, SampleDraft, json_list, schema};
use crate::synthesis::engine::{Planner, UnitSpec};
use crate::synthesis::project::Step;

const UNCLEAR: &str = "unclear";

#[derive(Clone, Debug, PartialEq)]
pub struct ModelCheck {
    pub reason: String,
    /// The first thing that it found wrong.
    pub fault: Option<&'static str>,
    pub(super) fair_alternatives: Vec<usize>,
}

#[derive(Deserialize)]
struct VerdictReply {
    #[serde(default)]
    reason: String,
    values_right: bool,
    nothing_invented: bool,
    query_solved: bool,
    /// Of the first method.
    platform_suits: Option<bool>,
    best_platform: Option<String>,
    #[serde(default)]
    fair_alternatives: Vec<usize>,
}

impl Planner<'_> {
    pub fn model_check(
        &mut self,
        slot: Digest,
        subject: Arc<str>,
        view: View<'_>,
        draft: &SampleDraft,
    ) -> Option<ModelCheck> {
        let is_blind = self.project.is_cued();
        // Showing only the chosen platform's version of a function would give the platform away.
        let called = view.toolkit.tools.iter().filter(|(tool, _)| {
            (is_blind || tool.is_offered_by(&draft.platform))
                && draft.calls.iter().any(|it| it.function == tool.name)
        });
        let flag = |name| (name, schema::of_type("boolean"));
        let mut members = vec![
            ("reason", schema::text()),
            flag("values_right"),
            flag("nothing_invented"),
            flag("query_solved"),
        ];
        let mut inputs = vec![
            ("platforms", view.scenario.platforms_json.clone()),
            ("profile", view.profile.clone()),
            ("tools", json_list(called).into()),
            ("query", (&draft.query).into()),
        ];
        if is_blind {
            let calls = Vec::from_iter(draft.invocation().calls.iter().map(ToString::to_string));
            inputs.push(("answer", calls.join(", ").into()));
            inputs.push(("alternatives", alternatives::numbered(draft).into()));
            let platforms = schema::one_of(view.scenario.platform_names().chain([UNCLEAR]));
            members.insert(1, ("best_platform", platforms));
            members.push((
                "fair_alternatives",
                schema::list(schema::of_type("integer")),
            ));
        } else {
            inputs.push(("answer", draft.invocation().into()));
            members.push(flag("platform_suits"));
        }
        inputs.push(self.language());
        let question = UnitSpec {
            step: Step::Verdict,
            subject,
            slot,
            inputs,
            context: Vec::new(),
            schema: schema::object(members).into(),
            must_wait: false,
        };
        self.ask(question, |reply: VerdictReply, _| {
            let platform_fault = if is_blind {
                reply.choice_fault(view, draft)?
            } else {
                let suits = reply.platform_suits.ok_or("it lacks “platform_suits”")?;
                (!suits).then_some("The platform does not suit the person")
            };
            let faults = [
                (!reply.values_right).then_some("A value is wrong"),
                (!reply.nothing_invented).then_some("Something is invented"),
                (!reply.query_solved).then_some("The query is not solved"),
                platform_fault,
            ];
            Ok(ModelCheck {
                reason: reply.reason,
                fault: faults.into_iter().flatten().next(),
                fair_alternatives: reply.fair_alternatives,
            })
        })
    }
}

impl VerdictReply {
    fn choice_fault(
        &self,
        view: View<'_>,
        draft: &SampleDraft,
    ) -> Result<Option<&'static str>, String> {
        if view.scenario.platforms.len() < 2 {
            return Ok(None);
        }
        let best = self
            .best_platform
            .as_deref()
            .ok_or("it lacks “best_platform”")?;
        if best.trim().eq_ignore_ascii_case(UNCLEAR) {
            return Ok(Some("The platform cannot be told"));
        }
        let is_same = view.scenario.platform(best)? == draft.platform;
        Ok((!is_same).then_some("The checker chose another platform"))
    }
}
