//! What becomes of a warning: the project, its `.editorconfig` files and `#pragma` may silence it, or make it an error.

use crate::base::HashMap;
use crate::ide::rules::{EditorConfigs, Level};
use crate::lang::csharp::syntax::{WarningPragma, warning_pragmas};
use crate::model::index::DocumentId;
use crate::model::{Checked, Doubt, Finding, Model, Severity};
use crate::project::Project;

/// Moves the warnings among the findings, each with the severity that the build would give it.
pub fn apply(model: &Model, projects: &[Project], configs: &EditorConfigs, checked: &mut Checked) {
    let mut pragmas: HashMap<DocumentId, Vec<WarningPragma>> = HashMap::default();
    for warning in std::mem::take(&mut checked.warnings) {
        let document = model.document(warning.document);
        let project = &projects[document.assembly.index()];
        let pragmas = pragmas.entry(warning.document).or_insert_with(|| warning_pragmas(document.summary.code()));
        let concerns = |pragma: &&WarningPragma| {
            pragma.at <= warning.at
                && (pragma.ids.is_empty() || pragma.ids.iter().any(|id| id.eq_ignore_ascii_case(warning.id)))
        };
        if pragmas.iter().rfind(concerns).is_some_and(|pragma| pragma.disables) {
            continue;
        }
        let Some(mut severity) =
            severity(project, configs.settings_for(&document.path).level_of(warning.id), warning.id)
        else {
            continue;
        };
        if severity == Severity::Error && project.may_change_severities() {
            severity = Severity::Warning;
            checked.doubts.push(Doubt {
                document: warning.document,
                at: warning.at,
                construct: "a warning that is an error unless a rule set or an analyzer silences it",
            });
        }
        checked.findings.push(Finding { severity, ..warning });
    }
}

/// The project's lists come before `.editorconfig`, and that before `TreatWarningsAsErrors`.
fn severity(project: &Project, configured: Option<Level>, id: &str) -> Option<Severity> {
    let options = &project.options;
    if options.silences(id) {
        return None;
    }
    match configured {
        _ if options.names_as_error(id) => Some(Severity::Error),
        Some(Level::Off) => None,
        Some(Level::At(severity @ (Severity::Info | Severity::Error))) => Some(severity),
        _ if options.treats_as_error(id) => Some(Severity::Error),
        _ => Some(Severity::Warning),
    }
}
