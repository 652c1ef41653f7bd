//! The compilers that a host offers under `--trust`, as `ide` takes them.

use super::call::Context;
use crate::ide::check::BuildInputs;
use crate::ide::consult::{self, Server};
use crate::ide::position::Local;
use crate::ide::references::Reference;
use crate::model::Symbol;
use crate::model::index::Document;

pub fn build_inputs<'a>(context: &Context<'a>) -> BuildInputs<'a> {
    BuildInputs { properties: &context.workspace.config.settings.properties, revision: context.staging.revision() }
}

/// `None` in a host that has no language server.
pub fn server<'a>(context: &Context<'a>) -> Option<Server<'a>> {
    Some(Server { host: context.language_server()?, inputs: build_inputs(context) })
}

pub fn settle(
    context: &Context,
    symbols: &[Symbol],
    local: Option<&Local>,
    is_wanted: &dyn Fn(&Document) -> bool,
    found: &mut Vec<Reference>,
) -> Vec<String> {
    let Some(server) = server(context) else { return Vec::new() };
    consult::settle(&context.view.snapshot, &server, symbols, local, is_wanted, found)
}
