//! Declarations that nothing uses, and that nothing is known to reach in another way.

mod mentions;
mod spared;

pub use spared::{is_called_from_outside, is_inert};

use self::mentions::Mentions;
use super::sites::{declared_in, is_public, possible_users};
use crate::base::{FilePath, HashSet, parallel};
use crate::decl::MemberKind;
use crate::ide::conventions::Application;
use crate::ide::frameworks::counterparts;
use crate::ide::selector::type_of;
use crate::ide::source_of;
use crate::model::index::{DocumentId, TypeId};
use crate::model::{MemberId, Model, Symbol};

/// In the order of paths and places. An unused type stands for all that it holds.
pub fn find(
    app: &Application,
    markup: &[(&FilePath, &str)],
    scope: &[DocumentId],
    includes_public: bool,
) -> Vec<Symbol> {
    let model = app.model;
    let mentions = Mentions::gather(&app.search, markup, &possible_users(model, scope));
    let is_dead = |&symbol: &Symbol| {
        let is_wanted = || includes_public || !is_public(model, symbol);
        match symbol {
            _ if mentions.is_used(symbol) || !is_wanted() || mentions.may_be_used(symbol) => false,
            Symbol::Namespace(_) => false,
            Symbol::Type(id) => is_dead_type(model, &mentions, id),
            Symbol::Member(id) => {
                !spared::is_spared_member(model, id)
                    && is_replaceable(model, &mentions, id)
                    && model.cut_ancestry_around(id).is_none()
            }
        }
    };
    let of_document = |document| declared_in(model, document).into_iter().filter(is_dead).collect::<Vec<_>>();
    let mut dead: Vec<Symbol> = parallel::map(scope.to_vec(), of_document).into_iter().flatten().collect();
    spare_linked(app, &mut dead);
    // Under one framework it may implement an interface that another lacks.
    let dead_somewhere: HashSet<Symbol> = dead.iter().copied().collect();
    dead.retain(|&symbol| counterparts(model, symbol).iter().all(|other| dead_somewhere.contains(other)));
    let all: HashSet<Symbol> = dead.iter().copied().collect();
    dead.retain(|&symbol| {
        let around = type_of(symbol).into_iter().flat_map(|id| model.index.enclosing(id)).map(Symbol::Type);
        !around.filter(|&outer| outer != symbol).any(|outer| all.contains(&outer))
    });
    dead.sort_by_cached_key(|&symbol| source_of(model, symbol));
    dead.dedup_by_key(|symbol| source_of(model, *symbol));
    dead
}

/// What a framework reaches by convention is in use, and so are the types around it.
fn spare_linked(app: &Application, dead: &mut Vec<Symbol>) {
    let model = app.model;
    let mut asked = dead.clone();
    for &symbol in dead.iter() {
        if let Symbol::Type(id) = symbol {
            asked.extend(model.members_of(id).filter(|&it| model.is_authored(it)).map(Symbol::Member));
        }
    }
    let in_code = app.links_to(&asked).into_iter().map(|(_, link)| link);
    let mut linked = HashSet::default();
    for link in in_code.chain(app.asset_links_to(&asked).into_iter().map(|(_, link)| link)) {
        linked.insert(link.to);
        linked.extend(type_of(link.to).into_iter().flat_map(|id| model.index.enclosing(id)).map(Symbol::Type));
    }
    dead.retain(|symbol| !linked.contains(symbol));
}

/// Nobody need name a type for its extension members, its tests or its entry point to run.
fn is_dead_type(model: &Model, mentions: &Mentions, id: TypeId) -> bool {
    let mut pending = vec![id];
    while let Some(id) = pending.pop() {
        let keeps_it = |member| {
            spared::is_called_from_outside(model, member)
                || mentions::is_extension(model, member) && mentions.may_be_used(Symbol::Member(member))
        };
        if spared::is_spared_type(model, id) || model.members_of(id).filter(|&it| model.is_authored(it)).any(keeps_it) {
            return false;
        }
        pending.extend(&model.index.ty(id).nested);
    }
    true
}

/// Without any constructor a class would get a default one, so one goes only if another is in use.
fn is_replaceable(model: &Model, mentions: &Mentions, id: MemberId) -> bool {
    let mut siblings = model.members_named(id.owner, model.member_name(id)).filter(|&it| model.is_authored(it));
    model.member_kind(id) != MemberKind::Constructor || siblings.any(|it| mentions.is_used(Symbol::Member(it)))
}
