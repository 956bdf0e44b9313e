//! Differences and verdicts as sentences.

use super::{
    ActionVerdict, ArgumentComparison, CallComparison, Comparison, Difference, ErrorKind, Verdict,
};
use crate::call::{Action, SyntaxError, Value};
use crate::language::shortened;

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

impl ActionVerdict {
    /// `None` for a call where one is expected, and for a reply that takes no action.
    fn sentence(&self, reply: &str) -> Option<String> {
        let words = self.words.clone().and_then(|it| reply.get(it));
        let words = words
            .map(|it| format!(" (“{}”)", shortened(it, 120)))
            .unwrap_or_default();
        let does = match self.taken? {
            Action::Call if self.expected.is_call() => return None,
            Action::Call if self.invented.is_empty() => "It calls".to_owned(),
            Action::Call => format!("It calls, and invents {}", self.invented.join(" and ")),
            Action::Ask => format!("It asks{words}"),
            Action::Decline => format!("It declines{words}"),
        };
        Some(match self.unasked.as_slice() {
            _ if self.is_as_expected() => format!("{does}, as it should."),
            [] => format!("{does}, but should {}.", self.expected.key()),
            unasked => format!("{does}, but does not name {}.", unasked.join(" or ")),
        })
    }
}

impl Verdict {
    /// Why the scorer decided as it did about `reply`.
    pub fn sentence(&self, reply: &str) -> String {
        if !self.applies() {
            return "This scorer judges only samples that expect a call.".to_owned();
        }
        if let Some(sentence) = self.action.sentence(reply) {
            return sentence;
        }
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
