//! Matches a method by its name and the spelling of its parameter types.

use crate::decl::{Parameter, Primitive, TypeRef};
use crate::lang::csharp::syntax::{Code, Kind, Lexer, Token};
use crate::model::{Known, MemberId, Model, Ty};

/// `Interface.Name<T>(int a, string)`, taken apart.
struct Invocation<'a> {
    qualifier: Option<&'a str>,
    name: &'a str,
    parameters: Vec<String>,
}

/// Whether the given list may be a prefix, and whether generic arguments are dropped. The strictest comes first.
const STEPS: [(bool, bool); 4] = [(false, false), (false, true), (true, false), (true, true)];

/// The methods that the strictest successful step selects. Text without a parameter list selects none.
pub fn select(model: &Model, text: &str, methods: &[MemberId]) -> Vec<MemberId> {
    let has_name = |name: &str| methods.iter().any(|&id| model.member_name(id) == name);
    let Some(wanted) = invocations(text).find(|invocation| has_name(invocation.name)) else { return Vec::new() };
    let namesakes: Vec<MemberId> = methods.iter().copied().filter(|&id| model.member_name(id) == wanted.name).collect();
    for step in STEPS {
        let mut found = fitting(model, &wanted.parameters, &namesakes, step);
        let interface_of = |id| {
            model.member_decl(id).explicit_interface.as_ref().and_then(TypeRef::last_name).map(|name| name.as_str())
        };
        if found.iter().any(|&id| interface_of(id) == wanted.qualifier) {
            found.retain(|&id| interface_of(id) == wanted.qualifier);
        } else if wanted.qualifier.is_some() {
            found.retain(|&id| interface_of(id).is_none() && wanted.qualifier == Some(&model.index.ty(id.owner).name));
        }
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// The members, of any kind, that fit `list`: the text after an opening parenthesis.
pub fn with_parameters(model: &Model, list: &str, members: &[MemberId]) -> Vec<MemberId> {
    let Some(given) = parameter_types(list, &mut Code::plain(list).lexer()) else { return Vec::new() };
    let mut steps = STEPS.into_iter().map(|step| fitting(model, &given, members, step));
    steps.find(|found| !found.is_empty()).unwrap_or_default()
}

fn fitting(model: &Model, given: &[String], members: &[MemberId], step: (bool, bool)) -> Vec<MemberId> {
    let (allows_prefix, drops_arguments) = step;
    let fits = |&id: &MemberId| {
        let declared = &model.member_decl(id).parameters;
        let resolved = model.signature(id).parameters.iter().map(|(_, ty)| ty);
        (given.len() == declared.len() || allows_prefix && (1..declared.len()).contains(&given.len()))
            && given
                .iter()
                .zip(declared.iter().zip(resolved))
                .all(|(given, (p, ty))| same_type(model, given, p, ty, drops_arguments))
    };
    members.iter().copied().filter(fits).collect()
}

fn same_type(model: &Model, given: &str, declared: &Parameter, resolved: &Ty, drops_arguments: bool) -> bool {
    let written = declared.ty.to_string();
    let written = canonical(&written, &Code::plain(&written).lexer().collect::<Vec<_>>());
    // On a reference type, `?` is an annotation and no part of the type.
    let is_nullable_value = model.is_known(resolved, Known::Nullable);
    let simplified = |text: &str| {
        let text = if is_nullable_value { text } else { text.trim_end_matches('?') };
        if drops_arguments { without_arguments(text) } else { text.to_owned() }
    };
    let annotates_value =
        given.ends_with('?') && matches!(declared.ty, TypeRef::Primitive(primitive) if primitive.is_value_type());
    !annotates_value && simplified(given) == simplified(&written)
}

pub fn without_arguments(text: &str) -> String {
    let mut depth = 0;
    let outside = text.chars().filter(|&c| {
        let was_outside = depth == 0;
        depth += i32::from(c == '<') - i32::from(c == '>');
        was_outside && depth == 0
    });
    outside.collect()
}

/// A type in lower case, without namespaces, spaces or names of tuple elements; `int` is `int32`.
fn canonical(text: &str, tokens: &[Token]) -> String {
    let mut canonical = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_qualifier = |token: &Token| matches!(token.kind, Kind::Mark(b'.') | Kind::Colons);
        let follows_type =
            at > 0 && matches!(tokens[at - 1].kind, Kind::Word | Kind::Mark(b'>' | b']' | b')' | b'?' | b'*'));
        if is_qualifier(token)
            || token.kind == Kind::Word && (follows_type || tokens.get(at + 1).is_some_and(is_qualifier))
        {
            continue;
        }
        let word = token.span.of(text).trim_start_matches('@').to_lowercase();
        canonical += &Primitive::of_keyword(&word).map_or(word, |primitive| primitive.system_name().to_lowercase());
    }
    let nullable = canonical.strip_prefix("nullable<").and_then(|inner| inner.strip_suffix('>'));
    nullable.map(|inner| format!("{inner}?")).unwrap_or(canonical)
}

/// Each name that a parameter list follows. A tuple return type gives a false one before the true.
fn invocations(text: &str) -> impl Iterator<Item = Invocation<'_>> {
    let mut lexer = Code::plain(text).lexer();
    let (mut qualifier, mut name) = (None, None);
    std::iter::from_fn(move || {
        loop {
            let token = lexer.next()?;
            match token.kind {
                Kind::Word => {
                    let word = lexer.text_of(token).trim_start_matches('@');
                    qualifier = name.take().filter(|_| text[..token.span.start as usize].trim_end().ends_with('.'));
                    name = Some(word);
                }
                Kind::Mark(b'<') => drop(lexer.skip_type_arguments()),
                Kind::Mark(b'[') => drop(lexer.skip_brackets()),
                Kind::Mark(b'(') => {
                    let parameters = parameter_types(text, &mut lexer)?;
                    if let Some(name) = name.take() {
                        return Some(Invocation { qualifier, name, parameters });
                    }
                }
                _ => {}
            }
        }
    })
}

/// From just after `(`. `None` if the list is not closed: part of a line is no match.
fn parameter_types(text: &str, lexer: &mut Lexer) -> Option<Vec<String>> {
    let (mut types, mut tokens) = (Vec::new(), Vec::new());
    let (mut depth, mut in_default) = (0, false);
    loop {
        let token = lexer.next()?;
        match token.kind {
            Kind::Mark(b',' | b')') if depth == 0 => {
                types.extend((!tokens.is_empty()).then(|| canonical(text, &std::mem::take(&mut tokens))));
                in_default = false;
                if token.is(b')') {
                    return Some(types);
                }
            }
            Kind::Mark(b'[') if tokens.is_empty() => drop(lexer.skip_brackets()),
            Kind::Word
                if tokens.is_empty()
                    && matches!(
                        lexer.text_of(token),
                        "this" | "ref" | "out" | "in" | "params" | "scoped" | "readonly"
                    ) => {}
            Kind::Mark(b'=') => in_default = true,
            Kind::Mark(b'(' | b'[') if in_default => drop(lexer.skip_brackets()),
            Kind::Mark(b'<') if in_default => drop(lexer.skip_type_arguments()),
            _ if in_default => {}
            kind => {
                depth += i32::from(matches!(kind, Kind::Mark(b'(' | b'[' | b'<')))
                    - i32::from(matches!(kind, Kind::Mark(b')' | b']' | b'>')));
                tokens.push(token);
            }
        }
    }
}
