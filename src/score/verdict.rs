//! What a scorer says about one reply.

use std::ops::Range;

use super::{Ratio, Scorer};
use crate::call::SyntaxError;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// Why the reply could not be scored, if so. It then fails everything.
    pub malformed: Option<Malformed>,
    /// Whether the corrected scorer had to dig the answer out.
    pub recovered: bool,
    pub platform: bool,
    pub function_names: bool,
    pub parameter_names: bool,
    pub parameter_values: bool,
    pub query_parameters: Ratio,
    pub profile_parameters: Ratio,
    pub errors: Vec<ErrorKind>,
    /// The parameters whose values this scorer did not accept.
    pub wrong_values: Vec<String>,
    pub right_values: Vec<String>,
    /// Empty if the reply is malformed.
    pub chosen_platform: String,
    /// Whether the benchmark has no platforms to choose from.
    pub lacks_platforms: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Malformed {
    pub cause: String,
    /// Where in the reply, for a syntax error.
    pub span: Option<Range<usize>>,
}

impl From<SyntaxError> for Malformed {
    fn from(error: SyntaxError) -> Self {
        Self {
            cause: error.cause,
            span: Some(error.span),
        }
    }
}

impl Verdict {
    pub fn is_right(&self) -> bool {
        self.platform && self.parameter_values
    }

    /// Whether the reply has this parameter, and has it right wherever it does.
    pub fn has_right(&self, parameter: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|it| it == parameter);
        is_in(&self.right_values) && !is_in(&self.wrong_values)
    }

    /// As it stands in a benchmark that has no platforms.
    pub(super) fn without_platforms(mut self) -> Self {
        self.errors.retain(|it| *it != ErrorKind::WrongPlatform);
        Self {
            platform: self.malformed.is_none(),
            lacks_platforms: true,
            ..self
        }
    }

    /// One word for it, and whether the reply is right.
    pub fn mark(&self) -> (&'static str, Option<bool>) {
        let word = match self.malformed {
            Some(_) => "Malformed",
            None if self.is_right() => "Right",
            None => "Wrong",
        };
        (word, Some(self.is_right()))
    }

    /// What this reply adds to a metric's numerator and denominator.
    pub fn ratio(&self, metric: Metric) -> Ratio {
        let passes = match metric {
            Metric::QueryParameters => return self.query_parameters,
            Metric::ProfileParameters => return self.profile_parameters,
            Metric::Platform if self.lacks_platforms => return Ratio::default(),
            Metric::Format => self.malformed.is_none(),
            Metric::Platform => self.platform,
            Metric::FunctionNames => self.function_names,
            Metric::ParameterNames => self.parameter_names,
            Metric::ParameterValues => self.parameter_values,
            Metric::Overall => self.is_right(),
        };
        Ratio::new(usize::from(passes), 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Format,
    Platform,
    FunctionNames,
    ParameterNames,
    ParameterValues,
    QueryParameters,
    ProfileParameters,
    Overall,
}

impl Metric {
    /// In the order of the official CSV.
    pub const ALL: [Self; 8] = [
        Self::Format,
        Self::Platform,
        Self::FunctionNames,
        Self::ParameterNames,
        Self::ParameterValues,
        Self::QueryParameters,
        Self::ProfileParameters,
        Self::Overall,
    ];

    /// Whether each sample passes or fails it whole. The others are counted by argument.
    pub fn is_by_sample(self) -> bool {
        !matches!(self, Self::QueryParameters | Self::ProfileParameters)
    }

    /// Its column in the official CSV, and its name in links.
    pub fn key(self) -> &'static str {
        match self {
            Self::Format => "format",
            Self::Platform => "platforms",
            Self::FunctionNames => "tool_names",
            Self::ParameterNames => "tool_param_names",
            Self::ParameterValues => "tool_param_values",
            Self::QueryParameters => "query_params",
            Self::ProfileParameters => "profile_params",
            Self::Overall => "overall",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Format => "Format",
            Self::Platform => "Platform",
            Self::FunctionNames => "Function names",
            Self::ParameterNames => "Parameter names",
            Self::ParameterValues => "Parameter values",
            Self::QueryParameters => "Query parameters",
            Self::ProfileParameters => "Profile parameters",
            Self::Overall => "Overall",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Format => "The reply can be read and scored",
            Self::Platform => "It picks the platform that suits the user",
            Self::FunctionNames => "It calls the right functions, on any platform",
            Self::ParameterNames => "…with no parameter missing or extra",
            Self::ParameterValues => "…and every value is right",
            Self::QueryParameters => "Right values among those that the query gives",
            Self::ProfileParameters => "Right values among those that the profile holds",
            Self::Overall => "Platform, functions and values are all right",
        }
    }
}

/// A kind of mistake, under its true name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// One function is missing and another is extra.
    WrongFunction,
    MissingFunction,
    ExtraFunction,
    MissingParameter,
    ExtraParameter,
    WrongValue,
    Malformed,
    WrongPlatform,
}

impl ErrorKind {
    pub const ALL: [Self; 8] = [
        Self::WrongFunction,
        Self::MissingFunction,
        Self::ExtraFunction,
        Self::MissingParameter,
        Self::ExtraParameter,
        Self::WrongValue,
        Self::Malformed,
        Self::WrongPlatform,
    ];

    pub(super) fn of_functions(has_missing: bool, has_extra: bool) -> Option<Self> {
        match (has_missing, has_extra) {
            (true, true) => Some(Self::WrongFunction),
            (true, false) => Some(Self::MissingFunction),
            (false, true) => Some(Self::ExtraFunction),
            (false, false) => None,
        }
    }

    /// Its name in links and in the corrected scorer's CSV.
    pub fn key(self) -> &'static str {
        match self {
            Self::WrongFunction => "func_wrong_error",
            Self::MissingFunction => "func_missing_error",
            Self::ExtraFunction => "func_excessive_error",
            Self::MissingParameter => "param_missing_error",
            Self::ExtraParameter => "param_excessive_error",
            Self::WrongValue => "value_error",
            Self::Malformed => "format_error",
            Self::WrongPlatform => "platform_error",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::WrongFunction => "Wrong function",
            Self::MissingFunction => "Missing call",
            Self::ExtraFunction => "Extra call",
            Self::MissingParameter => "Missing parameter",
            Self::ExtraParameter => "Extra parameter",
            Self::WrongValue => "Wrong value",
            Self::Malformed => "Malformed",
            Self::WrongPlatform => "Wrong platform",
        }
    }

    /// A scorer's error columns in file order, each with the kind that it counts. The official
    /// CSV swaps "missing" and "excessive", and has no column for format or platform.
    pub fn columns(scorer: Scorer) -> Vec<(&'static str, Self)> {
        let counted: &[Self] = match scorer {
            Scorer::Corrected => &Self::ALL,
            Scorer::Official => &[
                Self::WrongFunction,
                Self::ExtraFunction,
                Self::MissingFunction,
                Self::ExtraParameter,
                Self::MissingParameter,
                Self::WrongValue,
            ],
        };
        let names = Self::ALL.map(Self::key);
        names.into_iter().zip(counted.iter().copied()).collect()
    }
}
