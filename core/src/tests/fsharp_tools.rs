//! What the tools show of F#, and what they leave alone.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use super::editing::Editor;

const MIXED: &str = r#"//- all.slnx
<Solution><Project Path="c/c.csproj" /><Project Path="f/f.fsproj" /></Solution>
//- c/c.csproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>
//- c/Clock.cs
namespace Time;
public class Clock { public static int Now() => 0; public static int Unused() => 1; }
//- f/f.fsproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
<ItemGroup><Compile Include="Shapes.fs" /><CompileBefore Include="Hide.fsi;Hide.fs" />
<ProjectReference Include="../c/c.csproj" /></ItemGroup></Project>
//- f/Hide.fsi
module Hide
/// Shown.
val shown: int -> int
//- f/Hide.fs
module Hide
let hidden = 1
let shown x = x + hidden
//- f/Shapes.fs
module Shapes
type Shape =
    | Dot
    | Circle of radius: float
let (|Even|Odd|) n = if n % 2 = 0 then Even else Odd
let (>=>) f g = f >> g
[<Fact; Trait("a", "b")>]
let ``adds up`` () = Time.Clock.Now()
let loop' = 1
"#;

#[track_caller]
fn gives(tool: &str, arguments: Value, expected: Expect) {
    expected.assert_eq(&format!("{}\n", Editor::new(MIXED).call(tool, arguments)));
}

