use crate::ide::rules::support::prelude::*;

const BAD: &str = r#"using Microsoft.Extensions.Logging;

class Orders(ILogger log)
{
    void Ship(int id) => log.LogInformation($"Shipped {id}");
}"#;

const GOOD: &str = r#"using Microsoft.Extensions.Logging;

class Orders(ILogger log)
{
    void Ship(int id) => log.LogInformation("Shipped {Id}", id);
}"#;

const METHODS: &[&str] = &[
    "Log",
    "LogTrace",
    "LogDebug",
    "LogInformation",
    "LogWarning",
    "LogError",
    "LogCritical",
    "Verbose",
    "Debug",
    "Information",
    "Warning",
    "Error",
    "Fatal",
];
const OWNERS: &[&str] =
    &["Microsoft.Extensions.Logging.LoggerExtensions", "Serilog.ILogger", "Serilog.Log", "Serilog.Core.Logger"];

pub struct LogInterpolation;

impl Rule for LogInterpolation {
    fn about(&self) -> About {
        About {
            id: "SSC1006",
            name: "log-interpolation",
            severity: Severity::Warning,
            aliases: &["CA2254", "S2629", "Serilog004"],
            applies_to_tests: true,
            summary: "A log template that is interpolated or concatenated. It is built even if the level is off, and has no fields.",
            fix: "use a constant template with {Placeholders}, and pass the values as arguments",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has_any(METHODS)
            && [r#"$""#, r#"$@""#, r#"@$""#, r#"" +"#, r#"+ ""#].iter().any(|sign| unit.text.contains(sign))
    }

    fn suspects(&self, node: Node) -> bool {
        is_call_of(node, METHODS) && argument_values(node).any(is_joined)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let model = body.model;
        let is_logger = is_member_of(body, node, OWNERS)
            || is_unbound(body, node) && is_kind_of(model, &receiver_type(body, node), OWNERS);
        if !is_logger {
            return None;
        }
        // A level, an event id or an exception may come first. A value of unknown type may be the template itself.
        let values = argument_values(node).skip(usize::from(name(node) == "Log"));
        let (template, _) =
            values.map(|it| (it, body.type_of(it))).find(|(_, ty)| is_string(model, ty) || *ty == Ty::Unknown)?;
        if !is_joined(template) || body.constant(template).is_some() {
            return None;
        }
        hit(node, format!("the template of {} is built from values", name(node)))
    }
}
