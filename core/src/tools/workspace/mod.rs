//! The `workspace` toolset.

mod close_solution;
mod get_project_graph;
mod list_solutions;
mod project_health;
mod server_status;
mod switch_solution;

use super::registry::Tool;

pub fn tools() -> Vec<Tool> {
    vec![
        server_status::tool(),
        list_solutions::tool(),
        switch_solution::tool(),
        close_solution::tool(),
        get_project_graph::tool(),
        project_health::tool(),
    ]
}
