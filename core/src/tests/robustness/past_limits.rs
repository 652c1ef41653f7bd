//! Valid code past each limit. It may get a `?`, or a refusal that names the limit, but never a false error, a false
//! finding of dead code or half a rename.

use serde_json::json;

use crate::base::limits::{ANCESTORS, BODY_BYTES, EXPRESSION_NESTING, HEADER_BYTES, NESTING};
use crate::tests::editing::Editor;

/// Unoptimised frames are several times the size of those that ship.
const STACK_BYTES: usize = 64 << 20;

#[expect(clippy::disallowed_types, reason = "a test's own thread has too small a stack")]
pub fn with_large_stack(test: impl FnOnce() + Send + 'static) {
    #[cfg(feature = "parallel")]
    let test = || rayon::ThreadPoolBuilder::new().num_threads(2).stack_size(STACK_BYTES).build().unwrap().install(test);
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(test).unwrap().join().unwrap();
}

/// Loads the code, in which `check` must find no error, and hands it to `test`.
fn with_valid(code: String, test: impl FnOnce(&Editor) + Send + 'static) {
    with_large_stack(move || {
        let editor = Editor::new(&code);
        let verdict = editor.call("check", json!({}));
        assert_has(&verdict, "verdict : unknown");
        test(&editor);
    });
}

#[track_caller]
fn assert_has(answer: &str, wanted: &str) {
    assert!(answer.contains(wanted), "no {wanted:?} in {}", &answer[..answer.len().min(2000)]);
}

impl Editor {
    fn about(&self, tool: &str, symbol: &str) -> String {
        self.call(tool, json!({ "symbol": symbol }))
    }

    #[track_caller]
    fn refuses_to_rename(&self, symbol: &str, reason: &str) {
        assert_has(&self.call("rename_symbol", json!({ "symbol": symbol, "newName": "Other" })), reason);
        assert_eq!(self.changed(), "");
    }

    #[track_caller]
    fn keeps_alive(&self, declaration: &str) {
        let dead = self.call("find_dead_code", json!({ "includePublic": true, "limit": 0 }));
        assert!(!dead.contains(declaration), "{dead}");
    }
}

