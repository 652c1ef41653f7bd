//! Folders with no project file: one compilation, or those that Unity's assembly definitions describe.

use serde_json::Value;

use super::discover::is_never_source;
use super::framework::{self, Framework};
use super::libraries::unity;
use super::{Files, Problem, ProblemKind, Project, ProjectReference, Settings, csproj, file_based};
use crate::base::{FilePath, HashMap};
use crate::vfs::{Found, Links, Pending, Poll, Vfs, Walk};

const IMPLICIT_USINGS: &str =
    "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks";

pub fn is_unity_project(vfs: &mut Vfs, folder: &Found) -> Poll<bool> {
    Ok(vfs.find_file(&folder.path.join(UNITY_VERSION_FILE))?.is_some())
}

const UNITY_VERSION_FILE: &str = "ProjectSettings/ProjectVersion.txt";

pub fn load(files: &mut Files, folder: &Found, settings: &Settings, problems: &mut Vec<Problem>) -> Poll<Vec<Project>> {
    let is_unity = is_unity_project(files.vfs, folder)?;
    let mut walk = Walk::new(folder.clone());
    walk.finish(files.vfs, Links::Follow(files.reach), |found| {
        let name = found.path.name();
        if !found.is_folder() {
            return found.path.has_extension(&["cs", "asmdef", "asmref"])
                || is_unity && found.path.has_extension(&["dll"]);
        }
        let is_unity_output = found.path.folder() == folder.path && !matches!(name, "Assets" | "Packages");
        !(is_never_source(found) || is_unity && (is_unity_output || name.ends_with('~')))
    })?;
    let apps = file_based::apps_in(files, &folder.path)?;
    walk.files.retain(|file| !apps.contains(&file.path));
    let plug_ins = walk.files.extract_if(.., |file| file.path.has_extension(&["dll"])).collect();
    let (sources, definitions): (Vec<_>, Vec<_>) = walk.files.into_iter().partition(|f| f.path.has_extension(&["cs"]));
    let mut found: Vec<_> =
        walk.skipped.iter().map(|(p, why)| Problem::new(ProblemKind::FileSkipped, p, why)).collect();
    let mut projects = if is_unity || !definitions.is_empty() {
        unity_projects(files, folder, &definitions, sources, &mut found)?
    } else {
        let mut project = Project::new(folder.path.name(), folder.path.clone());
        let moniker = settings.framework.as_deref().unwrap_or(framework::NEWEST);
        project.defines = Framework::parse(moniker).symbols();
        project.framework = Some(moniker.to_owned());
        project.usings = IMPLICIT_USINGS.split(' ').map(str::to_owned).collect();
        project.sources = sources;
        project.folder = Some(folder.clone());
        vec![project]
    };
    let property = |name: &str| settings.properties.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name));
    let configuration = settings.configuration();
    let extra = property("DefineConstants").map_or("", |(_, value)| value);
    for project in &mut projects {
        let symbols = format!("TRACE;{};{};{extra}", configuration.to_uppercase(), project.defines.join(";"));
        project.defines = csproj::symbols_in(&symbols);
    }
    projects.retain(|project| !project.sources.is_empty());
    if is_unity {
        let editor = property("UnityManagedPath").map(|(_, path)| folder.path.join(path));
        let assemblies = unity::assemblies(files, &folder.path, editor, plug_ins, &projects)?;
        projects.iter_mut().for_each(|project| project.assemblies = assemblies.clone());
    }
    problems.extend(found);
    Ok(projects)
}

struct Definition {
    file: FilePath,
    json: Value,
    guid: Option<String>,
}

fn read_definitions(files: &mut Files, found: &[Found], problems: &mut Vec<Problem>) -> Poll<Vec<Definition>> {
    let mut read = |file: &Found| -> Poll<Option<Definition>> {
        let json = files.json(file);
        let meta = files.vfs.find_file(&FilePath::verbatim(&format!("{}.meta", file.path)))?;
        let meta = meta.map(|meta| files.text(&meta)).transpose()?.and_then(Result::ok);
        let guid = meta.and_then(|text| Some(text.split_once("guid:")?.1.split_whitespace().next()?.to_owned()));
        let json = json?.inspect_err(|reason| problems.push(Problem::new(ProblemKind::Warning, &file.path, reason)));
        Ok(json.ok().map(|json| Definition { file: file.path.clone(), json, guid }))
    };
    // Every file is asked for before the first `Pending` ends the round.
    let all: Vec<_> = found.iter().map(&mut read).collect();
    all.into_iter().filter_map(Result::transpose).collect::<Result<_, Pending>>()
}

