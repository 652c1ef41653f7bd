//! The references in documentation comments, which the grammar leaves as text. Selectors share their syntax.

use super::ast::Ident;
use super::lexer::{Code, Kind, Lexer};
use super::trivia::documentation_comments;
use crate::base::{Name, Span, limits};
use crate::decl::{Passing, Primitive, Segment, TypePath, TypeRef};

/// `A.B{T}.C(int, ref T)`. An indexer's last segment is `this[]`, and an operator's is its symbol.
pub struct Cref {
    pub path: TypePath,
    pub parameters: Option<Vec<(Passing, TypeRef)>>,
}

/// The value of each `cref` attribute among the comments before a declaration.
pub fn crefs(code: Code, trivia: Span) -> Vec<Span> {
    attribute_values(code, trivia, "cref")
}

/// The value of `name` in each `param` and `paramref` element there.
pub fn documented_parameters(code: Code, trivia: Span) -> Vec<Span> {
    names_in(code, trivia, ["param", "paramref"])
}

pub fn documented_type_parameters(code: Code, trivia: Span) -> Vec<Span> {
    names_in(code, trivia, ["typeparam", "typeparamref"])
}

fn names_in(code: Code, trivia: Span, elements: [&str; 2]) -> Vec<Span> {
    let mut names = attribute_values(code, trivia, "name");
    names.retain(|name| {
        let tag = Span::new(trivia.start, name.start).of(code.text).rsplit('<').next().unwrap_or("");
        tag.split_whitespace().next().is_some_and(|element| elements.contains(&element))
    });
    names
}

fn attribute_values(code: Code, trivia: Span, attribute: &str) -> Vec<Span> {
    let mut values = Vec::new();
    for comment in documentation_comments(code, trivia) {
        let text = comment.of(code.text);
        for (at, _) in text.match_indices(attribute).filter(|(at, _)| text[..*at].ends_with(char::is_whitespace)) {
            let Some(quoted) = text[at + attribute.len()..].trim_start().strip_prefix('=').map(str::trim_start) else {
                continue;
            };
            let Some(quote) = quoted.chars().next().filter(|c| matches!(c, '"' | '\'')) else { continue };
            let start = comment.end - quoted.len() as u32 + 1;
            // A value may go on in the next line of the comment.
            let length = code.text[start as usize..trivia.end as usize].find(quote);
            values.extend(length.map(|length| Span::new(start, start + length as u32)));
        }
    }
    values
}

/// `None` if it is malformed, or a documentation id such as `T:Name`, which the compiler does not check.
pub fn parse_cref(text: &str, span: Span) -> Option<Cref> {
    // Blanked rather than removed, so that every name keeps its offset.
    let value =
        span.of(text).replace("&lt;", "<   ").replace("&gt;", ">   ").replace("&amp;", "&    ").replace("///", "   ");
    let code = Code::plain(&value);
    let mut parser = Parser { code, lexer: code.lexer(), offset: span.start };
    let mut path = parser.path(0)?;
    let parameters = if parser.eat(b"([") { Some(parser.parameters()?) } else { None };
    if let Some(last) = path.segments.last_mut().filter(|last| last.name == "this") {
        last.name = Name::new("this[]");
    }
    (parser.lexer.peek().kind == Kind::End).then_some(Cref { path, parameters })
}

struct Parser<'a> {
    code: Code<'a>,
    lexer: Lexer<'a>,
    offset: u32,
}

impl Parser<'_> {
    fn eat(&mut self, marks: &[u8]) -> bool {
        marks.iter().any(|&mark| self.lexer.peek().is(mark)) && self.lexer.next().is_some()
    }

    fn word(&mut self) -> Option<Ident> {
        let token = Some(self.lexer.peek()).filter(|token| token.kind == Kind::Word)?;
        self.lexer.bump();
        Some(Ident { name: self.code.name(token.span), at: self.offset + token.span.start })
    }

    fn path(&mut self, depth: usize) -> Option<TypePath> {
        let mut path = TypePath::default();
        loop {
            let Ident { mut name, at } = self.word()?;
            if self.lexer.peek().kind == Kind::Colons {
                self.lexer.bump();
                path.qualifier = Some(name);
                continue;
            }
            let mut arguments = Vec::new();
            if matches!(name.as_str(), "operator" | "implicit" | "explicit") {
                name = self.operator(name, &mut arguments, depth)?;
            } else if self.eat(b"<{") {
                while arguments.is_empty() || self.eat(b",") {
                    let is_omitted = matches!(self.lexer.peek().kind, Kind::Mark(b',' | b'>' | b'}'));
                    arguments.push(if is_omitted { TypeRef::Unreadable } else { self.ty(depth + 1)? });
                }
                self.eat(b">}").then_some(())?;
            }
            path.segments.push(Segment { name, at, arguments: arguments.into() });
            if !self.eat(b".") {
                return Some(path);
            }
        }
    }

    /// A conversion's target is kept as its one type argument.
    fn operator(&mut self, keyword: Name, arguments: &mut Vec<TypeRef>, depth: usize) -> Option<Name> {
        if keyword != "operator" {
            self.word()?;
            arguments.push(self.ty(depth + 1)?);
            return Some(keyword);
        }
        let mut symbol = String::new();
        while !matches!(self.lexer.peek().kind, Kind::End | Kind::Mark(b'(')) {
            let token = self.lexer.bump();
            symbol += self.lexer.text_of(token);
        }
        Some(Name::new(&symbol.replace('{', "<").replace('}', ">")))
    }

    fn ty(&mut self, depth: usize) -> Option<TypeRef> {
        (depth <= limits::NESTING).then_some(())?;
        let mut ty = if self.eat(b"(") {
            TypeRef::Tuple(self.list(depth + 1)?.into_iter().map(|(_, ty)| (ty, Name::EMPTY)).collect())
        } else {
            let path = self.path(depth)?;
            Primitive::of_keyword(&path.segments[0].name).map_or(TypeRef::Path(path.into()), TypeRef::Primitive)
        };
        for _ in depth..limits::NESTING {
            ty = if self.eat(b"?") {
                TypeRef::Nullable(ty.into())
            } else if self.eat(b"*") {
                TypeRef::Pointer(ty.into())
            } else if self.eat(b"[") {
                let commas = std::iter::from_fn(|| self.eat(b",").then_some(())).take(31).count();
                self.eat(b"]").then_some(TypeRef::Array(ty.into(), commas as u8 + 1))?
            } else {
                break;
            };
        }
        Some(ty)
    }

    fn parameters(&mut self) -> Option<Vec<(Passing, TypeRef)>> {
        if self.eat(b")]") { Some(Vec::new()) } else { self.list(0) }
    }

    fn list(&mut self, depth: usize) -> Option<Vec<(Passing, TypeRef)>> {
        let mut items = Vec::new();
        while items.is_empty() || self.eat(b",") {
            let mut passing = Passing::Value;
            loop {
                passing = match self.lexer.text_of(self.lexer.peek()) {
                    "ref" => Passing::Ref,
                    "out" => Passing::Out,
                    "in" => Passing::In,
                    "readonly" => Passing::RefReadonly,
                    "this" | "params" | "scoped" => passing,
                    _ => break,
                };
                self.lexer.bump();
            }
            items.push((passing, self.ty(depth)?));
            self.word();
        }
        self.eat(b")]").then_some(items)
    }
}
