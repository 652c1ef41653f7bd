//! Finds namespaces, types and members by their tokens alone, skipping bodies at the speed of a byte scan.

mod members;
mod recovery;

use std::cell::Cell;

use super::lexer::{Code, Kind, Lexer, Token};
use super::outline::{Extent, NamespaceOutline, Outline, TypeOutline};
use crate::base::{Name, Span, limits};
use crate::decl::{Modifiers, TypeKind, Written};

pub fn skim(code: Code) -> Outline {
    skim_within(code, None)
}

/// For text that is only the inside of a class.
pub fn skim_members(code: Code, class: TypeOutline) -> Outline {
    skim_within(code, Some(class))
}

fn skim_within(code: Code, class: Option<TypeOutline>) -> Outline {
    let namespace = class.as_ref().map_or(0, |class| class.namespace);
    let ty = class.as_ref().map(|_| 0);
    let run = |by_indentation| {
        let namespaces = (0..=namespace).map(|_| NamespaceOutline::default()).collect();
        let outline = Outline { namespaces, types: Vec::from_iter(class.clone()), ..Outline::default() };
        let seen = Default::default();
        let mut skimmer = Skimmer { code, lexer: code.lexer(), seen, outline, by_indentation, start: 0, indent: 0 };
        skimmer.declarations(Container { namespace, ty, extension: None, indent: None, depth: 0 });
        skimmer.outline
    };
    let by_braces = run(false);
    if by_braces.is_unbalanced { Outline { is_unbalanced: true, ..run(true) } } else { by_braces }
}

#[derive(Clone, Copy)]
struct Container {
    namespace: u32,
    ty: Option<u32>,
    extension: Option<u16>,
    /// Of the declaration that opened its brace. `None` for the file.
    indent: Option<usize>,
    depth: usize,
}

struct Skimmer<'a> {
    code: Code<'a>,
    lexer: Lexer<'a>,
    /// Recent tokens, each with the offset from which it was read. Most are looked at several times before they are taken.
    seen: [Cell<Option<(u32, Token)>>; 16],
    outline: Outline,
    by_indentation: bool,
    /// Of the declaration being read, after its attributes once they are passed.
    start: u32,
    /// Of the declaration being read; only kept while `by_indentation`.
    indent: usize,
}

