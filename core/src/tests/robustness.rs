//! No input may panic, overflow the stack or hang. Seeds are fixed, so a failure repeats.

mod past_limits;

pub use past_limits::with_large_stack;

use std::ops::Range;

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

/// Opening a workspace costs more than what these tests do in it, so the seeds share workspaces.
fn in_batches(seeds: u64) -> impl Iterator<Item = Range<u64>> {
    const BATCH: u64 = 50;
    (0..seeds / BATCH).map(|batch| batch * BATCH..(batch + 1) * BATCH)
}

#[test]
fn random_source_keeps_the_type_before_it() {
    let noise = |seed| random_text(seed, SOURCE, 10 + seed % 60);
    let file = |seed| format!("//- {seed}.cs\nclass First{seed} {{ }}\nclass Second{seed} {{ {}", noise(seed));
    for seeds in in_batches(1500) {
        let outline = Fixture::new(&seeds.clone().map(file).collect::<String>()).outline();
        for seed in seeds {
            let first = format!("{seed}.cs L1-1: class First{seed}");
            assert!(outline.lines().any(|line| line == first), "seed {seed}: {:?}", noise(seed));
        }
    }
}

#[test]
fn random_project_expressions_leave_the_project_loaded() {
    let noise = |seed| random_text(seed, EXPRESSION, 2 + seed % 12);
    let project = |seed| {
        let noise = noise(seed);
        format!(
            "//- {seed}/a.cs\nclass A {{ }}\n//- {seed}/P{seed}.csproj\n<Project Sdk=\"Microsoft.NET.Sdk\">\
             <PropertyGroup><X Condition=\"{noise}\">$({noise})</X></PropertyGroup>\
             <ItemGroup><Using Include=\"{noise}\" Alias=\"{noise}\" Exclude=\"{noise}\" /></ItemGroup></Project>"
        )
    };
    for seeds in in_batches(600) {
        let doctor = Fixture::new(&seeds.clone().map(project).collect::<String>()).doctor();
        let projects = doctor["projects"].as_array().unwrap();
        for seed in seeds {
            let is_loaded = projects.iter().any(|project| project["files"][0] == format!("{seed}/a.cs"));
            assert!(is_loaded, "seed {seed}: {:?}", noise(seed));
        }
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
