//! Which platform suits this person and this query, and on what evidence.

use std::collections::HashSet;
use std::ops::Range;

use indexmap::IndexMap;

use super::ValueSource;
use super::forbidden::forbidden_spans;
use super::provenance::profile_texts;
use super::tone::tone_of;
use crate::baseline::rules::lexicon::terms;
use crate::dataset::{Platform, Profile, Tone, Tool};
use crate::language::{Term, find_phrase, shortened};

/// Shared among the history's items, however many there are.
const HISTORY_POINTS: f64 = 3.0;
/// Asking for a platform by name outweighs everything else.
const NAMED_IN_QUERY: f64 = 10.0;
const NAMED_IN_FEATURE: f64 = 2.0;
/// For a quality such as "cheap", and for any other word. A quality in the query beats a habit.
const QUERY_POINTS: (f64, f64) = (3.5, 0.6);
const TOOL_POINTS: (f64, f64) = (0.3, 0.6);
const PROFILE_POINTS: (f64, f64) = (0.5, 0.05);

#[derive(Clone, Debug, PartialEq)]
pub struct PlatformScore {
    pub platform: String,
    pub offers_function: bool,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub source: ValueSource,
    pub points: f64,
    pub sentence: String,
}

impl PlatformScore {
    pub fn points(&self) -> f64 {
        self.evidence.iter().map(|it| it.points).sum()
    }
}

pub fn rank(
    query: &str,
    profile: &Profile,
    platforms: &[Platform],
    tools: &[Tool],
    functions: &[&str],
) -> Vec<PlatformScore> {
    let wanted_tools = |platform: &Platform| -> Vec<&Tool> {
        let offered = tools.iter().filter(|it| it.is_offered_by(&platform.name));
        Vec::from_iter(offered.filter(|it| functions.contains(&it.name.as_str())))
    };
    let descriptions = Pitches::new(platforms, |it| {
        it.characteristics.values().cloned().collect()
    });
    let signatures = Pitches::new(platforms, |it| {
        wanted_tools(it)
            .into_iter()
            .flat_map(signature_texts)
            .collect()
    });
    // "Order" chooses the function, and says nothing about where.
    let function_terms = terms(&functions.join(" "));
    let mut query_terms = terms(query);
    query_terms.retain(|term| function_terms.iter().all(|it| it.stem != term.stem));
    let forbidden = forbidden_spans(query);
    let is_forbidden = |span: &Range<usize>| forbidden.iter().any(|it| it.contains(&span.start));
    let (mut unwanted, query_terms): (Vec<_>, Vec<_>) = query_terms
        .into_iter()
        .partition(|it| is_forbidden(&it.span));
    unwanted.retain(|it| it.is_quality);
    unwanted.iter_mut().for_each(|it| it.is_negated = false);
    let statements = statements(profile);

    let standing = |(index, platform): (usize, &Platform)| {
        let mut evidence = habits(profile, platform, platforms);
        evidence.extend(named_in(query, platform).map(|span| {
            let is_refused = is_forbidden(&span)
                || query_terms
                    .iter()
                    .any(|it| it.span.start == span.start && it.is_negated);
            let (points, sentence) = if is_refused {
                (-NAMED_IN_QUERY, "The query rules it out")
            } else {
                (NAMED_IN_QUERY, "The query names it")
            };
            Evidence {
                source: ValueSource::Query(span),
                points,
                sentence: sentence.to_owned(),
            }
        }));
        for (pitches, points) in [(&descriptions, QUERY_POINTS), (&signatures, TOOL_POINTS)] {
            evidence.extend(pitches.echoes(index, query, &query_terms, points, |term| {
                ValueSource::Query(term.span.clone())
            }));
        }
        let against = (-QUERY_POINTS.0, 0.0);
        evidence.extend(
            descriptions.echoes(index, query, &unwanted, against, |term| {
                ValueSource::Query(term.span.clone())
            }),
        );
        for (source, text, terms) in &statements {
            if matches!(source, ValueSource::Feature(_)) && text.contains(&platform.name) {
                evidence.push(Evidence {
                    source: source.clone(),
                    points: NAMED_IN_FEATURE,
                    sentence: "The profile names it".to_owned(),
                });
            }
            evidence.extend(
                descriptions.echoes(index, text, terms, PROFILE_POINTS, |_| source.clone()),
            );
        }
        evidence.sort_by(|a, b| b.points.abs().total_cmp(&a.points.abs()));
        PlatformScore {
            platform: platform.name.clone(),
            offers_function: functions.is_empty() || !wanted_tools(platform).is_empty(),
            evidence,
        }
    };
    platforms.iter().enumerate().map(standing).collect()
}

