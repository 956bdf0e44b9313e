//! The synthesis pipeline, driven natively.

pub mod author;
mod batches;
mod checks;
mod edits;
mod jobs;
mod output;
mod recording;
mod replies;

use ptool_studio::export::dataset_json;
use ptool_studio::model::Completion;
use ptool_studio::synthesis::{
    Change, Exchange, ExchangeLog, Pipeline, Plan, Preset, Project, Responder, Stage, Step, Task,
    Topic,
};

fn small_plan() -> Plan {
    Plan {
        scenarios: ["takeout", "travel"].map(Topic::named).into(),
        queries: 4,
        ..Preset::Tiny.plan()
    }
}

fn start(plan: Plan) -> Pipeline {
    Pipeline::new(
        Project::new("project".into(), 0, plan),
        ExchangeLog::default(),
    )
}

fn usual(task: &Task) -> String {
    author::reply(&task.request.prompt()).to_string()
}

fn record(pipeline: &mut Pipeline, task: &Task, text: String) {
    let (reply, responder) = (
        Completion {
            text,
            ..Completion::default()
        },
        Responder::Recorded("a script".to_owned()),
    );
    pipeline.add_exchange(
        task,
        Exchange::new(&task.unit, &task.request, responder, Ok(reply)),
    );
}

/// Returns the step of each request made.
fn drive(
    pipeline: &mut Pipeline,
    goal: Stage,
    mut reply: impl FnMut(&Task) -> String,
) -> Vec<Step> {
    let mut steps = Vec::new();
    while let tasks @ [_, ..] = pipeline.due_tasks(goal).as_slice() {
        for task in tasks {
            steps.push(task.unit.step);
            record(pipeline, task, reply(task));
        }
    }
    pipeline.refresh();
    steps
}

fn finished(plan: Plan) -> Pipeline {
    let mut pipeline = start(plan);
    drive(&mut pipeline, Stage::Splits, usual);
    pipeline
}

fn apply(pipeline: &mut Pipeline, change: Change) {
    pipeline.set_project(pipeline.changed(change).unwrap());
    pipeline.refresh();
}

fn exported(pipeline: &Pipeline) -> String {
    dataset_json(&pipeline.dataset().unwrap(), None)
}
