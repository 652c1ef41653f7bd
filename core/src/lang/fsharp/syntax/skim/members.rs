//! What stands in a class, an interface or a type extension.

use std::ops::Range;

use super::{Container, Head, Skimmer};
use crate::base::{Name, Span};
use crate::decl::{AccessorKind, Extension, MemberDecl, MemberKind, Modifiers, Parameter, Primitive, TypeRef, Written};
use crate::lang::fsharp::items::{Form, Fragment};
use crate::lang::fsharp::syntax::lexer::Kind;

/// Where members go.
#[derive(Clone)]
pub(super) struct Home {
    pub ty: u32,
    /// The interface that they implement.
    pub implements: Option<TypeRef>,
    /// The type that they extend, if `ty` is only their module.
    pub extends: Option<TypeRef>,
}

impl Home {
    pub fn of(ty: u32) -> Home {
        Home { ty, implements: None, extends: None }
    }
}

pub(super) fn starts_member(keyword: &str) -> bool {
    matches!(
        keyword,
        "member"
            | "static"
            | "abstract"
            | "override"
            | "default"
            | "interface"
            | "inherit"
            | "val"
            | "new"
            | "let"
            | "do"
    )
}

impl<'a> Skimmer<'a> {
    pub(super) fn members(&mut self, mut block: Range<usize>, home: &Home, container: Container) {
        let tokens = self.tokens;
        block.start += usize::from(tokens.keyword(block.start) == "with" && !block.is_empty());
        block.end -= usize::from(
            !block.is_empty()
                && tokens.keyword(block.end - 1) == "end"
                && !block.clone().any(|at| tokens.keyword(at) == "begin"),
        );
        let (inside, mut group) = (Container { ty: Some(home.ty), ..container }, 0);
        for all in self.declarations(block) {
            let mut head = self.head(all.clone());
            match tokens.keyword(head.at) {
                "and" => {
                    head.at += 1;
                    head.read_modifiers(tokens);
                    self.binding(head, inside, Some(group), true);
                }
                _ if head.has("let") || head.has("use") => {
                    group = tokens.start(all.start);
                    self.binding(head.clone(), inside, head.has("rec").then_some(group), true);
                }
                "inherit" | "interface" if home.implements.is_none() => self.base(&head, home, container),
                "new" => self.member(head, home),
                _ if head.keywords.iter().any(|keyword| starts_member(keyword)) && tokens.keyword(head.at) != "do" => {
                    self.member(head, home)
                }
                _ => self.statement(&head, inside),
            }
        }
    }

    fn base(&mut self, head: &Head, home: &Home, container: Container) {
        let (tokens, end) = (self.tokens, head.all.end);
        let Some((path, after)) = tokens.path(head.at + 1..end, 0) else { return };
        let (base, is_inherited) = (TypeRef::Path(path.into()), tokens.keyword(head.at) == "inherit");
        let decl = &mut self.out.types[home.ty as usize].decl;
        decl.bases = decl.bases.iter().cloned().chain([base.clone()]).collect();
        let fragments = vec![match is_inherited && after < end {
            true => Fragment::Code(tokens.span(head.at..end)),
            false => Fragment::Types(tokens.span(head.at + 1..after)),
        }];
        self.piece(head.all.start..if is_inherited { end } else { after }, Some(home.ty), None, fragments);
        if !is_inherited {
            self.members(after..end, &Home { implements: Some(base), ..home.clone() }, container);
        }
    }

