//! `format_code`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::report::StepReport;
use super::shared::{Expected, csharp_documents};
use crate::compiler::Fixers;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::check::BuildInputs;
use crate::ide::edit::Plan;
use crate::ide::edit::sdk_format::Formatter;
use crate::tools::arguments::{given, items, one_of};
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::scope::ScopeArguments;

const FIXERS: [(&str, Fixers); 4] = [
    ("whitespace", Fixers::Whitespace),
    ("style", Fixers::Style),
    ("analyzers", Fixers::Analyzers),
    ("all", Fixers::All),
];

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "format_code", run).with_effect(Effect::Step).building()
}

/// Stages what the SDK's dotnet format makes of C#: layout, code style and analyzers' fixes, as .editorconfig asks. Needs
/// --trust. Use it before a commit.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    scope: ScopeArguments,
    /// whitespace (default), style, analyzers or all.
    fixes: Option<String>,
    /// Fix only these, such as IDE0005 or CA1822.
    #[serde(default)]
    ids: Vec<String>,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    let ids: Vec<String> =
        items(&arguments.ids).map(str::trim).filter(|id| !id.is_empty()).map(str::to_owned).collect();
    if let Some(id) = ids.iter().find(|id| !id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')) {
        return Err(
            Error::invalid(format!("\"{id}\" is not the id of a diagnostic"), "pass ids such as IDE0005").into()
        );
    }
    let fixers = match given(&arguments.fixes) {
        Some(word) => one_of("fixes", word, &FIXERS)?,
        None if ids.is_empty() => Fixers::Whitespace,
        None if ids.iter().all(|id| id.starts_with("IDE")) => Fixers::Style,
        None if ids.iter().any(|id| id.starts_with("IDE")) => Fixers::All,
        None => Fixers::Analyzers,
    };
    if fixers == Fixers::Whitespace && !ids.is_empty() {
        return Err(Error::invalid("whitespace has no ids", "leave out fixes or ids").into());
    }
    // No WebAssembly host has one. Saying so here keeps all that needs it out of the module.
    let Some(host) = context.formatter.filter(|_| cfg!(not(target_family = "wasm"))) else {
        let cause = "dotnet format runs the repository's build logic and analyzers, so it needs --trust";
        let next = "start the native server with --trust, or call fix_all and organize_usings";
        return Err(Error::new(ErrorCode::Unavailable, cause, next).into());
    };
    mutate(context, &arguments.expected, |context, _| {
        let scope = arguments.scope.read(context)?;
        let documents = csharp_documents(context, &scope)?;
        let properties = &context.workspace.config.settings.properties;
        let inputs = BuildInputs { properties, revision: context.staging.revision() };
        let changes = Formatter { host, inputs, fixers, ids: ids.clone() }.changes(context.snapshot(), documents)?;
        Ok(Plan { title: "dotnet format".to_owned(), changes, ..Plan::default() })
    })
}
