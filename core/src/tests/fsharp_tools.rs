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
    gives("get_outline", json!({ "path": "f/Shapes.fs" }), expect![[""]]);
    gives("get_class_documentation", json!({ "typeDeclaration": "module Hide" }), expect![[""]]);
    gives("get_method", json!({ "typeDeclaration": "module Hide", "methodDeclaration": "let shown x" }), expect![[""]]);
    gives("get_symbol", json!({ "symbol": ["Hide", "Shape"], "view": "api" }), expect![[""]]);
}

#[test]
fn a_kind_selects_by_either_language_s_name() {
    gives("list_classes_in_namespace", json!({ "kinds": ["union"] }), expect![[""]]);
    gives("list_classes_in_folder", json!({ "folderPath": "f", "kinds": ["static"] }), expect![[""]]);
    gives("find_symbol", json!({ "query": ["Circle", "Odd"], "kinds": ["method"] }), expect![[""]]);
    gives("find_symbol", json!({ "query": "*", "kinds": ["value"] }), expect![[""]]);
}

#[test]
fn selectors_take_compiled_names_and_those_that_only_fsharp_can_spell() {
    let symbols = ["Shape.NewCircle", "Shapes.(>=>)", "(|Even|Odd|)", "``adds up``", "Shapes.loop'"];
    gives("get_symbol", json!({ "symbol": symbols }), expect![[""]]);
}

#[test]
fn health_gives_the_compile_order() {
    let answer = Editor::new(MIXED).call("project_health", json!({ "project": "f" }));
    assert!(answer.contains("compile order : Hide.fsi, Hide.fs, Shapes.fs"), "{answer}");
}

#[test]
fn analyses_of_csharp_count_uses_in_fsharp_and_say_what_they_skip() {
    gives("find_dead_code", json!({ "includePublic": true }), expect![[""]]);
    gives("get_complexity_metrics", json!({ "project": "f" }), expect![[""]]);
    gives("analyze_flow", json!({ "symbol": "Hide.shown" }), expect![[""]]);
}

#[test]
fn edits_of_csharp_refuse_to_touch_or_break_fsharp() {
    gives("edit_member", json!({ "symbol": "Hide.shown", "action": "delete" }), expect![[""]]);
    gives("move_type", json!({ "symbol": "Clock", "toNamespace": "Elsewhere" }), expect![[""]]);
}
