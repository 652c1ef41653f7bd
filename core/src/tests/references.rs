//! What `find_references` says where a compiler has no answer, and how its arguments narrow the answer.

use serde_json::{Value, json};

use super::fixture::Fixture;

const PROJECT: &str = "//- P.csproj\n<Project Sdk=\"Microsoft.NET.Sdk.Web\"><PropertyGroup>\
    <TargetFramework>net10.0</TargetFramework><UseWPF>true</UseWPF></PropertyGroup></Project>\n";

/// Each use as its line, any `?` and its kind.
pub fn uses_with(fixture: &Fixture, arguments: Value) -> Vec<String> {
    let answer = fixture.call("find_references", arguments);
    assert!(answer.contains(" proved, "), "{answer}");
    let brief = |line: &str| {
        let mut words = line.strip_prefix("  L")?.split(' ');
        let (line, column) = words.next()?.split_once(':')?;
        Some(format!("{line}{} {}", column.trim_start_matches(char::is_numeric), words.next()?))
    };
    answer.lines().filter_map(brief).collect()
}

pub fn uses(fixture: &Fixture, symbol: &str) -> Vec<String> {
    uses_with(fixture, json!({ "symbol": symbol }))
}

#[test]
fn an_unknown_type_does_not_spoil_its_neighbours() {
    let fixture = Fixture::new(
        "class A { public int Run() => 0; void M(Missing m, A a) {
            m.Each(x => x.Run());
            m.Take(a.Run());
            a.Run(); } }",
    );
    assert_eq!(uses(&fixture, "a.cs:1:Run"), ["2? call", "3 call", "4 call"]);
}

#[test]
fn dynamic_and_switched_off_uses_are_possible() {
    let fixture =
        Fixture::new("class A { void Run() { } void M(dynamic d) {\nd.Run();\n#if NEVER\nRun();\n// Run\n#endif\n} }");
    assert_eq!(uses(&fixture, "a.cs:1:Run"), ["2? call", "4? other"]);
}

#[test]
fn uses_in_markup_whose_receiver_is_not_known_are_possible() {
    let fixture = Fixture::new(&format!(
        "class A {{ public string Title; }}\n{PROJECT}//- a.cshtml\n@Model.Title\n//- b.razor\n\n@a.Title @a.Titles\n\
         //- c.xaml\n<Label\n\nText=\"{{Binding Title}}\" />"
    ));
    assert_eq!(uses(&fixture, "a.cs:1:Title"), ["1? read", "2? read", "3? read"]);
}

#[test]
fn generated_sources_bind_but_are_not_listed() {
    let fixture = Fixture::new(&format!(
        "class A {{ public void Run() {{ }}\nvoid M() => Made.One.Run(); }}\n{PROJECT}\
         //- obj/Debug/net10.0/Made.g.cs\nclass Made {{ public static A One; void M() => One.Run(); }}"
    ));
    assert_eq!(uses(&fixture, "a.cs:1:Run"), ["2 call"]);
    assert_eq!(fixture.types(), "a.cs L1-2: class A");
}

#[test]
fn mvvm_toolkit_members_resolve_without_a_build() {
    let fixture = Fixture::new(
        "using CommunityToolkit.Mvvm.ComponentModel; using CommunityToolkit.Mvvm.Input;
        class User { public int Age; }
        partial class Model { [ObservableProperty] User _current;
            [RelayCommand] void Save() { } }
        class View { int Age(Model m) => m.Current.Age;
            object Command(Model m) => m.SaveCommand; }",
    );
    assert_eq!(uses(&fixture, "a.cs:2:Age"), ["5 read"]);
    assert_eq!(uses(&fixture, "a.cs:3:_current"), ["5 read"]);
    assert_eq!(uses(&fixture, "a.cs:4:Save"), ["6 read"]);
}