#[test]
fn lists_show_what_is_written_once() {
    gives(
        "get_outline",
        json!({ "path": "f/Shapes.fs" }),
        expect![[r#"
        f/Shapes.fs
          L1-9 module Shapes
            L2-4 type Shape
              L3 | Dot
              L4 | Circle of radius: float
            L5 let (|Even|Odd|) n
            L6 let (>=>) f g
            L7-8 let ``adds up`` ()
            L9 let loop'
    "#]],
    );
    gives(
        "get_class_documentation",
        json!({ "typeDeclaration": "module Hide" }),
        expect![[r#"
        path : f/Hide.fs L1-3
        namespace : global
        signature : module Hide
        body :
        let hidden
        let shown x
    "#]],
    );
    gives(
        "get_method",
        json!({ "typeDeclaration": "module Hide", "methodDeclaration": "let shown x" }),
        expect![[r#"
        path : f/Hide.fs L3-3
        desc :
        Shown.
        namespace : global
        class : Hide
        signature : let shown x
        body :
        x + hidden
    "#]],
    );
    gives(
        "get_symbol",
        json!({ "symbol": ["Hide", "Shape"], "view": "api" }),
        expect![[r#"
        f/Hide.fs L1-3: module Hide
          let shown x
        f/Shapes.fs L2-4: type Shape
          | Dot
          | Circle of radius: float
    "#]],
    );
}

#[test]
fn what_a_signature_file_leaves_out_is_not_public() {
    gives(
        "get_change_impact",
        json!({ "symbol": "Hide.hidden" }),
        expect![[r#"
        change : 1 symbol
        reaches : 1 direct caller, 0 indirect callers, 1 public symbol, 0 endpoints, 0 tests
        projects : f
        caller : f/Hide.fs L3-3: let shown x [public]
    "#]],
    );
}

#[test]
fn a_kind_selects_by_either_language_s_name() {
    gives(
        "list_classes_in_namespace",
        json!({ "kinds": ["union"] }),
        expect![[r#"
        f/Shapes.fs L2-4: type Shape
    "#]],
    );
    gives(
        "list_classes_in_folder",
        json!({ "folderPath": "f", "kinds": ["static"] }),
        expect![[r#"
        f/Hide.fs L1-3: module Hide
        f/Shapes.fs L1-9: module Shapes
    "#]],
    );
    gives(
        "find_symbol",
        json!({ "query": ["Circle", "Odd"], "kinds": ["method"] }),
        expect![[r#"
        query : Circle
        f/Shapes.fs L4-4: | Circle of radius: float
        query : Odd
        f/Shapes.fs L5-5: let (|Even|Odd|) n
    "#]],
    );
    gives(
        "find_symbol",
        json!({ "query": "*", "kinds": ["value"] }),
        expect![[r#"
        f/Shapes.fs L9-9: let loop'
        f/Hide.fs L2-2: let hidden
    "#]],
    );
}

#[test]
fn selectors_take_compiled_names_and_those_that_only_fsharp_can_spell() {
    let symbols = ["Shape.NewCircle", "Shapes.(>=>)", "(|Even|Odd|)", "``adds up``", "Shapes.loop'"];
    gives(
        "get_symbol",
        json!({ "symbol": symbols }),
        expect![[r#"
        f/Shapes.fs L4-4: | Circle of radius: float
        id : M:Shapes.Shape.Circle(System.Double)
        f/Shapes.fs L6-6: let (>=>) f g
        id : M:Shapes.>=>(?,?)
        f/Shapes.fs L5-5: let (|Even|Odd|) n
        id : M:Shapes.Even(?)
        f/Shapes.fs L7-8: let ``adds up`` ()
        id : M:Shapes.adds up
        attributes : [Fact] [Trait("a", "b")]
        f/Shapes.fs L9-9: let loop'
        id : P:Shapes.loop'
    "#]],
    );
}

#[test]
fn every_brief_line_and_id_selects_its_declaration() {
    let more = "type Names(all: string []) =\n    new () = Names([||])\n    member _.All : string [] = all\n";
    let editor = Editor::new(&format!("{MIXED}{more}"));
    let lines = editor.call("find_symbol", json!({ "query": "*", "kinds": ["type", "member"], "project": "f" }));
    assert!(lines.contains(": new ()") && lines.contains("string []\n"), "{lines}");
    for line in lines.lines() {
        let answer = editor.call("get_symbol", json!({ "symbol": line }));
        assert!(answer.starts_with(line), "{answer}");
        let id = answer.lines().find_map(|line| line.strip_prefix("id : ")).unwrap();
        assert!(editor.call("get_symbol", json!({ "symbol": id })).starts_with(line), "{id}");
    }
}

#[test]
fn health_gives_the_compile_order() {
    let answer = Editor::new(MIXED).call("project_health", json!({ "project": "f" }));
    assert!(answer.contains("compile order : Hide.fsi, Hide.fs, Shapes.fs"), "{answer}");
}

#[test]
fn analyses_of_csharp_count_uses_in_fsharp_and_say_what_they_skip() {
    gives(
        "find_dead_code",
        json!({ "includePublic": true }),
        expect![[r#"
        c/Clock.cs L2-2 Time: public static int Unused()
        ... [not analysed: 3 F# files, since find_dead_code reads only C#]
    "#]],
    );
    gives(
        "get_complexity_metrics",
        json!({ "project": "f" }),
        expect![[r#"
        (no match)
        ... [not analysed: 3 F# files, since get_complexity_metrics reads only C#]
    "#]],
    );
    gives(
        "analyze_flow",
        json!({ "symbol": "Hide.shown" }),
        expect![[r#"
        invalid_args: analyze_flow reads only C#
        next: name C# code
    "#]],
    );
}

#[test]
fn edits_of_csharp_refuse_to_touch_or_break_fsharp() {
    gives(
        "edit_member",
        json!({ "symbol": "Hide.shown", "action": "delete" }),
        expect![[r#"
        invalid_args: Hide.shown is F#, and edit_member edits only C#
        next: use edit_file
    "#]],
    );
    gives(
        "move_type",
        json!({ "symbol": "Clock", "toNamespace": "Elsewhere" }),
        expect![[r#"
            conflict: F# uses Clock, as at f/Shapes.fs L8, and move_type repairs only C# and Razor
            next: change the namespace and the open declarations with edit_file
        "#]],
    );
}
