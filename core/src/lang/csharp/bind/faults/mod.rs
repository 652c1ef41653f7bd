//! The errors that binding proves, provided that nothing is hidden from it. Whoever reports one judges that proviso.

mod calls;
mod declarations;
mod values;

use super::Binder;
use super::lookup::{Found, Wanted};
use super::value::Receiver;
use crate::base::Name;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::{Meaning, Symbol, Target, Ty, Use, UseKind};

#[derive(Clone)]
pub struct Fault {
    pub at: u32,
    /// Roslyn's.
    pub id: &'static str,
    pub message: String,
    /// It holds only if these have no members or bases but those that we see.
    pub rests_on: Vec<Ty>,
    /// A type or an extension member that we cannot see would explain it.
    pub needs_all_names: bool,
    pub missing: Option<Missing>,
}

/// A name that was not found, for suggestions.
#[derive(Clone)]
pub enum Missing {
    Type(Name, usize),
    /// With the names in scope.
    Simple(Name, Vec<Name>),
    Member(Name, Ty),
}

impl Fault {
    fn new(at: u32, id: &'static str, message: String) -> Fault {
        Fault { at, id, message, rests_on: Vec::new(), needs_all_names: false, missing: None }
    }

    fn resting_on(self, types: impl IntoIterator<Item = Ty>) -> Fault {
        Fault { rests_on: types.into_iter().collect(), ..self }
    }
}

