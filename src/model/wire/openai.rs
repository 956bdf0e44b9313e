//! OpenAI's chat format, with each provider's exceptions.

use serde_json::{Value as Json, json};

use super::{Partial, provider};
use crate::model::quirks::Quirks;
use crate::model::{Dialect, Endpoint, Failure, FailureKind, Prompt, Usage};

pub fn body(endpoint: &Endpoint, prompt: &Prompt, quirks: Quirks) -> Json {
    let mut body = json!({
        "model": endpoint.model,
        "messages": [
            { "role": "system", "content": prompt.system },
            { "role": "user", "content": prompt.user },
        ],
    });
    if let Some(temperature) = endpoint.temperature {
        body["temperature"] = temperature.into();
    }
    if let Some(limit) = endpoint.token_limit {
        // OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
        let usually_new =
            endpoint.dialect == Dialect::Azure || matches!(provider(endpoint), "OpenAI" | "Azure");
        let name = if usually_new == quirks.renames_limit {
            "max_tokens"
        } else {
            "max_completion_tokens"
        };
        body[name] = limit.into();
    }
    if let Some(schema) = &prompt.reply_schema {
        // Strict mode refuses the free-form values of arguments, and replies are checked anyway.
        let format = json!({ "name": "reply", "schema": schema, "strict": false });
        body["response_format"] = json!({ "type": "json_schema", "json_schema": format });
    }
    if !prompt.tools.is_empty() {
        body["tools"] = prompt
            .tools
            .iter()
            .map(|it| json!({ "type": "function", "function": it }))
            .collect();
    }
    body
}

pub fn streaming_body(endpoint: &Endpoint, prompt: &Prompt, quirks: Quirks) -> Json {
    let mut body = body(endpoint, prompt, quirks);
    body["stream"] = true.into();
    body["stream_options"] = json!({ "include_usage": true });
    if provider(endpoint) == "OpenRouter" {
        // It would otherwise drop the middle of a long prompt for small models.
        body["plugins"] = json!([{ "id": "context-compression", "enabled": false }]);
    }
    body
}

/// Takes a chunk of a stream, or a whole reply.
pub fn read(chunk: &Json, is_whole: bool, reply: &mut Partial) -> Result<(), Failure> {
    let (choice, usage) = (&chunk["choices"][0], &chunk["usage"]);
    if let Some(prompt_tokens) = usage["prompt_tokens"].as_u64() {
        let cached = usage["prompt_tokens_details"]["cached_tokens"].as_u64();
        reply.completion.usage = Some(Usage {
            cache_read_tokens: cached
                .or(usage["prompt_cache_hit_tokens"].as_u64())
                .unwrap_or(0),
            ..Usage::new(
                prompt_tokens,
                usage["completion_tokens"].as_u64().unwrap_or(0),
            )
        });
    }
    let message = choice.get("delta").unwrap_or(&choice["message"]);
    reply.is_done |= is_whole && message.is_object();
    let reasoning = message["reasoning_content"]
        .as_str()
        .or(message["reasoning"].as_str());
    reply.completion.reasoning.extend(reasoning);
    reply.completion.text.extend(message["content"].as_str());
    let parts = message["content"].as_array().into_iter().flatten();
    reply
        .completion
        .text
        .extend(parts.filter_map(|part| part["text"].as_str()));
    for call in message["tool_calls"].as_array().into_iter().flatten() {
        let arguments = match &call["function"]["arguments"] {
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            parsed => parsed.to_string(),
        };
        reply.add_to_call(
            call["index"].as_u64(),
            call["function"]["name"].as_str().unwrap_or_default(),
            &arguments,
        );
    }

    match choice["finish_reason"].as_str() {
        None | Some("") => {}
        Some(reason @ ("error" | "insufficient_system_resource")) => {
            let message = format!("The server stopped the reply ({reason}).");
            return Err(Failure::new(FailureKind::Transient, message));
        }
        Some("content_filter") => return Err(Failure::filtered()),
        Some(reason) => {
            reply.has_finish_reason = true;
            reply.completion.is_cut_off |= reason == "length";
        }
    }
    Ok(())
}
