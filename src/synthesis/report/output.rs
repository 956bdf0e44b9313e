//! The accepted samples as a dataset like any other.

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value as Json, json};

use crate::dataset::{Background, Builder, Dataset, Fields, Origin, PersonBackground, Record};
use crate::probe::with_other_actions;
use crate::synthesis::domain::{ArgumentSource, Digest, FeatureNode, Item};
use crate::synthesis::pipeline::Pipeline;

impl Pipeline {
    /// `None` while no sample is accepted.
    pub fn dataset(&self) -> Option<Dataset> {
        let (splits, mut builder) = (self.splits(), Builder::default());
        let mut accepted = Vec::from_iter(self.accepted());
        accepted.sort_by_key(|(_, it, _)| splits.get(&it.id));
        let (background, mut content) = (self.background()?, Digest::default());
        for (pair, candidate, draft) in accepted {
            let view = pair.view(candidate);
            let mut small = json!({
                "query": draft.query,
                "answer": draft.answer_json(),
                "query_params": draft.parameters_from(ArgumentSource::Query),
                "profile_params": draft.parameters_from(ArgumentSource::Profile),
                "split": splits.get(&candidate.id)?.name(),
                "scenario": view.scenario.name(),
                "user_id": pair.role.person.made.name(),
            });
            if let Some(cue) = candidate.cue {
                small["platform_cue"] = cue.key().into();
            }
            if self.project().is_cued() {
                small["derived_params"] = json!(draft.parameters_from(ArgumentSource::Derived));
            }
            let small = small.to_string();
            let shared = [
                ("user_profile", view.profile),
                ("platforms", &view.scenario.platforms_json),
                ("tools", &view.toolkit.json),
            ];
            let mut fields: Fields<'_> = serde_json::from_str(&small).ok()?;
            for (key, text) in shared {
                let json: &RawValue = serde_json::from_str(text.as_str()).ok()?;
                fields.insert(key.to_owned(), json);
            }
            // An answer nested too deeply to load is the only kind that can fail here.
            if let Ok(record) = Record::read(&fields) {
                builder.add(record);
            }
            content = content
                .child(&small)
                .with(shared.map(|(_, text)| text.digest()));
        }
        let content = content.child(background.feature_tree.get());
        builder.keep_file("synthesis", "train", &content.to_string());
        let mut name = self.project().name.clone();
        if !self.project().is_replay {
            name += " (synthesized)";
        }
        let dataset = builder.finish_with(name, Origin::Synthesized, &background)?;
        Some(with_other_actions(dataset, self.project().action_shares))
    }

    fn background(&self) -> Option<Background> {
        let people = self.people().iter().map(|person| {
            let pairs = self.pairs().iter().filter(|it| it.role.person.made.id == person.made.id);
            let history: Map<_, _> = pairs.filter_map(|it| Some((it.role.scenario.name().to_owned(), json!(it.history.as_ref().filter(|it| !it.is_empty())?)))).collect();
            Some(PersonBackground {
                name: person.made.name(),
                implicit_features: to_raw_value(&person.made.implicit_features).ok()?,
                whole_profile: to_raw_value(&json!({ "basic_features": person.made.basic_features, "user_history": history })).ok()?,
            })
        });
        let groups: Json = self
            .scenarios()
            .iter()
            .map(|it| (it.name(), it.groups_json()))
            .collect();
        let features = Json::from_iter(self.features().iter().map(FeatureNode::to_json));
        Some(Background {
            api_groups: to_raw_value(&groups).ok()?,
            feature_tree: to_raw_value(&json!({ "name": "User", "children": features })).ok()?,
            people: people.collect::<Option<_>>()?,
        })
    }
}
