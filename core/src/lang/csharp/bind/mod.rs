//! The C# binder: works out what each node of one unit's tree means.
//!
//! It walks the tree once. Most expressions have a type at once, but a lambda, a method group, `new()` or `[a, b]` means
//! nothing until it meets its target. So binding an expression gives a [`Value`], which whoever knows the target then
//! *settles* (`target_typing.rs`). What cannot be proved is recorded as possible, never guessed.
//!
//! The files are named for the parts of the C# specification.

mod betterness;
mod calls;
mod casts;
mod collections;
mod completion;
mod constants;
mod conversions;
mod creation;
mod declarations;
mod diagnostics;
mod documentation;
mod expressions;
mod folding;
mod inference;
mod interpolation;
mod islands;
mod lambdas;
mod lookup;
mod names;
mod operators;
mod overloads;
mod patterns;
mod protocols;
mod queries;
mod scopes;
mod sifting;
mod statements;
mod target_typing;
mod type_facts;
mod usable;
mod value;

use std::cell::RefCell;
use std::sync::Arc;

pub use self::completion::Access;
pub use self::constants::constant_of;
pub use self::folding::width;
pub use self::islands::Islands;
pub use self::lambdas::can_be_statement;
use self::lookup::{ExtensionQuery, ExtensionScopes};
pub use self::lookup::{LookupResult, Wanted, is_value};
use self::scopes::{Env, LocalIndex, LocalKind};
pub use self::type_facts::Fit;
pub use self::usable::Usable;
pub use self::value::{Form, Value};
use super::syntax::ast::{self, Ident};
use super::syntax::{self, Code};
use crate::base::{HashMap, HashSet, Name, Span, limits};
use crate::decl::Segment;
use crate::model::frontend::completing::{InScope, PLACEHOLDER};
use crate::model::tree::{Limit, Node, NodeKind, Tree};
use crate::model::{
    BoundBody, BoundExpression, Constraints, Detail, Findings, Meaning, MemberId, Model, Observer, Owner, Scope, Shape,
    Symbol, Target, Ty, Unit, Use, UseKind,
};

pub fn bind<'a>(model: &'a Model, unit: &Unit, tree: Tree<'a>, detail: Detail) -> BoundBody<'a> {
    bind_unit(model, unit, tree, detail, None)
}

pub fn bind_with_islands<'a>(
    model: &'a Model,
    unit: &Unit,
    tree: Tree<'a>,
    detail: Detail,
    islands: &dyn Islands,
) -> BoundBody<'a> {
    bind_unit(model, unit, tree, detail, Some(islands))
}

fn bind_unit<'a>(
    model: &'a Model,
    unit: &Unit,
    tree: Tree<'a>,
    detail: Detail,
    islands: Option<&dyn Islands>,
) -> BoundBody<'a> {
    let code = model.document(unit.scope.document).summary.code();
    let tree = Arc::new(tree);
    let mut binder = Binder::new(model, unit.scope, unit.owner, &tree, detail);
    binder.found = Findings::with_room_for(&tree, detail);
    if let Some(islands) = islands {
        binder.islands = Some(islands);
        islands.enter(&mut binder, unit);
    }
    if unit.shape.is_markup() {
        binder.block(tree.root());
    } else {
        binder.scoped(|binder| binder.unit());
    }
    // Of the units that the class of a markup file owns, one stands for its header.
    if binder.is_checking() && (unit.shape == Shape::Surrounding || !unit.shape.is_markup()) {
        binder.diagnose_declaration(unit.owner, unit.span.start);
    }
    binder.documentation(code, unit.trivia);
    binder.record_unbound_names(code);

    let is_out_of_fuel = binder.fuel == 0;
    let Binder { found, local_constraints, in_scope, .. } = binder;
    let mut body = BoundBody::new(model, unit.scope.document, unit.owner, tree.clone(), found);
    body.local_constraints = local_constraints;
    body.in_scope = in_scope;
    if is_out_of_fuel {
        // Lambdas were bound with unknown parameters, and calls may have failed for that.
        body.diagnostics.clear();
        body.exceeded = Some(Limit::Trials);
    }
    body
}

