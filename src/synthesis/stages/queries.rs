//! Stage 5: the user agent writes queries as a person, leaving out what the profile holds.

use std::ops::Range;

use serde::Deserialize;

use super::role::RoleContext;
use crate::synthesis::domain::{Cue, Digest, QueryDraft, Text, Toolkit, check_text, schema};
use crate::synthesis::engine::{Planner, UnitSpec, listed};
use crate::synthesis::project::{Method, Step};

/// Queries in one request.
pub const BATCH: usize = 10;
const MAX_QUERY_CHARACTERS: usize = 1_000;

const REFERS: &str =
    "Where the call can use a fact that your assistant knows, refer to it without stating it.";
const DERIVES: &str = "If the call allows it, make your assistant work one argument out from the facts about you: name a day only as seen from your current time, such as \"tomorrow\" or \"in three days\", or point to one of several things that it knows, such as a relative's address, or to where your working hours put you now.";

#[derive(Deserialize)]
struct QueriesReply {
    requests: Vec<QueryDraft>,
}

/// Some of one person's queries in one scenario.
pub struct Batch<'a> {
    pub slot: Digest,
    pub seats: Range<usize>,
    /// How many queries each seat has had before.
    pub round: usize,
    pub toolkit: &'a Toolkit,
    pub history: &'a Text,
    pub cues: Vec<Option<Cue>>,
    pub earlier: &'a [String],
    pub must_wait: bool,
}

impl Planner<'_> {
    /// Each with its seat.
    pub fn queries(
        &mut self,
        role: &RoleContext,
        batch: &Batch<'_>,
    ) -> Option<Vec<(usize, QueryDraft)>> {
        let count = batch.seats.len();
        let briefs = (1..)
            .zip(batch.seats.clone().zip(&batch.cues))
            .map(|(line, (seat, cue))| {
                format!(
                    "{line}. {} {}",
                    calls(role, batch.toolkit, seat + batch.round),
                    kind(role, seat, *cue)
                )
            });
        let query_draft = schema::object([
            ("query", schema::text()),
            ("platform", schema::one_of(role.scenario.platform_names())),
        ]);
        let tools = ("tools", batch.toolkit.json.clone());
        let history = ("history", batch.history.clone());
        let briefs = ("briefs", Vec::from_iter(briefs).join("\n").into());
        let taken = ("taken", listed(batch.earlier));
        let (inputs, context) = match role.method {
            Method::First => (vec![tools, history, briefs, self.language()], vec![taken]),
            // A query outlasts an edit to the tools. If it no longer fits them, it is replaced.
            Method::Cued => {
                let cues = ("cues", serde_json::json!(batch.cues).into());
                (
                    vec![history, cues, self.language()],
                    vec![tools, briefs, taken],
                )
            }
        };
        let mut question = UnitSpec {
            step: Step::Queries,
            subject: role.subject.clone(),
            slot: batch.slot,
            inputs,
            context,
            schema: schema::batch("requests", count, query_draft).into(),
            must_wait: batch.must_wait,
        };
        role.cast(&mut question);
        self.ask(question, |reply: QueriesReply, flaws| {
            let seated = (batch.seats.start..).zip(reply.requests);
            // A query belongs to its brief, so one beyond the last has no seat.
            let seated = seated
                .take_while(|(seat, _)| role.method == Method::First || batch.seats.contains(seat));
            let queries = seated.map(|(seat, it)| Ok((seat, it.read(role)?)));
            let mut sound = flaws.sift(queries, |(_, it)| it.query.clone(), &[], count)?;
            if role.method == Method::First {
                sound
                    .iter_mut()
                    .zip(batch.seats.clone())
                    .for_each(|(it, seat)| it.0 = seat);
            }
            Ok(sound)
        })
    }
}

/// Queries take the functions and the kinds of sample in turn, from a start chosen by lot, so that
/// even a small job covers them.
fn turn(role: &RoleContext, number: usize) -> usize {
    role.id.below(1 << 20) + number
}

fn calls(role: &RoleContext, toolkit: &Toolkit, number: usize) -> String {
    let function = |step: usize| {
        &toolkit.tools[(turn(role, number) + step) % toolkit.tools.len()]
            .0
            .name
    };
    let first = function(0);
    if role.id.numbered(number).below(4) == 0 && first != function(1) {
        format!(
            "It needs two calls on one platform: {first} and one other function that goes with it."
        )
    } else {
        format!("It needs one call of {first}.")
    }
}

fn kind(role: &RoleContext, seat: usize, cue: Option<Cue>) -> String {
    if role.method == Method::First {
        return if role.scenario.platforms.len() > 1 && turn(role, seat) % 3 == 2 {
            "Mention a need of this occasion that decides which platform suits you, which may differ from your usual one.".to_owned()
        } else {
            format!("Your usual platform suits it, so mention no special need. {REFERS}")
        };
    }
    let platform = match cue {
        None => "",
        Some(Cue::Habit) => "Mention no special need: you want the platform that you use most. ",
        Some(Cue::Need) => {
            "Mention a need of this occasion that one platform clearly meets best, and let that be neither the platform that you have used most nor the one that you would pick anyway. "
        }
        Some(Cue::Trait) => {
            "Mention no special need. You have never used these platforms, and want the one that best suits the taste that your history elsewhere shows most clearly. "
        }
        Some(Cue::Change) => {
            "Mention no special need, and nothing that has changed: you want the platform that you have lately moved to. "
        }
        Some(Cue::Complaint) => {
            "Mention no special need, and no bad experience: you want the platform that served you well, not the one that let you down. "
        }
    };
    let derives = (role.id.child("derived").below(5) + seat * 2) % 5 < 2;
    format!("{platform}{}", if derives { DERIVES } else { REFERS })
}

impl QueryDraft {
    fn read(self, role: &RoleContext) -> Result<Self, String> {
        check_text("a query", &self.query, MAX_QUERY_CHARACTERS)?;
        Ok(Self {
            query: self.query.trim().to_owned(),
            platform: role.scenario.platform(&self.platform)?.to_owned(),
        })
    }
}
