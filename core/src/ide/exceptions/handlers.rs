//! Which `catch` clauses take an exception (C# specification 13.11).

use super::Exception;
use crate::base::Span;
use crate::ide::frameworks::type_under_main_framework;
use crate::ide::rules::support::meanings::is_type;
use crate::ide::rules::support::shapes;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, Constant, Model, Ty};

/// A longer chain of `||` or `or` is taken for a condition that we cannot judge.
const DEEPEST_TEST: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    No,
    Maybe,
    Yes,
}

/// What a clause asks of an exception: its type, and as much of its filter as tests types.
enum Test {
    Always(Verdict),
    Is(Ty),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

pub struct Handler {
    pub function: usize,
    /// The block after `try`.
    pub guarded: Span,
    /// From `catch` up to its block.
    pub header: Span,
    pub block: Span,
    /// Where its variable is declared.
    pub variable: Option<u32>,
    /// Where it throws what it has caught.
    pub rethrows: Vec<u32>,
    /// Its block cannot end in another way.
    pub always_rethrows: bool,
    test: Test,
}

impl Handler {
    pub fn of(body: &BoundBody, clause: Node, function: usize) -> Option<Handler> {
        let guarded = clause.parent()?.child_of_kind(NodeKind::Block)?.span();
        let block = clause.child_of_kind(NodeKind::Block)?;
        let declaration = clause.child_of_kind(NodeKind::CatchDeclaration);
        let variable = declaration.and_then(|it| it.child(Role::Name)).map(Node::start);
        let reader = TestReader { body, variable };
        let mut tests = Vec::from_iter(declaration.map(|it| reader.type_test(it.part(Role::Type))));
        tests.extend(clause.child_of_kind(NodeKind::CatchFilter).map(|filter| reader.condition(filter.first(), 0)));
        let last = block.last();
        let is_jump =
            |it: Node| matches!(it.kind(), NodeKind::Return | NodeKind::Break | NodeKind::Continue | NodeKind::Goto);
        let ends_in_rethrow = last.kind() == NodeKind::Throw
            && shapes::operand(last).is_none_or(|thrown| variable.is_some() && body.local(thrown) == variable);
        Some(Handler {
            function,
            guarded,
            header: Span::new(clause.start(), block.start()),
            block: block.span(),
            variable,
            rethrows: Vec::new(),
            always_rethrows: ends_in_rethrow && !shapes::own_nodes(block).any(is_jump),
            test: Test::All(tests),
        })
    }

    pub fn takes(&self, model: &Model, exception: &Exception) -> Verdict {
        self.test.judge(model, exception)
    }
}

impl Test {
    fn judge(&self, model: &Model, exception: &Exception) -> Verdict {
        match self {
            Test::Always(verdict) => *verdict,
            Test::Is(ty) => exception.is_a(model, ty),
            Test::Not(test) => match test.judge(model, exception) {
                Verdict::No => Verdict::Yes,
                Verdict::Maybe => Verdict::Maybe,
                Verdict::Yes => Verdict::No,
            },
            Test::All(tests) => tests.iter().map(|test| test.judge(model, exception)).min().unwrap_or(Verdict::Yes),
            Test::Any(tests) => tests.iter().map(|test| test.judge(model, exception)).max().unwrap_or(Verdict::No),
        }
    }
}

impl Exception {
    pub fn is_a(&self, model: &Model, ty: &Ty) -> Verdict {
        let is_open = |ty: &Ty| ty.mentions(&|part| *part == Ty::Unknown || part.is_type_parameter());
        let derives = |derived: &Ty, base: &Ty| {
            let mut chain = model.base_classes(derived);
            chain.push(derived.clone());
            let is_listed = |it: &Ty| it.id().is_some_and(|id| model.bases(id).missing.contains(base));
            // A filter may test for an interface.
            let implements =
                derived.id().zip(base.id()).is_some_and(|(a, b)| base.parts().is_empty() && model.derives_from(a, b));
            implements || chain.iter().any(|it| type_under_main_framework(model, it) == *base || is_listed(it))
        };
        if is_type(model, ty, &["System.Exception"]) {
            return Verdict::Yes;
        }
        if is_open(&self.ty) || is_open(ty) {
            let is_unrelated = self.ty.id().zip(ty.id()).is_some_and(|(a, b)| a != b && !model.derives_from(a, b));
            return if is_unrelated && self.is_exact { Verdict::No } else { Verdict::Maybe };
        }
        if derives(&self.ty, ty) {
            return Verdict::Yes;
        }
        let has_unseen_bases = |ty: &Ty| ty.id().is_none_or(|id| model.ancestry(id).is_incomplete);
        let may_be_subclass = !self.is_exact && (derives(ty, &self.ty) || has_unseen_bases(ty));
        if has_unseen_bases(&self.ty) || may_be_subclass { Verdict::Maybe } else { Verdict::No }
    }
}

struct TestReader<'a> {
    body: &'a BoundBody<'a>,
    variable: Option<u32>,
}

impl TestReader<'_> {
    fn type_test(&self, ty: Node) -> Test {
        Test::Is(type_under_main_framework(self.body.model, &self.body.type_of(ty)))
    }

    fn condition(&self, node: Node, depth: usize) -> Test {
        let node = node.unwrapped();
        let operands = || node.children().map(|operand| self.condition(operand, depth + 1)).collect();
        match (node.kind(), node.operator()) {
            _ if depth > DEEPEST_TEST => Test::Always(Verdict::Maybe),
            (NodeKind::Binary, "&&" | "&") => Test::All(operands()),
            (NodeKind::Binary, "||" | "|") => Test::Any(operands()),
            (NodeKind::Prefix, "!") => Test::Not(Test::All(operands()).into()),
            (NodeKind::Is, _) if self.variable.is_some() && self.is_variable(node.first()) => {
                self.pattern(node.last(), depth)
            }
            _ => Test::Always(match self.body.constant(node) {
                Some(Constant::Boolean(true)) => Verdict::Yes,
                Some(Constant::Boolean(false)) => Verdict::No,
                _ => Verdict::Maybe,
            }),
        }
    }

    fn is_variable(&self, node: Node) -> bool {
        node.unwrapped().kind() == NodeKind::Identifier && self.body.local(node) == self.variable
    }

    fn pattern(&self, node: Node, depth: usize) -> Test {
        let operands = || node.children().map(|operand| self.pattern(operand, depth + 1)).collect();
        match node.kind() {
            _ if depth > DEEPEST_TEST => Test::Always(Verdict::Maybe),
            NodeKind::AndPattern | NodeKind::ParenthesizedPattern | NodeKind::ConstantPattern => Test::All(operands()),
            NodeKind::OrPattern => Test::Any(operands()),
            NodeKind::NotPattern => Test::Not(Test::All(operands()).into()),
            NodeKind::ObjectPattern => {
                let mut tests = Vec::from_iter(node.child(Role::Type).map(|ty| self.type_test(ty)));
                if node.descendants().any(|it| it.kind() == NodeKind::Subpattern) {
                    tests.push(Test::Always(Verdict::Maybe));
                }
                Test::All(tests)
            }
            NodeKind::Identifier | NodeKind::GenericName | NodeKind::Member | NodeKind::AliasQualified => {
                self.type_test(node)
            }
            _ => Test::Always(Verdict::Maybe),
        }
    }
}
