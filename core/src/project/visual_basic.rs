//! What a Visual Basic project tells its compiler that changes the meaning of each of its files.

use super::Project;
use super::msbuild::{Evaluated, Items};

pub const EXTENSION: &[&str] = &["vbproj"];

/// Each is `NAME` or `NAME=value`. `listed` has `DefineConstants` and the framework's symbols.
pub fn symbols(evaluated: &Evaluated, listed: &str) -> Vec<String> {
    let mut symbols = Vec::new();
    let (debug, trace) = (evaluated.property("DefineDebug"), evaluated.property("DefineTrace"));
    let mut is_in_string = false;
    let listed = listed.split(|c| {
        is_in_string ^= c == '"';
        matches!(c, ',' | ';') && !is_in_string
    });
    let valued =
        [("CONFIG", "Configuration"), ("PLATFORM", "Platform"), ("TARGET", "OutputType"), ("_MyType", "MyType")];
    for (name, property) in valued {
        let value = evaluated.property(property);
        if !value.is_empty() {
            symbols.push(format!("{name}=\"{value}\""));
        }
    }
    let switched = [("DEBUG", &debug), ("TRACE", &trace)].into_iter().filter(|it| it.1.eq_ignore_ascii_case("true"));
    for symbol in switched.map(|it| it.0).chain(listed.map(str::trim)) {
        let is_off = symbol == "TRACE" && trace.eq_ignore_ascii_case("false");
        if symbol.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !is_off
            && !symbols.iter().any(|it| it == symbol)
        {
            symbols.push(symbol.to_owned());
        }
    }
    symbols
}

/// As the compiler's command line has them.
pub fn options(evaluated: &Evaluated, items: &Items, project: &Project) -> Vec<String> {
    let mut options = vec![format!("/rootnamespace:{}", project.options.root_namespace)];
    if ["on", "true"].iter().any(|on| evaluated.property("OptionInfer").eq_ignore_ascii_case(on)) {
        options.push("/optioninfer+".to_owned());
    }
    options.extend(items.of("Import").iter().map(|item| format!("/imports:{}", item.spec)));
    options
}
