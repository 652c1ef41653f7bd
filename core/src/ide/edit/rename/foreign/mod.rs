//! The part of a rename that lies outside C#. There it goes word by word, and a language server, where the
//! language has one, has the last say.

mod derived;
mod proof;
mod rivals;
mod sites;
mod unserved;

pub(super) use self::rivals::check_rivals;
use super::family::{Family, Thing};
use super::name::Names;
use crate::base::{FilePath, Name, TextEdit};
use crate::decl::MemberKind;
use crate::error::Error;
use crate::ide::consult::{Consultant, Server};
use crate::ide::edit::FileChange;
use crate::lang::csharp;
use crate::model::index::{Document, DocumentId};
use crate::model::{Model, Symbol};
use crate::workspace::Snapshot;

pub struct Foreign<'a> {
    snapshot: &'a Snapshot,
    /// What the paths in messages are relative to.
    base: &'a FilePath,
    consultant: Option<Consultant<'a>>,
    /// Once the language server has had its say.
    planned: Option<proof::Planned>,
}

impl<'a> Foreign<'a> {
    /// `None` if no document is in a language that goes word by word.
    pub fn of(snapshot: &'a Snapshot, base: &'a FilePath, server: Option<&Server<'a>>) -> Option<Foreign<'a>> {
        if snapshot.model.frontends().all(|frontend| frontend.words().is_none()) {
            return None;
        }
        let consultant = server.map(|server| Consultant::new(snapshot, server));
        Some(Foreign { snapshot, base, consultant, planned: None })
    }

    /// Refuses changes that alter what the code means. False if no compiler could be asked.
    pub(super) fn verify(&self, changes: &[FileChange]) -> Result<bool, Error> {
        let (Some(consultant), Some(planned)) = (&self.consultant, &self.planned) else { return Ok(false) };
        proof::run(consultant, self.base, planned, changes)?;
        Ok(true)
    }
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
    pub possible: Vec<(DocumentId, u32, String)>,
    /// What stops a rename that is not forced, without having a place.
    pub doubts: Vec<String>,
    pub notes: Vec<String>,
}

pub fn is_csharp(document: &Document) -> bool {
    csharp::has_csharp(&document.summary)
}

fn goes_by_words(document: &Document) -> bool {
    document.summary.frontend.words().is_some()
}

impl Renamed {
    pub(super) fn of(model: &Model, family: &Family, names: &Names) -> Renamed {
        let mut symbols = Vec::new();
        let mut locals = Vec::new();
        let mut callees = Vec::new();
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
