//! No text in Visual Basic may make the skim or the binder panic, overflow the stack or take exponential time.

use super::fixture::Fixture;
use super::references::uses;
use super::visual_basic::mixed;
use crate::fuzzing;

pub const SAMPLES: [&str; 2] = [
    include_str!("../../../tests/fixtures/visual-basic/Billing/Invoices.vb"),
    include_str!("../../../tests/fixtures/visual-basic/Billing/Statements.vb"),
];
/// Unoptimised frames are several times the size of those that ship.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 8 << 20 } else { 1 << 20 };

#[test]
fn text_may_end_anywhere() {
    for sample in SAMPLES.map(str::as_bytes) {
        (0..sample.len()).step_by(11).for_each(|end| fuzzing::source(&sample[..end]));
        (0..sample.len()).step_by(401).for_each(|end| fuzzing::bodies_in("vb", &sample[..end]));
    }
}

/// Binds the statements, and checks that a use in them is shown, and that the next member is unharmed.
#[expect(clippy::disallowed_types, reason = "the size of the stack is under test")]
fn survives(statements: &str) {
    let csharp = "public class R { public R A; public static int Mark; public T F<T>(System.Func<R, T> f) => f(this);
        public int F(System.Func<R, int> f) => 0; } public class G<T> { public G<(T, T)> B; }";
    let basic = format!("Module M\nSub S(r As R, g As G(Of R))\n{statements}\nEnd Sub\nDim last = R.Mark\nEnd Module");
    let last = format!("{} read", basic.lines().count() - 1);
    let ask = move || uses(&Fixture::new(&mixed(csharp, &basic)), "R.Mark");
    let found = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(ask).unwrap().join().unwrap();
    assert_eq!((found.len(), found.last()), (2, Some(&last)), "{}", &statements[..40]);
}

#[test]
fn deep_nesting_fits_the_stack() {
    let nested = |open: &str, close: &str| format!("Dim a = {}R.Mark{}", open.repeat(2000), close.repeat(2000));
    for statements in [
        nested("(", ")"),
        nested("{", "}"),
        nested("Not ", ""),
        nested("1 & ", ""),
        nested("r.F(Function(x) ", ")"),
        nested("New R With {.A = ", "}"),
        nested("From x In ", ""),
        format!("Dim a As {}R{} = R.Mark", "G(Of ".repeat(2000), ")".repeat(2000)),
        format!("Dim a = r{}.Mark", ".A".repeat(2000)),
        format!("{}R.Mark = 1", "If True Then ".repeat(2000)),
        format!("{}R.Mark = 1", "With r\n".repeat(2000)),
    ] {
        survives(&statements);
    }
    fuzzing::bodies_in("vb", format!("Class A\nDim a = {}", "$\"{".repeat(2000)).as_bytes());
    fuzzing::bodies_in("vb", format!("Class A\nDim a = {}", "<a><%= ".repeat(2000)).as_bytes());
    fuzzing::bodies_in("vb", "Class A\n".repeat(2000).as_bytes());
}

#[test]
fn types_that_double_or_refer_to_themselves_finish() {
    let doubling: String = (0..80).map(|n| format!("Dim a{} = (a{n}, a{n})\n", n + 1)).collect();
    survives(&format!("Dim a0 = R.Mark\n{doubling}"));
    survives(&format!("Dim a = R.Mark, b = g{}", ".B".repeat(80)));
    let cyclic = "Imports X = X.Y\nClass A(Of T As U, U As T) : Inherits B.C\nSub S(t As T)\nt.S(t)\nEnd Sub\nEnd Class
Class B : Inherits B.C : Implements X\nEnd Class";
    fuzzing::bodies_in("vb", cyclic.as_bytes());
}
