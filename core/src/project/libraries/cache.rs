//! Resolves packages without a restore, from what earlier restores left in NuGet's global packages folder.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{AssemblyFile, Dependencies, assemblies_in, children, release_order};
use crate::base::{FilePath, HashMap, HashSet};
use crate::project::framework::{self, Framework, Version, nearest};
use crate::project::xml::Element;
use crate::project::{Files, Package, Project};
use crate::vfs::{EntryKind, Found, Poll, Vfs, all_ready};

/// A package's name, and the range of versions that will do.
type Request = (String, String);

struct Contents {
    /// What it adds to a compilation itself.
    own: Dependencies,
    dependencies: Vec<Request>,
}

pub struct PackageCache {
    folder: Option<FilePath>,
    /// By request and framework.
    known: HashMap<(Request, String), Option<Arc<Contents>>>,
}

impl PackageCache {
    pub fn new(folder: Option<FilePath>) -> PackageCache {
        PackageCache { folder, known: HashMap::default() }
    }

    pub fn folder(&self) -> Option<&FilePath> {
        self.folder.as_ref()
    }

    /// The packages with all that they depend on; the request nearest the project wins. `settled` names, in lower case,
    /// those that need no looking for. An absent `inherited` one is for its own project to report.
    pub fn closure(
        &mut self,
        files: &mut Files,
        project: &Project,
        own: &[&Package],
        inherited: &[&Package],
        mut settled: HashSet<String>,
    ) -> Poll<Dependencies> {
        let target = project.framework.as_deref().unwrap_or(framework::NEWEST);
        let request = |package: &&Package| (package.name.clone(), package.version.clone().unwrap_or_default());
        let mut level: BTreeSet<Request> = own.iter().map(request).collect();
        let mut next: BTreeSet<Request> = inherited.iter().map(request).collect();
        let is_own = |name: &str| own.iter().any(|package| package.name.eq_ignore_ascii_case(name));
        let is_inherited = |name: &str| inherited.iter().any(|package| package.name.eq_ignore_ascii_case(name));
        let mut closure = Dependencies::default();
        while !(level.is_empty() && next.is_empty()) {
            level.retain(|(name, _)| !settled.contains(&name.to_ascii_lowercase()));
            let found = all_ready(level.iter().map(|request| self.contents(files, target, request)))?;
            for ((name, _), contents) in level.into_iter().zip(found) {
                settled.insert(name.to_ascii_lowercase());
                match contents {
                    Some(contents) => {
                        let mut added = contents.own.clone();
                        if let Some(aliases) = project.assemblies.package_aliases.get(&name.to_ascii_lowercase()) {
                            added.assemblies.iter_mut().for_each(|assembly| assembly.aliases = aliases.clone());
                        }
                        closure.add(added);
                        next.extend(contents.dependencies.iter().cloned());
                    }
                    None if is_own(&name) || !is_inherited(&name) => closure.missing.push(name),
                    None => {}
                }
            }
            level = std::mem::take(&mut next);
        }
        Ok(closure)
    }

    fn contents(&mut self, files: &mut Files, target: &str, request: &Request) -> Poll<Option<Arc<Contents>>> {
        let Some(cache) = &self.folder else { return Ok(None) };
        let key = (request.clone(), target.to_owned());
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let name = request.0.to_ascii_lowercase();
        let range = &request.1;
        let is_name = name.starts_with(|c| c != '.') && !name.contains(['/', '\\', ':']);
        let versions = if is_name { children(files.vfs, &cache.child(&name), EntryKind::Folder)? } else { Vec::new() };
        let contents = best_version(&versions, range).map(|(release, folder)| {
            let assemblies = compile_assets(files.vfs, &folder.path, target);
            let nuspec = files.vfs.find_file(&folder.path.child(&format!("{name}.nuspec")))?;
            let nuspec = nuspec.map(|file| files.xml(&file)).transpose()?.and_then(Result::ok);
            let assemblies = assemblies?.into_iter().map(|file| AssemblyFile { release, ..AssemblyFile::new(file) });
            let mut own = Dependencies { assemblies: assemblies.collect(), ..Dependencies::default() };
            let Some(nuspec) = nuspec else { return Ok(Arc::new(Contents { own, dependencies: Vec::new() })) };
            let shared = entries(&nuspec, "frameworkReferences", target).iter();
            own.shared_frameworks.extend(shared.filter_map(|entry| entry.attribute("name")).map(str::to_owned));
            own.framework_assemblies = framework_assemblies(&nuspec, target);
            Ok(Arc::new(Contents { own, dependencies: dependencies(&nuspec, target) }))
        });
        Ok(self.known.entry(key).or_insert(contents.transpose()?).clone())
    }
}

