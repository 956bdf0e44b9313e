//! The flags that choose samples.

use anyhow::{Context, Result, bail};
use clap::Args;
use ptool_studio::dataset::{Dataset, Facet, Filter};
use ptool_studio::language::shortened;
use ptool_studio::probe::drawn_by_scenario;

#[derive(Args)]
pub struct FilterFlags {
    /// Such as split=test. Also scenario, platform, function, user, needs-profile, cue, values,
    /// expects, probe and parameter.
    #[arg(long, value_name = "FACET=NAME")]
    only: Vec<String>,
    /// Words that the query, the answer or the user's name must hold.
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Samples (a later command adds to them)")]
pub struct SubsetFlags {
    #[command(flatten)]
    filter: FilterFlags,
    /// The first of those that pass.
    #[arg(long, value_name = "N")]
    first: Option<usize>,
    /// So many of those that pass, chosen at random with each scenario in proportion.
    #[arg(long, value_name = "N", conflicts_with = "first")]
    sample: Option<usize>,
    /// The seed for that choice.
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    sample_seed: u32,
    /// Every sample, which is the default for a new run.
    #[arg(long, conflicts_with_all = ["only", "search", "first", "sample"])]
    all: bool,
}

impl FilterFlags {
    pub fn filter(&self, dataset: &Dataset) -> Result<Filter> {
        let mut filter = Filter {
            search: self.search.clone().unwrap_or_default(),
            ..Filter::default()
        };
        for choice in &self.only {
            let (key, group) = choice
                .split_once('=')
                .context(format!("--only {choice} is not of the form FACET=NAME"))?;
            let facet = Facet::ALL.into_iter().find(|it| it.key() == key.trim());
            let facet = facet.context(format!(
                "--only takes {}, not “{key}”",
                Facet::ALL.map(Facet::key).join(", ")
            ))?;
            let (group, groups) = (group.trim(), facet.all_groups(dataset));
            if !groups.contains(&group) {
                bail!(
                    "the dataset has no {key} “{group}”; it has {}",
                    shortened(&groups.join(", "), 300)
                );
            }
            if filter.chosen.insert(facet, group.to_owned()).is_some() {
                bail!("--only takes one {key} at a time; a second command adds another to the run");
            }
        }
        Ok(filter)
    }
}

impl SubsetFlags {
    /// `None` if no flag chooses any.
    pub fn samples(&self, dataset: &Dataset) -> Result<Option<Vec<usize>>> {
        let filter = self.filter.filter(dataset)?;
        if filter.is_empty() && self.first.is_none() && self.sample.is_none() && !self.all {
            return Ok(None);
        }
        let mut samples = drawn_by_scenario(
            dataset,
            &filter.apply(dataset),
            self.sample.unwrap_or(usize::MAX),
            self.sample_seed,
        );
        samples.truncate(self.first.unwrap_or(usize::MAX));
        if samples.is_empty() {
            bail!("these flags choose no sample");
        }
        Ok(Some(samples))
    }
}
