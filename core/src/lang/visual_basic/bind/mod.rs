//! Binds one declaration: works out the types of its expressions, and with them what each name means.
//!
//! Every name in the unit gets a use. One that is late-bound, that follows a value of an unknown type, or that the
//! parser could not place, gets a use that is only possible.

mod betterness;
mod calls;
mod conversions;
mod declarations;
mod documentation;
mod expressions;
mod lambdas;
mod names;
mod operators;
mod overloads;
mod protocols;
mod queries;
mod statements;

use std::sync::Arc;

use super::items::file_of;
use super::members::Member;
use super::scope::{Found, Names};
use super::syntax::Parser;
use super::syntax::tree::Identifier;
use crate::base::words::folded_hash;
use crate::base::{HashMap, Name};
use crate::decl::{Primitive, Segment, TypePath, TypeRef};
use crate::model::index::{DocumentId, Part};
use crate::model::{Budget, Detail, Model, Owner, Position, Scope, Shape, Symbol, Target, Ty, Unit, Use, UseKind};

struct Local {
    name: Identifier,
    /// Its [`folded_hash`].
    key: u64,
    ty: Ty,
}

struct Block {
    start: u32,
    /// How many locals lie outside it.
    outer_locals: usize,
    /// What a leading dot stands for.
    with: Ty,
}

struct Binder<'a> {
    model: &'a Model,
    names: Names<'a>,
    text: &'a str,
    infers_types: bool,
    wants_types: bool,
    /// In the order of their declarations.
    locals: Vec<Local>,
    blocks: Vec<Block>,
    /// Where each simple name was last used or declared, by its [`folded_hash`].
    last_mentions: HashMap<u64, u32>,
    /// What a `Return` converts to, in the function or lambda around the place.
    result: Ty,
    /// The types of the values that it has returned so far.
    returned: Vec<Ty>,
    /// A lambda is being bound only for the type of its result, so nothing is recorded.
    is_trial: bool,
    /// How many more expressions may be bound on trial.
    trial_budget: usize,
    uses: Vec<Use>,
}

pub fn units(model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
    let Some(file) = file_of(&model.document(document).summary) else { return Vec::new() };
    let mut units = Vec::with_capacity(file.pieces.len());
    for piece in &file.pieces {
        let mut scope = Scope { document, namespace: file.root, ty: None, member: None, position: Position::Inside };
        let mut owner = Owner::Directive;
        if let Some(index) = piece.ty {
            let part = Part { document, index };
            let ty = model.index.type_of(part);
            scope = model.scope_of(ty, part, Position::Inside);
            scope.member = piece.member.map(|index| model.member_in(ty, part, index as usize));
            owner = scope.member.map_or(Owner::Type(ty), Owner::Member);
        }
        units.push(Unit::new(owner, Shape::Member, scope, piece.lead, piece.span, budget));
    }
    units
}

pub fn bind(model: &Model, unit: &Unit, detail: Detail) -> Vec<Use> {
    let summary = &model.document(unit.scope.document).summary;
    let (Some(file), Some(names)) = (file_of(summary), Names::new(model, unit.scope)) else { return Vec::new() };
    let mut parser = Parser::of(summary.code(), unit.span);
    let mut binder = Binder {
        model,
        names,
        text: summary.text.as_str(),
        infers_types: file.infers_types,
        wants_types: detail == Detail::Everything,
        locals: Vec::new(),
        blocks: vec![Block { start: unit.span.start, outer_locals: 0, with: Ty::Unknown }],
        last_mentions: HashMap::default(),
        result: Ty::Unknown,
        returned: Vec::new(),
        is_trial: false,
        trial_budget: crate::base::limits::TRIAL_EXPRESSIONS + 8 * parser.tokens.len(),
        uses: Vec::new(),
    };
    binder.declaration(&mut parser);
    binder.documentation(summary.code(), unit.trivia);
    while !parser.is_over() {
        parser.pass_over();
    }
    binder.doubt_unread(&parser.unread);
    binder.uses
}

