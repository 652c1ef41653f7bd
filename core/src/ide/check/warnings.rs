//! What becomes of a warning: the project and its `.editorconfig` files may silence it, or make it an error.

use crate::ide::rules::{EditorConfigs, Level, Settings};
use crate::model::index::DocumentId;
use crate::model::{Checked, Doubt, Finding, Gaps, Model, Severity};
use crate::project::Project;

/// Moves the warnings among the findings, each with the severity that the build would give it.
pub fn apply(model: &Model, projects: &[Project], gaps: &[Gaps], configs: &EditorConfigs, checked: &mut Checked) {
    // One file's warnings mostly stand together.
    let mut last: Option<(DocumentId, Settings)> = None;
    for warning in std::mem::take(&mut checked.warnings) {
        let document = model.document(warning.document);
        let project = &projects[document.assembly.index()];
        last.take_if(|(id, _)| *id != warning.document);
        let (_, settings) = last.get_or_insert_with(|| (warning.document, configs.settings_for(&document.path)));
        let Some(mut severity) = severity(project, settings.level_of(warning.id), &warning) else { continue };
        // A package's build files may silence it, and so may its analyzers.
        if severity == Severity::Error && gaps[document.assembly.index()].names.is_some() {
            checked.withheld.push(Finding { severity: Severity::Warning, ..warning });
            continue;
        }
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
fn severity(project: &Project, configured: Option<Level>, warning: &Finding) -> Option<Severity> {
    let id = warning.id;
    let options = &project.options;
    if options.silences(id) {
        return None;
    }
    match configured {
        _ if options.names_as_error(id) => Some(Severity::Error),
        Some(Level::Off) => None,
        Some(Level::At(severity @ (Severity::Info | Severity::Error))) => Some(severity),
        _ if options.treats_as_error(id) => Some(Severity::Error),
        Some(_) => Some(Severity::Warning),
        None => Some(warning.severity),
    }
}
