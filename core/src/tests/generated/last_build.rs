//! A generator of the solution's own, whose output only a build can give.

use std::collections::BTreeMap;

use serde_json::json;

use super::{errors, project, symbol};
use crate::Options;
use crate::compiler::{Failure, GeneratedFile};
use crate::tests::editing::Editor;
use crate::tests::fixture::Fixture;
use crate::tests::references::uses;
use crate::tests::tiny_pdb::pdb;

const GENERATOR: &str = r#"class Generator : Attribute { }
[Generator] class Builders { string Marker = "Buildable"; string Of(string Label) => $"Build {Label}"; }"#;
const ORDER: &str = "class Buildable : Attribute { }
[Buildable] partial class Order { public int Count; public string Label; partial void OnBuilt() { } }";
const USER: &str = "class User { int M() => new OrderBuilder().WithCount(1).Build().Count;
    string N(Order o) => o.Describe() + o.Label; }";
const OTHER: &str = "#if EXTRA\nclass Extra { }\n#endif\nclass Other { int One() => 1; }";
const OUTPUT: [(&str, &str); 2] = [
    (
        "/_/App/obj/Debug/net10.0/Gen/Builders/Order.g.cs",
        "partial class Order { partial void OnBuilt(); public string Describe() => Label; }",
    ),
    (
        "/_/App/obj/Debug/net10.0/Gen/Builders/OrderBuilder.g.cs",
        "class OrderBuilder { int count; public OrderBuilder WithCount(int value) { count = value; return this; }
            /* Long enough for the compiler to compress it, as it does with anything from two hundred bytes on. */
            public Order Build() => new Order { Count = count }; }",
    ),
];
const PDB: &str = "/w/App/obj/Debug/net10.0/App.pdb";
const OUTDATED: &str = "[generated code: missing or older than its inputs in App;";

fn unbuilt() -> BTreeMap<String, Vec<u8>> {
    let reference =
        "<ProjectReference Include='../Gen/Gen.csproj' OutputItemType='Analyzer' ReferenceOutputAssembly='false'/>";
    let app = project("", reference).replace("P.csproj", "App/App.csproj");
    let generator = project("", "").replace("P.csproj", "Gen/Gen.csproj");
    let mut files = Fixture::files(&format!("{app}{generator}"));
    for (path, text) in
        [("Gen/g.cs", GENERATOR), ("App/order.cs", ORDER), ("App/user.cs", USER), ("App/other.cs", OTHER)]
    {
        files.insert(format!("/w/{path}"), text.into());
    }
    files
}

/// Writes the PDBs of the sources as they are, under mapped paths.
fn build(files: &mut BTreeMap<String, Vec<u8>>, output: &[(&str, &str)]) {
    for (name, output) in [("App", output), ("Gen", &[])] {
        let own = files.iter().filter(|(path, _)| path.starts_with(&format!("/w/{name}/")) && path.ends_with(".cs"));
        let own: Vec<_> = own
            .filter(|it| !it.0.contains("/obj/"))
            .map(|(path, bytes)| (path.replace("/w/", "/_/"), bytes.clone()))
            .collect();
        let sources: Vec<_> = own.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
        files.insert(format!("/w/{name}/obj/Debug/net10.0/{name}.pdb"), pdb(&sources, output, "DEBUG"));
    }
}

fn built() -> BTreeMap<String, Vec<u8>> {
    let mut files = unbuilt();
    build(&mut files, &OUTPUT);
    files
}

fn open(files: BTreeMap<String, Vec<u8>>) -> Fixture {
    Fixture::opened(files, Options { workspace: "/w".to_owned(), ..Options::default() })
}

fn references(fixture: &Fixture) -> String {
    fixture.call("find_references", json!({ "symbol": "Order.Count" }))
}

/// Of the project's output.
fn state(fixture: &Fixture) -> String {
    let doctor = fixture.doctor().to_string();
    doctor.split_once("what Gen ").map_or("fresh", |(_, rest)| rest.split('"').next().unwrap()).to_owned()
}

#[test]
fn a_build_is_noticed_and_its_output_is_bound() {
    let mut fixture = open(unbuilt());
    assert_eq!(errors(&fixture), [""; 0]);
    assert_eq!(uses(&fixture, "Order.Count"), ["1? read"]);
    assert!(references(&fixture).contains(OUTDATED));

    build(&mut fixture.files, &OUTPUT);
    fixture.session.invalidate(&["/w/App/obj".to_owned(), "/w/Gen/obj".to_owned()]);
    assert_eq!(uses(&fixture, "Order.Count"), ["1 read"]);
    assert!(!references(&fixture).contains(OUTDATED));
    assert!(symbol(&fixture, "App/user.cs:1:Build").contains("generated from : the source generator in Gen"));

    // With all that was generated at hand, an error is proved.
    build(&mut fixture.files, &OUTPUT[..1]);
    fixture.session.invalidate(&[PDB.to_owned()]);
    assert_eq!(errors(&fixture), ["CS0246"]);
}

