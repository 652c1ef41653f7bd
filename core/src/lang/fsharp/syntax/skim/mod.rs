//! Finds namespaces, modules and their declarations by the offside rule: whatever is indented belongs to the line above.

mod bindings;
mod members;
mod types;

use std::ops::Range;

use super::lexer::{Kind, Tokens};
use crate::base::{Code, Name, Span, limits};
use crate::decl::{MemberDecl, Modifiers, Segment, TypeDecl, TypeKind, TypePath, Written};
use crate::lang::fsharp::items::{Directive, File, Form, Fragment, Item, Opening, Piece};
use crate::model::{Body, Extent, MemberOutline, NamespaceOutline};

#[derive(Default)]
pub struct Skimmed {
    /// The file itself comes first.
    pub namespaces: Vec<NamespaceOutline>,
    pub types: Vec<SkimmedType>,
    pub global_attributes: Vec<Span>,
    pub file: File,
    pub is_too_deep: bool,
}

pub struct SkimmedType {
    pub decl: TypeDecl,
    pub name_at: u32,
    pub extent: Extent,
    pub namespace: u32,
    pub parent: Option<u32>,
    pub members: Vec<(MemberOutline, MemberDecl)>,
}

#[derive(Clone, Copy)]
struct Container {
    namespace: u32,
    ty: Option<u32>,
    /// Where its scope ends.
    end: u32,
    /// Under `rec`, where all that it declares comes into scope.
    recursive_from: Option<u32>,
    depth: usize,
}

/// One declaration's tokens, and what stands before its name.
#[derive(Clone)]
struct Head<'a> {
    all: Range<usize>,
    /// The first token after its leading attributes.
    first: usize,
    /// The next to read.
    at: usize,
    keywords: Vec<&'a str>,
    attributes: Vec<Range<usize>>,
}

struct Skimmer<'a> {
    tokens: &'a Tokens<'a>,
    out: Skimmed,
}

const MODIFIERS: [&str; 14] = [
    "abstract", "default", "inline", "internal", "member", "mutable", "override", "private", "public", "rec", "static",
    "val", "let", "use",
];

/// `stem` names the module of a file that declares none.
pub fn skim(code: Code, stem: &str, is_signature: bool) -> Skimmed {
    let tokens = Tokens::of(code, Span::new(0, code.text.len() as u32));
    let mut skimmer = Skimmer { tokens: &tokens, out: Skimmed::default() };
    skimmer.out.namespaces.push(NamespaceOutline::default());
    skimmer.out.file.is_signature = is_signature;
    skimmer.file(stem);
    let File { items, directives, pieces, .. } = &mut skimmer.out.file;
    items.sort_by_cached_key(|item| (item.name_at, item.form.is_type()));
    directives.sort_by_cached_key(|directive| directive.scope.start);
    pieces.sort_by_cached_key(|piece| piece.span.start);
    skimmer.out
}

impl<'a> Head<'a> {
    fn has(&self, keyword: &str) -> bool {
        self.keywords.contains(&keyword)
    }

    fn rest(&self) -> Range<usize> {
        self.at..self.all.end
    }

    /// Takes the attributes and the modifiers that come next.
    fn read_modifiers(&mut self, tokens: &Tokens<'a>) {
        while self.at < self.all.end {
            if tokens.is_attribute(self.at) {
                self.attributes.push(self.at + 2..tokens.after(self.at) - 2);
            } else if MODIFIERS.contains(&tokens.keyword(self.at)) {
                self.keywords.push(tokens.keyword(self.at));
            } else {
                break;
            }
            self.at = tokens.after(self.at);
        }
    }

    /// The index of its name.
    fn attribute(&self, tokens: &Tokens, name: &str) -> Option<usize> {
        let is_it = |&at: &usize| {
            tokens.kind(at) == Kind::Name
                && tokens.word(at).strip_suffix("Attribute").unwrap_or(tokens.word(at)) == name
        };
        self.attributes.iter().flat_map(|list| tokens.outer(list.clone())).find(is_it)
    }

