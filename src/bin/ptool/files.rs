//! Reading and writing paths.

use std::fs;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use ptool_studio::dataset::{Dataset, official};
use ptool_studio::export::OutputFile;
use ptool_studio::import::{Import, ImportError, Importer, Picked, Wanted};
use ptool_studio::run::{Replies, Run};
use ptool_studio::text;
use walkdir::{DirEntry, WalkDir};

use crate::Fallible;
use crate::terminal::warn;

/// A run file's dataset counts too.
pub fn read_dataset(path: &Path) -> Fallible<Dataset> {
    read_data(path).map(|(dataset, _)| dataset)
}

/// With the run, if the dataset came in a run file.
pub fn read_data(path: &Path) -> Fallible<(Dataset, Option<(Run, Replies)>)> {
    let mut import = read(path, Wanted::Anything)?;
    for skipped in &import.skipped {
        warn(format!("skipped {skipped}"));
    }
    match (import.dataset, import.runs.pop()) {
        (Some(dataset), _) => Ok((dataset, None)),
        (None, Some(file)) => Ok((file.dataset, Some((file.run, file.replies)))),
        (None, None) => Err(error(
            path,
            "it holds no dataset, whose records have a query and an answer",
        ))?,
    }
}

pub fn read_text(path: &Path) -> Result<String, ImportError> {
    let bytes = fs::read(path).map_err(|it| error(path, it))?;
    text::decode(&bytes).map_err(|it| error(path, it))
}

/// The folder's own files whose names end so, if there is such a folder.
pub fn ending_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(1)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .filter(|it| it.file_name().to_string_lossy().ends_with(ending))
        .map(DirEntry::into_path)
        .collect()
}

/// Each file is whole or as it was, even after a kill.
pub fn write(folder: &Path, files: impl IntoIterator<Item = OutputFile>) -> Fallible<()> {
    for (name, text) in files {
        let path = folder.join(name);
        let partial = path.with_added_extension("partial");
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&partial, text))
            .and_then(|()| fs::rename(&partial, &path))
            .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
    }
    Ok(())
}

pub fn read(root: &Path, wanted: Wanted) -> Result<Import, ImportError> {
    let mut importer = Importer::new(wanted, &official::SPLITS);
    let unreadable = |cause: io::Error| error(root, cause);
    let kind = fs::metadata(root).map_err(unreadable)?;
    if kind.is_dir() {
        for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|cause| error(root, cause))?;
            if entry.file_type().is_file() {
                let file = fs::File::open(entry.path()).map_err(|it| error(entry.path(), it))?;
                importer.add(&entry.path().to_string_lossy(), file, Picked::WithOthers)?;
            }
        }
    } else if kind.is_file() {
        let file = fs::File::open(root).map_err(unreadable)?;
        importer.add(&root.to_string_lossy(), file, Picked::ByName)?;
    } else {
        // A pipe cannot seek.
        let bytes = Cursor::new(fs::read(root).map_err(unreadable)?);
        importer.add(&root.to_string_lossy(), bytes, Picked::ByName)?;
    }
    importer.finish(&root.to_string_lossy())
}

pub fn error(path: &Path, cause: impl ToString) -> ImportError {
    ImportError::new(&path.to_string_lossy(), cause)
}
