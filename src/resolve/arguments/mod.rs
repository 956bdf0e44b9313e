//! Filling a function's parameters. Every way of filling one makes a bid, and the best bids win.

mod from_profile;
mod from_query;
mod slot;

use std::ops::Range;

use super::mention::{Mention, Shape};
use super::{TracedArgument, ValueSource};
use crate::call::Value;
use crate::dataset::{Profile, Tool};
use slot::Slot;

/// How sure a bid is, on one scale for all of them. Finer points are added to these.
mod strength {
    /// The query has one of the parameter's listed values.
    pub const LISTED_VALUE: f64 = 10.0;
    /// The query has something of just the right shape, such as a date.
    pub const RIGHT_SHAPE: f64 = 8.0;
    /// A feature has much the same name as the parameter.
    pub const NAMED_FEATURE: f64 = 6.0;
    /// Below this, a bid can fill only a required parameter.
    pub const ENOUGH_FOR_OPTIONAL: f64 = 5.5;
    /// A name, quotation or number that nothing ties to this parameter.
    pub const LOOSE_MENTION: f64 = 4.0;
    pub const HINT_IN_PROFILE: f64 = 3.0;
    pub const LEFTOVER_WORDS: f64 = 1.0;
}

const MISFIT: f64 = 0.55;

struct Bid {
    strength: f64,
    value: Value,
    source: ValueSource,
    reason: String,
}

/// From 1 down: lower if the tool needs an id or date that the clause lacks, and if the clause
/// spells out something that the tool has no place for. It leaves the profile out, so
/// that a change of profile cannot change which function is meant.
pub fn fit(tool: &Tool, query: &str, clause: &Range<usize>, mentions: &[Mention]) -> f64 {
    let slots: Vec<Slot<'_>> = tool.parameters.iter().map(Slot::new).collect();
    let mentions: Vec<&Mention> = mentions
        .iter()
        .filter(|it| clause.contains(&it.span.start))
        .collect();
    let mut needs = slots
        .iter()
        .filter(|slot| slot.parameter.required && slot.is_specific());
    let lacks_one = needs.any(|slot| !mentions.iter().any(|it| slot.takes(it.shape)));
    let mut spelled_out = mentions.iter().filter(|mention| match mention.shape {
        Shape::Email | Shape::Time(_) | Shape::Code => true,
        Shape::Phrase => [" a ", " an ", " some "]
            .iter()
            .any(|it| query[..mention.span.start].ends_with(it)),
        _ => false,
    });
    let has_place = |shape| slots.iter().any(|it| it.takes(shape) && !it.is_list());
    let has_surplus = spelled_out.any(|it| !has_place(it.shape));
    MISFIT.powi(i32::from(lacks_one) + i32::from(has_surplus))
}

pub fn fill(
    tool: &Tool,
    query: &str,
    clause: &Range<usize>,
    mentions: &[Mention],
    profile: &Profile,
) -> Vec<TracedArgument> {
    let request = from_query::QueryWords::new(tool, query, clause, mentions);
    let facts = from_profile::Facts::new(profile, tool, &query[clause.clone()]);
    let mut bids: Vec<(usize, Bid)> = Vec::new();
    for (index, slot) in tool.parameters.iter().map(Slot::new).enumerate() {
        let offered = request.bids(&slot).into_iter().chain(facts.bids(&slot));
        let is_enough =
            |bid: &Bid| slot.parameter.required || bid.strength >= strength::ENOUGH_FOR_OPTIONAL;
        bids.extend(offered.filter(is_enough).map(|bid| (index, bid)));
    }
    bids.sort_by(|a, b| b.1.strength.total_cmp(&a.1.strength));

    let mut winners: Vec<Option<Bid>> = tool.parameters.iter().map(|_| None).collect();
    for (index, bid) in bids {
        let is_rival = |won: &Bid| compete(&won.source, &bid.source);
        if winners[index].is_none() && !winners.iter().flatten().any(is_rival) {
            winners[index] = Some(bid);
        }
    }
    let arguments = tool.parameters.iter().zip(winners);
    let arguments = arguments.filter(|(parameter, bid)| parameter.required || bid.is_some());
    arguments
        .map(|(parameter, bid)| match bid {
            Some(bid) => TracedArgument {
                name: parameter.name.clone(),
                value: Some(bid.value),
                source: Some(bid.source),
                reason: bid.reason,
            },
            None => TracedArgument {
                name: parameter.name.clone(),
                value: None,
                source: None,
                reason: "required, but found in neither the query nor the profile".to_owned(),
            },
        })
        .collect()
}

/// The same words or the same feature fill one parameter only.
fn compete(a: &ValueSource, b: &ValueSource) -> bool {
    match (a, b) {
        (ValueSource::Query(a), ValueSource::Query(b)) => a.start < b.end && b.start < a.end,
        (ValueSource::Feature(a), ValueSource::Feature(b)) => a == b,
        _ => false,
    }
}
