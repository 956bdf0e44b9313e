//! The runner against a scripted server, with a fresh pipeline from the store for each run.

use std::cell::{Cell, RefCell};

use futures::executor::block_on;
use ptool_studio::job::{Control, Ending, PauseReason};
use ptool_studio::model::{HttpRequest, Prompt};
use ptool_studio::store::MemoryStore;
use ptool_studio::synthesis::{
    Agent, Cap, Change, Fault, Goal, Pipeline, Plan, Preset, Project, ProjectStore, Responder,
    Runner, Stage, Step,
};
use serde_json::json;

use super::{apply, author, exported, finished, small_plan};
use crate::scripted::{KEY, Scripted, Server, body, fails, prompt_of, says};

const ALL: Goal = Goal::Through(Stage::Splits);

struct Job(MemoryStore);

impl Job {
    fn new(plan: Plan, cap: Cap) -> Self {
        let store = MemoryStore::default();
        block_on(ProjectStore(&store).save(
            &Project {
                cap,
                ..Project::new("job".to_owned(), 0, plan)
            },
            &[],
        ))
        .unwrap();
        Self(store)
    }

    fn reload(&self) -> Pipeline {
        let mut pipeline = block_on(ProjectStore(&self.0).open("job"))
            .unwrap()
            .unwrap();
        pipeline.refresh();
        pipeline
    }

    fn retry(&self) {
        let mut pipeline = self.reload();
        apply(&mut pipeline, Change::Retry(None));
        block_on(ProjectStore(&self.0).save(pipeline.project(), &[])).unwrap();
    }

    fn run(&self, server: &Server, goal: Goal) -> Ending<PauseReason> {
        let agent = |name: &str| {
            let mut model = server.model();
            name.clone_into(&mut model.endpoint.model);
            let responder = Responder::Live(model.endpoint.clone());
            Agent::new(model, responder)
        };
        let runner = Runner {
            pipeline: &RefCell::new(self.reload()),
            writer: &agent("writer"),
            verifier: &agent("verifier"),
            concurrency: 3,
            shelf: ProjectStore(&self.0),
            clock: server,
            control: &Control::default(),
            unsaved: &RefCell::default(),
        };
        block_on(runner.run(goal, |_| {}))
    }
}

fn prompt(request: &HttpRequest) -> Prompt {
    prompt_of(&body(request))
}

fn authored(_: usize, request: &HttpRequest) -> Scripted {
    says(&author::reply(&prompt(request)).to_string())
}

#[test]
fn a_job_runs_stage_by_stage_and_pays_for_nothing_twice() {
    let (job, server) = (
        Job::new(small_plan(), Cap::default()),
        Server::new(authored),
    );
    job.run(&server, Goal::TryOne);
    assert_eq!(server.count(), 1);
    for stage in Stage::ALL {
        assert_eq!(job.run(&server, Goal::Through(stage)), Ending::Finished);
    }
    let (pipeline, expected) = (job.reload(), finished(small_plan()));
    assert_eq!(
        (exported(&pipeline), server.count()),
        (exported(&expected), expected.log().entries().len())
    );
    assert_eq!(
        server
            .requests
            .borrow()
            .iter()
            .filter(|it| body(it)["model"] == "verifier")
            .count(),
        16
    );
    assert!(!pipeline.to_file().unwrap().contains(KEY));
}

#[test]
fn a_cap_pauses_the_job() {
    let (job, server) = (
        Job::new(
            small_plan(),
            Cap {
                requests: Some(7),
                tokens: None,
            },
        ),
        Server::new(authored),
    );
    assert_eq!(
        job.run(&server, ALL),
        Ending::Halted(PauseReason::CapReached(7, "requests"))
    );
    assert_eq!((server.count(), job.reload().log().entries().len()), (7, 7));

    let job = Job::new(
        small_plan(),
        Cap {
            requests: None,
            tokens: Some(2_000),
        },
    );
    assert_eq!(
        job.run(&server, ALL),
        Ending::Halted(PauseReason::CapReached(2_000, "tokens"))
    );
}

#[test]
fn a_server_that_refuses_schemas_is_asked_without() {
    let refused = RefCell::new(None);
    let server = Server::new(move |_, request| match prompt(request) {
        Prompt {
            reply_schema: Some(schema),
            ..
        } => {
            refused.replace(Some(schema));
            fails(
                400,
                json!({ "message": "This response_format type is unavailable" }),
            )
        }
        prompt => says(&refused.take().map_or("{}".into(), |it| {
            author::reply(&Prompt {
                reply_schema: Some(it),
                ..prompt
            })
            .to_string()
        })),
    });
    let job = Job::new(Preset::Tiny.plan(), Cap::default());
    job.run(&server, Goal::Through(Stage::Apis));
    assert_eq!(
        server
            .requests
            .borrow()
            .iter()
            .filter(|it| prompt(it).reply_schema.is_some())
            .count(),
        1
    );
    assert_eq!(job.reload().scenarios()[0].platforms.len(), 2);
}

#[test]
fn a_failed_unit_stays_out_and_is_retried_alone() {
    let (job, seen) = (
        Job::new(Preset::Tiny.plan(), Cap::default()),
        Cell::new(None),
    );
    let third = Server::new(move |number, request| {
        let is_history = prompt(request).user.contains("oldest first");
        let digest = ptool_studio::synthesis::prompt_digest(&prompt(request));
        seen.update(|it| it.or(is_history.then_some(digest)));
        if seen.get() == Some(digest) {
            fails(500, json!("broken"))
        } else {
            authored(number, request)
        }
    });
    assert_eq!(job.run(&third, ALL), Ending::Finished);
    let pipeline = job.reload();
    let failed = Vec::from_iter(
        pipeline
            .units()
            .filter_map(|it| Some((it.step, it.fault()?))),
    );
    assert!(matches!(
        failed[..],
        [(Step::Behaviour, Fault::Endpoint(_))]
    ));
    assert_eq!(pipeline.accepted().count(), 9);

    let mended = Server::new(authored);
    job.run(&mended, ALL);
    assert_eq!(mended.count(), 0);
    job.retry();
    job.run(&mended, Goal::Through(Stage::Behaviour));
    assert_eq!(mended.count(), 1);
    job.run(&mended, ALL);
    assert_eq!(
        exported(&job.reload()),
        exported(&finished(Preset::Tiny.plan()))
    );
}
