//! The tools that tell how a solution hangs together.

mod architecture;
mod cycles;
mod dead_code;
mod endpoints;
mod impact;
mod services;
mod spot;

use crate::error::Error;
use crate::ide::references::Search;
use crate::tools::arguments::{Parameter, Shape};
use crate::tools::call::Context;
use crate::tools::paging::{CURSOR, LIMIT};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::scope::{PATH, PROJECT};

pub fn tools() -> Vec<Tool> {
    let set = Toolset::ANALYZE;
    let with_common = |own: &[Parameter]| [own, &[PATH, PROJECT, LIMIT, CURSOR]].concat();
    vec![
        Tool::new(
            set,
            "find_dead_code",
            "Lists types and members with no proved or possible use. Use it to find what can be deleted.",
            &with_common(&[Parameter::optional("includePublic", Shape::Flag, "Add what other assemblies could use.")]),
            dead_code::find,
        ),
        Tool::new(
            set,
            "get_change_impact",
            "Shows the callers, public surface, projects, endpoints and tests that a change reaches. Use it before an edit, or to choose tests after one.",
            &with_common(&[
                Parameter::optional("symbol", Shape::Text, "What changes, as for find_references."),
                Parameter::optional("paths", Shape::List, "Or the files and folders that change."),
            ]),
            impact::get,
        ),
        Tool::new(
            set,
            "detect_circular_dependencies",
            "Finds dependency cycles, with the code behind each step. Use it before splitting a project or a namespace.",
            &with_common(&[Parameter::optional("scope", Shape::Text, "projects, namespaces (default) or types.")]),
            cycles::detect,
        ),
        Tool::new(
            set,
            "get_architecture",
            "Shows namespace clusters, hubs, unusual edges and isolated types. Use it to get your bearings in a solution.",
            &with_common(&[Parameter::optional("format", Shape::Text, "text (default) or mermaid.")]),
            architecture::get,
        ),
        Tool::new(
            set,
            "list_endpoints",
            "Lists ASP.NET Core endpoints with verb, full route, handler and authorization. Use it to find the code behind a URL.",
            &with_common(&[]),
            endpoints::list,
        ),
        Tool::new(
            set,
            "list_services",
            "Lists dependency-injection registrations with lifetime, implementation and consumers. Use it to learn what gets injected.",
            &with_common(&[Parameter::optional("symbol", Shape::Text, "Only this service or implementation.")]),
            services::list,
        ),
    ]
}

fn search<'a>(context: &Context<'a>) -> Search<'a> {
    Search { model: context.model(), bindings: &context.view.snapshot.bindings }
}

/// The value of an argument with fixed choices, of which the first is the default.
fn choice(context: &Context, name: &str, choices: &[&'static str]) -> Result<&'static str, Error> {
    let text = context.arguments.given(name).map_or(choices[0], str::trim);
    let unknown =
        || Error::invalid(format!("{name} has the unknown value \"{text}\""), format!("use {}", choices.join(", ")));
    choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(text)).ok_or_else(unknown)
}

/// The first few, and how many more there are.
fn abridged(names: &[String], most: usize) -> String {
    let rest = (names.len() > most).then(|| format!(" and {} more", names.len() - most));
    names[..names.len().min(most)].join(", ") + &rest.unwrap_or_default()
}

fn namespace_name(name: &str) -> String {
    if name.is_empty() { "(global)" } else { name }.to_owned()
}
