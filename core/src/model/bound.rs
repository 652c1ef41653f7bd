//! The bound tree: a unit's syntax tree, with what binding found out about each of its nodes.
//!
//! In `long size = Count + 1;`, the [`BoundBody`] knows that `Count` is a constant field, that the sum has the type
//! `int` and the value 4, and that it widens to `long`. A feature that needs a type, a symbol, a conversion or a value
//! asks here, and never works it out from the text.

use std::sync::{Arc, OnceLock};

use super::frontend::completing::InScope;
use super::index::DocumentId;
use super::tree::{Limit, Node, NodeId, NodeKind, Role, Tree};
use super::{Constant, Constraints, Diagnostic, MemberId, Model, Owner, Target, Ty, Use, UseKind};
use crate::base::HashMap;

/// How much binding keeps. The uses are the same either way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// What a search needs: the uses without their types, and the constants that decide what is reachable.
    Uses,
    Everything,
}

#[derive(Clone)]
pub struct BoundExpression {
    pub node: NodeId,
    /// Before any conversion. A lambda, `new()` and the like have the type that they were given.
    pub ty: Ty,
    pub constant: Option<Constant>,
}

/// How an expression becomes the type that its place asks for.
#[derive(Clone)]
pub struct Conversion {
    pub node: NodeId,
    pub kind: ConversionKind,
    pub to: Ty,
}

/// C# specification 10.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConversionKind {
    Identity,
    /// A number widens, or a constant narrows.
    Numeric,
    Nullable,
    Reference,
    Boxing,
    /// A lambda or a method group becomes a delegate or an expression tree.
    Function,
    /// The expression takes its type from its place, as `null`, `default`, `new()` and `[a, b]` do.
    TargetTyped,
    UserDefined(MemberId),
    /// Any other that is implicit: of tuples, spans, pointers, `dynamic` and interpolated strings.
    Other,
    /// It takes a cast, and has one.
    Explicit,
    /// A type that we cannot see leaves it open.
    Unknown,
    None,
}

/// What a binder finds, in the order that it finds it. A lambda's body is bound on trial for each overload, so findings
/// can be set aside and added later.
#[derive(Clone, Default)]
pub struct Findings {
    pub uses: Vec<Use>,
    pub expressions: Vec<BoundExpression>,
    pub conversions: Vec<Conversion>,
    pub diagnostics: Vec<Diagnostic>,
}

/// How far [`Findings`] had come.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    uses: usize,
    expressions: usize,
    conversions: usize,
    diagnostics: usize,
}

impl Findings {
    /// For about as many as such a tree gives, since growing would copy them several times over.
    pub fn with_room_for(tree: &Tree, detail: Detail) -> Findings {
        let typed = if detail == Detail::Everything { tree.size() } else { 0 };
        Findings {
            uses: Vec::with_capacity(tree.size() / 4),
            expressions: Vec::with_capacity(typed / 3),
            conversions: Vec::with_capacity(typed / 8),
            diagnostics: Vec::new(),
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            uses: self.uses.len(),
            expressions: self.expressions.len(),
            conversions: self.conversions.len(),
            diagnostics: self.diagnostics.len(),
        }
    }

    /// Takes back all that was found since.
    pub fn take_since(&mut self, checkpoint: Checkpoint) -> Findings {
        Findings {
            uses: self.uses.split_off(checkpoint.uses),
            expressions: self.expressions.split_off(checkpoint.expressions),
            conversions: self.conversions.split_off(checkpoint.conversions),
            diagnostics: self.diagnostics.split_off(checkpoint.diagnostics),
        }
    }

    pub fn add(&mut self, other: &Findings) {
        self.uses.extend_from_slice(&other.uses);
        self.expressions.extend_from_slice(&other.expressions);
        self.conversions.extend_from_slice(&other.conversions);
        self.diagnostics.extend_from_slice(&other.diagnostics);
    }
}

pub struct BoundBody<'a> {
    pub model: &'a Model,
    pub document: DocumentId,
    pub owner: Owner,
    pub tree: Arc<Tree<'a>>,
    /// Sorted by position. A name that could be one of several symbols has a use for each.
    pub uses: Vec<Use>,
    /// Empty if the tree has errors or a limit was exceeded, since what was left out might explain them.
    pub diagnostics: Vec<Diagnostic>,
    pub exceeded: Option<Limit>,
    /// Of the type parameters of its local functions, by where each is declared.
    pub local_constraints: HashMap<u32, Constraints>,
    /// Only where a unit has the placeholder of a cursor.
    pub in_scope: Option<InScope>,
    expressions: Vec<BoundExpression>,
    conversions: Vec<Conversion>,
    /// By node. Rules ask about each node many times, and a search seldom about any, so it is made on demand.
    places: OnceLock<Vec<Places>>,
}

/// Where the lists of a [`BoundBody`] have something on one node. An index past a list's end stands for nothing.
#[derive(Clone, Copy)]
struct Places {
    expression: u32,
    conversion: u32,
    /// The first use that is not before the node.
    first_use: u32,
}

impl<'a> BoundBody<'a> {
    pub fn new(model: &'a Model, document: DocumentId, owner: Owner, tree: Arc<Tree<'a>>, found: Findings) -> Self {
        let Findings { mut uses, expressions, conversions, mut diagnostics } = found;
        uses.sort_by_key(|found| found.at);
        uses.dedup_by(|a, b| a.at == b.at && a.target == b.target);
        if tree.has_errors() {
            diagnostics.clear();
            for found in &mut uses {
                found.is_proved &= !tree.unreadable.iter().any(|span| span.start <= found.at && found.at < span.end);
            }
        }
        let local_constraints = HashMap::default();
        let exceeded = tree.exceeded;
        BoundBody {
            model,
            document,
            owner,
            exceeded,
            tree,
            uses,
            diagnostics,
            local_constraints,
            in_scope: None,
            expressions,
            conversions,
            places: OnceLock::new(),
        }
    }

