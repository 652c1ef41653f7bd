//! Finds the name, kind and extent of a member.

use super::{Container, Skimmer};
use crate::base::{Name, Span};
use crate::decl::{MemberKind, Modifiers, Written};
use crate::lang::csharp::syntax::lexer::{Kind, Token};
use crate::lang::csharp::syntax::outline::{Body, Extent, MemberOutline};

/// What stands between a member's modifiers and its body.
#[derive(Default)]
pub(super) struct Head {
    pub name: Option<Token>,
    /// Whether a type came before the name.
    has_type: bool,
    has_parameters: bool,
    is_event: bool,
    /// For a member whose name is not an identifier.
    special: Option<(MemberKind, Name)>,
    is_checked: bool,
}

impl Skimmer<'_> {
    pub(super) fn name_and_parameters(&mut self) -> Head {
        let mut head = Head::default();
        let (mut angles, mut after_type) = (0usize, false);
        let first = self.peek();
        let mut last_line = None;
        loop {
            let before = self.lexer;
            let token = self.peek();
            if token.starts_line && token.span != first.span && angles == 0 && after_type {
                last_line = Some((before, head.has_type, head.name));
            }
            match (token.kind, self.word(token)) {
                (Kind::Word, word)
                    if self.lexer.surely_starts_member(token)
                        || matches!(word, "static" | "class" | "struct" | "interface" | "enum") =>
                {
                    return head;
                }
                (Kind::Word, _) if angles > 0 && self.starts_next_member(token) => return head,
                (Kind::Word, "operator") => return self.operator(head, first),
                (Kind::Word, "this") => {
                    head.name = Some(self.advance());
                    head.has_parameters = self.peek().is(b'[') && self.advance().is(b'[');
                    head.special = Some((MemberKind::Indexer, Name::new("this[]")));
                    return head;
                }
                (Kind::Word, "event") => head.is_event = true,
                (Kind::Word, "ref" | "readonly" | "delegate" | "implicit" | "explicit") => {}
                (Kind::Word, "managed" | "unmanaged") if !after_type && token.span != first.span => {}
                (Kind::Word, _) if angles == 0 => {
                    // A third name in a row: the line before was only half typed.
                    if after_type && head.has_type {
                        if let Some(line) = last_line {
                            (self.lexer, head.has_type, head.name) = line;
                        }
                        return head;
                    }
                    head.has_type |= after_type;
                    head.name = Some(token);
                    after_type = true;
                }
                (Kind::Mark(b'~'), _) => head.special = Some((MemberKind::Finalizer, Name::new("~"))),
                (Kind::Mark(b'<'), _) => angles += 1,
                (Kind::Mark(b'>'), _) => (angles, after_type) = (angles.saturating_sub(1), true),
                (Kind::Mark(b'('), _) if angles == 0 && after_type => {
                    self.advance();
                    head.has_parameters = true;
                    return head;
                }
                (Kind::Mark(b'('), _) => after_type = true,
                (Kind::Mark(b'['), _) if token.starts_line && angles == 0 => return head,
                (Kind::Mark(b'.') | Kind::Colons, _) => after_type = false,
                (Kind::Mark(b','), _) if angles > 0 => {}
                (Kind::Word | Kind::Mark(b'[' | b'?' | b'*'), _) => {}
                _ => return head,
            }
            self.advance();
        }
    }

    fn operator(&mut self, mut head: Head, first: Token) -> Head {
        self.bump();
        if self.word(self.peek()) == "checked" {
            head.is_checked = true;
            self.bump();
        }
        let is_conversion = matches!(self.word(first), "implicit" | "explicit");
        head.name = Some(self.peek());
        let mut symbol = String::new();
        loop {
            let token = self.peek();
            if self.lexer.surely_starts_member(token)
                || matches!(token.kind, Kind::End | Kind::Arrow | Kind::Mark(b'{' | b'}' | b';'))
            {
                return head;
            }
            // A conversion's target may be, or hold, a tuple.
            if self.advance().is(b'(') && !symbol.is_empty() {
                break;
            } else if is_conversion && token.is(b'<') {
                self.lexer.skip_type_arguments();
            }
            symbol.push_str(self.lexer.text_of(token));
        }
        head.has_parameters = true;
        head.special = Some(match is_conversion {
            true => (MemberKind::Conversion, Name::new(self.word(first))),
            false => (MemberKind::Operator, Name::new(&symbol)),
        });
        head
    }

    pub(super) fn member(&mut self, ty: u32, extension: Option<u16>, mut extent: Extent, mut modifiers: Written) {
        let head = self.name_and_parameters();
        if head.has_parameters && self.word(self.peek()) == "where" {
            self.rest_of_type_header();
        }
        extent.header.end = self.lexer.offset().max(extent.header.start);
        let next = self.peek();
        let name = head.name.map(|name| self.code.name(name.span));
        let identity = match (head.special, name) {
            (Some(special), _) => Some(special),
            (_, Some(name))
                if !head.has_type && head.has_parameters && name == self.outline.types[ty as usize].name =>
            {
                Some((MemberKind::Constructor, Name::new(".ctor")))
            }
            (_, Some(name)) if head.has_type => Some(match next.kind {
                _ if head.has_parameters => (MemberKind::Method, name),
                _ if head.is_event => (MemberKind::Event, name),
                Kind::Arrow | Kind::Mark(b'{') => (MemberKind::Property, name),
                _ => (MemberKind::Field, name),
            }),
            _ => None,
        };
        let mut variables = Vec::new();
        let body = match next.kind {
            Kind::Mark(b'=' | b',') => self.variables(&mut variables),
            _ => self.body(),
        };
        extent.span.end = self.lexer.offset();
        let Some((kind, name)) = identity else { return };
        modifiers.flags.set(Modifiers::CHECKED, head.is_checked);
        let first = MemberOutline {
            kind,
            name,
            name_at: head.name.map_or(extent.header.start, |name| name.span.start),
            modifiers,
            extent,
            body,
            extension,
        };
        let members = &mut self.outline.types[ty as usize].members;
        members.push(first.clone());
        members.extend(variables.into_iter().map(|(word, body)| MemberOutline {
            name: self.code.name(word),
            name_at: word.start,
            body,
            ..first.clone()
        }));
    }

    fn body(&mut self) -> Body {
        if self.eat(b':') && matches!(self.word(self.peek()), "base" | "this") {
            self.bump();
            if self.peek().is(b'(') {
                self.advance();
            }
        }
        let token = self.peek();
        let body = match token.kind {
            Kind::Mark(b'{') => {
                self.advance();
                let block = Body::Block(Span::new(token.span.start, self.lexer.offset()));
                if !self.eat(b'=') {
                    return block;
                }
                self.expression(false);
                block
            }
            Kind::Arrow => {
                self.bump();
                Body::Expression(self.expression(false))
            }
            _ => Body::None,
        };
        self.eat(b';');
        body
    }

    /// The first variable's initializer. The other variables go to `others`.
    fn variables(&mut self, others: &mut Vec<(Span, Body)>) -> Body {
        let initializer =
            |this: &mut Self| if this.eat(b'=') { Body::Expression(this.expression(true)) } else { Body::None };
        let first = initializer(self);
        while self.eat(b',') && self.peek().kind == Kind::Word && !self.lexer.surely_starts_member(self.peek()) {
            let name = self.bump().span;
            if self.peek().is(b'[') {
                self.advance();
            }
            others.push((name, initializer(self)));
        }
        self.eat(b';');
        first
    }

    fn expression(&mut self, ends_at_comma: bool) -> Span {
        let start = self.peek().span.start;
        let mut in_ordering = false;
        loop {
            let token = self.peek();
            match token.kind {
                Kind::End | Kind::Mark(b';' | b'}') => break,
                Kind::Mark(b',') if ends_at_comma && !in_ordering => break,
                Kind::Word if self.starts_next_member(token) => break,
                Kind::Word if matches!(self.word(token), "orderby" | "select" | "group") => {
                    in_ordering = self.word(token) == "orderby"
                }
                _ => {}
            }
            if self.advance().is(b'<') && ends_at_comma {
                self.lexer.skip_type_arguments();
            }
        }
        Span::new(start.min(self.lexer.offset()), self.lexer.offset())
    }

    pub(super) fn enum_members(&mut self, container: Container) {
        let Some(ty) = container.ty else { return };
        loop {
            let before = self.lexer;
            let mut extent = self.attributes(self.lexer.offset());
            let token = self.advance();
            match token.kind {
                Kind::Mark(b'}') => return,
                Kind::Word if !crate::decl::render::is_keyword(self.word(token)) => {
                    let body = if self.eat(b'=') { Body::Expression(self.expression(true)) } else { Body::None };
                    extent.span.end = self.lexer.offset();
                    let (kind, name) = (MemberKind::EnumMember, self.code.name(token.span));
                    let member = MemberOutline {
                        kind,
                        name,
                        name_at: token.span.start,
                        modifiers: Written::default(),
                        extent,
                        body,
                        extension: None,
                    };
                    self.outline.types[ty as usize].members.push(member);
                }
                Kind::Word | Kind::End => {
                    self.lexer = before;
                    self.outline.is_unbalanced = true;
                    return;
                }
                _ => {}
            }
        }
    }
}