/// Where the query names a platform. A short name in lower case may be an ordinary word.
pub fn named_in(query: &str, platform: &Platform) -> Option<Range<usize>> {
    find_phrase(query, &platform.name)
        .filter(|span| span.len() > 6 || query[span.clone()].contains(char::is_uppercase))
}

/// The best platform, and whether it only won a tie. Ties go by the alphabet, so that the order
/// in which a dataset lists its platforms cannot give the answer away.
pub fn choose(standings: &[PlatformScore]) -> (Option<&str>, bool) {
    let merit = |a: &PlatformScore, b: &PlatformScore| {
        let rounded = |it: &PlatformScore| (it.points() * 1e6).round() as i64;
        (a.offers_function, rounded(a)).cmp(&(b.offers_function, rounded(b)))
    };
    let best = standings
        .iter()
        .max_by(|a, b| merit(a, b).then(b.platform.cmp(&a.platform)));
    let equals = standings
        .iter()
        .filter(|it| best.is_some_and(|best| merit(best, it).is_eq()));
    (best.map(|it| it.platform.as_str()), equals.count() > 1)
}

/// Each use of the platform counts for it, and each complaint against it.
fn habits(profile: &Profile, platform: &Platform, rivals: &[Platform]) -> Vec<Evidence> {
    let relevant = profile
        .active_history()
        .filter(|(_, item)| rivals.iter().any(|it| item.is_on(&it.name)));
    let share = HISTORY_POINTS / (relevant.count() as f64).max(HISTORY_POINTS);
    let uses = profile
        .active_history()
        .filter(|(_, item)| item.is_on(&platform.name));
    uses.map(|(index, item)| {
        let is_complaint = tone_of(item) == Tone::Against;
        Evidence {
            source: ValueSource::History(index),
            points: if is_complaint { -share } else { share },
            sentence: shortened(&item.action, 90),
        }
    })
    .collect()
}

/// What the profile says in words. An item with a platform has already counted as a habit.
fn statements(profile: &Profile) -> Vec<(ValueSource, &str, Vec<Term>)> {
    let is_habit = |source: &ValueSource| matches!(source, ValueSource::History(index) if profile.history[*index].platform.is_some());
    profile_texts(profile)
        .filter(|(source, _)| !is_habit(source))
        .map(|(source, text)| (source, text, terms(text)))
        .collect()
}

fn signature_texts(tool: &Tool) -> Vec<String> {
    let parameters = tool
        .parameters
        .iter()
        .map(|it| format!("{}: {}", it.name, it.description));
    parameters.chain([tool.description.clone()]).collect()
}

/// A quality matches any word for it. Other words must be the same, or "burger" would favour
/// whichever platform happens to mention food.
fn key(term: &Term) -> &String {
    if term.is_quality {
        &term.meaning
    } else {
        &term.stem
    }
}

/// For each platform, the words in some texts about it, and the text that has each.
struct Pitches(Vec<IndexMap<String, String>>);

impl Pitches {
    fn new(platforms: &[Platform], texts: impl Fn(&Platform) -> Vec<String>) -> Self {
        let pitch = |platform| {
            let mut pitch = IndexMap::new();
            for text in texts(platform) {
                for term in terms(&text).into_iter().filter(|it| !it.is_negated) {
                    pitch
                        .entry(key(&term).clone())
                        .or_insert_with(|| text.clone());
                }
            }
            pitch
        };
        Self(platforms.iter().map(pitch).collect())
    }

    /// The words of `text` that one platform's pitch shares. They count the more, the fewer of
    /// its rivals share them too.
    fn echoes(
        &self,
        platform: usize,
        text: &str,
        terms: &[Term],
        (quality_points, word_points): (f64, f64),
        source: impl Fn(&Term) -> ValueSource,
    ) -> Vec<Evidence> {
        let mut seen = HashSet::new();
        let terms = terms
            .iter()
            .filter(|it| !it.is_negated && seen.insert(key(it)));
        let echo = |term: &Term| {
            let pitch = self.0[platform].get(key(term))?;
            let pitches = self.0.iter();
            let without = pitches.filter(|it| !it.contains_key(key(term))).count();
            let points = if term.is_quality {
                quality_points
            } else {
                word_points
            };
            let word = &text[term.span.clone()];
            let unwanted = if points < 0.0 {
                ", which is not wanted,"
            } else {
                ""
            };
            (without > 0).then(|| Evidence {
                source: source(term),
                points: points * without as f64 / (self.0.len() - 1) as f64,
                sentence: format!("“{word}”{unwanted} fits “{}”", shortened(pitch, 60)),
            })
        };
        terms.filter_map(echo).collect()
    }
}
