//! After any edits, every answer equals a fresh load's; and no more is redone than the edits call for.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use serde_json::json;

use super::fixture::Fixture;
use crate::model::index::DocumentId;
use crate::{Need, Options};

/// `$[a¦b]` is a choice. A file whose text is empty is absent.
const FILES: &[(&str, &str)] = &[
    (
        "All.slnx",
        "<Solution><Project Path='Lib/Lib.csproj'/>$[<Project Path='App/App.csproj'/>¦<Project Path='app/APP.csproj'/><Project Path='Far/Far.csproj'/>¦<Project Path='Far/Far.csproj'/>]$[</Solution>¦</Solution>¦</Solution>¦</Solution> ¦<]",
    ),
    (
        "Directory.Build.props",
        "$[¦<Project><PropertyGroup><DefineConstants>FAST</DefineConstants></PropertyGroup></Project>¦<Project><Import Project='build/more.props'/></Project>]",
    ),
    (
        "build/more.props",
        "$[¦<Project><ItemGroup><Using Include='Shapes'/></ItemGroup></Project>¦<Project><PropertyGroup><LangVersion>9</LangVersion></PropertyGroup></Project>]",
    ),
    (
        "Lib/Lib.csproj",
        "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup><ItemGroup>$[¦<InternalsVisibleTo Include='App'/>¦<Compile Remove='Deep/**'/>¦<PackageReference Include='Gone' Version='1'/>]</ItemGroup></Project>",
    ),
    (
        "App/App.csproj",
        "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup><ItemGroup>$[<ProjectReference Include='../Lib/Lib.csproj'/>¦<ProjectReference Include='../Lib/Lib.csproj'/><Compile Include='../Loose/Extra.cs'/>¦<Compile Include='../Lib/**/*.cs'/>]</ItemGroup></Project>",
    ),
    (
        "Far/Far.csproj",
        "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework><DisableTransitiveProjectReferences>$[true¦false]</DisableTransitiveProjectReferences></PropertyGroup><ItemGroup><ProjectReference Include='../App/App.csproj'/></ItemGroup></Project>",
    ),
    (
        "Lib/Shape.cs",
        "$[¦\n\n¦// note\n]namespace Shapes;\npublic partial class Shape$[¦ : IArea] {\n$[¦public int First;¦public void Draw(long n) { }]\n$[public¦internal] void Draw($[int¦double¦byte] n) { $[¦Area();¦Draw(2); Draw(n);] }\npublic virtual $[int¦string] Area() => default;\npublic const int Zero = $[0¦1¦300];\npublic int Size { get; $[set;¦private set;¦] }\n#if FAST\npublic void Draw(short n) { }\n#endif\n$[}¦}¦}¦]",
    ),
    (
        "Lib/Deep/More.cs",
        "$[¦namespace Shapes; partial class Shape { public Shape Next; }¦namespace Shapes; public interface IArea { int Area(); } public enum Tone { Dark }¦namespace Shapes; public static class Extras { public static void Draw(this Shape s, string n) { } }]",
    ),
    (
        "Lib/Point.cs",
        "$[¦\n¦\n\n\n]namespace Shapes; public record Point(int X$[¦, int Size]) { int Twice => X $[* 2¦+ X]; }",
    ),
    (
        "App/Main.cs",
        "$[using Shapes;¦using Shapes; using S = Shapes.Shape;¦]\npublic class Main : Shape {\npublic $[override¦new] int Area() => 1;\npublic Shape Make() => $[null¦new Shape()];\nvoid Run(Shape s, Point p) { s.Draw(1); s.Draw(Shape.Zero); s.Draw(\"x\"); s.Size = p.X + p.Size; s.Next.Area(); $[¦var (a, b) = p;] } }",
    ),
    ("App/Page.razor", "$[¦@Draw¦\n@Area]"),
    ("App/obj/Debug/net8.0/Made.g.cs", "$[¦namespace Shapes; public enum Tone { Light }]"),
    ("Loose/Extra.cs", "$[¦class Extra { void M(Shapes.Shape s) => s.Draw(3); }]"),
    ("Far/Far.cs", "class Far { void M(Main m) { m.Make().Draw(1); $[¦m.Make().Area();] } }"),
    ("Far/notes.txt", "$[¦a¦b]"),
];

