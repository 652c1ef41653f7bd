//! What the tools make of Razor. Whether each name binds as the compiler binds it is judged on `tests/fixtures/razor`.

use expect_test::expect;
use serde_json::json;

use super::editing::Editor;
use super::fixture::Fixture;
use super::rename::renames;
use crate::Options;

const WEB: &str = "//- App.csproj
<Project Sdk=\"Microsoft.NET.Sdk.Web\"><PropertyGroup><TargetFramework>net10.0</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>
//- _Imports.razor
@using Microsoft.AspNetCore.Components.Web
//- _ViewImports.cshtml
@addTagHelper *, Microsoft.AspNetCore.Mvc.TagHelpers
@addTagHelper *, App
";

const CARD: &str = "//- Card.razor
@ChildContent
@code {
    [Parameter] public int Level { get; set; }
    [Parameter] public EventCallback<int> LevelChanged { get; set; }
    [Parameter] public RenderFragment ChildContent { get; set; }
}
";

fn web(files: &str) -> Editor {
    Editor::new(&format!("{WEB}{files}"))
}

fn references(editor: &Editor, symbol: &str) -> String {
    editor.call("find_references", json!({ "symbol": symbol }))
}

fn rename(editor: &Editor, symbol: &str, new_name: &str) -> String {
    editor.call("rename_symbol", json!({ "symbol": symbol, "newName": new_name }))
}

#[test]
fn doctor_lists_markup_apart_from_the_compile_items() {
    let report = web("//- Home.razor\n<p />\n//- Home.razor.cs\n").fixture.doctor();
    let project = &report["projects"][0];
    assert_eq!(project["files"], json!(["Home.razor.cs"]));
    assert_eq!(project["markup"], json!(["Home.razor", "_Imports.razor", "_ViewImports.cshtml"]));
}

