//! The class that a build makes of a `.resx` file, with a property for each entry. Two tools make one, and they name
//! things differently: MSBuild itself under `StronglyTypedLanguage`, and a package's generator under `GenerateSource`.

use std::collections::BTreeSet;

use super::{Declarations, Generator, Input};
use crate::base::words::is_in_word;
use crate::base::{HashMap, xml};
use crate::decl::render::is_keyword;

/// MSBuild puts `_` in place of these, and leaves out an entry whose name has any other mark.
const REPLACED_MARKS: &str = " \u{A0}.,;|~@#%^&*+-/\\<>?[](){}\"':!";
const MOST_PLACEHOLDERS: usize = 64;

pub struct Resx;

impl Generator for Resx {
    fn item_type(&self) -> Option<&'static str> {
        Some("EmbeddedResource")
    }

    fn declare(&self, inputs: &[Input]) -> Vec<Result<Declarations, String>> {
        let declare = |input: &Input| {
            let entries = read_entries(input)?;
            Ok(match input.metadata("StronglyTypedLanguage") {
                "" => generated_source(input, &entries),
                _ => strongly_typed(input, &entries),
            })
        };
        inputs.iter().map(declare).collect()
    }
}

struct Entry {
    name: String,
    value: String,
    /// As C#.
    ty: String,
    line: u32,
}

fn read_entries(input: &Input) -> Result<Vec<Entry>, String> {
    let document = xml::parse(input.text.as_str())?;
    let mut entries = Vec::new();
    for data in document.root_element().children().filter(|node| node.has_tag_name("data")) {
        let Some(name) = data.attribute("name") else { continue };
        let value = data.children().find(|node| node.has_tag_name("value")).and_then(|node| node.text()).unwrap_or("");
        let ty = match data.attribute("type") {
            // The value is then `path;type`.
            Some(ty) if ty.contains("ResXFileRef") => value.split(';').nth(1).unwrap_or(""),
            Some(ty) => ty,
            None if data.has_attribute("mimetype") => "",
            None => "System.String",
        };
        let ty = match ty.split(',').next().unwrap_or("").trim() {
            "System.String" => "string".to_owned(),
            "System.Byte[]" => "byte[]".to_owned(),
            "System.IO.MemoryStream" => "global::System.IO.UnmanagedMemoryStream".to_owned(),
            name if !name.is_empty() && name.chars().all(|c| is_in_word(c) || c == '.') => format!("global::{name}"),
            _ => "object".to_owned(),
        };
        let line = input.text.line_of(data.range().start as u32);
        entries.push(Entry { name: name.to_owned(), value: value.to_owned(), ty, line });
    }
    Ok(entries)
}

/// Anything that cannot be in an identifier becomes `_`.
fn identifier(name: &str) -> String {
    let name: String = name.chars().map(|letter| if is_in_word(letter) { letter } else { '_' }).collect();
    if name.starts_with(char::is_numeric) || is_keyword(&name) { format!("_{name}") } else { name }
}

/// `Shop.Texts.Phrases` for `Texts/Phrases.resx`.
fn dotted_name(input: &Input) -> String {
    let path = input.logical_path.rsplit_once('.').map_or(input.logical_path, |(stem, _)| stem);
    let parts = std::iter::once(input.root_namespace).chain(path.split('/'));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
}

fn open_namespace(out: &mut Declarations, namespace: &str) {
    if !namespace.is_empty() {
        out.line(1, format!("namespace {};", namespace.split('.').map(identifier).collect::<Vec<_>>().join(".")));
    }
}

fn add_shared_members(out: &mut Declarations, access: &str) {
    out.line(1, format!("{access} static global::System.Resources.ResourceManager ResourceManager {{ get; }}"));
    out.line(1, format!("{access} static global::System.Globalization.CultureInfo Culture {{ get; set; }}"));
}

