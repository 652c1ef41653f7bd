//! The `analyze` toolset.

mod analyze_async;
mod analyze_flow;
mod compare_api;
mod dependency;
mod detect_antipatterns;
mod detect_circular_dependencies;
mod detect_duplicates;
mod find_dead_code;
mod find_pattern;
mod get_architecture;
mod get_change_impact;
mod get_complexity_metrics;
pub mod get_error_details;
mod get_library_source;
mod list_endpoints;
mod list_members;
mod list_services;
mod resolve_stack_trace;
mod review_change;
mod trace_exceptions;
mod trace_flow;

use super::registry::Tool;

pub fn tools() -> Vec<Tool> {
    vec![
        detect_antipatterns::tool(),
        analyze_async::tool(),
        find_dead_code::tool(),
        get_change_impact::tool(),
        review_change::tool(),
        detect_circular_dependencies::tool(),
        get_architecture::tool(),
        list_endpoints::tool(),
        list_services::tool(),
        list_members::tool(),
        get_library_source::tool(),
        compare_api::tool(),
        get_complexity_metrics::tool(),
        detect_duplicates::tool(),
        find_pattern::tool(),
        analyze_flow::tool(),
        trace_flow::tool(),
        resolve_stack_trace::tool(),
        trace_exceptions::tool(),
        get_error_details::tool(),
    ]
}
