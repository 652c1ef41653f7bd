//! What an agent stumbles on in its first calls: names as it would write them, and doubts that are none.

use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;
use crate::Options;

/// With a package that is missing.
fn unrestored(text: &str) -> Fixture {
    let project = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework>
</PropertyGroup><ItemGroup><PackageReference Include="Lost" Version="1" /></ItemGroup></Project>"#;
    opened(&format!("{text}\n//- App.csproj\n{project}"))
}

fn opened(text: &str) -> Fixture {
    let options = Options { workspace: "/w".to_owned(), toolsets: vec!["all".to_owned()], ..Options::default() };
    Fixture::opened(Fixture::files(text), options)
}

const DEPOT: &str = "
//- Stock/Crate.cs
namespace Depot;
public class Holder<T> { public virtual T Open(int lid) => default; }
public class Crate : Holder<string> {
    public Crate(int size) { }
    public int Weight { get; set; }
    public override string Open(int lid) => System.Math.Abs(Weight) + Label() + Lost.Call();
    string Label() => \"\";
}
public class Tin : Holder<int> { }
//- Dock.cs
class Dock {
    Depot.Crate Make() => new Depot.Crate(1);
    void Drop(Depot.Crate crate) { }
}
";

#[test]
fn a_bare_name_or_a_line_does_where_one_thing_can_be_meant() {
    let depot = opened(DEPOT);
    let inheritance = |name: &str| depot.call("find_inheritance", json!({ "typeDeclaration": name }));
    assert!(inheritance("Holder").contains("\t-Stock/Crate.cs L3-8"));
    assert_eq!(inheritance("Crate.cs:2"), inheritance("Holder"));
    let method = depot.call("get_method", json!({ "typeDeclaration": "Crate", "methodDeclaration": "Label" }));
    assert!(method.contains("string Label()"), "{method}");
    let symbol = |name: &str| depot.call("get_symbol", json!({ "symbol": name }));
    assert_eq!(symbol("Crate.cs:7"), symbol("Label"));
}

#[test]
fn an_inherited_member_has_the_type_arguments_of_the_base() {
    let api = opened(DEPOT).call("get_symbol", json!({ "symbol": "Tin", "view": "api", "inherited": true }));
    assert!(api.contains("virtual int Open(int lid)"), "{api}");
}

