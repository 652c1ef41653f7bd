//! No input may panic, overflow the stack or hang. Seeds are fixed, so a failure repeats.

mod past_limits;

use super::fixture::Fixture;

const SOURCE: &[&str] = &[
    "class C",
    "namespace N",
    "record",
    "enum E",
    "delegate",
    "extension",
    "using",
    "operator",
    "this",
    "where T",
    "public",
    "event",
    "int",
    "x",
    "é",
    "\\u0041",
    "@",
    "$",
    "\"",
    "\"\"\"",
    "'",
    "\\",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "<",
    ">",
    "=",
    "=>",
    ";",
    ",",
    ".",
    ":",
    "*",
    "/",
    "//",
    "/*",
    "/**",
    "*/",
    "///",
    "\n",
    "\r",
    "\u{2028}",
    "\n    ",
    " ",
    " ",
    " ",
    "\n#if A",
    "\n#if !",
    "\n#else",
    "\n#endif",
    "#",
    "is",
    "async",
];
const EXPRESSION: &[&str] = &[
    "$(",
    "@(",
    "%(",
    ")",
    "(",
    "'",
    "`",
    "[MSBuild]::",
    "[System.IO.Path]::",
    "Add",
    "Combine",
    "Compile",
    "OS",
    ".Substring",
    ".Split",
    "[0]",
    "->",
    ",",
    ";",
    "1",
    "é",
    "%",
    "%3",
    "**",
    "/",
    "\\",
    "..",
    " and ",
    "!",
    "==",
    "Exists",
];

fn random_text(seed: u64, pieces: &[&str], length: u64) -> String {
    let pick = |at: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&at.to_le_bytes(), seed) % pieces.len() as u64;
    (0..length).map(|at| pieces[pick(at) as usize]).collect()
}

#[test]
fn random_source_keeps_the_type_before_it() {
    for seed in 0..1500 {
        let noise = random_text(seed, SOURCE, 10 + seed % 60);
        let outline = Fixture::new(&format!("class First {{ }}\nclass Second {{ {noise}")).outline();
        assert!(outline.starts_with("a.cs L1-1: class First\n"), "seed {seed}: {noise:?}");
    }
}

#[test]
fn random_project_expressions_leave_the_project_loaded() {
    for seed in 0..600 {
        let noise = random_text(seed, EXPRESSION, 2 + seed % 12);
        let fixture = Fixture::new(&format!(
            "class A {{ }}\n//- P.csproj\n<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><X Condition=\"{noise}\">$({noise})</X></PropertyGroup>\
             <ItemGroup><Using Include=\"{noise}\" Alias=\"{noise}\" Exclude=\"{noise}\" /></ItemGroup></Project>"
        ));
        assert_eq!(fixture.doctor()["projects"][0]["files"][0], "a.cs", "seed {seed}: {noise:?}");
    }
}

#[test]
fn deep_nesting_is_cut_off_without_losing_the_rest() {
    let nested =
        |open: &str, middle: &str, close: &str| format!("{}{middle}{}", open.repeat(20_000), close.repeat(20_000));
    for deep in [
        nested("class N {", "", "}"),
        nested("namespace N {", "", "}"),
        format!("class D {{ void M() {} }}", nested("{", "", "}")),
        format!("class D : {} {{ }}", nested("A<", "int", ">")),
        format!("class D {{ int{} x; }}", "[]".repeat(20_000)),
        format!("class D {{ string s = {}; }}", nested("$\"{", "1", "}\"") + "\n"),
        format!("\n#if {}\n#endif\n", nested("(!", "A", ")")),
    ] {
        let fixture = Fixture::new(&format!("{deep}\nclass Last {{ }}"));
        assert!(fixture.outline().contains(": class Last\n"), "{}", &deep[..40]);
    }
}
