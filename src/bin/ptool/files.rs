//! Reading and writing paths.

use std::fs;
use std::io::{self, Cursor};
use std::path::Path;

use ptool_studio::dataset::{Dataset, official};
use ptool_studio::evaluate::{Pairing, pair};
use ptool_studio::export::OutputFile;
use ptool_studio::import::{Import, ImportError, Importer, Picked, Wanted, group_into_runs};
use walkdir::WalkDir;

use crate::Outcome;

pub fn read_dataset(path: &Path) -> Outcome<Dataset> {
    let import = read(path, Wanted::Anything)?;
    for skipped in &import.skipped {
        eprintln!("warning: skipped {skipped}");
    }
    let cause = "it holds no dataset, whose records have a query and an answer";
    Ok(import.dataset.ok_or_else(|| error(path, cause))?)
}

pub fn read_replies(path: &Path, dataset: &Dataset) -> Outcome<Pairing> {
    let import = read(path, Wanted::Replies)?;
    let runs = group_into_runs(&import.replies, &dataset.splits);
    let names: Vec<&str> = runs.keys().map(String::as_str).collect();
    let cause = match names.as_slice() {
        [only] => return Ok(pair(dataset, &runs[*only])),
        [] => "it holds no replies".to_owned(),
        several => format!("it holds several runs; name one of {}", several.join(", ")),
    };
    Err(error(path, cause).into())
}

pub fn write(folder: &Path, files: impl IntoIterator<Item = OutputFile>) -> Outcome<()> {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
    }
    Ok(())
}

fn read(root: &Path, wanted: Wanted) -> Result<Import, ImportError> {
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

fn error(path: &Path, cause: impl ToString) -> ImportError {
    ImportError::new(&path.to_string_lossy(), cause)
}