impl<'a> Skimmer<'a> {
    fn word(&self, token: Token) -> &'a str {
        if token.kind == Kind::Word { self.lexer.text_of(token) } else { "" }
    }

    fn token_from(&self, offset: u32) -> Token {
        let slot = &self.seen[offset as usize % self.seen.len()];
        if let Some((from, token)) = slot.get()
            && from == offset
        {
            return token;
        }
        let mut lexer = self.lexer;
        lexer.seek(offset);
        let token = lexer.bump();
        slot.set(Some((offset, token)));
        token
    }

    fn peek(&self) -> Token {
        self.token_from(self.lexer.offset())
    }

    fn bump(&mut self) -> Token {
        let token = self.peek();
        self.lexer.seek(token.span.end);
        token
    }

    fn ahead<const N: usize>(&self) -> [Token; N] {
        let mut offset = self.lexer.offset();
        std::array::from_fn(|_| {
            let token = self.token_from(offset);
            offset = token.span.end;
            token
        })
    }

    fn eat(&mut self, mark: u8) -> bool {
        let is_there = self.peek().is(mark);
        if is_there {
            self.bump();
        }
        is_there
    }

    /// Takes one token, or the whole bracketed group that it opens.
    fn advance(&mut self) -> Token {
        let token = self.bump();
        match token.kind {
            Kind::Mark(b'(' | b'[') => self.skip_brackets(),
            Kind::Mark(b'{') if self.by_indentation => self.skip_braces_by_indentation(),
            Kind::Mark(b'{') => self.outline.is_unbalanced |= !self.lexer.skip_braces(),
            _ => {}
        }
        token
    }

    /// Reads up to and including the container's closing brace.
    fn declarations(&mut self, mut container: Container) {
        let mut holds_indented = false;
        loop {
            let token = self.peek();
            if token.kind == Kind::End {
                self.outline.is_unbalanced |= container.indent.is_some();
                return;
            }
            if self.by_indentation {
                self.indent = self.indent_at(token.span.start);
                if self.has_left(container, token, holds_indented) {
                    return;
                }
                holds_indented |= container.indent.is_some_and(|outer| self.indent > outer);
            }
            if token.is(b'}') {
                self.bump();
                if container.indent.is_some() && !self.is_stray_brace(container, token) {
                    return;
                }
                self.outline.is_unbalanced = true;
                continue;
            }
            let lead = self.lexer.offset();
            self.lexer.skip_to_line_of(token);
            let before = self.lexer.offset();
            self.declaration(&mut container, lead);
            if self.lexer.offset() == before {
                self.advance();
            }
        }
    }

    /// `lead` is where the comments before it begin.
    fn declaration(&mut self, container: &mut Container, lead: u32) {
        let [first, second, third] = self.ahead();
        if first.is(b'[') && third.is(b':') && matches!(self.word(second), "assembly" | "module") {
            self.advance();
            return self.outline.global_attributes.push(Span::new(first.span.start, self.lexer.offset()));
        }
        if container.ty.is_none() && self.using(container.namespace, first, second) {
            return;
        }
        let mut extent = self.attributes(lead);
        let modifiers = self.modifiers();
        let [first, second, third] = self.ahead();
        extent.header.start = first.span.start;
        let kind = match (self.word(first), self.word(second)) {
            ("namespace", _) if container.indent.is_some() || container.ty.is_none() => {
                return self.namespace(container);
            }
            ("class", _) => TypeKind::Class,
            ("struct", _) => TypeKind::Struct,
            ("interface", _) => TypeKind::Interface,
            ("enum", _) => TypeKind::Enum,
            ("record", "struct") => TypeKind::RecordStruct,
            ("record", name) if !name.is_empty() && !matches!(third.kind, Kind::Mark(b'=' | b',') | Kind::Arrow) => {
                TypeKind::Record
            }
            ("delegate", _) if !second.is(b'*') && !second.is(b'{') => TypeKind::Delegate,
            ("extension", _) if second.is(b'(') || second.is(b'<') => match container.ty {
                Some(ty) if self.outline.types[ty as usize].name != "extension" => {
                    return self.extension(*container, ty, extent);
                }
                _ => return self.member_or_statement(*container, extent, modifiers),
            },
            _ => return self.member_or_statement(*container, extent, modifiers),
        };
        self.type_declaration(*container, kind, extent, modifiers);
    }

    fn attributes(&mut self, lead: u32) -> Extent {
        let mut token = self.peek();
        let start = token.span.start;
        self.start = start;
        while token.is(b'[') {
            self.advance();
            token = self.peek();
        }
        self.start = token.span.start;
        Extent { lead, span: Span::new(start, start), after_attributes: token.span.start, header: token.span }
    }

    fn modifiers(&mut self) -> Written {
        let (mut flags, mut text) = (Modifiers::empty(), smallvec::SmallVec::<[u8; 64]>::new());
        loop {
            let [token, next] = self.ahead();
            let Some(flag) = Modifiers::of_keyword(self.word(token)) else { break };
            let is_contextual =
                (Modifiers::ASYNC | Modifiers::PARTIAL | Modifiers::REQUIRED | Modifiers::FILE).contains(flag);
            let is_half_typed = !flags.is_empty()
                && flags.intersects(Modifiers::ACCESS)
                && token.starts_line
                && Modifiers::ACCESS.contains(flag);
            if is_half_typed && !flags.contains(Modifiers::PROTECTED)
                || is_contextual && self.is_type_name(flag, next)
                || flag == Modifiers::REF && !matches!(self.word(next), "struct" | "partial")
                || flags.contains(flag)
            {
                break;
            }
            self.bump();
            flags |= flag;
            text.extend(self.word(token).bytes().chain([b' ']));
        }
        Written { flags, text: Name::new(str::from_utf8(&text).unwrap_or("")) }
    }

    /// Whether the contextual modifier that comes next is the name of a type instead, as in `async Result { get; }`.
    fn is_type_name(&self, modifier: Modifiers, next: Token) -> bool {
        if next.kind != Kind::Word && !next.is(b'(') {
            return true;
        }
        // No type may be called `file` or `required`.
        if modifier != Modifiers::ASYNC && modifier != Modifiers::PARTIAL {
            return false;
        }
        let [_, _, third] = self.ahead();
        if next.is(b'(') {
            return third.is(b')');
        }
        let ends_name = match third.kind {
            Kind::Arrow | Kind::Mark(b'{' | b';' | b'=' | b',') => true,
            // `partial C()` is a constructor.
            Kind::Mark(b'(') => modifier == Modifiers::ASYNC,
            _ => false,
        };
        ends_name && !crate::decl::render::is_keyword(self.word(next))
    }

    /// Takes a using directive or an `extern alias`, but not a using statement.
    fn using(&mut self, namespace: u32, first: Token, second: Token) -> bool {
        match (self.word(first), self.word(second)) {
            ("global", "using") | ("extern", "alias") => {}
            ("using", next) if !next.is_empty() => {}
            _ => return false,
        }
        let mut lexer = self.lexer;
        lexer.bump();
        let mut previous = lexer.bump();
        let mut names = 0;
        while !previous.is(b';') {
            let token = lexer.peek();
            let starts_another = token.starts_line && token.kind == Kind::Word && previous.kind == Kind::Word;
            if starts_another && !matches!(self.word(previous), "static" | "using")
                || matches!(token.kind, Kind::End | Kind::Mark(b'{' | b'}'))
            {
                break;
            }
            let follows_name = !matches!(self.word(previous), "static" | "using" | "unsafe" | "alias")
                && matches!(previous.kind, Kind::Word | Kind::Mark(b'>' | b'?' | b']'));
            names += usize::from(token.kind == Kind::Word && follows_name);
            // `using Type name = ...` declares a variable.
            if token.is(b'=') && names > 0 {
                return false;
            }
            previous = lexer.bump();
        }
        self.lexer = lexer;
        self.outline.namespaces[namespace as usize].usings.push(Span::new(first.span.start, lexer.offset()));
        true
    }

    fn namespace(&mut self, container: &mut Container) {
        self.bump();
        let mut inner = Container { ty: None, extension: None, ..*container };
        while self.peek().kind == Kind::Word && !self.lexer.surely_starts_member(self.peek()) {
            let word = self.bump().span;
            let name = self.code.name(word);
            inner.depth += 1;
            if inner.depth <= limits::NESTING {
                let full_name = self.outline.namespaces[inner.namespace as usize].full_name.dotted(name);
                self.outline.namespaces.push(NamespaceOutline {
                    parent: Some(inner.namespace),
                    full_name,
                    name_at: word.start,
                    body: None,
                    usings: Vec::new(),
                });
                inner.namespace = self.outline.namespaces.len() as u32 - 1;
            }
            if !self.eat(b'.') {
                break;
            }
        }
        let (opening, is_named) = (self.peek(), inner.namespace != container.namespace);
        let body = if opening.is(b'{') {
            self.braced(inner, Self::declarations);
            Span::new(opening.span.end, self.lexer.offset() - 1)
        } else {
            self.eat(b';');
            self.outline.is_too_deep |= inner.depth > limits::NESTING;
            *container = inner;
            Span::new(self.lexer.offset(), self.code.text.len() as u32)
        };
        if is_named {
            self.outline.namespaces[inner.namespace as usize].body = Some(body);
        }
    }

    /// Reads the braces that come next with `read`, if they are not nested too deep.
    fn braced(&mut self, container: Container, read: fn(&mut Self, Container)) {
        if container.depth >= limits::NESTING {
            self.outline.is_too_deep = true;
            self.advance();
        } else {
            self.bump();
            read(self, Container { indent: Some(self.indent), depth: container.depth + 1, ..container });
        }
    }

    fn type_declaration(&mut self, container: Container, kind: TypeKind, mut extent: Extent, modifiers: Written) {
        let Some(name) = self.type_name(kind) else { return };
        self.rest_of_type_header();
        extent.header.end = self.lexer.offset();
        let index = self.outline.types.len();
        self.outline.types.push(TypeOutline {
            kind,
            name: self.code.name(name.span),
            name_at: name.span.start,
            modifiers,
            extent,
            namespace: container.namespace,
            parent: container.ty,
            members: Vec::new(),
            extensions: Vec::new(),
        });
        if self.peek().is(b'{') {
            let inner = Container { ty: Some(index as u32), extension: None, ..container };
            self.braced(inner, if kind == TypeKind::Enum { Self::enum_members } else { Self::declarations });
        }
        self.eat(b';');
        self.outline.types[index].extent.span.end = self.lexer.offset();
    }

    fn type_name(&mut self, kind: TypeKind) -> Option<Token> {
        self.bump();
        if kind == TypeKind::Delegate {
            return self.name_and_parameters().name;
        }
        if matches!(kind, TypeKind::Record | TypeKind::RecordStruct)
            && matches!(self.word(self.peek()), "class" | "struct")
        {
            self.bump();
        }
        let name = self.peek();
        (name.kind == Kind::Word && !self.starts_next_member(name) && !crate::decl::render::is_keyword(self.word(name)))
            .then(|| self.bump())
    }

    fn rest_of_type_header(&mut self) {
        let mut in_constraints = false;
        loop {
            let token = self.peek();
            in_constraints |= self.word(token) == "where";
            let starts_type =
                !in_constraints && matches!(self.word(token), "class" | "struct" | "interface" | "enum" | "static");
            if starts_type
                || self.starts_next_member(token)
                || matches!(token.kind, Kind::End | Kind::Arrow | Kind::Mark(b'{' | b'}' | b';'))
            {
                return;
            }
            self.advance();
        }
    }

    fn extension(&mut self, container: Container, ty: u32, mut extent: Extent) {
        self.rest_of_type_header();
        extent.header.end = self.lexer.offset();
        let extensions = &mut self.outline.types[ty as usize].extensions;
        let extension = u16::try_from(extensions.len()).ok();
        extensions.push(extent);
        if self.peek().is(b'{') {
            self.braced(Container { extension, ..container }, Self::declarations);
        }
    }

    fn member_or_statement(&mut self, container: Container, extent: Extent, modifiers: Written) {
        match container.ty {
            Some(ty) => self.member(ty, container.extension, extent, modifiers),
            None => {
                self.statement();
                // Statements come before every namespace and type; anything later is a broken declaration.
                if container.namespace == 0 && self.outline.types.is_empty() {
                    let start = self.outline.statements.map_or(extent.span.start, |span| span.start);
                    self.outline.statements = Some(Span::new(start, self.lexer.offset()));
                }
            }
        }
    }

    /// Passes one top-level statement, or enough of one that a type declaration after it is seen.
    fn statement(&mut self) {
        loop {
            let token = self.peek();
            let starts_type =
                token.starts_line && matches!(self.word(token), "class" | "struct" | "interface" | "enum");
            if starts_type
                || self.lexer.surely_starts_member(token)
                || matches!(token.kind, Kind::End | Kind::Mark(b'}'))
            {
                return;
            }
            if self.word(token) == "where" {
                self.rest_of_type_header();
            } else if matches!(self.advance().kind, Kind::Mark(b';' | b'{')) {
                return;
            }
        }
    }
}
