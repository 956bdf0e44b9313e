//! Stage 4: the model plays a person, implicit features included, and writes their history.

use serde::Deserialize;

use super::role::RoleContext;
use crate::dataset::HistoryItem;
use crate::synthesis::domain::{check_text, schema};
use crate::synthesis::engine::{Planner, UnitSpec};
use crate::synthesis::project::Step;

const MAX_ACTION_CHARACTERS: usize = 300;

#[derive(Deserialize)]
struct HistoryReply {
    history: Vec<HistoryItem>,
}

impl Planner<'_> {
    pub fn history(&mut self, role: &RoleContext) -> Option<Vec<HistoryItem>> {
        let (count, scenario) = (self.project.plan.history_items, &role.scenario);
        let item = schema::object([
            ("platform", schema::one_of(scenario.platform_names())),
            ("action", schema::text()),
        ]);
        let mut inputs = vec![
            ("scenario", scenario.name().into()),
            ("count", count.into()),
            self.language(),
        ];
        inputs.extend(role.prompt_fields());
        let question = UnitSpec {
            step: Step::Behaviour,
            subject: role.subject.clone(),
            slot: role.history_slot(),
            inputs,
            context: Vec::new(),
            schema: schema::batch("history", count, item).into(),
            must_wait: false,
        };
        self.ask(question, |reply: HistoryReply, flaws| {
            let items = reply.history.into_iter().map(|it| checked(it, role));
            flaws.sift(items, |it| it.action.clone(), &[], count)
        })
    }
}

fn checked(item: HistoryItem, role: &RoleContext) -> Result<HistoryItem, String> {
    check_text("an action", &item.action, MAX_ACTION_CHARACTERS)?;
    let written = item.platform.as_deref().unwrap_or_default();
    let platform = role.scenario.platform(written)?;
    // The history is part of every sample's profile.
    match role.person.made.leak_in(&item.action) {
        Some(feature) => Err(format!("an action quotes the taste “{feature}”")),
        None => Ok(HistoryItem {
            platform: Some(platform.to_owned()),
            ..item
        }),
    }
}
