//! The shape of an answer as a JSON schema, for servers that can hold a model to it.

use serde_json::{Map, Value, json};

use super::{Topic, usual};
use crate::core::model::{Kind, Project};

pub fn of(topic: &Topic, project: &Project) -> Value {
    let mut parts = vec![("data", list(item()))];
    if let Topic::Tests(ids) = topic {
        let mut names: Vec<&str> = ids.iter().filter_map(|&id| Some(project.tests.get(id)?.id.as_str())).collect();
        names.push(usual::ROW);
        parts.insert(0, ("tests", list(test(&names))));
    }
    object(parts)
}

/// What the question must add, since a strict schema cannot describe a row.
pub fn remark(topic: &Topic) -> &'static str {
    match topic {
        Topic::Vocabulary { .. } => "",
        Topic::Tests(_) => "Give each test's row as an object with named fields, as the schema says.\n",
    }
}

fn item() -> Value {
    object(vec![
        ("name", text()),
        ("kind", json!({"type": "string", "enum": Kind::ALL.map(Kind::word)})),
        ("description", text()),
        ("add", whole_number()),
        ("remove", whole_number()),
        ("clear", whole_number()),
        ("initial", text()),
        ("values", list(text())),
        ("within", text()),
        ("needs", text()),
        ("leaves", text()),
        ("counts_as", text()),
        ("shared", json!({"type": "boolean"})),
        ("units", whole_number()),
    ])
}

fn test(names: &[&str]) -> Value {
    object(vec![
        ("test", json!({"type": "string", "enum": names})),
        ("opening_steps", whole_number()),
        ("needs", text()),
        ("leaves", text()),
        ("seconds", whole_number()),
        ("go_on_from", text()),
        ("resources", text()),
        ("setups", text()),
        ("after", text()),
        ("wait", whole_number()),
    ])
}

/// Strict mode wants every field required, and no other allowed.
fn object(fields: Vec<(&str, Value)>) -> Value {
    let required: Vec<&str> = fields.iter().map(|&(name, _)| name).collect();
    let properties: Map<String, Value> = fields.into_iter().map(|(name, shape)| (name.to_owned(), shape)).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn whole_number() -> Value {
    json!({"type": "integer"})
}
