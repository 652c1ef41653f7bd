//! What keeps one declaration from being named at a place, and the fix.

use super::written::Written;
use crate::base::Name;
use crate::lang::fsharp::items::Form;
use crate::lang::fsharp::scope::{Container, Environment};
use crate::model::Symbol;

/// The likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// It would be in scope if it came earlier in the file.
    OrderInFile,
    OrderOfFiles,
    Open,
    /// Of a namespace under `System`.
    OpenSystem,
    OpenLibrary,
    OrderAndOpen,
    Reference,
}

pub struct Cause {
    pub reason: Reason,
    pub fix: String,
}

/// What a name may have been meant for.
pub(super) struct Candidate {
    /// For a namespace, a type in it.
    pub symbol: Symbol,
    /// From the root to what must be open for the name to be used as it is written.
    pub home: Vec<(Name, Container)>,
}

impl Candidate {
    /// `None` if nothing that we know keeps it from being named here, or if nothing would help.
    pub fn judge(&self, here: Environment, written: &Written) -> Option<Cause> {
        let (model, own) = (here.model, here.model.document(here.document));
        let owner = match self.symbol {
            Symbol::Member(id) => id.owner,
            Symbol::Type(id) => id,
            Symbol::Namespace(_) => return None,
        };
        let (entry, name) = (model.index.ty(owner), written.name);
        if !model.index.sees_type(own.assembly, owner) {
            if entry.in_library.is_some() {
                return None;
            }
            let fix = format!("reference {}, which declares {name}", model.index.assembly(entry.assembly).name);
            return Some(Cause { reason: Reason::Reference, fix });
        }
        if !here.may_access(self.symbol) || !model.index.enclosing(owner).all(|it| here.may_access(Symbol::Type(it))) {
            return None;
        }
        let order = (!here.sees(self.symbol)).then(|| self.reordering(here, name)).flatten();
        let (reason, fix) = match (order, self.opening(here, written)) {
            (Some(order), None) if model.place(self.symbol)?.part.document == here.document => {
                (Reason::OrderInFile, order)
            }
            (Some(order), None) => (Reason::OrderOfFiles, order),
            (Some(order), Some(opening)) => (Reason::OrderAndOpen, format!("{order}, and {opening}")),
            (None, opening) if entry.in_library.is_none() => (Reason::Open, opening?),
            (None, opening) if entry.namespace.split('.').next() == Some("System") => (Reason::OpenSystem, opening?),
            (None, opening) => (Reason::OpenLibrary, opening?),
        };
        Some(Cause { reason, fix })
    }

    fn reordering(&self, here: Environment, name: Name) -> Option<String> {
        let (model, place) = (here.model, here.model.place(self.symbol)?);
        let (own, other) = (model.document(here.document), model.document(place.part.document));
        if place.part.document != here.document {
            let (later, this) = (other.path.name(), own.path.name());
            return Some(format!(
                "{name} is declared in {later}, which is compiled later: move {later} above {this} in the project file"
            ));
        }
        let line = own.summary.text.line_of(place.name_at);
        match (place.extent.span.holds(here.at), model.form(self.symbol)) {
            (true, Some(Form::Function | Form::ActivePattern)) => {
                Some(format!("{name} uses itself: write let rec at L{line}"))
            }
            (true, _) => None,
            (false, _) => Some(format!("{name} is declared later in this file, at L{line}: move it above this use")),
        }
    }

    /// `None` if its home is open.
    fn opening(&self, here: Environment, written: &Written) -> Option<String> {
        let item =
            |container| if let Container::Type(id) = container { here.model.item(Symbol::Type(id)) } else { None };
        let is_open = |home: &[(Name, Container)]| home.last().is_none_or(|it| here.is_open(it.1));
        let (mut home, mut qualifier) = (&self.home[..], Vec::new());
        while let [outer @ .., (name, last)] = home
            && !is_open(home)
        {
            match item(*last) {
                Some(it) if it.requires_qualifier => qualifier.insert(0, name.as_str()),
                Some(it) if it.is_auto_opened && qualifier.is_empty() => {}
                _ => break,
            }
            home = outer;
        }
        let open = (!is_open(home)).then(|| Vec::from_iter(home.iter().map(|it| it.0.as_str())).join("."));
        let path =
            qualifier.iter().copied().chain(written.before.iter().map(|it| it.as_str())).chain([written.name.as_str()]);
        let rewrite = (!qualifier.is_empty()).then(|| format!("write {}", Vec::from_iter(path).join(".")));
        let steps = Vec::from_iter(open.map(|path| format!("add open {path}")).into_iter().chain(rewrite));
        (!steps.is_empty()).then(|| steps.join(" and "))
    }
}
