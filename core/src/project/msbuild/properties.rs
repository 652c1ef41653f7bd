//! The property table. Names ignore case, and values stay escaped.

use super::expand::escape;
use crate::base::{FilePath, HashMap, HashSet};

#[derive(Default)]
pub struct Properties {
    values: HashMap<String, String>,
    /// Global and reserved properties, which a project cannot assign.
    fixed: HashSet<String>,
}

impl Properties {
    pub fn get(&self, name: &str) -> &str {
        self.values.get(&name.to_ascii_lowercase()).map_or("", String::as_str)
    }

    pub fn set(&mut self, name: &str, value: String) {
        let name = name.to_ascii_lowercase();
        if !self.fixed.contains(&name) {
            self.values.insert(name, value);
        }
    }

    pub fn fix(&mut self, name: &str, value: String) {
        self.fixed.insert(name.to_ascii_lowercase());
        self.values.insert(name.to_ascii_lowercase(), value);
    }

    /// For `TreatAsLocalProperty`.
    pub fn release(&mut self, name: &str) {
        self.fixed.remove(&name.to_ascii_lowercase());
    }
}

/// The `MSBuildThisFile...` and `MSBuildProject...` properties.
pub fn reserved(name: &str, project: &FilePath, file: &FilePath) -> Option<String> {
    if !name.get(..7)?.eq_ignore_ascii_case("MSBuild") {
        return None;
    }
    let with_slash = |folder: FilePath| format!("{}/", folder.as_str().trim_end_matches('/'));
    let without_root = |path: String| path.split_once('/').map_or("", |(_, rest)| rest).to_owned();
    let value = match &*name[7..].to_ascii_lowercase() {
        "thisfile" => file.name().to_owned(),
        "thisfilename" => file.stem().to_owned(),
        "thisfileextension" => format!(".{}", file.extension()),
        "thisfilefullpath" => file.to_string(),
        "thisfiledirectory" => with_slash(file.folder()),
        "thisfiledirectorynoroot" => without_root(with_slash(file.folder())),
        "projectfile" => project.name().to_owned(),
        "projectname" => project.stem().to_owned(),
        "projectextension" => format!(".{}", project.extension()),
        "projectfullpath" => project.to_string(),
        "projectdirectory" | "startupdirectory" => project.folder().to_string(),
        "projectdirectorynoroot" => without_root(project.folder().to_string()),
        _ => return None,
    };
    Some(escape(&value))
}
