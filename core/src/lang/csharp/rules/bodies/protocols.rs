//! What `foreach`, `using` and `await` ask of their operands (C# specification 13.9.5, 13.14, 12.9.8).

use crate::decl::{Access, MemberKind, Passing, Primitive};
use crate::lang::csharp::bind::{LookupResult, Wanted};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::Sort;
use crate::lang::csharp::syntax;
use crate::model::tree::NodeKind::Declarator;
use crate::model::tree::{Node, Role};
use crate::model::{Known, MemberId, Ty};

impl<'a> Rules<'a> {
    pub(super) fn foreach(&mut self, node: Node<'a>) {
        let collection = node.part(Role::Right);
        let is_async = node.has_token("await");
        if is_async {
            self.await_context(node);
        }
        if node.child(Role::Type).is_none() {
            self.require_declarations(node.part(Role::Left));
        }
        if is_async && self.ty(collection) == Ty::Dynamic {
            return self.error(collection, "CS8416", "await foreach takes nothing dynamic");
        }
        match self.sort(collection) {
            Sort::Null => return self.error(collection, "CS0186", "null has no elements"),
            Sort::Lambda | Sort::MethodGroup => {
                return self.error(collection, "CS0446", "{} is a function: is a call meant?");
            }
            _ => self.require_type(collection, "CS1579"),
        }
        let wanted = syntax::passing_of(node.part(Role::Type));
        if wanted != Passing::Value && matches!(self.ty(collection), Ty::Array(..)) {
            return self.error(collection, "CS1510", "the elements of {} are not given by reference");
        }
        let Some(ty) = self.known_type(collection).filter(|ty| !matches!(ty, Ty::Array(..)) || is_async) else {
            return;
        };
        if self.types.inline_array_element(&ty).is_some() && !is_async {
            return;
        }
        let ty = self.types.underlying(&ty).clone();
        let has_own = matches!(self.types.lookup(&ty, Wanted::named("GetEnumerator")), LookupResult::Methods(found) if found.iter().all(|it| it.owner.parts() == found[0].owner.parts() || !self.model.is_known(&it.owner, Known::Enumerable) || !self.model.is_known(&found[0].owner, Known::Enumerable)));
        if !has_own && !is_async && self.types.instances(&ty, &self.model.known(Known::Enumerable, &[])).len() > 1 {
            return self.error_about(collection, "CS1640", "{type} is an IEnumerable of several types", &ty);
        }
        let Some(enumerator) = self.types.enumerator(&ty, is_async, 0) else {
            let id = match (is_async, self.types.enumerator(&ty, !is_async, 0)) {
                (false, None) => "CS1579",
                (false, Some(_)) => "CS8414",
                (true, None) => "CS8411",
                (true, Some(_)) => "CS8415",
            };
            return self.error_unless_extended(collection, id, "{type} has no enumerator for this foreach", &ty);
        };
        if has_own && !is_async && self.public_member(&ty, "GetEnumerator", MemberKind::Method).is_none() {
            self.doubt(collection, "an enumerator that is not public");
        }
        if enumerator.is_type_parameter() && self.is_stack_only(&enumerator) {
            self.doubt(collection, "an enumerator that may be a ref struct");
        }
        if is_async {
            self.require_awaitable_result(collection, &enumerator, "MoveNextAsync");
        }
        let current = self.public_member(&enumerator, "Current", MemberKind::Property);
        let step = if is_async { "MoveNextAsync" } else { "MoveNext" };
        let moves = self.public_member(&enumerator, step, MemberKind::Method).is_some()
            && self
                .types
                .call_member(&enumerator, step, Vec::new(), 0)
                .is_some_and(|it| is_async || self.is(&it, Primitive::Boolean));
        if self.types.is_known_well(&enumerator)
            && (!moves
                || current
                    .is_none_or(|it| self.accessor_of(it, true).is_none_or(|(_, access)| access != Access::Public)))
        {
            self.error_about(
                collection,
                if is_async { "CS8412" } else { "CS0202" },
                "the enumerator {type} lacks a public MoveNext or Current",
                &enumerator,
            );
        } else if wanted == Passing::Ref
            && current.is_some_and(|it| self.model.member_decl(it).passing == Passing::RefReadonly)
        {
            self.error(collection, "CS8331", "the elements of {} are read only");
        } else if wanted != Passing::Value
            && current.is_some_and(|it| self.model.member_decl(it).passing == Passing::Value)
        {
            self.error(collection, "CS1510", "the elements of {} are not given by reference");
        }
    }

    fn public_member(&self, ty: &Ty, name: &str, kind: MemberKind) -> Option<MemberId> {
        let found = match self.types.lookup(ty, Wanted::named(name)) {
            LookupResult::Value(member) => vec![member],
            LookupResult::Methods(methods) => methods,
            _ => Vec::new(),
        };
        found.iter().map(|it| it.id).find(|&id| {
            self.model.member_kind(id) == kind
                && self.model.member_access(id) == Access::Public
                && !self.model.is_static(id)
        })
    }