fn text_of(template: &str, choices: &[usize]) -> String {
    let mut parts = template.split("$[");
    let start = parts.next().unwrap().to_owned();
    parts.zip(choices).fold(start, |text, (part, choice)| {
        let mut depth = 0;
        let is_end = |letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            depth < 0
        };
        let (options, rest) = part.split_once(is_end).unwrap();
        let options: Vec<_> = options.split('¦').collect();
        text + options[choice % options.len()] + rest
    })
}

fn options() -> Options {
    Options { workspace: "/w/All.slnx".to_owned(), max_chars: Some(0), ..Options::default() }
}

fn answers(fixture: &Fixture) -> String {
    let mut all =
        vec![fixture.types(), fixture.call("project_health", json!({})), fixture.call("get_project_graph", json!({}))];
    for symbol in
        ["Shape", "Shape.Draw", "Shape.Area", "Shape.Size", "Zero", "Point.X", "Point.Size", "Next", "Extras.Draw"]
    {
        all.extend(
            ["find_references", "get_symbol", "get_type_hierarchy"]
                .map(|tool| fixture.call(tool, json!({ "symbol": symbol }))),
        );
    }
    all.push(fixture.call("get_call_graph", json!({ "symbol": "Main.Run", "direction": "callees" })));
    let status = fixture.call("server_status", json!({ "detail": true }));
    all.extend(status.lines().filter(|line| !line.starts_with("memory")).map(str::to_owned));
    all.join("\n")
}

/// Only members change here, so that bodies stay bound from one edit to the next.
const MEMBERS: &[(&str, &str)] = &[
    ("All.slnx", "<Solution><Project Path='Lib/Lib.csproj'/><Project Path='App/App.csproj'/></Solution>"),
    (
        "Lib/Lib.csproj",
        "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>",
    ),
    FILES[4],
    (
        "Lib/Shape.cs",
        "namespace Shapes; public partial class Shape : Figure {\n$[¦public int First;¦public int First, Second;]\n\
         $[¦public Shape() { }¦public Shape(long n = 0) { }]\npublic void Draw($[int¦double¦byte] n) { $[¦Area();] }\n\
         $[¦public void Draw(long n) { }¦public void Draw(Tone n) { }¦public void Draw(params string?[] n) { }]\n\
         public $[override¦new] int Area() => 0;\npublic const int Zero = $[One - 1¦One¦0];\npublic int Size { get; set; }\n\
         $[¦public void Deconstruct(out Shape a, out int b) => throw null;¦public Shape this[int n] => this;]\n\
         $[¦public static implicit operator byte(Shape s) => 0;¦public static Shape operator +(Shape a, int b) => a;] }",
    ),
    (
        "Lib/Figure.cs",
        "namespace Shapes; public class Figure { $[¦public Figure() { }] public const int One = $[1¦300¦Far.Two - 1¦(int)Tone.Light];\n\
         $[public virtual int Area() => 1;¦public int Area(int n = 0) => n;¦] $[¦public Shape Next;¦public Figure Next;] }\n\
         public enum Tone { $[Dark, Light¦Light, Dark¦Pale = 299, Light, Dark] }",
    ),
    (
        "Lib/Far.cs",
        "namespace Shapes; public class Far { public const int Two = $[2¦301¦Three - 1¦Shape.Zero]; $[¦const int Three = 3;¦const int Three = 400;] }",
    ),
    ("Lib/More.cs", "namespace Shapes; partial class Shape { $[¦int Size2;] public void Turn() => Draw($[Size¦1]); }"),
    (
        "Lib/Extras.cs",
        "namespace Shapes.More; public static class Extras { $[¦public static void Draw(this Shape s, string n) { }]\n\
         $[¦public static System.Collections.Generic.List<Shape>.Enumerator GetEnumerator(this Shape s) => default;]\n\
         $[¦public static Shape Next(this string s) => null;¦public static int Next(this object s) => 0;] }",
    ),
    (
        "App/Usings.cs",
        "global using Shapes; $[global using Shapes.More;¦global using Shapes.More; ¦ global using Shapes.More;¦]",
    ),
    (
        "App/Main.cs",
        "class Main : Shape { $[¦void Draw(sbyte n) { }¦const int One = 0;]\nvoid Run(Shape s) { s.Draw(1); Draw(One); $[¦s.Area();] } }",
    ),
    (
        "App/Users.cs",
        "class Users {\nvoid A(Shape s) => s.Draw(Shape.Zero);\nvoid B(Shape s) => s.Draw((int)Tone.Dark);\n\
         void C(Shape s) => s.Draw(\"x\");\nvoid D(Shape s) { foreach (var x in s) x.Area(); }\n\
         void E(Shape s) { var (a, b) = s; a.Size = b; }\nvoid F(Shape s) => s[0].Area();\nvoid G(Shape s) => s.Draw(s + 1);\n\
         int H() => new Shape().Size;\nint I(Shape s) => s.Next.Size;\nint J() => \"\".Next().Size;\n\
         void K(Shape s) => s.Draw(n: 2);\nint L(Shape s) => s.Area(); }",
    ),
];

