//! The errors that binding proves, under Roslyn's ids. Each says what it rests on, since `check` must withhold one that a
//! missing package or a generator could explain. This file has the names that are not found.

mod calls;
mod constraints;
mod declarations;
mod functions;
mod operators;
mod values;

use super::Binder;
use super::lookup::{LookupResult, Wanted};
use super::value::Receiver;
use crate::decl::Primitive;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind};
use crate::model::{Detail, Diagnostic, Meaning, Missing, Position, Symbol, Target, Ty};

/// A name that is not found is compared with so many of the newest locals, for a slip of the keys.
const SUGGESTED_LOCALS: usize = 256;

impl Binder<'_> {
    pub(super) fn is_checking(&self) -> bool {
        self.detail == Detail::Everything && !self.ignores_access
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.at != Ident::NONE.at {
            self.found.diagnostics.push(diagnostic);
        }
    }

    /// Whether nothing in it or above it is missing.
    pub fn is_known_well(&self, ty: &Ty) -> bool {
        !ty.mentions(&|ty| *ty == Ty::Dynamic || self.is_incomplete(ty))
    }

    fn enclosing_self_types(&self) -> Vec<Ty> {
        self.enclosing_types().map(|id| self.model.self_type(id)).collect()
    }

    pub fn static_imports(&self) -> impl Iterator<Item = Ty> {
        self.model
            .levels(self.scope)
            .flat_map(|(level, _)| self.model.imports(self.scope.document, level).statics.clone())
    }

    /// Call it before the name's own use is recorded.
    pub(super) fn diagnose_type(&mut self, ident: Ident, arity: usize) {
        let model = self.model;
        let name = ident.name;
        let before = self.tree.root().source().get(..ident.at as usize).unwrap_or("").trim_end();
        let is_qualified = before.ends_with('.') && !before.ends_with("..");
        let mut qualifier = None;
        if is_qualified {
            let end = before.trim_end_matches('.').trim_end().len() as u32;
            qualifier = self.found.uses.iter().rfind(|found| found.at + found.name.len() as u32 == end);
        }
        let diagnostic = match qualifier.map(|found| found.target) {
            Some(Target::Symbol(outer)) if let Some(diagnostic) = self.unusable_within(outer, ident, arity) => {
                diagnostic
            }
            Some(Target::Symbol(Symbol::Namespace(outer))) => {
                Diagnostic::new(ident.at, "CS0234", format!("the namespace {outer} has no type or namespace {name}"))
            }
            Some(Target::Symbol(Symbol::Type(outer))) if self.ancestry(outer).cut.is_some() => return,
            Some(Target::Symbol(Symbol::Type(outer))) => {
                let message = format!("{} has no nested type {name}", model.index.ty(outer).name);
                Diagnostic::new(ident.at, "CS0426", message).resting_on([model.self_type(outer)])
            }
            _ if before.ends_with("global::") => {
                Diagnostic::new(ident.at, "CS0400", format!("the global namespace has no type or namespace {name}"))
            }
            _ if before.ends_with("::") => {
                Diagnostic::new(ident.at, "CS0432", format!("no alias before {name} leads to it"))
            }
            Some(Target::Other | Target::Local(_))
                if qualifier.and_then(|it| it.ty.as_deref()).is_some_and(Ty::is_type_parameter) =>
            {
                Diagnostic::new(ident.at, "CS0704", format!("a type parameter has no nested type {name}"))
            }
            _ if is_qualified || self.is_within_bases_past_limit() => return,
            _ => self.unknown_simple_type(ident, arity),
        };
        self.report(Diagnostic { needs_all_names: true, missing: Some(Missing::Type(name, arity)), ..diagnostic });
    }

    /// For a type of that name that is in `outer`, but is hidden or takes another number of type arguments.
    fn unusable_within(&self, outer: Symbol, Ident { name, at }: Ident, arity: usize) -> Option<Diagnostic> {
        let model = self.model;
        let is_within = |id: &&TypeId| match (outer, model.index.ty(**id).parent) {
            (Symbol::Namespace(namespace), None) => {
                model.index.ty(**id).namespace == namespace && model.index.sees_type(self.assembly(), **id)
            }
            (Symbol::Type(outer), Some(parent)) => outer == parent || model.derives_from(outer, parent),
            _ => false,
        };
        let namesakes = model.index.types_named(name).iter().filter(is_within);
        let found = namesakes.map(|&id| model.index.ty(id)).min_by_key(|entry| entry.arity != arity)?;
        Some(match found.arity {
            same if same == arity => Diagnostic::new(at, "CS0122", format!("{name} is not accessible here")),
            0 => Diagnostic::new(at, "CS0308", format!("{name} takes no type arguments")),
            other => Diagnostic::new(at, "CS0305", format!("{name} takes {other} type arguments, not {arity}")),
        })
    }

    fn unknown_simple_type(&self, ident: Ident, arity: usize) -> Diagnostic {
        let model = self.model;
        let Ident { name, at } = ident;
        if let Some(diagnostic) =
            self.enclosing_types().find_map(|id| self.unusable_within(Symbol::Type(id), ident, arity))
            && self.scope.position != Position::BaseList
        {
            return diagnostic.resting_on(self.enclosing_self_types());
        }
        if arity > 0 && matches!(model.lookup(self.scope, name, &[]), Some(Meaning::Type(ty)) if ty.is_type_parameter())
        {
            return Diagnostic::new(at, "CS0307", format!("{name} takes no type arguments"));
        }
        let mut in_scope = Vec::new();
        for (level, own) in model.levels(self.scope) {
            in_scope.push(own);
            in_scope.extend(model.imports(self.scope.document, level).namespaces.iter().map(|&(name, _)| name));
        }
        let namesakes = model.index.types_named(name).iter().map(|&id| (id, model.index.ty(id)));
        let near = namesakes.filter(|(id, it)| {
            it.parent.is_none() && model.index.sees_type(self.assembly(), *id) && in_scope.contains(&it.namespace)
        });
        let (fitting, others): (Vec<_>, Vec<_>) = near.partition(|(_, entry)| entry.arity == arity);
        let usable: Vec<_> = fitting.iter().filter(|(id, _)| model.is_type_accessible(self.scope, *id)).collect();
        let diagnostic = match (&usable[..], others.first()) {
            ([(_, a), (_, b), ..], _) => {
                let message = format!("{name} is ambiguous between {}.{name} and {}.{name}", a.namespace, b.namespace);
                Diagnostic::new(at, "CS0104", message)
            }
            _ if fitting.iter().any(|(_, entry)| entry.in_library.is_none()) => {
                Diagnostic::new(at, "CS0122", format!("{name} is not accessible here"))
            }
            (_, Some((_, other))) => {
                let id = if other.arity == 0 { "CS0308" } else { "CS0305" };
                Diagnostic::new(at, id, format!("{name} takes {} type arguments, not {arity}", other.arity))
            }
            _ if name == "var" => {
                Diagnostic::new(at, "CS0825", "var stands only for the type of a local variable".to_owned())
            }
            _ if self.local_named(name).is_some() => {
                Diagnostic::new(at, "CS0118", format!("{name} is a variable, and a type is needed"))
            }
            _ => Diagnostic::new(at, "CS0246", format!("the type or namespace {name} is not found")),
        };
        let rivals = usable.iter().map(|(id, _)| Ty::plain(*id));
        diagnostic.resting_on(rivals.chain(self.enclosing_self_types()))
    }

    /// Whether the lookup would find something if access did not matter.
    fn is_hidden_by_access(&mut self, owner: &Ty, wanted: Wanted) -> bool {
        self.ignores_access = true;
        let found = self.lookup(owner, wanted);
        self.ignores_access = false;
        !matches!(found, LookupResult::Nothing)
    }

    pub(super) fn diagnose_name(&mut self, ident: Ident, wanted: Wanted) {
        let model = self.model;
        let name = ident.name;
        let around = self.enclosing_self_types();
        let owners: Vec<Ty> = around.iter().cloned().chain(self.static_imports()).collect();
        let is_guess = !owners.iter().all(|owner| self.is_known_well(owner));
        let is_outer_parameter = self.enclosing_types().any(|id| self.primary_parameter(id, name).is_some());
        let before = self.tree.root().source().get(..ident.at as usize).unwrap_or("");
        if name.is_empty() || name == "Finalize" || is_outer_parameter && before.ends_with("nameof(") {
            return;
        }
        if is_outer_parameter {
            return self.report(Diagnostic::new(
                ident.at,
                "CS9105",
                format!("the parameter {name} of the primary constructor cannot be used here"),
            ));
        }
        let as_type = self.unknown_simple_type(ident, wanted.type_arguments.len());
        let any_use = Wanted { is_invoked: false, type_arguments: &[], ..wanted };
        let member =
            around.iter().map(|owner| self.lookup(owner, any_use)).find(|it| !matches!(it, LookupResult::Nothing));
        let is_type = model.lookup(self.scope, name, wanted.type_arguments).is_some();
        let diagnostic = if let Some(member) = member {
            self.misused(ident, &member, wanted).resting_on(owners)
        } else if self.local_named(name).is_some() {
            Diagnostic::new(ident.at, "CS0307", format!("{name} is a variable, and takes no type arguments"))
        } else if wanted.is_invoked && is_type {
            Diagnostic::new(ident.at, "CS1955", format!("{name} is not a method")).resting_on(owners)
        } else if let Some(diagnostic) = around.iter().find_map(|owner| self.accessor_named(owner, ident)) {
            diagnostic
        } else if !wanted.is_invoked && as_type.id != "CS0246" {
            as_type
        } else if around.iter().any(|owner| self.is_hidden_by_access(owner, wanted)) {
            Diagnostic::new(ident.at, "CS0122", format!("{name} is not accessible here")).resting_on(owners)
        } else {
            Diagnostic::new(ident.at, "CS0103", format!("the name {name} does not exist here")).resting_on(owners)
        };
        let needs_all_names = !self.is_spelled_as_variable(ident) || diagnostic.id != "CS0103";
        let locals = self.env.locals().take(SUGGESTED_LOCALS).map(|local| local.ident.name).collect();
        self.report(Diagnostic {
            needs_all_names,
            is_guess,
            missing: Some(Missing::Simple(name, locals)),
            ..diagnostic
        });
    }

    /// No package would add such a name. Before a dot, one word in lower case may well be a package's type.
    fn is_spelled_as_variable(&self, Ident { name, at }: Ident) -> bool {
        let text = self.tree.root().source();
        let is_qualifier = text.get(at as usize + name.len()..).is_some_and(|rest| rest.trim_start().starts_with('.'));
        let is_camel_case = name.find(char::is_uppercase).is_some_and(|hump| hump > 1);
        name.starts_with('_') || name.starts_with(char::is_lowercase) && (is_camel_case || !is_qualifier)
    }

    pub(super) fn diagnose_member(&mut self, receiver: &Receiver, ident: Ident, wanted: Wanted) {
        let owner = receiver.ty();
        let name = ident.name;
        // What a delegate, a tuple or a pointer has beyond what we model is not worth a false alarm.
        let is_delegates = matches!(name.as_str(), "BeginInvoke" | "EndInvoke") && self.delegate_of(owner).is_some();
        let is_of_long_tuple =
            name.starts_with("Item") && self.model.last_name(owner) == "ValueTuple" && owner.parts().len() > 7;
        let is_extension = |id| self.model.member_decl(id).extension.is_some();
        // The compiler makes static methods of the accessors and operators in an extension block.
        let may_be_made = name.contains('_')
            && owner.id().is_some_and(|id| self.is_static_class(owner) && self.model.members_of(id).any(is_extension));
        if name.is_empty()
            || name == "Finalize"
            || may_be_made
            || is_of_long_tuple
            || is_delegates
            || owner.is_opaque()
            || *owner == Ty::Dynamic
        {
            return;
        }
        let shown = self.model.show(owner);
        if self.is(owner, Primitive::Void) {
            return self.report(Diagnostic::new(ident.at, "CS0023", format!("void has no member {name}")));
        }
        let is_static = matches!(receiver, Receiver::Type(_));
        let any_use = Wanted { is_invoked: false, type_arguments: &[], ..wanted };
        let diagnostic = match self.lookup(owner, any_use) {
            member @ (LookupResult::Value(_) | LookupResult::Type(_) | LookupResult::Methods(_)) => {
                self.misused(Ident::new(&format!("{shown}.{name}"), ident.at), &member, wanted)
            }
            LookupResult::Nothing if self.is_reached_only_through_this(owner, any_use) => Diagnostic::new(
                ident.at,
                "CS1540",
                format!("{name} is protected, so it cannot be reached through {shown} here"),
            ),
            LookupResult::Nothing if self.is_hidden_by_access(owner, any_use) => {
                Diagnostic::new(ident.at, "CS0122", format!("{shown}.{name} is not accessible here"))
            }
            LookupResult::Nothing if let Some(diagnostic) = self.accessor_named(owner, ident) => diagnostic,
            LookupResult::Nothing if is_static && owner.is_type_parameter() => {
                Diagnostic::new(ident.at, "CS0704", format!("the type parameter {shown} has no static member {name}"))
            }
            LookupResult::Nothing if is_static => {
                Diagnostic::new(ident.at, "CS0117", format!("{shown} has no member {name}"))
            }
            LookupResult::Nothing => Diagnostic::new(
                ident.at,
                "CS1061",
                format!("{shown} has no member {name}, and no extension in scope gives it one"),
            ),
        };
        let needs_all_names = !is_static || diagnostic.id == "CS0122";
        let missing = Some(Missing::Member(name, owner.clone()));
        let is_guess = self.is_incomplete(owner);
        self.report(Diagnostic {
            needs_all_names,
            is_guess,
            missing,
            ..diagnostic.resting_on(self.foundations(owner))
        });
    }

    fn is_reached_only_through_this(&self, owner: &Ty, wanted: Wanted) -> bool {
        !matches!(self.lookup(owner, Wanted { is_through_instance: false, ..wanted }), LookupResult::Nothing)
    }

    /// For a member that is there, but cannot be called, or not with so many type arguments.
    fn misused(&self, Ident { name, at }: Ident, member: &LookupResult, wanted: Wanted) -> Diagnostic {
        match member {
            LookupResult::Methods(methods)
                if methods.iter().all(|it| self.model.member_decl(it.id).type_parameters.is_empty()) =>
            {
                Diagnostic::new(at, "CS0308", format!("{name} takes no type arguments"))
            }
            LookupResult::Methods(_) => {
                Diagnostic::new(at, "CS0305", format!("{name} takes another number of type arguments"))
            }
            LookupResult::Value(_) if !wanted.type_arguments.is_empty() => {
                Diagnostic::new(at, "CS0307", format!("{name} takes no type arguments"))
            }
            LookupResult::Type(_) if !wanted.is_invoked => {
                Diagnostic::new(at, "CS0308", format!("{name} takes no type arguments"))
            }
            _ => Diagnostic::new(at, "CS1955", format!("{name} is not a method")),
        }
    }

    /// For `get_Count` and its kin.
    fn accessor_named(&self, owner: &Ty, Ident { name, at }: Ident) -> Option<Diagnostic> {
        let (prefix, rest) = name.split_once('_')?;
        let member = if rest == "Item" || rest == "Chars" { "this[]" } else { rest };
        let exists = !matches!(self.lookup(owner, Wanted::named(member)), LookupResult::Nothing);
        let is_accessor = matches!(prefix, "get" | "set" | "add" | "remove") && exists || prefix == "op";
        is_accessor.then(|| {
            Diagnostic::new(
                at,
                "CS0571",
                format!("{name} is an accessor or an operator, and has no name to be called by"),
            )
        })
    }

    pub(super) fn diagnose_no_value(&mut self, node: Node, meaning: &Meaning) {
        let diagnostic = match meaning {
            Meaning::Type(ty) if ty.is_opaque() => return,
            // A query may start from a type that has static methods for its clauses.
            // There a method's type parameters hide nothing.
            Meaning::Type(ty)
                if ty.is_type_parameter()
                    && node.ancestors().any(|it| matches!(it.kind(), NodeKind::Attribute | NodeKind::Parameter)) =>
            {
                return;
            }
            _ if node.parent().is_some_and(|parent| parent.kind() == NodeKind::From) => return,
            Meaning::Type(_) => {
                Diagnostic::new(node.start(), "CS0119", format!("{} is a type, and a value is needed", node.text()))
            }
            Meaning::Namespace(..) => Diagnostic::new(
                node.start(),
                "CS0118",
                format!("{} is a namespace, and a value is needed", node.text()),
            ),
        };
        // A member that we cannot see would come before the type.
        let around = self.enclosing_self_types();
        if around.iter().all(|ty| self.is_known_well(ty)) {
            self.report(diagnostic.resting_on(around));
        }
    }

    pub(super) fn diagnose_attribute_name(&mut self, at: u32, is_ambiguous: bool) {
        let (id, message) = match is_ambiguous {
            true => ("CS1614", "this name fits two attribute classes, one with the suffix Attribute and one without"),
            false => ("CS0616", "this class is no attribute"),
        };
        self.report(Diagnostic { needs_all_names: true, ..Diagnostic::new(at, id, message.to_owned()) });
    }

    pub(super) fn diagnose_meaning(&mut self, ident: Ident, meaning: &Meaning) {
        if let Meaning::Type(Ty::Missing(name, arguments)) = meaning
            && *name == ident.name
            && !name.is_empty()
        {
            self.diagnose_type(ident, arguments.len());
        }
    }
}
