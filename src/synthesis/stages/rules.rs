//! Stage 7, first half: the checks that need no model.

use std::collections::HashSet;

use super::answers::View;
use super::first_grounding;
use super::grounding::Facts;
use super::role::RoleContext;
use crate::dataset::{HistoryItem, Parameter, SchemaFault, Tool};
use crate::language::{find_phrase, says, shortened, words};
use crate::synthesis::domain::{
    ArgumentSource, Cue, DraftArgument, DraftCall, SampleDraft, commonest_platforms, python_value,
};
use crate::synthesis::project::Method;

/// Queries that share this much of their character triples are near-duplicates.
const NEAR_DUPLICATE_PERCENT: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Distinct,
    NoLeak,
    NoFunctionNamed,
    NoPlatformNamed,
    Parses,
    PlatformExists,
    FunctionExists,
    ParameterExists,
    RequiredPresent,
    TypeHolds,
    EnumHolds,
    SchemaHolds,
    OneSource,
    GroundedInProfile,
    AbsentFromQuery,
    GroundedInQuery,
    PlatformAsMeant,
    CueHolds,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}. {detail}", rule.fault())]
pub struct Violation {
    pub rule: Rule,
    pub detail: String,
}

/// A query's character triples, which need no notion of a word and so suit any language.
pub struct Shingles {
    query: String,
    triples: Vec<u64>,
}

pub type Checked = Result<(), Violation>;

impl Rule {
    /// What breaking it means.
    pub fn fault(self) -> &'static str {
        match self {
            Self::Distinct => "Near-duplicate query",
            Self::NoLeak => "Query quotes an implicit feature",
            Self::NoFunctionNamed => "Query names a function",
            Self::NoPlatformNamed => "Query names a platform",
            Self::Parses => "Answer does not parse",
            Self::PlatformExists => "Unknown platform",
            Self::FunctionExists => "Unknown function",
            Self::ParameterExists => "Unknown parameter",
            Self::RequiredPresent => "Required parameter missing",
            Self::TypeHolds => "Wrong type",
            Self::EnumHolds => "Value not among the choices",
            Self::SchemaHolds => "Value breaks the schema",
            Self::OneSource => "Argument without one clear source",
            Self::GroundedInProfile => "Value not in the profile",
            Self::AbsentFromQuery => "Query gives a profile value away",
            Self::GroundedInQuery => "Value not in the query",
            Self::PlatformAsMeant => "Not the platform that the person meant",
            Self::CueHolds => "Platform does not follow the cue",
        }
    }

    pub fn broken(self, detail: String) -> Violation {
        Violation { rule: self, detail }
    }

    pub(super) fn unless(self, holds: bool, detail: impl FnOnce() -> String) -> Checked {
        if holds {
            Ok(())
        } else {
            Err(self.broken(detail()))
        }
    }
}

impl Shingles {
    pub fn of(query: &str) -> Self {
        let lower = query.to_lowercase();
        let letters = Vec::from_iter(lower.chars().filter(|it| it.is_alphanumeric()));
        let packed = |triple: &[char]| triple.iter().fold(0, |sum, it| sum << 21 | u64::from(*it));
        let mut triples: Vec<u64> = letters
            .windows(letters.len().clamp(1, 3))
            .map(packed)
            .collect();
        triples.sort_unstable();
        triples.dedup();
        let query = query.to_owned();
        Self { query, triples }
    }

    pub fn is_near(&self, other: &Self) -> bool {
        let (own, other) = (&self.triples, &other.triples);
        let shared = own
            .iter()
            .filter(|it| other.binary_search(it).is_ok())
            .count();
        shared * 100 >= (own.len() + other.len() - shared) * NEAR_DUPLICATE_PERCENT
    }
}

/// Runs before the assistant is asked, so a doomed query costs nothing more and leaks nothing.
pub fn check_query(query: &str, earlier: &[Shingles], role: &RoleContext) -> Checked {
    let scenario = &role.scenario;
    Rule::Parses.unless(query.contains(char::is_alphanumeric), || {
        "The query is empty.".to_owned()
    })?;
    let shingles = Shingles::of(query);
    if let Some(twin) = earlier.iter().find(|it| it.is_near(&shingles)) {
        let twin = shortened(&twin.query, 120);
        return Err(Rule::Distinct.broken(format!("It is too like “{twin}”.")));
    }
    if let Some(feature) = role.person.made.leak_in(query) {
        return Err(Rule::NoLeak.broken(format!("It quotes {feature}.")));
    }
    // A name of one word, such as "search", is also plain language.
    let mut functions = scenario.tools().map(|it| &it.name);
    if let Some(name) = functions.find(|it| query.contains(*it) && words(it).len() > 1) {
        return Err(Rule::NoFunctionNamed.broken(format!("It names {name}, as no person would.")));
    }
    let is_named = |name: &&str| match role.method {
        Method::First => query.contains(name) && find_phrase(query, name).is_some(),
        Method::Cued => says(query, name),
    };
    if scenario.platforms.len() > 1
        && let Some(name) = scenario.platform_names().find(is_named)
    {
        let detail = format!("It names {name}, so it tests no preference.");
        return Err(Rule::NoPlatformNamed.broken(detail));
    }
    Ok(())
}