/// What `return` converts to.
#[derive(Clone)]
enum Returns<'a> {
    To(Ty),
    /// In a lambda, whose delegate is not chosen yet.
    Gathered {
        values: Vec<Value<'a>>,
        has_bare: bool,
    },
}

pub struct Binder<'a> {
    model: &'a Model,
    tree: &'a Arc<Tree<'a>>,
    owner: Owner,
    detail: Detail,
    language_version: u8,
    /// Of the language in which the C# lies.
    islands: Option<&'a dyn Islands>,

    scope: Scope,
    env: Env,
    local_index: RefCell<LocalIndex>,
    returns: Returns<'a>,
    /// What `yield return` converts to.
    yields: Ty,
    /// There is no `this`.
    is_static: bool,
    /// In an initializer, where a primary constructor's parameters come before members.
    is_initializing: bool,
    /// A documentation comment may name what code cannot reach.
    ignores_access: bool,
    /// Within `checked`.
    is_checked: bool,
    /// The receivers of the `?.` that are being bound.
    not_null: Vec<Ty>,
    local_constraints: HashMap<u32, Constraints>,
    known_extensions: RefCell<HashMap<ExtensionQuery, ExtensionScopes>>,
    /// While a constant's initializer is bound: the other constants that it needs, and that have no value yet.
    awaited_constants: Option<Vec<MemberId>>,

    found: Findings,
    /// Set once the placeholder of a cursor has been met.
    in_scope: Option<InScope>,
    /// How often code surely failed to bind. It tells against the overload that a lambda is being tried for.
    errors: usize,
    /// Expressions that may still be bound on trial.
    fuel: usize,
}

impl<'a> Binder<'a> {
    fn new(model: &'a Model, scope: Scope, owner: Owner, tree: &'a Arc<Tree<'a>>, detail: Detail) -> Binder<'a> {
        Binder {
            model,
            tree,
            owner,
            detail,
            language_version: model.index.assembly(model.document(scope.document).assembly).language_version,
            islands: None,
            scope,
            env: Env::default(),
            local_index: RefCell::default(),
            returns: Returns::To(Ty::Unknown),
            yields: Ty::Unknown,
            is_static: owner == Owner::Statements,
            is_initializing: false,
            ignores_access: false,
            is_checked: false,
            not_null: Vec::new(),
            local_constraints: HashMap::default(),
            known_extensions: RefCell::default(),
            awaited_constants: None,
            found: Findings::default(),
            in_scope: None,
            errors: 0,
            fuel: limits::TRIAL_EXPRESSIONS + 4 * tree.root().span().len() as usize,
        }
    }

    /// To ask about types on behalf of a body that is bound already. What it records goes nowhere.
    pub fn for_questions(body: &'a BoundBody<'a>, scope: Scope) -> Binder<'a> {
        let mut binder = Binder::new(body.model, scope, body.owner, &body.tree, Detail::Uses);
        binder.local_constraints.clone_from(&body.local_constraints);
        binder
    }

    /// The same where there is no body.
    pub fn ask<T>(model: &Model, scope: Scope, question: impl FnOnce(&mut Binder) -> T) -> T {
        let tree = Arc::new(Tree::empty("", Span::default()));
        question(&mut Binder::new(model, scope, Owner::Directive, &tree, Detail::Uses))
    }

    fn record_as(&mut self, ident: Ident, target: Target, kind: UseKind, is_proved: bool, ty: Option<&Ty>) {
        if !ident.is_placed() {
            return;
        }
        let is_detailed = self.detail == Detail::Everything;
        if is_detailed && ident.name == PLACEHOLDER && self.in_scope.is_none() {
            self.in_scope = Some(self.in_scope_at(ident.at));
        }
        let ty = if is_detailed { ty.cloned().map(Box::new) } else { None };
        self.found.uses.push(Use { at: ident.at, name: ident.name, target, kind, is_proved, ty });
    }

