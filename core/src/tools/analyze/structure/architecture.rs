//! `get_architecture`.

use std::fmt;

use serde::Serialize;

use super::spot::CodeSpot;
use super::{abridged, choice, namespace_name, search};
use crate::base::{HashMap, HashSet, counted};
use crate::error::Halt;
use crate::ide::structure::architecture::{self, Architecture};
use crate::ide::structure::dependencies::TypeGraph;
use crate::ide::{Brief, Describer};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::render::Output;
use crate::tools::scope;
use crate::tools::workspace::graph::mermaid_label;

const NAMESPACES_SHOWN: usize = 8;
/// Mermaid refuses a few hundred, and a reader gives up before that.
const EDGES_DRAWN: usize = 150;

#[derive(Clone, Serialize)]
#[serde(tag = "section", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum ArchitectureEntry {
    /// Namespaces that use one another more than chance would have it, largest first.
    Cluster {
        namespaces: Vec<String>,
        types: usize,
        inner_uses: usize,
        outer_uses: usize,
    },
    /// With the numbers of types that use it and that it uses.
    Hub {
        symbol: Brief,
        used_by: usize,
        uses: usize,
    },
    /// A few uses against many in the other direction.
    Unusual {
        from: String,
        to: String,
        uses: usize,
        opposite_uses: usize,
        example: CodeSpot,
    },
    Isolated {
        symbol: Brief,
    },
}

impl Entry for ArchitectureEntry {}

impl fmt::Display for ArchitectureEntry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cluster { namespaces, types, inner_uses, outer_uses } => {
                let (names, types) = (abridged(namespaces, NAMESPACES_SHOWN), counted(*types, "type"));
                write!(f, "cluster : {names} [{types}, {} within, {outer_uses} outward]", counted(*inner_uses, "use"))
            }
            Self::Hub { symbol, used_by, uses } => write!(f, "hub : {symbol} [used by {used_by}, uses {uses}]"),
            Self::Unusual { from, to, uses, opposite_uses, example } => {
                write!(f, "unusual : {from} -> {to} ({} against {opposite_uses}) {example}", counted(*uses, "use"))
            }
            Self::Isolated { symbol } => write!(f, "isolated : {symbol}"),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ArchitectureReport {
    findings: Page<ArchitectureEntry>,
    /// With `format: mermaid`: the namespaces in their clusters.
    mermaid: Option<String>,
}

impl Output for ArchitectureReport {
    fn blocks(&self) -> Vec<String> {
        match &self.mermaid {
            Some(diagram) => [diagram.clone()].into_iter().chain(self.findings.notes.iter().cloned()).collect(),
            None => self.findings.blocks(),
        }
    }
}

pub fn get(context: &mut Context) -> Result<ArchitectureReport, Halt> {
    let is_mermaid = choice(context, "format", &["text", "mermaid"])? == "mermaid";
    let scope = scope::documents(context)?;
    let found = architecture::describe(context.model(), &TypeGraph::new(&search(context), &scope));
    let entries = entries(context.describer(), &found);
    let mut findings = Page::of(context, "entries", &Vec::from_iter(&entries), Clone::clone)?;
    if is_mermaid && found.links.len() > EDGES_DRAWN {
        let all = found.links.len();
        findings
            .notes
            .push(format!("... [drawn: the {EDGES_DRAWN} heaviest of {all} edges; narrow with path or project]"));
    }
    Ok(ArchitectureReport { findings, mermaid: is_mermaid.then(|| diagram(&found)) })
}

fn entries(describer: Describer, found: &Architecture) -> Vec<ArchitectureEntry> {
    let clusters = found.clusters.iter().map(|cluster| ArchitectureEntry::Cluster {
        namespaces: cluster.namespaces.iter().map(|(name, _)| namespace_name(name)).collect(),
        types: cluster.namespaces.iter().map(|(_, size)| size).sum(),
        inner_uses: cluster.inner_uses,
        outer_uses: cluster.outer_uses,
    });
    let hubs = found.hubs.iter().map(|hub| ArchitectureEntry::Hub {
        symbol: describer.type_brief(hub.ty),
        used_by: hub.used_by,
        uses: hub.uses,
    });
    let unusual = found.unusual.iter().map(|edge| ArchitectureEntry::Unusual {
        from: namespace_name(&edge.ends.0),
        to: namespace_name(&edge.ends.1),
        uses: edge.link.uses,
        opposite_uses: edge.opposite_uses,
        example: CodeSpot::of(describer, &edge.link),
    });
    let isolated = found.isolated.iter().map(|&id| ArchitectureEntry::Isolated { symbol: describer.type_brief(id) });
    clusters.chain(hubs).chain(unusual).chain(isolated).collect()
}

/// Nodes go by numbers, so a name is only ever a label. An unusual edge is dotted.
fn diagram(found: &Architecture) -> String {
    let (mut lines, mut numbers) = (vec!["graph LR".to_owned()], HashMap::default());
    for (at, cluster) in found.clusters.iter().enumerate() {
        lines.push(format!("  subgraph c{at}[\"cluster {}\"]", at + 1));
        for &(name, _) in &cluster.namespaces {
            lines.push(format!("    n{}[\"{}\"]", numbers.len(), mermaid_label(&namespace_name(&name))));
            numbers.insert(name, numbers.len());
        }
        lines.push("  end".to_owned());
    }
    let unusual: HashSet<_> = found.unusual.iter().map(|edge| edge.ends).collect();
    let mut links: Vec<_> = found.links.iter().collect();
    links.sort_by_cached_key(|(_, link)| std::cmp::Reverse(link.uses));
    lines.extend(links.into_iter().take(EDGES_DRAWN).filter_map(|(ends, link)| {
        let arrow = if unusual.contains(ends) { "-.->" } else { "-->" };
        Some(format!("  n{} {arrow}|{}| n{}", numbers.get(&ends.0)?, link.uses, numbers.get(&ends.1)?))
    }));
    lines.join("\n")
}