#[test]
fn after_random_edits_every_answer_equals_a_fresh_loads() {
    edit_at_random(FILES, 6, 0.05, answers);
}

#[test]
fn after_random_edits_of_members_every_body_binds_as_in_a_fresh_load() {
    edit_at_random(MEMBERS, 3, 0.0, |fixture| {
        let mut all =
            ["Shape.Draw", "Shape.Size"].map(|it| fixture.call("find_references", json!({ "symbol": it }))).join("\n");
        let snapshot = fixture.session.snapshot().unwrap();
        for (at, document) in snapshot.model.documents.iter().enumerate() {
            for unit in snapshot.bindings.units(&snapshot.model, DocumentId::new(at)) {
                all += &format!("\n{} {:?} {:?}", document.path, unit.owner, &*unit.uses(&snapshot.model));
            }
        }
        all
    });
}

/// The file at `favourite` has the most choices, and gets the most edits.
fn edit_at_random(files: &[(&str, &str)], favourite: usize, deletions: f64, answers: fn(&Fixture) -> String) {
    let edit = (0..files.len() + 8, 0..16usize, 0..12usize, prop::bool::weighted(deletions));
    let rounds = prop::collection::vec(prop::collection::vec(edit, 1..3), 12);
    let config =
        ProptestConfig { cases: 10, failure_persistence: None, max_shrink_iters: 40, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&rounds, |rounds| {
        let mut choices = vec![[0; 16]; files.len()];
        let texts =
            files.iter().map(|(path, template)| (format!("/w/{path}"), text_of(template, &[0; 16]).into_bytes()));
        let mut live = Fixture::opened(texts.filter(|(_, text)| !text.is_empty()).collect(), options());
        answers(&live);
        for round in rounds {
            for (file, slot, choice, is_deleted) in round {
                let file = if file < files.len() { file } else { favourite };
                let (path, template) = files[file];
                choices[file][slot % template.matches("$[").count().max(1)] = choice;
                let text = text_of(template, &choices[file]);
                live.set(path, Some(text.as_str()).filter(|text| !text.is_empty() && !is_deleted));
            }
            let (after_edits, fresh) = (answers(&live), answers(&Fixture::opened(live.files.clone(), options())));
            let difference = after_edits.lines().zip(fresh.lines()).find(|(a, b)| a != b);
            prop_assert!(after_edits == fresh, "{difference:?}");
        }
        Ok(())
    });
    outcome.unwrap();
}

fn two_projects() -> Fixture {
    let project = |items| {
        format!(
            "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>{items}</Project>"
        )
    };
    let fixture = Fixture::new(&format!(
        "//- Lib/Lib.csproj\n{}//- App/App.csproj\n{}//- Lib/A.cs\npublic class A {{ public void M() {{ M(); }} }}\
         //- App/B.cs\nclass B {{ void N(A a) => a.M(); }}",
        project(""),
        project("<ItemGroup><ProjectReference Include='../Lib/Lib.csproj'/></ItemGroup>"),
    ));
    fixture.call("find_references", json!({ "symbol": "A.M" }));
    fixture.asked.take();
    fixture
}

/// The files that catching up reads, and the files whose bodies are still bound after it.
fn work_after(path: &str, text: &str) -> (Vec<String>, Vec<String>) {
    let mut fixture = two_projects();
    fixture.set(path, Some(text));
    fixture.doctor();
    let read =
        fixture.asked.take().into_iter().filter_map(|need| if let Need::Read(path) = need { Some(path) } else { None });
    let snapshot = fixture.session.snapshot().unwrap();
    let is_bound = |at| snapshot.bindings.units(&snapshot.model, DocumentId::new(at)).iter().any(|u| u.is_bound());
    let bound = snapshot.model.documents.iter().enumerate().filter(|(at, _)| is_bound(*at));
    (read.collect(), bound.map(|(_, document)| document.path.name().to_owned()).collect())
}

