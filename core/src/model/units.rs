//! The pieces of a file that bind on their own, and the cache of what they use.

use std::sync::{Arc, OnceLock};

use super::cache::{Budget, Cell, Uses};
use super::index::{DocumentId, TypeId};
use super::lookups::Lookup;
use super::reuse::Edit;
use super::tree::Tree;
use super::{BoundBody, Detail, MemberId, Model, Scope};
use crate::base::{SharedVec, Span, interrupt, parallel};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The first, where one declaration has several variables.
    Member(MemberId),
    /// Its header.
    Type(TypeId),
    /// The header of one of its extension blocks.
    Extension(TypeId),
    Directive,
    Statements,
}

/// What a span holds, which decides how it is made a whole compilation unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Member,
    EnumMember,
    /// From its attributes to the end of its header.
    Type,
    Delegate,
    Extension,
    /// A using directive or a global attribute list.
    Directive,
    Statements,
    /// A piece of another language, whose front end makes statements of it.
    Markup,
    /// All the markup of a file. It is the file's first unit, and holds whatever no other does.
    Surrounding,
}

impl Shape {
    pub fn is_markup(self) -> bool {
        matches!(self, Shape::Markup | Shape::Surrounding)
    }
}

pub struct Unit {
    pub owner: Owner,
    /// The comments before it.
    pub trivia: Span,
    pub span: Span,
    pub shape: Shape,
    pub scope: Scope,
    uses: Cell,
}

impl Unit {
    /// `lead` is where the comments before it begin.
    pub fn new(owner: Owner, shape: Shape, scope: Scope, lead: u32, span: Span, budget: &Arc<Budget>) -> Unit {
        Unit { owner, trivia: Span::new(lead, span.start), span, shape, scope, uses: Cell::new(budget.clone()) }
    }

    pub fn holds(&self, offset: u32) -> bool {
        self.trivia.start <= offset && offset < self.span.end
    }

    /// They are kept, within the budget.
    pub fn uses(&self, model: &Model) -> Uses {
        self.uses.get(|| {
            // What a member overrides is kept with its signature.
            if let Owner::Member(id) = self.owner {
                Lookup::of_member(id.owner, model.member_name(id)).note();
            }
            self.bind(model, self.tree(model), Detail::Uses).uses
        })
    }

    pub fn is_bound(&self) -> bool {
        self.uses.is_filled()
    }

    /// It parses anew, since trees are not kept.
    pub fn tree<'a>(&self, model: &'a Model) -> Tree<'a> {
        interrupt::check();
        model.frontend(self.scope.document).parse(model, self)
    }

    /// It parses and binds anew, so rule out a unit by its text first where that is possible.
    pub fn body<'a>(&self, model: &'a Model) -> BoundBody<'a> {
        self.body_of(model, self.tree(model))
    }

    /// For a caller that has looked at the unit's tree first.
    pub fn body_of<'a>(&self, model: &'a Model, tree: Tree<'a>) -> BoundBody<'a> {
        self.bind(model, tree, Detail::Everything)
    }

    fn bind<'a>(&self, model: &'a Model, tree: Tree<'a>, detail: Detail) -> BoundBody<'a> {
        model.frontend(self.scope.document).bind(model, self, tree, detail)
    }
}

/// The units of every document.
pub struct Bindings {
    documents: SharedVec<Arc<OnceLock<Vec<Unit>>>>,
    budget: Arc<Budget>,
}

impl Bindings {
    pub fn new(model: &Model, budget: Arc<Budget>) -> Bindings {
        Bindings { documents: model.documents.iter().map(|_| Arc::default()).collect(), budget }
    }

    /// Those of the `model` that the edit has made, with all that still holds.
    pub fn after(&self, model: &Model, edit: &Edit) -> Bindings {
        let mut documents = self.documents.clone();
        if let Some(reshaping) = &edit.reshaping {
            // None of these may be shared, or the older snapshot could still fill in what it binds.
            let is_affected = |&at: &usize| reshaping.is_affected[model.documents[at].assembly.index()];
            let carried = parallel::map((0..model.documents.len()).filter(is_affected).collect(), |at| {
                let carry = |unit: &Unit| Unit { uses: unit.uses.after(reshaping), ..*unit };
                let units = self.documents[at].get().map(|units| Vec::from_iter(units.iter().map(carry)));
                (at, Arc::new(units.map(OnceLock::from).unwrap_or_default()))
            });
            for (at, units) in carried {
                documents.set(at, units);
            }
        }
        for document in &edit.rewritten {
            documents.set(document.index(), Arc::default());
        }
        Bindings { documents, budget: self.budget.clone() }
    }

    pub fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    /// Forgets what was not used since the last time.
    pub fn age(&self) {
        self.documents.iter().filter_map(|units| units.get()).flatten().for_each(|unit| unit.uses.age());
    }

    pub fn units(&self, model: &Model, document: DocumentId) -> &[Unit] {
        if model.index.assembly(model.document(document).assembly).is_retargeted {
            return &[];
        }
        self.documents[document.index()].get_or_init(|| model.frontend(document).units(model, document, &self.budget))
    }

    pub fn unit_at(&self, model: &Model, document: DocumentId, offset: u32) -> Option<&Unit> {
        let (surrounding, units) = match self.units(model, document) {
            [first, rest @ ..] if first.shape == Shape::Surrounding => (Some(first), rest),
            all => (None, all),
        };
        let next = units.get(units.partition_point(|unit| unit.span.end <= offset));
        next.filter(|unit| unit.holds(offset)).or(surrounding)
    }
}
