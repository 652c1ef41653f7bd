//! `find_dead_code`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Halt;
use crate::ide::conventions::Application;
use crate::ide::structure::DeadCodeOptions;
use crate::ide::{self, Brief};
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::paging::Page;
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::abridged;
use crate::tools::scope::ScopeArguments;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "find_dead_code", run).paged()
}

/// Lists types and members with no proved or possible use. Use it to find what can be deleted.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// Add what other assemblies could use.
    #[serde(default)]
    include_public: bool,
    #[serde(flatten)]
    scope: ScopeArguments,
}

const FRIENDS_SHOWN: usize = 5;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<Brief>, Halt> {
    let scope = arguments.scope.read(context)?;
    let options = DeadCodeOptions { includes_public: arguments.include_public };
    let assets = context.assets(None)?;

    let found = ide::dead_code(&Application::new(context.snapshot(), &assets), &scope, &options);

    let describer = context.describer();
    let mut page = Page::new(context, "symbols", &found.symbols, |&symbol| describer.brief(symbol))?;
    page.notes.extend(notes::left_out(context.tool, &found.left_out));
    page.notes.extend(notes::unread_assets(describer.base, &assets));
    if !found.absent_friends.is_empty() {
        let friends = abridged(&found.absent_friends, FRIENDS_SHOWN);
        page.notes.push(format!("... [not loaded, but allowed to use what is internal: {friends}]"));
    }
    Ok(page)
}
