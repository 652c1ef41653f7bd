//! A tool's description and parameters, derived from its argument struct.
//!
//! The struct's doc comment describes the tool, and each field's describes that argument. `Option` or
//! `#[serde(default)]` makes an argument optional. Real clients reject `$ref`, `anyOf`, type arrays and `format`, all of
//! which schemars writes, so only each property's [`Shape`] is kept, and the published schema is written from that.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

// The arguments that the registry adds to a tool's own.
pub const LIMIT: &str = "limit";
pub const CURSOR: &str = "cursor";
pub const WORKSPACE: &str = "workspace";

/// What a client is told about a tool, apart from its name.
pub struct Signature {
    pub(super) description: String,
    pub(super) parameters: Vec<Parameter>,
}

pub(super) struct Parameter {
    pub name: String,
    pub shape: Shape,
    pub description: String,
    pub is_required: bool,
}

pub(super) enum Shape {
    Text,
    Flag,
    Count,
    /// Of strings.
    List,
    /// An object with strings under some of these names.
    Table(Vec<String>),
    /// An object with strings under any names.
    Map,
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
                name: name.clone(),
                shape: shape(property),
                description: description(property),
                is_required: required.iter().any(|required| required == name),
            });
        }
        Signature { description: description(schema), parameters }
    }

    pub(super) fn add_optional(&mut self, name: &str, shape: Shape, description: &str) {
        let description = description.to_owned();
        self.parameters.push(Parameter { name: name.to_owned(), shape, description, is_required: false });
    }

    /// The flat JSON schema of the arguments.
    pub(super) fn input_schema(&self) -> Map<String, Value> {
        let properties: Map<_, _> = self.parameters.iter().map(|it| (it.name.clone(), it.schema())).collect();
        let required: Vec<&str> = self.parameters.iter().filter(|it| it.is_required).map(|it| &*it.name).collect();
        let mut schema = Map::new();
        schema.insert("type".to_owned(), "object".into());
        schema.insert("properties".to_owned(), properties.into());
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }
        schema
    }
}

impl Parameter {
    fn schema(&self) -> Value {
        let description = &self.description;
        match &self.shape {
            Shape::Text => json!({ "type": "string", "description": description }),
            Shape::Flag => json!({ "type": "boolean", "description": description }),
            Shape::Count => json!({ "type": "integer", "minimum": 0, "description": description }),
            Shape::List => json!({ "type": "array", "items": { "type": "string" }, "description": description }),
            Shape::Map => {
                json!({ "type": "object", "additionalProperties": { "type": "string" }, "description": description })
            }
            Shape::Table(names) => {
                let properties: Map<_, _> =
                    names.iter().map(|name| (name.clone(), json!({ "type": "string" }))).collect();
                json!({ "type": "object", "properties": properties, "description": description })
            }
        }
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
            Some(fields) => Shape::Table(fields.keys().cloned().collect()),
            None => Shape::Map,
        },
        // No input leads here, only a wrong declaration, and every test that lists the tools finds that.
        _ => panic!("an argument must be a string, a boolean, a count, a list or an object, not {property}"),
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;
    use crate::tools::checked::CheckedArguments;

    /// Its description,
    /// on two lines.
    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(rename_all = "camelCase")]
    struct Sample {
        /// Of the field.
        first_name: String,
        #[serde(flatten)]
        shared: Shared,
        id: Option<Id>,
    }

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Shared {
        /// A list.
        #[serde(default)]
        tags: Vec<String>,
    }

    /// Of the type.
    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Id(u32);

    #[test]
    fn a_struct_gives_a_flat_schema_in_the_order_of_its_fields() {
        let signature = Signature::of::<Sample>();
        assert_eq!(signature.description, "Its description, on two lines.");
        let expected = json!({
            "type": "object",
            "properties": {
                "firstName": { "type": "string", "description": "Of the field." },
                "tags": { "type": "array", "items": { "type": "string" }, "description": "A list." },
                "id": { "type": "integer", "minimum": 0, "description": "Of the type." },
            },
            "required": ["firstName"],
        });
        // As text, since objects are equal in any order.
        assert_eq!(json!(signature.input_schema()).to_string(), expected.to_string());
    }

    #[test]
    fn lenient_forms_reach_the_struct_as_typed_values() {
        let given = json!({ "firstName": 7, "tags": "one", "id": "99999999999" });
        let checked = CheckedArguments::read("sample", &Signature::of::<Sample>(), &given).unwrap();
        let shared = Shared { tags: vec!["one".to_owned()] };
        assert_eq!(checked.parse(), Ok(Sample { first_name: "7".to_owned(), shared, id: Some(Id(u32::MAX)) }));
    }
}
