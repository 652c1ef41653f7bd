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

    fn repair(&self, body: &BoundBody, node: Node) -> Option<Repair> {
        let clause = surroundings(node).find(|it| it.kind() == NodeKind::Catch)?;
        let declaration = clause.child_of_kind(NodeKind::CatchDeclaration)?;
        let caught = declaration.child(Role::Name)?;
        let mut edits = Vec::new();
        for throw in own_nodes(clause).filter(|it| self.suspects(*it) && it.is_statement()) {
            let is_of_clause = surroundings(throw).find(|it| it.kind() == NodeKind::Catch) == Some(clause);
            if is_of_clause && self.judge(body, throw).is_some() {
                edits.push(removal_of(throw.last()));
            }
        }
        if !node.is_statement() {
            return None;
        }
        // A variable that nothing reads any more would be a warning.
        let reads = body.uses.iter().filter(|it| it.target == Target::Local(caught.start()) && it.at != caught.start());
        if reads.count() == edits.len() {
            edits.push(removal_of(caught));
        }
        Repair::new("write throw; alone", edits)
    }
}

/// With the blanks before it.
fn removal_of(node: Node) -> TextEdit {
    let start = node.source()[..node.start() as usize].trim_end_matches([' ', '\t']).len() as u32;
    TextEdit::new(Span::new(start, node.span().end), "")
}
