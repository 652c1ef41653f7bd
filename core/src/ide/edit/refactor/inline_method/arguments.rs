//! What stands for the receiver and each parameter in one inlined call.

use super::Callee;
use super::type_arguments::TypeArguments;
use crate::decl::{MemberKind, Passing};
use crate::error::Error;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::effects::{Effects, is_closure, is_conditional_in, is_loop, is_written};
use crate::ide::edit::refactor::expression::Expression;
use crate::ide::edit::refactor::site::Site;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::unfit;
use crate::ide::precedence::Precedence;
use crate::lang::csharp::syntax::ast::Function;
use crate::lang::csharp::{Nullability, is_initialized_member};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Symbol, Target, Ty};

/// The receiver or a parameter, with what the call gives it.
pub struct Binding<'s, 'a> {
    pub name: String,
    /// Where the parameter's name is declared. `None` for the receiver.
    pub declared: Option<u32>,
    pub ty: Snippet<'a>,
    pub value: Expression<'a>,
    pub effects: Effects,
    /// The names in the body that stand for it. For the receiver, these include the members that imply `this`.
    pub uses: Vec<Node<'s>>,
    pub passing: Passing,
    /// A variable that the argument declares, as `out var x` does.
    pub declares: Option<Snippet<'a>>,
    pub needs_variable: bool,
}

impl<'s, 'a> Callee<'s, 'a> {
    /// Whether a simple name is short for `this.name`.
    fn implies_this(&self, name: Node) -> bool {
        let (body, model) = (&self.site.body, self.site.model);
        let is_simple = matches!(name.kind(), NodeKind::Identifier | NodeKind::GenericName)
            && name.role() != Role::Name
            && name.parent().is_some_and(|parent| parent.kind() != NodeKind::GenericName)
            && !is_initialized_member(name);
        let is_of_instance = |target| match target {
            Target::Symbol(Symbol::Member(id)) => {
                !model.is_static(id) && model.member_kind(id) != MemberKind::Constructor
            }
            _ => false,
        };
        is_simple && body.uses_of(name).any(|found| is_of_instance(found.target))
    }

    /// In the order in which the call runs them. `types` has the edits that give the body its type arguments.
    pub(super) fn bind(
        &self,
        draft: &Draft<'a>,
        types: &Draft<'a>,
        site: &Site<'a>,
        call: Node,
    ) -> Result<Vec<Binding<'s, 'a>>, Error> {
        let place = site.place(call.start());
        let method = site.body.member(call).ok_or_else(|| unfit(format!("the call at {place} is not proved")))?;
        let access = call.part(Role::Callee);
        if access.kind() == NodeKind::MemberBinding || Precedence::of(call) != Precedence::PRIMARY {
            return Err(unfit(format!("the call at {place} follows a `?.`")));
        }
        let mut bindings = Vec::new();
        let is_extended = site.passes_receiver(access, method);
        let receiver = access
            .child(Role::Subject)
            .filter(|it| !site.is_type(*it) && !matches!(it.kind(), NodeKind::This | NodeKind::Base));
        if let Some(receiver) = receiver.filter(|_| !is_extended) {
            bindings.push(self.bind_receiver(draft, site, receiver)?);
        }
        let mut given =
            Vec::from_iter(site.arguments_of(call, method).into_iter().map(|(node, position)| (node.last(), position)));
        if is_extended {
            given.insert(0, (access.part(Role::Subject), Some(0)));
        }
        let type_arguments = TypeArguments::of(site, call);
        let nodes = Vec::from_iter(Function(self.site.declaration()).parameter_nodes());
        let mut order = Vec::from_iter(0..nodes.len());
        order.sort_by_cached_key(|&position| given.iter().position(|it| it.1 == Some(position)).unwrap_or(usize::MAX));
        for position in order {
            let (node, parameter) = (nodes[position], &self.site.model.member_decl(self.id).parameters[position]);
            let ty = type_arguments.substitute(&site.model.signature(method).parameters[position].1);
            let written = types.copy(self.site.document, node.part(Role::Type).span());
            let values = Vec::from_iter(given.iter().filter(|it| it.1 == Some(position)).map(|it| it.0));
            let is_whole = |value: &Node| {
                site.body.conversion(*value).is_none_or(|it| it.to == ty)
                    && site.body.type_of(*value) != *ty.parts().first().unwrap_or(&Ty::Unknown)
            };
            let mut declares = None;
            let value = match (&values[..], node.initial_value()) {
                ([declared], _) if declared.kind() == NodeKind::Declaration || declared.text() == "_" => {
                    let name = if declared.text().ends_with(" _") || declared.text() == "_" {
                        None
                    } else {
                        declared.child(Role::Name)
                    };
                    let Some(name) = name else {
                        return Err(unfit(format!("the call at {place} discards an out argument")));
                    };
                    let name = Snippet::of(site.document, name.span());
                    declares = Some(snippet![written, " ", name, ";"]);
                    Expression::primary(name)
                }
                ([only], _) if !parameter.is_params || is_whole(only) => {
                    let mut value = Expression::given_as(draft, site, *only, &ty, written.clone());
                    // The binder records no conversion for the receiver of an extension.
                    if is_extended && position == 0 && site.body.type_of(*only) != ty {
                        value.cast = Some((ty.clone(), written.clone()));
                    }
                    value
                }
                ([], Some(_)) if node.text().contains("[Caller") => {
                    return Err(unfit(format!("the compiler fills in an argument at {place}")));
                }
                ([], Some(default)) => Expression::given_as(types, self.site, default, &ty, written.clone()),
                (elements, _) => {
                    let elements =
                        Vec::from_iter(elements.iter().map(|element| draft.copy(site.document, element.span())));
                    let code = snippet!["new ", written, " { ", Snippet::join(&elements, ", "), " }"];
                    Expression { code, precedence: Precedence::UNARY, cast: None }
                }
            };
            let mut effects =
                Effects { creates: parameter.is_params && !values.first().is_some_and(is_whole), ..Effects::default() };
            for &value in &values {
                effects.add(site.effects_of(value));
            }
            let uses = Vec::from_iter(self.site.names_of(parameter.at));
            let (name, declared, passing) =
                (node.part(Role::Name).text().to_owned(), Some(parameter.at), parameter.passing);
            bindings.push(Binding {
                name,
                declared,
                ty: written,
                value,
                effects,
                uses,
                passing,
                declares,
                needs_variable: false,
            });
        }
        self.choose_variables(&mut bindings);
        if let Some(binding) =
            bindings.iter().find(|it| it.needs_variable && matches!(it.passing, Passing::Ref | Passing::Out))
        {
            return Err(unfit(format!(
                "the call at {place} passes {} by reference, and not as a plain variable",
                binding.name
            )));
        }
        Ok(bindings)
    }

