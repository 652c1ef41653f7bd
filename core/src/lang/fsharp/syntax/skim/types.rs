//! Type definitions, with their fields and cases.

use std::ops::Range;

use super::members::{Home, starts_member};
use super::{Container, Head, Skimmer};
use crate::base::{Name, Span};
use crate::decl::{
    AccessorKind, MemberDecl, MemberKind, Modifiers, Parameter, Passing, Segment, TypePath, TypeRef, Written,
};
use crate::lang::fsharp::items::{Form, Fragment};
use crate::lang::fsharp::syntax::lexer::Kind;

fn property(name: Name, ty: TypeRef, modifiers: Written, is_mutable: bool) -> MemberDecl {
    let accessors = [AccessorKind::Get, AccessorKind::Set].into_iter().take(1 + usize::from(is_mutable));
    MemberDecl {
        ty,
        accessors: accessors.map(|kind| (kind, Written::default())).collect(),
        ..MemberDecl::new(MemberKind::Property, name, modifiers)
    }
}

impl<'a> Skimmer<'a> {
    pub(super) fn type_definition(&mut self, mut head: Head<'a>, container: Container, visible_from: u32) {
        let (tokens, end) = (self.tokens, head.all.end);
        // `type 'T Tree` has its parameters first.
        let prefix = head.at..if tokens.kind(head.at) == Kind::Name { head.at } else { tokens.after(head.at) };
        if tokens.kind(prefix.end) != Kind::Name || prefix.end >= end {
            return self.statement(&head, container);
        }
        let name = tokens.path_end(prefix.end) - 1;
        let after_parameters = tokens.after_type_parameters(name + 1..end);
        let is_separator = |&at: &usize| tokens.is(at, b'=') || tokens.keyword(at) == "with";
        let separator = tokens.outer(after_parameters..end).find(is_separator).unwrap_or(end);
        let inner_prefix = if tokens.is(prefix.start, b'(') { prefix.start + 1..prefix.end } else { prefix.clone() };
        let type_parameters =
            self.type_parameters(if prefix.is_empty() { name + 1..after_parameters } else { inner_prefix });
        let mut fragments = head.fragments(tokens);
        fragments.push(Fragment::Types(tokens.span(name + 1..after_parameters)));
        if tokens.keyword(separator) == "with" {
            let arguments = type_parameters.iter().map(|_| TypeRef::Unreadable).collect();
            let segments = (prefix.end..=name).step_by(2).map(|at| Segment {
                name: tokens.name(at),
                at: tokens.start(at),
                arguments: Box::default(),
            });
            let mut path = TypePath { qualifier: None, segments: segments.collect() };
            path.segments.last_mut().into_iter().for_each(|last| last.arguments = Box::clone(&arguments));
            let extended =
                tokens.ty(prefix.start..separator).filter(|it| it.1 == separator).map_or(name + 1, |it| it.1);
            fragments.push(Fragment::Types(tokens.span(prefix.start..extended)));
            self.piece(head.all.start..separator + 1, container.ty, None, fragments);
            return self.extension(path, separator + 1..end, container);
        }
        let constructor = tokens
            .outer(after_parameters..separator)
            .take_while(|&at| tokens.keyword(at) != "as")
            .filter(|&at| tokens.is(at, b'('))
            .last();
        let constructor = constructor.filter(|&at| tokens.keyword(at - 1) != "when" && !tokens.is(at - 1, b':'));
        let mut body = (separator + 1).min(end)..end;
        let is_hidden = matches!(tokens.keyword(body.start), "private" | "internal" | "public");
        body.start = (body.start + usize::from(is_hidden)).min(end);
        let is_delimited = matches!(tokens.keyword(body.start), "class" | "struct" | "interface")
            && tokens.keyword(end - 1) == "end"
            && body.len() > 1;
        let opener =
            if is_delimited && tokens.keyword(body.start + 2) != "with" { tokens.keyword(body.start) } else { "" };
        if !opener.is_empty() {
            body = body.start + 1..end - 1;
        }
        let members = self.start_of_members(body.clone());
        let form = self.form_of(
            &head,
            (name, constructor.is_some(), is_hidden),
            opener,
            body.start..members,
            members..body.end,
        );
        let header_end = if matches!(form, Form::Abbreviation | Form::Delegate) { members } else { separator };
        head.keywords.retain(|keyword| matches!(*keyword, "private" | "internal"));
        let index = self.add_type(&head, name, header_end, form, container);
        let (representation, own) = (body.start..members, self.out.file.items.len() - 1);
        self.out.file.items[own].visible_from = visible_from;
        self.out.types[index as usize].decl.type_parameters = type_parameters;
        let scope = Span::new(tokens.start(name), tokens.span(head.all.clone()).end + 1);
        self.inside(index, scope);
        if let Some(at) = constructor {
            self.out.types[index as usize].decl.parameters = Some(self.parameters(at..tokens.after(at)).0.into());
            fragments.push(Fragment::Parameters(tokens.span(at..tokens.after(at)), scope));
            fragments.extend(
                (tokens.keyword(tokens.after(at)) == "as")
                    .then(|| Fragment::This(tokens.get(tokens.after(at) + 1).span, scope)),
            );
        }
        let lists = tokens.outer(after_parameters..separator).filter(|&at| tokens.is_attribute(at));
        fragments.extend(lists.map(|at| Fragment::Attributes(tokens.span(at + 2..tokens.after(at) - 2))));
        let constraints = tokens.outer(after_parameters..separator).find(|&at| tokens.keyword(at) == "when");
        fragments
            .extend(constraints.map(|at| Fragment::Types(tokens.span(at..constructor.unwrap_or(separator).max(at)))));
        match form {
            Form::Record => self.record_fields(
                index,
                representation.start + 1..tokens.after(representation.start) - 1,
                visible_from,
            ),
            Form::Union | Form::Enum => {
                self.cases(index, representation, form, Container { ty: Some(index), ..container }, visible_from)
            }
            Form::Abbreviation => self.out.file.items[own].target = tokens.ty(representation.clone()).map(|it| it.0),
            Form::Delegate => {
                let callable = self.signature_after(representation.start + 2..representation.end);
                let decl = &mut self.out.types[index as usize].decl;
                (decl.parameters, decl.returns) = (Some(callable.0.into()), Some((Passing::Value, callable.1)));
            }
            _ => {}
        }
        fragments.extend((header_end > separator).then(|| Fragment::Types(tokens.span(separator..header_end))));
        self.piece(head.all.start..header_end, Some(index), None, fragments);
        self.members(members..body.end, &Home::of(index), container);
    }

