//! The built-in tier of `check` on F#, and on C# that uses it.

use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;

const START: &str = "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework>";

/// The files under `F/` are compiled in the order in which they are written.
fn project_with(properties: &str, files: &str) -> Fixture {
    let names = files.lines().filter_map(|line| line.strip_prefix("//- F/"));
    let items = String::from_iter(names.map(|name| format!("<Compile Include='{name}'/>")));
    Fixture::new(&format!(
        "{files}\n//- F/F.fsproj\n{START}{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"
    ))
}

fn project(files: &str) -> Fixture {
    project_with("", files)
}

/// All but the verdict and who decided.
fn findings(fixture: &Fixture, arguments: serde_json::Value) -> String {
    let answer = fixture.call("check", arguments);
    assert!(answer.starts_with("verdict : errors") || answer.starts_with("verdict : unknown"), "{answer}");
    Vec::from_iter(answer.lines().skip(2)).join("\n")
}

fn alone(fixture: &Fixture, code: &str) -> String {
    findings(fixture, json!({ "snippet": code, "language": "fsharp" })).replace("(snippet) ", "")
}

#[test]
fn each_kind_of_syntax_error_is_named_at_its_place() {
    let broken = [
        "let s = \"abc",
        "let s = \"abc\nlet t = \"d\"",
        "let s = $\"{1} and",
        "let a = 1 (* never (* ends *)",
        "let f () =\n\t1",
        "#if DEBUG\nlet a = 1",
        "let a = 1\n#endif",
        "let a = (1 + 2\nlet b = 3",
        "let a = [ f (1 ]",
        "let a = [| 1 ]",
        "let a = {| A = 1 }",
        "[<Literal]\nlet A = 1",
        "let a = 1)",
        "let a = if b 1 else 2",
        "let a = if b 1\ntype T = int",
        "let a = b then 1",
        "let a = match b\n        | _ -> 1",
        "let a = try 1",
        "let a = List.map (fun x x) []",
        "for x in xs printn x",
        "let a = (1 +)",
        "let a = f (1, )",
        "let f = function\n    | 1 ->\n    | _ -> 2",
        "let f x\nlet g = 1",
        "let type = 1",
        "let = 1",
        "let f x =",
        "let f x =\nlet g = 1",
        "type T() =\n    member _.A =\n    member _.B = 1",
        "type T() =\n    member _.A 1\n    member _.B = 1",
        "let f x =\n    let y = x\nlet g = 1",
        "let f x =\n    let y = x\n      y",
        "let f x =\n    g x\n  h x",
        "namespace N\nopen System\nlet a = 1",
    ];
    let fixture = project("//- F/A.fs\nmodule A");
    expect![[r#"
        L1:9 error FS0514: this string does not end
        L1:9 error FS0514: a string does not end; this is the first that leaves its line
        L1:9 error FS0514: this string does not end
        L1:11 error FS0516: this comment, or a string in it, does not end
        L2:1 error FS1161: F# allows no tabs here: use spaces
        L1:1 error FS0513: this #if has no #endif
        L2:1 error FS0010: this #endif has no #if
        L1:9 error FS0583: this ( has no )
        L1:13 error FS0583: this ( has no )
        L1:9 error FS0603: this [| has no |]
        L1:9 error FS0605: this {| has no |}
        L1:1 error FS0010: this [< has no >]
        L1:10 error FS0010: this ) closes nothing
        L1:16 error FS0010: this else has no then
        L1:9 error FS0010: this if has no then
        L1:11 error FS0010: this then has no if
        L1:9 error FS0010: this match has no with
        L1:9 error FS0010: this try has no with or finally
        L1:19 error FS0010: this fun has no ->
        L1:1 error FS0010: this for has no do or ->
        L1:12 error FS0010: something must follow this +
        L1:13 error FS0010: something must follow this ,
        L2:9 error FS0010: something must follow this ->
        L1:1 error FS0010: this let has no =
        L1:5 error FS0010: type is a keyword
        L1:1 error FS0010: this let has no name
        L1:1 error FS0010: this let has no body
        L1:1 error FS0058: this let has no body, or its body is not indented
        L2:5 error FS0010: this member has no body
        L2:5 error FS0010: this member has no =
        L2:5 error FS0588: a block cannot end with this binding: an expression must follow it
        L3:7 error FS0010: this line must start at column 13, in the binding above, or at column 5
        L3:3 error FS0010: this line must start at column 5, in the binding above, or at column 1
        L3:1 error FS0201: a namespace cannot hold values: put this in a module"#]]
    .assert_eq(&broken.map(|code| alone(&fixture, code)).join("\n"));
}

#[test]
fn unusual_code_that_is_valid_has_no_error() {
    let valid = [
        "(* \"*)\" '\"' (*) @\"\\\" \"\"\" \" \"\"\" *) let a = (*) 1 2",
        "let s = \"\t\" // \t\n\t#if A\n\tlet (\n#endif",
        "let s = \"\"\"\n#if A\n\"\"\"\nlet t = '\"'",
        "let s = $\"{a}: {b}?{c:N2}>{d,5} {{ {if e then 1 else 2}\"",
        "let a: int[,] = f [||] [|1|] {| A = 1 |} [<@ 1 @>] (+) (|>) (=) x.[1.., *]",
        "let (.[]<-) a b c = ()\nlet (|A|_|) x = None",
        "[<return: Struct>]\nlet inline f<'a when 'a: (member M: int) and 'a: (new: unit -> 'a)> (x: 'a) = x",
        "type T(a) =\n    new() = T(1) then ()\n    abstract M: int\n    member val P = 1 with get, set",
        "type T() =\n    member _.P\n        with get () = f\n          1\n        and set (v: int) = ()",
        "type U =\n    | A of int\n    | B\n[<Measure>] type kg\nopen type System.Math",
        "let f x =\n    let y = x in y\nlet g x =\n    let rec a () = b ()\n    and b () = 1\n    a ()",
        "let a = [ for x in xs -> x ]\nfor i = 1 to 2 do () done\nlet b = { new I with member _.M() = 1 }",
        "let f x =\n    if x then 1 else\n    let y = 2\n    y\n  |> id",
        "let f =\n      g <| fun x ->\n    h x\n    x\nlet é = a\n        b",
        "let a = async {\n    match! b with\n    | _ -> return! c\n}",
        "namespace N\nmodule M =\n    let a = 1\ntype T() =\n    let b = 2",
        "#indent \"off\"\nlet f x =\n\tx",
    ];
    let fixture = project("//- F/A.fs\nmodule A");
    for code in valid {
        assert_eq!(alone(&fixture, code), "", "{code}");
    }
}

#[test]
fn no_prefix_of_a_text_makes_it_panic() {
    let code = "namespace É\n#if A\n\t#else\n(* 'é' \"\\é\" @\"é\" *) [<A>] let ``é`` = $\"{[|'é'|]:é}\\é\" |> é.[<-)";
    let fixture = project("//- F/A.fs\nmodule A");
    for (end, _) in code.char_indices().skip(1) {
        findings(&fixture, json!({ "snippet": &code[..end] }));
    }
}

#[test]
fn the_project_decides_on_headers_symbols_and_indentation() {
    let files = "//- F/A.fs\nmodule A =\n    let a = 1\n//- F/B.fs\nmodule B\n#if ON\nlet b = (\n#endif\n//- F/C.fs\nlet c =\n1";
    expect![[r#"
        verdict : errors
        decided by : the built-in binder, which in 3 files proved 2 errors; in F# it proves only syntax errors
        F/A.fs L1:1 error FS0222: only a program's last file may start without a namespace or a top-level module, which has no =
        F/C.fs L1:1 error FS0058: this let has no body, or its body is not indented"#]]
    .assert_eq(&project(files).call("check", json!({})));
    let older = project_with("<LangVersion>7.0</LangVersion><DefineConstants>ON</DefineConstants>", files);
    expect![[r#"
        F/A.fs L1:1 error FS0222: only a program's last file may start without a namespace or a top-level module, which has no =
        F/B.fs L3:9 error FS0583: this ( has no )"#]].assert_eq(&findings(&older, json!({})));
}

const SHOP: &str = "//- F/Early.fs
namespace Shop.Early
module Tax =
    let rate = 1
    type Kind = Low | High
[<RequireQualifiedAccess>]
module Round =
    let up x = x
[<AutoOpen>]
module Helpers =
    let twice x = x
//- F/Middle.fs
module Shop.Middle
CODE
//- F/Late.fs
namespace Shop
module Prices =
    let total = 1
type Order = { Id: int; Uri: string }
namespace Shop.Reports
type Report() = class end";

#[test]
fn a_name_that_is_out_of_order_or_not_opened_is_a_warning_with_its_fix() {
    let code = "let a = Prices.total
let b (order: Order) = order
let c = rate + twice 1
let d = Tax.rate, High
let e = up 1
let f = StringBuilder()
let g x = later x
let later x = x
let loop x = loop x
let h = Shop.Prices.total
open Shop.Reports
let i (address: Uri) = address";
    let fixture = project(&SHOP.replace("CODE", code));
    expect![[r#"
        verdict : unknown
        decided by : the built-in binder, which in 3 files proved no error; in F# it proves only syntax errors; the compiler, under --trust, can judge the rest
        F/Middle.fs L2:9 warning FS0039: Prices is likely not defined here
          fix: Prices is declared in Late.fs, which is compiled later: move Late.fs above Middle.fs in the project file
        F/Middle.fs L3:15 warning FS0039: Order is likely not defined here
          fix: Order is declared in Late.fs, which is compiled later: move Late.fs above Middle.fs in the project file
        F/Middle.fs L4:9 warning FS0039: rate is likely not defined here
          fix: add open Shop.Early.Tax
        F/Middle.fs L4:16 warning FS0039: twice is likely not defined here
          fix: add open Shop.Early
        F/Middle.fs L5:9 warning FS0039: Tax is likely not defined here
          fix: add open Shop.Early
        F/Middle.fs L5:19 warning FS0039: High is likely not defined here
          fix: add open Shop.Early.Tax
        F/Middle.fs L6:9 warning FS0039: up is likely not defined here
          fix: add open Shop.Early and write Round.up
        F/Middle.fs L7:9 warning FS0039: StringBuilder is likely not defined here
          fix: add open System.Text
        F/Middle.fs L8:11 warning FS0039: later is likely not defined here
          fix: later is declared later in this file, at L9: move it above this use
        F/Middle.fs L10:14 warning FS0039: loop is likely not defined here
          fix: loop uses itself: write let rec at L10
        F/Middle.fs L11:14 warning FS0039: Prices is likely not defined here
          fix: Prices is declared in Late.fs, which is compiled later: move Late.fs above Middle.fs in the project file
        F/Middle.fs L12:11 warning FS0039: Reports is likely not defined here
          fix: Reports is declared in Late.fs, which is compiled later: move Late.fs above Middle.fs in the project file
        F/Middle.fs L13:17 warning FS0039: Uri is likely not defined here
          fix: add open System"#]].assert_eq(&fixture.call("check", json!({})));
    assert_eq!(findings(&fixture, json!({ "severity": "error" })), "");
}

#[test]
fn a_name_that_something_else_may_supply_is_no_warning() {
    let code = "let a rate = rate + List.sum [ for total in [ 1 ] -> total ]
let b = f (total = 1), typeof<int>.Name, (fun up -> up)
[<RequireQualifiedAccess>]
type Level =
    | Low
    member this.IsLeast = match this with Low -> true
    member _.Size with get () = max 1 2
let max a b = a";
    assert_eq!(findings(&project(&SHOP.replace("CODE", code)), json!({})), "");
    let with_package = "open Some.Package\nlet c = rate\nlet route x = route x";
    assert_eq!(findings(&project(&SHOP.replace("CODE", with_package)), json!({})), "");
}

#[test]
fn a_snippet_is_the_last_file_of_its_project() {
    let fixture = project(&SHOP.replace("CODE", ""));
    assert_eq!(findings(&fixture, json!({ "snippet": "open Shop\nlet a = Prices.total" })), "");
    let answers = [
        json!({ "snippet": "let a = Prices.total" }),
        json!({ "snippet": "let a = (" }),
        json!({ "snippet": "class A { }", "language": "csharp" }),
        json!({ "snippet": "a", "language": "basic" }),
    ];
    expect![[r#"
        verdict : unknown
        decided by : the built-in binder, which in 1 file proved no error; in F# it proves only syntax errors; the compiler, under --trust, can judge the rest
        (snippet) L1:9 warning FS0039: Prices is likely not defined here
          fix: add open Shop
        verdict : errors
        decided by : the built-in binder, which in 1 file proved 1 error; in F# it proves only syntax errors
        (snippet) L1:9 error FS0583: this ( has no )
        invalid_args: a snippet needs a project in its own language
        next: pass another project
        invalid_args: language has the unknown value "basic"
        next: use csharp, fsharp or vb"#]].assert_eq(&answers.map(|arguments| fixture.call("check", arguments)).join("\n"));
}

#[test]
fn csharp_gets_no_error_from_what_the_fsharp_compiler_adds() {
    let fixture = project(&format!(
        "//- All.slnx\n<Solution><Project Path='F/F.fsproj'/><Project Path='C/C.csproj'/></Solution>
//- C/C.csproj\n{START}</PropertyGroup><ItemGroup><ProjectReference Include='../F/F.fsproj'/></ItemGroup></Project>
//- C/Uses.cs
using Lib;
class Uses : Base, IRule {{
    public override int Size(int n) => n;
    public int Apply(int a, int b) => a;
    int A(Shape shape) => shape.Tag + Shape.Tags.Circle + shape.CompareTo(shape) + ((Shape.Circle)shape).Item;
    object B() => new Point(x: 1, y: 2).Equals(new Point(1, 2), null);
    int C() => Maths.add(1, 2) + Maths.adder(1, 2) + Maths.items.Head + Maths.pair.Item1;
    object D() => new Oops(\"text\").Data0;
    Renamed E() => null;
}}
class Wrong {{
    int F() => Maths.add(1, missingName);
    StringBuilder G() => null;
    Nowhere H() => null;
    void I() {{ int n = \"text\"; }}
}}
//- C/Core.cs
using Microsoft.FSharp.Collections;
class Core {{ object A() => ListModule.OfSeq(new[] {{ 1 }}); }}
//- F/Lib.fs
namespace Lib
type Shape = Circle of int | Empty
type Point = {{ X: int; Y: int }}
exception Oops of string
[<CompiledName(\"Renamed\")>]
type Original() = class end
type IRule =
    abstract Apply: int -> int -> int
[<AbstractClass>]
type Base() =
    abstract Size: int -> int
module Maths =
    let add a b = a + b
    let adder = fun a b -> a + b
    let items = [ System.Text.StringBuilder().Length ]
    let pair = 1, 2"
    ));
    let answer = findings(&fixture, json!({}));
    expect![[r#"
        C/Uses.cs L12:29 error CS0103: the name missingName does not exist here
        C/Uses.cs L13:5 error CS0246: the type or namespace StringBuilder is not found
          fix: add using System.Text;
        C/Uses.cs L14:5 error CS0246: the type or namespace Nowhere is not found
        C/Uses.cs L15:24 error CS0029: string does not convert to int"#]]
    .assert_eq(&Vec::from_iter(answer.lines().filter(|line| !line.starts_with("..."))).join("\n"));
}

#[test]
fn packages_that_paket_chooses_may_have_any_name() {
    let fixture = Fixture::new(&format!(
        "//- A.cs\nusing NUnit.Framework;\n//- .paket/Paket.Restore.targets\n<Project/>
//- C.csproj\n{START}</PropertyGroup><Import Project='.paket/Paket.Restore.targets'/></Project>"
    ));
    expect!["... [not judged: 1 place that may be no errors, since Paket chooses its packages]"]
        .assert_eq(&findings(&fixture, json!({})));
}