    fn record(&mut self, ident: Ident, target: Target, kind: UseKind, ty: &Ty) {
        let is_proved = !matches!(target, Target::Unknown | Target::UnknownExtension);
        self.record_as(ident, target, kind, is_proved, Some(ty));
    }

    fn record_member(&mut self, ident: Ident, member: MemberId, kind: UseKind, ty: &Ty) {
        self.record(ident, Target::Symbol(Symbol::Member(member)), kind, ty);
    }

    fn record_meaning(&mut self, ident: Ident, meaning: &Meaning) {
        if self.is_checking() {
            self.diagnose_meaning(ident, meaning);
        }
        let ty = match meaning {
            Meaning::Type(ty) => ty,
            Meaning::Namespace(name, _) => {
                return self.record_as(ident, Target::Symbol(Symbol::Namespace(*name)), UseKind::Other, true, None);
            }
        };
        let target = match ty {
            Ty::Named(id, _) => Target::Symbol(Symbol::Type(*id)),
            Ty::LocalParameter(at, _) => Target::Local(*at),
            Ty::MethodParameter(member, position) if self.scope.member == Some(*member) => {
                let declared = self.model.member_decl(*member).all_type_parameters().nth(*position);
                declared.map_or(Target::Other, |parameter| Target::Local(parameter.at))
            }
            // It may be ours behind a missing `using`, an ambiguity or a base that we cannot see.
            Ty::Missing(..) => Target::Unknown,
            _ => Target::Other,
        };
        self.record(ident, target, UseKind::Type, ty);
    }

    fn record_type(&mut self, node: Node, ty: &Ty) {
        if self.detail == Detail::Everything {
            self.found.expressions.push(BoundExpression { node: node.id(), ty: ty.clone(), constant: None });
        }
    }

    /// A name that the walk never reached could be anything, and a search must still show it.
    fn record_unbound_names(&mut self, code: Code) {
        let tree = self.tree;
        let named = self.found.uses.iter().filter(|found| found.kind != UseKind::Implicit);
        let mut settled = HashSet::with_capacity_and_hasher(self.found.uses.len(), Default::default());
        settled.extend(named.map(|found| found.at));
        let mut unbound: Vec<Span> = Vec::new();
        for node in tree.root().descendants().filter(|node| node.kind() == NodeKind::Identifier) {
            if settled.contains(&node.start()) {
                continue;
            }
            if ast::refers_to_nothing(node) {
                settled.insert(node.start());
            } else if syntax::is_plain_identifier(node.text()) {
                unbound.push(node.span());
            }
        }
        if tree.has_errors() {
            // The parser may have taken any word for something else.
            unbound = self.islands.map_or_else(|| syntax::words_in(code, tree.root().span()), Islands::words);
            unbound.retain(|word| !settled.contains(&word.start));
        }
        for word in unbound {
            let ident = Ident { name: code.name(word), at: word.start };
            self.record_as(ident, Target::Unknown, UseKind::Other, false, None);
        }
    }

    fn with_checking<T>(&mut self, is_checked: bool, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_checked, is_checked);
        let result = bind(self);
        self.is_checked = outer;
        result
    }
}

/// The model resolves a written type, and tells the binder of each name in it.
impl Observer for Binder<'_> {
    fn local_type(&self, name: Name) -> Option<(Ty, bool)> {
        // Most bodies have no generic local function, and then no scope need be searched.
        if self.local_constraints.is_empty() {
            return None;
        }
        let local = self.find_local(name, |local| matches!(local.kind, LocalKind::Type { .. }))?;
        Some((local.ty(), matches!(local.kind, LocalKind::Type { is_struct: true })))
    }

    fn saw(&mut self, segment: &Segment, meaning: &Meaning) {
        self.record_meaning(Ident { name: segment.name, at: segment.at }, meaning);
    }
}
