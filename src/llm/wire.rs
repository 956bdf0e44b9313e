//! Requests in OpenAI's chat format, with each provider's exceptions.

use serde_json::{Value as Json, json};

use super::{ApiKey, BaseUrl, Endpoint, HttpRequest, Preset, Prompt};

pub fn chat_request(endpoint: &Endpoint, key: Option<&ApiKey>, prompt: &Prompt) -> HttpRequest {
    let provider = provider(&endpoint.base_url);
    let mut body = json!({
        "model": endpoint.model,
        "messages": [
            { "role": "system", "content": prompt.system },
            { "role": "user", "content": prompt.user },
        ],
        "stream": true,
        "stream_options": { "include_usage": true },
    });
    if let Some(temperature) = endpoint.temperature {
        body["temperature"] = temperature.into();
    }
    if let Some(limit) = endpoint.token_limit {
        // OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
        let name = match provider {
            "OpenAI" | "Azure" => "max_completion_tokens",
            _ => "max_tokens",
        };
        body[name] = limit.into();
    }
    if let Some(schema) = &prompt.reply_schema {
        // Strict mode refuses the free-form values of arguments, and replies are checked anyway.
        let format = json!({ "name": "reply", "schema": schema, "strict": false });
        body["response_format"] = json!({ "type": "json_schema", "json_schema": format });
    }
    if provider == "OpenRouter" {
        // It would otherwise drop the middle of a long prompt for small models.
        body["plugins"] = json!([{ "id": "context-compression", "enabled": false }]);
    }
    let mut headers = headers(&endpoint.base_url, key);
    headers.push(("Content-Type", "application/json".to_owned()));
    HttpRequest {
        url: endpoint.base_url.join("chat/completions"),
        headers,
        body: Some(body.to_string()),
    }
}

pub fn models_request(base_url: &BaseUrl, key: Option<&ApiKey>) -> HttpRequest {
    HttpRequest {
        url: base_url.join("models"),
        headers: headers(base_url, key),
        body: None,
    }
}

/// `None` if the body is no list of models.
pub fn model_names(body: &str) -> Option<Vec<String>> {
    let json: Json = serde_json::from_str(body).ok()?;
    // Ollama with no models sends null.
    let models = json.get("data")?.as_array().into_iter().flatten();
    let mut names: Vec<_> = models
        .filter_map(|it| Some(it["id"].as_str()?.to_owned()))
        .collect();
    names.sort_unstable();
    Some(names)
}

/// Any header beyond these fails the CORS preflight of Gemini and Ollama.
fn headers(base_url: &BaseUrl, key: Option<&ApiKey>) -> Vec<(&'static str, String)> {
    let secret = key.and_then(|it| it.reveal_to(base_url));
    let mut headers = Vec::from_iter(secret.map(|it| ("Authorization", format!("Bearer {it}"))));
    if provider(base_url) == "Anthropic" {
        headers.extend(secret.map(|it| ("x-api-key", it.to_owned())));
        headers.push(("anthropic-version", "2023-06-01".to_owned()));
        headers.push((
            "anthropic-dangerous-direct-browser-access",
            "true".to_owned(),
        ));
    }
    headers
}

fn provider(base_url: &BaseUrl) -> &'static str {
    Preset::of(base_url).map_or("", |preset| preset.name)
}
