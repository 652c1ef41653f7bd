use crate::ide::rules::support::locals;

use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    async Task<string> Fetch(Uri address)
    {
        using var client = new HttpClient();
        return await client.GetStringAsync(address);
    }
}";

const GOOD: &str = "class Orders
{
    static readonly HttpClient Client = new();
    Task<string> Fetch(Uri address) => Client.GetStringAsync(address);
}";

pub struct HttpClientPerCall;

impl Rule for HttpClientPerCall {
    fn about(&self) -> About {
        About {
            id: "SSC1003",
            name: "http-client-per-call",
            severity: Severity::Warning,
            aliases: &[],
            applies_to_tests: false,
            summary: "An `HttpClient` with its own connections, made for one call. Under load, the sockets run out.",
            fix: "keep one client in a static field, or get it from IHttpClientFactory",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("HttpClient") && unit.has("new")
    }

    fn suspects(&self, node: Node) -> bool {
        // The connections belong to the handler, so a client over a shared one is cheap.
        node.kind() == NodeKind::New
            && argument_values(node).next().is_none_or(|handler| handler.kind() == NodeKind::New)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let is_client = is_type(body.model, &body.type_of(node), &["System.Net.Http.HttpClient"]);
        if !is_client || !locals::is_short_lived(body, node) || !runs_on_each_call(body, node) {
            return None;
        }
        hit(node, "each call makes an HttpClient with its own connections")
    }
}
