//! All about one symbol: its summary, its source, or its public surface.
//!
//! It takes two steps. [`inspect`] lists the [`Topic`]s that a selector leads to, which is cheap. Describing a topic
//! may need a library's XML file, and a namespace may have thousands, so a client describes only those that it shows.

mod library_files;
mod summary;

pub use self::library_files::LibraryFiles;
pub use self::summary::{SymbolDetails, of_local, of_symbol};
use super::consult::Declaration;
use super::position::{Local, Selection};
use super::{NotSelected, api, documentation_id, frameworks, parts, projects_named, select, selector, source_of};
use crate::base::{HashSet, Name, Span};
use crate::model::index::{DocumentId, TypeId};
use crate::model::{Model, Symbol};
use crate::workspace::View;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Summary,
    Source,
    Api,
}

pub enum Topic {
    Summary {
        symbol: Symbol,
        /// At the position that selected it.
        type_here: Option<String>,
    },
    Local(Local),
    Source(DocumentId, Span),
    Api(TypeId),
    /// One of the public types of a namespace or a project.
    ListedApi(TypeId),
}

impl Topic {
    /// What a language server could give an inferred signature for.
    pub fn declaration(&self) -> Option<Declaration> {
        match self {
            Topic::Summary { symbol, .. } => Some(Declaration::Symbol(*symbol)),
            Topic::Local(local) => Some(Declaration::Local(local.document, local.at)),
            _ => None,
        }
    }

    /// Whether it is about a type that may inherit more than we can list.
    pub fn lacks_base(&self, model: &Model) -> bool {
        match *self {
            Topic::Api(id) | Topic::ListedApi(id) | Topic::Summary { symbol: Symbol::Type(id), .. } => {
                model.ancestry(id).is_incomplete
            }
            _ => false,
        }
    }
}

/// What a reader must know about the topics.
pub enum Caveat {
    /// The selector is the position of a use that is only possible.
    NotProved,
    /// It is compiled, so its metadata stands in for its source.
    NoSource(Symbol),
    /// With the name of the namespace or the project.
    NoPublicTypes(String),
}

#[derive(Default)]
pub struct Inspection {
    pub topics: Vec<Topic>,
    pub caveats: Vec<Caveat>,
}

pub enum NotInspected {
    NotSelected(NotSelected),
    /// A project has only an API.
    IsProject,
    /// A namespace has no source.
    IsNamespace(Name),
}

/// Besides all that [`select`] takes, the selector may name a project.
pub fn inspect(view: &View, selector: &str, aspect: Aspect) -> Result<Inspection, NotInspected> {
    let model = &view.snapshot.model;
    let mut inspection = Inspection::default();
    let selected = select(view, selector);
    let projects = projects_named(view, selector);
    if !projects.is_empty() && means_project(&selected, aspect) {
        if aspect != Aspect::Api {
            return Err(NotInspected::IsProject);
        }
        inspection.list(selector, api::public_types(model, |id| projects.contains(&model.index.ty(id).assembly)));
        return Ok(inspection);
    }

    let Selection { mut symbols, local, ty, is_uncertain, .. } = selected.map_err(NotInspected::NotSelected)?;
    if is_uncertain {
        inspection.caveats.push(Caveat::NotProved);
    }
    let mut seen = HashSet::default();
    symbols.retain(|&symbol| frameworks::under_main_framework(model, symbol) == symbol);
    symbols.retain(|&symbol| match source_of(model, symbol) {
        Some(place) => seen.insert((place, documentation_id(model, symbol))),
        None => true,
    });
    // Each candidate of a use that is not proved may give it another type.
    let type_here = if symbols.len() == 1 { ty } else { None };
    for symbol in symbols {
        inspection.add(model, symbol, aspect, type_here.clone())?;
    }
    if let Some(local) = local {
        inspection.topics.push(match aspect {
            Aspect::Source => Topic::Source(local.document, parts::local_span(model, &local)),
            Aspect::Summary | Aspect::Api => Topic::Local(local),
        });
    }
    Ok(inspection)
}

/// A project often shares its name with its namespace, whose API `namespace Name` still selects.
fn means_project(selected: &Result<Selection, NotSelected>, aspect: Aspect) -> bool {
    let Ok(selected) = selected else { return true };
    aspect == Aspect::Api && selected.symbols.iter().all(|&symbol| selector::type_of(symbol).is_none())
}

impl Inspection {
    fn add(
        &mut self,
        model: &Model,
        symbol: Symbol,
        aspect: Aspect,
        type_here: Option<String>,
    ) -> Result<(), NotInspected> {
        match (aspect, symbol) {
            (Aspect::Source, Symbol::Namespace(name)) => return Err(NotInspected::IsNamespace(name)),
            (Aspect::Source, _) => {
                let spans = parts::source_spans(model, symbol);
                if spans.is_empty() {
                    self.caveats.push(Caveat::NoSource(symbol));
                    return self.add(model, symbol, Aspect::Api, type_here);
                }
                self.topics.extend(spans.into_iter().map(|(document, span)| Topic::Source(document, span)));
            }
            (Aspect::Api, Symbol::Namespace(name)) => {
                let is_inside = |id| selector::is_within_namespace(&model.index.ty(id).namespace, &name);
                self.list(&name, api::public_types(model, is_inside));
            }
            (Aspect::Api, Symbol::Type(id)) => self.topics.push(Topic::Api(id)),
            (Aspect::Api | Aspect::Summary, _) => self.topics.push(Topic::Summary { symbol, type_here }),
        }
        Ok(())
    }

    fn list(&mut self, holder: &str, types: Vec<TypeId>) {
        if types.is_empty() {
            self.caveats.push(Caveat::NoPublicTypes(holder.to_owned()));
        }
        self.topics.extend(types.into_iter().map(Topic::ListedApi));
    }
}
