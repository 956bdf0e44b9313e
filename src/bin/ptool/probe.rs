//! `ptool probe`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use ptool_studio::evaluation::probe_yield_figure;
use ptool_studio::export::dataset_json;
use ptool_studio::language::pluralized;
use ptool_studio::probe::{ProbeSet, drawn};
use ptool_studio::render::terminal;

use crate::files;
use crate::terminal::print;

#[derive(Args)]
pub struct ProbeFlags {
    #[arg(help = files::DATA_HELP)]
    data: PathBuf,
    /// Where to write the probes, as a dataset.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write the originals too, so that one run on the file gives the report.
    #[arg(long)]
    with_originals: bool,
    /// Probe only this many samples, chosen at random.
    #[arg(long, value_name = "N")]
    sample: Option<std::num::NonZeroUsize>,
    /// The seed for that choice.
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    seed: u32,
}

pub fn probe(flags: &ProbeFlags) -> Result<ExitCode> {
    let dataset = files::read_dataset(&flags.data)?;
    if dataset.has_probes() {
        bail!(files::error(
            &flags.data,
            "it holds probes already; name the dataset that they came from",
        ));
    }
    let samples = drawn(
        &dataset.all_samples(),
        flags.sample.map_or(usize::MAX, Into::into),
        flags.seed,
    );
    let set = ProbeSet::of(&dataset, &samples);
    print(&terminal(&probe_yield_figure(&dataset, &set)))?;
    let probes = if flags.with_originals {
        set.dataset_with_originals(&dataset)
    } else {
        set.dataset(&dataset)
    };
    let probes = probes.ok_or(files::error(
        &flags.data,
        "none of its samples allows a probe",
    ))?;
    let text = dataset_json(&probes, None)
        .map_err(|cause| anyhow!("{cause}. Probe fewer samples with --sample"))?;
    check_destination(&flags.out, &text)?;
    files::write_file(&flags.out, &text)?;
    eprintln!(
        "Saved {} of {} in {}",
        pluralized(set.count(None), "probe"),
        pluralized(set.originals().len(), "sample"),
        flags.out.display()
    );
    Ok(ExitCode::SUCCESS)
}

/// Even a file of probes may have been edited, so nothing is overwritten.
fn check_destination(out: &Path, text: &str) -> Result<()> {
    let is_taken = out.is_file()
        && fs::read(out).is_ok_and(|content| !content.is_empty() && content != text.as_bytes());
    if out.is_dir() {
        bail!(files::error(out, "it is a folder; name a file with --out"));
    } else if is_taken {
        bail!(files::error(
            out,
            "it exists with other content, so it is left untouched; delete it, or name another file with --out"
        ));
    }
    Ok(())
}
