//! What stands for the receiver, each parameter and each type parameter in one inlined call.

use super::Callee;
use crate::decl::{MemberKind, Passing};
use crate::error::Error;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::effects::{Effects, is_closure, is_conditional_in, is_loop, is_written};
use crate::ide::edit::refactor::expression::{Expression, Precedence};
use crate::ide::edit::refactor::site::Site;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::unfit;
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

/// The type arguments of one call, by the type parameter that each is for.
#[derive(Default)]
pub struct TypeArguments(Vec<(Ty, Ty)>);

impl TypeArguments {
    /// The binder keeps none, so they are read off the types that the arguments and the result were given.
    pub fn of(site: &Site, call: Node) -> TypeArguments {
        let mut found = TypeArguments::default();
        let Some(method) = site.body.member(call) else { return found };
        let (signature, access) = (site.model.signature(method), call.part(Role::Callee));
        let name = if access.kind() == NodeKind::Member { access.part(Role::Name) } else { access };
        for (position, written) in name.children_of_kind(NodeKind::TypeArguments).flat_map(Node::children).enumerate() {
            found.0.push((Ty::MethodParameter(method, position), site.body.type_of(written)));
        }
        found.unify(site, &signature.ty, &site.body.type_of(call));
        for (argument, position) in site.arguments_of(call, method) {
            let given =
                site.body.conversion(argument.last()).map_or(site.body.type_of(argument.last()), |it| it.to.clone());
            if let Some((_, ty)) = position.and_then(|position| signature.parameters.get(position)) {
                found.unify(site, ty, &given);
            }
        }
        let own = site.unit.scope.ty.map(|id| site.model.self_type(id)).unwrap_or_default();
        let receiver = access.child(Role::Subject).map_or(own, |subject| site.body.type_of(subject));
        let pattern = match signature.parameters.first() {
            Some((_, first)) if site.passes_receiver(access, method) => first.clone(),
            _ => site.model.self_type(method.owner),
        };
        found.unify(site, &pattern, &receiver);
        found
    }

    fn unify(&mut self, site: &Site, pattern: &Ty, given: &Ty) {
        if pattern.is_type_parameter() {
            self.0.push((pattern.clone(), given.clone()));
            return;
        }
        let base = if pattern.id() == given.id() { None } else { site.types().instances(given, pattern).pop() };
        let given = base.as_ref().unwrap_or(given);
        if pattern.id() == given.id() {
            for (pattern, given) in pattern.parts().iter().zip(given.parts()) {
                self.unify(site, pattern, given);
            }
        }
    }

    /// By name, since the call and the body may be bound in different compilations.
    pub fn for_name(&self, site: &Site, name: &str) -> Option<&Ty> {
        self.0.iter().find(|(parameter, _)| site.model.show(parameter) == name).map(|(_, argument)| argument)
    }

    pub fn substitute(&self, ty: &Ty) -> Ty {
        ty.substitute(&|part| {
            self.0.iter().find(|(parameter, _)| parameter == part).map(|(_, argument)| argument.clone())
        })
    }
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
        if access.kind() == NodeKind::MemberBinding || Precedence::of(call) != Precedence::Primary {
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
                    Expression { code, precedence: Precedence::Unary, cast: None }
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
        // The locals of the body are not the caller's, whose places they may share by chance.
        let outward = |effects: Effects| Effects { reads: Vec::new(), writes: Vec::new(), ..effects };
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
                name.ancestors().any(|outer| is_conditional_in(outer, std::mem::replace(&mut inner, outer)))
            };
            let runs_once = matches!(uses[..], [only] if !is_conditional(only)) && !self.returns_early;
            // What runs between the argument and a use of it.
            let mut between = Effects::default();
            for &name in &uses {
                let is_repeated = name.ancestors().any(|it| is_loop(it) || is_closure(it));
                between.add(outward(if is_repeated {
                    callee.effects_of(body)
                } else {
                    callee.effects_before(name, body)
                }));
                between.acts |= name.ancestors().any(is_closure);
            }
            let last_use = uses.iter().map(|name| name.start()).max().unwrap_or(0);
            for other in
                later.iter().filter(|it| it.needs_variable || it.uses.iter().any(|name| name.start() < last_use))
            {
                between.add(other.effects.clone());
                if matches!(other.passing, Passing::Ref | Passing::Out) {
                    between.writes.extend(&other.effects.reads);
                }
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