    /// The string that an attribute is given first.
    fn argument(&self, tokens: &Tokens<'a>, attribute: &str) -> Option<&'a str> {
        let name = self.attribute(tokens, attribute)?;
        (name..name + 3).find(|&at| tokens.kind(at) == Kind::Text).map(|at| tokens.word(at).trim_matches('"'))
    }

    fn modifiers(&self, more: Modifiers) -> Written {
        let access =
            [("private", Modifiers::PRIVATE), ("internal", Modifiers::INTERNAL)].into_iter().find(|it| self.has(it.0));
        Written { flags: access.map_or(Modifiers::PUBLIC, |it| it.1) | more, text: Name::EMPTY }
    }

    fn fragments(&self, tokens: &Tokens) -> Vec<Fragment> {
        self.attributes.iter().map(|list| Fragment::Attributes(tokens.span(list.clone()))).collect()
    }
}

impl<'a> Skimmer<'a> {
    fn head(&self, all: Range<usize>) -> Head<'a> {
        let first = self.tokens.outer(all.clone()).find(|&at| !self.tokens.is_attribute(at)).unwrap_or(all.end);
        let mut head = Head { at: all.start, first, all, keywords: Vec::new(), attributes: Vec::new() };
        head.read_modifiers(self.tokens);
        head
    }

    /// Splits a block at each line that is not indented beyond the block's first token.
    fn declarations(&self, block: Range<usize>) -> Vec<Range<usize>> {
        let (tokens, mut starts) = (self.tokens, Vec::<usize>::new());
        let (mut column, mut closes_at, mut has_only_attributes) = (tokens.column(block.start), 0, true);
        for at in block.clone() {
            let keyword = tokens.keyword(at);
            let is_declaration = MODIFIERS.contains(&keyword)
                || matches!(keyword, "type" | "module" | "open" | "exception" | "interface" | "new" | "do");
            let goes_on = match tokens.kind(at) {
                Kind::Mark(mark) => !matches!(mark, b'[' | b'('),
                Kind::Keyword if keyword == "and" => {
                    matches!(tokens.word(at + 1), "get" | "set" | "!")
                        || tokens.kind(at + 1) == Kind::TypeVariable && tokens.is(at + 2, b':')
                }
                _ => matches!(
                    keyword,
                    "with" | "end" | "then" | "else" | "elif" | "in" | "done" | "finally" | "when" | "as" | "of"
                ),
            };
            // A bracket that is never closed does not swallow the next declaration.
            let is_outside = at >= closes_at || is_declaration && closes_at > block.end;
            let indent = tokens.get(at).indent.filter(|&indent| indent <= column && is_outside && !goes_on);
            if at == block.start || indent.is_some() && !has_only_attributes {
                starts.push(at);
                has_only_attributes = true;
            }
            column = indent.filter(|_| is_declaration).unwrap_or(column);
            if at >= closes_at {
                has_only_attributes &= tokens.is_attribute(at);
                closes_at = tokens.after(at);
            }
        }
        let ends = starts.iter().skip(1).copied().chain([block.end]);
        starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
    }

