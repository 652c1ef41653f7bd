//! The part of a rename that lies outside C#, where another compiler has the say.

use super::family::{Family, Thing};
use super::name::Names;
use crate::base::{Name, TextEdit};
use crate::decl::{Language, MemberKind};
use crate::error::Error;
use crate::ide::edit::FileChange;
use crate::model::index::{Document, DocumentId};
use crate::model::{Model, Symbol};

pub trait Foreign {
    fn sites(&mut self, renamed: Renamed) -> Result<Sites, Error>;

    /// Refuses changes that alter what the code means. False if no compiler could be asked.
    fn verify(&mut self, changes: &[FileChange]) -> Result<bool, Error>;
}

/// The family, as the main build has it.
pub struct Renamed {
    pub symbols: Vec<Symbol>,
    /// Locals and parameters, by their declarations.
    pub locals: Vec<(DocumentId, u32)>,
    /// The names by which whatever has those parameters is called.
    pub callees: Vec<Name>,
    pub declarations: Vec<(DocumentId, u32)>,
    /// Each old spelling and its new one, the full name first.
    pub spellings: Vec<(Name, Name)>,
    /// By project, whether it could name the family.
    pub projects: Vec<bool>,
}

#[derive(Default)]
pub struct Sites {
    pub edits: Vec<(DocumentId, TextEdit)>,
    /// With why each is not proved.
    pub possible: Vec<(DocumentId, u32, &'static str)>,
    /// What stops a rename that is not forced, without having a place.
    pub doubts: Vec<String>,
    pub notes: Vec<String>,
}

pub fn is_csharp(document: &Document) -> bool {
    document.summary.language() == Language::CSharp
}

impl Renamed {
    pub(super) fn of(model: &Model, family: &Family, names: &Names) -> Renamed {
        let (mut symbols, mut locals, mut callees) = (Vec::new(), Vec::new(), Vec::new());
        for thing in family.things(model) {
            match thing {
                Thing::Type(id) => symbols.push(Symbol::Type(id)),
                Thing::Member(id) => symbols.push(Symbol::Member(id)),
                Thing::Local(document, at) => locals.push((document, at)),
                Thing::Parameter(id, document, at) => {
                    let is_constructor = model.member_kind(id) == MemberKind::Constructor;
                    callees.push(if is_constructor { model.index.ty(id.owner).name } else { model.member_name(id) });
                    locals.push((document, at));
                }
            }
        }
        symbols.extend(family.namespace.map(Symbol::Namespace));
        let declaration = |(path, at): &(_, u32)| Some((crate::ide::edit::copies_of(model, path).next()?, *at));
        let declarations = family.places.iter().filter_map(declaration).collect();
        let projects = family.reach(model).projects;
        Renamed { symbols, locals, callees, declarations, spellings: names.pairs(), projects }
    }
}
