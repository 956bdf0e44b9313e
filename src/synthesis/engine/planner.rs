//! Working out the state of each unit, as a pure function of the log.

use std::sync::Arc;

use serde::de::DeserializeOwned;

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
    pub units: Vec<Unit>,
}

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
        question: UnitSpec,
        read: impl Fn(R, &mut Flaws) -> Result<T, String>,
    ) -> Option<T> {
        let read = |text: &str, flaws: &mut Flaws| read(parse(text)?, flaws);
        let key = self.key(&question);
        let (mut result, mut stale) = (None, None);
        let state = match self.judge(key, &read) {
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

    fn key(&self, question: &UnitSpec) -> Digest {
        let edits = &self.project.edits;
        let template = &self.templates[question.step as usize].source;
        let inputs = question.inputs.iter().map(|(_, text)| text);
        let digests = inputs.chain([template]).map(Text::digest);
        let round = edits.rounds.get(&question.slot).copied().unwrap_or(0);
        let key = question.slot.with(digests).numbered(round);
        edits.kept.get(&key).copied().unwrap_or(key)
    }

    fn judge<T>(
        &self,
        key: Digest,
        read: &dyn Fn(&str, &mut Flaws) -> Result<T, String>,
    ) -> ReplyState<T> {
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
            let problem = match (read(text, &mut flaws), flaws.summary()) {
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
            last => ReplyState::Open(last),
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

    /// The newest reply to other inputs that can still be read.
    fn earlier_result<T>(
        &self,
        slot: Digest,
        current: Digest,
        read: &dyn Fn(&str, &mut Flaws) -> Result<T, String>,
    ) -> Option<(Digest, T)> {
        let mut earlier = self.log.keys_of(slot).filter(|key| *key != current);
        earlier.find_map(|key| {
            let attempts = self.log.attempts(key).iter().rev();
            let mut replies = attempts.filter_map(|it| self.whole_reply(it).ok());
            let value = replies.find_map(|text| read(text, &mut Flaws::default()).ok())?;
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
