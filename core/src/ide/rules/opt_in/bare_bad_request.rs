use crate::ide::rules::support::prelude::*;

const BAD: &str = r#"using Microsoft.AspNetCore.Mvc;

class Orders : ControllerBase
{
    public IActionResult Get() => BadRequest("No id");
}"#;

const GOOD: &str = r#"using Microsoft.AspNetCore.Mvc;

class Orders : ControllerBase
{
    public IActionResult Get() => Problem("No id", statusCode: 400);
}"#;

const OWNERS: &[&str] = &[
    "Microsoft.AspNetCore.Mvc.ControllerBase",
    "Microsoft.AspNetCore.Mvc.Controller",
    "Microsoft.AspNetCore.Http.Results",
    "Microsoft.AspNetCore.Http.TypedResults",
];

pub struct BareBadRequest;

impl Rule for BareBadRequest {
    fn about(&self) -> About {
        About {
            id: "SSC3007",
            name: "bare-bad-request",
            severity: Severity::Info,
            aliases: &[],
            applies_to_tests: false,
            summary: "`BadRequest` with a bare string, which clients cannot read as they do other errors.",
            fix: "return Problem or ValidationProblem",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("BadRequest")
    }

    fn suspects(&self, node: Node) -> bool {
        is_call_of(node, &["BadRequest"])
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let is_of_framework = is_member_of(body, node, OWNERS)
            || is_unbound(body, node) && is_kind_of(body.model, &receiver_type(body, node), OWNERS);
        if !is_of_framework || !is_string(body.model, &body.type_of(argument_values(node).next()?)) {
            return None;
        }
        hit(node, "the body of this response is a bare string")
    }
}
