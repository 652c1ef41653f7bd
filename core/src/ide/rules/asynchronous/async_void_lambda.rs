use crate::decl::Primitive;
use crate::ide::rules::support::prelude::*;

const BAD: &str = r#"class Orders
{
    void Clear(List<string> paths) => paths.ForEach(async path => await File.WriteAllTextAsync(path, ""));
}"#;

const GOOD: &str = r#"class Orders
{
    Task Clear(List<string> paths) => Task.WhenAll(paths.Select(path => File.WriteAllTextAsync(path, "")));
}"#;

pub struct AsyncVoidLambda;

impl Rule for AsyncVoidLambda {
    fn about(&self) -> About {
        About {
            id: "SSC2003",
            name: "async-void-lambda",
            severity: Severity::Warning,
            aliases: &["VSTHRD101", "AsyncFixer03"],
            applies_to_tests: true,
            summary: "An `async` lambda given as a delegate that returns `void`, other than an event handler.",
            fix: "use an overload that takes a Func<Task>, or a loop that awaits",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("async")
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Lambda && is_async(node)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let model = body.model;
        let delegate = target_type(body, node)?;
        let kind = model.index.ty(delegate.id()?).name;
        if model.primitive_of(&delegate_result(model, &delegate)?) != Some(Primitive::Void)
            || kind.ends_with("EventHandler")
        {
            return None;
        }
        hit(node, format!("as {kind} this lambda is async void, so nothing awaits it or catches its exceptions"))
    }
}
