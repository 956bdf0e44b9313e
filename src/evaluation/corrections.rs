//! The corrections that replies, or a typed call, would make to a reference.

use super::side_by_side;
use crate::call::read_offered;
use crate::dataset::{Correction, Dataset};

/// One for each value, or absence, that a reply has and the reference does not accept, in the
/// order of the replies.
pub fn acceptable_values(dataset: &Dataset, sample: usize, replies: &[&str]) -> Vec<Correction> {
    let mut corrections = Vec::new();
    let rows = replies
        .iter()
        .flat_map(|it| side_by_side(dataset, &dataset.samples[sample], &[it]));
    for row in rows {
        let Some(parameter) = &row.parameter else {
            continue;
        };
        for given in row.given.into_iter().flatten().filter(|it| !it.is_right) {
            let own = Correction::accepting(dataset, sample, row.call - 1, parameter, given.value);
            corrections.extend(own.filter(|it| !corrections.contains(it)));
        }
    }
    corrections
}

/// Makes `text` the reference, or says why it cannot be.
pub fn typed_reference(dataset: &Dataset, sample: usize, text: &str) -> Result<Correction, String> {
    let own = &dataset.samples[sample];
    let (platforms, tools) = (
        dataset.part(own.platforms).platform_names(),
        dataset.tools(own).unwrap_or_default(),
    );
    let names = || {
        let parameters = tools
            .iter()
            .flat_map(|it| &it.parameters)
            .map(|it| &it.name);
        tools
            .iter()
            .map(|it| &it.name)
            .chain(parameters)
            .cloned()
            .collect()
    };
    let reading = read_offered(
        text,
        &Vec::from_iter(platforms.iter().map(String::as_str)),
        names,
    )
    .map_err(|error| format!("This is no call: {error}."))?;
    let (invocation, platform) = (
        &reading.invocation,
        reading.invocation.platform.to_plain_text(),
    );
    if !reading.stray_calls.is_empty() || invocation.calls.is_empty() {
        return Err("A reference has one platform, and at least one call.".to_owned());
    }
    if platform != own.answer.platform && !platforms.contains(&platform) {
        return Err(format!("This sample offers no platform “{platform}”."));
    }
    for call in &invocation.calls {
        let is_known = own
            .answer
            .calls
            .iter()
            .any(|it| it.function == call.function)
            || tools
                .iter()
                .any(|it| it.name == call.function && it.is_offered_by(&platform));
        if !is_known {
            return Err(format!(
                "{platform} offers no function “{}”.",
                call.function
            ));
        }
    }
    for call in &invocation.calls {
        let declared = Vec::from_iter(
            tools
                .iter()
                .filter(|it| it.name == call.function)
                .flat_map(|it| &it.parameters)
                .map(|it| &it.name),
        );
        let is_known = |name: &&String| {
            declared.contains(name)
                || own
                    .answer
                    .calls
                    .iter()
                    .any(|it| it.parameters.contains_key(*name))
        };
        if let Some(name) = call
            .arguments
            .keys()
            .find(|it| !declared.is_empty() && !is_known(it))
        {
            return Err(format!("{} has no parameter “{name}”.", call.function));
        }
    }
    Correction::replacing(dataset, sample, invocation)
        .ok_or("The reference says this already.".to_owned())
}
