//! Turns a query expression into the calls that it stands for (C# specification 12.20.3).

use tree_sitter::Node;

use super::Lowering;
use super::expression::operands;
use crate::base::{Name, limits};
use crate::decl::{Parameter, TypeRef};
use crate::lang::csharp::syntax::ast::{Expr, Function, FunctionBody, Ident, SimpleName};
use crate::lang::csharp::syntax::excerpt::{child_of_kind, children};

fn call(receiver: Expr, method: &str, at: u32, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    let name = SimpleName { ident: Ident { name: Name::new(method), at }, arguments: Box::default() };
    Expr::ImplicitCall { receiver: receiver.into(), name, arguments: arguments.into_iter().map(Into::into).collect() }
}

/// Several range variables travel as one anonymous object. Only their types matter, so it need not nest.
fn lambda(ranges: &[Ident], second: Option<Ident>, body: Expr) -> Expr {
    let (first, carried) = if let [only] = ranges { (*only, Vec::new()) } else { (Ident::NONE, ranges.to_vec()) };
    let parameters =
        [first].into_iter().chain(second).map(|Ident { name, at }| Parameter { name, at, ..Parameter::default() });
    let body = FunctionBody::Expression(body.into());
    Expr::Lambda(
        Function { parameters: Some(parameters.collect()), ranges: carried, body, ..Function::default() }.into(),
    )
}

fn carry(ranges: &[Ident]) -> Vec<(Name, Expr)> {
    let unplaced = |name| Expr::Name(SimpleName { ident: Ident { name, ..Ident::NONE }, arguments: Box::default() });
    ranges.iter().map(|range| (range.name, unplaced(range.name))).collect()
}

impl Lowering<'_, '_> {
    pub(super) fn query(&self, node: Node) -> Option<Expr> {
        let clauses = operands(node);
        // Each clause nests the calls before it one level deeper.
        let orderings: usize =
            clauses.iter().filter(|clause| clause.kind() == "order_by_clause").map(Node::named_child_count).sum();
        let depth = self.depth.get() + clauses.len() + orderings;
        let outer = self.depth.replace(depth.min(limits::EXPRESSION_NESTING));
        let query = self.nested(|| self.clauses(&clauses));
        self.depth.set(outer);
        query
    }

    /// The variable of a `from` or a `join`, its source, and the expressions after that.
    fn range(&self, clause: Node) -> Option<(Ident, Expr, Vec<Expr>)> {
        let mut parts = operands(clause).into_iter().filter(|part| part.kind() != "join_into_clause");
        let ty: Option<TypeRef> = clause.child_by_field_name("type").map(|_| self.source.type_ref(parts.next()));
        let (variable, mut source) = (self.source.ident(parts.next()), self.expression(parts.next()?));
        if let Some(ty) = ty {
            let ident = Ident { name: Name::new("Cast"), at: self.source.token(clause).start };
            source = Expr::ImplicitCall {
                receiver: source.into(),
                name: SimpleName { ident, arguments: [ty].into() },
                arguments: Vec::new(),
            };
        }
        Some((variable, source, parts.map(|part| self.expression(part)).collect()))
    }

    fn clauses(&self, clauses: &[Node]) -> Option<Expr> {
        let (variable, mut query, _) = self.range(*clauses.first()?)?;
        let mut ranges = vec![variable];
        for &clause in &clauses[1..] {
            let at = self.source.token(clause).start;
            let each = |ranges: &[Ident]| {
                operands(clause).into_iter().map(|part| lambda(ranges, None, self.expression(part))).collect::<Vec<_>>()
            };
            let extend = |ranges: &mut Vec<Ident>, added: Ident| {
                ranges.push(added);
                lambda(&ranges[..ranges.len() - 1], Some(added), Expr::Anonymous(carry(ranges)))
            };
            match clause.kind() {
                "from_clause" => {
                    let (variable, source, _) = self.range(clause)?;
                    query =
                        call(query, "SelectMany", at, [lambda(&ranges, None, source), extend(&mut ranges, variable)]);
                }
                "join_clause" => {
                    let (variable, source, keys) = self.range(clause)?;
                    let [outer, inner] = <[Expr; 2]>::try_from(keys).ok()?;
                    let group =
                        child_of_kind(clause, "join_into_clause").map(|into| self.source.ident(into.named_child(0)));
                    let keys = [source, lambda(&ranges, None, outer), lambda(&[variable], None, inner)];
                    let result = extend(&mut ranges, group.unwrap_or(variable));
                    query = call(
                        query,
                        if group.is_some() { "GroupJoin" } else { "Join" },
                        at,
                        keys.into_iter().chain([result]),
                    );
                }
                "let_clause" => {
                    let variable = self.source.ident(clause.named_child(0));
                    let mut members = carry(&ranges);
                    members.push((variable.name, *self.operand(operands(clause).pop())));
                    query = call(query, "Select", at, [lambda(&ranges, None, Expr::Anonymous(members))]);
                    ranges.push(variable);
                }
                "order_by_clause" => {
                    let parts = children(clause);
                    for (index, ordering) in parts[1..].split(|part| part.kind() == ",").enumerate() {
                        let direction = if ordering.last()?.kind() == "descending" { "Descending" } else { "" };
                        let key = lambda(&ranges, None, self.expression(*ordering.first()?));
                        query = call(
                            query,
                            &format!("{}By{direction}", if index == 0 { "Order" } else { "Then" }),
                            at,
                            [key],
                        );
                    }
                }
                "where_clause" => query = call(query, "Where", at, each(&ranges)),
                "select_clause" => query = call(query, "Select", at, each(&ranges)),
                "group_clause" => query = call(query, "GroupBy", at, each(&ranges).into_iter().rev()),
                _ => ranges = vec![self.source.ident(Some(clause))],
            }
        }
        Some(query)
    }
}
