//! Every use of a symbol.
//!
//! There is no index of uses. [`Search`] looks for the symbol's names in the text, and binds only the units that have
//! one. A language server, where one is trusted, then corrects that for its own files, and markup adds its words.
//! The conventions of frameworks add their links.

mod linked;
mod markup;
mod query;
mod recent;
mod search;

use std::sync::Arc;

pub use self::search::{Reference, Search, names_of, related};
use super::consult::{self, Server};
use super::conventions::Application;
use super::position::Selection;
use super::{NotLoaded, Subtree, not_loaded};
use crate::base::{FilePath, Name, SourceText};
use crate::model::{Model, Owner, Symbol, UseKind};

pub struct ReferenceOptions<'a> {
    /// Adds the uses of what the symbol overrides or implements, and the reverse.
    pub includes_related: bool,
    /// Marks the calls on a service for which the symbol is what is registered.
    pub marks_injected: bool,
    /// Empty for all.
    pub kinds: &'a [UseKind],
    pub under: Option<Subtree>,
    /// Settles the uses that the binder of its language leaves possible.
    pub server: Option<Server<'a>>,
}

pub struct References<'a> {
    /// By path and position.
    pub uses: Vec<Usage<'a>>,
    /// What could hold further uses.
    pub not_searched: NotLoaded,
    /// Why the language server could not correct the answer, or which limit may hide related symbols.
    pub notes: Vec<String>,
    /// Whether the language server was asked, which may answer otherwise the next time.
    pub has_consulted: bool,
}

/// One use, in code or in markup.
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

pub fn references<'a>(app: &Application<'a>, selected: &Selection, options: &ReferenceOptions) -> References<'a> {
    let snapshot = app.snapshot;
    let model = &snapshot.model;
    let under = options.under.as_ref();
    let is_wanted = |path: &FilePath| under.is_none_or(|under| under.contains(path));
    let mut symbols = selected.symbols.clone();
    if options.includes_related {
        symbols.extend(related_to(model, &selected.symbols));
    }

    let search = Search::of(snapshot);
    let mut in_code = match &selected.local {
        Some(local) => search.local_references(local).into(),
        None if under.is_none() => recent::references(snapshot, &symbols),
        None => search.references(&symbols, |document| is_wanted(&document.path)).into(),
    };
    let mut notes = Vec::new();
    let local = selected.local.as_ref();
    let mut has_consulted = false;
    if let Some(server) = &options.server
        && consult::concerns_server(model, &symbols, local, &in_code)
    {
        has_consulted = true;
        let in_code = Arc::make_mut(&mut in_code);
        notes = consult::settle(snapshot, server, &symbols, local, &|it| is_wanted(&it.path), in_code);
    }

    if options.includes_related
        && let Some(reason) = selected.symbols.iter().find_map(|&symbol| super::hierarchy::past_limit(model, symbol))
    {
        notes.push(format!("... [not followed: {reason}]"));
    }

    let mut uses: Vec<Usage> = in_code.iter().map(|found| Usage::in_code(model, found, selected)).collect();
    if options.kinds.contains(&UseKind::New) {
        let creations = search.references(&constructors_of(model, &symbols), |document| is_wanted(&document.path));
        uses.extend(creations.iter().map(|found| Usage { via: None, ..Usage::in_code(model, found, selected) }));
    }
    uses.extend(markup::uses(snapshot, &symbols));
    if options.marks_injected {
        linked::mark_injected(app, selected, &mut uses);
    }
    linked::add(app, selected, &mut uses);
    // The search gave its own in order, and they may be many thousands.
    let is_sorted = uses.len() == in_code.len() && !has_consulted;
    if under.is_some() {
        uses.retain(|usage| is_wanted(usage.path));
    }
    if !options.kinds.is_empty() {
        uses.retain(|usage| options.kinds.contains(&usage.kind));
    }
    if !is_sorted {
        uses.sort_by_key(|usage| (usage.path, usage.at));
        uses.dedup_by_key(|usage| (usage.path, usage.at));
    }
    References { uses, not_searched: not_loaded(snapshot), notes, has_consulted }
}

/// In `new Ticket()`, the type has a use of the kind `type`. It is the constructor whose use is of the kind `new`.
fn constructors_of(model: &Model, symbols: &[Symbol]) -> Vec<Symbol> {
    let mut constructors = Vec::new();
    for &symbol in symbols {
        if let Symbol::Type(id) = symbol {
            constructors.extend(model.members_named(id, Name::new(".ctor")).map(Symbol::Member));
        }
    }
    constructors
}

/// Without the symbols themselves.
fn related_to(model: &Model, symbols: &[Symbol]) -> Vec<Symbol> {
    let mut all = Vec::new();
    for &symbol in symbols {
        if let Symbol::Member(member) = symbol {
            all.extend(related(model, member).into_iter().map(Symbol::Member));
        }
    }
    all.retain(|other| !symbols.contains(other));
    all
}

impl References<'_> {
    pub fn proved(&self) -> usize {
        self.uses.iter().filter(|usage| usage.is_proved).count()
    }

    pub fn possible(&self) -> usize {
        self.uses.len() - self.proved()
    }

    pub fn files(&self) -> usize {
        self.uses.chunk_by(|a, b| a.path == b.path).count()
    }
}

impl<'a> Usage<'a> {
    fn in_code(model: &'a Model, reference: &Reference, selected: &Selection) -> Usage<'a> {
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
            via: reference.symbol.filter(|symbol| !selected.symbols.contains(symbol)),
            frameworks: reference.frameworks.clone(),
            convention: None,
        }
    }
}
