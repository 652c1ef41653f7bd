use crate::decl::Primitive;
use crate::ide::rules::glance::words;
use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    async void Save() { await Task.Yield(); }
}";

const GOOD: &str = "class Orders
{
    async Task Save() { await Task.Yield(); }
    async void OnClick(object sender, EventArgs e) { await Task.Yield(); }
}";

pub struct AsyncVoid;

impl Rule for AsyncVoid {
    fn about(&self) -> About {
        About {
            id: "SSC1001",
            name: "async-void",
            severity: Severity::Warning,
            aliases: &["VSTHRD100", "AsyncFixer03", "S3168"],
            applies_to_tests: true,
            summary: "An `async void` method that is no event handler. Nothing can await it, and its exceptions end the process.",
            fix: "return Task, and await it",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("async") && unit.has("void")
    }

    fn suspects(&self, node: Node) -> bool {
        is_method(node) && is_async(node) && node.child(Role::Type).is_some_and(|ty| ty.text() == "void")
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let model = body.model;
        let is_called_by_framework = declared_member(body, node).is_some_and(|member| {
            is_dictated(model, member)
                || is_kind_of(model, &model.self_type(member.owner), &["UnityEngine.MonoBehaviour"])
        });
        if is_called_by_framework || has_handler_parameters(body, node) || is_subscribed(body, name(node)) {
            return None;
        }
        hit(node, format!("{} is async void, so its exceptions cannot be caught", name(node)))
    }
}

fn has_handler_parameters(body: &BoundBody, method: Node) -> bool {
    let is_event_data = |ty: &Ty| {
        is_kind_of(body.model, ty, &["System.EventArgs"])
            || missing_name(ty).is_some_and(|it| it.ends_with("EventArgs"))
    };
    match &parameter_types(body, method)[..] {
        [sender, _] if body.model.primitive_of(sender) == Some(Primitive::Object) => true,
        types => types.last().is_some_and(is_event_data),
    }
}

/// Whether some part of its type has it after a `+=`.
fn is_subscribed(body: &BoundBody, method: &str) -> bool {
    let model = body.model;
    let parts = body.own_member().into_iter().flat_map(|member| &model.index.ty(member.owner).parts);
    let texts =
        parts.map(|part| part.document).chain([body.document]).map(|id| model.document(id).summary.text.as_str());
    let mut handlers = texts.flat_map(|text| text.split("+=").skip(1)).filter_map(|rest| rest.split([';', '>']).next());
    handlers.any(|handler| words(handler).last() == Some(method))
}
