//! `extract_interface`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{refactor, ty};
use super::report::StepReport;
use super::shared::{Expected, destination};
use crate::error::{Error, Halt};
use crate::ide::edit::copies_of;
use crate::ide::edit::refactor::extract_interface::{self, Request};
use crate::ide::edit::rename::is_identifier;
use crate::tools::arguments::{filled, given, items};
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "extract_interface", run).with_effect(Effect::Step)
}

/// Stages an interface with the public members of a class or struct, which then implements it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol: Selector,
    /// Of the interface.
    name: String,
    /// The names of the members to take. By default, all public ones.
    #[serde(default)]
    members: Vec<String>,
    /// A new C# file, or the type's own. By default, a new one beside that.
    to_file: Option<String>,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let (id, place) = ty(context, &arguments.symbol, &arguments.expected)?;
        let model = context.model();
        let own = &model.document(place.part.document).path;
        let name = filled("name", &arguments.name)?.trim();
        let beside = own.folder().child(&format!("{}.cs", name.trim_start_matches('@')));
        // A nested type's interface is its neighbour.
        let file = match given(&arguments.to_file) {
            _ if model.index.ty(id).parent.is_some() || !is_identifier(name.trim_start_matches('@')) => None,
            given => Some(destination(context, "toFile", given.unwrap_or(beside.as_str()))?).filter(|path| path != own),
        };
        if let Some(path) = &file
            && (!path.has_extension(&["cs"]) || copies_of(model, path).next().is_some())
        {
            let cause = format!("{} exists, or is no C# file", path.relative_to(&context.view.base));
            return Err(Error::invalid(cause, "pass a new .cs file as toFile").into());
        }
        refactor(context, builds, false, &|refactoring| {
            let request = Request { place, name, members: items(&arguments.members).collect(), file: file.clone() };
            extract_interface::plan(refactoring, request)
        })
    })
}
