//! A run in words.

use super::{Run, RunSource};
use crate::dataset::short_id;

impl Run {
    pub fn title(&self) -> String {
        match &self.ablation {
            Some(ablation) => format!(
                "{} · {}",
                self.name,
                ablation.condition.label().to_lowercase()
            ),
            None => self.name.clone(),
        }
    }

    pub fn source_label(&self) -> &'static str {
        match self.source {
            RunSource::Live { .. } if !self.has_batch_replies => "live",
            RunSource::RuleBased => "rule-based",
            RunSource::Live { .. } | RunSource::Imported { .. } => "recorded",
        }
    }

    /// Whatever is known that bears on its replies.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let mut settings = vec![
            ("Model", self.name.clone()),
            ("Source", self.source_label().to_owned()),
        ];
        let or_default =
            |setting: Option<String>| setting.unwrap_or("the server’s default".to_owned());
        if !matches!(self.source, RunSource::Imported { .. }) {
            settings.push(("Profile", self.condition().label().to_owned()));
        }
        if let RunSource::Live {
            endpoint, template, ..
        } = &self.source
        {
            let prompt = short_id(&format!("{}{}", template.text, template.format));
            settings.extend([
                ("Server", endpoint.base_url.to_string()),
                ("API", endpoint.dialect.label().to_owned()),
                (
                    "Temperature",
                    or_default(endpoint.temperature.map(|it| it.to_string())),
                ),
                (
                    "Token limit",
                    or_default(endpoint.token_limit.map(|it| it.to_string())),
                ),
                ("Prompt", format!("{} ({prompt})", template.origin.label())),
                (
                    "Answers as",
                    if template.is_native {
                        "native tool calls"
                    } else {
                        "text"
                    }
                    .to_owned(),
                ),
            ]);
        }
        settings
    }

    /// The label that goes with each of its answers.
    pub fn label(&self) -> String {
        format!("{} · {}", self.source_label(), self.title())
    }

    /// How the replies were made.
    pub fn description(&self) -> String {
        match &self.source {
            RunSource::RuleBased => "Rules in this page, with no model".to_owned(),
            RunSource::Imported { files, .. } => format!("Imported from {}", files.join(", ")),
            RunSource::Live {
                endpoint, template, ..
            } => {
                let temperature = endpoint.temperature.map(|it| format!(", temperature {it}"));
                let limit = endpoint
                    .token_limit
                    .map(|it| format!(", at most {it} tokens a reply"));
                format!(
                    "{} with {}{}{}{}",
                    endpoint.base_url,
                    template.origin.label(),
                    if template.is_native {
                        ", native tool calls"
                    } else {
                        ""
                    },
                    temperature.unwrap_or_default(),
                    limit.unwrap_or_default()
                )
            }
        }
    }
}
