//! A model that gives the replies of an earlier job, each to exactly the prompt that it had.

use std::collections::HashMap;
use std::time::Duration;

use super::Pipeline;
use super::store::ProjectFile;
use crate::model::{Clock, Completion, Failure, FailureKind, Model, Prompt};
use crate::synthesis::domain::text::Digest;
use crate::synthesis::engine::log::{Entry, Responder};
use crate::synthesis::project::plan::Plan;

/// The project id by which a link asks for the finished recording, in any browser.
pub const RECORDING_ID: &str = "recording";

pub struct Recording {
    pub plan: Plan,
    pub responder: Responder,
    pub entries: Vec<Entry>,
    replies: HashMap<Digest, Completion>,
}

/// A recording that takes its time, so that people can watch.
pub struct Playback<'a, C> {
    pub recording: &'a Recording,
    pub clock: &'a C,
    pub delay: Duration,
}

pub fn prompt_digest(prompt: &Prompt) -> Digest {
    Digest::of(&prompt.system).child(&prompt.user)
}

impl Recording {
    /// From an exported project.
    pub fn read(text: &str) -> Result<Self, String> {
        let pipeline = Pipeline::from(ProjectFile::read(text)?);
        let log = pipeline.log();
        let replies = log.entries().iter().filter_map(|it| {
            Some((
                prompt_digest(&log.request(&it.exchange).prompt()),
                it.exchange.reply.clone().ok()?,
            ))
        });
        Ok(Self {
            plan: pipeline.project().plan.clone(),
            responder: log
                .entries()
                .first()
                .ok_or("it holds no reply")?
                .exchange
                .responder
                .clone(),
            entries: log.entries().to_vec(),
            replies: replies.collect(),
        })
    }

    pub fn reply(&self, prompt: &Prompt) -> Option<&Completion> {
        self.replies.get(&prompt_digest(prompt))
    }
}

impl<C: Clock> Model for Playback<'_, C> {
    async fn complete(
        &self,
        prompt: &Prompt,
        _: impl FnMut(&Completion),
    ) -> Result<Completion, Failure> {
        let missing = || {
            Failure::new(
                FailureKind::NotFound,
                "The recording has no reply to this prompt.",
            )
        };
        let reply = self.recording.reply(prompt).ok_or_else(missing)?;
        self.clock.sleep(self.delay).await;
        Ok(reply.clone())
    }
}