impl Binder<'_> {
    fn primitive(&self, primitive: Primitive) -> Ty {
        self.model.primitive(primitive)
    }

    fn is_object(&self, ty: &Ty) -> bool {
        *ty == Ty::Dynamic || self.model.primitive_of(ty) == Some(Primitive::Object)
    }

    fn record(&mut self, name: Identifier, target: Target, kind: UseKind, is_proved: bool, ty: &Ty) {
        if !self.is_trial && !name.name.is_empty() {
            let ty = if self.wants_types && *ty != Ty::Unknown { Some(Box::new(ty.clone())) } else { None };
            self.uses.push(Use { at: name.at, name: name.name, target, kind, is_proved, ty });
        }
    }

    /// With the kind `Other` it may be anything, with `Type` only a type, and else only a member.
    fn record_unknown(&mut self, name: Identifier, kind: UseKind) {
        self.record(name, Target::Unknown, kind, false, &Ty::Unknown);
    }

    /// One that is proved, or else each as a possible use.
    fn record_members(&mut self, name: Identifier, members: &[Member], kind: UseKind) {
        for member in members {
            let target = Target::Symbol(self.names.as_written(member.id));
            self.record(name, target, kind, members.len() == 1, &Ty::Unknown);
        }
        if members.is_empty() {
            self.record_unknown(name, kind);
        }
    }

    /// What is recorded for a name from the index `first` on is only possible.
    fn doubt_from(&mut self, first: usize) {
        self.uses[first..].iter_mut().for_each(|found| found.is_proved = false);
    }

    /// A name that could not be read may have declared a local, which then hides whatever else has that name.
    fn doubt_unread(&mut self, unread: &[Identifier]) {
        for name in unread {
            self.last_mentions.insert(folded_hash(&name.name), u32::MAX);
        }
        for found in self.uses.iter_mut().filter(|_| !unread.is_empty()) {
            found.is_proved &= self.last_mentions.get(&folded_hash(&found.name)) != Some(&u32::MAX);
        }
        unread.iter().for_each(|&name| self.record_unknown(name, UseKind::Other));
    }

    fn record_found(&mut self, segment: &Segment, found: Option<&Found>, kind: UseKind) {
        let name = identifier(segment);
        match found {
            Some(Found::Namespaces(namespaces)) => {
                for &namespace in namespaces {
                    self.record(name, Target::Symbol(Symbol::Namespace(namespace)), UseKind::Other, true, &Ty::Unknown);
                }
            }
            Some(Found::Type(ty)) => {
                let target = ty.id().map_or(Target::Other, |id| Target::Symbol(Symbol::Type(id)));
                self.record(name, target, if kind == UseKind::Doc { kind } else { UseKind::Type }, true, ty);
            }
            Some(Found::Members(members)) => self.record_members(name, members, kind),
            Some(Found::Ambiguous) | None => self.record_unknown(name, kind),
        }
    }

    /// Records the names in a type, and resolves it.
    fn ty(&mut self, written: &TypeRef) -> Ty {
        self.record_type(written);
        self.model.resolve(self.names.scope, written)
    }

    fn record_type(&mut self, written: &TypeRef) {
        match written {
            _ if self.is_trial => {}
            TypeRef::Path(path) => self.record_path(path, path.segments.len()),
            TypeRef::Array(inner, _) | TypeRef::Nullable(inner) => self.record_type(inner),
            TypeRef::Tuple(elements) => elements.iter().for_each(|(element, _)| self.record_type(element)),
            _ => {}
        }
    }

    /// Its first `count` segments.
    fn record_path(&mut self, path: &TypePath, count: usize) {
        let meanings = self.names.path(path);
        for (position, segment) in path.segments[..count].iter().enumerate() {
            self.record_found(segment, meanings.get(position), UseKind::Type);
            segment.arguments.iter().for_each(|argument| self.record_type(argument));
        }
    }

    fn open_block(&mut self, start: u32) {
        let with = self.with_target();
        self.blocks.push(Block { start, outer_locals: self.locals.len(), with });
    }

    fn close_block(&mut self) {
        if let Some(block) = self.blocks.pop() {
            self.locals.truncate(block.outer_locals);
        }
    }

    fn with_target(&self) -> Ty {
        self.blocks.last().map(|block| block.with.clone()).unwrap_or_default()
    }

    fn set_with_target(&mut self, ty: Ty) {
        if let Some(block) = self.blocks.last_mut() {
            block.with = ty;
        }
    }

    fn local(&self, name: Name) -> Option<&Local> {
        let key = folded_hash(&name);
        self.locals.iter().rfind(|local| local.key == key)
    }

    /// The scope of a local is its whole block, and it may not hide another. A declaration that breaks either rule is
    /// not proved, so no rename can bring that about.
    fn declare(&mut self, name: Identifier, ty: Ty) {
        let key = folded_hash(&name.name);
        let start = self.blocks.last().map_or(0, |block| block.start);
        let is_used_before = self.last_mentions.get(&key).is_some_and(|at| (start..name.at).contains(at));
        let is_valid = !is_used_before && self.local(name.name).is_none() && !self.is_taken_by_member(name.name);
        self.record(
            name,
            if is_valid { Target::Local(name.at) } else { Target::Unknown },
            UseKind::Declaration,
            is_valid,
            &ty,
        );
        if !self.is_trial {
            self.last_mentions.insert(key, name.at);
        }
        self.add_local(name, ty);
    }

    fn add_local(&mut self, name: Identifier, ty: Ty) {
        self.locals.push(Local { name, key: folded_hash(&name.name), ty });
    }
}

fn identifier(segment: &Segment) -> Identifier {
    Identifier { name: segment.name, at: segment.at }
}
