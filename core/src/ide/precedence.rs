//! How tightly an expression binds (C# specification 12.4.2), which decides where moved code needs parentheses.

use crate::model::tree::{Node, NodeKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precedence(u8);

/// From the loosest.
const BINARY: [&str; 11] = ["??", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >> >>>", "+ -", "* / %"];

impl Precedence {
    pub const ASSIGNMENT: Precedence = Precedence(0);
    const CONDITIONAL: Precedence = Precedence(1);
    const COALESCING: Precedence = Precedence(2);
    const RELATIONAL: Precedence = Precedence(9);
    const SWITCH: Precedence = Precedence(13);
    const RANGE: Precedence = Precedence(14);
    pub const UNARY: Precedence = Precedence(15);
    /// `a?.b` is primary, but would take a member that follows it into its condition.
    const NULL_CONDITIONAL: Precedence = Precedence(16);
    pub const PRIMARY: Precedence = Precedence(17);

    fn tighter(self) -> Precedence {
        Precedence(self.0 + 1)
    }

    /// A type counts too, since a name may be either.
    pub(super) fn is_expression(node: Node) -> bool {
        use NodeKind::*;
        Precedence::of(node) < Precedence::PRIMARY
            || matches!(
                node.kind(),
                Identifier | GenericName | AliasQualified | PredefinedType | This | Base | String | Literal
            )
            || matches!(node.kind(), Interpolated | Member | Element | Call | New | NewArray | StackAlloc | Anonymous)
            || matches!(node.kind(), Collection | Tuple | Postfix | Parenthesized | Checked | TypeOf | SizeOf | Default)
    }

    pub fn of(node: Node) -> Precedence {
        use NodeKind::*;
        match node.kind() {
            Assignment | Lambda | Query | Ref => Precedence::ASSIGNMENT,
            Throw if !node.is_statement() => Precedence::ASSIGNMENT,
            Conditional => Precedence::CONDITIONAL,
            Binary => {
                let level = BINARY.iter().position(|operators| operators.split(' ').any(|it| it == node.operator()));
                Precedence(Precedence::COALESCING.0 + level.unwrap_or(0) as u8)
            }
            Is | As => Precedence::RELATIONAL,
            SwitchExpression | With => Precedence::SWITCH,
            Range => Precedence::RANGE,
            Prefix | Cast | Await => Precedence::UNARY,
            IfNotNull => Precedence::NULL_CONDITIONAL,
            // The grammar reads `a?.b.c` as an access on `a?.b`.
            Member | Call | Element | Postfix if node.first().start() == node.start() => Precedence::of(node.first()),
            _ => Precedence::PRIMARY,
        }
    }

    /// Of an expression that is to stand where the node does.
    pub fn needed_at(node: Node) -> Precedence {
        use NodeKind::*;
        let Some(parent) = node.parent() else { return Precedence::ASSIGNMENT };
        let own = Precedence::of(parent);
        let is_first = parent.start() == node.start();
        match parent.kind() {
            Member | Element | Call | Postfix if is_first => Precedence::PRIMARY,
            IfNotNull if is_first => Precedence::NULL_CONDITIONAL,
            // The rest of `a?.b.c` has to go on from its dot.
            IfNotNull => Precedence::PRIMARY,
            // `- -x` must not become `--x`.
            Prefix if matches!(parent.operator(), "-" | "+") => own.tighter(),
            // `(Size)-x` would be a subtraction.
            Cast if parent.first().kind() != PredefinedType => own.tighter(),
            Prefix | Cast | Await => own,
            Binary if is_first == (own == Precedence::COALESCING) => own.tighter(),
            Binary => own,
            Is | As | SwitchExpression | With if is_first => own,
            Range => own.tighter(),
            Spread => Precedence::UNARY,
            ConstantPattern | RelationalPattern => Precedence::RELATIONAL.tighter(),
            Conditional | Assignment if is_first => own.tighter(),
            // A colon would start the format of a hole.
            Argument if parent.ancestors().nth(1).is_some_and(|it| it.kind() == Interpolated) => Precedence::COALESCING,
            _ => Precedence::ASSIGNMENT,
        }
    }
}
