//! Answering without a language model: the rule-based baseline, and the learned reader that helps
//! it in the playground.

pub mod reader;
pub mod rules;
