//! `get_architecture`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dependency::{CodeSpot, namespace_name};
use crate::base::{HashMap, HashSet, counted};
use crate::error::Halt;
use crate::ide::structure::architecture::Architecture;
use crate::ide::{self, Brief, Describer};
use crate::tools::arguments::one_of_or_first;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, abridged, mermaid_label};
use crate::tools::scope::ScopeArguments;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "get_architecture", run).paged()
}

/// Shows namespace clusters, hubs, unusual edges and isolated types. Use it to get your bearings in a solution.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// text (default) or mermaid.
    format: Option<String>,
    #[serde(flatten)]
    scope: ScopeArguments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Text,
    Mermaid,
}

const FORMATS: [(&str, Format); 2] = [("text", Format::Text), ("mermaid", Format::Mermaid)];
const NAMESPACES_SHOWN: usize = 8;
/// Mermaid refuses a few hundred, and a reader gives up before that.
const EDGES_DRAWN: usize = 150;

fn run(context: &mut Context, arguments: Arguments) -> Result<ArchitectureReport, Halt> {
    let format = one_of_or_first("format", &arguments.format, &FORMATS)?;
    let scope = arguments.scope.read(context)?;

    let found = ide::architecture(context.snapshot(), &scope);

    let mut findings = Page::new(context, "entries", &entries(context.describer(), &found), Clone::clone)?;
    if format == Format::Text {
        return Ok(ArchitectureReport { findings, mermaid: None });
    }
    let edges = found.links.len();
    if edges > EDGES_DRAWN {
        let note = format!("... [drawn: the {EDGES_DRAWN} heaviest of {edges} edges; narrow with path or project]");
        findings.notes.push(note);
    }
    Ok(ArchitectureReport { findings, mermaid: Some(diagram(&found)) })
}

fn entries(describer: Describer, found: &Architecture) -> Vec<ArchitectureEntry> {
    let clusters = found.clusters.iter().map(|cluster| ArchitectureEntry::Cluster {
        namespaces: cluster.namespaces.iter().map(|name| namespace_name(name)).collect(),
        types: cluster.types,
        inner_uses: cluster.inner_uses,
        outer_uses: cluster.outer_uses,
    });
    let hubs = found.hubs.iter().map(|hub| ArchitectureEntry::Hub {
        symbol: describer.type_brief(hub.ty),
        used_by: hub.used_by,
        uses: hub.uses,
    });
    let unusual = found.unusual.iter().map(|edge| ArchitectureEntry::Unusual {
        from: namespace_name(&edge.from),
        to: namespace_name(&edge.to),
        uses: edge.link.uses,
        opposite_uses: edge.opposite_uses,
        example: CodeSpot::of(describer, &edge.link),
    });
    let isolated = found.isolated.iter().map(|&id| ArchitectureEntry::Isolated { symbol: describer.type_brief(id) });
    clusters.chain(hubs).chain(unusual).chain(isolated).collect()
}

/// Nodes go by numbers, so a name is only ever a label. An unusual edge is dotted.
fn diagram(found: &Architecture) -> String {
    let mut lines = vec!["graph LR".to_owned()];
    let mut numbers = HashMap::default();
    for (at, cluster) in found.clusters.iter().enumerate() {
        lines.push(format!("  subgraph c{at}[\"cluster {}\"]", at + 1));
        for &name in &cluster.namespaces {
            lines.push(format!("    n{}[\"{}\"]", numbers.len(), mermaid_label(&namespace_name(&name))));
            numbers.insert(name, numbers.len());
        }
        lines.push("  end".to_owned());
    }
    let unusual: HashSet<_> = found.unusual.iter().map(|edge| (edge.from, edge.to)).collect();
    let mut links: Vec<_> = found.links.iter().collect();
    links.sort_by_key(|(_, link)| std::cmp::Reverse(link.uses));
    for (&(from, to), link) in links.into_iter().take(EDGES_DRAWN) {
        let arrow = if unusual.contains(&(from, to)) { "-.->" } else { "-->" };
        lines.push(format!("  n{} {arrow}|{}| n{}", numbers[&from], link.uses, numbers[&to]));
    }
    lines.join("\n")
}

#[derive(Clone, Serialize)]
#[serde(tag = "section", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum ArchitectureEntry {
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
                let names = abridged(namespaces, NAMESPACES_SHOWN);
                let types = counted(*types, "type");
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
struct ArchitectureReport {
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
