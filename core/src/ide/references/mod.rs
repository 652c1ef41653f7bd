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
mod usage;

use std::sync::Arc;

pub use self::search::{Reference, Search, names_of, related};
pub use self::usage::{Holder, Usage, Usages};
use super::consult::{self, Server};
use super::conventions::Application;
use super::position::Selection;
use super::{NotLoaded, Subtree, not_loaded};
use crate::base::{FilePath, Name};
use crate::model::{Model, Symbol, UseKind};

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
    pub uses: Usages<'a>,
    /// What could hold further uses.
    pub not_searched: NotLoaded,
    /// Why the language server could not correct the answer, or which limit may hide related symbols.
    pub notes: Vec<String>,
    /// Whether the language server was asked, which may answer otherwise the next time.
    pub has_consulted: bool,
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

    let mut others = Vec::new();
    if options.kinds.contains(&UseKind::New) {
        let creations = search.references(&constructors_of(model, &symbols), |document| is_wanted(&document.path));
        others.extend(
            creations.iter().map(|found| Usage { via: None, ..Usage::in_code(model, found, &selected.symbols) }),
        );
    }
    others.extend(markup::uses(snapshot, &symbols));
    linked::add(app, selected, &mut others);

    let not_searched = not_loaded(snapshot);
    let found = Usages::Found { model, selected: selected.symbols.clone(), references: in_code };
    let is_narrowed = under.is_some() || !options.kinds.is_empty();
    if others.is_empty() && !is_narrowed && !has_consulted && !options.marks_injected {
        return References { uses: found, not_searched, notes, has_consulted };
    }
    let mut uses = Vec::from_iter(found.iter().chain(others));
    if options.marks_injected {
        linked::mark_injected(app, selected, &mut uses);
    }
    if under.is_some() {
        uses.retain(|usage| is_wanted(usage.path));
    }
    if !options.kinds.is_empty() {
        uses.retain(|usage| options.kinds.contains(&usage.kind));
    }
    uses.sort_by_key(|usage| (usage.path, usage.at));
    uses.dedup_by_key(|usage| (usage.path, usage.at));
    References { uses: Usages::Listed(uses), not_searched, notes, has_consulted }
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