#[test]
fn related_follows_overrides_and_implementations_but_not_siblings() {
    let fixture = Fixture::new(
        "interface I { void Run(); }
        class A : I { public virtual void Run() { } }
        class B : A { public override void Run() { } } class Sibling : I { public void Run() { } }
        class User { void M(I i, A a, B b, Sibling s) { i.Run();
            a.Run();
            b.Run();
            s.Run(); } }",
    );
    assert_eq!(uses(&fixture, "a.cs:2:Run"), ["4 call", "5 call", "6 call"]);
    assert_eq!(uses_with(&fixture, json!({ "symbol": "a.cs:2:Run", "related": false })), ["5 call"]);
}

#[test]
fn kinds_and_pages_narrow_the_answer() {
    let fixture = Fixture::new("class A { int n; void M() {\nn = 1;\n_ = n;\nn++;\n_ = nameof(n); } }");
    assert_eq!(uses(&fixture, "a.cs:1:n"), ["2 write", "3 read", "4 write", "5 other"]);
    assert_eq!(uses_with(&fixture, json!({ "symbol": "a.cs:1:n", "kinds": ["write"] })), ["2 write", "4 write"]);
    let first = fixture.call("find_references", json!({ "symbol": "a.cs:1:n", "limit": 3 }));
    let (_, cursor) = first.split_once("showing 3 of 4 uses] cursor : ").unwrap();
    assert_eq!(uses_with(&fixture, json!({ "symbol": "a.cs:1:n", "limit": 3, "cursor": cursor })), ["5 other"]);
}

#[test]
fn a_local_is_found_only_in_its_scope() {
    let fixture =
        Fixture::new("class A { int x; void M() {\n{ var x = 1;\nx++; }\n{ var x = 2; _ = x; }\n_ = this.x; } }");
    assert_eq!(uses(&fixture, "a.cs:2:x"), ["3 write"]);
}

#[test]
fn a_method_that_a_missing_type_may_rule_out_leaves_room_for_an_extension() {
    let fixture = Fixture::new(
        "class A { public void Save(Missing m) { } void M(Missing m) {
            this.Save(\"path\");
            this.Save(m); } }
        static class E { public static void Save(this A a, string path) { } }",
    );
    assert_eq!(uses(&fixture, "A.Save"), ["2? call", "3 call"]);
    assert_eq!(uses(&fixture, "E.Save"), ["2? call"]);
}

#[test]
fn a_search_finds_uses_without_a_name_however_they_are_written() {
    let fixture = Fixture::new(
        "using System; using System.Collections; using System.Runtime.CompilerServices;
        class Row { public int Count => 0; public int this[int at] => 0; public Row Select(Func<int, int> map) => this; }
        class Bag : IEnumerable { public Bag() { } public void Add(int item) { } IEnumerator IEnumerable.GetEnumerator() => null; }
        class Plain { public Plain() { } }
        class User { int Last(Row row, Index last) => row[last];
            bool Single(Row row) => row is[1];
            Row Query(Row row) => from
                n in row select n + 1;
            Bag Listed() => [1];
            Plain Made() => new
                (); }",
    );
    assert_eq!(uses(&fixture, "Row.Count"), ["5 implicit", "6 implicit"]);
    assert_eq!(uses(&fixture, "Row.Select"), ["8 implicit"]);
    assert_eq!(uses(&fixture, "Bag.Bag"), ["9 implicit"]);
    assert_eq!(uses(&fixture, "Plain.Plain"), ["10 new"]);
}

#[test]
fn a_using_in_another_file_calls_an_explicit_dispose() {
    let fixture = Fixture::new(&format!(
        "{PROJECT}//- a.cs\nclass Reader : System.IDisposable {{ void System.IDisposable.Dispose() {{ }} }}
//- b.cs\nclass User {{ void M() {{ using (new Reader()) {{ }} }} }}"
    ));
    assert_eq!(uses_with(&fixture, json!({ "symbol": "a.cs:1:Dispose", "related": false })), ["1 implicit"]);
}
