//! `find_dead_code`.

use std::collections::BTreeSet;

use super::{abridged, search};
use crate::decl::Access;
use crate::error::Halt;
use crate::ide::Brief;
use crate::ide::structure::dead_code;
use crate::model::{Model, Symbol};
use crate::tools::call::Context;
use crate::tools::paging::Page;
use crate::tools::scope;

const FRIENDS_SHOWN: usize = 5;

pub fn find(context: &mut Context) -> Result<Page<Brief>, Halt> {
    let (scope, describer) = (scope::csharp_documents(context)?, context.describer());
    let markup: Vec<_> = context.view.snapshot.markup.iter().map(|file| (&file.path, file.text.as_str())).collect();
    let includes_public = context.arguments.flag("includePublic").unwrap_or(false);
    let dead = dead_code::find(&search(context), &markup, &scope, includes_public);
    let mut page = Page::of(context, "symbols", &dead, |symbol| describer.brief(symbol))?;
    let friends = absent_friends(describer.model, &dead);
    if !friends.is_empty() {
        let friends = abridged(&friends, FRIENDS_SHOWN);
        page.notes.push(format!("... [not loaded, but allowed to use what is internal: {friends}]"));
    }
    Ok(page)
}

/// The assemblies outside the solution that `InternalsVisibleTo` lets use one of the symbols.
fn absent_friends(model: &Model, symbols: &[Symbol]) -> Vec<String> {
    let shared = symbols.iter().filter_map(|&symbol| match symbol {
        Symbol::Type(id) if model.index.ty(id).access != Access::Private => Some(id),
        Symbol::Member(id) if model.member_access(id) != Access::Private => Some(id.owner),
        _ => None,
    });
    let friends = shared.flat_map(|id| &model.index.assembly(model.index.ty(id).assembly).friends);
    let friends: BTreeSet<&str> = friends.map(|name| name.as_str()).collect();
    let is_loaded = |name: &str| model.index.assemblies.iter().any(|it| it.library.is_none() && it.name == name);
    friends.into_iter().filter(|name| !is_loaded(name)).map(str::to_owned).collect()
}
