//! The parts of the Debug Adapter Protocol that we read. What an adapter leaves out takes its default.

use serde::Deserialize;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Source {
    pub path: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub id: i64,
    pub name: String,
    pub source: Source,
    pub line: u32,
    pub column: u32,
}

impl Frame {
    /// `None` for code without symbols, and for a language's runtime library, whose symbols name files that nobody has.
    pub fn path(&self) -> Option<&str> {
        let mut prefixes = crate::compiler::dialect::ALL.iter().flat_map(|dialect| dialect.runtime_prefixes());
        let is_library = prefixes.any(|prefix| self.name.starts_with(prefix));
        self.source.path.as_deref().filter(|path| !path.is_empty() && self.line > 0 && !is_library)
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Thread {
    pub id: i64,
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scope {
    pub name: String,
    pub variables_reference: i64,
    pub expensive: bool,
}

/// Also the result of an evaluation.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Variable {
    pub name: String,
    #[serde(alias = "result")]
    pub value: String,
    pub r#type: Option<String>,
    /// 0 if it has no children.
    pub variables_reference: i64,
    pub named_variables: Option<usize>,
}

/// What the adapter has made of a breakpoint.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Binding {
    pub id: Option<i64>,
    pub verified: bool,
    pub message: Option<String>,
    pub source: Source,
    /// 0 for a function's.
    pub line: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Stopped {
    pub reason: String,
    pub thread_id: i64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Exception {
    pub exception_id: String,
    pub description: String,
    /// `always` at a throw, else `userUnhandled` or `unhandled`.
    pub break_mode: String,
    pub details: ExceptionDetails,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ExceptionDetails {
    pub full_type_name: Option<String>,
    pub message: Option<String>,
    pub stack_trace: String,
    pub inner_exception: Vec<ExceptionDetails>,
}

impl Exception {
    pub fn summary(&self) -> String {
        let details = &self.details;
        let name = details.full_type_name.as_ref().unwrap_or(&self.exception_id);
        format!("{name}: {}", details.message.as_ref().unwrap_or(&self.description))
    }

    /// Whether an `await` throws what was thrown before.
    pub fn is_rethrown(&self) -> bool {
        self.details.stack_trace.trim_end().ends_with("ExceptionDispatchInfo.Throw()")
    }
}