    /// The parameters and the result of `a * b -> c`.
    fn signature_after(&self, range: Range<usize>) -> (Vec<Parameter>, TypeRef) {
        let mut groups = self.tokens.signature(range).map(|it| it.0).unwrap_or_default();
        let returns = groups.pop().and_then(|mut last| last.pop()).map(|it| it.1).unwrap_or_default();
        let types =
            groups.into_iter().flatten().map(|it| it.1).filter(|ty| ty.last_name().is_none_or(|name| name != "unit"));
        (types.map(|ty| Parameter { ty, ..Parameter::default() }).collect(), returns)
    }

    /// With the attributes before them.
    fn start_of_members(&self, body: Range<usize>) -> usize {
        let (tokens, mut attributes) = (self.tokens, None);
        for at in tokens.outer(body.clone()) {
            if starts_member(tokens.keyword(at)) || tokens.keyword(at) == "with" {
                return attributes.unwrap_or(at);
            }
            attributes = tokens.is_attribute(at).then(|| attributes.unwrap_or(at));
        }
        body.end
    }

    fn form_of(
        &self,
        head: &Head,
        (name, has_constructor, is_hidden): (usize, bool, bool),
        opener: &str,
        representation: Range<usize>,
        members: Range<usize>,
    ) -> Form {
        let (tokens, first, has) =
            (self.tokens, representation.start, |name| head.attribute(self.tokens, name).is_some());
        let has_mark = |test: &dyn Fn(usize) -> bool| tokens.outer(representation.clone()).any(test);
        let is_abstract = |range: &Range<usize>| {
            let member = self.head(range.clone());
            member.has("abstract") || tokens.keyword(member.at) == "inherit" && !tokens.is(range.end - 1, b')')
        };
        let declared = self.declarations(members.clone());
        let is_single_case =
            representation.len() == 1 && (is_hidden || !members.is_empty() || tokens.word(first) == tokens.word(name));
        match opener {
            "struct" => Form::Struct,
            "interface" => Form::Interface,
            "class" => Form::Class,
            _ if representation.is_empty() && has("Struct") => Form::Struct,
            _ if representation.is_empty() => {
                let looks_abstract = !declared.is_empty()
                    && declared.iter().all(is_abstract)
                    && !has_constructor
                    && !has("AbstractClass")
                    && !has("Class");
                if has("Interface") || looks_abstract { Form::Interface } else { Form::Class }
            }
            _ if tokens.keyword(first) == "delegate" => Form::Delegate,
            _ if tokens.is(first, b'{') && !tokens.is(first + 1, b'|') => Form::Record,
            _ if has_mark(&|at| tokens.is(at, b'=')) => Form::Enum,
            _ if is_single_case
                || has_mark(&|at| {
                    tokens.keyword(at) == "of" || tokens.is(at, b'|') && tokens.keyword(at + 1) != "null"
                }) =>
            {
                Form::Union
            }
            _ => Form::Abbreviation,
        }
    }

