//! Differences and verdicts as sentences.

use super::{ArgumentComparison, CallComparison, Comparison, Difference, ErrorKind, Verdict};
use crate::call::{SyntaxError, Value};

impl Comparison {
    pub fn platform_sentence(&self) -> Option<String> {
        (!self.is_platform_right()).then(|| {
            format!(
                "The reply chose {}, but the reference is {}. Its calls are scored all the same.",
                self.actual_platform, self.expected_platform
            )
        })
    }
}

impl CallComparison {
    pub fn sentence(&self) -> Option<String> {
        let function = &self.function;
        self.difference.map(|difference| match difference {
            Difference::Missing => format!("The reply lacks this call to {function}."),
            _ => format!("The reference answer has no such call to {function}."),
        })
    }
}

impl ArgumentComparison {
    pub fn sentence(&self) -> Option<String> {
        let name = &self.name;
        let accepted = self.accepted.as_deref().unwrap_or_default();
        let actual = self.actual.as_ref().unwrap_or(&Value::None);
        let wanted = accepted.iter().map(Value::to_string);
        let wanted = wanted.collect::<Vec<_>>().join(" or ");
        Some(match (self.difference?, accepted.last()) {
            (Difference::Extra, _) => format!("The reference answer does not set {name}."),
            (_, None) => format!("The reference answer accepts no value for {name}."),
            (Difference::Missing, _) => format!("The reply leaves out {name}."),
            (Difference::Type, Some(example)) => format!(
                "The type differs: {name} is {} but should be {}.",
                actual.kind(),
                example.kind()
            ),
            (Difference::Value, _) => format!("{name} is {actual} but should be {wanted}."),
        })
    }
}

impl Verdict {
    /// Why the scorer decided as it did about `reply`.
    pub fn sentence(&self, reply: &str) -> String {
        if let Some(malformed) = &self.malformed {
            let cause = &malformed.cause;
            return match malformed.span.clone() {
                Some(span) => {
                    let (line, column) = SyntaxError::new(cause, span).place(reply);
                    format!("Line {line}, column {column}: {cause}.")
                }
                None => format!("The scorer gives up: {cause}."),
            };
        }
        let mut faults: Vec<String> = (self.errors.iter())
            .filter(|it| !matches!(it, ErrorKind::WrongValue | ErrorKind::WrongPlatform))
            .map(|it| it.label().to_lowercase())
            .collect();
        if !self.platform {
            faults.insert(0, "wrong platform".to_owned());
        }
        if !self.wrong_values.is_empty() {
            faults.push(format!("wrong value for {}", self.wrong_values.join(", ")));
        }
        match (faults.is_empty(), self.recovered) {
            (true, false) => "Platform, functions and values all match.".to_owned(),
            (true, true) => "All matches, once the text around the answer is dropped.".to_owned(),
            (false, _) => format!("Found: {}.", faults.join("; ")),
        }
    }
}
