//! The compilers that a host offers under `--trust`, as `ide` takes them.

use super::call::Context;
use crate::ide::check::BuildInputs;
use crate::ide::consult::Server;

pub fn build_inputs<'a>(context: &Context<'a>) -> BuildInputs<'a> {
    BuildInputs { properties: &context.workspace.config.settings.properties, revision: context.staging.revision() }
}

/// `None` in a host that has no language server.
pub fn server<'a>(context: &Context<'a>) -> Option<Server<'a>> {
    Some(Server { host: context.language_server()?, inputs: build_inputs(context) })
}
