use crate::base::HashSet;
use crate::ide::rules::support::prelude::*;
use crate::lang::csharp::syntax;
use crate::model::summary::Summary;

const BAD: &str = "#pragma warning disable CS0169
class Orders { int count; }";

const GOOD: &str = "#pragma warning disable CS0169
class Orders { int count; }
#pragma warning restore CS0169";

pub struct UnrestoredPragma;

impl Rule for UnrestoredPragma {
    fn about(&self) -> About {
        About {
            id: "SSC1007",
            name: "unrestored-pragma",
            severity: Severity::Info,
            aliases: &[],
            applies_to_tests: true,
            summary: "A `#pragma warning disable` that is never restored, so it also hides the warnings of code added later.",
            fix: "add #pragma warning restore after the code that needs it, or set the severity in .editorconfig",
            bad: BAD,
            good: GOOD,
        }
    }

    fn judge_file(&self, file: &Summary) -> Vec<Hit> {
        let mut hits = Vec::new();
        let mut restored = HashSet::default();
        for pragma in syntax::warning_pragmas(file.code()).into_iter().rev() {
            if !pragma.disables && pragma.ids.is_empty() {
                break;
            }
            if !pragma.disables {
                restored.extend(pragma.ids.iter().map(|id| id.to_ascii_uppercase()));
                continue;
            }
            let open: Vec<&str> = pragma
                .ids
                .iter()
                .map(String::as_str)
                .filter(|id| !restored.contains(&id.to_ascii_uppercase()))
                .collect();
            let what = if pragma.ids.is_empty() { "every warning".to_owned() } else { open.join(", ") };
            if !what.is_empty() {
                hits.push(Hit { at: pragma.at, message: format!("the rest of the file has {what} disabled") });
            }
        }
        hits
    }
}
