//! Gives the tree of a piece of a file.
//!
//! Our own parser reads valid code, which is nearly all, many times faster than tree-sitter does. tree-sitter reads the
//! rest, since it recovers well from errors.

use super::excerpt::Excerpt;
use super::lexer::Code;
use super::{parser, tolerant};
use crate::base::{Span, limits};
use crate::model::Shape;
use crate::model::tree::Tree;

/// What a piece is.
#[derive(Clone, Copy)]
pub enum Fragment {
    Member,
    EnumMember,
    Header(Header),
    Directive,
    /// What follows `using` or `using static`.
    UsingTarget,
    Statements,
    Expression,
    Type,
    /// Without their parentheses.
    Parameters,
}

/// A declaration up to its body.
#[derive(Clone, Copy)]
pub enum Header {
    Type,
    Delegate,
    Extension,
    /// Or an indexer.
    Property,
    EventWithAccessors,
    /// A method up to the `(` of its parameters.
    UnfinishedMethod,
    OtherMember,
}

/// What tree-sitter needs before and after a piece, to see a whole file.
pub struct Wrapping {
    pub before: &'static str,
    pub after: &'static str,
}

impl Fragment {
    pub fn of(shape: Shape) -> Fragment {
        match shape {
            Shape::Member => Fragment::Member,
            Shape::EnumMember => Fragment::EnumMember,
            Shape::Type => Fragment::Header(Header::Type),
            Shape::Delegate => Fragment::Header(Header::Delegate),
            Shape::Extension => Fragment::Header(Header::Extension),
            Shape::Directive => Fragment::Directive,
            Shape::Statements | Shape::Markup | Shape::Surrounding => Fragment::Statements,
        }
    }

    pub(super) fn wrapping(self) -> Wrapping {
        let (before, after) = match self {
            Fragment::Member => ("class C{", "}"),
            Fragment::EnumMember => ("enum E{", "}"),
            Fragment::Header(Header::Type) => ("", "{}"),
            Fragment::Header(Header::Delegate) => ("", ";"),
            Fragment::Header(Header::Extension) => ("class C{", "{}}"),
            Fragment::Header(Header::Property) => ("class C{", "{get;}}"),
            Fragment::Header(Header::EventWithAccessors) => ("class C{", "{add;}}"),
            Fragment::Header(Header::UnfinishedMethod) => ("class C{", ");}"),
            Fragment::Header(Header::OtherMember) => ("class C{", ";}"),
            Fragment::Directive => ("", ""),
            Fragment::UsingTarget => ("using ", ";"),
            Fragment::Statements => ("class C{void M(){", "}}"),
            Fragment::Expression => ("class C{int x=", ";}"),
            Fragment::Type => ("class C{object x=default(", ");}"),
            Fragment::Parameters => ("class C{void M(", "){}}"),
        };
        Wrapping { before, after }
    }
}

