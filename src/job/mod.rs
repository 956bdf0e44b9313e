//! The one runner for long jobs: bounded concurrency, pause and cancel.
//!
//! It holds no state worth saving. A caller derives the pending units from its saved results, and
//! each unit saves its own, so resuming is just running again.

mod pause;

use std::cell::Cell;
use std::future::ready;
use std::ops::ControlFlow;
use std::pin::pin;
use std::time::Duration;

use futures::channel::oneshot;
use futures::future::{Either, FutureExt, Shared, select};
use futures::{StreamExt, stream};

pub use pause::{FailureStreak, PauseReason};

use crate::model::{Clock, Completion, Failure, Model, Prompt, Retry, backoff};

#[derive(Clone, Debug, PartialEq)]
pub enum Ending<H> {
    Finished,
    Paused,
    Cancelled,
    /// A unit found that going on would be pointless.
    Halted(H),
}

/// Stops a job from outside.
#[derive(Default)]
pub struct Control {
    paused: Latch,
    cancelled: Latch,
}

impl Control {
    /// Starts no more requests, but lets those under way finish, as they are paid for.
    pub fn pause(&self) {
        self.paused.set();
    }

    /// Also abandons the requests under way.
    pub fn cancel(&self) {
        self.cancelled.set();
    }

    /// Runs `work` on every unit, `concurrency` at a time. A unit's `Break` pauses the job.
    pub async fn run<U, H>(
        &self,
        units: impl IntoIterator<Item = U>,
        concurrency: usize,
        work: impl AsyncFn(U) -> ControlFlow<H>,
    ) -> Ending<H> {
        let first_halt = stream::iter(units)
            .take_while(|_| ready(!self.paused.is_set()))
            .map(async |unit| {
                let halt = work(unit).await.break_value();
                halt.inspect(|_| self.pause())
            })
            .buffer_unordered(concurrency.max(1))
            .fold(None, |first, halt| ready(first.or(halt)));
        match self.cancelled.unless_set(first_halt).await {
            None => Ending::Cancelled,
            Some(Some(halt)) => Ending::Halted(halt),
            Some(None) if self.paused.is_set() => Ending::Paused,
            Some(None) => Ending::Finished,
        }
    }

    /// Asks until the model answers or the attempts run out. `None` if the job was paused while
    /// waiting, which leaves the unit pending.
    pub async fn ask(
        &self,
        model: &impl Model,
        clock: &impl Clock,
        prompt: &Prompt,
        seed: usize,
        on_retry: impl Fn(Retry),
    ) -> Option<Result<Completion, Failure>> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            self.paused.unless_set(model.await_turn()).await?;
            let outcome = model.complete(prompt, |_| {}).await;
            let Some(retry) = outcome
                .as_ref()
                .err()
                .and_then(|it| backoff(it, attempt, seed))
            else {
                return Some(outcome);
            };
            let wait = retry.wait;
            on_retry(retry);
            self.paused.unless_set(clock.sleep(wait)).await?;
        }
    }
}

/// How far a job has come. Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    started: u64,
    latest: u64,
}

impl Progress {
    pub fn start(total: usize, now: u64) -> Self {
        Self {
            done: 0,
            total,
            started: now,
            latest: now,
        }
    }

    pub fn advance(&mut self, now: u64) {
        self.done += 1;
        self.latest = now;
    }

    /// At the pace so far. Unknown until a unit is done.
    pub fn time_left(&self) -> Option<Duration> {
        let left = self.total.saturating_sub(self.done) as u64;
        let elapsed = self.latest.saturating_sub(self.started);
        (elapsed * left)
            .checked_div(self.done as u64)
            .map(Duration::from_millis)
    }
}

/// A flag that is set once, and that can be waited for.
struct Latch {
    sender: Cell<Option<oneshot::Sender<()>>>,
    receiver: Shared<oneshot::Receiver<()>>,
}

impl Default for Latch {
    fn default() -> Self {
        let (sender, receiver) = oneshot::channel();
        Self {
            sender: Cell::new(Some(sender)),
            receiver: receiver.shared(),
        }
    }
}

impl Latch {
    fn set(&self) {
        drop(self.sender.take());
    }

    fn is_set(&self) -> bool {
        self.receiver.clone().now_or_never().is_some()
    }

    /// The output of `work`, or `None` as soon as the flag is set.
    async fn unless_set<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        match select(self.receiver.clone(), pin!(work)).await {
            Either::Left(_) => None,
            Either::Right((output, _)) => Some(output),
        }
    }
}
