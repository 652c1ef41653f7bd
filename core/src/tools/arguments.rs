//! Parameters, their flat schemas, and the forgiving reading of arguments.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::error::Error;

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Flag,
    Count,
    List,
    /// An object with strings under some of these names.
    Table(&'static [&'static str]),
    /// An object with strings under any names.
    Map,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    pub description: &'static str,
    pub is_required: bool,
}

impl Parameter {
    pub const fn optional(name: &'static str, shape: Shape, description: &'static str) -> Parameter {
        Parameter { name, shape, description, is_required: false }
    }

    pub const fn required(name: &'static str, shape: Shape, description: &'static str) -> Parameter {
        Parameter { name, shape, description, is_required: true }
    }

    pub fn schema(&self) -> Value {
        let description = self.description;
        match self.shape {
            Shape::Text => json!({ "type": "string", "description": description }),
            Shape::Flag => json!({ "type": "boolean", "description": description }),
            Shape::Count => json!({ "type": "integer", "minimum": 0, "description": description }),
            Shape::List => json!({ "type": "array", "items": { "type": "string" }, "description": description }),
            Shape::Map => {
                json!({ "type": "object", "additionalProperties": { "type": "string" }, "description": description })
            }
            Shape::Table(names) => {
                let properties: Map<_, _> =
                    names.iter().map(|&name| (name.to_owned(), json!({ "type": "string" }))).collect();
                json!({ "type": "object", "properties": properties, "description": description })
            }
        }
    }

    /// The value in the schema's type. Clients often send everything as a string.
    fn read(&self, value: &Value) -> Result<Value, Error> {
        let decoded = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let read = match (self.shape, decoded.as_ref().unwrap_or(value)) {
            (Shape::Text, Value::Number(number)) if !value.is_string() => Some(number.to_string().into()),
            (Shape::Text, _) => value.is_string().then(|| value.clone()),
            (Shape::Flag, Value::String(text)) => {
                text.trim().to_ascii_lowercase().parse::<bool>().ok().map(Value::from)
            }
            (Shape::Flag, value) => value.as_bool().map(Value::from),
            (Shape::Count, value) => {
                value.as_f64().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| (n as u32).into())
            }
            (Shape::List, Value::Array(items)) => items.iter().all(Value::is_string).then(|| items.clone().into()),
            (Shape::List, _) => value.is_string().then(|| json!([value])),
            (Shape::Table(names), Value::Object(fields)) => {
                let field = |(given, value): (&String, &Value)| {
                    let name = names.iter().find(|name| name.eq_ignore_ascii_case(given))?;
                    value.is_string().then(|| ((*name).to_owned(), value.clone()))
                };
                fields
                    .iter()
                    .filter(|(_, value)| !value.is_null())
                    .map(field)
                    .collect::<Option<Map<_, _>>>()
                    .map(Value::from)
            }
            (Shape::Table(_), _) => None,
            (Shape::Map, value) => {
                value.as_object().filter(|it| it.values().all(Value::is_string)).map(|_| value.clone())
            }
        };
        let accepted = match self.shape {
            Shape::Text => "a string",
            Shape::Flag => "true or false",
            Shape::Count => "a whole number, 0 or more",
            Shape::List => "an array of strings",
            Shape::Map => "an object of strings",
            Shape::Table(names) => &format!("an object with strings for any of {}", names.join(", ")),
        };
        let shown: String = value.to_string().chars().take(100).collect();
        read.ok_or_else(|| {
            Error::invalid(
                format!("{} must be {accepted}, not {shown}", self.name),
                format!("pass {} as {accepted}", self.name),
            )
        })
    }
}

