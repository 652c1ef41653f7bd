//! The `analyze` toolset.

mod lint;

mod measures;

mod structure;

use super::registry::Tool;

pub fn tools() -> Vec<Tool> {
    [lint::tools(), structure::tools(), measures::tools()].into_iter().flatten().collect()
}
