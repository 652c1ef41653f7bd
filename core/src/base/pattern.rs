//! Regular expressions written for .NET.

use fancy_regex::{Regex, RegexBuilder};

use super::limits;

pub fn compile(pattern: &str) -> Result<Regex, fancy_regex::Error> {
    RegexBuilder::new(&translate(pattern))
        .backtrack_limit(limits::REGEX_STEPS)
        .delegate_size_limit(limits::REGEX_BYTES)
        .build()
}

/// Rewrites the constructs that .NET spells differently, or that mean something else in Rust's dialect.
fn translate(pattern: &str) -> String {
    let mut out = String::new();
    let mut rest = pattern;
    // More than one is open inside a subtraction.
    let mut classes = 0;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => rest = escape(rest, classes > 0, &mut out),
            '[' if classes == 0 => {
                classes = 1;
                rest = open_class(rest, &mut out);
            }
            '-' if classes > 0 && rest.starts_with('[') => {
                classes += 1;
                out.push_str("--");
                rest = open_class(&rest[1..], &mut out);
            }
            ']' if classes > 0 => {
                classes -= 1;
                out.push(']');
            }
            '[' | '&' | '~' if classes > 0 => out.extend(['\\', c]),
            '(' if classes == 0 && rest.starts_with('?') => rest = open_group(rest, &mut out),
            '{' if classes == 0 && !is_quantifier(rest) => out.push_str(r"\{"),
            _ => out.push(c),
        }
    }
    out
}

fn is_quantifier(after_brace: &str) -> bool {
    let Some((bounds, _)) = after_brace.split_once('}') else { return false };
    let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
    !least.is_empty() && least.bytes().chain(most.bytes()).all(|b| b.is_ascii_digit())
}

fn open_class<'p>(mut rest: &'p str, out: &mut String) -> &'p str {
    out.push('[');
    for (prefix, translated) in [('^', "^"), (']', r"\]")] {
        if let Some(after) = rest.strip_prefix(prefix) {
            out.push_str(translated);
            rest = after;
        }
    }
    rest
}

fn open_group<'p>(rest: &'p str, out: &mut String) -> &'p str {
    if let Some((name, after)) = rest.strip_prefix("?'").and_then(|named| named.split_once('\'')) {
        out.push_str(&format!("(?<{name}>"));
        return after;
    }
    let flags = rest[1..].split(|c| !"imnsx-".contains(c)).next().unwrap_or("");
    let after = &rest[1 + flags.len()..];
    // `n` only stops plain groups from capturing.
    match (flags.replace('n', "").trim_end_matches('-'), after.strip_prefix(')')) {
        ("", Some(after)) if !flags.is_empty() => after,
        (flags, _) => {
            out.push_str(&format!("(?{flags}"));
            after
        }
    }
}

fn escape<'p>(rest: &'p str, in_class: bool, out: &mut String) -> &'p str {
    let Some(c) = rest.chars().next() else {
        out.push('\\');
        return rest;
    };
    let after = &rest[c.len_utf8()..];
    match c {
        'Z' => out.push('$'),
        'e' => out.push_str(r"\x1B"),
        'b' if in_class => out.push_str(r"\x08"),
        // Word boundaries in Rust, plain characters in .NET.
        '<' | '>' => out.push(c),
        'p' | 'P' | 'k' => {
            let close = if c == 'k' { ['>', '\''] } else { ['}'; 2] };
            if let Some((name, after)) = after.get(1..).and_then(|name| name.split_once(close)) {
                out.push_str(&if c == 'k' { format!(r"\k<{name}>") } else { unicode_class(c, name) });
                return after;
            }
            out.extend(['\\', c]);
        }
        _ if !c.is_ascii() => out.push(c),
        _ => out.extend(['\\', c]),
    }
    after
}

/// .NET names Unicode blocks, which Rust lacks; the common ones are near enough to a script or a range.
fn unicode_class(letter: char, name: &str) -> String {
    let name = match name {
        "IsBasicLatin" => "ASCII",
        "IsCJKUnifiedIdeographs" => "Han",
        _ => name.strip_prefix("Is").unwrap_or(name),
    };
    format!(r"\{letter}{{{name}}}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn dotnet_constructs_mean_what_they_mean_there() {
        for (pattern, matching, other) in [
            (r"(?<=class\s+)Foo", "class  Foo", "new Foo"),
            (r"(?'word'\w+) \k'word'\b", "a is is", "a is it"),
            (r"(\w)\1", "book", "bok"),
            (r"^[a-z-[aeiou]]+$", "xyz", "xaz"),
            (r"List\<int\>", "List<int>", "List int"),
            (r"{ get; }", "X { get; }", "X { set; }"),
            (r"[[\]]", "a[", "a"),
            (r"[&&]x", "&x", "x"),
            (r"(?in)TODO\Z", "// todo", "todo x"),
            (r"\p{IsCJKUnifiedIdeographs}{2}", "订单", "ab"),
        ] {
            let regex = super::compile(pattern).unwrap();
            assert!(regex.is_match(matching).unwrap(), "{pattern} should match {matching}");
            assert!(!regex.is_match(other).unwrap(), "{pattern} should not match {other}");
        }
    }
}
