//! Stage 1: scenarios expand, depth first, into platforms, functional groups and APIs.

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::call::is_plain_name;
use crate::dataset::Platform;
use crate::synthesis::domain::api::{Function, Heading, MAX_NAME, MAX_SENTENCE};
use crate::synthesis::domain::item::{Item, ItemOrigin, Made, check_text, made, names};
use crate::synthesis::domain::scenario::{ApiGroup, Scenario};
use crate::synthesis::domain::schema;
use crate::synthesis::domain::text::Text;
use crate::synthesis::domain::topic::{GivenTools, Topic};
use crate::synthesis::engine::list::{Order, listed};
use crate::synthesis::engine::planner::{Planner, UnitSpec};
use crate::synthesis::project::stage::Step;

const TYPES: [&str; 5] = ["string", "integer", "number", "boolean", "array"];
const MAX_CHARACTERISTICS: usize = 8;
const MAX_PARAMETERS: usize = 12;

#[derive(Deserialize)]
struct PlatformsReply {
    platforms: Vec<WrittenPlatform>,
}

#[derive(Deserialize)]
struct WrittenPlatform {
    name: String,
    characteristics: Vec<Characteristic>,
}

#[derive(Deserialize)]
struct Characteristic {
    name: String,
    value: String,
}

#[derive(Deserialize)]
struct GroupsReply {
    groups: Vec<Heading>,
}

#[derive(Deserialize)]
struct FunctionsReply {
    functions: Vec<WrittenFunction>,
}

#[derive(Deserialize)]
struct WrittenFunction {
    name: String,
    description: String,
    parameters: Vec<WrittenParameter>,
}

#[derive(Deserialize)]
struct WrittenParameter {
    name: String,
    r#type: String,
    description: String,
    #[serde(default)]
    choices: Vec<Json>,
    required: bool,
}

