//! A stage's requests as a batch file, and its results back into the log.

use super::{Pipeline, Task};
use crate::job::PauseReason;
use crate::model::Endpoint;
use crate::model::batch::{Receipt, Results, request_line};
use crate::synthesis::engine::log::{Entry, Exchange, Responder};
use crate::synthesis::project::stage::{Stage, Step};

impl Pipeline {
    /// All that the earliest unfinished stage can send now.
    pub fn batch_requests(&mut self, endpoint: &Endpoint) -> String {
        let tasks = self.tasks(Stage::Splits);
        let line = |task: &Task| {
            request_line(
                &self.batch_id(task),
                &self.endpoint_for(task.unit.step, endpoint),
                &task.request.prompt(),
            )
        };
        tasks.iter().map(line).collect()
    }

    /// Returns what must be saved.
    pub fn take_batch(
        &mut self,
        mut results: Results,
        endpoint: &Endpoint,
    ) -> (Vec<Entry>, Receipt) {
        let mut entries = Vec::new();
        // Half of a stage's results may have made other units ready, but never a sent one unready.
        for task in self.tasks(Stage::Splits) {
            let Some(outcome) = results.take(&self.batch_id(&task)) else {
                continue;
            };
            let cut = outcome
                .as_ref()
                .ok()
                .and_then(|it| PauseReason::if_prompt_cut(&task.request.prompt(), it));
            let responder = Responder::Batch(self.endpoint_for(task.unit.step, endpoint));
            let mut exchange = Exchange::new(&task.unit, &task.request, responder, outcome);
            exchange.was_prompt_cut = cut.is_some();
            entries.push(self.record(&task, exchange));
        }
        (entries, results.receipt())
    }

    /// With the project's own model for the checks, if it has one.
    pub fn endpoint_for(&self, step: Step, endpoint: &Endpoint) -> Endpoint {
        let verifier = self
            .project()
            .verifier
            .clone()
            .filter(|_| step == Step::Verdict);
        Endpoint {
            model: verifier.unwrap_or_else(|| endpoint.model.clone()),
            ..endpoint.clone()
        }
    }

    /// Names the attempt too, so that a result is never taken for the answer to a second try.
    fn batch_id(&self, task: &Task) -> String {
        format!(
            "{}-{}",
            task.unit.key,
            self.log().attempts(task.unit.key).len()
        )
    }
}
