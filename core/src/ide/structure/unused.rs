//! The dead code of one part of a solution, and what could prove it wrong.

use std::collections::BTreeSet;

use super::dead_code::find;
use crate::decl::Access;
use crate::ide::conventions::Application;
use crate::ide::{LeftOut, Scope};
use crate::lang::csharp::has_csharp;
use crate::lang::xaml;
use crate::model::{Model, Symbol};

pub struct DeadCodeOptions {
    /// Adds what another assembly could use.
    pub includes_public: bool,
}

pub struct DeadCode {
    /// By path and place. An unused type stands for all that it holds.
    pub symbols: Vec<Symbol>,
    /// The assemblies outside the solution that `InternalsVisibleTo` lets use one of the symbols.
    pub absent_friends: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

pub fn dead_code(app: &Application, scope: &Scope, options: &DeadCodeOptions) -> DeadCode {
    let snapshot = app.snapshot;
    let code = scope.csharp(snapshot);
    let markup: Vec<_> = snapshot.markup.iter().map(|file| (&file.path, file.text.as_str())).collect();
    let mut documents = scope.documents_of_all_frameworks(snapshot);
    documents.retain(|&id| has_csharp(&snapshot.model.document(id).summary));
    // An element's name is not there for code alone.
    documents.retain(|&id| *snapshot.model.frontend(id).language() != xaml::LANGUAGE);
    let symbols = find(app, &markup, &documents, options.includes_public);
    DeadCode { absent_friends: absent_friends(&snapshot.model, &symbols), symbols, left_out: code.left_out }
}

fn absent_friends(model: &Model, symbols: &[Symbol]) -> Vec<String> {
    let mut friends = BTreeSet::new();
    for &symbol in symbols {
        let ty = match symbol {
            Symbol::Type(id) if model.index.ty(id).access != Access::Private => id,
            Symbol::Member(id) if model.member_access(id) != Access::Private => id.owner,
            _ => continue,
        };
        friends.extend(model.index.assembly(model.index.ty(ty).assembly).friends.iter().map(|name| name.as_str()));
    }
    let is_loaded = |name: &str| model.index.assemblies.iter().any(|it| it.library.is_none() && it.name == name);
    friends.into_iter().filter(|name| !is_loaded(name)).map(str::to_owned).collect()
}