#[test]
fn only_what_an_edit_can_affect_is_redone() {
    let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
    let body = work_after("Lib/A.cs", "\npublic class A { public void M() { } }");
    assert_eq!(body, (names(&["/w/Lib/A.cs"]), names(&["B.cs"])));
    assert_eq!(work_after("Lib/A.cs", "public class A { public void M(int n = 0) { } }").1, names(&[]));
    // `B` has not looked up `Other`.
    assert_eq!(work_after("Lib/A.cs", "public class A { int Other; public void M() { } }").1, names(&["B.cs"]));
    assert_eq!(work_after("App/B.cs", "class B { int n; }").1, names(&["A.cs"]));
    assert_eq!(work_after("App/C.cs", "class C { }").0, names(&["/w/App/App.csproj", "/w/App/C.cs"]));
    assert_eq!(work_after("App/notes.txt", "").1, names(&["B.cs", "A.cs"]));
}

#[test]
fn a_body_that_reads_a_constant_is_bound_again_only_if_what_that_rests_on_changes() {
    let mut fixture = Fixture::new(
        "//- a.cs\nclass A { public const int One = 1; }\n//- b.cs\nclass B { public const int Two = A.One + 1; }\n\
         //- c.cs\nclass C { void M(byte n) { } void M(int n) { } void N() => M(B.Two); }",
    );
    let uses_of_byte = |fixture: &Fixture| fixture.call("find_references", json!({ "symbol": "C.M(byte)" }));
    let is_still_bound = |fixture: &Fixture| {
        fixture.doctor();
        let snapshot = fixture.session.snapshot().unwrap();
        let id = crate::model::copies_of(&snapshot.model, &crate::base::FilePath::new("/w/c.cs")).next().unwrap();
        snapshot.bindings.units(&snapshot.model, id).last().unwrap().is_bound()
    };
    let before = uses_of_byte(&fixture);
    fixture.set("a.cs", Some("class A { int Other; public const int One = 1; }"));
    assert!(is_still_bound(&fixture));
    assert_eq!(uses_of_byte(&fixture), before);
    fixture.set("a.cs", Some("class A { int Other; public const int One = 300; }"));
    assert!(!is_still_bound(&fixture));
}

#[test]
fn a_save_that_changes_nothing_keeps_cursors_and_bindings() {
    assert_eq!(work_after("App/B.cs", "class B { void N(A a) => a.M(); }").1, ["B.cs", "A.cs"]);
}

#[test]
fn a_full_cache_changes_no_answer_and_stays_within_its_budget() {
    let members: String =
        (0..3000).map(|n| format!("int M{n}() => F + F + F + F + F + F + F + F + F + F;\n")).collect();
    let files = Fixture::files(&format!("class A {{ int F;\n{members} }}"));
    let small =
        Fixture::opened(files.clone(), Options { workspace: "/w".to_owned(), cache_mb: Some(1), ..Options::default() });
    for _ in 0..3 {
        // With a path, the snapshot does not keep the whole answer.
        assert!(
            small
                .call("find_references", json!({ "symbol": "A.F", "path": "a.cs" }))
                .contains("30000 proved, 0 possible")
        );
        let snapshot = small.session.snapshot().unwrap();
        let units = snapshot.bindings.units(&snapshot.model, DocumentId::new(snapshot.model.documents.len() - 1));
        let kept = units.iter().filter(|unit| unit.is_bound()).count();
        assert!(kept > 1000 && kept * 10 * size_of::<crate::model::Use>() <= 1 << 20, "{kept}");
    }
}

#[test]
fn a_cancelled_call_ends_with_an_error_and_spoils_nothing() {
    let fixture = Fixture::new("class A { void M() => M(); }");
    let mut job = fixture.session.call("find_references", &json!({ "symbol": "A.M" }));
    job.cancel_on(Arc::new(AtomicBool::new(true)));
    assert_eq!(fixture.finish(job).err().unwrap().cause, "the call was cancelled");
    assert!(fixture.call("find_references", json!({ "symbol": "A.M" })).contains("1 proved"));
}

#[test]
fn a_change_during_a_load_is_not_lost() {
    let mut fixture = Fixture::new("class A { }");
    let mut reload = fixture.session.call("reload_solution", &json!({}));
    while let crate::Step::Needs(needs) = reload.step(0) {
        needs.iter().for_each(|need| reload.supply(need, fixture.supply(need)));
        if needs.contains(&Need::Read("/w/a.cs".to_owned())) {
            fixture.set("a.cs", Some("class Later { }"));
            assert_eq!(fixture.types(), "a.cs L1-1: class Later");
        }
    }
    assert_eq!(fixture.types(), "a.cs L1-1: class Later");
}