impl Binder<'_> {
    pub(super) fn is_checking(&self) -> bool {
        self.faults.is_some() && !self.ignores_access
    }

    /// It is noted among the uses, so that it is dropped with a lambda's losing trial.
    fn fault(&mut self, fault: Fault) {
        if let Some(faults) = self.faults.as_mut().filter(|_| fault.at != Ident::NONE.at) {
            let (at, target) = (fault.at, Target::Fault(faults.len() as u32));
            self.uses.push(Use { at, name: Name::EMPTY, target, kind: UseKind::Implicit, is_proved: false, ty: None });
            faults.push(fault);
        }
    }

    /// Whether nothing in it or above it is missing.
    fn is_known_well(&self, ty: &Ty) -> bool {
        !ty.mentions(&|ty| *ty == Ty::Dynamic || self.is_incomplete(ty))
    }

    fn enclosing_types(&self) -> Vec<Ty> {
        self.scope
            .ty
            .into_iter()
            .flat_map(|ty| self.model.index.enclosing(ty))
            .map(|id| self.model.self_type(id))
            .collect()
    }

    /// Call it before the name's own use is recorded.
    pub(super) fn fault_type(&mut self, ident: Ident, arity: usize) {
        let (model, name) = (self.model, ident.name);
        let before =
            model.document(self.scope.document).summary.text.as_str().get(..ident.at as usize).unwrap_or("").trim_end();
        let is_qualified = before.ends_with('.') && !before.ends_with("..");
        let start = before.trim_end_matches('.').trim_end().len() as u32;
        let qualifier =
            self.uses.iter().rfind(|found| found.at + found.name.len() as u32 == start).map(|found| found.target);
        let fault = match qualifier.filter(|_| is_qualified) {
            Some(Target::Symbol(Symbol::Namespace(outer))) => {
                Fault::new(ident.at, "CS0234", format!("the namespace {outer} has no type or namespace {name}"))
            }
            Some(Target::Symbol(Symbol::Type(outer))) => {
                let message = format!("{} has no nested type {name}", model.index.ty(outer).name);
                Fault::new(ident.at, "CS0426", message).resting_on([model.self_type(outer)])
            }
            _ if is_qualified => return,
            _ => self.unknown_simple_type(ident, arity),
        };
        self.fault(Fault { needs_all_names: true, missing: Some(Missing::Type(name, arity)), ..fault });
    }

    fn unknown_simple_type(&self, Ident { name, at }: Ident, arity: usize) -> Fault {
        let model = self.model;
        let levels = model.levels(self.scope);
        let in_scope: Vec<Name> = levels
            .flat_map(|(level, own)| {
                model
                    .imports(self.scope.document, level)
                    .namespaces
                    .iter()
                    .map(|it| it.0)
                    .chain([own])
                    .collect::<Vec<_>>()
            })
            .collect();
        let sees = &model.index.assembly(model.assembly_of(self.scope)).sees;
        let namesakes = model.index.types_named(name).iter().map(|&id| (id, model.index.ty(id)));
        let near = namesakes
            .filter(|(_, it)| it.parent.is_none() && sees[it.assembly.index()] && in_scope.contains(&it.namespace));
        let (fitting, others): (Vec<_>, Vec<_>) = near.partition(|(_, entry)| entry.arity == arity);
        let usable: Vec<_> = fitting.iter().filter(|(id, _)| model.is_type_accessible(self.scope, *id)).collect();
        let fault = match (&usable[..], others.first()) {
            ([(_, a), (_, b), ..], _) => {
                let message = format!("{name} is ambiguous between {}.{name} and {}.{name}", a.namespace, b.namespace);
                Fault::new(at, "CS0104", message)
            }
            _ if fitting.iter().any(|(_, entry)| entry.in_library.is_none()) => {
                Fault::new(at, "CS0122", format!("{name} is not accessible here"))
            }
            (_, Some((_, other))) => {
                let id = if other.arity == 0 { "CS0308" } else { "CS0305" };
                Fault::new(at, id, format!("{name} takes {} type arguments, not {arity}", other.arity))
            }
            _ => Fault::new(at, "CS0246", format!("the type or namespace {name} is not found")),
        };
        let rivals = usable.iter().map(|(id, _)| Ty::plain(*id));
        fault.resting_on(rivals.chain(self.enclosing_types()))
    }

    /// Whether the lookup would find something if access did not matter.
    fn is_hidden_by_access(&mut self, owner: &Ty, wanted: Wanted) -> bool {
        self.ignores_access = true;
        let found = self.lookup(owner, wanted);
        self.ignores_access = false;
        !matches!(found, Found::Nothing)
    }

    pub(super) fn fault_name(&mut self, ident: Ident, wanted: Wanted) {
        let (model, name, around) = (self.model, ident.name, self.enclosing_types());
        let statics =
            model.levels(self.scope).flat_map(|(level, _)| model.imports(self.scope.document, level).statics.clone());
        let owners: Vec<Ty> = around.iter().cloned().chain(statics).collect();
        if name.is_empty() || !owners.iter().all(|owner| self.is_known_well(owner)) {
            return;
        }
        let as_type =
            Some(self.unknown_simple_type(ident, wanted.type_arguments.len())).filter(|fault| fault.id != "CS0246");
        let fault = match as_type.filter(|_| !wanted.is_invoked) {
            Some(fault) => fault,
            None if around.iter().any(|owner| self.is_hidden_by_access(owner, wanted)) => {
                Fault::new(ident.at, "CS0122", format!("{name} is not accessible here")).resting_on(owners)
            }
            None => Fault::new(ident.at, "CS0103", format!("the name {name} does not exist here")).resting_on(owners),
        };
        let needs_all_names = !self.is_spelled_as_variable(ident) || fault.id != "CS0103";
        let locals = self.env.locals().map(|local| local.ident.name).collect();
        self.fault(Fault { needs_all_names, missing: Some(Missing::Simple(name, locals)), ..fault });
    }

    /// No package would add such a name. Before a dot, one word in lower case may well be a package's type.
    fn is_spelled_as_variable(&self, Ident { name, at }: Ident) -> bool {
        let text = self.model.document(self.scope.document).summary.text.as_str();
        let is_qualifier = text.get(at as usize + name.len()..).is_some_and(|rest| rest.trim_start().starts_with('.'));
        let is_camel_case = name.find(char::is_uppercase).is_some_and(|hump| hump > 1);
        name.starts_with('_') || name.starts_with(char::is_lowercase) && (is_camel_case || !is_qualifier)
    }

    pub(super) fn fault_member(&mut self, receiver: &Receiver, ident: Ident, wanted: Wanted) {
        let (owner, name) = (receiver.ty(), ident.name);
        // What a delegate, a tuple or a pointer has beyond what we model is not worth a false alarm.
        let is_delegates = matches!(name.as_str(), "BeginInvoke" | "EndInvoke") && self.delegate_of(owner).is_some();
        if name.is_empty() || is_delegates || self.is_incomplete(owner) || self.foundations(owner).is_empty() {
            return;
        }
        let shown = self.model.show(owner);
        let is_static = matches!(receiver, Receiver::Type(_));
        let any_use = Wanted { is_invoked: false, type_arguments: &[], ..wanted };
        let fault = match self.lookup(owner, any_use) {
            Found::Value(_) | Found::Type(_) => {
                Fault::new(ident.at, "CS1955", format!("{shown}.{name} is not a method"))
            }
            Found::Methods(_) => {
                Fault::new(ident.at, "CS0305", format!("{shown}.{name} takes another number of type arguments"))
            }
            Found::Nothing if self.is_hidden_by_access(owner, any_use) => {
                Fault::new(ident.at, "CS0122", format!("{shown}.{name} is not accessible here"))
            }
            Found::Nothing if is_static => Fault::new(ident.at, "CS0117", format!("{shown} has no member {name}")),
            Found::Nothing => Fault::new(
                ident.at,
                "CS1061",
                format!("{shown} has no member {name}, and no extension in scope gives it one"),
            ),
        };
        let needs_all_names = !is_static || fault.id == "CS0122";
        let missing = Some(Missing::Member(name, owner.clone()));
        self.fault(Fault { needs_all_names, missing, ..fault.resting_on(self.foundations(owner)) });
    }

    pub(super) fn fault_meaning(&mut self, ident: Ident, meaning: &Meaning) {
        if let Meaning::Type(Ty::Missing(name, arguments)) = meaning
            && *name == ident.name
            && !name.is_empty()
        {
            self.fault_type(ident, arguments.len());
        }
    }
}