    /// `resource` is an expression, or variables.
    pub(super) fn using(&mut self, statement: Node<'a>, resource: Node<'a>) {
        let is_async = statement.has_token("await");
        if is_async {
            self.await_context(statement);
        }
        for declarator in resource.children_of_kind(Declarator).filter(|it| it.initial_value().is_none()) {
            self.error(declarator, "CS0210", "{} needs an initializer");
        }
        let ty = match (resource.child_of_kind(Declarator), self.sort(resource)) {
            (Some(declarator), _) => self.ty(declarator.part(Role::Name)),
            (None, Sort::Lambda | Sort::MethodGroup) => {
                return self.error(resource, "CS1674", "a function cannot be disposed");
            }
            (None, Sort::Null) => return,
            (None, Sort::Default | Sort::TargetTypedNew | Sort::Collection) => {
                return self.require_type(resource, "CS1674");
            }
            (None, _) => self.ty(resource),
        };
        let ty = self.types.underlying(&ty).clone();
        let has = |this: &Self, known| !this.types.instances(&ty, &this.model.known(known, &[])).is_empty();
        let is_disposable = has(self, Known::Disposable)
            || self.types.is_ref_struct(&ty)
                && self
                    .types
                    .call_member(&ty, "Dispose", Vec::new(), 0)
                    .is_some_and(|it| self.is(&it, Primitive::Void));
        if is_async {
            self.require_awaitable_result(resource, &ty, "DisposeAsync");
        }
        let is_disposable_async =
            has(self, Known::AsyncDisposable) || self.types.call_member(&ty, "DisposeAsync", Vec::new(), 0).is_some();
        let id = match (is_async, is_disposable, is_disposable_async) {
            _ if !self.types.is_known_well(&ty) => return,
            (false, false, false) => "CS1674",
            (false, false, true) => "CS8418",
            (true, false, false) => "CS8410",
            (true, true, false) => "CS8417",
            _ => return,
        };
        self.error_about(resource, id, "{type} cannot be disposed by this using", &ty);
    }

    fn require_awaitable_result(&mut self, place: Node, receiver: &Ty, method: &str) {
        let Some(result) = self.types.call_member(receiver, method, Vec::new(), 0) else { return };
        if self.types.is_known_well(&result)
            && self.types.call_or_extend(&result, "GetAwaiter", Vec::new(), 0).is_none()
        {
            self.error_unless_extended(
                place,
                "CS1061",
                &format!("{method} gives {{type}}, which cannot be awaited"),
                &result,
            );
        }
    }

    pub(super) fn await_expression(&mut self, node: Node<'a>) {
        self.await_context(node);
        let operand = node.first();
        if self.sort(operand) != Sort::Value && !matches!(self.sort(operand), Sort::Type | Sort::Namespace) {
            return self.error(
                node,
                if self.sort(operand) == Sort::Default { "CS8716" } else { "CS4001" },
                "{} awaits something that has no type",
            );
        }
        let Some(ty) = self.known_type(operand) else { return };
        if self.model.is_known(&ty, Known::Task) || self.model.is_known(&ty, Known::TaskOf) {
            return;
        }
        if self.is(&ty, Primitive::Void) {
            return self.error(node, "CS4008", "void cannot be awaited");
        }
        let Some(awaiter) =
            self.types.call_or_extend(&ty, "GetAwaiter", Vec::new(), 0).filter(|it| !self.is(it, Primitive::Void))
        else {
            let has_namesake = !matches!(self.types.lookup(&ty, Wanted::named("GetAwaiter")), LookupResult::Nothing);
            return self.error_unless_extended(
                node,
                if has_namesake { "CS1986" } else { "CS1061" },
                "{type} has no GetAwaiter, so it cannot be awaited",
                &ty,
            );
        };
        if !self.types.is_known_well(&awaiter) || !self.types.is_from_source(&awaiter) {
            return;
        }
        let notifies = !self
            .types
            .instances(&awaiter, &self.model.external("System.Runtime.CompilerServices", "INotifyCompletion"))
            .is_empty();
        let id = match self.types.read_member(&awaiter, "IsCompleted", 0) {
            None => "CS0117",
            Some(ty) if !self.is(&ty, Primitive::Boolean) => "CS4011",
            Some(_) if !notifies => "CS4027",
            Some(_) if self.types.call_member(&awaiter, "GetResult", Vec::new(), 0).is_none() => "CS0117",
            Some(_) => return self.doubt(node, "an awaiter of the solution's own"),
        };
        self.error_about(node, id, "{type} lacks something that an awaiter needs", &awaiter);
    }
}
