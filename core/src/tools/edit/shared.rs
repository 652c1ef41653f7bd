//! The arguments that several tools of `edit` have in common.

use schemars::JsonSchema;
use serde::Deserialize;

use super::stage;
use crate::base::FilePath;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::target::{self, NoTarget, PartialType, Target};
use crate::ide::{self, Scope, Selection};
use crate::lang::csharp::is_csharp;
use crate::model::index::DocumentId;
use crate::tools::arguments::{filled, given};
use crate::tools::call::Context;
use crate::tools::selector::{Selector, without_comment};
use crate::tools::unloaded;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Expected {
    /// The snapshot that you last saw; refused if the code has changed since. Required with a position.
    expected_snapshot: Option<String>,
}

impl Expected {
    pub fn is_given(&self) -> bool {
        given(&self.expected_snapshot).is_some()
    }

    /// For a call that names a position.
    pub fn require(&self) -> Result<(), Error> {
        if self.is_given() {
            return Ok(());
        }
        let next = "pass the snapshot line of the answer that gave you the position";
        Err(Error::invalid("a position needs expectedSnapshot, since it holds only for one text", next))
    }

    pub fn check(&self, context: &Context) -> Result<(), Error> {
        let Some(given) = given(&self.expected_snapshot) else { return Ok(()) };
        // The whole line of an answer will do.
        let given = given.trim().trim_start_matches("snapshot :").trim();
        let token = context.snapshot().token();
        if given == token {
            return Ok(());
        }
        let cause = format!("expectedSnapshot is {given}, but the code has changed, and is now at snapshot {token}");
        let next = "look up the symbol or the position again, and pass the snapshot of that answer";
        Err(Error::new(ErrorCode::StaleSnapshot, cause, next))
    }
}

/// What `symbol` selects. A position is accepted only together with the snapshot that it came from.
pub fn selected(context: &Context, symbol: &Selector, expected: &Expected) -> Result<Selection, Error> {
    let selected = symbol.select(context)?;
    let is_position = ide::is_position(without_comment(symbol.text()?)) || selected.local.is_some();
    if is_position {
        expected.require()?;
    }
    Ok(selected)
}

/// The one declaration that `symbol` means.
pub fn target(
    context: &Context,
    symbol: &Selector,
    expected: &Expected,
    partial: PartialType,
) -> Result<Target, Error> {
    let selected = selected(context, symbol, expected)?;
    let text = without_comment(symbol.text()?);
    target::find(context.view, text, &selected, partial).map_err(|reason| match reason {
        NoTarget::OtherLanguage(language) => {
            Error::invalid(format!("{text} is {}, and {} edits only C#", language.name, context.tool), "use edit_file")
        }
        NoTarget::NotDeclared => Error::invalid(
            format!("{text} is not a type or a member with a declaration of its own in the solution"),
            "name the declaration around it, or use edit_file",
        ),
        NoTarget::Several(targets) => {
            let mut cause = format!("{text} has {} declarations:", targets.len());
            for target in targets {
                let signature = context.describer().brief(target.symbol).signature;
                cause += &format!("\n{}  // {signature}", target.position(context.view));
            }
            let next = format!("pass one of these positions, with expectedSnapshot {}", context.snapshot().token());
            Error::new(ErrorCode::Ambiguous, cause, next)
        }
    })
}

/// Where the argument `name` says that a file is to be, if one may be written there.
pub fn destination(context: &mut Context, name: &str, given: &str) -> Result<FilePath, Halt> {
    let path = context.view.path_of(filled(name, given)?.trim());
    let root = context.staging.require()?.root;
    match stage::writable(context, &root, &path)? {
        Some(found) => Ok(found.path),
        None => stage::new_path(context, &path),
    }
}

/// The C# files of a scope, under every framework, in the order of their paths. There is at least one.
pub fn csharp_documents(context: &Context, scope: &Scope) -> Result<Vec<DocumentId>, Error> {
    let mut documents = scope.documents_of_all_frameworks(context.snapshot());
    documents.retain(|&id| is_csharp(&context.model().document(id).summary));
    if documents.is_empty() {
        let next = "pass a C# file that a project compiles, a folder of them, or a project";
        let none = Error::new(ErrorCode::NotFound, "there is no C# file there", next);
        return Err(unloaded::under(context.view, scope.under.as_ref()).unwrap_or(none));
    }
    Ok(documents)
}
