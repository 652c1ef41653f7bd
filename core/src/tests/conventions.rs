//! The edges that frameworks make, and what a rename does to names that are also data.

use expect_test::{Expect, expect};
use serde_json::json;

use super::editing::Editor;

pub const WEB: &str = "//- App.csproj
<Project Sdk=\"Microsoft.NET.Sdk.Web\"><PropertyGroup><TargetFramework>net10.0</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings></PropertyGroup>
<ItemGroup><PackageReference Include=\"WolverineFx\" Version=\"4.0.0\" /></ItemGroup></Project>
";

fn web(files: &str) -> Editor {
    Editor::new(&format!("{WEB}{files}"))
}

/// Without the line that names the member, and the snapshot.
fn callers(editor: &Editor, symbol: &str) -> String {
    let answer = editor.call("get_call_graph", json!({ "symbol": symbol, "depth": 1 }));
    answer
        .lines()
        .skip(1)
        .filter(|line| !line.starts_with("snapshot"))
        .map(|line| format!("{}\n", line.trim()))
        .collect()
}

/// The notes on behaviour, and the files that are not C#.
#[track_caller]
fn renaming(files: &str, symbol: &str, expected: Expect) {
    let editor = Editor::new(files);
    let answer = editor.call("rename_symbol", json!({ "symbol": symbol, "newName": "Fresh" }));
    assert!(answer.starts_with("staged"), "{answer}");
    let notes: Vec<&str> = answer.lines().filter(|line| line.contains("behaviour")).collect();
    let preview = editor.call("transaction_preview", json!({}));
    assert!(notes.iter().all(|note| preview.contains(note)), "{preview}");
    let added = preview.lines().filter(|line| line.starts_with('+') && !line.starts_with("+++ /"));
    expected.assert_eq(&notes.into_iter().chain(added).map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn who_sends_a_message_calls_its_handlers() {
    let editor = web("//- a.cs
record Rent; record Park; record Ring; record Wash; record Lock;
class Renter : IRequestHandler<Rent, int> { public int Handle(Rent rent) => 1; }
class Parker : IConsumer<Park> { public void Consume(ConsumeContext<Park> context) { } }
public static class RingHandler { public static void Handle(Ring ring) { } }
interface IReact<T> { void On(T message); }
class Washer : IReact<Wash> { public void On(Wash wash) { } }
class Switchboard { public void Dispatch<T>(T message) { } public void Send(Rent direct) { } public void Log(object any) { } }
class Desk(IMediator mediator, Switchboard board) {
    void A(Rent rent) => mediator.Send(rent);
    void B() => mediator.Publish<Park>(new { });
    void C() => mediator.InvokeAsync(new Ring());
    void D() => board.Dispatch(new Wash());
    void NotSent() { board.Send(new Rent()); board.Log(new Rent()); mediator.Send(new Lock()); }
}");
    let found = ["Renter.Handle", "Parker.Consume", "RingHandler.Handle", "Washer.On"].map(|it| callers(&editor, it));
    expect![[r#"
        -a.cs L9-9: void A(Rent rent) [L9, by message]
        -a.cs L10-10: void B() [L10, by message]
        -a.cs L11-11: void C() [L11, by message]
        -? a.cs L12-12: void D() [L12, by message]
    "#]]
    .assert_eq(&found.concat());
    assert!(
        editor.call("find_references", json!({ "symbol": "Renter.Handle" })).contains("implicit Desk.A (by message)")
    );
    assert!(
        editor
            .call("get_call_graph", json!({ "symbol": "Desk.A", "direction": "callees" }))
            .contains("Handle(Rent rent) [L9, by message]")
    );
    assert!(editor.call("get_change_impact", json!({ "symbol": "Parker.Consume" })).contains("void B() [by message]"));
}

#[test]
fn the_registered_implementation_is_marked() {
    let editor = web("//- Program.cs
WebApplication.CreateBuilder().Services.AddScoped<IStore, Disk>();
interface IStore { void Save(); }
class Disk : IStore { public void Save() { } }
class Cloud : IStore { public void Save() { } }
class Clerk(IStore store) { void File() => store.Save(); }");
    let marked = |tool: &str, mut arguments: serde_json::Value| {
        assert!(!editor.call(tool, arguments.clone()).contains("injection"), "only on request");
        arguments["injection"] = json!(true);
        let answer = editor.call(tool, arguments);
        answer.lines().filter(|line| line.contains("injection")).map(str::trim).collect::<String>()
    };
    let caller = "-Program.cs L5-5: void File() [L5, via IStore.Save, by injection]";
    assert_eq!(marked("get_call_graph", json!({ "symbol": "Disk.Save" })), caller);
    assert_eq!(marked("get_call_graph", json!({ "symbol": "Cloud.Save" })), "");
    let callee = "-Program.cs L3-3: public void Save() [dispatch, by injection]";
    assert_eq!(marked("get_call_graph", json!({ "symbol": "Clerk.File", "direction": "callees" })), callee);
    assert!(marked("find_references", json!({ "symbol": "Disk.Save" })).contains("(via IStore.Save) (by injection)"));
    assert_eq!(marked("find_references", json!({ "symbol": "Cloud.Save" })), "");
}

const SOUPS: &str = "//- SoupsController.cs
using Microsoft.AspNetCore.Mvc;
public class SoupsController : Controller {
    public IActionResult Hot() => View();
    public IActionResult Cold() => View();
    public IActionResult Mild() => View(\"Cold\");
    public IActionResult Any() => RedirectToAction(\"Hot\");
}
//- Views/Soups/Hot.cshtml
<p>Hot</p>
//- Views/Soups/Cold.cshtml
@addTagHelper *, Microsoft.AspNetCore.Mvc.TagHelpers
<a asp-action=\"Hot\">Hot</a> <a asp-controller=\"Teas\" asp-action=\"Hot\">Tea</a>
";

#[test]
fn an_action_takes_its_view_and_its_links_along() {
    renaming(
        &format!("{WEB}{SOUPS}"),
        "SoupsController.Hot",
        expect![[r#"
            note : behaviour is kept: the links to the action follow, at SoupsController.cs L6, Views/Soups/Cold.cshtml L2
            note : behaviour is kept: the action finds Views/Soups/Hot.cshtml by its name, so that view is renamed too
            note : behaviour may change: the route ANY /Soups/Hot at SoupsController.cs L3 takes its name from Hot, so its URL changes
            +++ b/SoupsController.cs
            +    public IActionResult Fresh() => View();
            +    public IActionResult Any() => RedirectToAction("Fresh");
            +++ b/Views/Soups/Cold.cshtml
            +<a asp-action="Fresh">Hot</a> <a asp-controller="Teas" asp-action="Hot">Tea</a>
            +++ b/Views/Soups/Fresh.cshtml
        "#]],
    );
    renaming(
        &format!("{WEB}{SOUPS}"),
        "SoupsController.Cold",
        expect![[r#"
            note : behaviour may change: the action finds Views/Soups/Cold.cshtml by its name, and others use that view; pass "Cold" to View
            note : behaviour may change: the route ANY /Soups/Cold at SoupsController.cs L4 takes its name from Cold, so its URL changes
            +++ b/SoupsController.cs
            +    public IActionResult Fresh() => View();
        "#]],
    );
    renaming(
        &format!("{WEB}{SOUPS}"),
        "SoupsController",
        expect![[r#"
        note : behaviour may change: MVC finds the views in Views/Soups, and the links to its actions, by the name Soups
        note : behaviour may change: the route ANY /Soups/Any at SoupsController.cs L6 takes its name from SoupsController, so its URL changes
        +++ b/SoupsController.cs
        +public class Fresh : Controller {
    "#]],
    );
}

#[test]
fn a_value_of_a_request_is_bound_by_its_name() {
    let files = format!(
        "{WEB}//- Program.cs
var app = WebApplication.Create();
app.MapGet(\"/stops/{{code}}\", (string code, int page, HttpContext context) => code);"
    );
    renaming(
        &files,
        "Program.cs:2:code",
        expect![[r#"
        note : behaviour may change: the route GET /stops/{code} at Program.cs L2 binds code by its name; rename it there, or add [FromRoute(Name = "code")]
        +++ b/Program.cs
        +app.MapGet("/stops/{code}", (string Fresh, int page, HttpContext context) => Fresh);
    "#]],
    );
    renaming(
        &files,
        "Program.cs:2:page",
        expect![[r#"
            note : behaviour may change: requests to GET /stops/{code} at Program.cs L2 give page by its name; [FromQuery(Name = "page")] or [FromForm] keeps it
            +++ b/Program.cs
            +app.MapGet("/stops/{code}", (string code, int Fresh, HttpContext context) => code);
        "#]],
    );
    renaming(
        &files,
        "Program.cs:2:context",
        expect![[r#"
        +++ b/Program.cs
        +app.MapGet("/stops/{code}", (string code, int page, HttpContext Fresh) => code);
    "#]],
    );
}

#[test]
fn a_key_follows_its_property_only_in_its_own_section() {
    let files = format!(
        "{WEB}//- Program.cs
var builder = WebApplication.CreateBuilder();
builder.Services.AddOptions<Mail>().BindConfiguration(Mail.Section);
class Mail {{ public const string Section = \"App:Mail\"; public List<Server> Servers {{ get; set; }} }}
class Server {{ public int Port {{ get; set; }} }}
//- appsettings.Test.json
{{ // Port
\"Port\": 1, \"App\": {{ \"Mail\": {{ \"Servers\": [ {{ \"port\": 2, }} ] }} }},
\"App:Mail:Servers:1:Port\": 3 }}"
    );
    renaming(
        &files,
        "Server.Port",
        expect![[r#"
        note : behaviour is kept: Port is renamed for configuration too, at appsettings.Test.json L2, appsettings.Test.json L3
        note : behaviour may change: Program.cs L2 binds it to configuration, so environment variables and secrets that set Port have to follow; [ConfigurationKeyName("Port")] would keep the old key
        +++ b/Program.cs
        +class Server { public int Fresh { get; set; } }
        +++ b/appsettings.Test.json
        +"Port": 1, "App": { "Mail": { "Servers": [ { "Fresh": 2, } ] } },
        +"App:Mail:Servers:1:Fresh": 3 }
    "#]],
    );
    assert!(
        Editor::new(&files).call("find_references", json!({ "symbol": "Server.Port" })).contains("(by configuration)")
    );
    let broken = Editor::new(&files.replace("{ // Port", "{ {"));
    assert!(broken.call("find_references", json!({ "symbol": "Server.Port" })).contains("0 proved, 3 possible"));
}

#[test]
fn stored_names_are_warned_about() {
    let files = format!(
        "{WEB}//- a.cs
using System.Text.Json; using System.Text.Json.Serialization;
public class Save {{ public List<Level> Levels {{ get; set; }} }}
public record Level(int Stars, [property: JsonPropertyName(\"t\")] int Time);
public class Row {{ public int Cost {{ get; set; }} public int Twice => 2 * Cost; }}
public class Db : DbContext {{ public DbSet<Row> Rows {{ get; set; }} object All() => Set<Row>(); }}
class Disk {{ string Write(Save save) => JsonSerializer.Serialize(save); }}"
    );
    renaming(
        &files,
        "Level.Stars",
        expect![[r#"
        note : behaviour may change: Stars is a name in the JSON that a.cs L6 reads or writes; [JsonPropertyName] would keep it
        +++ b/a.cs
        +public record Level(int Fresh, [property: JsonPropertyName("t")] int Time);
    "#]],
    );
    renaming(
        &files,
        "Level.Time",
        expect![[r#"
        +++ b/a.cs
        +public record Level(int Stars, [property: JsonPropertyName("t")] int Fresh);
    "#]],
    );
    renaming(
        &files,
        "Row.Cost",
        expect![[r#"
        note : behaviour may change: Cost names a column of the set at a.cs L5; [Column("Cost")] would keep it, else it takes a migration
        +++ b/a.cs
        +public class Row { public int Fresh { get; set; } public int Twice => 2 * Fresh; }
    "#]],
    );
    renaming(
        &files,
        "Row.Twice",
        expect![[r#"
        +++ b/a.cs
        +public class Row { public int Cost { get; set; } public int Fresh => 2 * Cost; }
    "#]],
    );
    expect![[r#"
        a.cs L5-5: public DbSet<Row> Rows { get; set; }
        1 proved, 0 possible, 1 file
        a.cs
          L5:84 implicit Db.All (by EF Core): public class Db : DbContext { public DbSet<Row> Rows { get; set; } object All() => Set<Row>(); }"#]]
    .assert_eq(&Editor::new(&files).call("find_references", json!({ "symbol": "Db.Rows" })));
}

#[test]
fn an_anonymous_type_keeps_its_member_names() {
    let files = format!(
        "{WEB}//- a.cs\nclass A {{ int Year; object M(A a) => new {{ Year, B = new {{ a.Year }}.Year, C = Year }}; }}"
    );
    renaming(
        &files,
        "A.Year",
        expect![[r#"
        +++ b/a.cs
        +class A { int Fresh; object M(A a) => new { Year = Fresh, B = new { Year = a.Fresh }.Year, C = Fresh }; }
    "#]],
    );
}

const UNITY: &str = "//- ProjectSettings/ProjectVersion.txt
m_EditorVersion: 6000.0.30f1
//- Assets/Door.cs.meta
guid: aa11
//- Assets/Door.cs
public class Door : UnityEngine.MonoBehaviour { public float speed; public void Open() { } void Creak() { } void Rust() { } }
public class Lid : UnityEngine.MonoBehaviour { public void Open() { } }
//- Assets/Hall.unity
--- !u!114 &200
MonoBehaviour:
  m_OnClick:
      - m_Target: {fileID: 100}
        m_MethodName: Open
--- !u!114 &100
MonoBehaviour:
  m_Script: {fileID: 11500000, guid: aa11, type: 3}
  speed: 2
//- Assets/Swing.anim
  - time: 0.5
    functionName: Creak
";

#[test]
fn a_unity_scene_holds_fields_and_calls_methods() {
    renaming(
        UNITY,
        "Door.Open",
        expect![[r#"
        note : behaviour is kept: Open is renamed for Unity too, at Assets/Hall.unity L5
        +++ b/Assets/Door.cs
        +public class Door : UnityEngine.MonoBehaviour { public float speed; public void Fresh() { } void Creak() { } void Rust() { } }
        +++ b/Assets/Hall.unity
        +        m_MethodName: Fresh
    "#]],
    );
    renaming(
        UNITY,
        "Lid.Open",
        expect![[r#"
        +++ b/Assets/Door.cs
        +public class Lid : UnityEngine.MonoBehaviour { public void Fresh() { } }
    "#]],
    );
    renaming(
        UNITY,
        "Door.speed",
        expect![[r#"
        note : behaviour is kept: Assets/Hall.unity L9 holds a value for speed, so it gets FormerlySerializedAs
        +++ b/Assets/Door.cs
        +public class Door : UnityEngine.MonoBehaviour { [UnityEngine.Serialization.FormerlySerializedAs("speed")] public float Fresh; public void Open() { } void Creak() { } void Rust() { } }
    "#]],
    );
    renaming(
        UNITY,
        "Door.Creak",
        expect![[r#"
        note : behaviour may change: Unity may depend on the name Creak at Assets/Swing.anim L2, which is left as it is
        +++ b/Assets/Door.cs
        +public class Door : UnityEngine.MonoBehaviour { public float speed; public void Open() { } void Fresh() { } void Rust() { } }
    "#]],
    );
    let editor = Editor::new(UNITY);
    expect![[r#"
        Assets/Door.cs L1-1: void Rust()
        named : Assets/Hall.unity L5: Door.Open [by Unity]
    "#]]
    .assert_eq(&(editor.call("find_dead_code", json!({})) + "\n" + &callers(&editor, "Door.Open")));
}

#[test]
fn a_godot_scene_connects_the_script_of_the_right_node() {
    let files = "//- project.godot\nconfig_version=5\n//- Buoy.cs
public partial class Buoy : Godot.Area2D { void Bumped() { } }
//- Raft.cs
public partial class Raft : Godot.Node { void Bumped() { } }
//- sea.tscn
[ext_resource type=\"Script\" path=\"res://Buoy.cs\" id=\"1_a\"]
[ext_resource type=\"Script\" path=\"res://Raft.cs\" id=\"2_b\"]
[node name=\"Raft\" type=\"Node\"]
script = ExtResource(\"2_b\")
[node name=\"Buoy\" type=\"Area2D\" parent=\".\"]
script = ExtResource(\"1_a\")
[connection signal=\"body_entered\" from=\".\" to=\"Buoy\" method=\"Bumped\"]
";
    renaming(
        files,
        "Buoy.Bumped",
        expect![[r#"
            note : behaviour is kept: Bumped is renamed for Godot too, at sea.tscn L7
            +++ b/Buoy.cs
            +public partial class Buoy : Godot.Area2D { void Fresh() { } }
            +++ b/sea.tscn
            +[connection signal="body_entered" from="." to="Buoy" method="Fresh"]
        "#]],
    );
    expect!["Raft.cs L1-1: void Bumped()"].assert_eq(&Editor::new(files).call("find_dead_code", json!({})));
}

#[test]
fn every_kind_of_endpoint_is_listed_with_the_authorization_that_applies() {
    let editor = Editor::new(&format!("{}//- Program.cs
using Microsoft.AspNetCore.Authorization;
var builder = WebApplication.CreateBuilder();
builder.Services.AddAuthorizationBuilder().SetFallbackPolicy(new AuthorizationPolicyBuilder().Build());
builder.Services.AddRazorPages(o => o.Conventions.AuthorizeFolder(\"/Staff\", \"staff\").AllowAnonymousToPage(\"/Staff/Door\"));
var app = builder.Build();
app.MapGet(\"/plain\", () => 1);
app.MapHub<Chat>(\"/chat\");
app.MapGrpcService<Greeter>().RequireAuthorization(\"peer\");
[Authorize] class Chat : Microsoft.AspNetCore.SignalR.Hub {{ [Authorize(\"admin\")] public void Ban() {{ }} public override Task OnConnectedAsync() => null; }}
class Greeter : Hall.Greeting.GreetingBase {{ public override Task<Hall.Word> Greet(Hall.Word word, Grpc.Core.ServerCallContext c) => null; }}
class Hives : Group {{ public Hives() {{ Configure(\"hives\", it => {{ it.Roles(\"keeper\"); }}); }} }}
class Count : EndpointWithoutRequest {{ public override void Configure() {{ Get(\"/count\"); Group<Hives>(); }} public override Task HandleAsync() => null; }}
class Meters {{ [Function(nameof(Read))] public void Read([HttpTrigger(AuthorizationLevel.Anonymous, \"get\", \"post\")] object request) {{ }} }}
//- hall.proto
syntax = \"proto3\"; package hall; message Word {{ }} service Greeting {{ rpc Greet (Word) returns (Word); }}
//- Pages/Staff/Rota.cshtml
@page
//- Pages/Staff/Door.cshtml
@page
", WEB.replace("<ItemGroup>", "<ItemGroup><Protobuf Include=\"hall.proto\" />")));
    expect![[r#"
        GET /Staff/Door Pages/Staff/Door.cshtml L1: Pages_Staff_Door [anonymous]
        GET /Staff/Rota Pages/Staff/Rota.cshtml L1: Pages_Staff_Rota [authorize: policy staff]
        GET /api/Read Program.cs L13: Meters.Read [anonymous]
        POST /api/Read Program.cs L13: Meters.Read [anonymous]
        ANY /chat Program.cs L7: Chat [authorize]
        HUB /chat/Ban Program.cs L9: Chat.Ban [authorize: policy admin]
        POST /hall.Greeting/Greet Program.cs L10: Greeter.Greet [authorize: policy peer]
        GET /hives/count Program.cs L12: Count.HandleAsync [authorize: roles keeper]
        GET /plain Program.cs L6: (lambda) [authorize: fallback policy]"#]]
    .assert_eq(&editor.call("list_endpoints", json!({})));
}