    fn record_fields(&mut self, ty: u32, inner: Range<usize>, visible_from: u32) {
        let tokens = self.tokens;
        let is_prefix = |at: usize| {
            matches!(tokens.keyword(at), "mutable" | "private" | "internal" | "public") || tokens.is_attribute(at)
        };
        let (mut starts, mut prefix) = (Vec::new(), None);
        for at in tokens.outer(inner.clone()) {
            starts.extend(
                (tokens.kind(at) == Kind::Name && tokens.operator(at + 1).starts_with(':'))
                    .then(|| prefix.unwrap_or(at)),
            );
            prefix = is_prefix(at).then(|| prefix.unwrap_or(at));
        }
        let mut parameters = Vec::new();
        for (&start, end) in starts.iter().zip(starts.iter().skip(1).copied().chain([inner.end])) {
            let head = self.head(start..end - usize::from(tokens.is(end - 1, b';')));
            let (name, name_at, written) = (tokens.name(head.at), tokens.start(head.at), head.at + 2..head.all.end);
            let field_type = tokens.ty(written.clone()).map(|it| it.0).unwrap_or_default();
            parameters.push(Parameter { name, at: name_at, ty: field_type.clone(), ..Parameter::default() });
            self.add_item(&head, name_at, Form::RecordField, self.signature(&head, head.all.end, ""), visible_from);
            let decl = property(name, field_type, head.modifiers(Modifiers::empty()), head.has("mutable"));
            let member = self.add_member(ty, name_at, self.extent(&head, head.all.end), None, decl);
            let fragments = [
                head.fragments(tokens),
                vec![Fragment::Types(tokens.span(written.start.min(written.end)..written.end))],
            ]
            .concat();
            self.piece(head.all, Some(ty), Some(member), fragments);
        }
        self.out.types[ty as usize].decl.parameters = Some(parameters.into());
    }

    fn cases(&mut self, ty: u32, representation: Range<usize>, form: Form, inside: Container, visible_from: u32) {
        let tokens = self.tokens;
        let is_bar = |&at: &usize| {
            tokens.operator(at).starts_with('|')
                && !tokens.operator(at).starts_with("||")
                && tokens.keyword(at + 1) != "null"
        };
        let bars = Vec::from_iter(tokens.outer(representation.clone()).filter(is_bar));
        let starts =
            Some(representation.start).filter(|start| !bars.contains(start)).into_iter().chain(bars.iter().copied());
        let starts = Vec::from_iter(starts);
        for (&start, end) in starts.iter().zip(starts.iter().skip(1).copied().chain([representation.end])) {
            let head = Head { all: start..end, ..self.head(start + usize::from(bars.contains(&start))..end) };
            if tokens.kind(head.at) != Kind::Name || head.at >= end {
                continue;
            }
            let (name, name_at, rest) = (tokens.name(head.at), tokens.start(head.at), (head.at + 2).min(end)..end);
            let fields = if form == Form::Union { self.fields(rest.clone()) } else { Vec::new() };
            let kind = match form {
                Form::Enum => MemberKind::EnumMember,
                _ if fields.is_empty() => MemberKind::Property,
                _ => MemberKind::Method,
            };
            let union = &self.out.types[ty as usize].decl;
            let own = TypeRef::named(
                union.name,
                union.type_parameters.iter().map(|it| TypeRef::named(it.name, Box::default())).collect(),
            );
            let decl = MemberDecl {
                kind,
                parameters: fields.clone().into(),
                ..property(name, own.clone(), head.modifiers(Modifiers::STATIC), false)
            };
            let signature = format!("| {}", self.signature(&head, end, ""));
            self.add_item(
                &head,
                name_at,
                if form == Form::Enum { Form::EnumCase } else { Form::Case },
                signature,
                visible_from,
            )
            .curried = u8::from(!fields.is_empty());
            let member = self.add_member(ty, name_at, self.extent(&head, end), None, decl);
            let fragment = if form == Form::Enum { Fragment::Code } else { Fragment::Types };
            self.piece(
                start..end,
                Some(ty),
                Some(member),
                [head.fragments(tokens), vec![fragment(tokens.span(rest))]].concat(),
            );
            if !fields.is_empty() {
                let class = self.add_type(&head, head.at, end, Form::CaseClass, inside);
                self.out.types[class as usize].decl.bases = [own].into();
                self.field_properties(class, &head, &fields, "Item", 1);
            }
        }
    }

