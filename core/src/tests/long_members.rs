//! One long member costs work in proportion to its length, can be interrupted anywhere, and is judged as a short one is.

use serde_json::json;

use super::fixture::Fixture;
use crate::base::work::{self, Work};
use crate::base::{FilePath, interrupt};
use crate::ide::position;
use crate::model::Checker;

const PROJECT: &str = "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><TargetFramework>net10.0</TargetFramework>\
    <ImplicitUsings>enable</ImplicitUsings><Nullable>enable</Nullable></PropertyGroup></Project>";

/// Bodies, in which what stands between `<<` and `>>` is repeated, with its number for `#`.
const SHAPES: &[&str] = &[
    "<<var v# = F(n); F(v#);>>",
    "<<{ var x = F(#); F(x); }>>",
    "<<int v#; if (n > #) v# = 1; else return; F(v#);>>",
    "<<int v#;>> <<v# = n; F(v#);>>",
    "<<int v#; F(v#);>>",
    "<<string? v# = s; if (v# != null) F(v#.Length);>>",
    "<<L#: if (F(n) > #) goto L#;>>",
    "if (n < 0) { } <<else if (n == #) F(n);>>",
    "_ = n < 0 <<|| n == F(#)>>;",
    "<<await Task.Yield();>>",
    "<<int G#(int x) { return F(x + n); } G#(#);>>",
    "<<_ = new { A = # };>>",
    "<<string v# = #;>>",
    "<<if (false) F(#);>>",
    "<<Old(#);>>",
    "<<{ Span<int> v = default; F(v.Length); } await Task.Yield();>>",
    "unsafe { <<int v# = 0; F(*&v#);>> }",
    "switch (s) { <<case \"#\": goto case \"#\";>> }",
];

fn repeated(shape: &str, count: usize) -> String {
    let mut text = String::new();
    for (index, part) in shape.split("<<").flat_map(|it| it.split(">>")).enumerate() {
        if index % 2 == 0 {
            text += part;
        } else {
            text.extend((0..count).map(|number| part.replace('#', &number.to_string()) + "\n"));
        }
    }
    text
}

fn fixture(members: &str) -> Fixture {
    Fixture::new(&format!("//- a.csproj\n{PROJECT}\n//- a.cs\nclass C {{ static int F(int x) => x;\n{members} }}"))
}

fn with_body(body: &str) -> Fixture {
    fixture(&format!("[Obsolete] void Old(int n) {{ }} async Task Run(int n, string? s) {{ {body} }}"))
}

/// Checks the last member on this thread. `None` if it was interrupted.
fn check_last(fixture: &Fixture, flag: interrupt::Flag) -> (Option<usize>, Work) {
    let snapshot = fixture.session.snapshot().unwrap();
    let (model, bindings) = (&snapshot.model, &snapshot.bindings);
    let document = position::documents_at(model, &FilePath::new("/w/a.cs"))[0];
    let unit = bindings.units(model, document).last().unwrap();
    let checker = Checker { model, bindings, gaps: &snapshot.gaps(), wants_warnings: true };
    let mut errors = None;
    let work = work::count(|| {
        errors = interrupt::catch(flag, || checker.check_with(&[], vec![(document, unit)]).findings.len());
    });
    (errors, work)
}

#[test]
fn work_grows_in_proportion_and_looks_for_interrupts_throughout() {
    let mut faults = Vec::new();
    for shape in SHAPES {
        let [short, long] = [100, 400].map(|count| check_last(&with_body(&repeated(shape, count)), None).1);
        // The comparison of a switch's cases is quadratic, up to its limit.
        let is_switch = shape.starts_with("switch");
        if !is_switch && long.steps > short.steps * 9 / 2 || long.longest_unchecked > long.steps / 25 {
            faults.push(format!("{shape}: {short:?}, then {long:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_interrupt_anywhere_in_a_member_ends_its_check_and_spoils_nothing() {
    let fixture = with_body(&repeated("<<int v#; if (s != null) v# = s.Length; F(v#);>>", 100));
    let (errors, whole) = check_last(&fixture, None);
    assert_eq!(errors, Some(100));
    for tenths in 0..10 {
        let at = whole.steps * tenths / 10;
        let (errors, work) = check_last(&fixture, Some(work::cancel_after(at)));
        assert_eq!(errors, None);
        assert!(work.steps - at < whole.steps / 25, "{work:?} after an interrupt at {at}");
    }
    assert_eq!(check_last(&fixture, None).0, Some(100));
}

/// The ids of its errors and warnings, each with the text of its line.
fn findings(members: &str) -> Vec<String> {
    let report = fixture(members).call("check", json!({ "severity": "warning" }));
    let finding = regex::Regex::new(r"L(\d+):\d+ \w+ (CS\d+)").unwrap();
    let line = |number: &str| members.lines().nth(number.parse::<usize>().unwrap() - 2).unwrap();
    let mut all = Vec::from_iter(finding.captures_iter(&report).map(|it| format!("{} {}", &it[2], line(&it[1]))));
    all.sort();
    all
}

#[test]
fn variables_past_the_first_word_of_bits_are_judged_one_by_one() {
    let text = "void Run(int n, string? s) {\n<<int v#; string? s# = \"\";>>\
        <<if (n > 0) v# = 1; else v# = 2;>>\
        try { s129 = s; } finally { s64 = null; }\n\
        <<F(v#); F(s#.Length);>> }";
    let expected =
        ["CS0165 F(v70); F(s70.Length);", "CS8602 F(v129); F(s129.Length);", "CS8602 F(v64); F(s64.Length);"];
    assert_eq!(findings(&repeated(text, 130).replace("else v70 = 2;", "")), expected);
}

#[test]
fn among_many_locals_a_name_means_the_one_in_scope() {
    let text = "string x = \"\";\nvoid Run(List<string> list) {\n<<var v# = F(#);>>\
        { int x = v0; F(x); }\n\
        list.ForEach(x => F(x.Length + v39));\n\
        F(x);\n\
        { var v7 = F(1); }\n}";
    assert_eq!(findings(&repeated(text, 40)), ["CS0136 { var v7 = F(1); }", "CS1503 F(x);"]);
}

#[test]
fn the_fields_of_a_long_type_are_judged_one_by_one() {
    let padding = format!("// {}\n", "word ".repeat(8000));
    let text = "int used;\nint unread;\nint unset;\nint unused;\nvoid Run() { used = 1; unread = 1; F(used + unset); }";
    assert_eq!(findings(&(padding + text)), ["CS0169 int unused;", "CS0414 int unread;", "CS0649 int unset;"]);
}
