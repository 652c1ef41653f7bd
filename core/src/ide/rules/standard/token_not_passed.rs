use crate::ide::rules::support::tokens;

use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    Task Pause(CancellationToken token) => Task.Delay(100);
}";

const GOOD: &str = "class Orders
{
    Task Pause(CancellationToken token) => Task.Delay(100, token);
}";

pub struct TokenNotPassed;

impl Rule for TokenNotPassed {
    fn about(&self) -> About {
        About {
            id: "SSC1008",
            name: "token-not-passed",
            severity: Severity::Warning,
            aliases: &["CA2016", "MA0040"],
            applies_to_tests: true,
            summary: "A call that could take the `CancellationToken` of the method around it, and gets none.",
            fix: "pass the token, or CancellationToken.None if the call must finish",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("CancellationToken")
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Call
            && token_of(node).is_some_and(|token| argument_values(node).all(|it| it.text() != name(token)))
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let token = token_of(node)?;
        // Cleaning up, and work that is started and left, must outlast a cancellation.
        let must_finish = surroundings(node).any(|it| {
            matches!(it.kind(), NodeKind::Catch | NodeKind::Finally)
                || it.kind() == NodeKind::Assignment && it.child(Role::Left).is_some_and(|left| left.text() == "_")
        });
        if must_finish
            || !tokens::is_token(body.model, &body.type_of(token.child(Role::Name)?))
            || !tokens::omits_token(body, node)
        {
            return None;
        }
        hit(node, format!("{} is not passed to {}", name(token), name(node)))
    }

    fn repair(&self, body: &BoundBody, node: Node) -> Option<Repair> {
        let token = name(token_of(node)?);
        let argument = tokens::argument_for(body, node, token)?;
        let edit = match arguments(node).last() {
            Some(last) => TextEdit::insert(last.span().end, format!(", {argument}")),
            None => TextEdit::insert(node.child(Role::Arguments)?.start() + 1, argument),
        };
        Repair::new(format!("pass {token}"), vec![edit])
    }
}

/// The parameter of the function around a call that is written as a token.
fn token_of(call: Node) -> Option<Node> {
    parameters(function_of(call)?).find(|it| it.child(Role::Type).is_some_and(|ty| name(ty) == "CancellationToken"))
}