fn unity_projects(
    files: &mut Files,
    folder: &Found,
    found: &[Found],
    sources: Vec<Found>,
    problems: &mut Vec<Problem>,
) -> Poll<Vec<Project>> {
    let (assemblies, extensions): (Vec<_>, Vec<_>) =
        read_definitions(files, found, problems)?.into_iter().partition(|d| d.file.has_extension(&["asmdef"]));
    let version = files.vfs.find_above(&folder.path, UNITY_VERSION_FILE)?.map(|file| files.text(&file)).transpose()?;
    let symbols = unity_symbols(&version.and_then(Result::ok).unwrap_or_default());
    let named = |reference: &Value| {
        let reference = reference.as_str()?;
        assemblies.iter().position(|assembly| match reference.strip_prefix("GUID:") {
            Some(guid) => assembly.guid.as_deref() == Some(guid),
            None => assembly.json["name"] == reference,
        })
    };

    let mut owners = HashMap::default();
    let mut projects = Vec::new();
    for (index, assembly) in assemblies.iter().enumerate() {
        let mut project =
            Project::new(assembly.json["name"].as_str().unwrap_or(assembly.file.stem()), assembly.file.clone());
        let references = assembly.json["references"].as_array().into_iter().flatten().filter_map(named);
        project.references = references.map(|other| ProjectReference::to(assemblies[other].file.clone())).collect();
        owners.insert(assembly.file.folder(), index);
        projects.push(project);
    }
    owners.extend(extensions.iter().filter_map(|e| Some((e.file.folder(), named(&e.json["reference"])?))));

    // Scripts outside any definition go to Unity's own two assemblies.
    let automatic = assemblies.iter().filter(|assembly| assembly.json["autoReferenced"] != false);
    let mut references: Vec<_> = automatic.map(|assembly| ProjectReference::to(assembly.file.clone())).collect();
    for name in ["Assembly-CSharp", "Assembly-CSharp-Editor"] {
        let path = folder.path.child(name);
        projects.push(Project { references: references.clone(), ..Project::new(name, path.clone()) });
        references.push(ProjectReference::to(path));
    }
    for source in sources {
        let is_editor =
            source.path.under(&folder.path).is_some_and(|rest| rest.split('/').any(|name| name == "Editor"));
        let owner = source.path.ancestors().find_map(|folder| owners.get(&folder).copied());
        projects[owner.unwrap_or(assemblies.len() + usize::from(is_editor))].sources.push(source);
    }
    for project in &mut projects {
        project.defines = symbols.clone();
        project.sees_transitively = false;
    }
    Ok(projects)
}

/// What the editor of the version in `ProjectVersion.txt` defines.
fn unity_symbols(version_file: &str) -> Vec<String> {
    let version = version_file.split_whitespace().nth(1).unwrap_or("");
    let mut numbers = version.split('.').map(str::parse::<u32>);
    let (major, minor) = match (numbers.next(), numbers.next()) {
        (Some(Ok(major)), Some(Ok(minor))) => (major, minor),
        _ => (6000, 0),
    };
    let mut symbols = vec!["UNITY_EDITOR".to_owned(), format!("UNITY_{major}"), format!("UNITY_{major}_{minor}")];
    let releases = [(5, 3..=6), (2017, 1..=4), (2018, 1..=4), (2019, 1..=4), (2020, 1..=3), (2021, 1..=3)];
    let later = [(2022, 1..=3), (2023, 1..=3), (6000, 0..=9)];
    for (year, minors) in releases.into_iter().chain(later) {
        let reached = minors.filter(|&release| (year, release) <= (major, minor));
        symbols.extend(reached.map(|release| format!("UNITY_{year}_{release}_OR_NEWER")));
    }
    for (since, names) in [
        ((2018, 3), "CSHARP_7_OR_LATER CSHARP_7_3_OR_NEWER NET_STANDARD_2_0"),
        ((2021, 2), "NET_STANDARD NET_STANDARD_2_1 NETSTANDARD NETSTANDARD2_1"),
    ] {
        if (major, minor) >= since {
            symbols.extend(names.split(' ').map(str::to_owned));
        }
    }
    symbols
}
