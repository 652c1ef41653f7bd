//! Selects types and methods by a declaration line: a signature, a first source line or a brief line.

use super::describe::{is_listed, member_signature, type_signature};
use super::{declared_types, parameter_match};
use crate::base::{FilePath, Name, Span};
use crate::decl::{MemberKind, Modifiers, render};
use crate::lang::csharp::syntax::{Code, Extent, Kind};
use crate::model::index::{Part, TypeId};
use crate::model::{MemberId, Model, Symbol};

/// What a client passed, with the location taken off if it is a brief line.
pub struct DeclarationLine<'a> {
    pub text: &'a str,
    location: Option<(FilePath, u32)>,
    namespace: Option<&'a str>,
}

fn same_but_for_spaces(a: &str, b: &str) -> bool {
    a.chars().filter(|c| !c.is_whitespace()).eq(b.chars().filter(|c| !c.is_whitespace()))
}

impl<'a> DeclarationLine<'a> {
    pub fn parse(input: &'a str, base: &FilePath) -> DeclarationLine<'a> {
        let input = input.trim();
        let text = input.rsplit_once("...(partial x").map_or(input, |(text, _)| text);
        let as_brief = |(at, _): (usize, &str)| {
            let (head, signature) = text[at + 2..].split_once(": ")?;
            let (range, namespace) = head.split_once(' ').unwrap_or((head, ""));
            let (start, end) = range.split_once('-')?;
            let line = end.parse::<u32>().and(start.parse()).ok()?;
            // In a tree, a dash stands before the path.
            let path = base.join(text[..at].strip_prefix('-').unwrap_or(&text[..at]));
            Some(DeclarationLine { text: signature, location: Some((path, line)), namespace: Some(namespace) })
        };
        text.match_indices(" L").find_map(as_brief).unwrap_or(DeclarationLine { text, location: None, namespace: None })
    }

    /// The identifiers in it.
    pub fn words(&self) -> Vec<&'a str> {
        let words = Code::plain(self.text)
            .lexer()
            .filter(|token| token.kind == Kind::Word)
            .map(|token| token.span.of(self.text));
        let is_name =
            |word: &&str| !render::is_keyword(word) && !matches!(*word, "partial" | "record" | "file" | "async");
        words.filter(is_name).map(|word| word.trim_start_matches('@')).take(256).collect()
    }

    /// The identifier before the parameter list, or the last one if there is no list.
    pub fn method_name(&self) -> Option<&'a str> {
        let mut lexer = Code::plain(self.text).lexer();
        let mut name = None;
        while let Some(token) = lexer.next() {
            match token.kind {
                Kind::Word => name = Some(lexer.text_of(token)).filter(|word| Modifiers::of_keyword(word).is_none()),
                Kind::Mark(b'(') if name.is_some() => break,
                Kind::Mark(b'(' | b'[') => drop(lexer.skip_brackets()),
                Kind::Mark(b'<') => drop(lexer.skip_type_arguments()),
                _ => {}
            }
        }
        name.map(|name| name.trim_start_matches('@'))
    }

    fn is_first_line(&self, model: &Model, part: Part, extent: &Extent) -> bool {
        let text = &model.document(part.document).summary.text;
        let line = text.line_span(text.line_of(extent.after_attributes)).unwrap_or_default();
        // Where declarations share a line, it is the first line of each only up to that one's end.
        [line.end, line.end.min(extent.span.end)]
            .into_iter()
            .any(|end| same_but_for_spaces(self.text, Span::new(extent.after_attributes, end).of(text.as_str())))
    }

    /// A brief line tells namesakes apart. Its place counts only if it still fits, since code moves.
    fn narrow<T: Copy>(&self, model: &Model, mut found: Vec<T>, symbol: fn(T) -> Symbol) -> Vec<T> {
        let Some((path, line)) = &self.location else { return found };
        let closeness = |item: T| {
            let place = model.place(symbol(item))?;
            let document = model.document(place.part.document);
            (document.path == *path).then(|| document.summary.text.line_of(place.extent.span.start) == *line)
        };
        let best = found.iter().map(|&item| closeness(item)).max();
        found.retain(|&item| Some(closeness(item)) == best);
        found
    }

    /// `namespace` is a full name, empty for the global one.
    pub fn types(&self, model: &Model, namespace: Option<&str>) -> Vec<TypeId> {
        let is_in_namespace =
            |id: &TypeId| namespace.or(self.namespace).is_none_or(|wanted| model.index.ty(*id).namespace == wanted);
        let has_first_line = |id: &TypeId| {
            model.authored_parts(*id).any(|part| self.is_first_line(model, part, &model.part(part).extent))
        };
        let has_signature = |id: &TypeId| {
            let render::TypeSignature { head, bases, constraints } = type_signature(model, *id);
            [[&head, &bases, &constraints], [&head, &constraints, &bases]]
                .iter()
                .any(|[a, b, c]| same_but_for_spaces(self.text, &format!("{a}{b}{c}")))
        };
        let names = self.words().into_iter().filter_map(Name::existing);
        let mut found: Vec<TypeId> =
            names.flat_map(|name| model.index.types_named(name)).copied().filter(is_in_namespace).collect();
        found.sort();
        found.dedup();
        found.retain(|id| model.is_listed(*id) && (has_first_line(id) || has_signature(id)));
        if found.is_empty() {
            // A first line may end before the name.
            found.extend(declared_types(model).filter(is_in_namespace).filter(has_first_line));
        }
        self.narrow(model, found, Symbol::Type)
    }

    pub fn methods(&self, model: &Model, types: &[TypeId]) -> Vec<MemberId> {
        let is_exact = |&id: &MemberId| {
            model.member_place(id).is_some_and(|place| self.is_first_line(model, place.part, &place.extent))
                || self.text.contains(model.member_name(id).as_str()) && self.is_signature(model, id)
        };
        let all = methods_of(model, types);
        let mut found: Vec<MemberId> = all.iter().copied().filter(is_exact).collect();
        if found.is_empty() {
            found = parameter_match::select(model, self.text, &all);
        }
        self.narrow(model, found, Symbol::Member)
    }

    fn is_signature(&self, model: &Model, id: MemberId) -> bool {
        let signature = member_signature(model, id);
        let constrained = format!("{signature}{}", render::constraints(&model.member_decl(id).type_parameters));
        same_but_for_spaces(self.text, &signature) || same_but_for_spaces(self.text, &constrained)
    }
}

/// The ordinary methods that the types declare.
pub fn methods_of(model: &Model, types: &[TypeId]) -> Vec<MemberId> {
    let members = types.iter().flat_map(|&id| model.members_of(id));
    members.filter(|&id| model.member_kind(id) == MemberKind::Method && is_listed(model, id)).collect()
}
