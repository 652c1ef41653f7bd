//! The rules of the language that binding does not need, read from the bound tree.
//!
//! The binder reports what keeps it from finding a meaning: an unknown name, a call that no overload takes. All else that
//! the compiler rejects is here, under its ids, in files named for the parts of the specification.
//!
//! A rule is silent where a type is missing. So that silence is not taken for approval, `doubts.rs` then names all that
//! was not judged, and a verdict is clean only if there is none.

mod bodies;
mod context;
mod declarations;
mod doubts;
mod nullable;
mod rarities;
mod target;
mod versions;
mod warnings;
mod written_types;

pub use self::context::{function_around, is_initialized_member, is_iterator, own_nodes};
pub use self::nullable::{Annotation, Contexts as NullableContexts, NullFacts, Nullability};
pub use self::warnings::FieldUses;

use std::cell::OnceCell;

use self::bodies::{JumpTargets, Pauses};
use crate::base::{HashMap, HashSet, Span};
use crate::lang::csharp::bind::Binder;
use crate::lang::csharp::syntax::ast;
use crate::model::index::Settings;
use crate::model::tree::{Node, NodeId, NodeKind};
use crate::model::{Bindings, BoundBody, Diagnostic, Model, Owner, Scope, Ty, Unit, UseKind};

/// A doubt: the generator may refuse to give one.
pub const GENERATED_BODY: &str = "a partial member whose body is generated";

/// The longest piece of code that a message quotes.
const QUOTED_CHARACTERS: usize = 60;

#[derive(Default)]
pub struct Judged {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Settings and pragmas treat these as they do warnings.
    pub suppressible_errors: Vec<Diagnostic>,
    /// Each place that no rule could judge, and what stands there.
    pub doubts: Vec<(u32, &'static str)>,
}

/// With the binder's own errors. The body's tree must have been read whole.
pub fn judge<'a>(
    body: &'a BoundBody<'a>,
    unit: &Unit,
    bindings: &'a Bindings,
    field_uses: &FieldUses,
    wants_warnings: bool,
) -> Judged {
    let mut rules = Rules::new(body, unit.scope, bindings);
    let root = body.tree.root();
    if ast::declaration(root).is_some_and(|it| it.has_token("union")) {
        rules.doubt(root, "a union, which is in preview");
        return rules.found;
    }
    rules.found.errors.clone_from(&body.diagnostics);
    if let Some(declaration) = ast::declaration(root).filter(|_| body.owner != Owner::Statements) {
        rules.declaration(declaration);
    }
    let mut unbound = Span::default();
    for node in root.descendants().filter(|node| node.kind() != NodeKind::Token) {
        // Such as the `with(...)` of a later version of the language. Its collection is a doubt.
        if node.kind() == NodeKind::Other && context::parent_kind(node) == NodeKind::Collection {
            unbound = node.span();
        }
        if unbound.holds(node.start()) {
            continue;
        }
        rules.written_type(node);
        rules.in_body(node);
        rules.conversion(node);
        rules.version(node);
        rules.target_support(node);
    }
    rules.scopes();
    rules.flow();
    rules.obsolete_uses();
    if wants_warnings {
        rules.warnings(unit, field_uses);
        nullable::analyze(&mut rules);
    }
    rules.doubts();
    rules.found
}

/// What the `return` statements of a function give: for an async one, the result of its task.
pub fn result_of<'a>(body: &'a BoundBody<'a>, unit: &Unit, bindings: &'a Bindings, function: Node<'a>) -> Ty {
    Rules::new(body, unit.scope, bindings).result_of(function)
}

struct Rules<'a> {
    model: &'a Model,
    body: &'a BoundBody<'a>,
    bindings: &'a Bindings,
    scope: Scope,
    settings: Settings,
    language_version: u8,
    /// Answers what the language says of types.
    types: Binder<'a>,
    /// The name of each local, parameter and local function, by where it is declared.
    declared: HashMap<u32, Node<'a>>,
    /// How far each local that holds a reference may escape, once that has been asked.
    escapes: HashMap<(u32, bool), u32>,
    /// How many initializers the question about one of them has led through.
    escape_links: usize,
    /// Where the switches start whose cases match every value.
    exhaustive: HashSet<u32>,
    /// The functions that yield.
    iterators: OnceCell<HashSet<NodeId>>,
    jump_targets: OnceCell<JumpTargets<'a>>,
    /// By function.
    pauses: HashMap<NodeId, Pauses<'a>>,
    /// Where the locals are declared that a function or a query captures.
    captured: OnceCell<HashSet<u32>>,
    found: Judged,
}

impl<'a> Rules<'a> {
    fn new(body: &'a BoundBody<'a>, scope: Scope, bindings: &'a Bindings) -> Rules<'a> {
        let assembly = body.model.index.assembly(body.model.assembly_of(scope));
        let is_declared = |node: &Node| {
            node.kind() == NodeKind::Identifier
                && body.uses_at(node.start()).iter().any(|it| it.kind == UseKind::Declaration)
        };
        Rules {
            model: body.model,
            body,
            bindings,
            scope,
            settings: assembly.settings,
            language_version: assembly.language_version,
            types: Binder::for_questions(body, scope),
            declared: body.tree.root().descendants().filter(is_declared).map(|name| (name.start(), name)).collect(),
            escapes: HashMap::default(),
            escape_links: 0,
            exhaustive: HashSet::default(),
            iterators: OnceCell::new(),
            jump_targets: OnceCell::new(),
            pauses: HashMap::default(),
            captured: OnceCell::new(),
            found: Judged::default(),
        }
    }

    /// `{}` in the message stands for the node's text.
    fn error(&mut self, node: Node, id: &'static str, message: &str) {
        self.found.errors.push(diagnostic(node, id, message));
    }

    fn error_at(&mut self, at: u32, id: &'static str, message: &str) {
        self.found.errors.push(Diagnostic::new(at, id, message.to_owned()));
    }

    /// For one that holds only if the type has no more members and bases than we see.
    fn error_about(&mut self, node: Node, id: &'static str, message: &str, ty: &Ty) {
        let message = message.replace("{type}", &self.model.show(ty));
        self.found.errors.push(diagnostic(node, id, &message).resting_on([ty.clone()]));
    }

    /// For one that an extension member or a build file of a missing package could explain.
    fn error_unless_extended(&mut self, node: Node, id: &'static str, message: &str, ty: &Ty) {
        self.error_about(node, id, message, ty);
        if let Some(last) = self.found.errors.last_mut() {
            last.needs_all_names = true;
        }
    }

    fn warn(&mut self, node: Node, id: &'static str, message: &str) {
        self.found.warnings.push(diagnostic(node, id, message));
    }

    fn doubt(&mut self, node: Node, construct: &'static str) {
        self.found.doubts.push((node.start(), construct));
    }
}

fn diagnostic(node: Node, id: &'static str, message: &str) -> Diagnostic {
    let first_line = node.text().lines().next().unwrap_or("");
    let mut quoted: String = first_line.chars().take(QUOTED_CHARACTERS).collect();
    if quoted.len() < node.text().len() {
        quoted += "...";
    }
    Diagnostic::new(node.start(), id, message.replace("{}", &quoted))
}
