//! Why a name that is declared somewhere is not defined at one place: the order of files, or a missing `open`.

use super::cause::{Candidate, Cause, Reason};
use super::written::Written;
use crate::base::{HashMap, Name, Span};
use crate::lang::fsharp::items::Form;
use crate::lang::fsharp::scope::{Container, Environment};
use crate::lang::fsharp::syntax::Tokens;
use crate::model::index::{DocumentId, TypeId};
use crate::model::{MemberId, Model, Symbol};

const FIXES_SHOWN: usize = 3;

/// What the index does not list by name.
pub struct Declared<'a> {
    pub model: &'a Model,
    members: HashMap<Name, Vec<MemberId>>,
    /// By each segment of a namespace of F# code, the types there.
    namespaces: HashMap<Name, Vec<TypeId>>,
}

impl<'a> Declared<'a> {
    pub fn new(model: &'a Model) -> Declared<'a> {
        let mut declared = Declared { model, members: HashMap::default(), namespaces: HashMap::default() };
        for (id, form) in model.index.type_ids().filter_map(|id| Some((id, model.form(Symbol::Type(id))?))) {
            let entry = model.index.ty(id);
            if entry.parent.is_none() {
                for segment in entry.namespace.split('.').filter(|it| !it.is_empty()) {
                    declared.namespaces.entry(Name::new(segment)).or_default().push(id);
                }
            }
            for member in model.members_of(id).filter(|&member| model.canonical(member) == member) {
                let own = model.form(Symbol::Member(member));
                let is_free = form == Form::Module || matches!(own, Some(Form::Case | Form::RecordField));
                if own.is_some() && (is_free || is_extension(model, member)) {
                    declared.members.entry(model.member_name(member)).or_default().push(member);
                }
            }
        }
        declared
    }

    pub fn has(&self, name: Name) -> bool {
        self.members.contains_key(&name)
            || self.namespaces.contains_key(&name)
            || self.types_named(name).next().is_some()
    }

    fn types_named(&self, name: Name) -> impl Iterator<Item = TypeId> {
        let names = [Some(name), Name::existing(&format!("{name}Attribute"))].into_iter().flatten();
        names.flat_map(|name| self.model.index.types_named(name)).copied()
    }

    /// The fix for a name that the compiler says is not defined.
    pub fn fix_at(&self, document: DocumentId, at: u32, is_type: bool) -> Option<Cause> {
        let code = self.model.document(document).summary.code();
        let tokens = Tokens::of(code, Span::new(0, code.text.len() as u32));
        let token = Some(tokens.within(Span::new(at, at + 1))).filter(|it| !it.is_empty())?.start;
        self.cause(document, &Written { is_type, ..Written::at(&tokens, token)? })
    }

    pub fn cause(&self, document: DocumentId, written: &Written) -> Option<Cause> {
        let here = self.model.environment(document, written.at);
        let mut causes = Vec::from_iter(self.candidates(here, written).iter().filter_map(|it| it.judge(here, written)));
        causes.sort_by(|a, b| (a.reason, a.fix.len(), &a.fix).cmp(&(b.reason, b.fix.len(), &b.fix)));
        causes.dedup_by(|a, b| a.fix == b.fix);
        let reason = causes.first()?.reason;
        // An order that would help does not rule out that an `open` is meant.
        let is_rival =
            |it: Reason| matches!(it, Reason::Open | Reason::OpenSystem) || it == reason && it == Reason::OpenLibrary;
        let shown = causes.into_iter().enumerate().filter(|(rank, it)| *rank == 0 || is_rival(it.reason));
        let fixes = shown.take(FIXES_SHOWN).map(|it| it.1.fix);
        Some(Cause { reason, fix: Vec::from_iter(fixes).join(", or ") })
    }

    /// The namespaces and the types from the root to this one.
    fn path_to(&self, id: TypeId) -> Vec<(Name, Container)> {
        let (index, namespace) = (&self.model.index, self.model.index.ty(id).namespace);
        let ends = namespace.match_indices('.').map(|it| it.0).chain([namespace.len()]).filter(|&end| end > 0);
        let mut path = Vec::from_iter(ends.map(|end| {
            let full = &namespace[..end];
            (Name::new(full.rsplit('.').next().unwrap_or(full)), Container::Namespace(Name::new(full)))
        }));
        let types = Vec::from_iter(index.enclosing(id));
        path.extend(types.into_iter().rev().map(|id| (index.ty(id).name, Container::Type(id))));
        path
    }

    /// The declarations that the name may have been meant for.
    fn candidates(&self, here: Environment, written: &Written) -> Vec<Candidate> {
        let mut found = Vec::new();
        if !written.is_opened && !written.is_type {
            found.extend(
                self.members.get(&written.name).into_iter().flatten().filter_map(|&id| self.as_member(id, written)),
            );
        }
        if is_path(written) {
            found.extend(self.types_named(written.name).filter_map(|id| self.as_type(id, written)));
        }
        self.add_library_classes(written, &mut found);
        if is_path(written) && (written.is_opened || written.after.is_some()) {
            found.extend(self.as_namespace(here, written));
        }
        if written.follows_dot {
            // The extension methods of C# and of libraries.
            let namespaces = self.model.index.static_classes.keys();
            for class in namespaces.flat_map(|&namespace| self.model.extenders(namespace, written.name)) {
                found.extend(candidate(Symbol::Type(class), self.path_around(class), &[]));
            }
        }
        found
    }

    /// The path to what holds the type.
    fn path_around(&self, id: TypeId) -> Vec<(Name, Container)> {
        let mut path = self.path_to(id);
        path.pop();
        path
    }

    fn as_member(&self, id: MemberId, written: &Written) -> Option<Candidate> {
        let model = self.model;
        let symbol = Symbol::Member(id);
        let owner = model.item(Symbol::Type(id.owner));
        let is_in_module = owner.is_some_and(|it| it.form == Form::Module);
        if is_extension(model, id) {
            let home = if is_in_module { self.path_to(id.owner) } else { self.path_around(id.owner) };
            return if written.follows_dot { candidate(symbol, home, &[]) } else { None };
        }
        if !is_path(written) || !written.is_label && model.form(symbol) == Some(Form::RecordField) {
            return None;
        }
        // A case or a field is in scope wherever its type is, unless the type is written before it or has to be.
        let names_owner = written.before.last() == Some(&model.index.ty(id.owner).name);
        let needs_owner = is_in_module || names_owner || owner.is_some_and(|it| it.requires_qualifier);
        let home = if needs_owner { self.path_to(id.owner) } else { self.path_around(id.owner) };
        candidate(symbol, home, &written.before)
    }

    fn as_type(&self, id: TypeId, written: &Written) -> Option<Candidate> {
        let model = self.model;
        let is_in_class =
            model.index.ty(id).parent.is_some_and(|it| model.form(Symbol::Type(it)) != Some(Form::Module));
        let is_case = model.form(Symbol::Type(id)) == Some(Form::CaseClass);
        if is_in_class || is_case || written.after.is_some_and(|it| !self.may_hold(id, it)) {
            return None;
        }
        candidate(Symbol::Type(id), self.path_around(id), &written.before)
    }

    /// FSharp.Core's module `String` hides that `String.IsNullOrEmpty` needs the class.
    fn add_library_classes(&self, written: &Written, found: &mut Vec<Candidate>) {
        let model = self.model;
        let [qualifier @ .., last] = &written.before[..] else { return };
        for id in self.types_named(*last).filter(|&id| model.index.ty(id).in_library.is_some()) {
            if model.members_named(id, written.name).any(|member| model.is_static(member)) {
                found.extend(candidate(Symbol::Type(id), self.path_around(id), qualifier));
            }
        }
    }

    /// A namespace exists from its first declaration on.
    fn as_namespace(&self, here: Environment, written: &Written) -> Option<Candidate> {
        let types = self.namespaces.get(&written.name)?;
        let &first = types.iter().min_by_key(|&&id| (!here.sees(Symbol::Type(id)), order_of(self.model, id)))?;
        let mut home = self.path_to(first);
        home.truncate(home.iter().position(|it| it.0 == written.name).unwrap_or(0));
        candidate(Symbol::Type(first), home, &written.before)
    }

    /// Whether a name can follow this type's after a dot.
    fn may_hold(&self, id: TypeId, name: Name) -> bool {
        let model = self.model;
        let nested = &model.index.ty(id).nested;
        model.form(Symbol::Type(id)) != Some(Form::Module)
            || model.members_named(id, name).next().is_some()
            || nested
                .iter()
                .any(|&it| model.index.ty(it).name == name || model.members_named(it, name).next().is_some())
    }
}

/// Whether only names stand before it, and no other expression.
fn is_path(written: &Written) -> bool {
    written.follows_dot != written.before.is_empty()
}

/// `None` unless `path` ends in the names that are written before the name. The rest is what has to be open.
fn candidate(symbol: Symbol, mut path: Vec<(Name, Container)>, qualifier: &[Name]) -> Option<Candidate> {
    let end = path.split_off(path.len().saturating_sub(qualifier.len()));
    if !end.iter().map(|it| it.0).eq(qualifier.iter().copied()) {
        return None;
    }
    Some(Candidate { symbol, home: path })
}

fn is_extension(model: &Model, id: MemberId) -> bool {
    let decl = model.member_decl(id);
    decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this)
}

/// The place of its first file in the compile order.
fn order_of(model: &Model, id: TypeId) -> Option<usize> {
    let (entry, paths) = (model.index.ty(id), |document| &model.document(document).path);
    let order = &model.index.assembly(entry.assembly).compile_order;
    order.iter().position(|path| entry.parts.iter().any(|part| paths(part.document) == path))
}
