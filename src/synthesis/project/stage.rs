//! PTool's stages, and the kinds of request that they make.

use serde::{Deserialize, Serialize};

table! {
    #[derive(PartialOrd, Ord, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    Stage: (&'static str, &'static str) {
        Apis => ("API tree", "Each scenario expands, depth first, into rival platforms, functional groups and APIs."),
        Features => ("Feature tree", "Parameters and platform characteristics are merged, bottom up, into the features of a user."),
        Profiles => ("Profiles", "Each layer gives k different values for every choice above it. The last layer’s are people."),
        Behaviour => ("Behaviour", "The model plays each person, implicit features included, and writes their history."),
        Queries => ("User agent", "The model asks for things as each person would, leaving out what the profile holds."),
        Answers => ("Assistant agent", "A separate conversation, which never sees the implicit features, answers each query."),
        Verification => ("Verification", "Rules check each sample, then a model does. You have the last word."),
        Splits => ("Splits", "Some people are held out whole. The others give training data and a test set."),
    }
}

table! {
    /// A kind of request. Each has a prompt of its own.
    #[derive(PartialOrd, Ord, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    Step: (Stage, &'static str, &'static str) {
        Platforms => (Stage::Apis, "Platforms", include_str!("prompts/platforms.txt")),
        Groups => (Stage::Apis, "Functional groups", include_str!("prompts/groups.txt")),
        Apis => (Stage::Apis, "APIs", include_str!("prompts/apis.txt")),
        Features => (Stage::Features, "Features", include_str!("prompts/features.txt")),
        Clusters => (Stage::Features, "Groups of features", include_str!("prompts/clusters.txt")),
        Sketches => (Stage::Profiles, "Kinds of people", include_str!("prompts/sketches.txt")),
        People => (Stage::Profiles, "People", include_str!("prompts/people.txt")),
        Behaviour => (Stage::Behaviour, "History", include_str!("prompts/behaviour.txt")),
        Queries => (Stage::Queries, "Queries", include_str!("prompts/queries.txt")),
        Answer => (Stage::Answers, "Answer", include_str!("prompts/answer.txt")),
        Verdict => (Stage::Verification, "Model check", include_str!("prompts/verdict.txt")),
    }
}

impl Stage {
    /// From 1, as in links.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn from_number(number: usize) -> Option<Self> {
        Self::ALL.get(number.checked_sub(1)?).copied()
    }

    pub fn title(self) -> &'static str {
        self.row().0
    }

    pub fn summary(self) -> &'static str {
        self.row().1
    }

    pub fn steps(self) -> impl Iterator<Item = Step> {
        Step::ALL
            .into_iter()
            .filter(move |step| step.stage() == self)
    }
}

impl Step {
    pub fn stage(self) -> Stage {
        self.row().0
    }

    pub fn title(self) -> &'static str {
        self.row().1
    }

    pub fn default_prompt(self) -> &'static str {
        self.row().2
    }
}
