//! `ptool probe`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use ptool_studio::export::dataset_json;
use ptool_studio::language::pluralized;
use ptool_studio::probe::{ProbeSet, drawn};

use crate::terminal::{print, warn};
use crate::{Fallible, files, table};

#[derive(Args)]
pub struct ProbeFlags {
    /// A JSON or JSON Lines file, gzipped or not, a folder or a zip.
    data: PathBuf,
    /// Where to write the probes, as a dataset.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write the originals too, so that one run on the file gives the report.
    #[arg(long)]
    with_originals: bool,
    /// Probe only this many samples, drawn by lot.
    #[arg(long, value_name = "N")]
    sample: Option<std::num::NonZeroUsize>,
    /// For that draw.
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    seed: u32,
}

pub fn probe(flags: &ProbeFlags) -> Fallible<ExitCode> {
    let dataset = files::read_dataset(&flags.data)?;
    dataset.bad_records.iter().for_each(warn);
    if dataset.has_probes() {
        Err(files::error(
            &flags.data,
            "it holds probes already; name the dataset that they came from",
        ))?;
    }
    if flags
        .out
        .canonicalize()
        .is_ok_and(|out| flags.data.canonicalize().is_ok_and(|it| it == out))
    {
        Err(files::error(
            &flags.out,
            "it is the dataset itself; name another file with --out",
        ))?;
    }
    let name = flags.out.file_name().filter(|_| !flags.out.is_dir());
    let name = name.ok_or(files::error(
        &flags.out,
        "it is a folder; name a file with --out",
    ))?;
    let samples = drawn(
        &dataset.all_samples(),
        flags.sample.map_or(usize::MAX, Into::into),
        flags.seed,
    );
    let set = ProbeSet::of(&dataset, &samples);
    print(&table::plain(&set.yield_table()))?;
    let probes = if flags.with_originals {
        set.dataset_with_originals(&dataset)
    } else {
        set.dataset(&dataset)
    };
    let probes = probes.ok_or(files::error(
        &flags.data,
        "none of its samples allows a probe",
    ))?;
    let file = (
        name.to_string_lossy().into_owned(),
        dataset_json(&probes, None),
    );
    files::write(flags.out.parent().unwrap_or(Path::new(".")), [file])?;
    eprintln!(
        "Saved {} of {} in {}",
        pluralized(set.count(None), "probe"),
        pluralized(set.originals().len(), "sample"),
        flags.out.display()
    );
    Ok(ExitCode::SUCCESS)
}
