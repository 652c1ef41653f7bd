//! What the name of a frame says of the code that was written.
//!
//! The compiler moves code into methods and classes of its own, whose names hold the member's between angle brackets:
//!
//! | In a trace | Is |
//! |---|---|
//! | `<Find>d__3.MoveNext` | The async method or iterator `Find`, which is member 3 of its type |
//! | `<>c.<Find>b__3_1`, `<>c__DisplayClass3_0.<Find>b__1` | The lambda with the number 1 in it |
//! | `<Find>g__Check\|3_1` | Its local function `Check` |
//! | `<<Find>b__3_1>d.MoveNext` | That lambda, if it is async |
//! | `<Main>$` | Top-level statements |

use super::frames::Frame;

pub const TOP_LEVEL: &str = "<Main>$";

#[derive(Default)]
pub struct Method {
    /// As an assembly has it, such as `get_Name` or `.ctor`.
    pub name: String,
    /// The last name and the arity of the interface that it implements explicitly.
    pub interface: Option<(String, usize)>,
    /// `None` where the frame does not tell.
    pub arity: Option<usize>,
    pub parameters: Option<String>,
    /// Its place among the members of its type, when it was compiled.
    pub number: Option<usize>,
    pub function: Option<InnerFunction>,
    pub is_state_machine: bool,
}

/// A lambda or a local function.
#[derive(Default)]
pub struct InnerFunction {
    /// `None` for a lambda.
    pub name: Option<String>,
    pub parameters: Option<String>,
    pub number: Option<usize>,
}

/// Splits at the separators that no bracket encloses.
pub fn split_outside<'a>(text: &'a str, separators: &str) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut depth = 0;
    let mut start = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '<' | '[' | '(' => depth += 1,
            '>' | ']' | ')' => depth -= 1,
            // The second dot of `Order..ctor` is part of a name.
            _ if depth == 0 && at > start && separators.contains(letter) => {
                pieces.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(&text[start..]);
    pieces
}

/// Namespaces, types, and last the method.
pub fn segments(frame: &Frame) -> Vec<&str> {
    let mut segments = split_outside(&frame.name, ".+/:");
    match frame.modifier.as_str() {
        "new" => segments.push(".ctor"),
        "static" => segments.push(".cctor"),
        _ => {}
    }
    segments
}

/// Without type arguments: `List` for ``List`1[T]`` and for `List<int>`.
pub fn bare(segment: &str) -> &str {
    segment.split(['`', '[', '<']).next().unwrap_or(segment)
}

pub fn arity(segment: &str) -> usize {
    let rest = &segment[bare(segment).len()..];
    match rest.strip_prefix('`') {
        Some(count) => leading_number(count).unwrap_or(0),
        None if rest.is_empty() => 0,
        None => split_outside(rest.get(1..rest.len() - 1).unwrap_or(""), ",").len(),
    }
}

/// The name that a type has in source.
pub fn type_name(segment: &str) -> &str {
    match bracketed(segment) {
        // A `file` type has its file's name and a checksum before its own.
        Some((_, rest)) if rest.starts_with('F') => rest.split_once("__").map_or("", |(_, name)| name),
        // C# 9 put top-level statements in `<Program>$`.
        Some((name, "$")) => name,
        _ => segment,
    }
}

/// `Find` and `d__3` for `<Find>d__3`.
fn bracketed(segment: &str) -> Option<(&str, &str)> {
    let inside = segment.strip_prefix('<')?;
    let mut depth = 1;
    let end = inside.find(|letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        depth == 0
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

fn leading_number(text: &str) -> Option<usize> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

impl Method {
    /// `segments` are those after the type's.
    pub fn read(segments: &[&str], frame: &Frame) -> Method {
        let mut method = Method { parameters: frame.parameters.clone(), ..Method::default() };
        let last = segments.last().copied().unwrap_or("");
        let has_origin = |segment: &&str| bracketed(segment).is_some_and(|(origin, _)| !origin.is_empty());
        if let Some(made) = segments.iter().copied().rfind(has_origin) {
            if made != last {
                // The frame is a method of the class that was made, with parameters of its own.
                method.parameters = None;
            }
            method.number = segments.iter().find_map(|it| leading_number(it.strip_prefix("<>c__DisplayClass")?));
            method.unwrap(made);
            // A class that the compiler makes for a method has that method's type parameters.
            let closure = segments.iter().find_map(|it| it.strip_prefix("<>c"));
            let machine = bracketed(made).filter(|_| method.is_state_machine && method.function.is_none());
            method.arity = closure.or(machine.map(|(_, kind)| kind)).map(arity);
        } else if let Some(made) = segments.iter().find_map(|segment| segment.strip_prefix("VB$StateMachine_")) {
            method.name = bare(made.split_once('_').map_or(made, |(_, name)| name)).to_owned();
            method.parameters = None;
            method.is_state_machine = true;
        } else {
            method.set_name(segments);
            method.arity = Some(arity(last));
        }
        if let Some(suffix) = &frame.suffix {
            if suffix.name.starts_with("MoveNext") || suffix.name.starts_with('<') || suffix.name.contains('.') {
                method.is_state_machine = true;
            } else {
                let name = if suffix.name.is_empty() { None } else { Some(bare(&suffix.name).to_owned()) };
                method.function =
                    Some(InnerFunction { name, parameters: Some(suffix.parameters.clone()), number: None });
            }
        }
        method
    }

    fn set_name(&mut self, segments: &[&str]) {
        let Some((last, before)) = segments.split_last() else { return };
        self.name = bare(last).to_owned();
        self.interface = before.last().map(|interface| (bare(interface).to_owned(), arity(interface)));
    }

    /// Takes a made name apart, from the outside in.
    fn unwrap(&mut self, mut name: &str) {
        while let Some((origin, kind)) = bracketed(name) {
            if kind.starts_with('$') {
                self.name = format!("<{origin}>$");
                return;
            }
            if let Some(numbers) = kind.strip_prefix("b__") {
                self.enter(None, numbers);
            } else if let Some((local, numbers)) = kind.strip_prefix("g__").and_then(|rest| rest.split_once('|')) {
                self.enter(Some(local.to_owned()), numbers);
            } else if let Some(number) = kind.strip_prefix('d') {
                self.is_state_machine = true;
                self.number = leading_number(number.trim_start_matches('_')).or(self.number);
            } else if kind.starts_with("m__") || kind.starts_with("c__AnonStorey") {
                // Mono's own compiler, whose numbers mean something else.
                self.function = Some(InnerFunction { parameters: self.parameters.take(), ..InnerFunction::default() });
            }
            name = origin;
        }
        // A class's name has dashes for the dots of an explicit implementation.
        self.set_name(&split_outside(name, ".-"));
    }

    /// `numbers` is `3_1`, or `1` where the name of the class has the member's.
    fn enter(&mut self, name: Option<String>, numbers: &str) {
        let (member, own) = numbers.split_once('_').unwrap_or(("", numbers));
        self.number = leading_number(member).or(self.number);
        self.function = Some(InnerFunction { name, parameters: self.parameters.take(), number: leading_number(own) });
    }

    /// `get` and `Name` for `get_Name`.
    pub fn accessor(&self) -> Option<(&str, &str)> {
        self.name.split_once('_').filter(|(keyword, _)| matches!(*keyword, "get" | "set" | "add" | "remove"))
    }
}
