//! Working out the state of each unit, as a pure function of the log.

use std::collections::HashMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{
    Exchange, ExchangeLog, Fault, Flaws, MAX_ATTEMPTS, PROMPT_BUDGET_TOKENS, PromptFields,
    StepTemplate, Unit, UnitState, parse,
};
use crate::synthesis::domain::{Digest, Text};
use crate::synthesis::project::{Project, Step};

pub struct UnitSpec {
    pub step: Step,
    pub subject: Arc<str>,
    pub slot: Digest,
    /// A change to one of these makes the reply stale.
    pub inputs: PromptFields,
    /// What siblings have taken. The model sees it, but the reply outlasts changes to it.
    pub context: PromptFields,
    pub schema: Text,
    pub must_wait: bool,
}

/// Works out units and their results, without making any request.
pub struct Planner<'a> {
    pub project: &'a Project,
    pub templates: &'a [StepTemplate],
    pub log: &'a ExchangeLog,
    /// By slot: keys that stand whatever the inputs are, while replies are carried over a change.
    pub standing: &'a HashMap<Digest, Digest>,
    /// Whose platforms and functions the replies name.
    pub scenario: Option<Digest>,
    /// The item that is being regenerated.
    pub item: Option<Digest>,
    pub units: Vec<Unit>,
}

/// Reads a reply that was logged under a key.
type Read<'a, T> = &'a dyn Fn(Digest, &str, &mut Flaws) -> Result<T, String>;

enum ReplyState<T> {
    Accepted(T, Option<String>),
    /// With the last reply and its problem.
    Open(Option<(String, String)>),
    Failed(Fault),
}

impl Planner<'_> {
    /// Adds the question's unit, and returns its result if it has one, fresh or stale.
    pub fn ask<R: DeserializeOwned, T>(
        &mut self,
        mut question: UnitSpec,
        read: impl Fn(R, &mut Flaws) -> Result<T, String>,
    ) -> Option<T> {
        let read = |key, text: &str, flaws: &mut Flaws| {
            read(parse(text, |json| self.rename_in(json, key))?, flaws)
        };
        let own_key = self.own_key(&question);
        let key = (self.project.edits.kept.get(&own_key))
            .or(self.standing.get(&question.slot))
            .or(self.project.carried.get(&own_key))
            .map_or(own_key, |it| *it);
        let wanted = &self.project.wanted;
        let is_wanted =
            wanted.contains(&question.slot) || self.item.is_some_and(|it| wanted.contains(&it));
        question.must_wait &= !is_wanted;
        let (mut result, mut stale) = (None, None);
        let state = match self.judge(key, key != own_key, &read) {
            ReplyState::Accepted(value, mended) => {
                result = Some(value);
                UnitState::Done(mended)
            }
            ReplyState::Failed(fault) => UnitState::Failed(fault),
            ReplyState::Open(last) => {
                (stale, result) = self.earlier_result(question.slot, key, &read).unzip();
                self.opening(&question, last)
            }
        };
        self.units.push(Unit {
            step: question.step,
            subject: question.subject,
            slot: question.slot,
            key,
            own_key,
            is_wanted,
            state,
            stale,
        });
        result
    }

    /// Whether any unit added since there were `mark` of them still needs a request.
    pub fn is_open_since(&self, mark: usize) -> bool {
        self.units[mark..].iter().any(Unit::is_open)
    }

    pub fn language(&self) -> (&'static str, Text) {
        ("language", (&self.project.plan.language).into())
    }

    /// Drops the units since `mark` that are not done, as nothing needs their replies.
    pub fn drop_open_since(&mut self, mark: usize) {
        let units = self.units.split_off(mark).into_iter();
        self.units.extend(units.filter(Unit::is_done));
    }

    fn rename_in(&self, reply: &mut Json, key: Digest) {
        for rename in &self.project.renames {
            if self.log.position(key) < rename.after
                && rename.scenario.is_none_or(|it| Some(it) == self.scenario)
            {
                rename.apply(reply);
            }
        }
    }

    fn own_key(&self, question: &UnitSpec) -> Digest {
        let edits = &self.project.edits;
        let template = &self.templates[question.step as usize].source;
        let inputs = question.inputs.iter().map(|(_, text)| text);
        let digests = inputs.chain([template]).map(Text::digest);
        let round = edits.rounds.get(&question.slot).copied().unwrap_or(0);
        question.slot.with(digests).numbered(round)
    }

    /// A reply that `stands` for other inputs is mended, and not asked for again.
    fn judge<T>(&self, key: Digest, stands: bool, read: Read<'_, T>) -> ReplyState<T> {
        let written_off = self.project.edits.retried.get(&key).copied().unwrap_or(0);
        let attempts = self.log.attempts(key);
        let attempts = attempts.get(written_off..).unwrap_or_default();
        let (mut mended, mut last) = (None, None);
        for exchange in attempts {
            let text = match self.whole_reply(exchange) {
                Ok(text) => text,
                Err(fault) => return ReplyState::Failed(fault),
            };
            let mut flaws = Flaws::default();
            let problem = match (read(key, text, &mut flaws), flaws.summary()) {
                (Ok(value), None) => return ReplyState::Accepted(value, None),
                (Ok(value), Some(problem)) => {
                    mended = Some(ReplyState::Accepted(value, Some(problem.clone())));
                    problem
                }
                (Err(problem), _) => problem,
            };
            last = Some((text.to_owned(), problem));
        }
        match last {
            Some((_, problem)) if attempts.len() >= MAX_ATTEMPTS => {
                mended.unwrap_or(ReplyState::Failed(Fault::Unusable(problem)))
            }
            last => mended.filter(|_| stands).unwrap_or(ReplyState::Open(last)),
        }
    }

    fn whole_reply<'e>(&self, exchange: &'e Exchange) -> Result<&'e str, Fault> {
        match &exchange.reply {
            Err(message) => Err(Fault::Endpoint(message.clone())),
            Ok(reply) if reply.is_cut_off => Err(Fault::CutOff),
            Ok(_) if exchange.was_prompt_cut && !self.project.edits.accepts_cut_prompts => {
                Err(Fault::PromptCut)
            }
            Ok(reply) => Ok(&reply.text),
        }
    }

    /// The reply to other inputs that was last in use, or else the newest that can still be read.
    fn earlier_result<T>(
        &self,
        slot: Digest,
        current: Digest,
        read: Read<'_, T>,
    ) -> Option<(Digest, T)> {
        let in_use = self.project.edits.in_use.get(&slot).copied();
        let earlier = in_use.into_iter().chain(self.log.keys_of(slot));
        earlier.filter(|key| *key != current).find_map(|key| {
            let attempts = self.log.attempts(key).iter().rev();
            let mut replies = attempts.filter_map(|it| self.whole_reply(it).ok());
            let value = replies.find_map(|text| read(key, text, &mut Flaws::default()).ok())?;
            Some((key, value))
        })
    }

    fn opening(&self, question: &UnitSpec, last: Option<(String, String)>) -> UnitState {
        if question.must_wait {
            return UnitState::Waiting;
        }
        let fields = [question.inputs.as_slice(), &question.context].concat();
        let mut request =
            self.templates[question.step as usize].fill(&fields, question.schema.clone());
        if let Some((reply, problem)) = last {
            request = request.again(&reply, &problem);
        }
        match request.estimated_tokens() {
            tokens if tokens > PROMPT_BUDGET_TOKENS => UnitState::Failed(Fault::OverBudget(tokens)),
            _ => UnitState::Ready(request),
        }
    }
}
