//! What a shared framework's generators declare for every application, whatever its code says.

use std::sync::{Arc, OnceLock};

use crate::base::SourceText;
use crate::lang::csharp;
use crate::model::index::Document;
use crate::model::summary::Summary;
use crate::project::Project;

/// `output` is what the last build generated, as far as it is in use.
pub fn documents(project: &Project, sources: &[&Document], output: &[Document]) -> Vec<Document> {
    let mut implied = Vec::new();
    let (Some(setup), Some(first)) = (&project.generators, sources.first()) else { return implied };
    let mut add = |name: &str, parsed: &OnceLock<Arc<Summary>>, code: &str| {
        let summary = parsed.get_or_init(|| csharp::summarize(SourceText::new(code.to_owned()).into(), &[]).into());
        let path = project.path.child(name);
        implied.push(Document { path, assembly: first.assembly, summary: summary.clone(), is_generated: true });
    };
    let version = project.framework.as_deref().and_then(|it| it.strip_prefix("net")?.split_once('.')?.0.parse().ok());

    // ASP.NET Core makes the `Program` of top-level statements public, so that tests can name it.
    if setup.is_web && version >= Some(10u32) && has_only_implicit_program(sources) {
        static PROGRAM: OnceLock<Arc<Summary>> = OnceLock::new();
        add("Program.g.cs", &PROGRAM, "public partial class Program { }\n");
    }

    // Windows Forms puts it into the namespace of its caller, who sees the global one as well.
    if setup.is_windows_forms && version >= Some(6) {
        static CONFIGURATION: OnceLock<Arc<Summary>> = OnceLock::new();
        let mut types = sources.iter().copied().chain(output).flat_map(|document| &document.summary.types);
        if types.all(|ty| ty.decl.name != "ApplicationConfiguration") {
            let code = "static partial class ApplicationConfiguration { public static void Initialize() { } }\n";
            add("ApplicationConfiguration.g.cs", &CONFIGURATION, code);
        }
    }
    implied
}

fn has_only_implicit_program(sources: &[&Document]) -> bool {
    let mut written = sources.iter().filter(|it| !it.is_generated).flat_map(|it| &it.summary.types);
    sources.iter().any(|document| document.summary.statements.is_some())
        && !written.any(|ty| ty.decl.name == "Program" && ty.namespace == 0 && !ty.is_derived)
}