    fn places_of(&self, node: Node) -> Option<&Places> {
        self.places.get_or_init(|| self.all_places()).get(node.id().index())
    }

    fn all_places(&self) -> Vec<Places> {
        let mut places = vec![Places { expression: u32::MAX, conversion: u32::MAX, first_use: 0 }; self.tree.size()];
        // Of two findings on one node, the later one holds.
        for (index, expression) in (0..).zip(&self.expressions) {
            if let Some(place) = places.get_mut(expression.node.index()) {
                place.expression = index;
            }
        }
        for (index, conversion) in (0..).zip(&self.conversions) {
            if let Some(place) = places.get_mut(conversion.node.index()) {
                place.conversion = index;
            }
        }
        let mut first_use = 0;
        for node in self.tree.root().descendants() {
            while self.uses.get(first_use).is_some_and(|found| found.at < node.start()) {
                first_use += 1;
            }
            // The holes of an interpolated string come after marks that stand at its end.
            if first_use > 0 && self.uses[first_use - 1].at >= node.start() {
                first_use = self.uses.partition_point(|found| found.at < node.start());
            }
            places[node.id().index()].first_use = first_use as u32;
        }
        places
    }

    fn expression(&self, node: Node) -> Option<&BoundExpression> {
        self.expressions.get(self.places_of(node.unwrapped())?.expression as usize)
    }

    /// Whether the binder took the node for an expression or a type, and gave it a type, be that known or not.
    pub fn is_typed(&self, node: Node) -> bool {
        self.expression(node).is_some()
    }

    /// Of an expression, of a type as written, or of the variable that a name declares.
    pub fn type_of(&self, node: Node) -> Ty {
        if let Some(expression) = self.expression(node) {
            return expression.ty.clone();
        }
        self.uses_of(node).find_map(|found| found.ty.as_deref()).cloned().unwrap_or_default()
    }

    /// `None` if it is no constant expression.
    pub fn constant(&self, node: Node) -> Option<&Constant> {
        self.expression(node)?.constant.as_ref()
    }

    /// `None` if its place asks for no type, or for one that is unknown.
    pub fn conversion(&self, node: Node) -> Option<&Conversion> {
        self.conversions.get(self.places_of(node.unwrapped())?.conversion as usize)
    }

    pub fn uses_at(&self, at: u32) -> &[Use] {
        self.uses_from(self.uses.partition_point(|found| found.at < at), at)
    }

    fn uses_from(&self, first: usize, at: u32) -> &[Use] {
        let from_there = self.uses.get(first..).unwrap_or_default();
        &from_there[..from_there.iter().take_while(|found| found.at == at).count()]
    }

    /// What an expression refers to, or may refer to: its last name, its callee, its operator or its indexer.
    pub fn uses_of(&self, node: Node) -> impl Iterator<Item = &Use> {
        let anchor = anchor(node);
        let uses_at = |anchor: Node| Some(self.uses_from(self.places_of(anchor)?.first_use as usize, anchor.start()));
        let here = anchor.and_then(uses_at).unwrap_or_default();
        // A conversion or an `Add` may stand at the same place, with no name of its own there.
        let is_operator = anchor.is_some_and(|anchor| anchor.kind() == NodeKind::Token && anchor.name() != "new");
        here.iter().filter(move |found| match found.kind {
            UseKind::Implicit => is_operator && !found.name.is_empty(),
            _ => !is_operator,
        })
    }

    /// The member that an expression is proved to call, construct, read or write.
    pub fn member(&self, node: Node) -> Option<MemberId> {
        let mut members = self.uses_of(node).filter(|found| found.is_proved).filter_map(|found| found.target.member());
        // `list[^1]` reads the length before it calls the indexer.
        if node.kind() == NodeKind::Element { members.last() } else { members.next() }
    }

    /// The members that it may stand for. There are several where a missing type leaves the overload open.
    pub fn candidates(&self, node: Node) -> Vec<MemberId> {
        self.uses_of(node).filter_map(|found| found.target.member()).collect()
    }

    /// Where the local or the parameter that a name stands for is declared.
    pub fn local(&self, node: Node) -> Option<u32> {
        self.uses_of(node).find_map(|found| if let Target::Local(at) = found.target { Some(at) } else { None })
    }

    /// The member that this is the body of.
    pub fn own_member(&self) -> Option<MemberId> {
        if let Owner::Member(member) = self.owner { Some(member) } else { None }
    }
}

/// The token at which the uses of an expression stand.
fn anchor(mut node: Node) -> Option<Node> {
    use NodeKind::*;
    loop {
        node = match node.kind() {
            Identifier | GenericName => return Some(node),
            _ if node.is_wrapper() => node.first(),
            Member | MemberBinding | AliasQualified | Attribute => node.child(Role::Name)?,
            Call => node.child(Role::Callee)?,
            New => match node.child(Role::Type) {
                Some(ty) => ty,
                None => return node.token("new"),
            },
            IfNotNull | Argument => node.last(),
            Binary | Prefix | Postfix | Assignment => return node.operator_token(),
            Element => return node.child(Role::Arguments).unwrap_or(node).token("["),
            _ => return None,
        };
    }
}
