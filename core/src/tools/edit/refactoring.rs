//! What the tools of all refactorings share: the builds, the code style, and `force`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::Builds;
use super::shared::{Expected, target};
use crate::error::{Error, Halt};
use crate::ide::edit::Plan;
use crate::ide::edit::refactor::Refactoring;
use crate::ide::edit::target::{PartialType, Target};
use crate::ide::lint::editorconfigs;
use crate::model::index::{DocumentId, TypeId};
use crate::model::{MemberId, Place, Symbol};
use crate::tools::call::Context;
use crate::tools::selector::Selector;

#[derive(Deserialize, JsonSchema)]
pub struct Force {
    /// Go on despite the doubts that a refusal listed. A new error is refused all the same.
    #[serde(default)]
    pub force: bool,
}

pub fn refactor(
    context: &mut Context,
    builds: &mut Builds,
    is_forced: bool,
    plan: &dyn Fn(Refactoring) -> Result<Plan, Error>,
) -> Result<Plan, Halt> {
    // The settings can be taken only once, so all else has to be there by then.
    builds.all(context, |_| Ok(()))?;
    let documents = Vec::from_iter((0..context.model().documents.len()).map(DocumentId::new));
    let configs = editorconfigs::read(context.snapshot(), context.vfs, &documents)?.configs;
    builds.all(context, |solution| plan(Refactoring { solution, configs: &configs, is_forced }))
}

/// For one that has to reach every use of a symbol.
pub fn refactor_uses(
    context: &mut Context,
    builds: &mut Builds,
    symbol: Symbol,
    force: &Force,
    plan: &dyn Fn(Refactoring) -> Result<Plan, Error>,
) -> Result<Plan, Halt> {
    refactor(context, builds, force.force, &|refactoring| refactoring.with_dormant_code(symbol, plan))
}

pub fn member(context: &Context, symbol: &Selector, expected: &Expected) -> Result<MemberId, Error> {
    let target = target(context, symbol, expected, PartialType::TakeFirstPart)?;
    target.symbol.member().ok_or_else(|| Error::invalid("symbol is not a member", "name a member"))
}

/// With its first part, unless a position points at another.
pub fn ty(context: &Context, symbol: &Selector, expected: &Expected) -> Result<(TypeId, Place), Error> {
    match target(context, symbol, expected, PartialType::TakeFirstPart)? {
        Target { symbol: Symbol::Type(id), place } => Ok((id, place)),
        _ => Err(Error::invalid(format!("{} is not a type", symbol.text()?), "name a type")),
    }
}
