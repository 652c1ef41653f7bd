//! Variables that are read, or handed back through `out`, before they are definitely assigned (C# specification 9.4).

use std::cell::LazyCell;

use crate::base::{HashMap, HashSet, Span, SpanIndex, interrupt};
use crate::decl::{MemberKind, Modifiers, Passing, TypeKind};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{VariableKind, function_around};
use crate::model::Ty;
use crate::model::flow::{Access, Demand, FlowGraph, JumpSteps, StepId, Variable};
use crate::model::tree::NodeKind::{
    Arrow, Block, Declarator, ExpressionStatement, LocalFunction, Member, MemberDeclaration,
};
use crate::model::tree::{Node, Role};

/// What a variable needs before it is read.
#[derive(PartialEq)]
enum Assigning {
    Needed,
    /// A struct with no fields is assigned from the start.
    Needless,
    Unknown,
}

/// A place that needs a variable's value, and the error if it has none.
struct Need {
    demand: Demand,
    at: u32,
    id: &'static str,
    reason: Reason,
}

#[derive(Clone, Copy, PartialEq)]
enum Reason {
    Read,
    Return,
    End,
}

impl Reason {
    fn fault(self) -> &'static str {
        match self {
            Reason::Read => "is read before it is surely assigned",
            Reason::Return => "must be assigned before this returns",
            Reason::End => "must be assigned before the function ends",
        }
    }
}

/// A graph, with its parts arranged for asking about one variable after another.
struct Paths<'g> {
    graph: &'g FlowGraph,
    /// The last steps of the copies of each statement.
    ends: &'g HashMap<Span, Vec<StepId>>,
    /// By their destinations.
    jumps: HashMap<Option<Span>, Vec<&'g JumpSteps>>,
    local_functions: SpanIndex,
}

impl<'a> Rules<'a> {
    pub(super) fn definite_assignment(&mut self, graph: &FlowGraph, ends: &HashMap<Span, Vec<StepId>>) {
        let local_functions = SpanIndex::new(graph.local_functions.iter().copied());
        let mut paths = Paths { graph, ends, jumps: HashMap::default(), local_functions };
        for jump in &graph.jumps {
            paths.jumps.entry(jump.destination).or_default().push(jump);
        }
        let mut needs = Vec::new();
        for (index, variable) in graph.variables.iter().enumerate() {
            interrupt::check();
            if let Some(declaration) = self.declaration_of_variable(variable) {
                self.add_needs(&paths, index, declaration, &mut needs);
            }
        }
        let unmet = graph.unmet(&Vec::from_iter(needs.iter().map(|need| need.demand)));
        needs.retain(|need| unmet.contains(&need.demand));
        // Only the first read of a variable is reported, and a function's end only once.
        needs.dedup_by(|a, b| {
            (a.demand.variable, a.reason) == (b.demand.variable, b.reason) && a.reason != Reason::Return
        });
        if !needs.is_empty() {
            self.report_unassigned(&paths, &needs);
        }
    }

