//! Stage 5: the user agent writes queries as a person, leaving out what the profile holds.

use serde::Deserialize;

use super::role::RoleContext;
use crate::synthesis::domain::{Digest, QueryDraft, Text, Toolkit, check_text, schema};
use crate::synthesis::engine::{Planner, UnitSpec, listed};
use crate::synthesis::project::Step;

/// Queries in one request.
pub const BATCH: usize = 10;
const MAX_QUERY_CHARACTERS: usize = 1_000;

#[derive(Deserialize)]
struct QueriesReply {
    requests: Vec<QueryDraft>,
}

/// Some of one person's queries in one scenario.
pub struct Batch<'a> {
    pub slot: Digest,
    pub numbers: std::ops::Range<usize>,
    pub toolkit: &'a Toolkit,
    pub history: &'a Text,
    pub earlier: &'a [String],
    pub must_wait: bool,
}

impl Planner<'_> {
    pub fn queries(&mut self, role: &RoleContext, batch: &Batch<'_>) -> Option<Vec<QueryDraft>> {
        let count = batch.numbers.len();
        let briefs = (1..)
            .zip(batch.numbers.clone())
            .map(|(line, number)| format!("{line}. {}", brief(role, batch.toolkit, number)));
        let query_draft = schema::object([
            ("query", schema::text()),
            ("platform", schema::one_of(role.scenario.platform_names())),
        ]);
        let mut inputs = vec![
            ("tools", batch.toolkit.json.clone()),
            ("history", batch.history.clone()),
            ("briefs", Vec::from_iter(briefs).join("\n").into()),
            self.language(),
        ];
        inputs.extend(role.prompt_fields());
        let question = UnitSpec {
            step: Step::Queries,
            subject: role.subject.clone(),
            slot: batch.slot,
            inputs,
            context: vec![("taken", listed(batch.earlier))],
            schema: schema::batch("requests", count, query_draft).into(),
            must_wait: batch.must_wait,
        };
        self.ask(question, |reply: QueriesReply, flaws| {
            let queries = reply.requests.into_iter().map(|it| it.read(role));
            flaws.sift(queries, |it| it.query.clone(), &[], count)
        })
    }
}

/// Queries take the functions and the kinds of sample in turn, from a start chosen by lot, so that
/// even a small job covers them.
fn brief(role: &RoleContext, toolkit: &Toolkit, number: usize) -> String {
    let turn = role.id.below(1 << 20) + number;
    let function = |step: usize| &toolkit.tools[(turn + step) % toolkit.tools.len()].0.name;
    let kind = if role.scenario.platforms.len() > 1 && turn % 3 == 2 {
        "Mention a need of this occasion that decides which platform suits you, which may differ from your usual one."
    } else {
        "Your usual platform suits it, so mention no special need. Where the call can use a fact that your assistant knows, refer to it without stating it."
    };
    let first = function(0);
    if role.id.numbered(number).below(4) == 0 && first != function(1) {
        format!(
            "It needs two calls on one platform: {first} and one other function that goes with it. {kind}"
        )
    } else {
        format!("It needs one call of {first}. {kind}")
    }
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
