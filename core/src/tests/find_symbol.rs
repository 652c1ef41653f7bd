use expect_test::expect;
use serde_json::{Value, json};

use super::fixture::Fixture;

const CODE: &str = "//- App/App.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>
//- App/a.cs
namespace Shop.Orders;
class OrderService { int order; public OrderService() { } void Save<T>() { } }
class BackOrder { }
record Order(int Id);
interface IStore<T> { void Save(); }
#if NEVER
class Hidden { }
#endif
//- Lib/Lib.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>
//- Lib/b.cs
partial class Saver { partial void Save(); partial void Save() { } }
";

fn find(calls: &[Value]) -> String {
    let fixture = Fixture::new(CODE);
    calls.iter().map(|call| format!("> {call}\n{}\n", fixture.call("find_symbol", call.clone()))).collect()
}

#[test]
fn matches_are_ranked() {
    let queries =
        ["Order", "*Service", "OrdSer", "ordserv", "OrderSevrice", "IStore<List<int>>.Save", "Shop.Orders.I*"];
    expect![[r#"
        > {"query":"Order"}
        App/a.cs L4-4 Shop.Orders: record Order(int Id)
        App/a.cs L2-2 Shop.Orders: int order
        App/a.cs L2-2 Shop.Orders: class OrderService
        namespace Shop.Orders
        App/a.cs L3-3 Shop.Orders: class BackOrder
        > {"query":"*Service"}
        App/a.cs L2-2 Shop.Orders: class OrderService
        > {"query":"OrdSer"}
        App/a.cs L2-2 Shop.Orders: class OrderService
        > {"query":"ordserv"}
        App/a.cs L2-2 Shop.Orders: class OrderService
        > {"query":"OrderSevrice"}
        App/a.cs L2-2 Shop.Orders: class OrderService
        > {"query":"IStore<List<int>>.Save"}
        App/a.cs L5-5 Shop.Orders: void Save()
        > {"query":"Shop.Orders.I*"}
        App/a.cs L5-5 Shop.Orders: interface IStore<T>
    "#]]
    .assert_eq(&find(&queries.map(|query| json!({ "query": query }))));
}

#[test]
fn kinds_and_project_narrow() {
    expect![[r#"
        > {"query":"Order","kinds":"Record, field"}
        App/a.cs L4-4 Shop.Orders: record Order(int Id)
        App/a.cs L2-2 Shop.Orders: int order
        > {"query":"OrderService","kinds":"constructor"}
        App/a.cs L2-2 Shop.Orders: public OrderService()
        > {"query":"Save","project":"lib"}
        Lib/b.cs L1-1: partial void Save()
        Lib/b.cs L1-1: partial class Saver
        > {"query":"Save","project":"Lib/Lib.csproj","kinds":"type"}
        Lib/b.cs L1-1: partial class Saver
        > {"query":"Save","project":"Lob"}
        not_found: there is no project "Lob"
        next: pass one of Lib, App
        > {"query":"Save","kinds":"thing"}
        invalid_args: kinds has the unknown value "thing"
        next: use all, type, member, class, static class, record, struct, record struct, interface, enum, delegate, method, property, field, event, constructor, indexer, operator, enum member, namespace, module, union, abbreviation, exception, function, value, union case, active pattern
    "#]].assert_eq(&find(&[
        json!({ "query": "Order", "kinds": "Record, field" }),
        json!({ "query": "OrderService", "kinds": "constructor" }),
        json!({ "query": "Save", "project": "lib" }),
        json!({ "query": "Save", "project": "Lib/Lib.csproj", "kinds": "type" }),
        json!({ "query": "Save", "project": "Lob" }),
        json!({ "query": "Save", "kinds": "thing" }),
    ]));
}

#[test]
fn several_queries_are_answered_apart() {
    expect![[r#"
        > {"query":["BackOrder","Nothing","Saver"]}
        query : BackOrder
        App/a.cs L3-3 Shop.Orders: class BackOrder
        query : Saver
        Lib/b.cs L1-1: partial class Saver
        (no match for Nothing)
        > {"query":[" "]}
        invalid_args: query is empty
        next: pass query as one or more strings
    "#]]
    .assert_eq(&find(&[json!({ "query": ["BackOrder", "Nothing", "Saver"] }), json!({ "query": [" "] })]));
}

#[test]
fn a_miss_says_where_else_to_look() {
    expect![[r#"
        > {"query":"BackOrder","kinds":"enum"}
        (no match)
        candidates :
        App/a.cs L3-3 Shop.Orders: class BackOrder
        > {"query":"Hidden"}
        (no match)
        ... [switched off: Hidden occurs in code that #if leaves out, at App/a.cs L7; see --framework and --configuration]
        ... [not searched: the framework and packages; pass external true]
        > {"query":"Console.Beep"}
        (no match)
        ... [not searched: the framework and packages; pass external true]
        > {"query":"Console.Beep","external":true}
        System.Console.dll System.Console: public static void Beep()
        System.Console.dll System.Console: public static void Beep(int frequency, int duration)
    "#]].assert_eq(&find(&[
        json!({ "query": "BackOrder", "kinds": "enum" }),
        json!({ "query": "Hidden" }),
        json!({ "query": "Console.Beep" }),
        json!({ "query": "Console.Beep", "external": true }),
    ]));
}

#[test]
fn a_broad_query_leaves_room_for_the_next() {
    let fields: String = (0..400).map(|n| format!("int Field{n};\n")).collect();
    let fixture = Fixture::new(&format!("class Wide {{ {fields} }}"));
    let answer = fixture.call("find_symbol", json!({ "query": ["Field", "Wide"] }));
    assert!(answer.contains("query : Wide\na.cs L1-401: class Wide\n"), "{answer}");
    assert!(answer.contains(" of 401 symbols] cursor : "), "{answer}");
}
