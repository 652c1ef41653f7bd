use crate::ide::rules::support::prelude::*;
use crate::model::{Target, UseKind};

const BAD: &str = "class Orders
{
    void Clean(string path)
    {
        try { File.Delete(path); } catch (Exception) { }
    }
}";

const GOOD: &str = "class Orders
{
    void Clean(string path)
    {
        try { File.Delete(path); } catch (IOException) { }
    }
}";

pub struct SwallowedException;

impl Rule for SwallowedException {
    fn about(&self) -> About {
        About {
            id: "SSC1004",
            name: "swallowed-exception",
            severity: Severity::Warning,
            aliases: &["CA1031", "RCS1075", "S2486"],
            applies_to_tests: true,
            summary: "A `catch` of every exception that calls nothing, throws nothing, ignores the exception and has no comment.",
            fix: "catch only what you expect, or log the exception",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("catch")
    }

    fn suspects(&self, node: Node) -> bool {
        let reacts = |it: Node| matches!(it.kind(), NodeKind::Throw | NodeKind::Call | NodeKind::CatchFilter);
        node.kind() == NodeKind::Catch
            && !node.descendants().any(reacts)
            && !["//", "/*"].iter().any(|comment| node.text().contains(comment))
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        // Turning failure into a result is the job of a method such as `TryParse`.
        if function_of(node).is_some_and(|function| name(function).starts_with("Try")) {
            return None;
        }
        if let Some(caught) = node.children().find(|it| it.kind() == NodeKind::CatchDeclaration) {
            let variable = Target::Local(caught.part(Role::Name).start());
            let is_used = body.uses.iter().any(|found| found.target == variable && found.kind != UseKind::Declaration);
            if is_used || !is_type(body.model, &body.type_of(caught.child(Role::Type)?), &["System.Exception"]) {
                return None;
            }
        }
        hit(node, "every exception is caught here, and lost")
    }
}
