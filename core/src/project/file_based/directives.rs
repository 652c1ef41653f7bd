//! The `#:` lines of a file-based app. They count only before the first token and the first `#if`, so no lexer is needed.

use crate::base::is_line_break;

#[derive(Debug, PartialEq)]
pub enum Directive<'a> {
    Sdk {
        name: &'a str,
        version: Option<&'a str>,
    },
    Property {
        name: &'a str,
        value: &'a str,
    },
    Package {
        name: &'a str,
        version: Option<&'a str>,
    },
    /// A project, its folder, or with `#:ref` another app.
    Project(&'a str),
    Include(&'a str),
    Exclude(&'a str),
}

/// An error is the reason why a line is ignored.
pub fn of(text: &str) -> impl Iterator<Item = Result<Directive<'_>, String>> {
    leading_lines(text).into_iter().filter_map(|line| line.strip_prefix("#:")).map(parse)
}

pub fn marks_an_app(text: &str) -> bool {
    text.starts_with("#!") || of(text).next().is_some()
}

/// The lines that start with `#`, up to the first token or `#if`.
fn leading_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text.trim_start();
    loop {
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after).trim_start();
            continue;
        }
        let (line, after) = rest.split_once(is_line_break).unwrap_or((rest, ""));
        match line.strip_prefix('#') {
            Some(keyword) if keyword.trim_start().starts_with("if") => return lines,
            Some(_) => lines.push(line.trim_end()),
            None if line.starts_with("//") => {}
            None => return lines,
        }
        rest = after.trim_start();
    }
}

fn parse(line: &str) -> Result<Directive<'_>, String> {
    let line = line.trim_start();
    let (kind, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let value = value.trim();
    let refuse = |why: &str| {
        let shown: String = line.chars().take(200).collect();
        Err(format!("the directive #:{shown} is ignored: {why}"))
    };
    let (name, rest) = match value.split_once(if kind == "property" { '=' } else { '@' }) {
        Some((name, rest)) => (name.trim_end(), Some(rest.trim_start())),
        None => (value, None),
    };
    let is_name = !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || matches!(c, '=' | '@' | '/'));
    match (kind, rest) {
        ("sdk", version) if is_name => Ok(Directive::Sdk { name, version }),
        ("package", version) if is_name => Ok(Directive::Package { name, version }),
        ("sdk" | "package", _) => refuse("it must be Name or Name@Version"),
        ("property", Some(value)) if is_name => Ok(Directive::Property { name, value }),
        ("property", _) => refuse("it must be Name=Value"),
        ("project" | "ref" | "include" | "exclude", _) if value.is_empty() => refuse("it names no path"),
        ("project" | "ref", _) => Ok(Directive::Project(value)),
        ("include", _) => Ok(Directive::Include(value)),
        ("exclude", _) => Ok(Directive::Exclude(value)),
        _ => refuse("it is none of sdk, property, package, project, ref, include and exclude"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_those_before_the_code_count() {
        let text = "#!/usr/bin/env dotnet\r\n// a\r\n/* #:sdk No\n*/\n#nullable enable\n #: package A @ 1.* \n\
            #:property B=c=d\n#if X\n#:sdk No\n#endif";
        let expected =
            [Directive::Package { name: "A", version: Some("1.*") }, Directive::Property { name: "B", value: "c=d" }];
        assert_eq!(Vec::from_iter(of(text)), expected.map(Ok));
        assert_eq!(of("var text = \"\"\"\n#:sdk No\n\"\"\";").count(), 0);
    }
}
