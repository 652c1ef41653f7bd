//! No F# text may make the skim or the binder panic, overflow the stack or take exponential time.

use super::fixture::Fixture;
use super::fsharp_references::project;
use super::references::uses;
use crate::fuzzing;

pub const SAMPLES: [&str; 5] = [
    include_str!("../../../tests/fixtures/fsharp/Library/Model.fs"),
    include_str!("../../../tests/fixtures/fsharp/Library/Classes.fs"),
    include_str!("../../../tests/fixtures/fsharp/App/Patterns.fs"),
    include_str!("../../../tests/fixtures/fsharp/App/Records.fs"),
    include_str!("../../../tests/fixtures/fsharp/App/Members.fs"),
];
/// Unoptimised frames are several times the size of those that ship.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 8 << 20 } else { 1 << 20 };

#[test]
fn text_may_end_anywhere() {
    for sample in SAMPLES.map(str::as_bytes) {
        (0..sample.len()).step_by(7).for_each(|end| fuzzing::source(&sample[..end]));
        (0..sample.len()).step_by(401).for_each(|end| fuzzing::bodies_in("fsharp", &sample[..end]));
    }
}

/// Binds `declaration`, and checks that the one after it is unharmed.
#[expect(clippy::disallowed_types, reason = "the size of the stack is under test")]
fn survives(declaration: &str) {
    let code = format!("module M\ntype R = {{ A: R }}\nlet mark = 1\n{declaration} mark\nlet last = mark");
    let last = format!("{} read", code.lines().count());
    let ask = move || uses(&Fixture::new(&project("P", &[("a.fs", &code)], "")), "P/a.fs:3:mark");
    let found = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(ask).unwrap().join().unwrap();
    assert_eq!(found.last(), Some(&last), "{}", &declaration[..40]);
}

#[test]
fn deep_nesting_fits_the_stack() {
    let nested = |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(2000), close.repeat(2000));
    for declaration in [
        format!("let a (r: R) = {}", nested("(", "r", ", r)")),
        format!("let a {} =", nested("(Some ", "x", ")")),
        format!("let a {} =", nested("{ A = ", "x", " }")),
        format!("let a = {}", nested("{ A = ", "x", " }")),
        format!("let a: {} =", nested("list<", "R", ">")),
        format!("let a = {}", nested("(fun x -> ", "x", ")")),
        format!("let a = {}", nested("$\"{", "1", "}\"")),
        format!("let a = {}", nested("[<A(", "1", ")>]")),
        format!("let a (r: R) = r{}", ".A".repeat(2000)),
        (0..300).map(|depth| format!("{:depth$}module N =\n", "")).collect::<String>() + &" ".repeat(300),
    ] {
        survives(&declaration);
    }
}

#[test]
fn types_that_double_or_refer_to_themselves_finish() {
    let doubling: String = (0..80).map(|n| format!("    let a{} = a{n}, a{n}\n", n + 1)).collect();
    survives(&format!("let f (a0: R) =\n{doubling}    a80,"));
    survives(&format!("type G<'T> = {{ B: G<'T * 'T> }}\nlet f (g: G<R>) = g{}", ".B".repeat(80)));
    survives(
        "type X = Y\nand Y = X list\nand C() =\n    inherit C()\n    member c.P = c.P.P\nlet rec a = b.P\nand b = C().P,",
    );
}