#[test]
fn an_analyzer_without_a_generator_leaves_no_gap() {
    let mut fixture = open(unbuilt());
    fixture.set("Gen/g.cs", Some("[Serializable] class Rules { }"));
    assert_eq!(errors(&fixture), ["CS0759", "CS0246", "CS1061"]);
}

#[test]
fn a_target_that_adds_sources_leaves_a_gap() {
    let code = "class A { string M() => ThisAssembly.Version; }\n";
    let with_target = project("", "")
        .replace("</Project>", "<Target Name='T'><ItemGroup><Compile Include='v.cs'/></ItemGroup></Target></Project>");
    assert_eq!(errors(&Fixture::new(&format!("{code}{with_target}"))), [""; 0]);
    assert_eq!(errors(&Fixture::new(&format!("{code}{}", project("", "")))), ["CS0103"]);
}

#[test]
fn each_kind_of_change_makes_the_output_stale_and_an_unrelated_one_keeps_it() {
    let app = String::from_utf8(unbuilt()["/w/App/App.csproj"].clone()).unwrap();
    let with_symbol = app.replace("</PropertyGroup>", "<DefineConstants>EXTRA</DefineConstants></PropertyGroup>");
    let changes = [
        ("App/other.cs", Some(OTHER.replace("=> 1", "=> 2")), "other.cs has changed"),
        ("App/order.cs", Some(ORDER.replace("{ } }", "{ Count++; } }")), "order.cs has changed"),
        ("App/other.cs", None, "other.cs is gone"),
        ("App/new.cs", Some("class New { object o = new NewBuilder(); }".to_owned()), "new.cs has changed"),
        ("App/App.csproj", Some(with_symbol), "other.cs has changed"),
        ("Gen/g.cs", Some(format!("{GENERATOR} ")), "g.cs has changed"),
    ];
    for (path, text, cause) in changes {
        let mut fixture = open(built());
        assert_eq!(state(&fixture), "fresh");
        fixture.set(path, text.as_deref());
        assert!(references(&fixture).contains(OUTDATED), "{path}");
        assert_eq!(state(&fixture), format!("generated for it is older than its inputs: {cause}"));
        assert_eq!(uses(&fixture, "OrderBuilder.Build"), ["1 call"]);
        assert_eq!(errors(&fixture), [""; 0]);
    }
}

#[test]
fn a_checksum_is_of_the_file_as_it_was_saved() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let mut files = unbuilt();
    files.insert("/w/App/other.cs".to_owned(), utf16("\u{FEFF}class Other { }\r\n"));
    files.insert("/w/App/new.cs".to_owned(), "\u{FEFF}class Né { }".into());
    build(&mut files, &OUTPUT);
    assert_eq!(state(&open(files)), "fresh");
}

#[test]
fn output_that_the_code_contradicts_is_left_out() {
    let mut fixture = open(built());
    // The generated part would keep the old type alive, and hide the one that the name now means.
    fixture.set("App/order.cs", Some("global using Shop; namespace Shop; class Order { public string Label; }"));
    assert_eq!(uses(&fixture, "Shop.Order.Label"), ["2 read"]);
    assert_eq!(errors(&fixture), [""; 0]);

    fixture.set("App/order.cs", Some(&ORDER.replace("public int Count;", "public string Describe() => null;")));
    assert_eq!(uses(&fixture, "App/order.cs:2:Describe"), ["2 call"]);
    assert!(!symbol(&fixture, "OrderBuilder").contains("WithCount"));
    assert_eq!(errors(&fixture), [""; 0]);

    fixture.set("App/order.cs", Some(ORDER));
    assert_eq!(uses(&fixture, "Order.Count"), ["1 read"]);
}

#[test]
fn an_extension_method_is_in_doubt_until_the_output_is_known() {
    let mut files = unbuilt();
    let code = "static class E { public static int Size(this object any) => 0; static int M(Order o) => o.Size();\nstatic int N() => 1.Size(); }";
    files.insert("/w/App/new.cs".to_owned(), code.into());
    assert_eq!(uses(&open(files.clone()), "E.Size"), ["1? call", "2 call"]);
    build(&mut files, &OUTPUT);
    assert_eq!(uses(&open(files.clone()), "E.Size"), ["1 call", "2 call"]);
    // A rename looks under Release too, which was never built.
    let editor = Editor::of(files, Options::default());
    let answer = editor.call("rename_symbol", json!({ "symbol": "E.Size", "newName": "Bulk" }));
    assert!(answer.starts_with("staged : rename Size to Bulk (3 places)"), "{answer}");
}

