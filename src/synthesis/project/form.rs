//! A job's settings as typed.

use super::{Cap, Plan};
use crate::synthesis::domain::Topic;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobForm {
    /// One a line, or divided by commas.
    pub scenarios: String,
    pub language: String,
    pub platforms: String,
    pub groups: String,
    pub apis: String,
    pub layers: String,
    pub history_items: String,
    pub queries: String,
    pub held_out: String,
    pub test_percent: String,
    pub seed: String,
}

impl From<Plan> for JobForm {
    fn from(plan: Plan) -> Self {
        Self {
            scenarios: Vec::from_iter(plan.scenarios.into_iter().map(|it| it.name)).join(", "),
            language: plan.language,
            platforms: plan.platforms.to_string(),
            groups: plan.groups.to_string(),
            apis: plan.apis.to_string(),
            layers: Vec::from_iter(plan.layers.iter().map(usize::to_string)).join(", "),
            history_items: plan.history_items.to_string(),
            queries: plan.queries.to_string(),
            held_out: plan.held_out.to_string(),
            test_percent: plan.test_percent.to_string(),
            seed: plan.seed.to_string(),
        }
    }
}

impl JobForm {
    /// `given` takes the place of the typed scenarios.
    pub fn read(&self, given: Option<Vec<Topic>>) -> Result<Plan, String> {
        let names = self
            .scenarios
            .split(['\n', ',', '，', '、'])
            .filter(|it| !it.trim().is_empty());
        let layers = self
            .layers
            .split([',', '，', ' ', '×', 'x', '*'])
            .filter(|it| !it.is_empty());
        let plan = Plan {
            scenarios: given.unwrap_or_else(|| names.map(Topic::named).collect()),
            language: self.language.trim().to_owned(),
            platforms: whole("Platforms", &self.platforms)?,
            groups: whole("Groups", &self.groups)?,
            apis: whole("APIs a group", &self.apis)?,
            layers: layers
                .map(|it| whole("Each k", it))
                .collect::<Result<_, _>>()?,
            history_items: whole("History items", &self.history_items)?,
            queries: whole("Queries a person", &self.queries)?,
            held_out: whole("Held-out people", &self.held_out)?,
            test_percent: whole("The test share", &self.test_percent)?,
            seed: whole("The seed", &self.seed)?,
        };
        plan.check().map(|()| plan)
    }
}

impl Cap {
    /// An empty field is no cap.
    pub fn read(requests: &str, tokens: &str) -> Result<Self, String> {
        let optional = |setting, typed: &str| {
            let number =
                (!typed.trim().is_empty()).then(|| whole(setting, &typed.replace([',', ' '], "")));
            number.transpose().map(|it| it.map(|number| number as u64))
        };
        Ok(Self {
            requests: optional("The request cap", requests)?,
            tokens: optional("The token cap", tokens)?,
        })
    }

    /// Room for asking again now and then, but not for a model that is always wrong.
    pub fn usual(estimated_requests: usize) -> Self {
        Self {
            requests: Some(estimated_requests as u64 * 3 / 2),
            tokens: None,
        }
    }
}

fn whole(setting: &str, typed: &str) -> Result<usize, String> {
    let number = typed.trim().parse::<u32>().map(|it| it as usize);
    number.map_err(|_| format!("{setting} must be a whole number."))
}
