//! The flags that name a model, and the key from the environment.

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ptool_studio::host::native::Native;
use ptool_studio::model::{
    ApiKey, BaseUrl, DIALECTS, Dialect, Endpoint, EndpointForm, ModelAccess, ModelSpec, Provider,
};

pub const KEY_VARIABLE: &str = "PTOOL_API_KEY";

/// A flag that is left out keeps the value that the job has.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Model")]
pub struct EndpointFlags {
    /// Such as http://localhost:8000/v1. The key in PTOOL_API_KEY goes only here.
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Its name on that server.
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The server's API format. By default that of the provider at the URL, or else OpenAI's.
    #[arg(long, value_parser = dialect_parser())]
    dialect: Option<Dialect>,
    /// From 0 to 2. By default none is sent.
    #[arg(long, value_name = "T")]
    temperature: Option<String>,
    /// Use the PTBench paper's settings (temperature 0.1, 128 tokens).
    #[arg(long)]
    authors_settings: bool,
    /// The most tokens in a reply.
    #[arg(long, value_name = "N")]
    token_limit: Option<String>,
    /// Such as none, low or high.
    #[arg(long, value_name = "EFFORT")]
    reasoning_effort: Option<String>,
    /// For the model's sampling.
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    /// A JSON object to merge into every request.
    #[arg(long, value_name = "JSON")]
    extra_body: Option<String>,
    /// Requests at a time. 4 by default.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_000))]
    concurrency: Option<u16>,
    /// How long the server may stay silent. 120 by default.
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<String>,
    /// No limit by default.
    #[arg(long, value_name = "N")]
    requests_per_minute: Option<String>,
    /// For a million prompt tokens.
    #[arg(long, value_name = "PRICE")]
    prompt_price: Option<String>,
    /// For a million cached prompt tokens.
    #[arg(long, value_name = "PRICE")]
    cached_price: Option<String>,
    /// For a million reply tokens.
    #[arg(long, value_name = "PRICE")]
    reply_price: Option<String>,
}

fn dialect_parser() -> impl TypedValueParser<Value = Dialect> {
    let name = |dialect: &Dialect| dialect.key().replace('_', "");
    PossibleValuesParser::new(DIALECTS.iter().map(name)).map(move |typed| {
        DIALECTS
            .iter()
            .copied()
            .find(|it| name(it) == typed)
            .unwrap_or_default()
    })
}

impl EndpointFlags {
    pub fn with_paper_settings(&self) -> Self {
        Self {
            authors_settings: true,
            ..self.clone()
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A run file can name any server, so the key is only for one that the user has typed.
    pub fn access(&self) -> Result<ModelAccess<Native>> {
        let mut access = ModelAccess::new(Native::new()?);
        if let (Some(url), Ok(secret)) = (&self.base_url, std::env::var(KEY_VARIABLE)) {
            access
                .keys
                .extend(ApiKey::new(&secret, &BaseUrl::parse(url)?)?);
        }
        Ok(access)
    }

    /// The job's `own` model, if it has one, with the flags laid over it.
    pub fn spec(&self, own: Option<ModelSpec>, access: &ModelAccess<Native>) -> Result<ModelSpec> {
        match own {
            Some(own) if self.is_empty() => Ok(own),
            own => Ok(access.spec_of(
                self.endpoint(own.as_ref().and_then(ModelSpec::endpoint))?,
                own.as_ref(),
            )),
        }
    }

    fn endpoint(&self, own: Option<&Endpoint>) -> Result<Endpoint> {
        let mut form = match (own, &self.base_url, &self.model) {
            (Some(own), ..) => EndpointForm {
                concurrency: "1".to_owned(),
                ..own.into()
            },
            (None, Some(url), Some(_)) => EndpointForm {
                dialect: Provider::of(&BaseUrl::parse(url)?)
                    .map(Provider::dialect)
                    .unwrap_or_default(),
                ..EndpointForm::default()
            },
            _ => bail!("name a model with --base-url and --model"),
        };
        form.dialect = self.dialect.unwrap_or(form.dialect);
        if self.authors_settings {
            form.take_paper_settings();
        }
        lay_over([
            (&self.base_url, &mut form.base_url),
            (&self.model, &mut form.model),
            (&self.temperature, &mut form.temperature),
            (&self.token_limit, &mut form.token_limit),
            (&self.reasoning_effort, &mut form.reasoning_effort),
            (&self.seed, &mut form.seed),
            (&self.extra_body, &mut form.extra_body),
            (&self.timeout, &mut form.timeout_seconds),
            (&self.requests_per_minute, &mut form.requests_per_minute),
            (&self.prompt_price, &mut form.prompt_price),
            (&self.cached_price, &mut form.cached_price),
            (&self.reply_price, &mut form.reply_price),
        ]);
        let endpoint = form.read()?;
        // A terminal can have more requests under way than the page's form allows.
        let concurrency = self
            .concurrency
            .map(usize::from)
            .or(own.map(|it| it.concurrency));
        Ok(Endpoint {
            concurrency: concurrency.unwrap_or(endpoint.concurrency),
            ..endpoint
        })
    }
}

/// Types each flag that was given into its field of a form.
pub fn lay_over<const N: usize>(fields: [(&Option<String>, &mut String); N]) {
    for (flag, field) in fields {
        flag.iter().for_each(|typed| field.clone_from(typed));
    }
}
