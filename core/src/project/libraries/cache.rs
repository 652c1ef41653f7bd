//! Resolves packages without a restore, from what earlier restores left in NuGet's global packages folder.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{AssemblyFile, Dependencies, assemblies_in, children, release_order};
use crate::base::{FilePath, HashMap, HashSet};
use crate::project::framework::{Family, Framework, Version};
use crate::project::xml::Element;
use crate::project::{Files, Package};
use crate::vfs::{EntryKind, Found, Poll, Vfs, all_ready};

/// A package's name, and the range of versions that will do.
type Request = (String, String);

struct Contents {
    assemblies: Vec<AssemblyFile>,
    dependencies: Vec<Request>,
}

pub struct PackageCache {
    folder: Option<FilePath>,
    known: HashMap<(Request, Framework), Option<Arc<Contents>>>,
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
        target: &Framework,
        own: &[&Package],
        inherited: &[&Package],
        mut settled: HashSet<String>,
    ) -> Poll<Dependencies> {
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
                        closure.assemblies.extend(contents.assemblies.iter().cloned());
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

    fn contents(&mut self, files: &mut Files, target: &Framework, request: &Request) -> Poll<Option<Arc<Contents>>> {
        let Some(cache) = &self.folder else { return Ok(None) };
        let key = (request.clone(), target.clone());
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
            let dependencies = nuspec.map(|nuspec| dependencies(&nuspec, target)).unwrap_or_default();
            Ok(Arc::new(Contents { assemblies: assemblies.collect(), dependencies }))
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

/// Failing all else, .NET may use what was built for .NET Framework.
fn nearest<T>(target: &Framework, choices: impl Iterator<Item = (Framework, T)>) -> Option<T> {
    let usable = choices.filter(|(framework, _)| {
        target.can_use(framework) || framework.family == Family::Framework && target.family != Family::Framework
    });
    let best = usable.max_by_key(|(framework, _)| {
        let Framework { family, version, platform, platform_version } = framework;
        (*family == target.family, *family, *version, !platform.is_empty(), *platform_version)
    });
    best.map(|(_, choice)| choice)
}

fn compile_assets(vfs: &mut Vfs, package: &FilePath, target: &Framework) -> Poll<Vec<Found>> {
    let kinds = all_ready(["ref", "lib"].map(|kind| children(vfs, &package.child(kind), EntryKind::Folder)))?;
    let mut candidates = kinds.iter().filter_map(|folders| {
        nearest(target, folders.iter().map(|folder| (Framework::parse(folder.path.name()), &folder.path)))
    });
    let fits = |folder: &&FilePath| target.can_use(&Framework::parse(folder.name()));
    let folder = candidates.clone().find(fits).or_else(|| candidates.next());
    assemblies_in(vfs, folder.unwrap_or(&package.child("lib")))
}

fn dependencies(nuspec: &Element, target: &Framework) -> Vec<Request> {
    let Some(list) = nuspec.descendants().find(|element| element.is("dependencies")) else { return Vec::new() };
    let groups = || list.children.iter().map(|child| &**child).filter(|child| child.is("group"));
    let specific = groups().filter_map(|group| Some((Framework::parse(group.attribute("targetFramework")?), group)));
    let general = || groups().find(|group| group.attribute("targetFramework").is_none_or(str::is_empty));
    let entries = nearest(target, specific).or_else(general).unwrap_or(list).children.iter();
    let entries = entries.filter(|entry| {
        let assets = |name| entry.attribute(name).unwrap_or_default();
        entry.is("dependency") && Package::has_compile_assets(assets("include"), assets("exclude"))
    });
    entries
        .filter_map(|entry| Some((entry.attribute("id")?.into(), entry.attribute("version").unwrap_or("").into())))
        .collect()
}