#[test]
fn a_library_outside_the_workspace_brings_its_components() {
    let files = Fixture::files(
        "//- App.csproj
<Project Sdk='Microsoft.NET.Sdk.Web'><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
<ItemGroup><ProjectReference Include='../Parts/Parts.csproj' /></ItemGroup></Project>
//- Home.razor
<Parts.Gauge Level=\"1\" />
//- ../Parts/Parts.csproj
<Project Sdk='Microsoft.NET.Sdk.Razor'><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
<ItemGroup><FrameworkReference Include='Microsoft.AspNetCore.App' /></ItemGroup></Project>
//- ../Parts/Gauge.razor
<p>@Level</p>
@code { [Parameter] public int Level { get; set; } }
",
    );
    let files = files.into_iter().map(|(path, text)| (path.replace("/w/..", ""), text));
    let editor = Editor::of(files.collect(), Options::default());
    expect![[r#"
        ../Parts/Gauge.razor L2-2 Parts: public int Level { get; set; }
        2 proved, 0 possible, 2 files
        ../Parts/Gauge.razor
          L1:5 read Gauge: <p>@Level</p>
        Home.razor
          L1:14 write Home: <Parts.Gauge Level="1" />"#]]
    .assert_eq(&references(&editor, "Gauge.Level"));
}

#[test]
fn a_component_is_a_class_that_is_named_by_its_path() {
    let editor = web("//- Parts/2 Go/Rain-Gauge.razor
@typeparam T
@inject Clock Clock
<p>@depth</p>
@code {
    private int depth;
    /// <summary>Empties it.</summary>
    void Empty() => depth = 0;
}
//- Own/_Imports.razor
@namespace Garden
//- Own/Beds/Rose.razor
@inherits LayoutComponentBase
//- Views/Home.cshtml
<p>Nobody can name its class.</p>
");
    expect![[r#"
        Own/Beds/Rose.razor L1-2 Garden.Beds: public partial class Rose : LayoutComponentBase
        Parts/2 Go/Rain-Gauge.razor L1-9 App.Parts._2_Go: public partial class Rain_Gauge<T> : ComponentBase
          private int depth
          private Clock Clock { get; set; }
          void Empty()
    "#]]
    .assert_eq(&editor.fixture.outline());
}

#[test]
fn markup_uses_what_it_does_not_spell() {
    let editor = web(&format!(
        "{CARD}//- Hall.razor\n<Card level=\"1\">text</Card>\n<Card @bind-Level=\"x\" />\n@code {{ int x; }}"
    ));
    let answers =
        ["Card.Level", "Card.LevelChanged", "Card.ChildContent", "Hall.razor:1:23"].map(|it| references(&editor, it));
    expect![[r#"
        Card.razor L3-3 App: public int Level { get; set; }
        2 proved, 0 possible, 1 file
        Hall.razor
          L1:7 write Hall: <Card level="1">text</Card>
          L2:13 write Hall: <Card @bind-Level="x" />
        Card.razor L4-4 App: public EventCallback<int> LevelChanged { get; set; }
        1 proved, 0 possible, 1 file
        Hall.razor
          L2:13 implicit Hall: <Card @bind-Level="x" />
        Card.razor L5-5 App: public RenderFragment ChildContent { get; set; }
        2 proved, 0 possible, 2 files
        Card.razor
          L1:2 read Card: @ChildContent
        Hall.razor
          L1:2 implicit Hall: <Card level="1">text</Card>
        Card.razor L1-7 App: public partial class Card : ComponentBase
        2 proved, 0 possible, 1 file
        Hall.razor
          L1:2 type Hall: <Card level="1">text</Card>
          L2:2 type Hall: <Card @bind-Level="x" />"#]]
    .assert_eq(&answers.join("\n"));
}

#[test]
fn inside_a_component_of_a_missing_package_nothing_is_guessed() {
    let editor = web("//- Hall.razor
<Table Items=\"dogs\" Context=\"row\">@row.Name @dogs[0].Name</Table>
@code { Dog[] dogs; public class Dog { public string Name; } }
");
    expect![[r#"
        Hall.razor L2-2 App: public string Name
        1 proved, 1 possible, 1 file
        Hall.razor
          L1:40? read Hall: <Table Items="dogs" Context="row">@row.Name @dogs[0].Name</Table>
          L1:54 read Hall: <Table Items="dogs" Context="row">@row.Name @dogs[0].Name</Table>
        Hall.razor L2-2 App: Dog[] dogs
        1 proved, 1 possible, 1 file
        Hall.razor
          L1:15? other Hall: <Table Items="dogs" Context="row">@row.Name @dogs[0].Name</Table>
          L1:46 read Hall: <Table Items="dogs" Context="row">@row.Name @dogs[0].Name</Table>"#]]
    .assert_eq(&[references(&editor, "Dog.Name"), references(&editor, "Hall.dogs")].join("\n"));
    assert!(!editor.call("check", json!({})).contains("error CS"));
}

#[test]
fn an_edit_of_the_imports_reaches_the_files_below() {
    let mut editor = web("//- Parts/Tag.razor\n<b/>\n//- Hall.razor\n<Tag />\n");
    assert!(references(&editor, "Tag").contains("L1:2? "));
    editor.fixture.set("_Imports.razor", Some("@using App.Parts"));
    assert!(references(&editor, "Tag").contains("L1:2 type"));
}

#[test]
fn half_typed_markup_gives_a_partial_answer_and_the_reason() {
    let mut answers = String::new();
    for broken in ["<div>", "@Count(", "@if (true) {", "<a href=\"", "@*", "</div>", "@ "] {
        let editor = web(&format!("//- Hall.razor\n@code {{ int count; }}\n<p>@count</p>\n{broken}\n<p>@count</p>\n"));
        let found = references(&editor, "Hall.count");
        let uses: Vec<&str> =
            found.split_whitespace().filter(|word| word.starts_with('L') && word.contains(':')).collect();
        let error = editor.call("check", json!({}));
        answers +=
            &format!("{broken}: {}; {}\n", uses.join(" "), error.lines().find(|it| it.contains("RZ")).unwrap_or(""));
    }
    expect![[r#"
        <div>: L2:5 L4:5?; Hall.razor L3:1 error RZ9980: the element <div> is not closed
        @Count(: L2:5 L4:5?; Hall.razor L3:7 error RZ1027: the bracket is not closed
        @if (true) {: L2:5? L4:5?; Hall.razor L3:12 error RZ1006: the block has no closing }
        <a href=": L2:5 L4:5?; Hall.razor L3:1 error RZ1024: the tag <a has no closing >
        @*: L2:5 L4:5?; Hall.razor L3:1 error RZ1028: the comment has no closing *@
        </div>: L2:5 L4:5?; Hall.razor L3:1 error RZ9981: the end tag </div> has no start tag
        @ : L2:5 L4:5?; Hall.razor L3:1 error RZ1005: no code follows the @; write @@ for the sign itself
    "#]]
    .assert_eq(&answers);
}

#[test]
fn markup_that_nests_past_the_limit_is_not_proved() {
    super::robustness::with_large_stack(|| {
        for (open, close) in [("<div>", "</div>"), ("@if (true) { <i>", "</i> }"), ("@Wrap(@<b>", "</b>)")] {
            let nested = format!("{}@count{}", open.repeat(3000), close.repeat(3000));
            let editor = web(&format!("//- Hall.razor\n@code {{ int count; }}\n{nested}\n"));
            let refusal = rename(&editor, "Hall.count", "total");
            assert!(refusal.contains("deeper than the limit"), "{open}: {refusal}");
        }
    });
}

#[test]
fn check_finds_errors_in_markup() {
    let editor =
        web(&format!("{CARD}//- Hall.razor\n<Card Level=\"name\" />\n@name.Lenght @nmae\n@code {{ string name; }}"));
    expect![[r#"
        verdict : errors
        decided by : the built-in binder, which in 4 files proved 3 errors
        Hall.razor L1:14 error CS0029: string does not convert to int
        Hall.razor L2:7 error CS1061: string has no member Lenght, and no extension in scope gives it one
          fix: did you mean Length?
        Hall.razor L2:15 error CS0103: the name nmae does not exist here
          fix: did you mean name?"#]]
    .assert_eq(&editor.call("check", json!({})));
}

#[test]
fn a_rename_edits_markup() {
    renames(&format!(
        "{WEB}//- A.razor\n<i @onclick=\"$Go\">Go</i> @if (true) {{ $Go(); }}\n@code {{ void $Go() {{ }} }}"
    ));
    renames(&format!("{WEB}//- A.razor\n@foreach (var $dog in \"\") {{ <i title=\"@$dog\">dog @$dog</i> }}"));
    renames(&format!("{WEB}//- A.razor\n@inject string $Text\n@$Text"));
    renames(&format!(
        "{WEB}//- A.cshtml\n@model D\n<input asp-for=\"$Age\"> @Model.$Age\n//- d.cs\npublic class D {{ public int $Age {{ get; }} }}"
    ));
}

#[test]
fn a_parameter_takes_its_callback_its_modifiers_and_its_route_along() {
    let hall = "//- Hall.razor\n<Card @bind-Level:get=\"x\" @bind-Level:set=\"y => x = y\" />\n<Card level=\"1\" LevelChanged=\"_ => { }\" />\n@code { int x; }\n";
    let editor = web(&format!("{}{hall}", CARD.replace("@ChildContent", "@page \"/{level:int}\"")));
    let answer = rename(&editor, "Card.Level", "Height");
    expect![[r#"
        staged : rename Level to Height (7 places)
          modified Card.razor
          modified Hall.razor
        note : what markup finds by its name follows: LevelChanged to HeightChanged
        //- Card.razor
        @page "/{height:int}"
        @code {
            [Parameter] public int Height { get; set; }
            [Parameter] public EventCallback<int> HeightChanged { get; set; }
            [Parameter] public RenderFragment ChildContent { get; set; }
        }
        //- Hall.razor
        <Card @bind-Height:get="x" @bind-Height:set="y => x = y" />
        <Card height="1" HeightChanged="_ => { }" />
        @code { int x; }
    "#]]
    .assert_eq(&format!("{answer}\n{}", editor.changed()));
}

#[test]
fn a_component_takes_its_files_along() {
    let editor = web("//- Card.razor
Card @ChildContent
//- Card.razor.cs
namespace App;
partial class Card { [Microsoft.AspNetCore.Components.Parameter] public Microsoft.AspNetCore.Components.RenderFragment ChildContent { get; set; } }
//- Card.razor.css
b { }
//- Hall.razor
<Card><App.Card>Card</App.Card></Card>
");
    let answer = rename(&editor, "Card", "Tile");
    expect![[r#"
        staged : rename Card to Tile (5 places)
          renamed Card.razor to Tile.razor
          renamed Card.razor.cs to Tile.razor.cs
          modified Hall.razor
          renamed Card.razor.css to Tile.razor.css
        note : its file is renamed too, since that is what names the component Tile
        //- Card.razor (deleted)
        //- Card.razor.cs (deleted)
        //- Card.razor.css (deleted)
        //- Hall.razor
        <Tile><App.Tile>Card</App.Tile></Tile>
        //- Tile.razor
        Card @ChildContent
        //- Tile.razor.cs
        namespace App;
        partial class Tile { [Microsoft.AspNetCore.Components.Parameter] public Microsoft.AspNetCore.Components.RenderFragment ChildContent { get; set; } }
        //- Tile.razor.css
        b { }
    "#]].assert_eq(&format!("{answer}\n{}", editor.changed()));
}

#[test]
fn a_rename_that_markup_would_not_survive_is_refused() {
    let editor =
        web(&format!("{CARD}//- Hall.razor\n<Card @bind-Level=\"x\" Title=\"text\">text</Card>\n@code {{ int x; }}"));
    let refusals =
        [("Card.ChildContent", "Body"), ("Card.LevelChanged", "Moved"), ("Card.Level", "Title"), ("Card", "card")];
    expect![[r#"
        conflict: ChildContent cannot be renamed to Body: the code at Hall.razor L1:2 uses App.Card.ChildContent without naming it, and no longer would
        next: choose another name
        conflict: LevelChanged cannot be renamed to Moved: the code at Hall.razor L1:13 uses App.Card.LevelChanged without naming it, and no longer would
        next: choose another name
        conflict: Level cannot be renamed to Title: the code at Hall.razor L1:23 would come to mean App.Card.Title
        next: choose another name
        conflict: Card cannot be renamed to card: Card at Hall.razor L1:2 would mean nothing that is known instead of App.Card
        next: choose another name"#]].assert_eq(&refusals.map(|(symbol, name)| rename(&editor, symbol, name)).join("\n"));
}

#[test]
fn a_tag_helper_is_renamed_in_its_own_spelling() {
    let editor = web("//- h.cs
public class DogTagTagHelper : Microsoft.AspNetCore.Razor.TagHelpers.TagHelper { public int MaxAge { get; set; } }
//- A.cshtml
<dog-tag max-age=\"1\"></dog-tag>
");
    rename(&editor, "DogTagTagHelper.MaxAge", "AgeLimit");
    rename(&editor, "DogTagTagHelper", "CollarTagHelper");
    assert_eq!(editor.text("A.cshtml"), "<collar age-limit=\"1\"></collar>\n");
}

#[test]
fn pages_are_endpoints() {
    let editor = web("//- Program.cs
var app = WebApplication.Create();
app.MapRazorPages().RequireAuthorization(\"guest\");
//- Admin/_Imports.razor
@attribute [Microsoft.AspNetCore.Authorization.Authorize(Roles = \"keeper\")]
//- Admin/Keys.razor
@page \"/keys\"
@page \"/keys/{Id}\"
//- Pages/Rooms/Index.cshtml
@page \"{floor?}\"
@model Rooms
//- Areas/Spa/Pages/Hours.cshtml
@page
@attribute [Microsoft.AspNetCore.Authorization.AllowAnonymous]
//- Rooms.cs
public class Rooms : Microsoft.AspNetCore.Mvc.RazorPages.PageModel { public void OnGet() { } public void OnPostBookAsync() { } public void OnPoster() { } }
");
    expect![[r#"
        GET /Rooms/Index/{floor?} Pages/Rooms/Index.cshtml L1: Rooms.OnGet [authorize: policy guest]
        POST /Rooms/Index/{floor?}?handler=Book Pages/Rooms/Index.cshtml L1: Rooms.OnPostBookAsync [authorize: policy guest]
        GET /Rooms/{floor?} Pages/Rooms/Index.cshtml L1: Rooms.OnGet [authorize: policy guest]
        POST /Rooms/{floor?}?handler=Book Pages/Rooms/Index.cshtml L1: Rooms.OnPostBookAsync [authorize: policy guest]
        GET /Spa/Hours Areas/Spa/Pages/Hours.cshtml L1: Areas_Spa_Pages_Hours [anonymous]
        GET /keys Admin/Keys.razor L1: Keys [authorize: roles keeper]
        GET /keys/{Id} Admin/Keys.razor L2: Keys [authorize: roles keeper]"#]].assert_eq(&editor.call("list_endpoints", json!({})));
}

#[test]
fn a_move_adds_the_import_that_markup_needs() {
    let editor = web(
        "//- Dog.cs\nnamespace App.Old;\npublic class Dog { }\n//- A.razor\n@page \"/a\"\n@using App.Old\n@(new Dog()) @(new App.Old.Dog())\n",
    );
    editor.call("move_type", json!({ "symbol": "Dog", "toNamespace": "App.Pets" }));
    assert_eq!(editor.text("A.razor"), "@page \"/a\"\n@using App.Pets\n@(new Dog()) @(new App.Pets.Dog())\n");
    assert!(editor.call("move_type", json!({ "symbol": "A", "toNamespace": "B" })).starts_with("invalid_args"));
    assert!(rename(&editor, "App", "Shop").contains("takes that namespace from its folder"));
}

#[test]
fn members_are_edited_in_a_code_block_and_in_the_code_behind() {
    let editor = web(
        "//- A.razor\n<p>it's {</p>\n@code {\n    int a;\n    int b;\n}\n//- A.razor.cs\nnamespace App;\npartial class A { }\n",
    );
    editor.call("edit_member", json!({ "symbol": "A.a", "action": "replace", "code": "long a;" }));
    editor.call("edit_member", json!({ "symbol": "A.b", "action": "delete" }));
    editor.call("edit_member", json!({ "symbol": "A", "action": "add", "code": "int c;" }));
    assert_eq!(editor.text("A.razor"), "<p>it's {</p>\n@code {\n    long a;\n}\n");
    assert!(editor.text("A.razor.cs").contains("int c;"));
}
