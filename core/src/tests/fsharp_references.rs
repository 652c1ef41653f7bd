//! References in F#, and between it and C#. The compiler judges their targets in `tests/fixtures/fsharp`; here are their
//! kinds, what is only possible, and what it has no answer for.

use serde_json::json;

use super::fixture::Fixture;
use super::references::{uses, uses_with};

/// In the language of its files, in a folder of its name.
pub fn project(name: &str, files: &[(&str, &str)], reference: &str) -> String {
    let is_csharp = files[0].0.ends_with(".cs");
    let compiled = files.iter().filter(|_| !is_csharp).map(|it| format!("<Compile Include='{}'/>", it.0));
    let referred =
        Some(reference).filter(|it| !it.is_empty()).map(|it| format!("<ProjectReference Include='../{it}'/>"));
    let head = format!(
        "//- {name}/{name}.{}proj\n<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0\
         </TargetFramework></PropertyGroup><ItemGroup>{}</ItemGroup></Project>\n",
        if is_csharp { "cs" } else { "fs" },
        String::from_iter(compiled.chain(referred)),
    );
    files.iter().fold(head, |text, (path, code)| format!("{text}//- {name}/{path}\n{code}\n"))
}

fn file(code: &str) -> Fixture {
    Fixture::new(&project("P", &[("a.fs", code)], ""))
}

/// Of the name on a line of that file.
fn at(fixture: &Fixture, line: u32, name: &str) -> Vec<String> {
    uses(fixture, &format!("P/a.fs:{line}:{name}"))
}

