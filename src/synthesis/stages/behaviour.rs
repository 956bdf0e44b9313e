//! Stage 4: the model plays a person, implicit features included, and writes their history.

use serde::{Deserialize, Serialize};

use crate::synthesis::reply::check_text;
use crate::synthesis::setting::RoleContext;
use crate::synthesis::unit::{Planner, UnitSpec};
use crate::synthesis::{Step, schema};

const MAX_ACTION_CHARACTERS: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    pub platform: String,
    pub action: String,
}

#[derive(Deserialize)]
struct HistoryReply {
    history: Vec<Deed>,
}

impl Planner<'_> {
    pub fn history(&mut self, setting: &RoleContext) -> Option<Vec<Deed>> {
        let (count, scenario) = (self.project.plan.history_items, &setting.scenario);
        let deed = schema::object([
            ("platform", schema::one_of(scenario.platform_names())),
            ("action", schema::text()),
        ]);
        let mut inputs = vec![
            ("scenario", scenario.name().into()),
            ("count", count.into()),
            self.language(),
        ];
        inputs.extend(setting.role());
        let question = UnitSpec {
            step: Step::Behaviour,
            subject: setting.subject.clone(),
            slot: setting.history_slot(),
            inputs,
            context: Vec::new(),
            schema: schema::batch("history", count, deed).into(),
            must_wait: false,
        };
        self.ask(question, |reply: HistoryReply, flaws| {
            flaws.sift(
                reply.history.into_iter().map(|it| it.read(setting)),
                |it| it.action.clone(),
                &[],
                count,
            )
        })
    }
}

impl Deed {
    fn read(self, setting: &RoleContext) -> Result<Self, String> {
        check_text("an action", &self.action, MAX_ACTION_CHARACTERS)?;
        let platform = setting.scenario.platform(&self.platform);
        let platform = platform.ok_or(format!("there is no platform “{}”", self.platform))?;
        // The history is part of every sample's profile.
        match setting.person.made.leak_in(&self.action) {
            Some(feature) => Err(format!("an action quotes the taste “{feature}”")),
            None => Ok(Self {
                platform: platform.to_owned(),
                ..self
            }),
        }
    }
}
