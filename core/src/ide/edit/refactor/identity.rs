//! What a name means, in terms that the code before an edit and the code after it agree on.

use super::draft::File;
use super::snippet::Origin;
use crate::base::FilePath;
use crate::ide::documentation_id;
use crate::model::index::Document;
use crate::model::{MemberId, Model, Role, Symbol, Target, Use, UseKind};

#[derive(Clone, PartialEq, Eq)]
pub enum Identity {
    /// A member or a variable, by where its name was declared before the edit. A copy of a declaration is the same
    /// thing, so the parameter of an extracted method is the local that it stands for.
    Declared(FilePath, u32),
    /// A type, a namespace, or a member that nobody wrote, by its documentation id.
    Named(String),
    /// What the edit declares.
    New,
}

/// One model's side of the comparison.
#[derive(Clone, Copy)]
pub struct Identities<'m> {
    pub model: &'m Model,
    /// The edits that it has, if any.
    pub files: &'m [File<'m>],
}

impl<'m> Identities<'m> {
    pub fn unedited(model: &'m Model) -> Identities<'m> {
        Identities { model, files: &[] }
    }

    /// Where the text at that place came from.
    pub fn origin(&self, path: &FilePath, at: u32) -> Identity {
        let Some(file) = self.files.iter().find(|file| file.destination.as_ref() == Some(path)) else {
            return Identity::Declared(path.clone(), at);
        };
        match file.text.origin_at(at) {
            Some(Origin::Source { path, at, .. }) => Identity::Declared(path.clone(), at),
            _ => Identity::New,
        }
    }

    /// `None` for what has no declaration that we know, such as a tuple's element.
    pub fn of_use(&self, document: &Document, found: &Use) -> Option<Identity> {
        match found.target {
            Target::Symbol(symbol) => Some(self.of_symbol(symbol)),
            // The type parameters that a cref declares have made-up places.
            Target::Local(_) if found.kind == UseKind::Doc => None,
            Target::Local(at) => Some(self.origin(&document.path, at)),
            Target::Parameter(member, position) => {
                let parameter = self.model.member_decl(member).parameters.get(usize::from(position))?;
                Some(match self.home_of(member) {
                    Some((path, _)) => self.origin(path, parameter.at),
                    None => Identity::Named(parameter.name.to_string()),
                })
            }
            Target::Other | Target::UnknownExtension | Target::Unknown => None,
        }
    }

    pub fn of_symbol(&self, symbol: Symbol) -> Identity {
        match symbol.member().and_then(|member| self.home_of(member)) {
            Some((path, at)) => self.origin(path, at),
            None => Identity::Named(documentation_id(self.model, symbol)),
        }
    }

    fn home_of(&self, member: MemberId) -> Option<(&'m FilePath, u32)> {
        if matches!(self.model.role(member), Some(Role::Implicit | Role::Generated)) {
            return None;
        }
        let place = self.model.member_place(member)?;
        Some((&self.model.document(place.part.document).path, place.name_at))
    }
}
