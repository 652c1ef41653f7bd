//! The F# compiler says only that a name is not defined. The index knows whether it is declared elsewhere.

use super::Subject;
use super::snippet::SNIPPET_NAME;
use crate::ide::check::fsharp::cause::Reason;
use crate::ide::check::fsharp::elsewhere::Declared;
use crate::ide::edit::copies_of;
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;

const NOT_DEFINED: &str = "FS0039";

pub fn add_fixes(context: &Context, subject: &Subject, project: Option<usize>, lines: &mut [FindingLine]) {
    if lines.iter().all(|line| line.id != NOT_DEFINED) {
        return;
    }
    // For a snippet that stands alone, any project can tell where the class library has a name.
    let Some(host) = project.or((!context.view.snapshot.set.projects.is_empty()).then_some(0)) else { return };
    let snippet = if let Subject::Snippet(snippet) = subject { Some(snippet.in_project(context, host)) } else { None };
    let model = snippet.as_ref().map_or(context.model(), |it| &it.0);
    let declared = Declared::new(model);
    let fix = |line: &FindingLine| {
        let document = match &snippet {
            Some((_, document)) => Some(*document).filter(|_| line.path == SNIPPET_NAME),
            None => copies_of(model, &context.view.base.join(&line.path))
                .find(|&id| model.document(id).assembly.index() == host),
        }?;
        let at = model.document(document).summary.text.offset(line.line, line.column)?;
        let is_type = line.message.starts_with("The type '") && line.message.contains("' is not defined");
        let cause = declared.fix_at(document, at, is_type)?;
        (project.is_some() || matches!(cause.reason, Reason::OrderInFile | Reason::OpenSystem)).then_some(cause.fix)
    };
    for line in lines.iter_mut().filter(|line| line.id == NOT_DEFINED) {
        line.fix = fix(line);
    }
}