impl Planner<'_> {
    pub fn scenarios(&mut self) -> Vec<Scenario> {
        let (list, plan) = (self.project.root(), &self.project.plan);
        let planned = made(list, plan.scenarios.clone(), &ItemOrigin::default());
        let ids: Vec<_> = planned.iter().map(|it| it.id).collect();
        let topics = self.edited(list, planned);
        let all = names(&topics);
        let expand = |topic: Made<Topic>| {
            let place = ids.iter().position(|id| *id == topic.id);
            let (platforms, groups) = match &topic.given {
                Some(given) => self.given(&topic, given),
                None => self.expand(&topic, &all),
            };
            Scenario::new(topic, place, platforms, groups)
        };
        topics.into_iter().map(expand).collect()
    }

    fn given(
        &self,
        topic: &Made<Topic>,
        given: &GivenTools,
    ) -> (Vec<Made<Platform>>, Vec<ApiGroup>) {
        let by_user = ItemOrigin::default();
        let list = Scenario::platform_list(topic.id);
        let platforms = self.edited(list, made(list, given.platforms.clone(), &by_user));
        let heading = Heading {
            name: "Functions".to_owned(),
            description: "As given.".to_owned(),
        };
        let list = Scenario::group_list(topic.id);
        let groups = self
            .edited(list, made(list, vec![heading], &by_user))
            .into_iter()
            .map(|heading| {
                let functions = if heading.id == list.child("Functions") {
                    given.functions.clone()
                } else {
                    Vec::new()
                };
                let list = ApiGroup::function_list(heading.id);
                ApiGroup {
                    functions: self.edited(list, made(list, functions, &by_user)),
                    heading,
                }
            });
        (platforms, groups.collect())
    }

    fn expand(
        &mut self,
        topic: &Made<Topic>,
        all: &[String],
    ) -> (Vec<Made<Platform>>, Vec<ApiGroup>) {
        let (plan, mark) = (&self.project.plan, self.units.len());
        let order = Order {
            slot: Scenario::platform_list(topic.id),
            count: plan.platforms,
            taken: &[],
        };
        let platforms = self.list(&order, |planner, order| {
            planner.ask_platforms(topic, all, order)
        });
        if platforms.is_empty() {
            return (platforms, Vec::new());
        }
        // The rivals share their functions, so those outlast an edit to any one of them.
        let rivals = (
            "platforms",
            Text::from(json!(Vec::from_iter(platforms.iter().map(|it| &it.value)))),
        );
        let order = Order {
            slot: Scenario::group_list(topic.id),
            count: plan.groups,
            taken: &[],
        };
        let must_wait = self.is_open_since(mark);
        let headings = self.list(&order, |planner, order| {
            let mut question = planner.question(
                Step::Groups,
                topic,
                order,
                must_wait,
                groups_schema(order.count),
            );
            question.context.push(rivals.clone());
            planner.ask(question, |reply: GroupsReply, flaws| {
                flaws.sift(
                    reply.groups.into_iter().map(Item::checked),
                    Item::name,
                    order.taken,
                    order.count,
                )
            })
        });
        let siblings = ("groups", listed(&names(&headings)));
        let (mut groups, mut taken, mut parameters) = (Vec::new(), Vec::new(), IndexSet::new());
        for heading in headings {
            let order = Order {
                slot: ApiGroup::function_list(heading.id),
                count: plan.apis,
                taken: &taken,
            };
            let must_wait = self.is_open_since(mark);
            let in_use = (
                "parameters",
                listed(&Vec::from_iter(parameters.iter().cloned())),
            );
            let functions = self.list(&order, |planner, order| {
                let mut question = planner.question(
                    Step::Apis,
                    topic,
                    order,
                    must_wait,
                    functions_schema(order.count),
                );
                question.subject = format!("{}, {}", topic.name, heading.name).into();
                question.inputs.push((
                    "group",
                    format!("{}: {}", heading.name, heading.description).into(),
                ));
                question
                    .context
                    .extend([rivals.clone(), siblings.clone(), in_use.clone()]);
                planner.ask(question, |reply: FunctionsReply, flaws| {
                    let functions = reply.functions.into_iter().map(WrittenFunction::read);
                    flaws.sift(functions, Item::name, order.taken, order.count)
                })
            });
            taken.extend(names(&functions));
            parameters.extend(
                functions
                    .iter()
                    .filter_map(|it| it.tool())
                    .flat_map(|it| it.parameters)
                    .map(|it| it.name),
            );
            groups.push(ApiGroup { heading, functions });
        }
        (platforms, groups)
    }

    fn ask_platforms(
        &mut self,
        topic: &Topic,
        all: &[String],
        order: &Order<'_>,
    ) -> Option<Vec<Platform>> {
        let others: Vec<String> = all
            .iter()
            .filter(|it| **it != topic.name)
            .cloned()
            .collect();
        let mut question = self.question(
            Step::Platforms,
            topic,
            order,
            false,
            platforms_schema(order.count),
        );
        question.context.push(("other_scenarios", listed(&others)));
        self.ask(question, |reply: PlatformsReply, flaws| {
            let rivals = flaws.sift(
                reply.platforms.into_iter().map(WrittenPlatform::read),
                Item::name,
                order.taken,
                order.count,
            )?;
            for (index, rival) in rivals.iter().enumerate() {
                if rivals[..index]
                    .iter()
                    .any(|it| it.characteristics == rival.characteristics)
                {
                    return Err(format!("{} does not differ from a rival", rival.name));
                }
            }
            Ok(rivals)
        })
    }

    fn question(
        &self,
        step: Step,
        topic: &Topic,
        order: &Order<'_>,
        must_wait: bool,
        schema: Json,
    ) -> UnitSpec {
        UnitSpec {
            step,
            subject: topic.name.as_str().into(),
            slot: order.slot,
            inputs: vec![
                ("scenario", (&topic.name).into()),
                ("count", order.count.into()),
                self.language(),
            ],
            context: vec![("taken", listed(order.taken))],
            schema: schema.into(),
            must_wait,
        }
    }
}

