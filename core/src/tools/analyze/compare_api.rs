//! `compare_api`.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::FilePath;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::compatibility::{self, Difference, Effect, Report};
use crate::ide::frameworks::only_under;
use crate::metadata::Library;
use crate::project::releases::{self, Build};
use crate::tools::arguments::{filled, given};
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, abridged};
use crate::vfs::Found;

const NAMES_SHOWN: usize = 12;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "compare_api", run).paged()
}

/// Compares the public API of two git revisions, two versions of a package or two assemblies, and says what breaks callers.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// A git revision, a path to a .dll, or with package a version.
    before: String,
    /// Likewise. Default: the working tree, or the newest version on this machine.
    after: Option<String>,
    /// A package in NuGet's package folder.
    package: Option<String>,
    /// Of a package: the framework that uses it. Default: its newest.
    framework: Option<String>,
    /// Of revisions: only this project.
    project: Option<String>,
    /// Only what breaks.
    #[serde(default)]
    breaking: bool,
}

/// What was compared, and the outcome.
struct Compared {
    before: String,
    after: String,
    report: Report,
    notes: Vec<String>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<ApiComparison, Halt> {
    let before = filled("before", arguments.before.trim())?;
    let after = given(&arguments.after).map(str::trim);
    let (package, framework) = (given(&arguments.package).map(str::trim), given(&arguments.framework).map(str::trim));
    let project = given(&arguments.project).map(str::trim);
    let is_compiled = package.is_some() || is_assembly(before) || after.is_some_and(is_assembly);
    if framework.is_some() && package.is_none() {
        return Err(
            Error::invalid("framework is only for a package", "pass package too, or leave framework out").into()
        );
    }
    if project.is_some() && is_compiled {
        return Err(Error::invalid("project is only for git revisions", "leave project out").into());
    }
    let Compared { before, after, report, mut notes } = match package {
        Some(package) => of_package(context, package, before, after, framework)?,
        None if is_compiled => of_assemblies(context, before, after)?,
        None => of_revisions(context, before, after, project)?,
    };

    let count = |effect| report.differences.iter().filter(|it| it.effect == effect).count();
    let [breaking, compatible, added] = [Effect::Breaking, Effect::Compatible, Effect::Added].map(count);
    let shown = if arguments.breaking { &report.differences[..breaking] } else { &report.differences };
    let mut differences = Page::new(context, "differences", shown, Difference::clone)?;
    if !report.missing_bases.is_empty() {
        let names = abridged(&report.missing_bases, NAMES_SHOWN);
        notes.push(format!("... [these bases were not found, so what they give their heirs is not compared: {names}]"));
    }
    // What the working tree lacks says nothing of another revision, or of a library.
    differences.notes = notes;
    Ok(ApiComparison { before, after, breaking, compatible, added, differences })
}

fn is_assembly(text: &str) -> bool {
    FilePath::verbatim(text).has_extension(&["dll", "exe"])
}

fn of_revisions(
    context: &Context,
    before: &str,
    after: Option<&str>,
    project: Option<&str>,
) -> Result<Compared, Error> {
    let history = context.history("pass package, or two paths that end in .dll; or use")?;
    if before.contains("..") {
        return Err(Error::invalid(format!("before \"{before}\" is a range"), "pass its ends as before and after"));
    }
    let load = |revision| compatibility::at_revision(context.view, context.workspace, history, revision);
    let old = load(before)?;
    let new = after.map_or_else(|| Ok(context.view.clone()), load)?;
    let Some(report) = compatibility::compare_projects(&old.snapshot, &new.snapshot, project) else {
        return Err(match project {
            Some(name) => Error::new(
                ErrorCode::NotFound,
                format!("neither side has a project \"{name}\""),
                "call get_project_graph",
            ),
            None => Error::invalid("the solution has only programs and tests", "pass project to compare one of them"),
        });
    };
    let after = after.unwrap_or("the working tree");
    let gaps = [(before, &old), (after, &new)]
        .map(|(name, view)| Some(format!("at {name} {}", notes::not_indexed(&view.snapshot)?)));
    Ok(Compared {
        before: before.to_owned(),
        after: after.to_owned(),
        report,
        notes: gaps.into_iter().flatten().collect(),
    })
}

fn of_assemblies(context: &mut Context, before: &str, after: Option<&str>) -> Result<Compared, Halt> {
    let Some(after) = after.filter(|after| is_assembly(after) && is_assembly(before)) else {
        let next = "pass before and after as paths that end in .dll";
        return Err(Error::invalid("an assembly can be compared only with another", next).into());
    };
    let (old, new) = (context.find_path("before", before)?, context.find_path("after", after)?);
    let [before, after] = [&old, &new].map(|file| file.path.relative_to(&context.view.base));
    of_files(context, &[old], &[new], before, after)
}

fn of_package(
    context: &mut Context,
    package: &str,
    before: &str,
    after: Option<&str>,
    framework: Option<&str>,
) -> Result<Compared, Halt> {
    let not_found = |cause: String, next: String| Error::new(ErrorCode::NotFound, cause, next);
    let site = &context.snapshot().site;
    let mut versions = releases::versions(context.vfs, &site.settings, package)?;
    versions.retain(|folder| !site.reach.hides(folder));
    let restore = "restore a project that uses it, since nothing is downloaded";
    let Some(newest) = versions.last() else {
        return Err(not_found(format!("the package folder has no package \"{package}\""), restore.to_owned()).into());
    };
    let version = |wanted: &str| {
        versions.iter().find(|folder| releases::is_same_version(folder.path.name(), wanted)).ok_or_else(|| {
            let names = Vec::from_iter(versions.iter().rev().map(|folder| folder.path.name().to_owned()));
            let next = format!("pass one of {}; or {restore}", abridged(&names, NAMES_SHOWN));
            not_found(format!("the package folder has no version \"{wanted}\" of {package}"), next)
        })
    };
    let (old, new) = (version(before)?, after.map_or(Ok(newest), version)?);
    let (old_builds, new_builds) =
        (releases::builds(context.vfs, &old.path)?, releases::builds(context.vfs, &new.path)?);
    let newest_build = releases::newest_build(&new_builds).map(|build| build.framework.as_str());
    let target = framework.or(newest_build).unwrap_or_default();
    let choose = |builds, version: &Found| -> Result<(&Build, String), Error> {
        let name = format!("{package} {}", version.path.name());
        match releases::build_for(builds, target) {
            Some(build) if build.framework.is_empty() => Ok((build, name)),
            Some(build) => Ok((build, format!("{name} ({})", build.framework))),
            None if builds.is_empty() => {
                Err(not_found(format!("{name} has no assemblies"), "pass a package that it depends on".to_owned()))
            }
            None => {
                let names = Vec::from_iter(builds.iter().map(|build| build.framework.as_str())).join(", ");
                Err(not_found(
                    format!("{name} has nothing for {target}, only for {names}"),
                    "pass a framework that can use both versions".to_owned(),
                ))
            }
        }
    };
    let ((old_build, before), (new_build, after)) = (choose(&old_builds, old)?, choose(&new_builds, new)?);
    let mut compared = of_files(context, &old_build.assemblies, &new_build.assemblies, before, after)?;
    let dropped = old_builds.iter().filter(|old| releases::build_for(&new_builds, &old.framework).is_none());
    let dropped = Vec::from_iter(dropped.map(|build| build.framework.as_str()).filter(|name| !name.is_empty()));
    if !dropped.is_empty() {
        compared.notes.push(format!("... [the later version cannot be used from {}]", dropped.join(", ")));
    }
    Ok(compared)
}

fn of_files(
    context: &mut Context,
    old: &[Found],
    new: &[Found],
    before: String,
    after: String,
) -> Result<Compared, Halt> {
    let snapshot = context.snapshot();
    let unreadable = |file: &Found, reason: &str| {
        Error::invalid(format!("{} cannot be read: {reason}", file.path.name()), "pass .NET assemblies within reach")
    };
    for file in old.iter().chain(new) {
        snapshot.site.reach.may_load(file).map_err(|reason| unreadable(file, reason))?;
    }
    if !context.vfs.has_all(old.iter().chain(new).map(|file| &file.real)) {
        return Err(Halt::Pending);
    }
    // Both sides may be one file, and its bytes are handed over once.
    let mut read: Vec<(&FilePath, Result<Arc<Library>, String>)> = Vec::new();
    let mut notes = Vec::new();
    let mut sides = [Vec::new(), Vec::new()];
    for (files, libraries) in [old, new].into_iter().zip(&mut sides) {
        for file in files {
            let library = match read.iter().find(|(path, _)| **path == file.real) {
                Some((_, known)) => known.clone(),
                None => context.vfs.take(&file.real)?.and_then(Library::read).map(Arc::new),
            };
            read.push((&file.real, library.clone()));
            match library {
                Ok(library) => libraries.push(library),
                // A package may have native libraries among its assemblies.
                Err(reason) if files.len() > 1 => {
                    notes.push(format!("... [{} is left out: {reason}]", file.path.name()))
                }
                Err(reason) => return Err(unreadable(file, &reason).into()),
            }
        }
    }
    Ok(Compared { before, after, report: compatibility::compare_libraries(snapshot, &sides[0], &sides[1]), notes })
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ApiComparison {
    before: String,
    after: String,
    /// How many differences have each effect.
    breaking: usize,
    compatible: usize,
    added: usize,
    differences: Page<Difference>,
}

impl Entry for Difference {}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(if self.is_certain { "  " } else { "  ? " })?;
        if !self.container.is_empty() {
            write!(f, "{}: ", self.container)?;
        }
        f.write_str(&self.declaration)?;
        if !self.reason.is_empty() {
            write!(f, "  // {}", self.reason)?;
        }
        if let Some(rule) = self.rule {
            write!(f, " [{rule}]")?;
        }
        f.write_str(&only_under(&self.frameworks))
    }
}

impl Output for ApiComparison {
    fn blocks(&self) -> Vec<String> {
        let ApiComparison { before, after, breaking, compatible, added, differences } = self;
        let mut lines =
            vec![format!("from {before} to {after} : {breaking} breaking, {compatible} compatible, {added} added")];
        for group in differences.entries.chunk_by(|a, b| (a.effect, &a.assembly) == (b.effect, &b.assembly)) {
            let effect = match group[0].effect {
                Effect::Breaking => "breaking",
                Effect::Compatible => "compatible",
                Effect::Added => "added",
            };
            lines.push(format!("{effect} in {} :", group[0].assembly));
            lines.extend(group.iter().map(Difference::to_string));
        }
        [vec![lines.join("\n")], differences.closing_blocks()].concat()
    }
}
