//! The breakpoints as the adapter has them: one for each line, however many of the user's and the trace's share it.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use sharpscope_core::Error;

use super::breakpoints::{ALL_EXCEPTIONS, Breakpoint, Target};
use super::index::{Entry, LambdaBody};
use super::protocol::{Binding, Frame};
use super::state::{Run, Shared, State};
use super::symbols::Start;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    User(u32),
    /// By the index of the traced entry.
    Trace(usize),
}

/// One request's worth. Each request replaces all that the last of its group set.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    File(String),
    Functions,
    Data,
    Exceptions,
}

#[derive(Clone)]
struct Site {
    request: Value,
    owners: Vec<Owner>,
    binding: Binding,
    /// For a lambda, which the adapter has by name, since it binds a line only to the statement around it.
    lambda: Option<Start>,
}

#[derive(Default)]
pub struct Sites {
    groups: BTreeMap<Group, Vec<Site>>,
    /// What events have said, which may be before the response that tells whose id it is.
    news: HashMap<i64, Binding>,
    /// Places that have been armed, where a stop may still be on its way.
    retired: Vec<(String, u32)>,
}

/// A program's symbols have the paths of the machine that built it.
pub fn is_same_file(a: &str, b: &str) -> bool {
    a == b || a.replace('\\', "/").eq_ignore_ascii_case(&b.replace('\\', "/"))
}

impl Sites {
    pub fn hear(&mut self, binding: Binding) {
        self.news.extend(binding.id.map(|id| (id, binding)));
    }

    fn binding<'a>(&'a self, site: &'a Site) -> &'a Binding {
        let news = site.binding.id.and_then(|id| self.news.get(&id));
        news.filter(|news| news.verified || !site.binding.verified).unwrap_or(&site.binding)
    }

    /// Where the program will say that it has stopped.
    fn place<'a>(&'a self, group: &'a Group, site: &'a Site) -> Option<(&'a str, u32)> {
        if let Some(start) = &site.lambda {
            return Some((&start.path, start.line));
        }
        let (Group::File(path), binding) = (group, self.binding(site)) else { return None };
        let line = if binding.line > 0 { binding.line } else { site.request["line"].as_u64()? as u32 };
        Some((binding.source.path.as_deref().unwrap_or(path), line))
    }

    fn all(&self) -> impl Iterator<Item = (&Group, &Site)> {
        self.groups.iter().flat_map(|(group, sites)| sites.iter().map(move |site| (group, site)))
    }

    /// netcoredbg does not say which breakpoint was hit. Also whether it has tested the owner's condition.
    pub fn owners_at(&self, frame: &Frame) -> Vec<(Owner, bool)> {
        let is_hit = |(group, site): &(&Group, &Site)| match self.place(group, site) {
            Some((path, line)) => line == frame.line && frame.path().is_some_and(|own| is_same_file(own, path)),
            None => site.request["name"].as_str().is_some_and(|name| {
                let bare = |name: &str| format!(".{}", name.split('(').next().unwrap_or(name).trim());
                bare(&frame.name).ends_with(&bare(name))
            }),
        };
        let mut hit = Vec::from_iter(self.all().filter(is_hit));
        // Only the column tells a lambda from the statement around it, and from the next lambda.
        hit.retain(|(_, site)| site.lambda.as_ref().is_none_or(|start| start.column == frame.column));
        if hit.iter().any(|(_, site)| site.lambda.is_some()) {
            hit.retain(|(_, site)| site.lambda.is_some());
        // A breakpoint inside a function is not that function's.
        } else if hit.iter().any(|(group, _)| **group != Group::Functions) {
            hit.retain(|(group, _)| **group != Group::Functions);
        }
        let is_tested = matches!(hit[..], [(_, site)] if site.request.get("condition").is_some());
        hit.iter().flat_map(|(_, site)| site.owners.iter().map(|&owner| (owner, is_tested))).collect()
    }

    pub fn was_armed_at(&self, frame: &Frame) -> bool {
        let is_there = |(path, line): &(String, u32)| *line == frame.line && frame.path() == Some(path);
        self.retired.iter().any(is_there)
    }

    /// One for each of its lines.
    pub fn bindings(&self, owner: Owner) -> Vec<&Binding> {
        self.all().filter(|(_, site)| site.owners.contains(&owner)).map(|(_, site)| self.binding(site)).collect()
    }

    pub fn is_in_lambda(&self, owner: Owner) -> bool {
        self.all().any(|(_, site)| site.owners.contains(&owner) && site.lambda.is_some())
    }

    /// What the program calls the file.
    pub fn bound_path<'a>(&'a self, path: &'a str) -> &'a str {
        let mut sites = self.groups.get(&Group::File(path.to_owned())).into_iter().flatten();
        sites.find_map(|site| self.binding(site).source.path.as_deref()).unwrap_or(path)
    }

    fn replace(&mut self, group: Group, sites: Vec<Site>) {
        let old = self.groups.get(&group).into_iter().flatten().filter_map(|site| self.place(&group, site));
        let places =
            Vec::from_iter(old.map(|(path, line)| (path.to_owned(), line)).filter(|it| !self.retired.contains(it)));
        self.retired.extend(places);
        self.groups.insert(group, sites);
    }
}

/// The adapter would bind such a line to whatever code comes next.
pub fn is_left_out(run: &Run, entry: &Entry) -> bool {
    entry.is_conditional
        && !run.is_older_than(&entry.path)
        && run.symbols.lack(&entry.path, entry.line..=entry.end_line)
}

