//! A tool's description and parameters, derived from its argument struct.
//!
//! The struct's doc comment describes the tool, and each field's describes that argument. `Option` or
//! `#[serde(default)]` makes an argument optional. Real clients reject `$ref`, `anyOf`, type arrays and `format`, all of
//! which schemars writes, so only each property's [`Shape`] is kept, and the published schema is written from that.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::arguments::{Parameter, Shape};

/// What a client is told about a tool, apart from its name.
pub struct Signature {
    pub description: String,
    pub parameters: Vec<Parameter>,
}

impl Signature {
    pub fn of<A: JsonSchema>() -> Signature {
        let mut settings = SchemaSettings::default();
        settings.inline_subschemas = true;
        Signature::from_schema(A::json_schema(&mut settings.into_generator()).as_value())
    }

    fn from_schema(schema: &Value) -> Signature {
        let required = schema["required"].as_array().map(Vec::as_slice).unwrap_or_default();
        let mut parameters = Vec::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            parameters.push(Parameter {
                name: name.clone().leak(),
                shape: shape(property),
                description: description(property).leak(),
                is_required: required.iter().any(|required| required == name),
            });
        }
        Signature { description: description(schema), parameters }
    }
}

/// A doc comment is wrapped for the source, which a client need not see.
fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn shape(property: &Value) -> Shape {
    // The type of an `Option` is a pair, such as `["string", "null"]`.
    let ty = property["type"].get(0).unwrap_or(&property["type"]);
    match ty.as_str() {
        Some("string") => Shape::Text,
        Some("boolean") => Shape::Flag,
        Some("integer") => Shape::Count,
        Some("array") => Shape::List,
        Some("object") => match property["properties"].as_object() {
            Some(fields) => Shape::Table(Vec::from_iter(fields.keys().map(|name| &*name.clone().leak())).leak()),
            None => Shape::Map,
        },
        // No input leads here, only a wrong declaration, and every test that lists the tools finds that.
        _ => panic!("an argument must be a string, a boolean, a count, a list or an object, not {property}"),
    }
}
