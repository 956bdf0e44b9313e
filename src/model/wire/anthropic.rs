//! Anthropic's Messages API.

use serde_json::{Value as Json, json};

use super::Partial;
use crate::model::{Endpoint, Failure, Prompt, Usage};

/// The API requires a limit.
const DEFAULT_TOKEN_LIMIT: u32 = 8_192;

pub fn body(endpoint: &Endpoint, prompt: &Prompt) -> Json {
    // One mark after what all prompts share, and one after what a person's prompts share.
    let (shared, own) = prompt
        .system
        .split_at_checked(prompt.shared_length)
        .unwrap_or(("", &prompt.system));
    let blocks = [shared, own].into_iter().filter(|it| !it.trim().is_empty());
    let blocks = blocks.map(
        |text| json!({ "type": "text", "text": text, "cache_control": { "type": "ephemeral" } }),
    );
    let mut body = json!({
        "model": endpoint.model,
        "max_tokens": endpoint.token_limit.unwrap_or(DEFAULT_TOKEN_LIMIT),
        "system": Json::from_iter(blocks),
        "messages": [{ "role": "user", "content": prompt.user }],
        "stream": true,
    });
    if let Some(temperature) = endpoint.temperature {
        body["temperature"] = temperature.into();
    }
    if let Some(schema) = &prompt.reply_schema {
        body["output_config"] = json!({ "format": { "type": "json_schema", "schema": schema } });
    }
    if !prompt.tools.is_empty() {
        let tools = prompt.tools.iter();
        body["tools"] = tools.map(|it| json!({ "name": it.name, "description": it.description, "input_schema": it.parameters })).collect();
    }
    body
}

pub fn is_own(event: &Json) -> bool {
    event["type"].is_string() && event.get("choices").is_none()
}

/// Takes an event of a stream, or a whole message.
pub fn read(event: &Json, reply: &mut Partial) -> Result<(), Failure> {
    let number = event["index"].as_u64();
    match event["type"].as_str().unwrap_or_default() {
        "message_start" => read_usage(&event["message"]["usage"], reply),
        "content_block_start" => read_content(&event["content_block"], number, reply),
        "content_block_delta" => read_content(&event["delta"], number, reply),
        "message_delta" => return read_ending(&event["delta"], &event["usage"], reply),
        "message_stop" => reply.is_done = true,
        "message" => {
            let blocks = event["content"].as_array().into_iter().flatten();
            blocks
                .zip(0..)
                .for_each(|(block, number)| read_content(block, Some(number), reply));
            reply.is_done = true;
            return read_ending(event, &event["usage"], reply);
        }
        _ => {}
    }
    Ok(())
}

fn read_content(block: &Json, number: Option<u64>, reply: &mut Partial) {
    reply.completion.text.extend(block["text"].as_str());
    reply
        .completion
        .reasoning
        .extend(block["thinking"].as_str());
    if let Some(piece) = block["partial_json"].as_str() {
        reply.add_to_call(number, "", piece);
    } else if block["type"] == "tool_use" {
        // In a stream the input starts empty, and follows in pieces.
        let input = block["input"].as_object().filter(|it| !it.is_empty());
        let input = input.map(|it| json!(it).to_string()).unwrap_or_default();
        reply.add_to_call(number, block["name"].as_str().unwrap_or_default(), &input);
    }
}

fn read_ending(ending: &Json, usage: &Json, reply: &mut Partial) -> Result<(), Failure> {
    read_usage(usage, reply);
    match ending["stop_reason"].as_str() {
        None => {}
        Some("refusal") => return Err(Failure::filtered()),
        Some(reason) => {
            reply.has_finish_reason = true;
            reply.completion.is_cut_off =
                matches!(reason, "max_tokens" | "model_context_window_exceeded");
        }
    }
    Ok(())
}

/// Counts are totals so far, and `input_tokens` leaves out the cache's.
fn read_usage(counts: &Json, reply: &mut Partial) {
    if !counts.is_object() {
        return;
    }
    let earlier = reply.completion.usage.unwrap_or_default();
    let count = |name: &str, earlier: u64| counts[name].as_u64().unwrap_or(earlier);
    let (read, written) = (earlier.cache_read_tokens, earlier.cache_write_tokens);
    let plain = count(
        "input_tokens",
        earlier
            .prompt_tokens
            .saturating_sub(read)
            .saturating_sub(written),
    );
    let (read, written) = (
        count("cache_read_input_tokens", read),
        count("cache_creation_input_tokens", written),
    );
    reply.completion.usage = Some(Usage {
        prompt_tokens: plain.saturating_add(read).saturating_add(written),
        completion_tokens: count("output_tokens", earlier.completion_tokens),
        cache_read_tokens: read,
        cache_write_tokens: written,
    });
}