pub fn check_answer(draft: &SampleDraft, view: View<'_>, facts: Facts<'_>) -> Checked {
    let platform = &draft.platform;
    let exists = view.scenario.platform_names().any(|it| it == platform);
    Rule::PlatformExists.unless(exists, || format!("There is no {platform}."))?;
    Rule::FunctionExists.unless(!draft.calls.is_empty(), || {
        "The answer makes no call.".to_owned()
    })?;
    let from_query = draft.parameters_from(ArgumentSource::Query);
    let from_profile = draft.parameters_from(ArgumentSource::Profile);
    if let Some(name) = from_profile.intersection(&from_query).next() {
        return Err(Rule::OneSource.broken(format!(
            "{name} comes from the query in one call and from the profile in another."
        )));
    }
    for call in &draft.calls {
        let tool = view.toolkit.find(platform, &call.function);
        let tool = tool.ok_or_else(|| {
            Rule::FunctionExists.broken(format!("{platform} has no {}.", call.function))
        })?;
        let is_cued = facts.role.method == Method::Cued;
        check_signature(call, tool, is_cued)?;
        for argument in &call.arguments {
            if is_cued {
                facts.check(argument, &tool.choices(&argument.name))?;
            } else {
                first_grounding::check(argument, tool, facts)?;
            }
        }
    }
    Ok(())
}

/// A sample that is tagged with a cue must be one that the cue decides.
pub fn check_cue(platform: &str, cue: Option<Cue>, history: &[HistoryItem]) -> Checked {
    let is_usual = commonest_platforms(history).contains(&platform);
    let is_latest = history
        .last()
        .is_some_and(|it| it.platform.as_deref() == Some(platform));
    let (cue, holds) = match cue {
        Some(cue @ Cue::Habit) => (cue, is_usual),
        Some(cue @ Cue::Change) => (cue, is_latest),
        Some(cue @ Cue::Complaint) => (cue, !is_usual),
        _ => return Ok(()),
    };
    Rule::CueHolds.unless(holds, || {
        format!(
            "The cue is {}, which does not lead to {platform}.",
            cue.meaning()
        )
    })
}

/// The first method checks no more of a schema than types and choices.
fn check_signature(call: &DraftCall, tool: &Tool, is_whole: bool) -> Checked {
    let mut given = HashSet::new();
    for argument @ DraftArgument { name, .. } in &call.arguments {
        Rule::OneSource.unless(given.insert(name), || format!("{name} is given twice."))?;
        let parameter = tool.parameters.iter().find(|it| it.name == *name);
        let parameter = parameter.ok_or_else(|| {
            Rule::ParameterExists.broken(format!("{} has no parameter {name}.", tool.name))
        })?;
        check_value(argument, tool, parameter)?;
    }
    for Parameter { name, .. } in tool.parameters.iter().filter(|it| it.required) {
        Rule::RequiredPresent.unless(given.contains(name), || {
            format!("{} needs {name}.", tool.name)
        })?;
    }
    let arguments = call.arguments.iter().map(|it| (&it.name, it.value.clone()));
    match is_whole
        .then(|| tool.call_violation(&python_value(&arguments.collect())))
        .flatten()
    {
        Some(fault) => Err(Rule::SchemaHolds.broken(format!("In {}, {fault}.", tool.name))),
        None => Ok(()),
    }
}

fn check_value(argument: &DraftArgument, tool: &Tool, parameter: &Parameter) -> Checked {
    let (name, value) = (&argument.name, argument.python_value());
    match tool.violation(name, &value) {
        Some(SchemaFault::Type) => {
            let (kind, wanted) = (value.kind(), parameter.type_label());
            Err(Rule::TypeHolds.broken(format!("{name} is {kind}, not {wanted}.")))
        }
        Some(SchemaFault::Choice) => {
            Err(Rule::EnumHolds.broken(format!("{name} cannot be {value}.")))
        }
        _ => Ok(()),
    }
}