/// `D1 : D0`, and so on up to `D{length}`.
fn chain(keyword: &str, length: usize) -> String {
    (0..length).map(|n| format!("{keyword} D{} : D{n} {{ }}\n", n + 1)).collect()
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

const PAST_ANCESTORS: usize = ANCESTORS + 2;
const TOO_MANY_BASES: &str = "bases past the limit of 1024";

#[test]
fn base_classes() {
    let code = format!(
        "class D0 {{ public virtual void Run(int times) {{ }} protected int Size; public class In {{ }} }}\n\
         class Last : D{PAST_ANCESTORS} {{ public override void Run(int times) {{ Size = 1; In x = null; D0 d = this; }} }}\n{}",
        chain("class", PAST_ANCESTORS)
    );
    with_valid(code, |editor| {
        for symbol in ["D0.Run", "Last.Run", "D0.Size", "a.cs:1:times"] {
            editor.refuses_to_rename(symbol, TOO_MANY_BASES);
        }
        assert_has(&editor.about("find_references", "D0.Size"), "0 proved, 1 possible");
        assert_has(&editor.about("find_references", "D0.In"), "0 proved, 1 possible");
        for symbol in ["D0.Run", "Last.Run"] {
            assert_has(&editor.about("get_type_hierarchy", symbol), TOO_MANY_BASES);
            assert_has(&editor.about("find_references", symbol), TOO_MANY_BASES);
        }
        editor.keeps_alive("Size");
    });
}

#[test]
fn an_overload_that_needs_a_base_past_the_limit_is_not_ruled_out() {
    let code = format!(
        "class D0 {{ }}\nclass User {{ void Take(D0 near) {{ }} void Take(object any) {{ }} void M(D{PAST_ANCESTORS} d) => Take(d); }}\n{}",
        chain("class", PAST_ANCESTORS)
    );
    with_valid(code, |editor| assert_has(&editor.about("find_references", "User.Take(object)"), "0 proved"));
}

#[test]
fn an_ancestry_at_the_limit_is_whole() {
    let last = ANCESTORS - 1;
    let code = format!(
        "class D0 {{ public virtual void Run() {{ }} }}\nclass Last : D{last} {{ public override void Run() {{ }} }}\n{}",
        chain("class", last)
    );
    with_valid(code, |editor| {
        assert_has(&editor.call("rename_symbol", json!({ "symbol": "D0.Run", "newName": "Go" })), "(2 places)");
    });
}

#[test]
fn an_implementation_that_is_inherited_from_past_the_limit() {
    let code = format!(
        "interface I {{ void Run(); }} class D0 {{ public void Run() {{ }} }}\n\
         class Last : D{PAST_ANCESTORS}, I {{ void M(I i) => i.Run(); }}\n{}",
        chain("class", PAST_ANCESTORS)
    );
    with_valid(code, |editor| {
        editor.refuses_to_rename("D0.Run", TOO_MANY_BASES);
        editor.refuses_to_rename("I.Run", TOO_MANY_BASES);
        editor.keeps_alive("Run");
    });
}

#[test]
fn interfaces_side_by_side() {
    let names = Vec::from_iter((0..PAST_ANCESTORS).map(|n| format!("I{n}")));
    let code = format!(
        "interface Far {{ void Run(); }} interface Near : Far {{ }}\n\
         class Last : {}, Near {{ public void Run() {{ Far far = this; }} }}\n{}",
        names.join(", "),
        String::from_iter(names.iter().map(|name| format!("interface {name} {{ }}\n")))
    );
    with_valid(code, |editor| {
        editor.refuses_to_rename("Far.Run", TOO_MANY_BASES);
        editor.refuses_to_rename("Last.Run", TOO_MANY_BASES);
        editor.keeps_alive("Run");
    });
}

#[test]
fn bases_whose_type_arguments_double() {
    for (keyword, member, heir) in [
        ("class", "public virtual void Run() { }", "public override void Run() { }"),
        ("interface", "void Run();", "public void Run() { }"),
    ] {
        let levels = String::from_iter((0..10).map(|n| format!("{keyword} D{}<T> : D{n}<(T, T)> {{ }}\n", n + 1)));
        let code = format!(
            "{keyword} D0<T> {{ {member} }}\nclass Last : D10<int> {{ {heir} void M(D10<int> d) => d.Run(); }}\n{levels}"
        );
        with_valid(code, |editor| {
            editor.refuses_to_rename("D0.Run", "past the limit of 512 names");
            editor.refuses_to_rename("Last.Run", "past the limit of 512 names");
            assert_has(&editor.about("find_references", "D0.Run"), "0 proved, 1 possible");
        });
    }
}

#[test]
fn a_base_that_is_looked_up_through_many_others() {
    let depth = NESTING * 2;
    let levels = String::from_iter((0..depth).rev().map(|n| format!("class D{} : D{n}.In {{ }}\n", n + 1)));
    let code = format!(
        "class Last : D{depth}.In {{ public override void Run() {{ }} }}\n\
         class Root {{ public virtual void Run() {{ }} public class In : Root {{ }} }} class D0 : Root {{ }}\n{levels}"
    );
    with_valid(code, |editor| {
        assert_has(&editor.call("rename_symbol", json!({ "symbol": "Root.Run", "newName": "Go" })), "(2 places)");
    });

    let cycle = String::from_iter((0..depth).map(|n| format!("class D{n} : D{}.In {{ }}\n", (n + 1) % depth)));
    let broken = move || {
        assert_has(&Editor::new(&format!("{cycle}class R {{ class In {{ }} }}")).call("check", json!({})), "CS0426")
    };
    with_large_stack(broken);
}

#[test]
fn nested_declarations() {
    let names = Vec::from_iter((0..NESTING + 2).map(|n| format!("N{n}")));
    let user = format!("class User {{ int M() => {}.Deep.Size; }}", names.join("."));
    let deep = "class Deep { public static int Size = Used.Run(); }";
    let types = String::from_iter(names.iter().map(|name| format!("public class {name} {{ ")));
    for declarations in [
        format!("{types} public {deep} {}", "}".repeat(names.len())),
        format!("namespace {} {{ {deep} }}", names.join(".")),
    ] {
        let code = format!("class Used {{ public static int Run() => 1; }}\n{declarations}\n{user}");
        with_valid(code, |editor| {
            editor.refuses_to_rename("Used.Run", "nest more than 128 deep");
            assert_has(&editor.about("find_references", "Used.Run"), "not searched: 1 file");
            editor.keeps_alive("Used");
        });
    }
}

#[test]
fn long_headers() {
    let long = format!("string text = \"{}\"", "x".repeat(HEADER_BYTES as usize));
    let base = "class Base { public virtual void Run(string text = null) { } public int Size; }";
    for heir in [
        format!(
            "class Heir : Base {{ public override void Run({long}) {{ Size = 1; }} void M(Heir h) => h.Run(text: null); }}"
        ),
        format!(
            "class Heir({long}) : Base {{ public override void Run(string text) {{ Size = 1; }} Base M() => new Heir(); }}"
        ),
    ] {
        with_valid(format!("{base}\n{heir}"), |editor| {
            for symbol in ["Base.Run", "Heir.Run", "Base.Size"] {
                editor.refuses_to_rename(symbol, "a header past the limit of 256 KiB");
            }
            assert_has(&editor.about("find_references", "Base.Size"), "not searched: 1 file");
            editor.keeps_alive("Size");
        });
    }
}

#[test]
fn an_overload_with_a_long_header_is_not_ruled_out() {
    let long = "x".repeat(HEADER_BYTES as usize);
    let code = format!(
        "class A {{ void Run(object any) {{ }}\nvoid Run(int n, string text = \"{long}\") {{ }}\nvoid M() => Run(1); }}"
    );
    with_valid(code, |editor| assert_has(&editor.about("find_references", "A.Run(object)"), "0 proved, 1 possible"));
}

#[test]
fn a_type_argument_with_too_many_bounds_stays_unknown() {
    let heirs: String = (0..70).map(|n| format!("class D{n} : Base {{ }}\n")).collect();
    let arguments: String = (0..70).map(|n| format!("new D{n}(), ")).collect();
    let code = format!(
        "class Base {{ public void Run() {{ }} }}\n{heirs}\
         class User {{ T First<T>(params T[] all) => all[0]; void M() => First({arguments}new Base()).Run(); }}"
    );
    with_valid(code, |editor| assert_has(&editor.about("find_references", "Base.Run"), "0 proved, 1 possible"));
}

#[test]
fn a_use_that_lies_too_deep_or_in_too_long_a_body_is_possible() {
    let deep = format!("int M() => {};", nested("(", "Used.Run()", ")", EXPRESSION_NESTING + 2));
    let long = format!("void M() {{ Used.Run(); _ = \"{}\"; }}", "x".repeat(BODY_BYTES as usize));
    let deep_type =
        format!("void M({} x) => x{}.Run2();", nested("L<", "Used", ">", NESTING + 2), ".Item".repeat(NESTING + 2));
    for (member, reason) in [(deep, "the limit of 600"), (long, "the limit of 4 MB"), (deep_type, "cannot be proved")] {
        let name = if member.contains("Run2") { "Run2" } else { "Run" };
        let code = format!(
            "class Used {{ public static int Run() => 1; public void Run2() {{ }} }} class L<T> {{ public T Item; }}\n\
             class User {{ {member} }}"
        );
        with_valid(code, move |editor| {
            let symbol = format!("Used.{name}");
            assert_has(&editor.about("find_references", &symbol), "0 proved, 1 possible");
            editor.refuses_to_rename(&symbol, reason);
            editor.keeps_alive(&format!(" {name}()"));
        });
    }
}

#[test]
fn nested_interpolations() {
    let text = nested("$\"{", "Used.Run()", "}\"", NESTING + 2);
    with_valid(
        format!("class Used {{ public static int Run() => 1; }}\nclass User {{ string M() => {text}; }}"),
        |editor| {
            assert!(!editor.about("find_references", "Used.Run").contains("0 proved, 0 possible"));
            assert!(
                !editor.call("rename_symbol", json!({ "symbol": "Used.Run", "newName": "Go" })).contains("(1 place)")
            );
            editor.keeps_alive("Used");
        },
    );
}

#[test]
fn a_condition_has_no_limit() {
    let condition = format!("{} && {}false", nested("(", "true != OFF", ")", 10_000), "!".repeat(10_001));
    with_valid(format!("#if {condition}\nclass On {{ }}\n#endif\nclass User {{ On on; }}"), |editor| {
        assert_has(&editor.about("find_references", "On"), "1 proved, 0 possible");
    });
}