/// Arguments that have been checked against a tool's parameters.
#[derive(Default)]
pub struct Arguments(BTreeMap<&'static str, Value>);

impl Arguments {
    pub fn read(tool: &str, parameters: &[Parameter], given: &Value) -> Result<Arguments, Error> {
        let usage = || {
            let names: Vec<_> = parameters
                .iter()
                .map(|p| format!("{}{}", p.name, if p.is_required { " (required)" } else { "" }))
                .collect();
            format!("{tool} takes {}", if names.is_empty() { "no arguments".to_owned() } else { names.join(", ") })
        };
        let empty = Map::new();
        let given = given.as_object().or(given.is_null().then_some(&empty));
        let mut values = BTreeMap::new();
        for (name, value) in given.ok_or_else(|| Error::invalid("the arguments are not a JSON object", usage()))? {
            // Ignoring a misspelled argument would answer another question than the one asked.
            let parameter = parameters.iter().find(|parameter| parameter.name == name);
            let parameter =
                parameter.ok_or_else(|| Error::invalid(format!("there is no argument \"{name}\""), usage()))?;
            if !value.is_null() && (value != "" || matches!(parameter.shape, Shape::Text)) {
                values.insert(parameter.name, parameter.read(value)?);
            }
        }
        match parameters.iter().find(|p| p.is_required && !values.contains_key(p.name)) {
            Some(missing) => Err(Error::invalid(format!("{} is required", missing.name), usage())),
            None => Ok(Arguments(values)),
        }
    }

    /// As the struct that the parameters were derived from.
    pub fn parse<A: DeserializeOwned>(&self) -> Result<A, Error> {
        let fields = self.0.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect();
        serde_json::from_value(Value::Object(fields))
            .map_err(|error| Error::invalid(format!("the arguments cannot be read: {error}"), "see the tool's schema"))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// An optional argument, unless it is blank.
    pub fn given(&self, name: &str) -> Option<&str> {
        self.text(name).filter(|text| !text.trim().is_empty())
    }

    /// A required argument for which an empty string means nothing.
    pub fn filled(&self, name: &str) -> Result<&str, Error> {
        filled(name, self.text(name).unwrap_or_default())
    }

    /// One of `values`, in any letter case. It is `None` only if it is optional and absent.
    pub fn choice(&self, name: &str, values: &[&'static str]) -> Result<Option<&'static str>, Error> {
        let Some(given) = self.text(name) else { return Ok(None) };
        let unknown = || {
            Error::invalid(format!("{name} has the unknown value \"{given}\""), format!("use {}", values.join(", ")))
        };
        values
            .iter()
            .find(|value| value.eq_ignore_ascii_case(given.trim()))
            .map(|&value| Some(value))
            .ok_or_else(unknown)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.0.get(name)?.as_bool()
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64().map(|count| count as usize)
    }

    /// `None` if it is absent or empty.
    pub fn list(&self, name: &str) -> Option<Vec<&str>> {
        let items = self.0.get(name)?.as_array().filter(|items| !items.is_empty())?;
        Some(items.iter().filter_map(Value::as_str).collect())
    }

    pub fn map(&self, name: &str) -> Map<String, Value> {
        self.0.get(name).and_then(Value::as_object).cloned().unwrap_or_default()
    }

    /// The distinct items of a required list, trimmed. At least one is not empty.
    pub fn filled_list(&self, name: &str) -> Result<Vec<&str>, Error> {
        filled_list(name, self.list(name).unwrap_or_default())
    }

    /// The most entries that a page may have, if the caller has said; 0 for all.
    pub fn limit(&self) -> Option<usize> {
        self.count("limit")
    }

    /// As a client would pass them, to make the same call again.
    pub fn to_json(&self) -> Value {
        json!(self.0)
    }

    /// What is asked, apart from which page of the answer.
    pub fn question(&self) -> String {
        let asked = self.0.iter().filter(|(name, _)| !matches!(**name, "cursor" | "limit"));
        asked.map(|(name, value)| format!("{name}={value};")).collect()
    }
}

/// An optional argument, unless it is blank: clients send an empty string for one that they mean to omit.
pub fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.trim().is_empty())
}

/// The required argument `name`, for which an empty string means nothing.
pub fn filled<'a>(name: &str, text: &'a str) -> Result<&'a str, Error> {
    if text.is_empty() {
        return Err(Error::invalid(format!("{name} is empty"), format!("pass {name} as a string that is not empty")));
    }
    Ok(text)
}

/// What the word `given`, a value of the argument `name`, stands for. Letter case does not matter.
pub fn one_of<T: Copy>(name: &str, given: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    if let Some((_, value)) = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(given.trim())) {
        return Ok(*value);
    }
    let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
    Err(Error::invalid(format!("{name} has the unknown value \"{given}\""), format!("use {}", words.join(", "))))
}

/// Like [`one_of`], for an optional argument whose default is the first choice.
pub fn one_of_or_first<T: Copy>(name: &str, text: &Option<String>, choices: &[(&str, T)]) -> Result<T, Error> {
    match given(text) {
        Some(word) => one_of(name, word.trim(), choices),
        None => Ok(choices[0].1),
    }
}

/// An optional word, ready to be matched. It is empty if none is given.
pub fn lower_case(text: &Option<String>) -> String {
    text.as_deref().unwrap_or("").trim().to_ascii_lowercase()
}

/// The words of a list, which a client may also send as one string with commas.
pub fn items(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().flat_map(|item| item.split(','))
}

/// The distinct items of the required list `name`, trimmed. At least one is not empty.
pub fn filled_list<'a, S: AsRef<str> + ?Sized + 'a>(
    name: &str,
    list: impl IntoIterator<Item = &'a S>,
) -> Result<Vec<&'a str>, Error> {
    let items: IndexSet<&str> = list.into_iter().map(|item| item.as_ref().trim()).filter(|it| !it.is_empty()).collect();
    if items.is_empty() {
        return Err(Error::invalid(format!("{name} is empty"), format!("pass {name} as one or more strings")));
    }
    Ok(items.into_iter().collect())
}
