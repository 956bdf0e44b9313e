//! Which of several like facts a request points to: home or work, the user's or a relative's.

use super::slot::{Slot, SlotKind};
use crate::baseline::rules::forbidden::forbidden_spans;
use crate::baseline::rules::lexicon::{has_any, meanings};
use crate::dataset::Tool;
use crate::language::{Token, is_at, tokens};

const RELATIVES: &str = "friend partner wife husband mother mum mom father dad sister brother \
    son daughter kid child niece nephew girlfriend boyfriend grandma grandpa";
const OTHER_ROLES: [&str; 5] = ["recipi", "attende", "invite", "manager", "emerg"];
/// As in "I won't be at home".
const NEGATION_REACH: usize = 4;

pub struct Pointing {
    is_journey: bool,
    places: Vec<NamedPlace>,
    /// As in "shoes for my son".
    relative: Option<String>,
}

struct NamedPlace {
    place: &'static str,
    starts_journey: bool,
    is_ruled_out: bool,
}

impl Pointing {
    pub fn new(tool: &Tool, request: &str) -> Self {
        let (tokens, forbidden) = (tokens(request), forbidden_spans(request));
        let mut names = tool.parameters.iter().map(|it| meanings(&it.name));
        let place = |index: usize| {
            let start = tokens[index].span.start;
            let after = forbidden.partition_point(|it| it.end <= start);
            let is_forbidden = forbidden.get(after).is_some_and(|it| it.contains(&start));
            named_place(&tokens, index, is_forbidden)
        };
        let relative = (tokens.windows(2))
            .filter(|it| it[0].is_in("my our for"))
            .filter_map(|it| meanings(&it[1].word).pop())
            .find(|it| is_relative(it));
        Self {
            is_journey: names.any(|it| has_any(&it, &["destination"])),
            places: (0..tokens.len()).filter_map(place).collect(),
            relative,
        }
    }

    /// The word that a feature's name must have to fill this slot, if there is one.
    pub fn wanted(&self, slot: &Slot<'_>) -> Option<String> {
        if slot.is_body_size() {
            return self.relative.clone();
        }
        if slot.kind != SlotKind::Address && !(slot.is_whereabouts() && self.is_journey) {
            return None;
        }
        let is_start = has_any(&slot.name, &["origin"]);
        let (ruled_out, asked): (Vec<_>, Vec<_>) = (self.places.iter())
            .filter(|it| !self.is_journey || it.starts_journey == is_start)
            .partition(|it| it.is_ruled_out);
        let place = match asked.last() {
            Some(asked) => asked.place,
            // "Not to the office" leaves home for a delivery, but says nothing of a destination.
            None if ruled_out.is_empty() || (self.is_journey && !is_start) => return None,
            None => ["home", "work"]
                .into_iter()
                .find(|it| ruled_out.iter().all(|out| out.place != *it))
                .unwrap_or("third"),
        };
        Some(place.to_owned())
    }

    /// Whether the request rules this place out, or says which end of a journey it is.
    pub fn directs(&self, place: &[String]) -> bool {
        (self.places.iter()).any(|it| place == [it.place] && (self.is_journey || it.is_ruled_out))
    }
}

pub fn is_relative(meaning: &str) -> bool {
    RELATIVES.split_ascii_whitespace().any(|it| it == meaning)
}

/// The word in a name that says that it is about someone other than the user.
pub fn other_person(name: &[String]) -> Option<&String> {
    name.iter()
        .find(|it| is_relative(it) || OTHER_ROLES.contains(&it.as_str()))
}

/// "To the office", "at home" or the like.
fn named_place(tokens: &[Token], index: usize, is_forbidden: bool) -> Option<NamedPlace> {
    let before = || tokens[..index].iter().rev();
    let preposition =
        (before().take(2).find(|it| !it.is_in("the my our"))).filter(|it| it.is_in("to at from"));
    let follows = |list| before().next().is_some_and(|it| it.is_in(list));
    let place = match tokens[index].word.as_str() {
        "home" => "home",
        "house" | "flat" | "apartment" if preposition.is_some() => "home",
        "place" if follows("my our") => "home",
        "work" | "office" | "workplace" | "desk" if preposition.is_some() => "work",
        "work" | "office" if is_at(tokens, index + 1, "address") => "work",
        "work" if follows("i") => "work",
        _ => return None,
    };
    // "No onions to the office" denies the onions, so only these words may come between.
    let mut leading_up = before().take(NEGATION_REACH);
    let nearest = leading_up.find(|it| !it.is_in("the my our to at from in be"));
    Some(NamedPlace {
        place,
        starts_journey: preposition.map_or(is_at(tokens, index + 1, "to"), |it| it.word != "to"),
        is_ruled_out: is_forbidden || nearest.is_some_and(|it| it.is_in("not wont never")),
    })
}
