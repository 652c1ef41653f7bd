//! `find_pattern` and `replace_pattern`.

use expect_test::expect;
use serde_json::{Value, json};

use super::editing::Editor;

const HEAD: &str = "using System; using System.Collections.Generic; using System.Linq;
class A { int F(params object[] all) => 0; void M(int a, int b, int? n, string s, List<int> list, int[] array, Gone gone) {\n";
const TAIL: &str = "\n} }\n";

/// The code of each match, with `?` before a possible one.
fn found(body: &str, arguments: Value) -> Vec<String> {
    let answer = Editor::new(&format!("{HEAD}{body}{TAIL}")).call("find_pattern", arguments);
    let code = |line: &str| {
        Some(
            line.strip_prefix("a.cs L")?.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':').trim().to_owned(),
        )
    };
    assert!(answer.starts_with("a.cs") || answer.starts_with("(no match)"), "{answer}");
    answer.lines().filter_map(code).collect()
}

/// The body afterwards, and the notes.
fn replaced(body: &str, pattern: &str, replacement: &str) -> String {
    let editor = Editor::new(&format!("{HEAD}{body}{TAIL}"));
    let answer = editor.call("replace_pattern", json!({ "pattern": pattern, "replacement": replacement }));
    assert!(answer.starts_with("staged"), "{answer}");
    let notes: String =
        answer.lines().filter(|line| line.starts_with("note")).map(|note| format!("\n{note}")).collect();
    editor.text("a.cs").replace(HEAD, "").replace(TAIL, "") + &notes
}

#[test]
fn shapes_match_whatever_their_layout() {
    let find = |body, pattern| found(body, json!({ "pattern": pattern }));
    assert_eq!(
        find("F(list . Count( /* all */ )\n> 0, list.Count > 0, \"x.Count() > 0\");", "$x.Count() > 0"),
        ["list . Count( /* all */ ) > 0"]
    );
    assert_eq!(find("F(a + 1 == a+1, a == b);", "$x == $x"), ["a + 1 == a+1"]);
    assert_eq!(find("F(a == b);", "$_ == $_"), ["a == b"]);
    assert_eq!(find("F(); F(1); F(2, 1, 3); F(2);", "F($$$before, 1, $$$after)"), ["F(1)", "F(2, 1, 3)"]);
    assert_eq!(find("F(all: null); F(F(1));", "F($x)"), ["F(F(1))", "F(1)"]);
    assert_eq!(find("F(\"$x\", \"y\");", "\"$x\""), ["\"$x\""]);
    assert_eq!(find("F($\"a{a}\", $\"b{a}\");", "$\"a{$x}\""), ["$\"a{a}\""]);
    assert_eq!(
        find("try { F(); F(); } catch { } try { } catch { F(); }", "try { $$$body } catch { }"),
        ["try { F(); F(); } catch { }"]
    );
    assert_eq!(
        find("var t = a; a = b; b = t; var u = a; a = b; b = a;", "var $t = $x; $x = $y; $y = $t;"),
        ["var t = a; a = b; b = t;"]
    );
    assert_eq!(find("var v = 1; F(); F(); F(v);", "var $v = $e; $$$between; F($v);").len(), 1);
    assert_eq!(find("if (a > b) return; if (a > b) F(); else F();", "if ($c) $s"), ["if (a > b) return;"]);
    assert_eq!(find("F(new List<int>(), new HashSet<int>());", "HashSet<$T>"), ["HashSet<int>"]);
}

#[test]
fn types_and_symbols_constrain_placeholders() {
    let body = "F(a); F(n); F(s); F(list); F(array); F(gone); F(null);";
    let of_type = |ty| found(body, json!({ "pattern": "F($x)", "types": { "x": ty } }));
    assert_eq!(of_type("int"), ["F(a)", "? F(gone)"]);
    assert_eq!(of_type("int?"), ["F(n)", "? F(gone)"]);
    assert_eq!(of_type("string?"), ["F(s)", "? F(gone)"]);
    assert_eq!(of_type("int[]"), ["F(array)", "? F(gone)"]);
    assert_eq!(of_type("List"), ["F(list)", "? F(gone)"]);
    assert_eq!(of_type("System.Collections.Generic.IEnumerable<int>"), ["F(list)", "F(array)", "? F(gone)"]);
    assert_eq!(of_type("IEnumerable<>"), ["F(s)", "F(list)", "F(array)", "? F(gone)"]);
    assert_eq!(
        found("F(1, s, 2); F(1);", json!({ "pattern": "F($$$_, $x, $$$_)", "types": { "$x": "string" } })),
        ["F(1, s, 2)"]
    );
    let calls = "Console.WriteLine(s); System.Console.WriteLine(a); Console.Write(s); Console.Out.WriteLine(s);";
    let arguments = json!({ "pattern": "$f($x)", "symbols": { "f": "System.Console.WriteLine" } });
    assert_eq!(found(calls, arguments), ["Console.WriteLine(s)", "System.Console.WriteLine(a)"]);
}

#[test]
fn parentheses_and_braces_keep_the_shape() {
    assert_eq!(replaced("F(Math.Pow(a + 1, 2) / 2);", "Math.Pow($x, 2)", "$x * $x"), "F((a + 1) * (a + 1) / 2);");
    assert_eq!(replaced("F(2 / Math.Pow(a, 2));", "Math.Pow($x, 2)", "$x * $x"), "F(2 / (a * a));");
    assert_eq!(
        replaced("F(string.IsNullOrEmpty(s?.Trim()));", "string.IsNullOrEmpty($x)", "$x.Length == 0"),
        "F((s?.Trim()).Length == 0);"
    );
    assert_eq!(replaced("F(Math.Abs(Math.Abs(-a)));", "Math.Abs($x)", "-$x"), "F(-(-(-a)));");
    assert_eq!(
        replaced("F(string.Format(\"{0}\", a > b ? a : b));", "string.Format(\"{0}\", $x)", "$\"{$x}\""),
        "F($\"{(a > b ? a : b)}\");"
    );
    assert_eq!(replaced("F(Math.Abs(-a));", "Math.Abs($x)", "(Int64)$x"), "F((Int64)(-a));");
    assert_eq!(replaced("F(); F(a, b);", "F($$$all)", "F(0, $$$all)"), "F(0); F(0, a, b);");
    assert_eq!(replaced("F(); F(a, b);", "F($$$all)", "F($$$all, 0)"), "F(0); F(a, b, 0);");
    assert_eq!(replaced("if (a > b) F(a);", "F($x);", "F($x); F(0);"), "if (a > b) { F(a); F(0); }");
    assert_eq!(
        replaced("if (a > b) F(a); else b++;", "F($x);", "if (n > 0) F($x);"),
        "if (a > b) { if (n > 0) F(a); } else b++;"
    );
    assert_eq!(
        replaced("if (a > b) F(a); else b++;", "F($x);", "while (n > 0) if (n > 1) F($x);"),
        "if (a > b) { while (n > 0) if (n > 1) F(a); } else b++;"
    );
    assert_eq!(
        replaced("if (!s.Any()) F(a); else if (a > b) F(b);", "if (!$c) $p; else $q;", "if ($c) $q; else $p;"),
        "if (s.Any()) { if (a > b) F(b); } else F(a);"
    );
    assert_eq!(replaced("F(1-Math.Abs(a));", "Math.Abs($x)", "-$x"), "F(1-(-a));");
    assert_eq!(replaced("a++;\n  F(a);\nif (a > b) F(b);", "F($x);", ""), "a++;\nif (a > b) { }");
}

#[test]
fn comments_and_indentation_stay() {
    let body = "a++;
    lock (s)
    {
        // First.
        F(a,
          b);
        b++; // Last.
    }
    F(/* why */ a, // because
      b);";
    expect![[r#"
        a++;
            try
            {
                if (s != null)
                {
                    // First.
                    F(a,
                      b);
                    b++; // Last.
                }
            }
            finally { }
            F(/* why */ a, // because
              b);"#]]
    .assert_eq(&replaced(
        body,
        "lock ($x) { $$$body }",
        "try\n{\n  if ($x != null)\n  {\n    $$$body\n  }\n}\nfinally { }",
    ));
    expect![[r#"
        a++;
            {
                // First.
                F(a,
                  b);
                b++; // Last.
            }
            F(/* why */ a, // because
              b);"#]]
    .assert_eq(&replaced(body, "lock ($x) { $$$body }", "{ $$$body }"));
    expect![[r#"
        a++;
            lock (s)
            {
                // First.
                F(b, a);
                b++; // Last.
            }
            /* why */ // because
            F(b, a);"#]]
    .assert_eq(&replaced(body, "F($x, $y)", "F($y, $x)"));
}

#[test]
fn what_cannot_be_replaced_is_left_with_its_reason() {
    let directive = replaced("F(a,\n#if DEBUG\nb\n#else\n0\n#endif\n);", "F($x, $y)", "F($y)");
    assert!(directive.contains("L3:1 is left: a preprocessor directive"), "{directive}");
    assert!(replaced("F(s?.Trim().ToUpper());", "$x.ToUpper()", "F($x)").contains("is left: it goes on from a ?."));
    assert_eq!(replaced("F(s?.Trim().ToUpper());", "$x.ToUpper()", "$x.ToLower()"), "F(s?.Trim().ToLower());");
    assert!(replaced("F(s.Trim().Trim().Trim());", "$x.Trim().Trim()", "$x.Trim()").contains("overlaps another match"));
}

#[test]
fn a_replacement_imports_what_it_needs_and_says_what_it_breaks() {
    let editor = Editor::new(
        "class A { object M() => new object(); }\n//- P.csproj\n<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>",
    );
    editor.call("replace_pattern", json!({ "pattern": "new object()", "replacement": "new StringBuilder()" }));
    assert_eq!(editor.text("a.cs"), "using System.Text;\n\nclass A { object M() => new StringBuilder(); }\n");
    let answer = editor.call("replace_pattern", json!({ "pattern": "new $T()", "replacement": "new $T().Nothing" }));
    assert!(answer.contains("it adds errors") && answer.contains("CS1061"), "{answer}");
}

#[test]
fn a_bad_pattern_says_what_is_wrong() {
    let editor = Editor::new("class A { int M(int a) => a + 1; }");
    for (arguments, cause) in [
        (json!({ "pattern": "F($x", "replacement": "" }), "pattern does not parse"),
        (json!({ "pattern": "// nothing", "replacement": "" }), "pattern has no code"),
        (json!({ "pattern": "1; } void N() { 2;", "replacement": "" }), "pattern does not parse"),
        (json!({ "pattern": "a".repeat(9000), "replacement": "" }), "limit of 8192 bytes"),
        (json!({ "pattern": "$x + 1", "replacement": "$y" }), "has $y, which the pattern does not capture"),
        (json!({ "pattern": "$x + 1", "replacement": "return $x;" }), "is an expression, and the other is not"),
        (json!({ "pattern": "$x + 1", "replacement": "$x", "types": { "y": "int" } }), "no placeholder \"y\""),
        (json!({ "pattern": "$x + 1", "replacement": "$x", "types": { "x": "Nowhere" } }), "no symbol matches Nowhere"),
        (json!({ "pattern": "$x + 2", "replacement": "$x" }), "nothing matches"),
    ] {
        let answer = editor.call("replace_pattern", arguments);
        assert!(answer.contains(cause), "{answer}");
    }
}

#[test]
fn many_runs_in_a_long_list_end_at_the_limit() {
    let editor = Editor::new(&format!("{HEAD}F({}0); F(2);{TAIL}", "1, ".repeat(300)));
    let answer = editor.call("find_pattern", json!({ "pattern": "F($$$a, $$$b, $$$c, $$$d, $$$e, 2)" }));
    assert!(answer.contains("not searched in full: 1 declaration"), "{answer}");
}
