//! `analyze_flow`.

use expect_test::expect;
use serde_json::json;

use super::measures::analysed;

/// The answer, after its first two lines, for the lines of `members` that start with `>`.
fn flow(members: &str) -> String {
    let marked = members.lines().zip(1..).filter(|(line, _)| line.starts_with('>')).map(|(_, number)| number);
    let marked: Vec<u32> = marked.collect();
    let fixture = analysed(&format!("using System; using System.Linq; class A {{ {} }}", members.replace("\n>", "\n")));
    let arguments = json!({ "path": "a.cs", "startLine": marked[0], "endLine": marked.last() });
    Vec::from_iter(fixture.call("analyze_flow", arguments).lines().skip(2)).join("\n")
}

#[test]
fn only_a_value_that_can_be_read_flows() {
    expect![[r#"
        flows in : int a, bool c
        flows out : int kept
        declared : own
        read : a, b, c, own
        written : b, kept, lost, own
        always assigned : b, lost, own
        read outside : kept, lost
        written outside : a, b, c, kept, lost
        control : start reachable, end reachable"#]]
    .assert_eq(&flow(
        "static int M(int a, int b, bool c) { int kept = 0, lost = 0;
>           b = a; int own = b;
>           if (c) kept = own; lost = 1;
            lost = 2; return kept + lost; }",
    ));
}

#[test]
fn a_loop_carries_a_value_out_and_back_in() {
    expect![[r#"
        flows in : int sum, int x
        flows out : int sum
        read : sum, x
        written : sum, last
        read outside : xs
        written outside : xs, sum, x
        control : start reachable, end reachable
        exit : L3 continue;
        exit : L5 return;"#]]
    .assert_eq(&flow(
        "static void M(int[] xs) { int sum = 0, last;
            foreach (var x in xs) {
>               if (x < 0) continue;
>               sum += x; last = x;
>               while (true) { if (sum > 9) break; return; }
            } }",
    ));
}

#[test]
fn a_catch_sees_every_write_and_a_finally_runs_on_a_return() {
    expect![[r#"
        flows out : int seen
        written : seen, done, late
        always assigned : seen, done, late
        read outside : seen, late
        written outside : seen, late, e
        control : start reachable, end unreachable
        exit : L3 return 0;"#]]
    .assert_eq(&flow(
        "static int M() { int seen = 0, done, late = 0;
            try {
>               try { seen = 1; late = M(); return 0; } finally { done = 1; }
            } catch (Exception e) when (seen > 0) { late = 0; }
            return late; }",
    ));
}

#[test]
fn conditions_assign_on_one_side_only() {
    expect![[r#"
        flows in : object o, string t
        flows out : int result, string s
        declared : s
        read : o, t, n, s
        written : t, n, result, s
        always assigned : n, result, s
        read outside : result, s
        written outside : o, t, n
        control : start reachable, end reachable"#]]
    .assert_eq(&flow(
        "static int M(object o, string t, int n, out int result) {
>           if (o is not string s || !int.TryParse(t, out n)) throw new Exception();
>           result = n; t ??= s;
            return s.Length; }",
    ));
}

#[test]
fn a_switch_assigns_what_all_its_sections_do() {
    expect![[r#"
        flows in : int k
        flows out : int all, int some
        read : k
        written : all, some
        always assigned : all
        read outside : all, some
        written outside : k, some
        control : start reachable, end reachable"#]]
    .assert_eq(&flow(
        "static int M(int k) { int all, some = 0;
>           switch (k) { case 1: case 2: some = 1; goto case 3; case 3: all = 1; break; default: all = 2; break; }
            return all + some; }",
    ));
}

#[test]
fn a_goto_enters_and_leaves() {
    expect![[r#"
        flows in : int n
        flows out : int n
        read : n
        written : n
        always assigned : n
        read outside : n
        written outside : n
        control : start reachable, end unreachable
        entry : L1 goto inner;
        exit : L4 goto end;
        unreachable : L5 n--;"#]]
    .assert_eq(&flow(
        "static int M(int n) { if (n > 0) goto inner;
>           n = 0;
>           inner: n++;
>           goto end;
>           n--;
            end: return n; }",
    ));
}

#[test]
fn closures_capture_and_a_local_function_acts_where_it_is_called() {
    expect![[r#"
        flows in : A this, int a, int b, int[] xs
        flows out : int set, int maybe
        declared : act, q, x
        read : this, b, xs, x
        written : maybe, act, q, x
        always assigned : act, q
        captured : this, a, b, set, maybe
        read outside : a, set, maybe
        written outside : this, a, b, xs, set, maybe
        control : start reachable, end reachable"#]]
    .assert_eq(&flow(
        "int field; int M(int a, int b, int[] xs) { int set, maybe = 0;
>           Set(); Action act = () => { maybe = field; return; };
>           var q = from x in xs where x > b select x;
            return set + maybe;
            void Set() { set = a; if (a > 0) Set(); } }",
    ));
}

#[test]
fn a_field_is_a_part_of_a_struct_but_not_of_a_class() {
    expect![[r#"
        flows in : A a, int y
        flows out : A.P p, int x, int u
        declared : u, v
        read : a, x, y
        written : p, x, y, u, v
        always assigned : x, y, u, v
        read outside : p, x, u
        written outside : p, a, x, y
        control : start reachable, end reachable"#]]
    .assert_eq(&flow(
        "struct P { public int X, Y; } int f; static int M(P p, A a, int x, int y) {
>           p.X = 1; a.f = 2; (x, y) = (y, nameof(x).Length); var (u, v) = (1, 2);
            return p.Y + x + u; }",
    ));
}

#[test]
fn a_symbol_alone_means_its_whole_body() {
    let fixture = analysed(
        "class A { int f;\nint P { set { f = value; } }\nint M(int a) {\nreturn L(1);\nint L(int b) => a + b; } }",
    );
    expect![[r#"
        a.cs L2-2: int P { set; }
        region : L2-2
        flows in : A this, int value
        read : this, value
        written outside : this, value
        control : start reachable, end reachable"#]]
    .assert_eq(&fixture.call("analyze_flow", json!({ "symbol": "A.P" })));
    expect![[r#"
        a.cs L3-5: int M(int a)
        region : L5-5
        flows in : int a, int b
        read : a, b
        captured : a
        written outside : this, a, b
        control : start reachable, end reachable"#]]
    .assert_eq(&fixture.call("analyze_flow", json!({ "symbol": "a.cs:5:L" })));
}

#[test]
fn top_level_statements_are_named_by_their_file() {
    let fixture = analysed("var n = 0;\nagain: n += args.Length;\nif (n < 9) goto again;\nreturn n;");
    expect![[r#"
        a.cs L1-4: (top level)
        region : L2-3
        flows in : string[] args, int n
        flows out : int n
        read : args, n
        written : n
        always assigned : n
        read outside : n
        written outside : args, n
        control : start reachable, end reachable"#]]
    .assert_eq(&fixture.call("analyze_flow", json!({ "path": "a.cs", "startLine": 2, "endLine": 3 })));
}

#[test]
fn what_names_no_region_is_refused() {
    let fixture = analysed("class A { int f;\nvoid M(bool b) {\nif (b) {\nf++; }\nf--; }\nvoid M() { } }");
    let calls = [
        json!({}),
        json!({ "symbol": "A.f" }),
        json!({ "symbol": "A.M" }),
        json!({ "symbol": "A.M", "startLine": 3 }),
        json!({ "symbol": "A.M", "startLine": 4, "endLine": 5 }),
        json!({ "symbol": "A.M", "startLine": 5, "endLine": 4 }),
        json!({ "symbol": "A.M()", "startLine": 99 }),
    ];
    expect![[r#"
        invalid_args: no code is named
        next: pass symbol, or a file's path with startLine
        invalid_args: f has no body
        next: pass a method, constructor or property that has code
        ambiguous: 2 bodies match:
        a.cs L2-5: void M(bool b)
        a.cs L6-6: void M()
        next: pass one of these as symbol, or lines within one
        invalid_args: the lines hold no whole statement
        next: widen startLine and endLine
        invalid_args: the statements are not all in one block
        next: pass startLine and endLine within one block, or around whole statements
        invalid_args: the lines are not a range
        next: pass startLine from 1, and endLine no smaller
        invalid_args: the lines are outside the body
        a.cs L6-6: void M()
        next: count lines from the start of the file"#]]
    .assert_eq(&calls.map(|arguments| fixture.call("analyze_flow", arguments)).join("\n"));
}

#[test]
fn a_graph_that_would_explode_is_refused() {
    let functions = String::from_iter((0..40).map(|n| format!("void F{n}() {{ F{0}(); F{0}(); }}", n + 1)));
    let fixture = analysed(&format!("class A {{ void M() {{ F0(); {functions} void F40() {{ }} }} }}"));
    expect![[r#"
        too_large: the member is too large or nested too deeply
        next: split it up"#]]
    .assert_eq(&fixture.call("analyze_flow", json!({ "symbol": "A.M" })));
}