    fn bind_receiver(&self, draft: &Draft<'a>, site: &Site<'a>, receiver: Node) -> Result<Binding<'s, 'a>, Error> {
        let place = site.place(receiver.start());
        let is_of_instance = |node: Node| {
            let is_primary = |at| !self.site.unit.span.holds(at);
            node.kind() == NodeKind::Base
                || node.kind() == NodeKind::Identifier && self.site.body.local(node).is_some_and(is_primary)
        };
        if self.nodes().any(is_of_instance) {
            return Err(unfit(format!("it uses base or a parameter of its type, which {place} cannot reach")));
        }
        let uses = Vec::from_iter(self.nodes().filter(|&it| it.kind() == NodeKind::This || self.implies_this(it)));
        let ty = site.body.type_of(receiver);
        // A struct is changed in place, so it must not be copied.
        let passing = if site.may_change_struct(receiver) && receiver.kind() != NodeKind::Call {
            Passing::Ref
        } else {
            Passing::Value
        };
        let written = site.speller().spell(&ty, &Nullability::default()).unwrap_or(snippet!["var"]);
        let (value, effects) = (Expression::of(draft, site, receiver), site.effects_of(receiver));
        let name = "self".to_owned();
        Ok(Binding {
            name,
            declared: None,
            ty: written,
            value,
            effects,
            uses,
            passing,
            declares: None,
            needs_variable: false,
        })
    }

    fn choose_variables(&self, bindings: &mut [Binding<'s, 'a>]) {
        let callee = self.site;
        let body = self.nodes().next().unwrap_or(callee.root());
        let by_reference = bindings.iter().filter(|it| matches!(it.passing, Passing::Ref | Passing::Out));
        let changed_locals = Vec::from_iter(by_reference.flat_map(|it| it.effects.reads.clone()));
        for index in (0..bindings.len()).rev() {
            let (earlier, later) = bindings.split_at_mut(index + 1);
            let binding = &mut earlier[index];
            let uses = Vec::from_iter(binding.uses.iter().copied().filter(|&it| !callee.is_in_nameof(it)));
            if matches!(binding.passing, Passing::Ref | Passing::Out) {
                let is_plain = !binding.value.code.text().contains(['(', '[']);
                binding.needs_variable = !is_plain;
                continue;
            }
            let is_changed =
                binding.declared.is_some() && uses.iter().any(|&it| is_written(it) || callee.may_change_struct(it));
            let is_conditional = |name: Node| {
                let mut inner = name;
                name.ancestors()
                    .any(|outer| is_conditional_in(&callee.body, outer, std::mem::replace(&mut inner, outer)))
            };
            let runs_once = matches!(uses[..], [only] if !is_conditional(only)) && !self.returns_early;
            // What runs between the argument and a use of it.
            let mut between = Effects { writes: changed_locals.clone(), ..Effects::default() };
            for &name in &uses {
                let is_repeated = name.ancestors().any(|it| is_loop(it) || is_closure(it));
                let earlier = if is_repeated { callee.effects_of(body) } else { callee.effects_before(name, body) };
                between.add(earlier.without_locals());
                between.acts |= name.ancestors().any(is_closure);
            }
            let last_use = uses.iter().map(|name| name.start()).max().unwrap_or(0);
            for other in
                later.iter().filter(|it| it.needs_variable || it.uses.iter().any(|name| name.start() < last_use))
            {
                between.add(other.effects.clone());
            }
            let is_captured_variable =
                !binding.effects.reads.is_empty() && uses.iter().any(|name| name.ancestors().any(is_closure));
            let is_cheap =
                binding.effects.is_repeatable() && (uses.len() < 2 || !binding.value.code.text().contains(['(', ' ']));
            binding.needs_variable = is_changed
                || !(is_cheap || runs_once)
                || binding.effects.conflicts_with(&between)
                || is_captured_variable;
        }
    }
}
