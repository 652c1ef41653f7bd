//! The uses in an answer, as they are shown.

use std::sync::Arc;

use super::Reference;
use crate::base::{FilePath, SourceText};
use crate::model::{Model, Owner, Symbol, UseKind};

/// By path and position.
pub enum Usages<'a> {
    /// Just what the search found. That may be many thousands, of which a page shows few, so each is made on demand.
    Found {
        model: &'a Model,
        selected: Vec<Symbol>,
        references: Arc<Vec<Reference>>,
    },
    Listed(Vec<Usage<'a>>),
}

impl<'a> Usages<'a> {
    pub fn count(&self) -> usize {
        match self {
            Usages::Found { references, .. } => references.len(),
            Usages::Listed(uses) => uses.len(),
        }
    }

    pub fn get(&self, index: usize) -> Usage<'a> {
        match self {
            Usages::Found { model, selected, references } => Usage::in_code(model, &references[index], selected),
            Usages::Listed(uses) => uses[index].clone(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Usage<'a>> {
        (0..self.count()).map(|index| self.get(index))
    }

    pub fn proved(&self) -> usize {
        match self {
            Usages::Found { references, .. } => references.iter().filter(|it| it.is_proved).count(),
            Usages::Listed(uses) => uses.iter().filter(|it| it.is_proved).count(),
        }
    }

    pub fn files(&self) -> usize {
        match self {
            Usages::Found { model, references, .. } => {
                let is_same_file = |a: &Reference, b: &Reference| {
                    if a.document == b.document {
                        return true;
                    }
                    // Reading the paths is most of the cost, and one compilation has each file only once.
                    let (a, b) = (model.document(a.document), model.document(b.document));
                    a.assembly != b.assembly && a.path == b.path
                };
                references.chunk_by(is_same_file).count()
            }
            Usages::Listed(uses) => uses.chunk_by(|a, b| a.path == b.path).count(),
        }
    }
}

/// One use, in code or in markup.
#[derive(Clone)]
pub struct Usage<'a> {
    pub path: &'a FilePath,
    /// Of the whole file.
    pub text: &'a Arc<SourceText>,
    /// The offset of the name.
    pub at: u32,
    pub kind: UseKind,
    /// If not, it could be a use of the symbol, but binding cannot tell.
    pub is_proved: bool,
    pub holder: Holder,
    /// The related symbol that it is a use of, if not the one asked for.
    pub via: Option<Symbol>,
    /// The frameworks under which it is a use, unless those are all that its project has.
    pub frameworks: Vec<&'static str>,
    /// The convention by which a framework makes the use, where no compiler sees one.
    pub convention: Option<&'static str>,
}

/// What a use stands in.
#[derive(Clone, Copy)]
pub enum Holder {
    /// A member, or the header of a type.
    Declaration(Symbol),
    TopLevel,
    /// A directive, such as `using`.
    File,
    /// Declarations that `#if` leaves out.
    SwitchedOff,
    Markup,
    /// A file that is not code, such as a scene.
    Asset,
}

impl<'a> Usage<'a> {
    pub(super) fn in_code(model: &'a Model, reference: &Reference, selected: &[Symbol]) -> Usage<'a> {
        let document = model.document(reference.document);
        let holder = match reference.owner {
            Some(Owner::Member(id)) => Holder::Declaration(Symbol::Member(id)),
            Some(Owner::Type(id) | Owner::Extension(id)) => Holder::Declaration(Symbol::Type(id)),
            Some(Owner::Statements) => Holder::TopLevel,
            Some(Owner::Directive) => Holder::File,
            None => Holder::SwitchedOff,
        };
        Usage {
            path: &document.path,
            text: &document.summary.text,
            at: reference.at,
            kind: reference.kind,
            is_proved: reference.is_proved,
            holder,
            via: reference.symbol.filter(|symbol| !selected.contains(symbol)),
            frameworks: reference.frameworks.as_str().split_terminator(';').collect(),
            convention: None,
        }
    }
}
