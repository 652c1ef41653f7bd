use crate::ide::rules::support::locals;

use crate::ide::rules::support::prelude::*;

const BAD: &str = r#"using System.Text.RegularExpressions;

class Orders
{
    bool IsCode(string text) => new Regex("^[A-Z]+$").IsMatch(text);
}"#;

const GOOD: &str = r#"using System.Text.RegularExpressions;

class Orders
{
    static readonly Regex Code = new("^[A-Z]+$");
    bool IsCode(string text) => Code.IsMatch(text);
}"#;

pub struct RegexPerCall;

impl Rule for RegexPerCall {
    fn about(&self) -> About {
        About {
            id: "SSC1013",
            name: "regex-per-call",
            severity: Severity::Warning,
            aliases: &[],
            applies_to_tests: false,
            summary: "A `Regex` with a constant pattern that is built anew on each call.",
            fix: "keep it in a static readonly field, or use [GeneratedRegex]",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("Regex") && unit.has("new")
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::New
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let is_regex = is_type(body.model, &body.type_of(node), &["System.Text.RegularExpressions.Regex"]);
        if !is_regex || body.constant(argument_values(node).next()?).is_none() || !runs_on_each_call(body, node) {
            return None;
        }
        let is_property = |it: Node| it.kind() == NodeKind::Arrow && function_of(it).is_none();
        if !locals::is_short_lived(body, node) && !consumer(node).is_some_and(is_property) {
            return None;
        }
        hit(node, "each call parses this constant pattern again")
    }
}