struct Wanted<'a> {
    run: &'a Run,
    groups: BTreeMap<Group, Vec<Site>>,
}

impl Wanted<'_> {
    fn add(&mut self, group: Group, request: Value, owner: Option<Owner>) -> &mut Site {
        let sites = self.groups.entry(group).or_default();
        let at = sites.iter().position(|site| site.request == request).unwrap_or(sites.len());
        if at == sites.len() {
            sites.push(Site { request, owners: Vec::new(), binding: Binding::default(), lambda: None });
        }
        sites[at].owners.extend(owner);
        &mut sites[at]
    }

    fn add_line(&mut self, path: &str, line: u32, owner: Owner) {
        self.add(Group::File(path.to_owned()), json!({ "line": line }), Some(owner));
    }

    /// Whether the program has code for it.
    fn add_lambda(&mut self, path: &str, body: LambdaBody, owner: Owner) -> bool {
        let compiled = self.run.symbols.lambdas(path, body);
        for lambda in &compiled {
            self.add(Group::Functions, json!({ "name": lambda.name }), Some(owner)).lambda = Some(lambda.start.clone());
        }
        !compiled.is_empty()
    }

    fn add_entry(&mut self, entry: &Entry, owner: Owner) {
        match entry.lambda {
            Some(body) => _ = self.add_lambda(&entry.path, body, owner),
            None if is_left_out(self.run, entry) => return,
            None => self.add_line(&entry.path, entry.line, owner),
        }
        for name in &entry.twins {
            self.add(Group::Functions, json!({ "name": name }), Some(owner));
        }
    }

    fn add_breakpoint(&mut self, breakpoint: &Breakpoint, owner: Owner) {
        match &breakpoint.target {
            Target::Line { path, line, asked, .. } => {
                let mut is_in_lambda = asked.is_some_and(|number| number > 0);
                for (_, lambda) in breakpoint.lambdas() {
                    is_in_lambda |= self.add_lambda(path, lambda.body, owner);
                }
                if !is_in_lambda {
                    self.add_line(path, *line, owner);
                }
            }
            Target::Function { name, entries } if entries.is_empty() => {
                self.add(Group::Functions, json!({ "name": name }), Some(owner));
            }
            Target::Function { entries, .. } => entries.iter().for_each(|entry| self.add_entry(entry, owner)),
            Target::Data { request, .. } => _ = self.add(Group::Data, request.clone(), Some(owner)),
        }
    }
}

/// A stop that is passed over would end a step, so during one only what is meant to stop is armed.
fn wanted(state: &State) -> BTreeMap<Group, Vec<Site>> {
    let mut wanted = Wanted { run: &state.run, groups: BTreeMap::new() };
    let (breakpoints, is_stepping) = (&state.breakpoints, state.run.is_stepping);
    for (&id, breakpoint) in breakpoints.by_id.iter().filter(|(_, it)| !is_stepping || it.log_message.is_none()) {
        wanted.add_breakpoint(breakpoint, Owner::User(id));
    }
    let plan = state.trace.plan.as_ref().filter(|_| !is_stepping);
    for (at, entry) in plan.iter().flat_map(|plan| &plan.entries).enumerate() {
        wanted.add_entry(entry, Owner::Trace(at));
    }
    let traced = plan.filter(|plan| plan.includes_exceptions).map(|_| ALL_EXCEPTIONS);
    for filter in breakpoints.exception_filters.iter().map(String::as_str).chain(traced) {
        wanted.add(Group::Exceptions, filter.into(), None);
    }
    let mut groups = wanted.groups;
    // The adapter tests a condition far faster than we can, but only where nobody else needs every hit.
    for site in groups.values_mut().flatten() {
        let [Owner::User(id)] = site.owners[..] else { continue };
        breakpoints.by_id[&id].condition.iter().for_each(|condition| site.request["condition"] = json!(condition));
    }
    groups
}

/// Tells the adapter what has changed, if there is one. The caller has the turn.
pub fn arm(shared: &Shared) -> Result<(), Error> {
    let state = shared.state();
    let (Ok(adapter), mut groups) = (state.live(), wanted(&state)) else { return Ok(()) };
    let armed = state.run.sites.groups.clone();
    drop(state);
    armed.keys().for_each(|group| _ = groups.entry(group.clone()).or_default());
    for (group, mut sites) in groups {
        let requests = |sites: &[Site]| Vec::from_iter(sites.iter().map(|site| site.request.clone()));
        let (list, old) = (requests(&sites), armed.get(&group).map_or(&[][..], Vec::as_slice));
        let is_changed = list != requests(old);
        let (command, arguments) = match &group {
            Group::File(path) => ("setBreakpoints", json!({ "source": { "path": path }, "breakpoints": list })),
            Group::Functions => ("setFunctionBreakpoints", json!({ "breakpoints": list })),
            Group::Data => ("setDataBreakpoints", json!({ "breakpoints": list })),
            Group::Exceptions => ("setExceptionBreakpoints", json!({ "filters": list })),
        };
        let bindings: Vec<Binding> = match is_changed {
            true => adapter.ask(command, arguments, "breakpoints")?,
            false => old.iter().map(|site| site.binding.clone()).collect(),
        };
        sites.iter_mut().zip(bindings).for_each(|(site, binding)| site.binding = binding);
        shared.change(|state| state.run.sites.replace(group, sites));
    }
    Ok(())
}
