//! The runs that a folder holds: those of its journal, and run files from the page.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ptool_studio::dataset::Dataset;
use ptool_studio::evaluate::{Replies, Run, RunFile, RunJob, RunStore};
use ptool_studio::export::run_file_name;
use ptool_studio::host::native::FolderStore;
use ptool_studio::store::{Store, StoreError};
use ptool_studio::synthesis::{ProjectFile, ProjectStore};
use ptool_studio::wording::counted;

use crate::terminal::warn;
use crate::{Fallible, files};
use ptool_studio::id::RunId;

/// One run, or the runs of one ablation.
pub struct RunFolder<'a> {
    path: &'a Path,
    pub jobs: Vec<RunJob>,
    /// By run, so that a run goes back into the file that it came from.
    file_names: HashMap<RunId, PathBuf>,
}

impl<'a> RunFolder<'a> {
    /// Fails if it holds anything but runs on `dataset`.
    pub async fn read(path: &'a Path, store: &FolderStore, dataset: &Dataset) -> Fallible<Self> {
        let mut folder = Self {
            path,
            jobs: Vec::new(),
            file_names: HashMap::new(),
        };
        if !store.projects().await?.is_empty()
            || !files::ending_in(path, ProjectFile::ENDING).is_empty()
        {
            Err(refusal(path, "a synthesis project"))?;
        }
        let mut found = stored_runs(store).await?;
        let has_journal = !found.is_empty();
        for file_path in files::ending_in(path, RunFile::ENDING) {
            match RunFile::read(&files::read_text(&file_path).unwrap_or_default()) {
                Ok(file) => {
                    folder.file_names.insert(
                        file.run.id.clone(),
                        file_path.strip_prefix(path)?.to_owned(),
                    );
                    found.push(file);
                }
                Err(StoreError::Damaged(_)) if has_journal => warn(files::error(
                    &file_path,
                    "it cannot be read, so the journal stands",
                )),
                Err(error) => Err(files::error(&file_path, error))?,
            }
        }
        for file in found {
            if !file.dataset.has_same_samples(dataset) {
                Err(refusal(
                    path,
                    &format!("a run on another dataset, {}", describe(&file.dataset)),
                ))?;
            }
            if !folder.add(&Arc::new(file.dataset), file.run, file.replies) {
                Err(refusal(path, "several runs that are not of one ablation"))?;
            }
        }
        Ok(folder)
    }

    /// Returns false for a run that does not belong with the others.
    pub fn add(&mut self, dataset: &Arc<Dataset>, run: Run, replies: Replies) -> bool {
        let family = |run: &Run| run.ablation.as_ref().map_or(&run.id, |it| &it.id).clone();
        if self.jobs.iter().any(|it| family(&it.run) != family(&run)) {
            return false;
        }
        let known = self.jobs.iter().position(|it| it.run.id == run.id);
        let job = match known {
            Some(index) => &mut self.jobs[index],
            None => self.jobs.push_mut(RunJob::new(Arc::clone(dataset), run)),
        };
        job.merge(replies);
        self.jobs.sort_by_key(|it| it.run.condition());
        true
    }

    /// Returns the path of the file.
    pub fn write(&self, job: &RunJob) -> Fallible<PathBuf> {
        let known = self
            .file_names
            .get(&job.run.id)
            .map(|it| it.to_string_lossy().into_owned());
        let name = known.unwrap_or_else(|| run_file_name(&job.run));
        let path = self.path.join(&name);
        files::write(
            self.path,
            [(
                name,
                RunFile::write(&job.dataset, &job.run, job.sheet.replies())?,
            )],
        )?;
        Ok(path)
    }
}

/// Empty unless the path is a folder with a journal. It is newer than the folder's run files.
pub async fn read_journal(path: &Path) -> Fallible<Vec<RunFile>> {
    match FolderStore::snapshot(path)? {
        Some(store) => stored_runs(&store).await,
        None => Ok(Vec::new()),
    }
}

async fn stored_runs(store: &impl Store) -> Fallible<Vec<RunFile>> {
    let mut files = Vec::new();
    for summary in store.datasets().await? {
        let id = summary?.id;
        for run in store.runs(&id).await? {
            let (run, dataset) = (
                run?,
                store
                    .dataset(&id)
                    .await?
                    .ok_or("the journal lacks its dataset")?,
            );
            run.check(&dataset)?;
            let replies = store.replies(&run).await?;
            files.push(RunFile::new(dataset, run, replies));
        }
    }
    Ok(files)
}

pub fn describe(dataset: &Dataset) -> String {
    format!(
        "“{}” with {}",
        dataset.summary.name,
        counted(dataset.samples.len(), "sample")
    )
}

pub fn refusal(folder: &Path, contents: &str) -> String {
    format!(
        "{} holds {contents}. It is left untouched; name another folder with --out",
        folder.display()
    )
}