fn platforms_schema(count: usize) -> Json {
    let characteristic = schema::object([("name", schema::text()), ("value", schema::text())]);
    let platform = schema::object([
        ("name", schema::text()),
        ("characteristics", schema::list(characteristic)),
    ]);
    schema::batch("platforms", count, platform)
}

fn groups_schema(count: usize) -> Json {
    schema::batch(
        "groups",
        count,
        schema::object([("name", schema::text()), ("description", schema::text())]),
    )
}

fn functions_schema(count: usize) -> Json {
    let parameter = schema::object([
        ("name", schema::text()),
        ("type", schema::one_of(TYPES)),
        ("description", schema::text()),
        ("choices", schema::list(schema::text())),
        ("required", schema::of_type("boolean")),
    ]);
    let members = [
        ("name", schema::text()),
        ("description", schema::text()),
        ("parameters", schema::list(parameter)),
    ];
    schema::batch("functions", count, schema::object(members))
}

impl WrittenPlatform {
    fn read(self) -> Result<Platform, String> {
        if !(1..=MAX_CHARACTERISTICS).contains(&self.characteristics.len()) {
            return Err(format!(
                "{} does not have 1 to {MAX_CHARACTERISTICS} characteristics",
                self.name
            ));
        }
        for it in &self.characteristics {
            check_text("a characteristic’s name", &it.name, MAX_NAME)?;
            check_text(
                &format!("the value of “{}”", it.name),
                &it.value,
                MAX_SENTENCE,
            )?;
        }
        let profile = self
            .characteristics
            .into_iter()
            .map(|it| (it.name, it.value))
            .collect();
        Platform {
            name: self.name,
            characteristics: profile,
        }
        .checked()
    }
}

impl WrittenFunction {
    fn read(self) -> Result<Function, String> {
        let Self {
            name,
            description,
            parameters,
        } = self;
        check_text(
            &format!("the description of {name}"),
            &description,
            MAX_SENTENCE,
        )?;
        if !(1..=MAX_PARAMETERS).contains(&parameters.len()) {
            return Err(format!(
                "{name} does not have 1 to {MAX_PARAMETERS} parameters"
            ));
        }
        let mut properties = Map::new();
        for parameter in &parameters {
            if properties
                .insert(parameter.name.clone(), parameter.schema()?)
                .is_some()
            {
                return Err(format!("{name} has the parameter {} twice", parameter.name));
            }
        }
        check_identifier(&name)?;
        let required = Vec::from_iter(
            parameters
                .iter()
                .filter(|it| it.required)
                .map(|it| &it.name),
        );
        let parameters =
            json!({ "type": "object", "properties": properties, "required": required });
        Function {
            name,
            description,
            parameters,
            platform: None,
        }
        .checked()
    }
}

impl WrittenParameter {
    fn schema(&self) -> Result<Json, String> {
        let Self {
            name,
            r#type,
            description,
            choices,
            ..
        } = self;
        check_identifier(name)?;
        check_text(
            &format!("the description of {name}"),
            description,
            MAX_SENTENCE,
        )?;
        if !TYPES.contains(&r#type.as_str()) {
            return Err(format!(
                "the type of {name} is none of {}",
                TYPES.join(", ")
            ));
        }
        let mut schema = json!({ "type": r#type, "description": description });
        let text = match r#type.as_str() {
            "string" => &mut schema,
            "array" => {
                schema["items"] = schema::text();
                &mut schema["items"]
            }
            _ => return Ok(schema),
        };
        if !choices.is_empty() {
            let as_text = |it: &Json| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
            text["enum"] = choices.iter().map(as_text).collect();
        }
        Ok(schema)
    }
}

/// The official scorer reads calls as Python.
fn check_identifier(name: &str) -> Result<(), String> {
    check_text("a name", name, MAX_NAME)?;
    is_plain_name(name)
        .then_some(())
        .ok_or(format!("“{name}” cannot be a name in Python"))
}
