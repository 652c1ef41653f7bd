use crate::ide::rules::support::tasks;

use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    async Task Pause() { await Task.Delay(100); }
}";

const GOOD: &str = "class Orders
{
    async Task Pause() { await Task.Delay(100).ConfigureAwait(false); }
}";

pub struct MissingConfigureAwait;

impl Rule for MissingConfigureAwait {
    fn about(&self) -> About {
        About {
            id: "SSC3005",
            name: "missing-configure-await",
            severity: Severity::Info,
            aliases: &["CA2007", "VSTHRD111"],
            applies_to_tests: false,
            summary: "An `await` without `ConfigureAwait`, which in a library resumes on the caller's context.",
            fix: "add .ConfigureAwait(false)",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("await")
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Await && operand(node).is_some_and(|it| !is_call_of(it, &["ConfigureAwait"]))
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        operand(node).filter(|&task| tasks::is_task(body, task))?;
        hit(node, "this await resumes on the captured context")
    }

    fn repair(&self, _: &BoundBody, node: Node) -> Option<Repair> {
        let task = node.last();
        if matches!(task.kind(), NodeKind::Await | NodeKind::Cast | NodeKind::IfNotNull) {
            return None;
        }
        Repair::new("add .ConfigureAwait(false)", vec![TextEdit::insert(task.span().end, ".ConfigureAwait(false)")])
    }
}
