//! Dead code, impact, cycles, architecture, endpoints and services.

use expect_test::expect;
use serde_json::json;

use super::rules::analyzing;

const WEB: &str = r#"//- a.csproj
<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>
//- a.cs
"#;

/// Exactly the declarations on lines that end in `// dead` are reported.
fn assert_dead(includes_public: bool, text: &str) {
    let answer = analyzing(text).call("find_dead_code", json!({ "includePublic": includes_public }));
    let code = text.rsplit("//- a.cs\n").next().unwrap().trim_start();
    let marked = code.lines().enumerate().filter(|(_, line)| line.ends_with("// dead"));
    let found: Vec<&str> = answer.lines().map(|line| line.split('-').next().unwrap()).collect();
    assert_eq!(found, marked.map(|(at, _)| format!("a.cs L{}", at + 1)).collect::<Vec<_>>(), "{answer}");
}

#[test]
fn dead_code_is_told_from_its_namesakes_and_from_itself() {
    assert_dead(
        false,
        "
public class A {
    public void Run() { Used(1); new B().Twin(); }
    void Used(int n) { }
    void Used(string text) { } // dead
    void Twin() { } // dead
    int Loop(int n) => Loop(n); // dead
    const int Spare = 1; // dead
    class Nested { Nested next; void Inside() { } } // dead
    public void Offered() { }
}
class B { internal void Twin() { } }",
    );
}

#[test]
fn what_is_reached_without_a_proved_use_is_not_dead() {
    assert_dead(
        true,
        r#"
class Entry { static void Main() { new Model(); new Shape(); Script.Keep(); _ = new Late().ToString(); } }
class Tests { [Fact] public void Passes() { } }
class OrdersController { public void Get() { } }
class Model { public int Id { get; set; } [Inject] Model Next { get; set; } }
class Shape : IDisposable { public void Dispose() { } public override string ToString() => ""; }
class Script : UnityEngine.MonoBehaviour {
    public static void Keep() { }
    void Update() { }
    void OnTriggerEnter() { }
    void Helper() { } // dead
}
class Late {
    public Late() { dynamic self = this; self.Dynamic(); GetType().GetMethod("Reflected"); }
    void Dynamic() { }
    void Reflected() { }
    void Legacy(int a, int b = 0) { }
    void Legacy(int a, int b, int c) { } // dead
#if OLD
    void Caller() => Legacy(Max(1, 2));
#endif
    public void Never() { } // dead
}"#,
    );
}

