//! `ptool run`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::Args;
use itertools::Itertools;
use ptool_studio::dataset::{Dataset, Filter, official};
use ptool_studio::evaluation::{Evaluation, ScoredRun, Scoring};
use ptool_studio::host::native::{FolderStore, Native};
use ptool_studio::import::Wanted;
use ptool_studio::job::Session;
use ptool_studio::language::pluralized;
use ptool_studio::model::{Clock, ModelAccess, ModelSpec};
use ptool_studio::render::{printable, terminal};
use ptool_studio::run::{
    Condition, GroupPlan, GroupRole, MAX_REPEATS, Reply, Run, RunJob, Scope, Template,
    TemplateOrigin,
};
use ptool_studio::score::Scorer;
use ptool_studio::workspace::{RunGroup, Step, Workspace};

use crate::endpoint::EndpointFlags;
use crate::files::{self, Data};
use crate::run_folder::{RunFolder, refusal};
use crate::scoring::{ScoringFlags, results_text};
use crate::subset::SubsetFlags;
use crate::terminal::{BatchFlags, Terminal, print, unique_id, warn};

#[derive(Args)]
pub struct RunFlags {
    #[arg(help = files::DATA_HELP)]
    data: PathBuf,
    /// The run's folder.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run the samples under each condition: the full profile, no history and so on.
    #[arg(long)]
    ablation: bool,
    /// Run each sample this many times, and report the spread and pass^k.
    #[arg(long, value_name = "K", conflicts_with = "ablation", value_parser = clap::value_parser!(u8).range(2..=MAX_REPEATS as i64))]
    repeats: Option<u8>,
    /// Answer with the rule-based resolver, which needs no model.
    #[arg(long, conflicts_with_all = ["EndpointFlags", "BatchFlags", "PromptFlags"])]
    rules: bool,
    /// Reproduce the PTBench paper: its prompt, its settings (temperature 0.1, 128 tokens) and the
    /// official scorer. The prompt is src/predict_api.py, found in DATA or given with --prompt.
    #[arg(long, conflicts_with_all = ["rules", "temperature", "token_limit", "answer_format", "native_tools"])]
    paper: bool,
    /// Go on when the server starts to answer with another model.
    #[arg(long)]
    accept_model_change: bool,
    #[command(flatten)]
    endpoint: EndpointFlags,
    #[command(flatten)]
    prompt: PromptFlags,
    #[command(flatten)]
    subset: SubsetFlags,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    scoring: ScoringFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Prompt")]
struct PromptFlags {
    /// The official harness's .py file, or a text with {profile}, {platforms}, {tools} and {format}.
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,
    /// A text for {format} to stand for.
    #[arg(long, value_name = "FILE")]
    answer_format: Option<PathBuf>,
    /// Offer the tools through the server's own tool calling.
    #[arg(long)]
    native_tools: bool,
    /// After a right question, send the missing values and score the call that follows.
    #[arg(long)]
    follow_up: bool,
    /// Go on when the server seems to read only part of a prompt.
    #[arg(long)]
    accept_cut_prompts: bool,
}

pub async fn run(flags: &RunFlags) -> Result<ExitCode> {
    let Data {
        dataset,
        run: given,
        official_prompt,
    } = files::read_data(&flags.data)?;
    dataset.bad_records.iter().for_each(warn);
    let access = flags.endpoint.access()?;
    let results = flags.batch.results()?;
    let workspace = Workspace::new(FolderStore::open(&flags.out)?, access.host.clone());
    // With another model named, a run file only lends its dataset.
    let given = given.filter(|file| flags.continues(&file.run, &access));
    let (folder, mut jobs) =
        RunFolder::read(&flags.out, workspace.store(), &dataset, given).await?;
    if jobs.is_empty() {
        if results.is_some() {
            bail!(files::error(
                &flags.out,
                "it holds no run for these results"
            ));
        }
        jobs = flags.new_jobs(&dataset, &access)?;
    }
    flags.adjust(&mut jobs, &access, official_prompt)?;
    let group = workspace.add_jobs(jobs).await?;

    let scoring = flags.scoring.scoring_or(if flags.paper {
        Scorer::Official
    } else {
        Scorer::default()
    });
    let mut terminal = Terminal::new(workspace.store(), access)?;
    let mut worked = Ok(());
    if flags.batch.is_given() {
        worked = terminal
            .exchange_batch(group.runs(), &flags.batch, results, &flags.out)
            .await;
    } else {
        let so_far = |session: &Session<RunJob>| {
            session
                .job()
                .accuracy_so_far(scoring.scorer)
                .unwrap_or_default()
        };
        let work = async |steps: &[Step]| {
            let (session, scope) = &steps[0];
            eprintln!("{}", printable(session.job().run.label()));
            terminal.drive(session, *scope, so_far).await
        };
        group.work_through(&group.steps(Scope::Both), work).await;
    }
    workspace.store().sync()?;
    for session in group.runs() {
        match folder.write(&session.job()) {
            Ok(path) => eprintln!("Saved {}", path.display()),
            Err(error) => warn(format!(
                "no run file was written: {error:#}. The folder’s journal has every reply"
            )),
        }
    }
    worked?;
    report(&group, scoring)?;
    Ok(terminal.exit_code(group.steps(Scope::Both).is_empty() || flags.batch.export_batch))
}

impl RunFlags {
    fn spec(&self, own: Option<ModelSpec>, access: &ModelAccess<Native>) -> Result<ModelSpec> {
        if self.rules {
            Ok(ModelSpec::Rules)
        } else if self.paper {
            self.endpoint.with_paper_settings().spec(own, access)
        } else {
            self.endpoint.spec(own, access)
        }
    }

