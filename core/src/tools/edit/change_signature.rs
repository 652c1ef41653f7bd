//! `change_signature`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{Force, member, refactor_uses};
use super::report::StepReport;
use super::shared::{Expected, selected};
use crate::error::{Error, Halt};
use crate::ide::edit::refactor::change_signature::{self, Request};
use crate::model::{MemberId, Role, Symbol};
use crate::tools::arguments::items;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "change_signature", run).with_effect(Effect::Step)
}

/// Stages new, removed or reordered parameters of a method, constructor or indexer, with its overrides, implementations,
/// callers and documentation.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol: Selector,
    /// The whole new list: the name of each parameter that stays, or the declaration of a new one, as in `int tries = 3`.
    parameters: Vec<String>,
    /// What calls pass to new parameters, each as `name: expression`. One with a default needs none.
    #[serde(default)]
    values: Vec<String>,
    #[serde(flatten)]
    force: Force,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let member = callable(context, &arguments)?;
        let request = Request {
            member,
            parameters: items(&arguments.parameters).collect(),
            values: items(&arguments.values).collect(),
        };
        refactor_uses(context, builds, Symbol::Member(member), &arguments.force, &|refactoring| {
            change_signature::plan(refactoring, &request)
        })
    })
}

/// A primary constructor has no declaration of its own, so its type may stand for it. A partial method has two.
fn callable(context: &Context, arguments: &Arguments) -> Result<MemberId, Error> {
    let model = context.model();
    let is_primary = |&id: &MemberId| model.role(id) == Some(Role::PrimaryConstructor);
    let special = match selected(context, &arguments.symbol, &arguments.expected)?.symbols[..] {
        [Symbol::Type(id), ..] => model.members_of(id).find(is_primary),
        [Symbol::Member(id)] if is_primary(&id) || model.modifiers(id).contains(crate::decl::Modifiers::PARTIAL) => {
            Some(id)
        }
        _ => None,
    };
    special.map_or_else(|| member(context, &arguments.symbol, &arguments.expected), Ok)
}
