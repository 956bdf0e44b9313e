//! One record of a file, checked but with its large parts still unparsed.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::answer::{Answer, AnswerError};
use super::part;
use crate::call::Value;

/// The members of a JSON object, each as written.
pub type Fields<'a> = BTreeMap<String, &'a RawValue>;

pub struct Record<'a> {
    pub(super) profile: &'a RawValue,
    pub(super) platforms: &'a RawValue,
    pub(super) tools: &'a RawValue,
    pub(super) query: String,
    pub(super) answer: Answer,
    pub(super) query_params: Vec<String>,
    pub(super) profile_params: Vec<String>,
    pub(super) derived_params: Option<Vec<String>>,
    pub(super) platform_cue: Option<String>,
    pub(super) id: Option<String>,
    pub(super) split: Option<String>,
    pub(super) scenario: Option<String>,
    pub(super) user_id: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("it has no query")]
    NoQuery,
    #[error("its query is not text")]
    QueryNotText,
    #[error("it has no answer")]
    NoAnswer,
    #[error(transparent)]
    Answer(#[from] AnswerError),
}

impl<'a> Record<'a> {
    pub fn read(fields: &Fields<'a>) -> Result<Self, RecordError> {
        let raw = |key: &str| fields.get(key).copied().unwrap_or(RawValue::NULL);
        let label = |key: &str| match part::parse(fields.get(key)?) {
            value @ (Value::Text(_) | Value::Int(_)) => Some(value.to_plain_text()),
            _ => None,
        };
        let names = |key: &str| {
            let list = part::parse(raw(key));
            let list = part::unwrap_text(&list);
            let names = list.as_items().unwrap_or_default().iter();
            names
                .filter_map(Value::as_text)
                .map(str::to_owned)
                .collect()
        };
        let query = serde_json::from_str::<Option<String>>(raw("query").get())
            .or(Err(RecordError::QueryNotText))?
            .filter(|query| !query.trim().is_empty())
            .ok_or(RecordError::NoQuery)?;
        Ok(Self {
            profile: raw("user_profile"),
            platforms: raw("platforms"),
            tools: raw("tools"),
            query,
            answer: Answer::read(fields.get("answer").ok_or(RecordError::NoAnswer)?)?,
            query_params: names("query_params"),
            profile_params: names("profile_params"),
            derived_params: fields
                .contains_key("derived_params")
                .then(|| names("derived_params")),
            platform_cue: label("platform_cue").filter(|name| !name.is_empty()),
            id: label("id"),
            split: label("split").filter(|name| !name.is_empty()),
            scenario: label("scenario").filter(|name| !name.is_empty()),
            user_id: label("user_id"),
        })
    }
}
