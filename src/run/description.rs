//! A run in words.

use itertools::Itertools;

use super::{Reply, Run, RunSource, Scoresheet};
use crate::dataset::short_id;
use crate::language::pluralized;
use crate::model::{Prices, cost_text};

impl Run {
    pub fn title(&self) -> String {
        match self.role() {
            _ if !self.given_name.is_empty() => self.given_name.clone(),
            Some(role) => format!("{} · {}", self.name, role.label()),
            None => self.name.clone(),
        }
    }

    pub fn source_label(&self) -> &'static str {
        match self.source.spec() {
            None => "imported",
            Some(_) if self.has_batch_replies => "batch",
            Some(spec) => spec.label(),
        }
    }

    /// The label that goes with each of its answers.
    pub fn label(&self) -> String {
        format!("{} · {}", self.source_label(), self.title())
    }

    /// Whatever is known that bears on its replies.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let mut settings = vec![
            ("Model", self.name.clone()),
            ("Source", self.source_label().to_owned()),
        ];
        settings.extend(
            (!self.served_models.is_empty()).then(|| ("Served as", self.served_models.join(", "))),
        );
        settings.extend(
            self.source
                .spec()
                .map(|_| ("Profile", self.condition().label().to_owned())),
        );
        if let Some(endpoint) = self.source.endpoint() {
            settings.extend([
                ("Server", endpoint.base_url.to_string()),
                ("API", endpoint.dialect.label().to_owned()),
            ]);
            settings.extend(
                endpoint
                    .sampling()
                    .map(|(name, it)| (name, it.unwrap_or("the server’s default".to_owned()))),
            );
        }
        if let Some(template) = self.source.template() {
            let id = short_id(&format!("{}{}", template.text, template.format));
            let answers = if template.is_native {
                "native tool calls"
            } else {
                "text"
            };
            settings.extend([
                ("Prompt", format!("{} ({id})", template.origin.label())),
                ("Answers as", answers.to_owned()),
            ]);
        }
        settings
    }

    /// How the replies were made.
    pub fn description(&self) -> String {
        let (endpoint, template) = match (
            &self.source,
            self.source.endpoint().zip(self.source.template()),
        ) {
            (RunSource::Imported { files, .. }, _) => {
                return format!("Imported from {}", files.join(", "));
            }
            (RunSource::Model { spec, .. }, None) => return spec.description().to_owned(),
            (_, Some(live)) => live,
        };
        let is_renamed = self.served_models.iter().any(|it| *it != endpoint.model);
        let parts = [
            Some(format!(
                "{} with {}",
                endpoint.base_url,
                template.origin.label()
            )),
            template.is_native.then(|| "native tool calls".to_owned()),
            endpoint.temperature.map(|it| format!("temperature {it}")),
            endpoint
                .token_limit
                .map(|it| format!("at most {it} tokens a reply")),
            endpoint
                .reasoning_effort
                .as_ref()
                .map(|it| format!("reasoning effort {it}")),
            endpoint.seed.map(|it| format!("seed {it}")),
            endpoint
                .extra_body_text()
                .map(|it| format!("extra fields {it}")),
            is_renamed.then(|| format!("served as {}", self.served_models.join(" and "))),
        ];
        parts.into_iter().flatten().join(", ")
    }

    /// How the lines of an imported run were paired, where that was not plain.
    pub fn import_warnings(&self) -> &[String] {
        match &self.source {
            RunSource::Imported { warnings, .. } => warnings,
            RunSource::Model { .. } => &[],
        }
    }

    /// What happened on the server that a reader of the scores must know.
    pub fn server_warnings(&self, sheet: &Scoresheet) -> Vec<String> {
        let answered = || {
            sheet
                .replies()
                .values()
                .filter_map(Reply::completion)
                .count()
        };
        let servers = Vec::from_iter(self.earlier_servers.iter().map(ToString::to_string));
        let warnings = [
            self.accepts.cut_prompts.then(|| {
                match sheet
                    .replies()
                    .values()
                    .any(|it| matches!(it, Reply::ToCutPrompt(_)))
                {
                    true => "The server seemed to cut prompts, and this run was continued anyway."
                        .to_owned(),
                    false => "This run was told to accept replies to prompts that the server cuts."
                        .to_owned(),
                }
            }),
            (self.served_models.len() > 1).then(|| {
                format!(
                    "The server’s model changed within this run: it served {}.",
                    self.served_models.join(", then ")
                )
            }),
            self.refused_temperature.map(|it| {
                let without = pluralized(answered().saturating_sub(it.replies_with), "reply");
                let with = (it.replies_with > 0).then(|| {
                    format!(
                        " It took {} for {}.",
                        it.temperature,
                        pluralized(it.replies_with, "earlier reply")
                    )
                });
                format!(
                    "The server refused the temperature, so {without} came without it.{}",
                    with.unwrap_or_default()
                )
            }),
            (!servers.is_empty())
                .then(|| format!("Earlier replies came from {}.", servers.join(" and "))),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// Tokens and cost, for a run that asked a server. `later_prices` serve one that had none.
    pub fn spending(&self, sheet: &Scoresheet, later_prices: Option<Prices>) -> Option<String> {
        let (prices, (usage, uncounted)) = (
            self.source.endpoint()?.prices.or(later_prices),
            sheet.usage(),
        );
        let cost =
            prices.map(|it| format!(", which cost {} at your prices", cost_text(it.cost(usage))));
        let sentences = [
            (usage.total() > 0)
                .then(|| format!("{}{}.", usage.describe(), cost.unwrap_or_default())),
            (uncounted > 0).then(|| {
                format!(
                    "The server counted no tokens for {}.",
                    pluralized(uncounted, "reply")
                )
            }),
        ];
        Some(sentences.into_iter().flatten().join(" "))
    }
}