#[test]
fn the_uses_of_kind_new_of_a_type_are_those_of_its_constructors() {
    expect![[r#"
        Stock/Crate.cs L3-8 Depot: public class Crate : Holder<string>
        1 proved, 0 possible, 1 file
        Dock.cs
          L2:37 new Dock.Make: Depot.Crate Make() => new Depot.Crate(1);
        snapshot : b65d6d36a405"#]]
    .assert_eq(&opened(DEPOT).call("find_references", json!({ "symbol": "Crate", "kinds": ["new"] })));
}

#[test]
fn a_folded_call_graph_has_only_methods_in_source_and_names_what_did_not_bind() {
    let arguments = json!({ "symbol": "Crate.Open", "direction": "callees", "fold": true });
    expect![[r#"
        Stock/Crate.cs L6-6 Depot: public override string Open(int lid) [1 unbound call]
        	-Stock/Crate.cs L7-7 Depot: string Label() [L6]
        ... [not bound: Call]
        ... [folded: 2 calls of properties and libraries; pass fold: false]
        snapshot : 35b53ef02ea2"#]]
    .assert_eq(&unrestored(DEPOT).call("get_call_graph", arguments));
}

#[test]
fn a_call_that_could_not_reach_the_member_is_no_possible_use() {
    let fixture = unrestored(
        "
class Pump { public void Run(int speed) { } protected void Stop() { } }
class Yard {
    void May(Lost.Thing it) => it.Next().Run(1);
    void Generic(Lost.Thing it) => it.Next().Run<int>(1);
    void Outside(Lost.Thing it) => it.Next().Stop();
}",
    );
    let callers = |symbol: &str| fixture.call("get_call_graph", json!({ "symbol": symbol }));
    assert!(callers("Pump.Run").contains("? a.cs L3-3: void May"));
    assert!(!callers("Pump.Run").contains("Generic"));
    assert!(!callers("Pump.Stop").contains("Outside"));
}

#[test]
fn a_member_that_may_implement_a_missing_interface_has_callers_that_we_cannot_see() {
    let fixture = unrestored("public class Mailbox : Lost.IInbox { public void Take() { } }");
    expect![[r#"
        change : 1 symbol
        reaches : 0 direct callers, 0 indirect callers, 1 public symbol, 0 endpoints, 0 tests
        projects : App
        changed : a.cs L1-1: public void Take() [public]
        ... [not seen: calls of Mailbox.Take through IInbox, which is missing]"#]]
    .assert_eq(&fixture.call("get_change_impact", json!({ "symbol": "Mailbox.Take" })));
}

#[test]
fn a_rename_takes_the_possible_uses_that_are_accepted_and_no_others() {
    let fixture = opened(
        "
class Pump { public void Run() { } }
class Yard {
    void Ours(dynamic it) => it.Run();
    void Theirs(dynamic it) => it.Run();
}",
    );
    fixture.call("transaction_start", json!({}));
    let rename = |accept: &str| {
        fixture.call(
            "rename_symbol",
            json!({ "symbol": "Pump.Run", "newName": "Start", "accept": [accept], "force": true }),
        )
    };
    expect![[r#"
        invalid_args: no possible use stands at a.cs:1
        next: rename without accept, and pass places that its refusal lists"#]]
    .assert_eq(&rename("a.cs:1"));
    expect![[r#"
        staged : rename Run to Start (2 places)
          modified a.cs
        note : left as they are:
        a.cs L4:35? it is not bound with certainty: void Theirs(dynamic it) => it.Run();
        note : renamed without proof, as accepted: 1 use
        snapshot : fd63f2420afa"#]]
    .assert_eq(&rename("a.cs:3"));
    expect![[r#"
        staged : 1 step, 1 file, +2 -2
        added diagnostics : 0 that the built-in binder finds
        --- a/a.cs
        +++ b/a.cs
        @@ -1,5 +1,5 @@
        -class Pump { public void Run() { } }
        +class Pump { public void Start() { } }
         class Yard {
        -    void Ours(dynamic it) => it.Run();
        +    void Ours(dynamic it) => it.Start();
             void Theirs(dynamic it) => it.Run();
         }
        \ No newline at end of file
        snapshot : fd63f2420afa"#]]
    .assert_eq(&fixture.call("transaction_preview", json!({})));
}

#[test]
fn two_programs_do_not_share_their_services_through_a_project_that_references_both() {
    let project = |name: &str, references: &[&str], code: &str| {
        let items: String =
            references.iter().map(|it| format!(r#"<ProjectReference Include="../{it}/{it}.csproj" />"#)).collect();
        format!(
            "//- {name}/{name}.csproj\n<Project Sdk=\"Microsoft.NET.Sdk.Web\"><PropertyGroup><ImplicitUsings>enable\
             </ImplicitUsings><TargetFramework>net10.0</TargetFramework></PropertyGroup><ItemGroup>{items}</ItemGroup>\
             </Project>\n//- {name}/Program.cs\n{code}\n"
        )
    };
    let program = |name: &str| {
        let registers =
            "WebApplication.CreateBuilder().Services.AddSingleton<System.TimeProvider, System.TimeProvider>();";
        project(name, &[], &format!("{registers}\nclass {name}Job(System.TimeProvider time);"))
    };
    let fixture = opened(&[program("Pay"), program("Ship"), project("Host", &["Pay", "Ship"], "return;")].concat());
    let services = fixture.call("list_services", json!({ "project": "Pay" }));
    assert!(services.contains("PayJob") && !services.contains("ShipJob"), "{services}");
}
