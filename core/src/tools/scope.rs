//! The `path` and `project` arguments that narrow an analysis.

use super::arguments::{Parameter, Shape};
use super::call::Context;
use super::project::chosen_projects;
use crate::base::counted;
use crate::error::Halt;
use crate::lang::csharp::is_csharp;
use crate::model::index::DocumentId;

pub const PATH: Parameter = Parameter::optional("path", Shape::Text, "Only this file or folder.");
pub const PROJECT: Parameter = Parameter::optional("project", Shape::Text, "Only this project.");

/// In the order of their paths, without build output. A file comes once for each project that compiles it.
pub fn documents(context: &mut Context) -> Result<Vec<DocumentId>, Halt> {
    let has_path = context.arguments.given("path").is_some();
    let under = has_path.then(|| context.path_argument("path")).transpose()?;
    let (projects, all) = (chosen_projects(context)?, &context.view.snapshot.set.projects);
    let documents = context.model().documents.iter().enumerate().filter(|(_, document)| {
        let (path, project) = (&document.path, document.assembly.index());
        let is_under = under
            .as_ref()
            .is_none_or(|it| path.is_within(&it.path) || path.is_within(&it.real) || it.path == all[project].path);
        !document.is_generated && is_under && projects.binary_search(&project).is_ok()
    });
    Ok(documents.map(|(at, _)| DocumentId::new(at)).collect())
}

/// For what reads C# alone. The answer then says how much it has left out.
pub fn csharp_documents(context: &mut Context) -> Result<Vec<DocumentId>, Halt> {
    let model = context.model();
    let (csharp, mut others): (Vec<_>, Vec<_>) =
        documents(context)?.into_iter().partition(|&id| is_csharp(&model.document(id).summary));
    others.dedup_by_key(|id| &model.document(*id).path);
    let mut counts = Vec::new();
    for language in model.frontends().map(|frontend| frontend.language()) {
        let count = others.iter().filter(|&&id| model.document(id).summary.language() == language).count();
        if count > 0 {
            counts.push(counted(count, &format!("{} file", language.name)));
        }
    }
    if !counts.is_empty() {
        context.left_out =
            Some(format!("... [not analysed: {}, since {} reads only C#]", counts.join(", "), context.tool));
    }
    Ok(csharp)
}
