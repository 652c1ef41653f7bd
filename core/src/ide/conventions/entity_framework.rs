//! EF Core: a context's `DbSet<T>` names the table of `T`, whose properties name its columns.

use super::support::{can_hold, has_attribute, is_public_property, with_bases};
use super::{Application, Consequences, Convention, Link, Renamed};
use crate::decl::{AccessorKind, MemberKind};
use crate::ide::structure::calls::Call;
use crate::ide::structure::sites::sites_with;
use crate::model::{BoundBody, MemberId, Model, Symbol, Ty, Use};

const SET: &str = "DbSet";

pub struct EntityFramework;

impl Convention for EntityFramework {
    fn name(&self) -> &'static str {
        "EF Core"
    }

    fn signs(&self, app: &Application, symbol: Symbol) -> Vec<&'static str> {
        if symbol.member().is_some_and(|id| entity_of(app.model, id).is_some()) { vec!["Set<"] } else { Vec::new() }
    }

    fn may_link(&self, _: &Application, found: &Use) -> bool {
        found.name == "Set"
    }

    /// `context.Set<Order>()` is the same set as `context.Orders`.
    fn links_in(&self, app: &Application, body: &BoundBody, _: &Ty) -> Vec<Link> {
        let model = app.model;
        let mut links = Vec::new();
        for call in body.tree.root().descendants().filter_map(Call::of).filter(|call| call.name == "Set") {
            let [entity] = call.type_arguments[..] else { continue };
            let context = call.receiver.map_or(body.own_member().map(|id| id.owner), |it| body.type_of(it).id());
            for set in context.into_iter().flat_map(|id| with_bases(model, id)).flat_map(|id| model.members_of(id)) {
                if entity_of(model, set) == Some(&body.type_of(entity)) && body.own_member() != Some(set) {
                    links.push(Link::new(self, call.at, Symbol::Member(set), true));
                }
            }
        }
        links
    }

    fn rename(&self, app: &Application, renamed: &Renamed, consequences: &mut Consequences) {
        let model = app.model;
        let old = renamed.old;
        let Some(property) = renamed.members().find(|&id| is_public_property(model, id)) else { return };
        if entity_of(model, property).is_some() {
            return consequences.warn(format!("EF Core names a table after the set {old}, unless [Table] or ToTable names it; else it takes a migration"));
        }
        let is_stored = model.role(property).is_some()
            || model.member_decl(property).accessors.iter().any(|(kind, _)| *kind != AccessorKind::Get);
        if !is_stored || has_attribute(model, property, &["Column", "NotMapped"]) {
            return;
        }
        let mut seen = Default::default();
        let mut sets = sites_with(&app.search, &["DbSet<"]).into_iter().filter_map(|site| site.symbol()?.member());
        let holds_it = |&set: &MemberId| {
            entity_of(model, set).is_some_and(|entity| can_hold(model, entity, property.owner, &mut seen))
        };
        if let Some(set) = sets.find(holds_it).and_then(|set| model.member_place(set)) {
            let place = consequences.place_in_code(model, set.part.document, set.name_at);
            consequences.warn(format!("{old} names a column of the set at {place}; [Column(\"{old}\")] would keep it, else it takes a migration"));
        }
    }
}

/// For a property that is a set.
fn entity_of(model: &Model, id: MemberId) -> Option<&Ty> {
    if model.member_kind(id) != MemberKind::Property {
        return None;
    }
    let ty = &model.signature(id).ty;
    let ty = if let Ty::MaybeNullable(inner) = ty { inner } else { ty };
    ty.parts().first().filter(|_| model.last_name(ty) == SET)
}