    /// What follows `of`.
    fn fields(&self, range: Range<usize>) -> Vec<Parameter> {
        let tokens = self.tokens;
        let first = tokens.signature(range).and_then(|it| it.0.into_iter().next()).unwrap_or_default();
        let field = |(label, ty): (Option<usize>, TypeRef)| {
            let (name, at) = label.map_or((Name::EMPTY, 0), |at| (tokens.name(at), tokens.start(at)));
            Parameter { name, at, ty, ..Parameter::default() }
        };
        first.into_iter().map(field).collect()
    }

    /// One without a label is called `stem` and its number, and has no place of its own.
    fn field_properties(&mut self, ty: u32, head: &Head, fields: &[Parameter], stem: &str, first_number: usize) {
        let (extent, name_at) = (self.extent(head, head.all.end), self.tokens.start(head.at));
        for (index, field) in fields.iter().enumerate() {
            let number =
                if fields.len() == 1 && first_number == 1 { String::new() } else { (index + first_number).to_string() };
            let (name, at) = if field.name.is_empty() {
                (Name::new(&format!("{stem}{number}")), name_at + 1)
            } else {
                (field.name, field.at)
            };
            self.add_item(head, at, Form::Field, format!("{name} in {}", self.signature(head, head.all.end, "")), 0)
                .compiled_name = None;
            let decl = property(name, field.ty.clone(), Written { flags: Modifiers::PUBLIC, text: Name::EMPTY }, false);
            self.add_member(ty, at, extent, None, decl);
        }
    }

    pub(super) fn exception(&mut self, head: Head<'a>, container: Container, visible_from: u32) {
        let tokens = self.tokens;
        if tokens.kind(head.at) != Kind::Name {
            return self.statement(&head, container);
        }
        let members = self.start_of_members(head.rest());
        let index = self.add_type(&head, head.at, members, Form::Exception, container);
        self.out.file.items.last_mut().into_iter().for_each(|item| item.visible_from = visible_from);
        let written = (head.at + 2).min(members)..members;
        let (fields, own) = (self.fields(written.clone()), Head { all: head.all.start..members, ..head.clone() });
        self.field_properties(index, &own, &fields, "Data", 0);
        let decl = &mut self.out.types[index as usize].decl;
        (decl.bases, decl.parameters) =
            ([TypeRef::named(Name::new("exn"), Box::default())].into(), Some(fields.into()));
        self.piece(
            own.all,
            Some(index),
            None,
            [head.fragments(tokens), vec![Fragment::Types(tokens.span(written))]].concat(),
        );
        self.members(members..head.all.end, &Home::of(index), container);
    }

    /// The members join their type if this container declares it. Otherwise they extend it from their module.
    fn extension(&mut self, path: TypePath, members: Range<usize>, container: Container) {
        let is_it = |ty: &super::SkimmedType| {
            let is_named = matches!(&path.segments[..], [only] if (only.name, only.arguments.len()) == (ty.decl.name, ty.decl.type_parameters.len()));
            let is_module = || {
                let mut items = self.out.file.items.iter();
                items.any(|item| item.name_at == ty.name_at && item.form == Form::Module)
            };
            is_named && (ty.parent, ty.namespace) == (container.ty, container.namespace) && !is_module()
        };
        match (self.out.types.iter().rposition(is_it), container.ty) {
            (Some(own), _) => {
                // A union's cases are in scope again, but a class's `let` bindings are not.
                let (name_at, span) = (self.out.types[own].name_at, self.tokens.span(members.clone()));
                if self.out.file.items.iter().any(|item| item.name_at == name_at && item.form == Form::Union) {
                    self.inside(own as u32, span);
                }
                self.members(members, &Home::of(own as u32), container)
            }
            (None, Some(module)) => self.members(
                members,
                &Home { extends: Some(TypeRef::Path(path.into())), ..Home::of(module) },
                container,
            ),
            (None, None) => {}
        }
    }
}
