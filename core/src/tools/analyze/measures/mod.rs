use crate::tools::registry::Tool;

pub fn tools() -> Vec<Tool> {
    Vec::new()
}
