//! What is in scope at a place in an F# file. The methods that it adds to `Model` are for this front end alone.

pub mod core_names;
mod environment;
mod paths;

use std::sync::{LazyLock, OnceLock};

pub use environment::Environment;
pub use paths::Wanted;

use self::environment::Opened;
use super::LANGUAGE;
use crate::base::{HashMap, Name};
use crate::lang::fsharp::items::{Form, Item};
use crate::model::index::{DocumentId, TypeId};
use crate::model::memo::Memo;
use crate::model::{MemberId, Model, Position, Symbol, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    Namespace(Name),
    /// A module, a class from within, or what `open type` names.
    Type(TypeId),
}

/// What cannot be found through the index. It is made when F# code is first asked about.
#[derive(Default)]
pub struct Tables {
    /// By document, its place in its project's compile order.
    order: Vec<usize>,
    scopes: Vec<OnceLock<Vec<Opened>>>,
    /// Union cases, record fields, custom operations and extension members, which are named without their types.
    by_name: HashMap<Name, Vec<MemberId>>,
    auto_opened: HashMap<Container, Vec<TypeId>>,
    abbreviations: HashMap<TypeId, Memo<Ty>>,
}

impl Model {
    /// `None` for what is not written in F#, or by nobody.
    pub(super) fn item(&self, symbol: Symbol) -> Option<&Item> {
        if matches!(symbol, Symbol::Member(id) if self.role(id).is_some()) {
            return None;
        }
        let place = self.place(symbol)?;
        self.document(place.part.document).summary.fsharp()?.item(place.name_at, matches!(symbol, Symbol::Type(_)))
    }

    pub(super) fn form(&self, symbol: Symbol) -> Option<Form> {
        self.item(symbol).map(|item| item.form)
    }

    fn container_of(&self, id: TypeId) -> Container {
        let entry = self.index.ty(id);
        entry.parent.map_or(Container::Namespace(entry.namespace), Container::Type)
    }

    fn tables(&self) -> &Tables {
        static NONE: LazyLock<Tables> = LazyLock::new(Tables::default);
        self.tables_of(&LANGUAGE, || self.make_tables()).unwrap_or_else(|| &NONE)
    }

    fn make_tables(&self) -> Tables {
        let mut tables = Tables::default();
        for document in self.documents.iter() {
            let files = &self.index.assembly(document.assembly).compile_order;
            tables.order.push(files.iter().position(|path| *path == document.path).unwrap_or(files.len()));
            tables.scopes.push(OnceLock::new());
        }
        for (id, item) in self.index.type_ids().filter_map(|id| Some((id, self.item(Symbol::Type(id))?))) {
            // A signature file may have the attribute alone.
            let parts = self.index.ty(id).parts.iter();
            let mut items = parts
                .filter_map(|&part| self.document(part.document).summary.fsharp()?.item(self.part(part).name_at, true));
            if items.any(|item| item.is_auto_opened) {
                tables.auto_opened.entry(self.container_of(id)).or_default().push(id);
            }
            if item.target.is_some() {
                tables.abbreviations.insert(id, Memo::default());
            }
            for member in self.members_of(id).filter(|&member| self.canonical(member) == member) {
                let form = self.form(Symbol::Member(member));
                if let Some(operation) = self.item(Symbol::Member(member)).and_then(|item| item.operation) {
                    tables.by_name.entry(operation).or_default().push(member);
                }
                if matches!(form, Some(Form::Case | Form::RecordField)) || self.member_decl(member).extension.is_some()
                {
                    tables.by_name.entry(self.member_name(member)).or_default().push(member);
                }
            }
        }
        tables
    }

    /// What an abbreviation stands for; any other type as it is.
    pub(super) fn expanded(&self, ty: Ty) -> Ty {
        let Some((id, memo)) = ty.id().and_then(|id| Some((id, self.tables().abbreviations.get(&id)?))) else {
            return ty;
        };
        let target = memo.get(|| {
            let written =
                self.item(Symbol::Type(id)).and_then(|item| item.target.as_ref()).zip(self.place(Symbol::Type(id)));
            written.map_or(Ty::Unknown, |(target, place)| {
                self.resolve(self.scope_of(id, place.part, Position::Inside), target)
            })
        });
        Some(target.seen_through(&ty)).filter(|ty| ty.fits(&mut 512)).unwrap_or_default()
    }

    pub(super) fn environment(&self, document: DocumentId, at: u32) -> Environment<'_> {
        let opened = self.tables().scopes[document.index()].get_or_init(|| environment::opened_in(self, document));
        Environment { model: self, document, at, opened }
    }
}
