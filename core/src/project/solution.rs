//! The three solution formats, each reduced to the projects that it names.

use super::files::{Files, Read};
use super::xml::Element;
use crate::base::{FilePath, HashSet, is_line_break};
use crate::vfs::Found;

pub const EXTENSIONS: &[&str] = &["slnx", "sln", "slnf"];

const SOLUTION_FOLDER: &str = "{2150E333-8FDC-42A3-9474-1A3956D46DE8}";

pub struct Solution {
    /// For a filter, the solution behind it.
    pub path: FilePath,
    pub projects: Vec<FilePath>,
    /// Those that no configuration builds.
    pub unbuilt: Vec<FilePath>,
}

pub fn read(files: &mut Files, file: &Found) -> Read<Solution> {
    let mut path = file.path.clone();
    let mut unbuilt = Vec::new();
    let names = if path.has_extension(&["slnx"]) {
        files.xml(file)?.and_then(|root| {
            if !root.is("Solution") {
                return Err(format!("its root element is <{}>, not <Solution>", root.name));
            }
            let projects = || root.descendants().filter(|element| element.is("Project"));
            let path_of = |project: &Element| project.attribute("Path").map(str::to_owned);
            unbuilt.extend(projects().filter(|project| is_never_built(project)).filter_map(path_of));
            Ok(projects().filter_map(path_of).collect())
        })
    } else if path.has_extension(&["slnf"]) {
        files.json(file)?.and_then(|filter| {
            let solution = filter["solution"]["path"].as_str().ok_or("it lacks \"solution\": { \"path\": ... }")?;
            path = path.folder().join(solution);
            let projects = filter["solution"]["projects"].as_array().ok_or("it lacks a \"projects\" list")?;
            Ok(projects.iter().filter_map(|project| project.as_str()).map(str::to_owned).collect())
        })
    } else {
        files.text(file)?.and_then(|text| projects_in_sln(&text, &mut unbuilt))
    };
    let folder = path.folder();
    let paths = |names: &[String]| names.iter().map(|name| folder.join(name)).collect();
    Ok(names.map(|names: Vec<String>| Solution { path, projects: paths(&names), unbuilt: paths(&unbuilt) }))
}

fn is_never_built(project: &Element) -> bool {
    let rules = Vec::from_iter(project.descendants().filter(|element| element.is("Build")));
    let is_off = |rule: &&Element| rule.attribute("Project").is_some_and(|value| value.eq_ignore_ascii_case("false"));
    rules.iter().all(is_off) && rules.iter().any(|rule| rule.attribute("Solution").is_none_or(|which| which == "*|*"))
}

/// The ids of the projects that have a line `{id}.{configuration}{suffix} = ...`.
fn configured(text: &str, suffix: &str) -> HashSet<String> {
    let keys = text.split(is_line_break).filter_map(|line| line.split_once('=')?.0.trim().strip_suffix(suffix));
    keys.filter_map(|key| Some(key.split_once('.')?.0.to_ascii_uppercase())).collect()
}

fn projects_in_sln(text: &str, unbuilt: &mut Vec<String>) -> Result<Vec<String>, String> {
    if !text.replace('\u{A0}', " ").contains("Microsoft Visual Studio Solution File") {
        return Err("it lacks the line \"Microsoft Visual Studio Solution File, Format Version ...\"".to_owned());
    }
    let mut projects = Vec::new();
    let idle = &configured(text, ".ActiveCfg") - &configured(text, ".Build.0");
    for (number, line) in text.replace("\r\n", "\n").split(is_line_break).map(str::trim).enumerate() {
        if line.starts_with("<<<<<<<") {
            return Err(format!("line {} is a merge conflict marker", number + 1));
        }
        if !line.strip_prefix("Project").is_some_and(|rest| rest.trim_start().starts_with('(')) {
            continue;
        }
        // Project("{type}") = "name", "path", "{id}"
        match line.split('"').skip(1).step_by(2).collect::<Vec<_>>()[..] {
            [kind, _, _, _] if kind.eq_ignore_ascii_case(SOLUTION_FOLDER) => {}
            [_, _, path, id] => {
                projects.push(path.to_owned());
                if idle.contains(&id.to_ascii_uppercase()) {
                    unbuilt.push(path.to_owned());
                }
            }
            _ => return Err(format!("line {} is not Project(\"type\") = \"name\", \"path\", \"id\"", number + 1)),
        }
    }
    Ok(projects)
}
