//! The uses that frameworks make by convention.

use super::{Holder, Reference, Usage};
use crate::base::Name;
use crate::ide::call_graph::injected;
use crate::ide::conventions::Application;
use crate::ide::position::Selection;
use crate::model::{Symbol, UseKind};

pub fn add<'a>(app: &Application<'a>, selected: &Selection, uses: &mut Vec<Usage<'a>>) {
    for (site, link) in app.links_to(&selected.symbols) {
        let reference = Reference {
            document: site.document,
            at: link.at,
            kind: UseKind::Implicit,
            is_proved: link.is_proved,
            owner: Some(site.unit.owner),
            symbol: None,
            frameworks: Name::EMPTY,
        };
        uses.push(Usage {
            convention: Some(link.convention),
            ..Usage::in_code(app.model, &reference, &selected.symbols)
        });
    }
    for (asset, link) in app.asset_links_to(&selected.symbols) {
        uses.push(Usage {
            path: &asset.path,
            text: &asset.text,
            at: link.at,
            kind: UseKind::Implicit,
            is_proved: link.is_proved,
            holder: Holder::Asset,
            via: None,
            frameworks: Vec::new(),
            convention: Some(link.convention),
        });
    }
}

/// A call on an interface is known to reach the selected member if that is the one which is registered.
pub fn mark_injected(app: &Application, selected: &Selection, uses: &mut [Usage]) {
    let mut above: Vec<_> = uses.iter().filter_map(|usage| usage.via?.member()).collect();
    above.sort_unstable();
    above.dedup();
    above.retain(|&id| {
        selected.symbols.iter().filter_map(|it| it.member()).any(|it| app.model.derives_from(it.owner, id.owner))
    });
    for member in above {
        let Some((convention, runs)) = injected(app, member) else { continue };
        if runs.iter().any(|&id| selected.symbols.contains(&Symbol::Member(id))) {
            for usage in uses.iter_mut().filter(|usage| usage.via == Some(Symbol::Member(member))) {
                usage.convention = Some(convention);
            }
        }
    }
}