#[test]
fn a_damaged_pdb_gives_a_note_and_no_error() {
    let whole = built()[PDB].clone();
    for (bytes, cause) in
        [(&whole[..whole.len() - 9], "truncated or damaged"), (b"Microsoft C/C++ MSF", "a Windows PDB")]
    {
        let mut files = built();
        files.insert(PDB.to_owned(), bytes.to_vec());
        let fixture = open(files);
        assert!(state(&fixture).contains(&format!("App.pdb cannot be read: it is {cause}")));
        assert_eq!(uses(&fixture, "Order.Count"), ["1? read"]);
        assert_eq!(errors(&fixture), [""; 0]);
    }
}

#[test]
fn emitted_copies_and_the_output_folder_declare_nothing_twice() {
    let mut files = built();
    for name in ["OrderBuilder", "Removed"] {
        let path = format!("/w/App/obj/Debug/net10.0/generated/Gen/Builders/{name}.g.cs");
        files.insert(path, format!("class {name} {{ }}").into());
    }
    let moved = files.remove(PDB).unwrap();
    files.insert(PDB.replace("obj", "bin"), moved);
    let fixture = open(files);
    assert_eq!(state(&fixture), "fresh");
    assert_eq!(uses(&fixture, "Order.Count"), ["1 read"]);
    assert!(!symbol(&fixture, "Removed").contains("class Removed"));
}

#[test]
fn a_rename_never_edits_the_output_and_doubts_what_may_be_derived() {
    for files in [built(), unbuilt()] {
        let editor = Editor::of(files, Options::default());
        let rename = |symbol, name| editor.call("rename_symbol", json!({ "symbol": symbol, "newName": name }));
        let refused = |symbol, reason| {
            let answer = rename(symbol, "Fresh");
            assert!(answer.contains(reason) && editor.changed().is_empty(), "{symbol}: {answer}");
        };
        refused("T:Order", "App/user.cs L1:29? a generator may derive OrderBuilder from Order");
        refused("Order.Count", "a generator may derive WithCount from Count");
        refused("T:Buildable", "the source generator in Gen has Buildable in its own strings");
        refused("App/order.cs:2:OnBuilt", "a partial method that only a generator declares");
        let answer = rename("Order.Label", "Title");
        let expected = format!("//- App/order.cs\n{ORDER}//- App/user.cs\n{USER}").replace("Label", "Title");
        assert_eq!(editor.changed(), expected, "{answer}");
    }
}

#[test]
fn a_type_that_a_generator_completes_can_be_renamed() {
    let mut files = unbuilt();
    files.insert("/w/App/user.cs".to_owned(), "class User { int N(Order o) => o.Describe().Length; }".into());
    build(&mut files, &OUTPUT);
    let editor = Editor::of(files, Options::default());
    let answer = editor.call("rename_symbol", json!({ "symbol": "T:Order", "newName": "Purchase" }));
    assert!(answer.starts_with("staged : rename Order to Purchase (2 places)"), "{answer}");
    assert!(editor.call("transaction_preview", json!({})).contains("added diagnostics : 0"));
}

#[test]
fn a_trusting_host_runs_the_generators_once_for_each_state_of_their_inputs() {
    let mut fixture = open(unbuilt());
    let (asked, runs) = std::sync::mpsc::channel();
    let references = |fixture: &Fixture, outcome: Result<(), Failure>| {
        let mut job = fixture.session.call("find_references", &json!({ "symbol": "Order.Count" }));
        let asked = asked.clone();
        job.generate_with(Box::new(move |_| {
            asked.send(()).unwrap();
            let file = |(path, text): (&str, &str)| GeneratedFile { name: path[25..].to_owned(), bytes: text.into() };
            vec![outcome.clone().map(|()| OUTPUT.map(file).into())]
        }));
        let answer = fixture.finish(job).unwrap().blocks().join("\n");
        (answer.contains("1 proved"), answer.contains(OUTDATED), runs.try_iter().count())
    };
    assert_eq!(references(&fixture, Ok(())), (true, false, 1));
    assert_eq!(references(&fixture, Ok(())), (true, false, 0));
    fixture.set("App/other.cs", Some("class Changed { }"));
    assert_eq!(references(&fixture, Err(Failure::TimedOut)), (true, true, 1));
    assert_eq!(references(&fixture, Ok(())), (true, true, 0));
    assert!(state(&fixture).contains("could not be run: the compiler timed out"));
}
