//! What a probe changed, found by laying it beside its original.

use std::iter::zip;

use crate::call::Value;
use crate::dataset::{Dataset, ProbeKind, Profile, Sample};

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// A field's name, "Query", "History" or "Platform".
    pub place: String,
    /// Before and after. `None` where it is absent.
    pub texts: [Option<String>; 2],
}

/// The parameters whose right value the probe changes or withholds.
pub fn changed_parameters(original: &Sample, probe: &Sample) -> Vec<String> {
    let mut names = probe.ask_for.clone();
    for (before, after) in zip(&original.answer.calls, &probe.answer.calls) {
        for (name, accepted) in &after.parameters {
            if before.parameters.get(name) != Some(accepted) && !names.contains(name) {
                names.push(name.clone());
            }
        }
    }
    names
}

/// The original comes first. Order is no difference.
pub fn differences(pair: [(&Dataset, &Sample); 2]) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut note = |place: &str, texts: [Option<&String>; 2]| {
        if texts[0] != texts[1] {
            found.push(Difference {
                place: place.to_owned(),
                texts: texts.map(Option::<&String>::cloned),
            });
        }
    };
    note("Query", pair.map(|(_, it)| Some(&it.query)));
    let is_renamed = pair[1]
        .1
        .probe
        .is_some_and(|it| it.kind == ProbeKind::RenamedPlatforms);
    if is_renamed {
        let [before, after] = pair.map(|(dataset, it)| dataset.part(it.platforms).platform_names());
        zip(before, after)
            .for_each(|(before, after)| note("Platform", [Some(before), Some(after)]));
    }
    let [before, after] = pair.map(|(dataset, it)| entries(&dataset.part(it.profile).value()));
    let mut gained = Vec::from_iter(after.iter().filter(|it| !before.contains(it)));
    for (place, text) in before.iter().filter(|it| !after.contains(it)) {
        let successor = gained.iter().position(|(own, _)| own == place);
        note(
            place,
            [Some(text), successor.map(|it| &gained.remove(it).1)],
        );
    }
    gained
        .into_iter()
        .for_each(|(place, text)| note(place, [None, Some(text)]));
    found
}

fn entries(written: &Value) -> Vec<(String, String)> {
    let Some(profile) = Profile::read(written).map(Profile::with_one_section) else {
        return vec![("Profile".to_owned(), written.to_plain_text())];
    };
    let features = profile
        .features()
        .into_iter()
        .filter(|it| it.value.scalars() == [it.value]);
    let history = profile
        .history
        .iter()
        .map(|it| ("History".to_owned(), it.action.clone()));
    features
        .map(|it| (it.name, it.value.to_plain_text()))
        .chain(history)
        .collect()
}