    fn file(&mut self, stem: &str) {
        let (tokens, all) = (self.tokens, self.tokens.all());
        let root =
            Container { namespace: 0, ty: None, end: tokens.text.len() as u32 + 1, recursive_from: None, depth: 0 };
        let starts = Vec::from_iter(all.clone().filter(|&at| tokens.keyword(at) == "namespace"));
        for (&start, end) in starts.iter().zip(starts.iter().skip(1).copied().chain([all.end])) {
            let is_recursive = tokens.keyword(start + 1) == "rec";
            let name = start + 1 + usize::from(is_recursive);
            let (body, scope_end) =
                (tokens.path_end(name).min(end), if end == all.end { root.end } else { tokens.start(end) });
            let namespace = self.namespace(name..body, Span::new(tokens.start(start), scope_end));
            self.block(
                body..end,
                Container {
                    namespace,
                    end: scope_end,
                    recursive_from: is_recursive.then(|| tokens.start(start)),
                    ..root
                },
            );
        }
        if !starts.is_empty() || all.is_empty() {
            return;
        }
        let mut head = self.head(all.clone());
        if tokens.keyword(head.at) == "module" {
            head.at += 1;
            head.read_modifiers(tokens);
            let body = tokens.path_end(head.at).min(all.end);
            if !tokens.is(body, b'=') && tokens.kind(head.at) == Kind::Name {
                let namespace = self.namespace(head.at..body - 1, Span::new(0, root.end));
                return self.module(&head, body - 1, body..all.end, Container { namespace, ..root });
            }
        }
        let mut letters = stem.chars();
        let name =
            Name::new(&String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)));
        let head = Head { all: all.clone(), first: 0, at: 0, keywords: Vec::new(), attributes: Vec::new() };
        let index = self.add_type(&head, 0, 0, Form::Module, root);
        // Its name is written nowhere, so it takes the place of the end of the file.
        let (ty, item) = (&mut self.out.types[index as usize], self.out.file.items.last_mut());
        (ty.decl.name, ty.name_at) = (name, root.end - 1);
        item.into_iter()
            .for_each(|item| (item.signature, item.name_at) = (format!("module {name}").into(), root.end - 1));
        self.inside(index, Span::new(0, root.end));
        self.block(all, Container { ty: Some(index), ..root });
    }

    fn namespace(&mut self, name: Range<usize>, scope: Span) -> u32 {
        let (tokens, mut parent) = (self.tokens, 0);
        for at in name.filter(|&at| tokens.kind(at) == Kind::Name).take(limits::NESTING) {
            let full_name = self.out.namespaces[parent as usize].full_name.dotted(tokens.name(at));
            self.out.namespaces.push(NamespaceOutline {
                parent: Some(parent),
                full_name,
                name_at: tokens.start(at),
                ..Default::default()
            });
            parent = self.out.namespaces.len() as u32 - 1;
        }
        let opening = Opening::Namespace(self.out.namespaces[parent as usize].full_name);
        self.out.file.directives.push(Directive { opening, scope });
        parent
    }

    fn inside(&mut self, ty: u32, scope: Span) {
        self.out.file.directives.push(Directive { opening: Opening::Inside(ty), scope });
    }

    fn block(&mut self, block: Range<usize>, container: Container) {
        let tokens = self.tokens;
        // What `and` goes on with, and where that group starts.
        let (mut is_type_group, mut group) = (false, 0);
        for all in self.declarations(block) {
            let mut head = self.head(all.clone());
            let keyword = if head.keywords.is_empty() { tokens.keyword(head.at) } else { "let" };
            if keyword != "and" {
                (is_type_group, group) = (keyword == "type", tokens.start(all.start));
            }
            if matches!(keyword, "type" | "and" | "module" | "exception" | "extern") {
                head.at += 1;
                head.read_modifiers(tokens);
            }
            let is_global = |list: &&Range<usize>| {
                matches!(tokens.word(list.start), "assembly" | "module") && tokens.is(list.start + 1, b':')
            };
            self.out
                .global_attributes
                .extend(head.attributes.iter().filter(is_global).map(|list| tokens.span(list.clone())));
            for list in head.attributes.iter().filter(is_global) {
                let opened = Head { attributes: vec![list.clone()], ..head.clone() }.argument(tokens, "AutoOpen");
                let segment = |name| Segment { name: Name::new(name), at: 0, arguments: Box::default() };
                let path =
                    |name: &'a str| TypePath { qualifier: None, segments: name.split('.').map(segment).collect() };
                self.out.file.auto_opens.extend(opened.map(path));
            }
            let from = container.recursive_from.unwrap_or(group);
            match keyword {
                "type" | "and" if is_type_group => self.type_definition(head, container, from),
                "exception" => self.exception(head, container, from),
                "let" | "and" if container.ty.is_some() => {
                    let is_recursive = keyword == "and" || head.has("rec") || container.recursive_from.is_some();
                    self.binding(head, container, is_recursive.then_some(from), false);
                }
                "extern" if container.ty.is_some() => self.external(head, container),
                "open" => self.open(&head, container),
                "module" if tokens.kind(head.at) == Kind::Name => self.nested_module(&head, container),
                _ => self.statement(&head, container),
            }
        }
    }

    fn statement(&mut self, head: &Head, container: Container) {
        let code = head.at + usize::from(self.tokens.keyword(head.at) == "do");
        let mut fragments = head.fragments(self.tokens);
        fragments.push(Fragment::Code(self.tokens.span(code.min(head.all.end)..head.all.end)));
        self.piece(head.all.clone(), container.ty, None, fragments);
    }

    fn open(&mut self, head: &Head, container: Container) {
        let (tokens, is_type) = (self.tokens, self.tokens.keyword(head.at + 1) == "type");
        let name = head.at + 1 + usize::from(is_type)..head.all.end;
        let Some((path, end)) = tokens.path(name.clone(), 0) else { return };
        let (opening, fragment): (_, fn(Span) -> Fragment) = if is_type {
            (Opening::OpenType(path), Fragment::Types)
        } else {
            (Opening::Open(path), Fragment::Container)
        };
        self.out
            .file
            .directives
            .push(Directive { opening, scope: Span::new(tokens.get(end - 1).span.end, container.end) });
        self.piece(head.all.clone(), None, None, vec![fragment(tokens.span(name.start..end))]);
    }

    fn nested_module(&mut self, head: &Head, container: Container) {
        let (tokens, mut body) = (self.tokens, (head.at + 2).min(head.all.end)..head.all.end);
        if let Some((path, _)) = tokens.path(body.clone(), 0).filter(|it| it.1 == body.end) {
            let scope = Span::new(tokens.span(body.clone()).end, container.end);
            self.out.file.directives.push(Directive { opening: Opening::Alias(tokens.name(head.at), path), scope });
            return self.piece(head.all.clone(), None, None, vec![Fragment::Container(tokens.span(body))]);
        }
        if tokens.keyword(body.start) == "begin" && body.len() > 1 {
            body = body.start + 1..body.end - usize::from(tokens.keyword(body.end - 1) == "end");
        }
        self.module(head, head.at, body, container);
    }

    fn module(&mut self, head: &Head, name: usize, body: Range<usize>, container: Container) {
        let (tokens, span) = (self.tokens, self.tokens.span(head.all.clone()));
        let index = self.add_type(head, name, name + 1, Form::Module, container);
        let is_namesake = |ty: &SkimmedType| {
            (ty.decl.name, ty.parent, ty.namespace) == (tokens.name(name), container.ty, container.namespace)
                && ty.decl.type_parameters.is_empty()
        };
        let has_suffix = head.attribute(tokens, "CompilationRepresentation").is_some()
            || self.out.types[..index as usize].iter().any(is_namesake);
        let recursive_from = container.recursive_from.or(head.has("rec").then_some(span.start));
        if let Some(item) = self.out.file.items.last_mut() {
            item.visible_from = recursive_from.unwrap_or(span.end);
            item.compiled_name =
                item.compiled_name.or(has_suffix.then(|| Name::new(&format!("{}Module", tokens.word(name)))));
        }
        self.piece(head.all.start..name + 1, Some(index), None, head.fragments(tokens));
        self.inside(index, Span::new(tokens.get(name).span.end, span.end + 1));
        self.out.is_too_deep |= container.depth >= limits::NESTING;
        if container.depth < limits::NESTING {
            self.block(
                body,
                Container {
                    ty: Some(index),
                    end: span.end + 1,
                    recursive_from,
                    depth: container.depth + 1,
                    ..container
                },
            );
        }
    }

    fn extent(&self, head: &Head, header_end: usize) -> Extent {
        let tokens = self.tokens;
        let lead = head.all.start.checked_sub(1).map_or(0, |before| tokens.get(before).span.end);
        let header = tokens.span(head.first..header_end.max(head.first));
        Extent { lead, span: tokens.span(head.all.clone()), after_attributes: header.start, header }
    }

    fn add_item(&mut self, head: &Head, name_at: u32, form: Form, signature: String, visible_from: u32) -> &mut Item {
        let (tokens, has) = (self.tokens, |name| head.attribute(self.tokens, name).is_some());
        let item = Item {
            name_at,
            form,
            signature: signature.into(),
            visible_from,
            is_auto_opened: has("AutoOpen"),
            requires_qualifier: has("RequireQualifiedAccess"),
            compiled_name: head.argument(tokens, "CompiledName").map(Name::new),
            operation: has("CustomOperation").then(|| {
                let own = tokens.name(tokens.within(Span::new(name_at, name_at + 1)).start);
                head.argument(tokens, "CustomOperation").map_or(own, Name::new)
            }),
            target: None,
            curried: 0,
        };
        self.out.file.items.push_mut(item)
    }

    fn add_type(&mut self, head: &Head, name: usize, header_end: usize, form: Form, container: Container) -> u32 {
        let (tokens, has) = (self.tokens, |name| head.attribute(self.tokens, name).is_some());
        let kind = match form {
            Form::Record if has("Struct") => TypeKind::RecordStruct,
            Form::Record => TypeKind::Record,
            Form::Interface => TypeKind::Interface,
            Form::Enum => TypeKind::Enum,
            Form::Delegate => TypeKind::Delegate,
            _ if form == Form::Struct || has("Struct") && form != Form::CaseClass => TypeKind::Struct,
            _ => TypeKind::Class,
        };
        let mut flags = Modifiers::empty();
        flags.set(Modifiers::STATIC, form == Form::Module || has("Extension") || has("AbstractClass") && has("Sealed"));
        flags.set(Modifiers::ABSTRACT, has("AbstractClass"));
        // A signature file declares the same types again.
        flags.set(Modifiers::PARTIAL, self.out.file.is_signature);
        let mut modifiers = head.modifiers(flags);
        // What is private to a namespace is seen by all of the file's code in it.
        if container.ty.is_none() && head.has("private") {
            modifiers.flags.toggle(Modifiers::PRIVATE | Modifiers::INTERNAL);
        }
        let (type_parameters, bases, attributes) = Default::default();
        let decl = TypeDecl {
            kind,
            name: tokens.name(name),
            modifiers,
            type_parameters,
            bases,
            parameters: None,
            returns: None,
            attributes,
        };
        let (name_at, extent) = (tokens.start(name), self.extent(head, header_end));
        let signature = self.signature(head, header_end, if form == Form::Module { "module" } else { "type" });
        self.add_item(head, name_at, form, signature, container.recursive_from.unwrap_or(extent.span.start));
        self.out.types.push(SkimmedType {
            decl,
            name_at,
            extent,
            namespace: container.namespace,
            parent: container.ty,
            members: Vec::new(),
        });
        self.out.types.len() as u32 - 1
    }

    /// Without attributes, and with `keyword` for an `and`.
    fn signature(&self, head: &Head, end: usize, keyword: &str) -> String {
        let (tokens, mut text, mut from) = (self.tokens, String::new(), head.first);
        for at in (head.first..end).filter(|&at| tokens.is_attribute(at)) {
            text += &(tokens.one_line(from..at.max(from)) + if tokens.is(at.wrapping_sub(1), b'(') { "" } else { " " });
            from = from.max(tokens.after(at));
        }
        text += &tokens.one_line(from..end.max(from));
        text.strip_prefix("and ").map_or(text.clone(), |rest| format!("{keyword} {rest}"))
    }

    /// Returns its index among the type's members.
    fn add_member(&mut self, ty: u32, name_at: u32, extent: Extent, body: Option<Span>, decl: MemberDecl) -> u32 {
        let (kind, name, modifiers, body) =
            (decl.kind, decl.name, decl.modifiers, body.map_or(Body::None, Body::Expression));
        let members = &mut self.out.types[ty as usize].members;
        members.push((MemberOutline { kind, name, name_at, modifiers, extent, body, extension: None }, decl));
        members.len() as u32 - 1
    }

    fn piece(&mut self, range: Range<usize>, ty: Option<u32>, member: Option<u32>, fragments: Vec<Fragment>) {
        let lead = range.start.checked_sub(1).map_or(0, |before| self.tokens.get(before).span.end);
        self.out.file.pieces.push(Piece { lead, span: self.tokens.span(range), ty, member, fragments });
    }
}
