//! Filling a function's parameters. Every way of filling one makes a bid, and the best bids win.

mod asking;
mod conversion;
mod from_profile;
mod from_query;
mod pointing;
mod reply;
mod slot;
mod stated;

use std::ops::Range;

use asking::Gap;
use from_profile::Facts;
use from_query::QueryWords;
use slot::Slot;
use stated::Stated;

use super::mention::{Mention, Shape};
use super::{MarkedValue, Request, TracedArgument, UserAnswer, ValueSource};
use crate::call::Value;
use crate::dataset::{Profile, Tool};

/// How sure a bid is, on one scale for all of them. Finer points are added to these.
mod strength {
    /// An email address or a phone number in the query.
    pub const UNMISTAKABLE: f64 = 21.0;
    /// Words that are known to be about this parameter.
    pub const STATED: f64 = 20.0;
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

impl Bid {
    fn into_argument(self, name: &str) -> TracedArgument {
        TracedArgument {
            name: name.to_owned(),
            value: Some(self.value),
            source: Some(self.source),
            reason: self.reason,
            question: None,
        }
    }
}

/// From 1 down: lower if the tool needs an id or date that the clause lacks, and if the clause
/// spells out something that the tool has no place for. It leaves the profile out, so
/// that a change of profile cannot change which function is meant.
pub fn fit(tool: &Tool, query: &str, clause: &Range<usize>, mentions: &[Mention]) -> f64 {
    let slots: Vec<Slot<'_>> = tool
        .parameters
        .iter()
        .map(|it| Slot::new(tool, it))
        .collect();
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

/// Everything that an argument can come from.
pub struct Sources<'a> {
    pub query: &'a str,
    pub mentions: &'a [Mention],
    pub profile: &'a Profile,
    pub answers: &'a [UserAnswer],
}

pub fn fill(tool: &Tool, request: &Request, sources: &Sources<'_>) -> Vec<TracedArgument> {
    let Sources {
        query,
        mentions,
        profile,
        answers,
    } = *sources;
    let slots = Vec::from_iter(tool.parameters.iter().map(|it| Slot::new(tool, it)));
    let words = QueryWords::new(tool, query, &request.clause, mentions);
    let facts = Facts::new(
        profile,
        tool,
        &query[request.clause.clone()],
        words.name_a_time(),
    );
    let mut bids: Vec<(usize, Bid)> = Vec::new();
    let mut gaps = Vec::new();
    for (index, slot) in slots.iter().enumerate() {
        let marks = request
            .values
            .iter()
            .flatten()
            .filter(|it| it.parameter == slot.parameter.name);
        let stated = marks.map(|it| (it, Stated::read(&it.text, slot, &facts, query)));
        // The tagger misses a "not", and takes the "home" of "taxi home" for the journey's start.
        let stated = Vec::from_iter(stated.filter(
            |(_, it)| !matches!(it, Stated::Reference(place) if facts.pointing.directs(place)),
        ));
        let wanted = facts.pointing.wanted(slot);
        let gap = match stated.first() {
            Some((_, Stated::Reference(meanings))) => Gap::Fact(meanings.clone()),
            Some((mark, Stated::Unreadable)) => Gap::Unreadable(&query[mark.span.clone()]),
            _ => Gap::Fact(Vec::from_iter(wanted.clone())),
        };
        let offered = if stated.is_empty() {
            let mut offered = words.bids(slot);
            // Beside marked values, or a place that the query points to, only the unmistakable counts.
            let takes_any = request.values.is_none() && wanted.is_none();
            offered.retain(|it| takes_any || it.strength >= strength::RIGHT_SHAPE);
            offered.extend(facts.bids(slot));
            offered
        } else {
            Vec::from_iter(marked_bid(slot, stated, &facts, query))
        };
        gaps.push(gap);
        let is_enough =
            |bid: &Bid| slot.parameter.required || bid.strength >= strength::ENOUGH_FOR_OPTIONAL;
        bids.extend(
            offered
                .into_iter()
                .filter(is_enough)
                .map(|bid| (index, bid)),
        );
    }
    let winners = winners(bids, slots.len());
    let argument = |((slot, winner), gap): ((&Slot<'_>, Option<Bid>), Gap<'_>)| match winner {
        Some(bid) => Some(bid.into_argument(&slot.parameter.name)),
        None => slot
            .parameter
            .required
            .then(|| asking::ask(slot, &gap, &facts, answers)),
    };
    slots
        .iter()
        .zip(winners)
        .zip(gaps)
        .filter_map(argument)
        .collect()
}

/// The first marked value that can be used, or for a list all of them.
fn marked_bid(
    slot: &Slot<'_>,
    stated: Vec<(&MarkedValue, Stated)>,
    facts: &Facts<'_>,
    query: &str,
) -> Option<Bid> {
    let mut bids = stated.into_iter().filter_map(|(mark, stated)| {
        let said = format!("the query says “{}”", &query[mark.span.clone()]);
        stated.bid(slot, facts, ValueSource::Query(mark.span.clone()), said)
    });
    let mut first = bids.next()?;
    if let Value::List(items) = &mut first.value {
        for item in bids.flat_map(|it| it.value.as_items().unwrap_or_default().to_vec()) {
            items.extend((!items.contains(&item)).then_some(item));
        }
    }
    Some(first)
}

fn winners(mut bids: Vec<(usize, Bid)>, slots: usize) -> Vec<Option<Bid>> {
    bids.sort_by(|a, b| b.1.strength.total_cmp(&a.1.strength));
    let mut winners: Vec<Option<Bid>> = (0..slots).map(|_| None).collect();
    for (index, bid) in bids {
        let is_rival = |won: &Bid| compete(&won.source, &bid.source);
        if winners[index].is_none() && !winners.iter().flatten().any(is_rival) {
            winners[index] = Some(bid);
        }
    }
    winners
}

/// The same words or the same feature fill one parameter only.
fn compete(a: &ValueSource, b: &ValueSource) -> bool {
    match (a, b) {
        (ValueSource::Query(a), ValueSource::Query(b)) => a.start < b.end && b.start < a.end,
        (ValueSource::Feature(a), ValueSource::Feature(b)) => a == b,
        _ => false,
    }
}
