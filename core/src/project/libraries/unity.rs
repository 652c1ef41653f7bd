//! The assemblies of a Unity project: its plug-ins, its compiled packages and the editor's own.

use super::{AssemblyFile, Dependencies, assemblies_in};
use crate::base::FilePath;
use crate::project::{Files, Project};
use crate::vfs::{Found, Poll};

/// `editor` is the editor's `Managed` folder, if the user named it.
pub fn assemblies(
    files: &mut Files,
    root: &FilePath,
    editor: Option<FilePath>,
    plug_ins: Vec<Found>,
    projects: &[Project],
) -> Poll<Dependencies> {
    let compiled = assemblies_in(files.vfs, &root.join("Library/ScriptAssemblies"));
    let editor = if editor.is_some() { editor } else { running_editor(files, root)? };
    let engine = editor.map(|folder| engine(files, &folder)).transpose()?.unwrap_or_default();
    let is_ours = |file: &Found| projects.iter().any(|project| project.assembly_name == file.path.stem());
    let all: Vec<_> = plug_ins.into_iter().chain(compiled?.into_iter().filter(|f| !is_ours(f))).chain(engine).collect();
    let has_engine = all.iter().any(|file| file.path.stem() == "UnityEngine");
    Ok(Dependencies {
        assemblies: all
            .into_iter()
            .map(|file| AssemblyFile { may_be_native: true, ..AssemblyFile::new(file) })
            .collect(),
        missing: if has_engine { Vec::new() } else { vec!["UnityEngine".to_owned()] },
        ..Dependencies::default()
    })
}

/// The editor leaves its address in the project while it has it open.
fn running_editor(files: &mut Files, root: &FilePath) -> Poll<Option<FilePath>> {
    let Some(file) = files.vfs.find_file(&root.join("Library/EditorInstance.json"))? else { return Ok(None) };
    Ok(files.json(&file)?.ok().and_then(|json| Some(root.join(json["app_contents_path"].as_str()?).child("Managed"))))
}

/// Where the engine is split into modules, the whole assemblies beside them would declare each type again.
fn engine(files: &mut Files, managed: &FilePath) -> Poll<Vec<Found>> {
    let mut found = assemblies_in(files.vfs, &managed.child("UnityEngine"))?;
    let mut whole = assemblies_in(files.vfs, managed)?;
    whole.retain(|file| {
        let name = file.path.stem();
        matches!(name, "UnityEngine" | "UnityEditor") && !found.iter().any(|module| module.path.stem() == name)
    });
    found.extend(whole);
    Ok(found)
}