    fn declaration_of_variable(&self, variable: &Variable) -> Option<Node<'a>> {
        self.declared.get(&variable.declared_at?).copied()
    }

    fn add_needs(&self, paths: &Paths, index: usize, declaration: Node<'a>, needs: &mut Vec<Need>) {
        let graph = paths.graph;
        let variable = &graph.variables[index];
        let kind = self.variable_kind(declaration);
        let is_out = kind == Some(VariableKind::Parameter(Passing::Out));
        let parent = declaration.parent().unwrap_or(declaration);
        // Most are assigned where they are declared, and only a jump or a function could come between.
        let is_plain = parent.kind() == Declarator
            && parent.initial_value().is_some()
            && !variable.is_captured
            && variable.touches.first().is_some_and(|it| it.at == declaration.start())
            && graph.jumps.is_empty();
        let is_given = matches!(kind, Some(VariableKind::Parameter(_) | VariableKind::Range | VariableKind::Constant));
        if is_plain || is_given && !is_out {
            return;
        }
        let mut add =
            |step, at, id, reason| needs.push(Need { demand: Demand { variable: index, step }, at, id, reason });
        for touch in variable.touches.iter().filter(|it| it.access == Access::Read) {
            let outermost = std::iter::successors(touch.call, |&call| graph.calls[call].outer).last();
            let at = outermost.map_or(touch.at, |call| graph.calls[call].at);
            // A local function is walked once on its own too, and there all that it captures counts as assigned.
            let around = paths.local_functions.holding(at);
            if around.into_iter().all(|function| graph.local_functions[function].holds(declaration.start())) {
                add(touch.step, at, if is_out { "CS0269" } else { "CS0165" }, Reason::Read);
            }
        }
        if !is_out {
            return;
        }
        let function = function_around(declaration);
        let owner = (function.kind() != MemberDeclaration).then(|| function.span());
        for jump in paths.jumps.get(&owner).into_iter().flatten().filter(|it| function.span().holds(it.span.start)) {
            add(jump.last, jump.span.start, "CS0177", Reason::Return);
        }
        if let Some(body) = function.child_of_kind(Block).or(function.child_of_kind(Arrow))
            && !self.is_iterator(function)
        {
            for &end in paths.ends.get(&body.span()).into_iter().flatten() {
                add(end, function.child(Role::Name).unwrap_or(function).start(), "CS0177", Reason::End);
            }
        }
    }

    fn report_unassigned(&mut self, paths: &Paths, unmet: &[Need]) {
        let graph = paths.graph;
        // What a recursion that never ends assigns is not worked out.
        let calls_within = graph.calls.iter().any(|call| !paths.local_functions.holding(call.at).is_empty());
        let always_calls = calls_within && self.always_calls_local_function();
        let body = self.body;
        let field_reads = LazyCell::new(|| {
            let is_field =
                |it: &Node| body.member(*it).is_some_and(|id| body.model.member_kind(id) == MemberKind::Field);
            let accesses = body.tree.root().descendants().filter(|it| it.kind() == Member);
            HashSet::from_iter(accesses.filter(is_field).map(Node::start))
        });
        for faults in unmet.chunk_by(|a, b| a.demand.variable == b.demand.variable) {
            let variable = &graph.variables[faults[0].demand.variable];
            let Some(declaration) = self.declaration_of_variable(variable) else { continue };
            let is_assigned_in_parts = variable.touches.iter().any(|it| it.access == Access::PartialWrite);
            let may_recurse = always_calls || calls_within && variable.is_captured;
            match self.assigning(&variable.ty, 0) {
                Assigning::Needless => {}
                Assigning::Needed if !is_assigned_in_parts && !may_recurse => {
                    for &Need { at, id, reason, .. } in faults {
                        let reads_field = self.types.is_value_type(&variable.ty) && field_reads.contains(&at);
                        let message = format!("{} {}", variable.name, reason.fault());
                        self.error_at(at, if reads_field { "CS0170" } else { id }, &message);
                    }
                }
                _ => self.doubt(declaration, "a struct that is assigned in parts, or whose fields are hidden"),
            }
        }
    }

    fn assigning(&self, ty: &Ty, depth: usize) -> Assigning {
        let model = self.model;
        let fields: Vec<Ty> = match ty {
            _ if ty.is_opaque() || depth > 8 => return Assigning::Unknown,
            Ty::Tuple(elements, _) => elements.to_vec(),
            Ty::Named(id, _) if self.types.is_value_type(ty) && self.types.constant_type(ty).is_none() => {
                let entry = model.index.ty(*id);
                if entry.in_library.is_some() {
                    // The compiler ignores the hidden references in a struct of an assembly, and we do not see its fields.
                    let holds_numbers =
                        ["Nullable", "DateTime", "DateTimeOffset", "TimeSpan", "Guid", "Span", "ReadOnlySpan"]
                            .contains(&entry.name.as_str());
                    return if holds_numbers { Assigning::Needed } else { Assigning::Unknown };
                }
                let has_buffer = self.stored_members(*id).any(|it| model.modifiers(it).contains(Modifiers::FIXED));
                if has_buffer
                    || entry.modifiers.contains(Modifiers::PARTIAL)
                    || model.type_decl(*id).parameters.is_some() && entry.kind == TypeKind::Struct
                {
                    return Assigning::Unknown;
                }
                self.stored_members(*id).map(|field| model.signature(field).ty.seen_through(ty)).collect()
            }
            _ => return Assigning::Needed,
        };
        let all = Vec::from_iter(fields.iter().map(|field| self.assigning(field, depth + 1)));
        [Assigning::Needed, Assigning::Unknown].into_iter().find(|it| all.contains(it)).unwrap_or(Assigning::Needless)
    }

    /// Whether some local function calls one under no condition.
    fn always_calls_local_function(&self) -> bool {
        let functions = self.body.tree.root().descendants().filter(|it| it.kind() == LocalFunction);
        let mut statements = functions.filter_map(|it| it.child_of_kind(Block)).flat_map(Node::children);
        statements.any(|it| {
            it.kind() == ExpressionStatement
                && self.variable_kind(it.first().part(Role::Callee)) == Some(VariableKind::Function)
        })
    }
}
