//! The sources that an earlier build generated: from XAML, protocol definitions and source generators.

mod analyzers;
mod setup;

pub use analyzers::{PackageAnalyzers, RestoredAnalyzers};
pub use setup::{GeneratorSetup, SetupFinder};

use super::msbuild::Evaluated;
use super::{Files, Project};
use crate::base::{FilePath, HashSet};
use crate::vfs::{Found, Links, Poll, Walk};

/// Every build writes these, and evaluation already gives what they say.
const BOILERPLATE: [&str; 3] = ["AssemblyInfo.cs", ".AssemblyAttributes.cs", ".GlobalUsings.g.cs"];

pub fn is_boilerplate(path: &str) -> bool {
    BOILERPLATE.iter().any(|end| path.ends_with(end))
}

pub fn find(files: &mut Files, evaluated: &Evaluated, project: &Project) -> Poll<Vec<Found>> {
    let Some(root) = files.vfs.find_folder(&intermediate_folder(evaluated, project))? else { return Ok(Vec::new()) };
    let mut walk = Walk::new(root.clone());
    walk.finish(files.vfs, Links::Skip, |found| found.is_folder() || found.path.has_extension(&["cs"]))?;

    // A build for another runtime or framework keeps its own copies in a folder below.
    let builds = walk.files.iter().filter(|file| file.path.name().ends_with(".AssemblyAttributes.cs"));
    let other_builds: Vec<_> = builds.map(|file| file.path.folder()).filter(|folder| *folder != root.path).collect();
    let paths: HashSet<&str> = walk.files.iter().map(|file| file.path.as_str()).collect();
    let has_twin = |file: &Found| {
        file.path.as_str().strip_suffix(".g.i.cs").is_some_and(|stem| paths.contains(&*format!("{stem}.g.cs")))
    };
    let compiled: HashSet<_> = project.sources.iter().map(|file| &file.path).collect();
    let wanted = walk.files.iter().filter(|file| {
        let is_duplicate = is_boilerplate(file.path.name()) || has_twin(file) || compiled.contains(&file.path);
        !is_duplicate
            && other_builds.iter().all(|folder| !file.path.is_within(folder))
            && files.reach.may_load(file).is_ok()
    });
    Ok(wanted.cloned().collect())
}

fn intermediate_folder(evaluated: &Evaluated, project: &Project) -> FilePath {
    match &*evaluated.property("IntermediateOutputPath") {
        // An old-style project that imports none of the usual targets.
        "" => project.path.folder().join("obj").join(&evaluated.property("Configuration")),
        folder => project.path.folder().join(folder),
    }
}