pub fn parse(code: Code<'_>, shape: Shape, span: Span) -> Tree<'_> {
    parse_fragment(code, Fragment::of(shape), span)
}

pub fn parse_fragment(code: Code<'_>, fragment: Fragment, span: Span) -> Tree<'_> {
    if span.len() <= limits::BODY_BYTES
        && let Some(tree) = parser::tree(code, fragment, span)
    {
        return tree;
    }
    parse_tolerantly(code, fragment, span)
}

pub(super) fn parse_tolerantly(code: Code<'_>, fragment: Fragment, span: Span) -> Tree<'_> {
    let Wrapping { before, after } = fragment.wrapping();
    tolerant::parse_excerpt(code, span, || Excerpt::new(code, before, span, after))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::model::tree::{Node, NodeKind};

    fn whole(text: &str) -> Span {
        Span::new(0, text.len() as u32)
    }

    fn outline(tree: &Tree) -> Vec<String> {
        let line = |node: Node| {
            format!("{} {:?} {:?} {} {}", node.ancestors().count(), node.role(), node.kind(), node.name(), node.text())
        };
        tree.root().descendants().map(line).collect()
    }

    #[track_caller]
    fn assert_both_agree(fragment: Fragment, lines: &str) {
        for text in lines.lines().map(str::trim) {
            let ours = parser::tree(Code::plain(text), fragment, whole(text)).unwrap_or_else(|| panic!("{text}"));
            assert_eq!(outline(&ours), outline(&parse_tolerantly(Code::plain(text), fragment, whole(text))));
        }
    }

    #[test]
    fn both_parsers_give_one_tree_for_a_statement() {
        assert_both_agree(
            Fragment::Statements,
            r#"var x = $"a{b,3:x}c{d}" + $"" + "a"u8 + 1.5 + 'c' + @x + null + true;
            F(a?.b.c(d)?.e[0]!, a?[1].b, a?.b!.c, a?.b++, a?[0]?[1]); a?.b = 1;
            F(x is A.B, x is int[], x is A a, x is null, x is not A<B>, x is not int, x is var _, x is _, x is int?);
            F(x is A or > 1 and <= 2 or (A or B), x is { A.B: 1, F: { } g } h, x is A(1, b: 2) { } c, x is [1, .. var z] w);
            switch (a) { case A: case int: case A a when b: case A | B: case (int)A: default: break; } switch (a, b) { }
            y = x switch { A => 1, _ => 3, null when b => 6, A[] => 1, };
            F(out var a, out _, ref c, in d, n: e, (a: 1, b), (a * b, c), (a)[0], (await a, b), (a < b, c > d));
            var (a, (b, _)) = c; (var d, int e, _) = f; foreach (var (g, h) in i) ; foreach (ref var x in y) {}
            F(x => 1, (x, y) => 1, async () => { }, static _ => 1, int (x) => 1, async delegate (int a) { }, [A] () => 1);
            F(new A { B = 1, [0] = 2, C = { 1 } }, new(), new int[1][], new[] { 1 }, new { A = 1, b.C }, stackalloc int[1]);
            F([1, ..a], a[^1..], a[..b], a with { B = 1 }, typeof(A<,>), default, checked(a), a as B, (A)b, global::A.B);
            F(a ?? b ?? c, a - b - c * d >> 1 >= 2 == e & f ^ g | h && i || j, a ? b : c ? d : e = 1, a ?? throw b, a >>= 1);
            x = from int a in b join c in d on e equals f into g let h = i where j orderby k descending, l select m into n group o by p;
            for (int i = 0, j; i < 1; i++, j++) ; using (var a = b) ; await using var c = d; l: goto l; goto case 1; yield break;
            try { } catch (A a) when (b) { } finally { } lock (a) ; do ; while (a); if (a) ; else if (b) ; else ; fixed (int* p = a) ;
            scoped ref readonly int d = ref e; int[] f = { 1 }; nint g; static async Task L<T>(T t) where T : class?, new() => 1;"#,
        );
    }

    #[test]
    fn both_parsers_give_one_tree_for_a_declaration() {
        assert_both_agree(
            Fragment::Member,
            "[A(1, B = 2)] [return: D] static ref int I<T>.M<T>(this A a, out A g, params int[] b) where T : notnull { }
            public C(int a = 1) : this(a) { }
            ~C() { }
            int P { get => 1; [A] private set { } } = 1;
            int this[int a] => 1;
            event A B, C = d;
            event A I.B { add { } remove { } }
            static C operator >>(C a) => a;
            static implicit operator int(C a) => 1;
            fixed int a[3];",
        );
        assert_both_agree(
            Fragment::Header(Header::Type),
            "[A] public record struct C<in T>(int a) : B(a), I where T : A",
        );
        assert_both_agree(Fragment::Header(Header::Delegate), "delegate int D<T>(int a) where T : A");
        assert_both_agree(Fragment::Header(Header::Extension), "extension<T>(ref A a) where T : B");
        assert_both_agree(Fragment::EnumMember, "[A] B = 1");
        assert_both_agree(Fragment::Directive, "global using static A.B;\nusing A = B.C<int>;\n[assembly: A(1)]");
    }

    const PIECES: &[&str] = &[
        "(", ")", "[", "]", "{", "}", "<", ">", ",", ":", ";", "?", "??", "*", ".", "..", "=", "=>", "-", "!", "++",
        "a", "a", "a", "1", "int", "var", "is", "switch", "not", "or", "out", "new", "with", "await", "$\"{a}\"", "_",
    ];

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_tree_has_each_token_once(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..9)) {
            let text = pieces.join(" ");
            for fragment in [Fragment::Expression, Fragment::Statements, Fragment::Member] {
                let Some(tree) = parser::tree(Code::plain(&text), fragment, whole(&text)) else { continue };
                let is_leaf = |node: &Node| node.kind() == NodeKind::Interpolated || node.children_and_tokens().next().is_none();
                let is_in_hole = |node: &Node| node.ancestors().any(|outer| outer.kind() == NodeKind::Interpolated);
                let leaves = tree.root().descendants().filter(|node| is_leaf(node) && !is_in_hole(node));
                prop_assert_eq!(leaves.map(Node::text).collect::<String>(), pieces.concat());
            }
        }
    }
}
