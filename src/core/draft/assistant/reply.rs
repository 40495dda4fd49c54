//! Finds the entries in a model's reply, whatever fences and chatter surround them and wherever it was cut off.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// The whole JSON objects of a reply that are about a data item or a test.
#[derive(Debug, Default)]
pub struct Reply {
    pub items: Vec<Object>,
    pub tests: Vec<Object>,
}

impl Reply {
    pub fn parse(text: &str) -> Self {
        let text = tidied(text);
        let mut reply = Self::default();
        let mut rest = text.as_str();
        while let Some(start) = rest.find(['{', '[']) {
            let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
            // A value that is broken or cut off may still hold whole ones.
            let mut length = 1;
            if let Some(Ok(value)) = values.next() {
                length = values.byte_offset();
                reply.collect(value);
            }
            rest = &rest[start + length..];
        }
        reply
    }

    fn collect(&mut self, value: Value) {
        let inner: Vec<Value> = match value {
            Value::Array(values) => match row_as_object(&values) {
                Some(object) => return self.tests.push(object),
                None => values,
            },
            Value::Object(object) => {
                let object: Object =
                    object.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect();
                if !test_id(&object).is_empty() {
                    return self.tests.push(object);
                }
                if !cell(&object, "name").is_empty() && object.contains_key("kind") {
                    return self.items.push(object);
                }
                object.into_values().collect()
            }
            _ => Vec::new(),
        };
        for value in inner {
            self.collect(value);
        }
    }
}

/// `["T1", 2, "needs", "leaves"]`, perhaps followed by its seconds, where to go on from, and an object of other fields.
fn row_as_object(row: &[Value]) -> Option<Object> {
    let [test, opening_steps, needs, leaves, further @ ..] = row else { return None };
    let is_cell = |value: &Value| value.is_string() || value.is_array() || value.is_null();
    let is_count = opening_steps.is_null() || plain(opening_steps).parse::<u32>().is_ok();
    if plain(test).is_empty() || !is_count || !is_cell(needs) || !is_cell(leaves) {
        return None;
    }
    let mut object = further.iter().find_map(Value::as_object).cloned().unwrap_or_default();
    for (index, value) in further.iter().enumerate().filter(|(_, value)| !value.is_object()) {
        let text = plain(value);
        if !text.is_empty() {
            let is_time = index == 0 && text.starts_with(|first: char| first.is_ascii_digit());
            object.insert(if is_time { "seconds" } else { "go_on_from" }.into(), text.into());
        }
    }
    for (key, value) in [("test", test), ("opening_steps", opening_steps), ("needs", needs), ("leaves", leaves)] {
        object.insert(key.into(), value.clone());
    }
    Some(object)
}

/// Takes out what chat pages and models add to JSON, so that parts that were copied one by one join up.
fn tidied(text: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s:<think>.*?</think>)|(?m:\r?\n?^[ \t]*(?:```\w*|//.*)[ \t\r]*$\n?)").expect("valid")
    });
    static TRAILING_COMMA: LazyLock<Regex> = LazyLock::new(|| Regex::new(r",(\s*[\]}])").expect("valid"));
    let mut text = NOISE.replace_all(text, "").replace(['\u{a0}', '\u{202f}', '\t', '\r', '\n'], " ");
    text.retain(|character| !matches!(character, '\u{feff}' | '\u{200b}'));
    // A word processor curls every quote.
    if !text.contains('"') {
        text = text.replace(['“', '”', '„'], "\"");
    }
    TRAILING_COMMA.replace_all(&text, "$1").into_owned()
}

pub fn test_id(object: &Object) -> String {
    let id = cell(object, "test");
    if id.is_empty() && !object.contains_key("kind") && object.contains_key("needs") { cell(object, "id") } else { id }
}

/// A field as the text of a sheet's cell. A list becomes entries between semicolons.
pub fn cell(object: &Object, key: &str) -> String {
    list(object, key).join("; ")
}

/// The texts in a field, be it a list or a single value.
pub fn list(object: &Object, key: &str) -> Vec<String> {
    let mut texts = match object.get(key) {
        Some(Value::Array(values)) => values.iter().map(plain).collect(),
        Some(value) => vec![plain(value)],
        None => Vec::new(),
    };
    texts.retain(|text| !text.is_empty());
    texts
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Bool(true) => "yes".into(),
        Value::Null | Value::Bool(false) => String::new(),
        other => other.to_string(),
    }
}
