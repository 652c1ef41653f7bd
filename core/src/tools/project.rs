//! Reads an argument that names a project.

use crate::error::{Error, ErrorCode};
use crate::model::index::AssemblyId;
use crate::tools::call::Context;

const NAMES_SHOWN: usize = 10;

/// The projects with this name, file name or path. Letter case does not matter.
pub fn named(context: &Context, text: &str) -> Vec<AssemblyId> {
    let (text, projects) = (text.trim(), &context.view.snapshot.set.projects);
    let path = context.view.base.join(text);
    let fits = |&at: &usize| {
        let project = &projects[at];
        [&project.name, project.path.name()].iter().any(|name| name.eq_ignore_ascii_case(text))
            || project.path.as_str().eq_ignore_ascii_case(path.as_str())
    };
    (0..projects.len()).filter(fits).map(AssemblyId::new).collect()
}

/// The indices of those that the `project` argument names; without it, of all.
pub fn chosen_projects(context: &Context) -> Result<Vec<usize>, Error> {
    let Some(text) = context.arguments.given("project") else {
        return Ok((0..context.view.snapshot.set.projects.len()).collect());
    };
    let found: Vec<usize> = named(context, text).into_iter().map(AssemblyId::index).collect();
    if found.is_empty() { Err(not_found(context, text)) } else { Ok(found) }
}

pub fn not_found(context: &Context, text: &str) -> Error {
    let mut names: Vec<&str> = context.view.snapshot.set.projects.iter().map(|project| &*project.name).collect();
    names.sort_by_cached_key(|name| (strsim::osa_distance(name, text), *name));
    let rest = if names.len() > NAMES_SHOWN { ", ..." } else { "" };
    names.truncate(NAMES_SHOWN);
    let next = format!("pass one of {}{rest}", names.join(", "));
    Error::new(ErrorCode::NotFound, format!("there is no project \"{}\"", text.trim()), next)
}
