//! "Test connection": telling apart the ways in which an endpoint can fail.

use super::{Clock, Endpoint, Failure, FailureKind, LiveModel, Prompt, Transport};

/// Keeps the test's cost near nothing.
const TEST_TOKEN_LIMIT: u32 = 16;
const LOCAL_NETWORK_ADVICE: &str = " This is a private address. Chrome reaches it only if you allow this site to access your local network or this device: answer its prompt, or change that in the site’s settings. Safari never allows it.";

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub is_working: bool,
    pub finding: &'static str,
    pub advice: String,
    /// What the server said, if anything.
    pub detail: Option<String>,
    pub models: Vec<String>,
}

impl<H: Transport + Clock + Clone> LiveModel<H> {
    /// Lists the models and, if one is chosen, asks it a tiny question. The list alone proves
    /// little, since some servers give it to any key.
    pub async fn test_connection(&self) -> Diagnosis {
        let listed = self.list_models().await;
        let models = listed.clone().unwrap_or_default();
        let outcome = match listed {
            // OpenAI's 401 is readable on the list, but hidden by CORS on a chat request.
            Err(failure) if failure.kind == FailureKind::Unauthorised => {
                self.ask_briefly().await.or(Err(failure))
            }
            listed if self.endpoint.model.is_empty() => listed.map(drop),
            _ => self.ask_briefly().await,
        };
        let (finding, advice) = match &outcome {
            Ok(()) if self.endpoint.model.is_empty() => (
                "The server answers",
                "Now choose a model, and test again.".to_owned(),
            ),
            Ok(()) => ("Connected", format!("{} answered.", self.endpoint.model)),
            Err(failure) => self.explain(failure, &models).await,
        };
        Diagnosis {
            is_working: outcome.is_ok(),
            finding,
            advice,
            detail: (outcome.err())
                .filter(|failure| failure.kind != FailureKind::Network)
                .map(|failure| failure.message),
            models,
        }
    }

    async fn ask_briefly(&self) -> Result<(), Failure> {
        let endpoint = Endpoint {
            token_limit: Some(TEST_TOKEN_LIMIT),
            ..self.endpoint.clone()
        };
        let brief = Self::new(endpoint, self.key.clone(), self.host.clone());
        let prompt = Prompt::new("This is a connection test.", "Say OK.");
        brief.stream(&prompt, |_| {}).await.map(drop)
    }

    async fn explain(&self, failure: &Failure, models: &[String]) -> (&'static str, String) {
        let is_unlisted = !models.is_empty() && !models.contains(&self.endpoint.model);
        let names_model = failure.message.to_lowercase().contains("model");
        let (finding, advice) = match failure.kind {
            FailureKind::Network => return self.explain_silence().await,
            FailureKind::Unauthorised if self.key.is_none() => (
                "The server wants a key",
                "Enter your key for this provider.",
            ),
            FailureKind::Unauthorised => (
                "Wrong key",
                "Check that the key is whole, still valid and for this provider.",
            ),
            FailureKind::NotFound | FailureKind::Rejected
                if is_unlisted
                    || (names_model
                        && failure.kind == FailureKind::NotFound
                        && !self.endpoint.model.is_empty()) =>
            {
                (
                    "Wrong model",
                    "The server has no model of that name. Pick one from its list.",
                )
            }
            FailureKind::NotFound => (
                "No such API at this URL",
                "Check the base URL, which usually ends in /v1, and the dialect.",
            ),
            FailureKind::Redirected => (
                "The server redirects to another address",
                "Enter the address that it redirects to as the base URL.",
            ),
            FailureKind::OutOfCredit => {
                ("Out of credit", "Add credit or raise the spending limit.")
            }
            FailureKind::RateLimited => ("Rate limited", "Wait a minute, then test again."),
            FailureKind::Rejected | FailureKind::BadSetting => (
                "The server refused the request",
                "If it names a setting, change that setting or leave it empty.",
            ),
            FailureKind::Transient | FailureKind::MalformedCall => (
                "The server failed to answer",
                "Try again. A local model may need a longer timeout while it loads.",
            ),
        };
        (finding, advice.to_owned())
    }

    async fn explain_silence(&self) -> (&'static str, String) {
        let (base_url, origin) = (
            &self.endpoint.base_url,
            self.host.origin().unwrap_or_default(),
        );
        let is_secure_page = origin.starts_with("https:");
        if self
            .in_time(self.host.is_reachable(&base_url.join("models")))
            .await
            == Ok(true)
        {
            let advice = base_url.cors_advice(&origin);
            return (
                "Blocked by CORS",
                format!("The server is up, but not open to this page. {advice}"),
            );
        }
        if is_secure_page && base_url.is_plain_http() && !base_url.is_loopback() {
            let mut advice = "An https page may not call a plain http address. Use https, or reach the server through localhost.".to_owned();
            advice.extend(base_url.is_private().then_some(LOCAL_NETWORK_ADVICE));
            return ("Blocked as mixed content", advice);
        }
        let mut advice = format!(
            "Nothing answers at {}. Check that the server is running, and the address and port.",
            base_url.host()
        );
        if base_url.is_of("llama.cpp") {
            advice.push_str(" llama.cpp listens on port 8080 or, in recent builds, 9931.");
        }
        advice.extend((is_secure_page && base_url.is_private()).then_some(LOCAL_NETWORK_ADVICE));
        ("The server is unreachable", advice)
    }
}
