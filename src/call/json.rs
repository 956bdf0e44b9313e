//! Between JSON and [`Value`], keeping key order and integers of any size as Python does.

use indexmap::IndexMap;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::Value;

const MAX_DEPTH: usize = 64;
const MAX_INTEGER_DIGITS: usize = 4_300;

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error(transparent)]
    Syntax(#[from] serde_json::Error),
    #[error("nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("a number has more than {MAX_INTEGER_DIGITS} digits")]
    NumberTooLong,
}

impl Value {
    pub fn from_json(text: &str) -> Result<Self, JsonError> {
        convert(serde_json::from_str(text)?, 0)
    }

    /// What JSON cannot hold becomes text.
    pub fn to_json(&self) -> Json {
        match self {
            Self::None => Json::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Int(integer) => {
                i64::try_from(integer).map_or_else(|_| self.to_string().into(), Json::from)
            }
            Self::Float(double) if double.is_finite() => (*double).into(),
            Self::List(items) | Self::Tuple(items) => items.iter().map(Self::to_json).collect(),
            Self::Dict(entries) => entries
                .iter()
                .map(|(key, it)| (key.to_plain_text(), it.to_json()))
                .collect(),
            _ => self.to_plain_text().into(),
        }
    }
}

fn convert(raw: &RawValue, depth: usize) -> Result<Value, JsonError> {
    if depth > MAX_DEPTH {
        return Err(JsonError::TooDeep);
    }
    let text = raw.get();
    Ok(match text.as_bytes().first() {
        Some(b'"') => Value::Text(serde_json::from_str(text)?),
        Some(b'[') => Value::List(
            serde_json::from_str::<Vec<&RawValue>>(text)?
                .into_iter()
                .map(|item| convert(item, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        Some(b'{') => Value::Dict(
            serde_json::from_str::<IndexMap<String, &RawValue>>(text)?
                .into_iter()
                .map(|(key, value)| Ok((Value::Text(key), convert(value, depth + 1)?)))
                .collect::<Result<_, JsonError>>()?,
        ),
        Some(b't') => Value::Bool(true),
        Some(b'f') => Value::Bool(false),
        Some(b'n') => Value::None,
        _ if text.len() > MAX_INTEGER_DIGITS => return Err(JsonError::NumberTooLong),
        _ => match text.parse() {
            Ok(integer) => Value::Int(integer),
            Err(_) => Value::Float(serde_json::from_str(text)?),
        },
    })
}