/// The lowest that is in range, as NuGet would choose; for `1.*` or no range at all, the highest.
fn best_version<'a>(folders: &'a [Found], range: &str) -> Option<(Version, &'a Found)> {
    let range = range.trim();
    let bounds = range.trim_matches(['[', '(', ']', ')']);
    let (lower, upper) = bounds.split_once(',').unwrap_or((bounds, if range.starts_with('[') { bounds } else { "" }));
    let versions = folders.iter().filter_map(|folder| Some((release_order(folder.path.name())?, folder)));
    let floating = if range.is_empty() { Some("") } else { lower.split_once('*').map(|(prefix, _)| prefix) };
    let best = match floating {
        Some(prefix) => {
            let matching = versions.filter(|(_, folder)| folder.path.name().starts_with(prefix.trim_end_matches('-')));
            matching.max_by_key(|(order, _)| (order.1 || lower.contains('-'), order.clone()))
        }
        None => {
            let lower = release_order(lower);
            let upper = release_order(upper);
            let in_range = versions.filter(|(order, _)| {
                lower.as_ref().is_none_or(|lower| order > lower || order == lower && !range.starts_with('('))
                    && upper.as_ref().is_none_or(|upper| order < upper || order == upper && range.ends_with(']'))
            });
            in_range.min_by(|a, b| a.0.cmp(&b.0))
        }
    };
    best.map(|((version, ..), folder)| (version, folder))
}

fn compile_assets(vfs: &mut Vfs, package: &FilePath, target: &str) -> Poll<Vec<Found>> {
    let kinds = all_ready(["ref", "lib"].map(|kind| children(vfs, &package.child(kind), EntryKind::Folder)))?;
    let mut candidates = kinds
        .iter()
        .filter_map(|folders| nearest(target, folders.iter().map(|folder| (folder.path.name(), &folder.path))));
    let fits = |folder: &&FilePath| Framework::of_user(target).can_use(&Framework::parse(folder.name()));
    let folder = candidates.clone().find(fits).or_else(|| candidates.next());
    assemblies_in(vfs, folder.unwrap_or(&package.child("lib")))
}

/// Those of a list that may be grouped by framework.
fn entries<'a>(nuspec: &'a Element, list: &str, target: &str) -> &'a [Arc<Element>] {
    let Some(list) = nuspec.descendants().find(|element| element.is(list)) else { return &[] };
    let groups = || list.children.iter().map(|child| &**child).filter(|child| child.is("group"));
    let specific = groups().filter_map(|group| Some((group.attribute("targetFramework")?, group)));
    let general = || groups().find(|group| group.attribute("targetFramework").is_none_or(str::is_empty));
    &nearest(target, specific).or_else(general).unwrap_or(list).children
}

fn framework_assemblies(nuspec: &Element, target: &str) -> Vec<String> {
    let target = Framework::of_user(target);
    let mut names = Vec::new();
    for entry in nuspec.descendants().filter(|element| element.is("frameworkAssembly")) {
        let mut monikers = entry.attribute("targetFramework").unwrap_or_default().split(',');
        if monikers.any(|moniker| moniker.trim().is_empty() || target.can_use(&Framework::parse(moniker))) {
            names.extend(entry.attribute("assemblyName").map(str::to_owned));
        }
    }
    names
}

fn dependencies(nuspec: &Element, target: &str) -> Vec<Request> {
    let entries = entries(nuspec, "dependencies", target).iter();
    let entries = entries.filter(|entry| {
        let assets = |name| entry.attribute(name).unwrap_or_default();
        entry.is("dependency") && Package::has_compile_assets(assets("include"), assets("exclude"))
    });
    entries
        .filter_map(|entry| Some((entry.attribute("id")?.into(), entry.attribute("version").unwrap_or("").into())))
        .collect()
}
