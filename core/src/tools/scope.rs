//! The `path` and `project` arguments that narrow a question.

use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::given;
use super::call::Context;
use super::unloaded;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::{self, Scope, Subtree};
use crate::model::index::AssemblyId;

const NAMES_SHOWN: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct ScopeArguments {
    /// Only this file or folder.
    pub path: Option<String>,
    /// Only this project.
    pub project: Option<String>,
}

impl ScopeArguments {
    pub fn read(&self, context: &mut Context) -> Result<Scope, Halt> {
        Ok(Scope { under: subtree(context, &self.path)?, projects: projects(context, &self.project)? })
    }
}

/// What the argument `path` names, if it is given.
pub fn subtree(context: &mut Context, path: &Option<String>) -> Result<Option<Subtree>, Halt> {
    let Some(path) = given(path) else { return Ok(None) };
    Ok(Some(context.find_path("path", path)?.into()))
}

/// What the argument `project` names, if it is given.
pub fn projects(context: &Context, project: &Option<String>) -> Result<Option<Vec<AssemblyId>>, Error> {
    let Some(text) = given(project) else { return Ok(None) };
    let found = ide::projects_named(context.view, text);
    if !found.is_empty() {
        return Ok(Some(found));
    }
    if let Some(error) = unloaded::project(context.view, text) {
        return Err(error);
    }
    let mut names = ide::project_names_like(context.snapshot(), text);
    if names.len() > NAMES_SHOWN {
        names.truncate(NAMES_SHOWN);
        names.push("...");
    }
    let next = format!("pass one of {}", names.join(", "));
    Err(Error::new(ErrorCode::NotFound, format!("there is no project \"{}\"", text.trim()), next))
}