    fn continues(&self, run: &Run, access: &ModelAccess<Native>) -> bool {
        let own = run.source.spec().filter(|_| !run.is_baseline());
        own.is_some_and(|own| {
            self.spec(Some(own.clone()), access)
                .is_ok_and(|it| it.name() == own.name())
        })
    }

    fn new_jobs(
        &self,
        dataset: &Arc<Dataset>,
        access: &ModelAccess<Native>,
    ) -> Result<Vec<RunJob>> {
        let (now, spec) = (access.host.now(), self.spec(None, access)?);
        let samples = self
            .subset
            .samples(dataset)?
            .unwrap_or_else(|| dataset.all_samples());
        let run = Run::of_model(
            unique_id(now).into(),
            dataset,
            now,
            spec,
            Template::for_dataset(dataset),
            samples,
        );
        let plan = match self.repeats {
            Some(times) => GroupPlan::Repeats(times.into()),
            None if self.ablation => GroupPlan::Ablation,
            None => GroupPlan::Alone,
        };
        Ok(plan
            .runs(run, dataset)
            .into_iter()
            .map(|it| RunJob::new(Arc::clone(dataset), it))
            .collect())
    }

    /// Lays the flags over the runs, unless that would mix the replies of different runs.
    fn adjust(
        &self,
        jobs: &mut [RunJob],
        access: &ModelAccess<Native>,
        official_prompt: Option<Template>,
    ) -> Result<()> {
        let settled = jobs.iter().find(|it| it.is_settled());
        let Some(lead) = settled.or(jobs.first()) else {
            return Ok(());
        };
        let spec = self.spec(lead.requested_model(), access)?;
        let own_template = official_prompt
            .as_ref()
            .filter(|_| self.paper)
            .or(lead.run.source.template());
        let template = self.prompt.template(own_template)?;
        if self.paper && template.origin != TemplateOrigin::Official {
            bail!(
                "--paper needs the authors’ prompt. Download {} and give it with --prompt",
                official::url(official::PROMPT_PATH)
            );
        }
        if spec.reads_text()
            && !lead.dataset.expects_only_calls()
            && !template.offers_other_actions()
        {
            warn("some samples expect a question or a refusal, and this prompt offers neither");
        }
        let repeats = jobs.iter().filter(|it| it.run.is_repeat()).count();
        let lacks_conditions = match self.repeats {
            Some(times) if usize::from(times) != repeats => Some(format!(
                "{}, not {times} repeats",
                pluralized(jobs.len(), "run")
            )),
            _ => (self.ablation && (lead.run.group.is_none() || repeats > 0))
                .then(|| "a run that is not an ablation".to_owned()),
        };
        if let Some(difference) = settled
            .and_then(|it| it.difference(&spec, &template))
            .or(lacks_conditions)
        {
            return Err(refusal(&self.out, &difference));
        }
        let samples = self.subset.samples(&lead.dataset)?;
        let (covered, total) = (lead.run.samples.len(), lead.dataset.samples.len());
        if samples.is_none() && covered < total {
            eprintln!(
                "This run covers {covered} of {}. --all adds the rest.",
                pluralized(total, "sample")
            );
        }
        for job in jobs {
            job.go_on_with(spec.clone(), &template);
            job.change_run(|run| {
                run.cover(samples.as_deref().unwrap_or_default());
                run.follows_up |= self.prompt.follow_up;
                run.accepts.cut_prompts |= self.prompt.accept_cut_prompts;
                run.accepts.model_changes |= self.accept_model_change;
            });
        }
        Ok(())
    }
}

impl PromptFlags {
    fn template(&self, own: Option<&Template>) -> Result<Template> {
        let own = own.cloned().unwrap_or_default();
        let text_of =
            |path| files::read_text(path).map(|it| it.replace("\r\n", "\n").trim_end().to_owned());
        let mut template = match &self.prompt {
            Some(path) if path.extension().is_some_and(|it| it == "py") => {
                files::read(path, Wanted::Anything, None)?
                    .official_prompt
                    .context("the file holds no prompt")?
            }
            Some(path) => Template {
                origin: TemplateOrigin::Edited,
                text: text_of(path)?,
                ..own.clone()
            },
            None => own.clone(),
        };
        if let Some(path) = &self.answer_format {
            (template.origin, template.format) = (TemplateOrigin::Edited, text_of(path)?);
        }
        if let Some(fault) = template
            .unknown_field()
            .filter(|_| template.text != own.text)
        {
            bail!(fault);
        }
        if let unused @ [_, ..] = template.unused_fields().as_slice() {
            warn(format!("this prompt leaves out {}", unused.join(" and ")));
        }
        Ok(Template {
            is_native: own.is_native || self.native_tools,
            ..template
        })
    }
}

fn report(group: &RunGroup, scoring: Scoring) -> Result<()> {
    let jobs = group
        .runs()
        .iter()
        .map(|session| session.job())
        .collect_vec();
    jobs.iter().for_each(|job| report_requests(job));
    let Some(first) = jobs
        .first()
        .filter(|first| !first.sheet.replies().is_empty())
    else {
        return Ok(());
    };
    let runs = jobs.iter().map(|job| ScoredRun::from(&**job)).collect();
    let evaluation = Evaluation::new(
        Arc::clone(&first.dataset),
        runs,
        scoring,
        &Filter::default(),
    );
    let text = match (first.run.role(), evaluation.run_indices().len()) {
        (Some(GroupRole::Condition(Condition::Full)), 2..) => {
            terminal(&evaluation.ablation_figure(&evaluation.ablation()))
        }
        (Some(GroupRole::Repeat(_)), 2..) => evaluation
            .repeats()
            .map(|repeats| {
                format!(
                    "{}\n\n{}",
                    repeats.sentence(),
                    terminal(&evaluation.repeats_figure(&repeats))
                )
            })
            .unwrap_or_default(),
        _ => evaluation
            .run_indices()
            .map(|run| results_text(&evaluation.of_runs([run]), None))
            .join("\n"),
    };
    Ok(print(&text)?)
}

/// Says on standard error what failed, and what the run has cost.
fn report_requests(job: &RunJob) {
    let mut errors = job
        .sheet
        .replies()
        .values()
        .filter_map(|reply| match reply.latest() {
            Reply::Failed(message) => Some(message),
            _ => None,
        });
    if let Some(first) = errors.next() {
        warn(format!(
            "{}, which the same command retries. The first: {first}",
            pluralized(errors.count() + 1, "endpoint error")
        ));
    }
    if let Some(spending) = job
        .run
        .spending(&job.sheet, None)
        .filter(|text| !text.is_empty())
    {
        eprintln!("{}: {spending}", printable(job.run.title()));
    }
}
