//! The runs that a folder holds: those of its journal, and run files from the page.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ptool_studio::dataset::Dataset;
use ptool_studio::export::run_file_name;
use ptool_studio::host::native::FolderStore;
use ptool_studio::id::RunId;
use ptool_studio::language::pluralized;
use ptool_studio::run::{Replies, Run, RunFile, RunJob};
use ptool_studio::store::StoreError;
use ptool_studio::synthesis::{ProjectFile, ProjectStore};

use crate::terminal::warn;
use crate::{Fallible, files};

/// One run, or the runs of one ablation.
pub struct RunFolder<'a> {
    path: &'a Path,
    pub jobs: Vec<RunJob>,
    /// Each run's file, and whether the user chose its name. Other names follow the model's.
    files: HashMap<RunId, (PathBuf, bool)>,
}

impl<'a> RunFolder<'a> {
    /// Fails if it holds anything but runs on `dataset`.
    pub async fn read(path: &'a Path, store: &FolderStore, dataset: &Dataset) -> Fallible<Self> {
        let mut folder = Self {
            path,
            jobs: Vec::new(),
            files: HashMap::new(),
        };
        if !store.projects().await?.is_empty()
            || !files::ending_in(path, ProjectFile::ENDING).is_empty()
        {
            Err(refusal(path, "a synthesis project"))?;
        }
        let mut found = RunFile::all_in(store).await?;
        let has_journal = !found.is_empty();
        for file_path in files::ending_in(path, RunFile::ENDING) {
            match RunFile::read(&files::read_text(&file_path).unwrap_or_default()) {
                Ok(file) => {
                    let is_users = !file_path.ends_with(run_file_name(&file.run));
                    folder
                        .files
                        .insert(file.run.id.clone(), (file_path, is_users));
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
        self.jobs
            .sort_by_key(|it| (it.run.condition(), it.run.repeat()));
        true
    }

    /// Returns the path of the file.
    pub fn write(&self, job: &RunJob) -> Fallible<PathBuf> {
        let earlier = self.files.get(&job.run.id);
        let chosen = earlier
            .filter(|(_, is_users)| *is_users)
            .and_then(|(it, _)| it.file_name());
        let name = chosen.map_or_else(
            || run_file_name(&job.run),
            |it| it.to_string_lossy().into_owned(),
        );
        let path = self.path.join(&name);
        if let Some((earlier, _)) = earlier {
            fs::rename(earlier, &path)?;
        }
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

pub fn describe(dataset: &Dataset) -> String {
    format!(
        "“{}” with {}",
        dataset.summary.name,
        pluralized(dataset.samples.len(), "sample")
    )
}

pub fn refusal(folder: &Path, contents: &str) -> String {
    format!(
        "{} holds {contents}. It is left untouched; name another folder with --out",
        folder.display()
    )
}
