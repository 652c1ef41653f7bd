//! What a project tells its compiler, beyond sources, symbols and references.

use serde::Serialize;

use super::msbuild::Evaluated;

/// Each field is the MSBuild property of its name, as the SDK leaves it. Text is empty where nothing sets it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CompilerOptions {
    pub assembly_name: String,
    pub root_namespace: String,
    /// In lower case: `library`, `exe`, `winexe` or `module`.
    pub output_type: String,
    pub startup_object: String,
    /// In lower case, such as `12.0` or `latest`.
    pub lang_version: String,
    /// In lower case: `enable`, `disable`, `warnings` or `annotations`.
    pub nullable: String,
    pub allow_unsafe_blocks: bool,
    pub check_for_overflow_underflow: bool,
    pub optimize: bool,
    /// Whether documentation comments are checked and written.
    pub generate_documentation_file: bool,
    pub warning_level: String,
    pub treat_warnings_as_errors: bool,
    pub no_warn: Vec<String>,
    pub warnings_as_errors: Vec<String>,
    pub warnings_not_as_errors: Vec<String>,
}

impl CompilerOptions {
    pub fn silences(&self, warning: &str) -> bool {
        self.warning_level == "0" || is_listed(&self.no_warn, warning)
    }

    pub fn names_as_error(&self, warning: &str) -> bool {
        is_listed(&self.warnings_as_errors, warning) && !is_listed(&self.warnings_not_as_errors, warning)
    }

    /// `warning` is an id such as `CS0109`.
    pub fn treats_as_error(&self, warning: &str) -> bool {
        let is_raised = self.treat_warnings_as_errors || self.names_as_error(warning);
        is_raised && !self.silences(warning) && !is_listed(&self.warnings_not_as_errors, warning)
    }

    pub(super) fn of(evaluated: &Evaluated) -> CompilerOptions {
        let keyword = |name: &str| evaluated.property(name).to_ascii_lowercase();
        CompilerOptions {
            assembly_name: evaluated.property("AssemblyName"),
            root_namespace: evaluated.property("RootNamespace"),
            output_type: keyword("OutputType"),
            startup_object: evaluated.property("StartupObject"),
            lang_version: keyword("LangVersion"),
            nullable: keyword("Nullable"),
            allow_unsafe_blocks: evaluated.is_true("AllowUnsafeBlocks"),
            check_for_overflow_underflow: evaluated.is_true("CheckForOverflowUnderflow"),
            optimize: evaluated.is_true("Optimize"),
            generate_documentation_file: !evaluated.property("DocumentationFile").is_empty(),
            warning_level: evaluated.property("WarningLevel"),
            treat_warnings_as_errors: evaluated.is_true("TreatWarningsAsErrors"),
            no_warn: warning_ids(&evaluated.property("NoWarn")),
            warnings_as_errors: warning_ids(&evaluated.property("WarningsAsErrors")),
            warnings_not_as_errors: warning_ids(&evaluated.property("WarningsNotAsErrors")),
        }
    }
}

/// Both `CS0109` and `109` name that warning, and `nullable` names all those about null.
fn is_listed(ids: &[String], warning: &str) -> bool {
    let number = |id: &str| id.trim_start_matches(['C', 'S', 'c', 's']).parse::<u32>().ok();
    let is_about_null = matches!(number(warning), Some(8597..=8655));
    ids.iter().any(|id| {
        id == warning
            || number(id).is_some() && number(id) == number(warning)
            || is_about_null && id.eq_ignore_ascii_case("nullable")
    })
}

/// Sorted, and each once.
fn warning_ids(list: &str) -> Vec<String> {
    let ids = list.split(|c: char| matches!(c, ';' | ',') || c.is_whitespace());
    let mut ids: Vec<String> = ids.filter(|id| !id.is_empty()).map(str::to_owned).collect();
    ids.sort();
    ids.dedup();
    ids
}
