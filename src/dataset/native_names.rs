//! The names under which native tool calling offers each platform's functions.

use indexmap::IndexMap;

use super::{Platform, SOLE_PLATFORM, Tool};
use crate::call::Value;

/// Providers allow 64, and a name that is taken needs room for a number.
const MAX_NAME_CHARACTERS: usize = 58;

/// Each name, with its platform and its tool.
pub fn native_names(platforms: &Value, tools: &Value) -> IndexMap<String, (String, Tool)> {
    let mut platforms = Vec::from_iter(
        Platform::read_all(platforms)
            .into_iter()
            .flatten()
            .map(|it| it.name),
    );
    platforms.extend(platforms.is_empty().then(|| SOLE_PLATFORM.to_owned()));
    let mut named = IndexMap::new();
    for tool in Tool::read_all(tools).unwrap_or_default() {
        for platform in tool
            .platform
            .clone()
            .map_or_else(|| platforms.clone(), |it| vec![it])
        {
            let stem = legal_name(&format!("{platform}__{}", tool.name));
            let mut names =
                std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            if let Some(name) = names.find(|it| !named.contains_key(it)) {
                named.insert(name, (platform, tool.clone()));
            }
        }
    }
    named
}

/// Gemini wants a letter or an underscore first.
pub fn legal_name(text: &str) -> String {
    let legal = text.chars().map(|it| {
        if it.is_ascii_alphanumeric() || it == '-' {
            it
        } else {
            '_'
        }
    });
    let prefix = (!text.starts_with(|it: char| it.is_ascii_alphabetic())).then_some('_');
    prefix
        .into_iter()
        .chain(legal)
        .take(MAX_NAME_CHARACTERS)
        .collect()
}