#[test]
fn controller_routes_combine_as_mvc_combines_them() {
    let code = r#"using Microsoft.AspNetCore.Authorization; using Microsoft.AspNetCore.Mvc;
[Route("api/[controller]"), Authorize(Policy = Names.Staff)] public abstract class Base : ControllerBase {
    [HttpGet("ping"), AllowAnonymous] public void Ping() { }
}
static class Names { public const string Staff = "staff", Id = "{id:int}"; }
public class OrdersController : Base {
    [HttpGet(Names.Id), HttpHead(Names.Id)] public void Get(int id) { }
    [HttpPost("/orders/[action]"), Authorize(Roles = "admin")] public void ImportAsync() { }
    [NonAction] public void Helper() { }
    void Hidden() { }
}
public class GameController { public void Jump() { } }"#;
    expect![[r#"
        GET /api/Orders/ping a.cs L3: Base.Ping [anonymous]
        GET /api/Orders/{id:int} a.cs L7: OrdersController.Get [authorize: policy staff]
        HEAD /api/Orders/{id:int} a.cs L7: OrdersController.Get [authorize: policy staff]
        POST /orders/Import a.cs L8: OrdersController.ImportAsync [authorize: policy staff; roles admin]"#]]
    .assert_eq(&analyzing(&format!("{WEB}{code}")).call("list_endpoints", json!({})));
}

#[test]
fn minimal_apis_get_the_prefixes_and_conventions_of_their_groups() {
    let code = r#"var app = WebApplication.Create();
var api = app.MapGroup("api");
api.MapGroup("v1").MapOrders("orders");
api.MapGet("/open", () => 1).AllowAnonymous();
api.RequireAuthorization("users");
app.MapMethods($"/{args[0]}", ["PUT", "PATCH"], Routes.Find);
app.MapForwarder("/images/{id}", "https://images");
new Atlas().MapGet("/no", 1);
static class Routes {
    public static void MapOrders(this IEndpointRouteBuilder routes, string name) => routes.MapDelete(name + "/{id}", Find);
    public static int Find(int id) => id;
}
class Atlas { public void MapGet(string key, int value) { } }"#;
    expect![[r#"
        PATCH /<args[0]> a.cs L6: Routes.Find [no authorization]
        PUT /<args[0]> a.cs L6: Routes.Find [no authorization]
        GET /api/open a.cs L4: (lambda) [anonymous]
        DELETE /api/v1/orders/{id} a.cs L10: Routes.Find [authorize: policy users]
        ANY /images/{id} a.cs L7: (forwarder) [no authorization]"#]]
    .assert_eq(&analyzing(&format!("{WEB}{code}")).call("list_endpoints", json!({})));
}

const SHOP: &str = r#"var builder = WebApplication.CreateBuilder();
builder.Services.AddScoped<IStore, Store>().AddSingleton(typeof(Cache<>)).AddKeyedTransient("k", (_, _) => new Pricing(null));
builder.Build().MapGet("/total", (Pricing pricing) => pricing.Total());
public interface IStore { int Load(); }
class Store(Cache<int> cache) : IStore {
    public int Load() => Read();
    int Read() => 1;
}
class Cache<T> { }
class Pricing(IStore store) {
    public int Total() => store.Load();
    public int Unrelated() => 0;
}
class Tests {
    [Fact] public void Sums() => new Pricing(null).Total();
    [Fact] public void Other() => new Pricing(null).Unrelated();
}"#;

#[test]
fn services_come_with_lifetimes_implementations_and_consumers() {
    expect![[r#"
        a.cs L2: scoped IStore -> Store
          consumers : Pricing
        a.cs L2: singleton Cache<>
          consumers : Store
        a.cs L2: transient Pricing [factory, key "k"]
          consumers : GET /total"#]]
    .assert_eq(&analyzing(&format!("{WEB}{SHOP}")).call("list_services", json!({})));
}

#[test]
fn a_change_reaches_endpoints_and_tests_through_an_interface() {
    let shop = analyzing(&format!("{WEB}{SHOP}"));
    expect![[r#"
        change : 1 symbol
        reaches : 1 direct caller, 2 indirect callers, 0 public symbols, 1 endpoint, 1 test
        projects : a
        caller : a.cs L6-6: public int Load()
        endpoint : GET /total a.cs L3: (lambda) [no authorization]
        test : a.cs L15-15: public void Sums() [depth 3]
        caller : a.cs L11-11: public int Total() [depth 2]
        caller : a.cs L1-3: (top level) [depth 3]"#]]
    .assert_eq(&shop.call("get_change_impact", json!({ "symbol": "Store.Read" })));
    assert!(shop.call("get_change_impact", json!({ "paths": ["a.cs"] })).contains("1 endpoint, 2 tests"));
    assert!(shop.call("get_change_impact", json!({})).starts_with("invalid_args: exactly one"));
}

const TANGLE: &str = "namespace Ui { class Page { Data.Row a, b; Data.Row c; Data.Row d; Data.Row e; Data.Row f; } }
namespace Data { class Row { Ui.Page owner; Util.Text text; } }
namespace Util { class Text { } /** <see cref=\"Data.Row\"/> */ class Alone { } }";

#[test]
fn a_cycle_shows_a_use_for_each_step() {
    let cycles = |scope| analyzing(TANGLE).call("detect_circular_dependencies", json!({ "scope": scope }));
    expect![[r#"
        2 namespaces: Data, Ui
          Data -> Ui (1 use) a.cs L2:33: namespace Data { class Row { Ui.Page owner; Util.Text text; } }
          Ui -> Data (5 uses) a.cs L1:34: namespace Ui { class Page { Data.Row a, b; Data.Row c; Data.Row d; Data.Row e; Data.Row f; } }
        2 types: Data.Row, Ui.Page
          Data.Row -> Ui.Page (1 use) a.cs L2:33: namespace Data { class Row { Ui.Page owner; Util.Text text; } }
          Ui.Page -> Data.Row (5 uses) a.cs L1:34: namespace Ui { class Page { Data.Row a, b; Data.Row c; Data.Row d; Data.Row e; Data.Row f; } }
        (no match)"#]].assert_eq(&["namespaces", "types", "projects"].map(cycles).join("\n"));
}

#[test]
fn projects_can_form_a_cycle() {
    let project = |name, other| {
        format!(
            "//- {name}/{name}.csproj\n<Project Sdk=\"Microsoft.NET.Sdk\"><ItemGroup><ProjectReference Include=\"../{other}/{other}.csproj\"/></ItemGroup></Project>\n"
        )
    };
    let solution = analyzing(&[project("A", "B"), project("B", "A"), project("C", "A")].concat());
    expect![[r#"
        2 projects: A, B
          A -> B A/A.csproj
          B -> A B/B.csproj"#]]
    .assert_eq(&solution.call("detect_circular_dependencies", json!({ "scope": "projects" })));
}

#[test]
fn the_architecture_names_edges_against_the_flow_and_isolated_types() {
    let shown = |format| analyzing(TANGLE).call("get_architecture", json!({ "format": format }));
    expect![[r#"
        cluster : Util, Data, Ui [4 types, 7 uses within, 0 outward]
        hub : a.cs L2-2 Data: class Row [used by 1, uses 2]
        unusual : Data -> Ui (1 use against 5) a.cs L2:33: namespace Data { class Row { Ui.Page owner; Util.Text text; } }
        isolated : a.cs L3-3 Util: class Alone
        graph LR
          subgraph c0["cluster 1"]
            n0["Util"]
            n1["Data"]
            n2["Ui"]
          end
          n2 -->|5| n1
          n1 -.->|1| n2
          n1 -->|1| n0"#]].assert_eq(&["text", "mermaid"].map(shown).join("\n"));
}
