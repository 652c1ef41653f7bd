//! How protoc turns the names of a `.proto` file into those of C#.

use super::schema::{Schema, Types};
use crate::base::HashMap;

/// `order_id` gives `OrderId`, and `line2b` gives `Line2B`.
pub fn pascal_case(name: &str) -> String {
    let mut result = String::new();
    let mut starts_word = true;
    for letter in name.chars() {
        if letter.is_ascii_alphanumeric() {
            result.push(if starts_word { letter.to_ascii_uppercase() } else { letter });
        }
        starts_word = !letter.is_ascii_alphabetic();
    }
    if result.starts_with(|c: char| c.is_ascii_digit()) { format!("_{result}") } else { result }
}

/// `COLOR_DARK_RED` in the enum `Color` gives `DarkRed`.
pub fn enum_value(enum_name: &str, value: &str) -> String {
    let mut rest = value;
    for wanted in enum_name.chars().filter(|&letter| letter != '_') {
        match rest.trim_start_matches('_').strip_prefix(|letter: char| letter.eq_ignore_ascii_case(&wanted)) {
            Some(after) => rest = after,
            None => {
                rest = "";
                break;
            }
        }
    }
    let rest = if rest.trim_start_matches('_').is_empty() { value } else { rest };
    let mut result = String::new();
    let mut previous = '_';
    for letter in rest.chars() {
        if letter.is_ascii_alphanumeric() {
            result.push(match previous {
                'a'..='z' => letter,
                'A'..='Z' => letter.to_ascii_lowercase(),
                _ => letter.to_ascii_uppercase(),
            });
        }
        previous = letter;
    }
    if result.starts_with(|c: char| c.is_ascii_digit()) { format!("_{result}") } else { result }
}

pub fn namespace(schema: &Schema) -> String {
    match schema.csharp_namespace {
        Some(given) => given.to_owned(),
        None => schema.package.split('.').map(pascal_case).collect::<Vec<_>>().join("."),
    }
}

/// `a.b`, or `b` where there is no `a`.
pub fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") }
}

#[derive(Clone)]
pub struct CSharpType {
    pub name: String,
    pub is_message: bool,
}

struct Declared {
    ty: CSharpType,
    project: usize,
}

/// The messages and enums of every file, by their full names.
#[derive(Default)]
pub struct TypeTable(HashMap<String, Vec<Declared>>);

impl TypeTable {
    pub fn add(&mut self, schema: &Schema, project: usize) {
        self.add_types(&schema.types, schema.package, &namespace(schema), project);
    }

    fn add_types(&mut self, types: &Types, scope: &str, csharp_scope: &str, project: usize) {
        let mut add = |name: &str, is_message| {
            let ty = CSharpType { name: format!("global::{}", joined(csharp_scope, name)), is_message };
            self.0.entry(joined(scope, name)).or_default().push(Declared { ty, project });
        };
        types.enums.iter().for_each(|it| add(it.name.text, false));
        types.messages.iter().for_each(|it| add(it.name.text, true));
        for message in &types.messages {
            let nested = format!("{}.Types", joined(csharp_scope, message.name.text));
            self.add_types(&message.nested, &joined(scope, message.name.text), &nested, project);
        }
    }

    /// `scope` is the full name of the message or the package in which `written` stands.
    pub fn resolve(&self, written: &str, mut scope: &str, project: usize) -> CSharpType {
        if let Some(name) = scalar(written) {
            return CSharpType { name: name.to_owned(), is_message: false };
        }
        if written.starts_with('.') {
            scope = "";
        }
        let written = written.trim_start_matches('.');
        loop {
            if let Some(namesakes) = self.0.get(&joined(scope, written)) {
                // A client may have its own copy of a file, with another namespace.
                return namesakes.iter().find(|it| it.project == project).unwrap_or(&namesakes[0]).ty.clone();
            }
            if scope.is_empty() {
                break;
            }
            scope = scope.rsplit_once('.').map_or("", |(outer, _)| outer);
        }
        let name = match written.strip_prefix("google.protobuf.") {
            Some(known) => wrapped(known).unwrap_or_else(|| format!("global::Google.Protobuf.WellKnownTypes.{known}")),
            // A file that no project compiles declares it, most likely in the namespace of its package.
            None => match written.rsplit_once('.') {
                Some((package, name)) => {
                    joined(&package.split('.').map(pascal_case).collect::<Vec<_>>().join("."), name)
                }
                None => written.to_owned(),
            },
        };
        CSharpType { name, is_message: true }
    }
}

fn scalar(name: &str) -> Option<&'static str> {
    Some(match name {
        "bool" => "bool",
        "bytes" => "global::Google.Protobuf.ByteString",
        "double" => "double",
        "float" => "float",
        "int32" | "sint32" | "sfixed32" => "int",
        "int64" | "sint64" | "sfixed64" => "long",
        "string" => "string",
        "uint32" | "fixed32" => "uint",
        "uint64" | "fixed64" => "ulong",
        _ => return None,
    })
}

/// A field of the type `Int32Value` is an `int?`.
fn wrapped(name: &str) -> Option<String> {
    let inner = name.strip_suffix("Value")?.to_ascii_lowercase();
    let mark = if matches!(&*inner, "string" | "bytes") { "" } else { "?" };
    Some(format!("{}{mark}", scalar(&inner)?))
}

/// As a request or a response, even a wrapper keeps its own type.
pub fn unwrapped(written: &str) -> Option<String> {
    let known = written.trim_start_matches('.').strip_prefix("google.protobuf.")?;
    Some(format!("global::Google.Protobuf.WellKnownTypes.{known}"))
}
