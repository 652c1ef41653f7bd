//! `get_complexity_metrics` and `detect_duplicates`.

use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;
use crate::Options;

pub fn analysed(text: &str) -> Fixture {
    let options = Options { workspace: "/w".to_owned(), toolsets: vec!["all".to_owned()], ..Options::default() };
    Fixture::opened(Fixture::files(text), options)
}

const MEMBERS: &str = r#"
abstract class A {
    int Nested(int[] xs) {
        foreach (var x in xs)
            if (x > 0) { while (x > 1 && x < 9 && xs != null || x == 0) { } }
            else if (x < 0) { }
            else { try { } catch when (x == 0) { } }
        return 0;
    }
    int Cases(int n) { switch (n) { case 1: case 2: return 1; case > 5 and < 9: goto default; default: return 0; } }
    int Arms(string s) => s?.Length switch { 1 => 1, 2 when s != "" => 2, _ => 0 } ?? 0;
    int Recursive(int n) => n > 0 ? Recursive(n - 1) : 0;
    int Recursive(string s) => Recursive(s.Length);
    System.Action Closure(bool b) => () => { if (b) { } };
    int Computed { get { return 1; } }
    int Automatic { get; set; } = 1;
    int[] table = { 1, 2 };
    public abstract void None();
}"#;

#[test]
fn members_with_code_are_listed_worst_first() {
    expect![[r#"
        a.cs L2-8: int Nested(int[] xs) [cognitive 13, cyclomatic 10, nesting 3, lines 7]
        a.cs L9-9: int Cases(int n) [cognitive 3, cyclomatic 5, nesting 1, lines 1]
        a.cs L13-13: System.Action Closure(bool b) [cognitive 2, cyclomatic 2, nesting 2, lines 1]
        a.cs L11-11: int Recursive(int n) [cognitive 2, cyclomatic 2, nesting 1, lines 1]
        a.cs L10-10: int Arms(string s) [cognitive 1, cyclomatic 6, nesting 1, lines 1]
        a.cs L12-12: int Recursive(string s) [cognitive 0, cyclomatic 1, nesting 0, lines 1]
        a.cs L14-14: int Computed { get; } [cognitive 0, cyclomatic 1, nesting 0, lines 1]"#]]
    .assert_eq(&analysed(MEMBERS).call("get_complexity_metrics", json!({})));
}

#[test]
fn another_measure_can_sort_and_filter() {
    let fixture = analysed(MEMBERS);
    expect![[r#"
        a.cs L2-8: int Nested(int[] xs) [cognitive 13, cyclomatic 10, nesting 3, lines 7]
        a.cs L10-10: int Arms(string s) [cognitive 1, cyclomatic 6, nesting 1, lines 1]"#]]
    .assert_eq(&fixture.call("get_complexity_metrics", json!({ "sortBy": "cyclomatic", "threshold": 6 })));
    expect![[r#"
        invalid_args: sortBy has the unknown value "size"
        next: use cognitive, cyclomatic, nesting, lines"#]]
    .assert_eq(&fixture.call("get_complexity_metrics", json!({ "sortBy": "size" })));
}

#[test]
fn top_level_statements_and_broken_members_are_measured() {
    let fixture = analysed("if (args.Length > 0) return;\nclass A { void M(bool b) { if (b) { int = ; } } }");
    expect![[r#"
        a.cs L1-1: (top level) [cognitive 1, cyclomatic 2, nesting 1, lines 1]
        a.cs L2-2: void M(bool b) [cognitive 1, cyclomatic 2, nesting 1, lines 1, not fully parsed]"#]]
    .assert_eq(&fixture.call("get_complexity_metrics", json!({})));
}

#[test]
fn copies_may_differ_in_names_literals_and_comments_but_not_in_operators() {
    let fixture = analysed(
        r#"
class A {
    int Sum(int[] xs) { var s = 0; foreach (var x in xs) s += x; Log("sum", true); return s; }
    int Total(int[] ys) { var t = 1; /* all */ foreach (var y in ys) t += y; Say('t', null); return t; }
    int Product(int[] xs) { var s = 0; foreach (var x in xs) s *= x; Log("sum", true); return s; }
    string One(int a) => $"{a + 1} and {a}";
    string Other(int a) => $"{a - 1} and {a}";
}
//- b/b.cs
class B { string One(int a) => $"{a + 1} and {a}"; }"#,
    );
    expect![[r#"
        2 copies of 29 tokens, names or literals differ
          a.cs L2-2: int Sum(int[] xs)
          a.cs L3-3: int Total(int[] ys)
        2 copies of 10 tokens, identical
          a.cs L5-5: string One(int a)
          b/b.cs L1-1: string One(int a)"#]]
    .assert_eq(&fixture.call("detect_duplicates", json!({ "minTokens": 8 })));
    assert_eq!(fixture.call("detect_duplicates", json!({})), "(no match)");
    assert_eq!(fixture.call("detect_duplicates", json!({ "minTokens": 8, "path": "b" })), "(no match)");
}

#[test]
fn a_file_that_two_projects_compile_is_no_copy_of_itself() {
    let project = r#"<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><Compile Include="../a.cs"/></ItemGroup></Project>"#;
    let fixture = analysed(&format!("class A {{ int M() => 1; }}//- p/P.csproj\n{project}//- q/Q.csproj\n{project}"));
    assert_eq!(fixture.call("detect_duplicates", json!({ "minTokens": 1 })), "(no match)");
    expect!["a.cs L1-1: int M() [cognitive 0, cyclomatic 1, nesting 0, lines 1]"]
        .assert_eq(&fixture.call("get_complexity_metrics", json!({})));
}
