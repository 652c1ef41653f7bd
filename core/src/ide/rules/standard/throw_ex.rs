use crate::ide::rules::support::prelude::*;
use crate::model::{Target, UseKind};

const BAD: &str = "class Orders
{
    void Run(Action work)
    {
        try { work(); } catch (IOException ex) { throw ex; }
    }
}";

const GOOD: &str = "class Orders
{
    void Run(Action work)
    {
        try { work(); } catch (IOException) { throw; }
    }
}";

pub struct ThrowEx;

impl Rule for ThrowEx {
    fn about(&self) -> About {
        About {
            id: "SSC1005",
            name: "throw-ex",
            severity: Severity::Warning,
            aliases: &["CA2200", "S3445"],
            applies_to_tests: true,
            summary: "Throwing the caught exception by its name, which resets its stack trace.",
            fix: "write throw; alone",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("catch") && unit.has("throw")
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Throw && operand(node).is_some_and(|it| it.kind() == NodeKind::Identifier)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let clause = surroundings(node).find(|it| it.kind() == NodeKind::Catch)?;
        let caught = clause.children().find(|it| it.kind() == NodeKind::CatchDeclaration)?.child(Role::Name)?;
        let variable = Target::Local(caught.span().start);
        let is_replaced = body.uses.iter().any(|found| found.target == variable && found.kind == UseKind::Write);
        if is_replaced || body.local(operand(node)?) != Some(caught.span().start) {
            return None;
        }
        hit(node, format!("throwing {} again resets its stack trace", caught.text()))
    }
}
