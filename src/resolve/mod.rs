//! The rule-based resolver, and tracing any answer's arguments back to their sources.
//!
//! The resolver sees what a tested model sees: a query, a profile, platforms and tools. It knows
//! some everyday English (`lexicon.txt`), and nothing of any dataset. `docs/resolver.md` has the
//! method and its scores.

mod answer;
mod arguments;
mod clock;
mod mention;
mod platforms;
mod provenance;
mod retrieval;
mod text;

pub use answer::{TracedAnswer, TracedArgument, TracedCall, ValueSource};
pub use platforms::{Evidence, PlatformScore};
pub use provenance::trace;
pub use retrieval::FunctionIndex;
pub(crate) use text::find_phrase;

use crate::dataset::{Dataset, Platform, Profile, Sample, Tool};

/// A scenario's platforms and tools, indexed once for any number of queries.
pub struct Resolver {
    pub platforms: Vec<Platform>,
    pub tools: Vec<Tool>,
    index: FunctionIndex,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resolution {
    pub answer: TracedAnswer,
    /// In the scenario's own order.
    pub standings: Vec<PlatformScore>,
    /// Whether nothing set the chosen platform above its best rival.
    pub is_guess: bool,
}

impl Resolver {
    pub fn new(platforms: Vec<Platform>, tools: Vec<Tool>) -> Self {
        Self {
            index: FunctionIndex::new(&tools),
            platforms,
            tools,
        }
    }

    /// Parts of an unknown shape count as empty.
    pub fn for_sample(dataset: &Dataset, sample: &Sample) -> Self {
        Self::new(
            dataset.platforms(sample).unwrap_or_default(),
            dataset.tools(sample).unwrap_or_default(),
        )
    }

    pub fn resolve(&self, query: &str, profile: &Profile) -> Resolution {
        let mut mentions = mention::find_all(query);
        // A platform's name says where, not what.
        for platform in &self.platforms {
            if let Some(named) = platforms::named_in(query, platform) {
                mentions.retain(|it| it.shape == mention::Shape::Quoted || it.span != named);
            }
        }
        let picks = self.index.pick(query, |function, clause| {
            let tools = self.tools.iter().filter(|tool| tool.name == function);
            tools
                .map(|tool| arguments::fit(tool, query, clause, &mentions))
                .fold(0.0, f64::max)
        });
        let functions: Vec<&str> = picks.iter().map(|pick| pick.function.as_str()).collect();
        let standings = platforms::rank(query, profile, &self.platforms, &self.tools, &functions);
        let (platform, is_guess) = platforms::choose(&standings);

        let call = |pick: &retrieval::Pick| {
            let mut named = self.tools.iter().filter(|tool| tool.name == pick.function);
            let offered = named
                .clone()
                .find(|tool| platform.is_some_and(|it| tool.is_offered_by(it)));
            let tool = offered.or(named.next())?;
            Some(TracedCall {
                function: tool.name.clone(),
                reason: Some(pick.reason.clone()),
                arguments: arguments::fill(tool, query, &pick.clause, &mentions, profile),
            })
        };
        Resolution {
            answer: TracedAnswer {
                platform: platform.map(str::to_owned),
                calls: picks.iter().filter_map(call).collect(),
            },
            is_guess,
            standings,
        }
    }
}
