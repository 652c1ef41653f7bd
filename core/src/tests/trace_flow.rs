//! `trace_flow`.

use expect_test::expect;
use serde_json::{Value, json};

use super::conventions::WEB;
use super::editing::Editor;

const SHOP: &str = "//- Program.cs
var builder = WebApplication.CreateBuilder();
builder.Services.AddScoped<IOrders, Orders>();
var app = builder.Build();
app.MapPost(\"/orders\", Api.Place);
app.MapDelete(\"/orders/{id}\", (int id, IMediator mediator) => mediator.Send(new Once<Cancel>(new Cancel())));
//- Shop.cs
record Place; record Cancel; record Placed; record Once<T>(T Command);
static class Api { public static void Place(IMediator mediator) { Tidy(); mediator.Send(new Once<Place>(new Place())); } static void Tidy() { } }
abstract class OnceHandler<T>(IMediator mediator) : IRequestHandler<Once<T>> { public void Handle(Once<T> once) => mediator.Send(once.Command); }
class PlaceOnce(IMediator mediator) : OnceHandler<Place>(mediator);
class CancelOnce(IMediator mediator) : OnceHandler<Cancel>(mediator);
class Placer(IOrders orders, IEventBus bus) : IRequestHandler<Place> { public void Handle(Place place) { orders.Add(); bus.PublishAsync(new Placed()); } }
class Canceller(HttpClient http) : IRequestHandler<Cancel> { public void Handle(Cancel cancel) => http.DeleteAsync(\"bank/<b>\\\"holds\"); }
class Mailer : IEventHandler<Placed> { public void Handle(Placed placed) { } }
interface IOrders { void Add(); }
class Orders(Db db) : IOrders { public void Add() { db.Rows.Add(new()); db.SaveChanges(); Add(); } }
class Drafts(Db db) : IOrders { public void Add() => db.SaveChanges(); }
class Db : DbContext { public DbSet<Place> Rows { get; set; } }
//- Till.razor
@page \"/till\"
<Pay />
//- Pay.razor
@inject IOrders Orders
@code { protected override void OnInitialized() => Orders.Add(); }
";

fn trace(arguments: Value) -> String {
    Editor::new(&format!("{WEB}{SHOP}")).call("trace_flow", arguments)
}

#[test]
fn down_it_follows_only_what_this_request_runs() {
    expect![[r#"
        endpoint : POST /orders Program.cs L4
        	-Api.Place Shop.cs L2
        		-OnceHandler.Handle Shop.cs L3 [by message Once]
        			-Placer.Handle Shop.cs L6 [by message Place]
        				-Orders.Add Shop.cs L10 [by injection]
        					-database : Rows.Add Shop.cs L10
        					-database : Db.SaveChanges Shop.cs L10
        				-bus : IEventBus.PublishAsync(Placed) Shop.cs L6
        					-Mailer.Handle Shop.cs L8 [by message Placed]"#]]
    .assert_eq(&trace(json!({ "endpoint": "POST /orders" })));
    expect![[r#"
        Till Till.razor L1
        	-Pay Pay.razor L1
        		-Pay.OnInitialized Pay.razor L2
        			-Orders.Add Shop.cs L10 [by injection]
        				-database : Rows.Add Shop.cs L10
        				-database : Db.SaveChanges Shop.cs L10"#]]
    .assert_eq(&trace(json!({ "symbol": "Till" })));
}

#[test]
fn up_it_ends_at_the_entry_points() {
    expect![[r#"
        Orders.Add Shop.cs L10
        	-Pay.OnInitialized Pay.razor L2 [by injection]
        		-Pay Pay.razor L1
        			-Till Till.razor L1
        				-endpoint : GET /till Till.razor L1
        	-Placer.Handle Shop.cs L6 [by injection]
        		-OnceHandler.Handle Shop.cs L3 [by message Place]
        			-Api.Place Shop.cs L2 [by message Once]
        				-endpoint : POST /orders Program.cs L4"#]]
    .assert_eq(&trace(json!({ "symbol": "Orders.Add", "direction": "up" })));
    expect![[r#"
        Canceller.Handle Shop.cs L7
        	-OnceHandler.Handle Shop.cs L3 [by message Cancel]
        		-endpoint : DELETE /orders/{id} Program.cs L5 [by message Once]"#]]
    .assert_eq(&trace(json!({ "symbol": "Canceller.Handle", "direction": "up" })));
}

#[test]
fn in_a_diagram_text_stays_text() {
    expect![[r#"
        graph TD
          n0(["DELETE #47;orders#47;#123;id#125;"])
          n1["OnceHandler.Handle"]
          n0 -->|"Once"| n1
          n2["Canceller.Handle"]
          n1 -->|"Cancel"| n2
          n3(["DELETE bank#47;#60;b#62;#34;holds"])
          n2 --> n3"#]]
    .assert_eq(&trace(json!({ "endpoint": "/orders/7", "format": "mermaid" })));
}

#[test]
fn it_says_why_there_is_nothing() {
    let asked = [
        json!({}),
        json!({ "endpoint": "GET /order" }),
        json!({ "symbol": "Api.Tidy" }),
        json!({ "symbol": "Drafts.Add", "direction": "up" }),
    ];
    expect![[r#"
        invalid_args: exactly one of endpoint and symbol is needed
        next: pass either endpoint or symbol
        not_found: no endpoint has the route GET /order
        next: pass one that list_endpoints gives, such as POST /orders, GET /till, DELETE /orders/{id}
        Api.Tidy Shop.cs L2
        (it reaches no database, HTTP client or message that is known; get_call_graph shows all calls)
        Drafts.Add Shop.cs L11
        (no entry point leads to it; get_call_graph shows all callers)"#]]
    .assert_eq(&asked.map(trace).join("\n"));
}