    fn member(&mut self, head: Head<'a>, home: &Home) {
        let (tokens, end) = (self.tokens, head.all.end);
        let is_constructor = tokens.keyword(head.at) == "new";
        let has_this = tokens.is(head.at + 1, b'.') && !is_constructor;
        let named = if is_constructor {
            Some((vec![(Name::new(".ctor"), tokens.start(head.at))], head.at + 1))
        } else {
            self.names(head.at + 2 * usize::from(has_this))
        };
        let Some((&(name, name_at), after)) = named.as_ref().and_then(|it| Some((it.0.first()?, it.1.min(end)))) else {
            return self.statement(
                &head,
                Container { namespace: 0, ty: Some(home.ty), end: 0, recursive_from: None, depth: 0 },
            );
        };
        let is_accessor = |at: usize| {
            matches!(tokens.word(at), "get" | "set")
                || matches!(tokens.keyword(at), "private" | "internal" | "public" | "inline")
                || tokens.is_attribute(at)
        };
        let is_with = |&at: &usize| tokens.keyword(at) == "with" && is_accessor(at + 1);
        let equals = tokens.outer(after..end).find(|&at| tokens.is(at, b'='));
        let with = tokens
            .outer(after..end)
            .filter(is_with)
            .find(|&at| head.has("val") || equals.is_none_or(|equals| at < equals));
        let has_accessor_bodies = with.is_some() && equals > with;
        let is_specified = equals.is_none() && !head.has("val");
        let mut callable = self.callable(after..with.unwrap_or(end), is_specified);
        let mut fragments = head.fragments(tokens);
        fragments.extend(
            has_this.then(|| Fragment::This(tokens.get(head.at).span, Span::new(name_at, tokens.span(after..end).end))),
        );
        fragments.append(&mut callable.fragments);
        let mut accessors = Vec::new();
        for accessor in with.map(|with| self.accessors(with..end)).unwrap_or_default() {
            let is_setter = tokens.word(accessor.start) == "set";
            accessors.push((if is_setter { AccessorKind::Set } else { AccessorKind::Get }, Written::default()));
            let own = self.callable(accessor.start + 1..accessor.end, false);
            fragments.extend(own.fragments.iter().filter(|_| has_accessor_bodies));
            if !is_setter && has_accessor_bodies {
                (callable.returns, callable.parameters) = (own.returns, own.parameters);
            }
        }
        let is_operator = !name.starts_with(|c: char| c.is_alphanumeric() || c == '_') && tokens.is(after - 1, b')');
        let (kind, form) = match () {
            _ if is_constructor => (MemberKind::Constructor, Form::Constructor),
            _ if head.has("val") && !head.has("member") && !head.has("override") && !head.has("default") => {
                (MemberKind::Field, Form::Field)
            }
            _ if with.is_some() || callable.curried == 0 => (MemberKind::Property, Form::Property),
            _ if is_operator => (MemberKind::Operator, Form::Method),
            _ => (MemberKind::Method, Form::Method),
        };
        let mut flags = Modifiers::empty();
        flags.set(Modifiers::STATIC, head.has("static"));
        flags.set(Modifiers::ABSTRACT, head.has("abstract"));
        flags.set(Modifiers::OVERRIDE, (head.has("override") || head.has("default")) && home.implements.is_none());
        if let Some(first) = callable.parameters.first_mut() {
            first.is_this = head.has("static") && head.attribute(tokens, "Extension").is_some();
        }
        if is_constructor {
            callable.returns = TypeRef::Primitive(Primitive::Void);
        }
        let header_end = if has_accessor_bodies { with.unwrap_or(end) } else { equals.unwrap_or(end) };
        let listed =
            Vec::from_iter(accessors.iter().map(|it| if it.0 == AccessorKind::Get { "get" } else { "set" })).join(", ");
        let signature = self.signature(&head, header_end, "")
            + &if header_end < end && with.is_some() { format!(" with {listed}") } else { String::new() };
        let (body, curried) = (
            if has_accessor_bodies { with.map(|with| tokens.span(with..end)) } else { callable.body },
            callable.curried,
        );
        let receiver = home.extends.clone().map(|ty| Parameter { ty, ..Parameter::default() });
        let mut decl = MemberDecl {
            explicit_interface: home.implements.clone(),
            extension: receiver.map(|receiver| Extension { receiver, ..Extension::default() }.into()),
            ..callable.declare(kind, name, head.modifiers(flags))
        };
        if !accessors.is_empty() {
            decl.accessors = accessors.into();
        }
        self.add_item(&head, name_at, form, signature, 0).curried = curried;
        let member = self.add_member(home.ty, name_at, self.extent(&head, header_end), body, decl);
        self.piece(head.all, Some(home.ty), Some(member), fragments);
    }

    /// Each from its `get` or `set` on. The range starts with `with`.
    fn accessors(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let tokens = self.tokens;
        let separators = tokens
            .outer(range.clone())
            .filter(|&at| at == range.start || tokens.keyword(at) == "and" || tokens.is(at, b','));
        let name_after = |separator: usize| {
            let name = tokens
                .outer(separator + 1..range.end)
                .find(|&at| tokens.kind(at) != Kind::Keyword && !tokens.is_attribute(at))?;
            matches!(tokens.word(name), "get" | "set").then_some((separator, name))
        };
        let starts = Vec::from_iter(separators.filter_map(name_after));
        let ends = starts.iter().skip(1).map(|it| it.0).chain([range.end]);
        starts.iter().zip(ends).map(|(start, end)| start.1..end).collect()
    }
}