#[test]
fn a_field_is_written_where_it_is_set() {
    let fixture = file(
        "module M
type R = { mutable Size: int; Name: string }
let made = { Size = 1; Name = \"\" }
let copied = { made with Size = 2 }
let matched { Size = size } = size
let assigned (r: R) = r.Size <- 3
let read () = made.Size
let anonymous = {| Size = 1 |}",
    );
    assert_eq!(at(&fixture, 2, "Size"), ["3 write", "4 write", "5 read", "6 write", "7 read"]);
}

#[test]
fn functions_and_cases_have_their_kinds() {
    let fixture = file(
        "module M
type U = Full of int | Empty
let step (x: int) = x
let a = step 1
let b = 1 |> step
let c = List.map step [ 1 ]
let d = match Full 1 with Full n -> n | Empty -> 0",
    );
    assert_eq!(at(&fixture, 3, "step"), ["4 call", "5 call", "6 other"]);
    assert_eq!(at(&fixture, 2, "Full"), ["7 new", "7 read"]);
}

#[test]
fn what_needs_inference_is_possible() {
    let fixture = file(
        "module M
let early x = x.Name
type A = { Name: string }
type B = { Name: string }
let inferred items = items |> List.map (fun it -> it.Name)
let either = id { Name = \"\" }
let latest = { Name = \"\" }
let annotated (a: A) = a.Name
let foreign (error: System.Exception) (t: System.Type) = t.Name
module Values =
    let Name = 1",
    );
    assert_eq!(at(&fixture, 3, "Name"), ["5? read", "6? write", "8 read"]);
    assert_eq!(at(&fixture, 4, "Name"), ["5? read", "6? write", "7 write"]);
    assert_eq!(at(&fixture, 11, "Name"), [""; 0]);
}

#[test]
fn overloads_are_proved_only_by_their_arguments_number_or_names() {
    let fixture = file(
        "module M
type T() =
    member _.Put(a: int) = 1
    member _.Put(a: string) = 2
    member _.Put(a: int, b: int) = 3
let f (t: T) x =
    t.Put(x) +
    t.Put(x, b = 2)",
    );
    assert_eq!(at(&fixture, 3, "Put"), ["7? call"]);
    assert_eq!(at(&fixture, 5, "Put"), ["8 call"]);
}

#[test]
fn a_later_file_is_out_of_scope() {
    let files = [
        ("b.fs", "module B\nlet x = A.value"),
        ("a.fs", "module A\nlet value = 1"),
        ("c.fs", "module C\n\nlet y = A.value"),
    ];
    assert_eq!(at(&Fixture::new(&project("P", &files, "")), 2, "value"), ["3 read"]);
}

#[test]
fn switched_off_code_is_possible_but_its_comments_are_not() {
    let fixture =
        file("module M\nlet value = 1\n#if NEVER\nlet f (x: 'T) = value // value\n#else\nlet g = value\n#endif");
    assert_eq!(at(&fixture, 2, "value"), ["4? other", "6 read"]);
}

#[test]
fn builders_and_indexers_are_used_without_their_names() {
    let fixture = file(
        "module M
type Builder() =
    member _.Bind(x, f) = f x
    member _.Item with get (i: int) = i
    [<CustomOperation(\"sized\")>]
    member _.Sized(x, size) = size
let build = Builder()
let a = build { let! x = 1 in () }
let b = async { let! x = y in () }
let c = build { sized 2 }
let d = build[0]",
    );
    assert_eq!(at(&fixture, 3, "Bind"), ["8? implicit"]);
    assert_eq!(at(&fixture, 4, "Item"), ["11 implicit"]);
    assert_eq!(at(&fixture, 6, "Sized"), ["10? call"]);
}

#[test]
fn a_position_may_be_anywhere_in_a_quoted_name_or_an_operator() {
    let fixture = file("module M\nlet ``a b`` = 1\nlet (>=>) a b = a\nlet c = ``a b`` >=> 2");
    assert_eq!(uses(&fixture, "P/a.fs:2:9"), ["4 read"]);
    assert_eq!(uses(&fixture, "P/a.fs:4:19"), ["4 call"]);
}

#[test]
fn an_inherited_interface_is_implemented_under_the_derived_one() {
    let fixture = file(
        "module M
type IBase =
    abstract Run: unit -> int
type IDerived =
    inherit IBase
type C() =
    interface IDerived with
        member _.Run() = 1
let f (it: IDerived) = it.Run()",
    );
    assert_eq!(at(&fixture, 8, "Run"), ["9 call"]);
    assert_eq!(uses_with(&fixture, json!({ "symbol": "P/a.fs:8:Run", "related": false })), [""; 0]);
}

fn mixed(first: String, second: String, paths: [&str; 2]) -> Fixture {
    let projects = paths.map(|path| format!("<Project Path='{path}'/>")).concat();
    Fixture::new(&format!("//- S.slnx\n<Solution>{projects}</Solution>\n{first}{second}"))
}

#[test]
fn csharp_names_the_compiled_forms() {
    let fsharp = "namespace N
type Shape = Circle of radius: float | Dot
type Order = { Id: int }
module Order =
    let total (order: Order) (extra: int) = order.Id + extra
    [<CompiledName(\"Parse\")>]
    let parse (text: string) = text
    let mutable count = 0
[<CompiledName(\"Shelf\")>]
type Rack() =
    member _.Item with get (i: int) = i";
    let csharp = "using N; class C { void M(Shape shape) {
        var made = Shape.NewCircle(1.0);
        var round = shape.IsCircle;
        if (shape is Shape.Circle circle) { var r = circle.radius; }
        var dot = Shape.Dot;
        var sum = OrderModule.total(new Order(1), 2);
        OrderModule.Parse(\"\");
        OrderModule.count = new Order(2).Id;
        var first = new Shelf()[0]; } }";
    let (fsharp, csharp) = (project("P", &[("a.fs", fsharp)], ""), project("Q", &[("b.cs", csharp)], "P/P.fsproj"));
    let fixture = mixed(fsharp, csharp, ["P/P.fsproj", "Q/Q.csproj"]);
    assert_eq!(at(&fixture, 2, "Circle"), ["2 call", "3 read", "4 type"]);
    assert_eq!(at(&fixture, 2, "radius"), ["4 read"]);
    assert_eq!(at(&fixture, 2, "Dot"), ["5 read"]);
    assert_eq!(at(&fixture, 3, "Id"), ["5 read", "8 read"]);
    assert_eq!(at(&fixture, 4, "Order"), ["6 type", "7 type", "8 type"]);
    assert_eq!(at(&fixture, 5, "total"), ["6 call"]);
    assert_eq!(at(&fixture, 7, "parse"), ["7 call"]);
    assert_eq!(at(&fixture, 8, "count"), ["8 write"]);
    assert_eq!(at(&fixture, 10, "Rack"), ["9 type"]);
    assert_eq!(at(&fixture, 11, "Item"), ["9 implicit"]);
}

#[test]
fn fsharp_names_csharp() {
    let csharp = "namespace N;
        public class Parcel { public Parcel(int size) { }
            public string Label { get; set; }
            public static Parcel Empty() => new(0);
            public int this[int i] => i; }
        public enum Zone { Near }
        public static class More { public static int Weigh(this Parcel parcel) => 1; }
        public interface IRate { int Of(Parcel parcel); }";
    let fsharp = "module M
open N
let parcel = Parcel(1, Label = \"a\")
let label = Parcel.Empty().Label
let guessed items = List.map (fun it -> it.Label) items
let near = function Zone.Near -> parcel.Weigh() | _ -> parcel[0]
let rate = { new IRate with member _.Of _ = 1 }";
    let (fsharp, csharp) = (project("P", &[("a.fs", fsharp)], "Q/Q.csproj"), project("Q", &[("b.cs", csharp)], ""));
    let fixture = mixed(fsharp, csharp, ["P/P.fsproj", "Q/Q.csproj"]);
    assert_eq!(uses(&fixture, "Parcel.Label"), ["3 write", "4 read", "5? read"]);
    assert_eq!(uses(&fixture, "Parcel.Empty"), ["4 call"]);
    assert_eq!(uses(&fixture, "Q/b.cs:5:this"), ["6 implicit"]);
    assert_eq!(uses(&fixture, "Zone.Near"), ["6 read"]);
    assert_eq!(uses(&fixture, "More.Weigh"), ["6 call"]);
    assert_eq!(uses(&fixture, "IRate.Of"), ["7 other"]);
}
