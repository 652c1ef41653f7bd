//! The sources that an earlier build generated: from XAML, protocol definitions and source generators.

use super::msbuild::Evaluated;
use super::{Files, Project};
use crate::base::{FilePath, HashSet};
use crate::vfs::{Found, Links, Poll, Walk};

/// Every build writes these, and evaluation already gives what they say.
const BOILERPLATE: [&str; 3] = ["AssemblyInfo.cs", ".AssemblyAttributes.cs", ".GlobalUsings.g.cs"];

pub fn find(files: &mut Files, evaluated: &Evaluated, project: &Project) -> Poll<Vec<Found>> {
    let Some(root) = files.vfs.find_folder(&intermediate_folder(evaluated, project))? else { return Ok(Vec::new()) };
    let mut walk = Walk::new(root.clone());
    walk.finish(files.vfs, Links::Skip, |found| found.is_folder() || found.path.has_extension(&["cs"]))?;

    let is_boilerplate = |file: &Found| BOILERPLATE.iter().any(|end| file.path.name().ends_with(end));
    // A build for another runtime or framework keeps its own copies in a folder below.
    let builds = walk.files.iter().filter(|file| file.path.name().ends_with(".AssemblyAttributes.cs"));
    let other_builds: Vec<_> = builds.map(|file| file.path.folder()).filter(|folder| *folder != root.path).collect();
    let paths: HashSet<&str> = walk.files.iter().map(|file| file.path.as_str()).collect();
    let has_twin = |file: &Found| {
        file.path.as_str().strip_suffix(".g.i.cs").is_some_and(|stem| paths.contains(&*format!("{stem}.g.cs")))
    };
    let compiled: HashSet<_> = project.sources.iter().map(|file| &file.path).collect();
    let wanted = walk.files.iter().filter(|file| {
        let is_duplicate = is_boilerplate(file) || has_twin(file) || compiled.contains(&file.path);
        !is_duplicate
            && other_builds.iter().all(|folder| !file.path.is_within(folder))
            && files.reach.may_load(file).is_ok()
    });
    Ok(wanted.cloned().collect())
}

pub fn base_folder(evaluated: &Evaluated, project: &Project) -> FilePath {
    let base = evaluated.property("BaseIntermediateOutputPath");
    project.path.folder().join(if base.is_empty() { "obj" } else { &base })
}

fn intermediate_folder(evaluated: &Evaluated, project: &Project) -> FilePath {
    let property = |name| evaluated.property(name);
    let appended = |name, switch| {
        let is_appended = evaluated.uses_sdk() && !property(switch).eq_ignore_ascii_case("false");
        if is_appended { property(name) } else { String::new() }
    };
    let framework = appended("TargetFramework", "AppendTargetFrameworkToOutputPath");
    let runtime = appended("RuntimeIdentifier", "AppendRuntimeIdentifierToOutputPath");
    let base = base_folder(evaluated, project);
    let configuration = property("Configuration");
    let folder = match (property("IntermediateOutputPath"), property("Platform")) {
        (chosen, _) if !chosen.is_empty() => project.path.folder().join(&chosen),
        _ if !property("ArtifactsPath").is_empty() => {
            let framework = if property("TargetFrameworks").is_empty() { String::new() } else { framework };
            let pivots: Vec<_> = [configuration, framework, runtime].into_iter().filter(|p| !p.is_empty()).collect();
            return base.join(&pivots.join("_").to_lowercase());
        }
        (_, platform) if platform.eq_ignore_ascii_case("AnyCPU") => base.join(&configuration),
        (_, platform) => base.join(&platform).join(&configuration),
    };
    folder.join(&framework).join(&runtime)
}
