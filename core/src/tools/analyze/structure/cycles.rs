//! `detect_circular_dependencies`.

use std::fmt;
use std::hash::Hash;

use serde::Serialize;

use super::spot::CodeSpot;
use super::{abridged, choice, namespace_name, search};
use crate::base::{HashMap, HashSet, counted};
use crate::error::{Error, Halt};
use crate::ide::selector::qualified_name;
use crate::ide::structure::cycles::{Edge, Tangle, tangles};
use crate::ide::structure::dependencies::{Links, TypeGraph, by_namespace};
use crate::model::Symbol;
use crate::model::index::DocumentId;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::scope;

const MEMBERS_SHOWN: usize = 12;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CycleStep {
    from: String,
    to: String,
    /// For projects, 1.
    uses: usize,
    /// One of the uses.
    example: Option<CodeSpot>,
    /// For projects, the file that has the reference.
    project: Option<String>,
}

/// Projects, namespaces or types that all depend on one another.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DependencyCycle {
    /// `project`, `namespace` or `type`.
    kind: &'static str,
    members: Vec<String>,
    /// One cycle among them. Its first step has the fewest uses.
    steps: Vec<CycleStep>,
}

impl Entry for DependencyCycle {}

impl fmt::Display for DependencyCycle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", counted(self.members.len(), self.kind), abridged(&self.members, MEMBERS_SHOWN))?;
        for step in &self.steps {
            write!(f, "\n  {} -> {}", step.from, step.to)?;
            step.example.iter().try_for_each(|spot| write!(f, " ({}) {spot}", counted(step.uses, "use")))?;
            step.project.iter().try_for_each(|path| write!(f, " {path}"))?;
        }
        Ok(())
    }
}

pub fn detect(context: &mut Context) -> Result<Page<DependencyCycle>, Halt> {
    let level = choice(context, "scope", &["namespaces", "projects", "types"])?;
    let (documents, model) = (scope::documents(context)?, context.model());
    let links = || TypeGraph::new(&search(context), &documents).links;
    Ok(match level {
        "projects" => of_projects(context, &documents)?,
        "types" => of_code(context, "type", links(), |id| qualified_name(model, Symbol::Type(id)))?,
        _ => of_code(context, "namespace", by_namespace(model, links()), |name| namespace_name(&name))?,
    })
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

fn of_code<N: Copy + Eq + Hash + Sync>(
    context: &Context,
    kind: &'static str,
    mut links: Links<N>,
    name: impl Fn(N) -> String + Sync + Send,
) -> Result<Page<DependencyCycle>, Error> {
    links.retain(|(from, to), _| from != to);
    let edges: Vec<Edge<N>> =
        links.iter().map(|(&(from, to), it)| Edge { from, to, weight: it.uses, is_in_scope: it.is_in_scope }).collect();
    let describer = context.describer();
    let step = |&at: &usize| CycleStep {
        from: name(edges[at].from),
        to: name(edges[at].to),
        uses: edges[at].weight,
        example: Some(CodeSpot::of(describer, &links[at])),
        project: None,
    };
    Page::of(context, "cycles", &Vec::from_iter(&tangles(&edges)), |tangle: &Tangle<N>| DependencyCycle {
        kind,
        members: sorted(tangle.nodes.iter().map(|&node| name(node))),
        steps: tangle.cycle.iter().map(step).collect(),
    })
}

fn of_projects(context: &Context, documents: &[DocumentId]) -> Result<Page<DependencyCycle>, Error> {
    let (projects, base) = (&context.view.snapshot.set.projects, &context.view.base);
    let by_path: HashMap<_, usize> = projects.iter().enumerate().map(|(at, it)| (&it.path, at)).collect();
    let chosen: HashSet<usize> = match context.arguments.given("path") {
        Some(_) => documents.iter().map(|&id| context.model().document(id).assembly.index()).collect(),
        None => crate::tools::project::chosen_projects(context)?.into_iter().collect(),
    };
    let mut edges = Vec::new();
    for (from, project) in projects.iter().enumerate() {
        let referenced = project.references.iter().filter_map(|reference| by_path.get(&reference.path));
        edges.extend(referenced.map(|&to| Edge { from, to, weight: 1, is_in_scope: chosen.contains(&from) }));
    }
    let step = |&at: &usize| {
        let (from, to) = (&projects[edges[at].from], &projects[edges[at].to]);
        let project = Some(from.path.relative_to(base));
        CycleStep { from: from.name.clone(), to: to.name.clone(), uses: 1, example: None, project }
    };
    Page::of(context, "cycles", &Vec::from_iter(&tangles(&edges)), |tangle| DependencyCycle {
        kind: "project",
        members: sorted(tangle.nodes.iter().map(|&at| projects[at].name.clone())),
        steps: tangle.cycle.iter().map(step).collect(),
    })
}
