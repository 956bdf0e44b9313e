//! `ptool run`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use ptool_studio::dataset::Dataset;
use ptool_studio::evaluation::{Paired, Repeats, shared_samples, study_table};
use ptool_studio::host::native::{FolderStore, Native};
use ptool_studio::import::Wanted;
use ptool_studio::job::Session;
use ptool_studio::language::pluralized;
use ptool_studio::model::{Clock, ModelAccess, ModelSpec};
use ptool_studio::run::{
    Condition, Counting, MAX_REPEATS, Reply, Run, RunJob, RunStore, Scope, Template, TemplateOrigin,
};
use ptool_studio::score::Scorer;

use crate::endpoint::EndpointFlags;
use crate::run_folder::{RunFolder, refusal};
use crate::subset::SubsetFlags;
use crate::terminal::{BatchFlags, Terminal, print, unique_id, warn};
use crate::{Fallible, files, table};

#[derive(Args)]
pub struct RunFlags {
    /// A JSON or JSON Lines file, gzipped or not, a folder or a zip. Or a run file, to go on with it.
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
    #[command(flatten)]
    endpoint: EndpointFlags,
    #[command(flatten)]
    prompt: PromptFlags,
    #[command(flatten)]
    subset: SubsetFlags,
    #[command(flatten)]
    batch: BatchFlags,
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

pub async fn run(flags: &RunFlags) -> Fallible<ExitCode> {
    let (dataset, given) = files::read_data(&flags.data)?;
    dataset.bad_records.iter().for_each(warn);
    let (dataset, access, results) = (
        Arc::new(dataset),
        flags.endpoint.access()?,
        flags.batch.results()?,
    );
    let store = FolderStore::open(&flags.out)?;
    let mut folder = RunFolder::read(&flags.out, &store, &dataset).await?;
    // With another model named, a run file only lends its dataset.
    if let Some((run, replies)) = given.filter(|(run, _)| flags.continues(run, &access))
        && !folder.add(&dataset, run, replies)
    {
        Err(refusal(&flags.out, "another run than the file’s"))?;
    }
    if folder.jobs.is_empty() {
        if results.is_some() {
            Err(files::error(
                &flags.out,
                "it holds no run for these results",
            ))?;
        }
        folder.jobs = flags.new_jobs(&dataset, &access)?;
    }
    flags.adjust(&mut folder.jobs, &access)?;
    let mut sessions = Vec::new();
    for job in folder.jobs.drain(..) {
        store
            .update_run(&job.dataset, &job.run, job.sheet.replies())
            .await?;
        sessions.push(Session::new(job, None));
    }

    let mut terminal = Terminal::new(store, access)?;
    let worked = async {
        if flags.batch.is_given() {
            return terminal
                .exchange_batch(&sessions, &flags.batch, results, &flags.out)
                .await;
        }
        for session in &sessions {
            eprintln!("{}", session.job().run.label());
            if !terminal
                .drive(session, Scope::Both, |it| {
                    it.job().accuracy_so_far().unwrap_or_default()
                })
                .await?
            {
                break;
            }
        }
        Ok(())
    };
    let worked = worked.await;
    for session in &sessions {
        eprintln!("Saved {}", folder.write(&session.job())?.display());
    }
    worked.and(Ok(terminal.store.sync()?))?;
    report(&sessions)?;
    let is_complete = sessions
        .iter()
        .all(|it| it.job().pending(Scope::Both).is_empty());
    Ok(terminal.exit_code(is_complete || flags.batch.export_batch))
}

impl RunFlags {
    fn spec(&self, own: Option<ModelSpec>, access: &ModelAccess<Native>) -> Fallible<ModelSpec> {
        if self.rules {
            Ok(ModelSpec::Rules)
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
    ) -> Fallible<Vec<RunJob>> {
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
        let runs = match self.repeats {
            Some(times) => run.repeated(times.into()),
            None if self.ablation => run.ablated(dataset),
            None => vec![run],
        };
        Ok(runs
            .into_iter()
            .map(|it| RunJob::new(Arc::clone(dataset), it))
            .collect())
    }

    /// Lays the flags over the runs, unless that would mix the replies of different runs.
    fn adjust(&self, jobs: &mut [RunJob], access: &ModelAccess<Native>) -> Fallible<()> {
        let settled = jobs.iter().find(|it| it.is_settled());
        let Some(lead) = settled.or(jobs.first()) else {
            return Ok(());
        };
        let spec = self.spec(lead.requested_model(), access)?;
        let template = self.prompt.template(lead.run.source.template())?;
        if spec.reads_text()
            && !lead.dataset.expects_only_calls()
            && !template.offers_other_actions()
        {
            warn("some samples expect a question or a refusal, and this prompt offers neither");
        }
        let repeats = jobs.iter().filter(|it| it.run.repeat().is_some()).count();
        let lacks_conditions = match self.repeats {
            Some(times) if usize::from(times) != repeats => Some(format!(
                "{}, not {times} repeats",
                pluralized(jobs.len(), "run")
            )),
            _ => (self.ablation && (lead.run.ablation.is_none() || repeats > 0))
                .then(|| "a run that is no ablation".to_owned()),
        };
        if let Some(difference) = settled
            .and_then(|it| it.difference(&spec, &template))
            .or(lacks_conditions)
        {
            Err(refusal(&self.out, &difference))?;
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
            job.run.cover(samples.as_deref().unwrap_or_default());
            job.run.follows_up |= self.prompt.follow_up;
            if self.prompt.accept_cut_prompts {
                job.accept_cut_prompts();
            }
        }
        Ok(())
    }
}

impl PromptFlags {
    fn template(&self, own: Option<&Template>) -> Fallible<Template> {
        let own = own.cloned().unwrap_or_default();
        let text_of =
            |path| files::read_text(path).map(|it| it.replace("\r\n", "\n").trim_end().to_owned());
        let mut template = match &self.prompt {
            Some(path) if path.extension().is_some_and(|it| it == "py") => {
                files::read(path, Wanted::Anything)?
                    .official_prompt
                    .ok_or("the file holds no prompt")?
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
            Err(fault)?;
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

fn report(sessions: &[Session<RunJob>]) -> Fallible<()> {
    let jobs = Vec::from_iter(sessions.iter().map(Session::job));
    for job in &jobs {
        job.run.warnings(&job.sheet).iter().for_each(warn);
        let mut errors = job
            .sheet
            .replies()
            .values()
            .filter_map(|it| match it.latest() {
                Reply::Failed(message) => Some(message),
                _ => None,
            });
        if let Some(first) = errors.next() {
            warn(format!(
                "{}, which the same command retries. The first: {first}",
                pluralized(errors.count() + 1, "endpoint error")
            ));
        }
        job.run
            .spending(&job.sheet, None)
            .filter(|it| !it.is_empty())
            .inspect(|it| eprintln!("{}: {it}", job.run.title()));
    }
    let sheets = Vec::from_iter(jobs.iter().map(|it| &*it.sheet));
    let text = match jobs.as_slice() {
        [first, ..] if first.sheet.replies().is_empty() => String::new(),
        [first, ..] if first.run.repeat().is_some() => {
            let repeats = Repeats::new(
                &sheets,
                Scorer::suited_to(&first.dataset),
                &first.run.samples,
            );
            repeats
                .map(|it| format!("{}\n\n{}", it.sentence(), table::plain(&it.table())))
                .unwrap_or_default()
        }
        [full, _, ..] if full.run.condition() == Condition::Full => {
            let shared =
                shared_samples(&sheets, Scorer::suited_to(&full.dataset), &full.run.samples);
            let pair = |job: &RunJob| {
                Paired::new(
                    &job.dataset,
                    [&full.sheet, &job.sheet],
                    Scorer::suited_to(&job.dataset),
                    &shared,
                )
            };
            table::plain(&study_table(&Vec::from_iter(
                jobs.iter().map(|it| (it.run.condition(), pair(it))),
            )))
        }
        _ => String::from_iter(jobs.iter().map(|it| {
            let (own, samples) = ((&*it.dataset, &*it.sheet), &it.run.samples);
            let (scorer, counting) = (Scorer::suited_to(&it.dataset), Counting::default());
            let report = counting.report(&it.dataset, &it.sheet, samples);
            table::scores(&it.dataset, &report, scorer)
                + &table::cautions(&it.dataset, &report, (scorer, counting), samples)
                + &table::actions(own, samples)
                + &table::probes(own, own, samples)
        })),
    };
    Ok(print(&text)?)
}
