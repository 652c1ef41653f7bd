//! Checks the arguments of a call against the tool's [`Signature`], before any work is done.
//!
//! serde alone would refuse what clients really send, such as `"2"` for a number or a lone string for an array, and
//! its errors name no remedy. So each value is first brought into its [`Shape`], and then parsing cannot fail.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::schema::{CURSOR, LIMIT, Parameter, Shape, Signature, WORKSPACE};
use crate::error::Error;

/// Of a wrong value, in its error.
const CHARS_SHOWN: usize = 100;

/// Each has the shape of its parameter, and none that is required is missing.
#[derive(Clone, Default, PartialEq)]
pub struct CheckedArguments(BTreeMap<String, Value>);

impl CheckedArguments {
    pub fn read(tool: &str, signature: &Signature, given: &Value) -> Result<CheckedArguments, Error> {
        let refuse = |cause: String| Err(Error::invalid(cause, usage(tool, signature)));
        if !given.is_object() && !given.is_null() {
            return refuse("the arguments are not a JSON object".to_owned());
        }
        let mut values = BTreeMap::new();
        for (name, value) in given.as_object().into_iter().flatten() {
            // Ignoring a misspelled argument would answer another question than the one asked.
            let Some(parameter) = signature.parameters.iter().find(|parameter| parameter.name == *name) else {
                return refuse(format!("there is no argument \"{name}\""));
            };
            let is_omitted = value.is_null() || value == "" && !matches!(parameter.shape, Shape::Text);
            if !is_omitted {
                let value = in_shape(&parameter.shape, value).ok_or_else(|| wrong_shape(parameter, value))?;
                values.insert(name.clone(), value);
            }
        }
        for parameter in &signature.parameters {
            if parameter.is_required && !values.contains_key(&parameter.name) {
                return refuse(format!("{} is required", parameter.name));
            }
        }
        Ok(CheckedArguments(values))
    }

    /// As the struct that the signature was derived from.
    pub fn parse<A: DeserializeOwned>(&self) -> Result<A, Error> {
        serde_json::from_value(self.to_json())
            .map_err(|error| Error::invalid(format!("the arguments cannot be read: {error}"), "see the tool's schema"))
    }

    /// As a client would pass them, to make the same call again.
    pub(super) fn to_json(&self) -> Value {
        json!(self.0)
    }

    /// The most entries that a page may have, if the caller has said; 0 for all.
    pub(super) fn limit(&self) -> Option<usize> {
        Some(self.0.get(LIMIT)?.as_u64()? as usize)
    }

    /// Of a page.
    pub(super) fn cursor(&self) -> Option<&str> {
        self.unless_blank(CURSOR)?.trim().split('.').next().filter(|page| !page.is_empty())
    }

    /// Which piece of a page that is past the [budget](super::budget).
    pub(super) fn piece(&self) -> Option<&str> {
        Some(self.unless_blank(CURSOR)?.trim().split_once('.')?.1)
    }

    pub(super) fn workspace(&self) -> Option<&str> {
        self.unless_blank(WORKSPACE)
    }

    /// What is asked, apart from which page of the answer.
    pub(super) fn question(&self) -> String {
        let asked = self.0.iter().filter(|(name, _)| ![CURSOR, LIMIT].contains(&name.as_str()));
        asked.map(|(name, value)| format!("{name}={value};")).collect()
    }

    fn unless_blank(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str().filter(|text| !text.trim().is_empty())
    }
}

/// `None` if the value cannot be taken for that shape.
fn in_shape(shape: &Shape, given: &Value) -> Option<Value> {
    // Clients often send every value as a string of JSON.
    let decoded = given.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    match (shape, decoded.as_ref().unwrap_or(given)) {
        (Shape::Text, _) if given.is_string() => Some(given.clone()),
        (Shape::Text, Value::Number(number)) => Some(number.to_string().into()),
        (Shape::Flag, Value::Bool(flag)) => Some((*flag).into()),
        (Shape::Flag, Value::String(text)) => Some(text.trim().to_ascii_lowercase().parse::<bool>().ok()?.into()),
        (Shape::Count, Value::Number(number)) => {
            let count = number.as_f64().filter(|count| *count >= 0.0 && count.fract() == 0.0)?;
            // The cast saturates, and so the count fits a `usize` in WebAssembly too.
            Some((count as u32).into())
        }
        (Shape::List, Value::Array(items)) if items.iter().all(Value::is_string) => Some(items.clone().into()),
        (Shape::List, Value::Array(_)) => None,
        (Shape::List, _) if given.is_string() => Some(json!([given])),
        (Shape::Map, Value::Object(fields)) if fields.values().all(Value::is_string) => Some(fields.clone().into()),
        (Shape::Table(names), Value::Object(fields)) => {
            let mut table = Map::new();
            for (field, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
                let name = names.iter().find(|name| name.eq_ignore_ascii_case(field))?;
                table.insert(name.clone(), value.as_str()?.into());
            }
            Some(table.into())
        }
        _ => None,
    }
}

fn wrong_shape(Parameter { name, shape, .. }: &Parameter, value: &Value) -> Error {
    let accepted = match shape {
        Shape::Text => "a string",
        Shape::Flag => "true or false",
        Shape::Count => "a whole number, 0 or more",
        Shape::List => "an array of strings",
        Shape::Map => "an object of strings",
        Shape::Table(names) => &format!("an object with strings for any of {}", names.join(", ")),
    };
    let shown: String = value.to_string().chars().take(CHARS_SHOWN).collect();
    Error::invalid(format!("{name} must be {accepted}, not {shown}"), format!("pass {name} as {accepted}"))
}

fn usage(tool: &str, signature: &Signature) -> String {
    if signature.parameters.is_empty() {
        return format!("{tool} takes no arguments");
    }
    let name = |it: &Parameter| format!("{}{}", it.name, if it.is_required { " (required)" } else { "" });
    format!("{tool} takes {}", signature.parameters.iter().map(name).collect::<Vec<_>>().join(", "))
}
