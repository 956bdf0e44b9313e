//! Stage 4: the model plays a person, implicit features included, and writes their history.

use serde::Deserialize;

use super::role::RoleContext;
use crate::dataset::HistoryItem;
use crate::synthesis::domain::{Cue, check_text, schema};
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
        let mut question = UnitSpec {
            step: Step::Behaviour,
            subject: role.subject.clone(),
            slot: role.history_slot(),
            inputs: vec![
                ("scenario", scenario.name().into()),
                ("count", count.into()),
                self.language(),
            ],
            context: Vec::new(),
            schema: schema::batch("history", count, item).into(),
            must_wait: false,
        };
        role.cast(&mut question);
        if self.project.is_cued() {
            question
                .inputs
                .push(("story", story(role.cue, count).into()));
        }
        self.scenario = Some(scenario.topic.id);
        self.ask(question, |reply: HistoryReply, flaws| {
            let items = reply.history.into_iter().map(|it| checked(it, role));
            let history = flaws.sift(items, |it| it.action.clone(), &[], count)?;
            if role.cue.is_some_and(|it| !it.shapes(&history)) {
                flaws.note("it does not name the platforms as often as the story says");
            }
            Ok(history)
        })
    }
}

/// What the history must tell, for the cue to be read from it.
fn story(cue: Option<Cue>, count: usize) -> String {
    let most = count / 2 + 1;
    match cue {
        None => "Let them differ in what you did and when.".to_owned(),
        Some(Cue::Change) => format!(
            "The story: the first {most} are on one platform that you used to use. Then something changed in your life, and the rest are on one rival, which suits your tastes and which you have moved to for good. Let the first of those say what changed. Complain about nothing."
        ),
        Some(Cue::Complaint) => format!(
            "The story: {most} of them, including the very last, are on one platform, and the rest are on one rival. The rival suits your tastes and served you well. The very last tells how the first platform let you down so badly that you will not go back."
        ),
        Some(_) => format!(
            "The story: at least {most} of them, including the last, are on the platform that suits your tastes best, and you are content with it. For one special need you may have turned to another."
        ),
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
