//! The `workspace` toolset.

pub(super) mod graph;
mod health;
mod solutions;
mod status;

use super::arguments::{Parameter, Shape};
use super::paging::{CURSOR, LIMIT};
use super::registry::{Effect, Tool, Toolset};

const PROJECT: Parameter = Parameter::optional("project", Shape::Text, "A project's name or path. Default: all.");

pub fn tools() -> Vec<Tool> {
    let set = Toolset::WORKSPACE;
    vec![
        Tool::of_session(
            set,
            "server_status",
            "Gives the server's state, load progress, warnings and toolsets. Use it when a call is not ready or an answer looks incomplete.",
            &[Parameter::optional("detail", Shape::Flag, "List each warning."), super::call::WORKSPACE],
            status::get,
        ).wanting_host_facts(),
        Tool::of_session(
            set,
            "list_solutions",
            "Lists the solutions within reach, marked open or active. Use it before switch_solution.",
            &[LIMIT, CURSOR],
            solutions::list,
        ),
        Tool::of_session(
            set,
            "switch_solution",
            "Opens a solution, project or folder and makes it active. Use it to change the solution or its build properties.",
            &[
                Parameter::required("path", Shape::Text, "A .sln, .slnx, .slnf, project or folder."),
                Parameter::optional("properties", Shape::Table(&solutions::PROPERTIES), "MSBuild properties."),
                Parameter::optional("keepOpen", Shape::Flag, "Keep the one that was active open too."),
            ],
            solutions::switch,
        ).reopening()
        .with_effect(Effect::Setting),
        Tool::of_session(
            set,
            "close_solution",
            "Closes an open solution. Use it to free its memory.",
            &[Parameter::required("path", Shape::Text, "Its path or name.")],
            solutions::close,
        ).reopening()
        .with_effect(Effect::Setting),
        Tool::new(
            set,
            "get_project_graph",
            "Lists projects with their frameworks, project references and packages. Use it to learn a solution's layers.",
            &[PROJECT, Parameter::optional("format", Shape::Text, "text (default) or mermaid."), LIMIT, CURSOR],
            graph::get,
        ),
        Tool::new(
            set,
            "project_health",
            "Says what each project is missing, with remedies. Use it to judge how far to trust answers, or when many uses are marked ?.",
            &[PROJECT, LIMIT, CURSOR],
            health::get,
        ),
    ]
}