/// The text of an entry is the documentation of its property.
fn add_summary(out: &mut Declarations, entry: &Entry) {
    if entry.ty == "string" {
        let words: Vec<&str> = entry.value.split_whitespace().collect();
        let text = words.join(" ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        out.line(entry.line, format!("/// <summary>{text}</summary>"));
    }
}

fn strongly_typed(input: &Input, entries: &[Entry]) -> Declarations {
    let mut out = Declarations::default();
    let access = if input.is_true("PublicClass") { "public" } else { "internal" };
    let class = match input.metadata("StronglyTypedClassName") {
        "" => identifier(&dotted_name(input)),
        given => identifier(given),
    };
    out.replaced_files.extend(input.metadata("StronglyTypedFileName").rsplit(['/', '\\']).next().map(str::to_owned));
    open_namespace(&mut out, input.metadata("StronglyTypedNamespace"));
    out.line(1, format!("{access} class {class} {{"));
    out.line(1, format!("internal {class}() {{ }}"));
    add_shared_members(&mut out, access);

    let has_property = |entry: &&Entry| {
        entry.name.chars().all(|letter| is_in_word(letter) || REPLACED_MARKS.contains(letter))
            && !matches!(&*entry.name, "" | "Culture" | "ResourceManager")
            && !entry.name.starts_with(">>")
    };
    let mut namesakes: HashMap<String, usize> = HashMap::default();
    for entry in entries.iter().filter(has_property) {
        *namesakes.entry(identifier(&entry.name)).or_default() += 1;
    }
    for entry in entries.iter().filter(has_property) {
        let name = identifier(&entry.name);
        // Of two entries that come to the same name, neither gets it.
        if namesakes[&name] == 1 {
            add_summary(&mut out, entry);
            out.line(entry.line, format!("{access} static {} {name} {{ get; }}", entry.ty));
        }
    }
    out.line(1, "}");
    out
}

fn generated_source(input: &Input, entries: &[Entry]) -> Declarations {
    let mut out = Declarations::default();
    let access = if input.is_true("Public") { "public" } else { "internal" };
    let full_name = match input.metadata("ClassName") {
        "" => dotted_name(input),
        given => given.to_owned(),
    };
    let (namespace, class) = full_name.rsplit_once('.').unwrap_or(("", &full_name));
    open_namespace(&mut out, namespace);
    out.line(1, format!("{access} static partial class {} {{", identifier(class)));
    add_shared_members(&mut out, access);
    if !input.is_true("OmitGetResourceString") {
        out.line(
            1,
            "internal static string GetResourceString(string resourceKey, string defaultValue = null) => null;",
        );
    }
    for entry in entries.iter().filter(|entry| !entry.name.is_empty()) {
        let name = if is_keyword(&entry.name) { format!("@{}", entry.name) } else { identifier(&entry.name) };
        add_summary(&mut out, entry);
        if input.is_true("AsConstants") {
            out.line(entry.line, format!("{access} const string {name} = nameof({name});"));
        } else {
            out.line(entry.line, format!("{access} static string {name} {{ get; }}"));
        }
        let parameters = if input.is_true("EmitFormatMethods") { format_parameters(&entry.value) } else { Vec::new() };
        if !parameters.is_empty() {
            let name = name.trim_start_matches('@');
            out.line(entry.line, format!("internal static string Format{name}({}) => null;", parameters.join(", ")));
        }
    }
    out.line(1, "}");
    out
}

/// One for each distinct `{name}` of a text, else for each `{0}`.
fn format_parameters(text: &str) -> Vec<String> {
    let holes = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let mut named = Vec::new();
    let mut numbered = BTreeSet::new();
    for hole in holes.filter(|hole| !hole.is_empty() && hole.chars().all(is_in_word)).take(MOST_PLACEHOLDERS) {
        let parameter = format!("object @{hole}");
        if let Ok(number) = hole.parse::<u32>() {
            numbered.insert(number);
        } else if hole.starts_with(char::is_alphabetic) && !named.contains(&parameter) {
            named.push(parameter);
        }
    }
    if named.is_empty() { numbered.into_iter().map(|number| format!("object p{number}")).collect() } else { named }
}
