//! What a lambda cannot have if it becomes an expression tree (C# specification 8.6).

use crate::decl::{MemberKind, Modifiers, Passing, TypeKind, TypeRef};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{Sort, VariableKind, is_object_initializer, parent_kind};
use crate::lang::csharp::syntax::ast::{self, Function};
use crate::model::tree::NodeKind::*;
use crate::model::tree::NodeKind::{
    Anonymous, Assignment, Base, Binary, Block, Call, Collection, ConstantPattern, Declaration, Element, Identifier,
    IfNotNull, Initializer, Is, Lambda, Member, New, NewArray, Postfix, Prefix, Range, SwitchExpression, Throw, Tuple,
    With,
};
use crate::model::tree::{Node, Role};
use crate::model::{Known, MemberId, Ty};

impl<'a> Rules<'a> {
    pub(super) fn expression_tree(&mut self, lambda: Node<'a>) {
        for node in lambda.descendants() {
            let is_conditional = |id| self.model.member_decl(id).attribute("Conditional").is_some();
            if node.kind() == Call && self.body.member(node).is_some_and(is_conditional) {
                self.doubt(node, "a conditional method in an expression tree");
            }
            if let Some((id, what)) = self.unexpressed(node) {
                self.error(node, id, &format!("an expression tree cannot have {what}"));
                if node.kind() == Lambda {
                    return;
                }
            }
        }
    }

    /// Over an `IQueryable`, the lambdas that the clauses stand for are trees.
    pub(super) fn expression_trees_in_query(&mut self, query: Node<'a>) {
        let takes_tree = |id| {
            let types = || self.model.signature(id).parameters.iter().map(|(_, ty)| ty);
            types().any(|ty| self.model.is_known(ty, Known::Expression))
                && !types().any(|ty| self.types.kind_of(ty) == Some(TypeKind::Delegate))
        };
        let mut is_tree = false;
        let mut lambdas = Vec::new();
        for clause in query.children().skip(1) {
            // A `select` after a `from` or a `join` calls nothing itself.
            let called = Vec::from_iter(
                self.body.uses_at(clause.start()).iter().filter(|it| it.is_proved).filter_map(|it| it.target.member()),
            );
            if !called.is_empty() {
                is_tree = called.into_iter().any(takes_tree);
            }
            if is_tree {
                let parts = clause
                    .children()
                    .filter(|part| !matches!(part.role(), Role::Name | Role::Type) && part.kind() != JoinInto);
                // The source of a `join` is an ordinary argument.
                lambdas.extend(parts.skip(usize::from(clause.kind() == Join)));
            }
        }
        for body in lambdas {
            self.expression_tree(body);
        }
    }

    fn unexpressed(&self, node: Node<'a>) -> Option<(&'static str, &'static str)> {
        let model = self.model;
        let is_access = matches!(node.kind(), Call | New | Element | Member)
            || node.kind() == Identifier && node.role() != Role::Name && node.role() != Role::Callee;
        let callee = if is_access { self.callee_of(node) } else { None };
        let conversion = self.body.conversion(node);
        let is_tuple = |it: Node| matches!(self.types.underlying(&self.ty(it)), Ty::Tuple(..));
        Some(match node.kind() {
            _ if node.surroundings().any(|it| self.is_nameof(it)) => return None,
            Lambda if node.has_token("delegate") => ("CS1946", "an anonymous method"),
            Lambda if node.child_of_kind(Block).is_some() => ("CS0834", "a block"),
            Lambda if node.child_of_kind(AttributeList).is_some() => ("CS8972", "an attribute"),
            Lambda if node.has_token("async") => ("CS1989", "an async lambda"),
            Lambda if self.returns(node).0 != Passing::Value => ("CS8155", "a lambda that returns by reference"),
            Lambda if Function(node).parameters().iter().flatten().any(|it| it.passing != Passing::Value) => {
                ("CS1951", "a ref, in or out parameter")
            }
            Assignment
                if node.part(Role::Left).kind() == Element && node.parent().is_some_and(is_object_initializer) =>
            {
                ("CS8074", "an indexer in an initializer")
            }
            Assignment if node.operator() == "??=" => ("CS8642", "??="),
            Assignment if !node.parent().is_some_and(is_object_initializer) && parent_kind(node) != Anonymous => {
                ("CS0832", "an assignment")
            }
            Prefix | Postfix if matches!(node.operator(), "++" | "--") => ("CS0832", "an assignment"),
            Prefix if matches!(node.operator(), "*" | "&") => ("CS1944", "a pointer"),
            SizeOf if self.body.constant(node).is_none() => ("CS1944", "the size of a struct"),
            Prefix if node.operator() == "^" => ("CS8791", "an index from the end"),
            Binary
                if node.operator() == "??"
                    && matches!(self.sort(node.part(Role::Left)), Sort::Null | Sort::Default) =>
            {
                ("CS0845", "null before ??")
            }
            Binary
                if self.body.member(node).is_none()
                    && node.children().any(|it| matches!(self.ty(it), Ty::Pointer(_))) =>
            {
                ("CS1944", "a pointer")
            }
            Binary if node.operator() == ">>>" => ("CS7053", ">>>"),
            Binary if self.body.member(node).is_none() && node.children().all(is_tuple) && node.operator() != "??" => {
                ("CS8382", "a comparison of tuples")
            }
            Identifier | Discard
                if node.text() == "_"
                    && node.parent().is_some_and(|it| it.has_token("out"))
                    && self.body.uses_of(node).next().is_none() =>
            {
                ("CS8207", "a discard")
            }
            Element if self.types.inline_array_element(&self.ty(node.part(Role::Subject))).is_some() => {
                ("CS9170", "an inline array")
            }
            Element
                if ast::arguments(node)
                    .any(|it| self.is_index_or_range(it.value) && self.body.conversion(it.value).is_none())
                    && self.known_type(node.part(Role::Subject)).is_some() =>
            {
                ("CS8790", "an index or a range that no indexer takes")
            }
            Member | Call | Element | Binary
                if node.children().any(|it| {
                    it.role() != Role::Name && self.ty(it) == Ty::Dynamic && self.sort(it) == Sort::Value
                }) && node.operator() != "??" =>
            {
                ("CS1963", "a dynamic operation")
            }
            Interpolated if conversion.is_some_and(|it| self.types.is_handler(&it.to)) => {
                ("CS8952", "a string that a handler builds")
            }
            Base => ("CS0831", "base"),
            IfNotNull => ("CS8072", "a ?."),
            Throw => ("CS8188", "a throw"),
            Tuple => ("CS8143", "a tuple"),
            Declaration => ("CS8198", "a declaration"),
            SwitchExpression => ("CS8514", "a switch"),
            Range => ("CS8792", "a range"),
            With => ("CS8849", "a with"),
            Collection => ("CS9175", "a collection expression"),
            Is if node
                .child(Role::Pattern)
                .is_some_and(|it| it.kind() != ConstantPattern || self.sort(it.first()) != Sort::Type) =>
            {
                ("CS8122", "a pattern")
            }
            NewArray if matches!(self.ty(node), Ty::Array(_, 2..)) && node.child_of_kind(Initializer).is_some() => {
                ("CS0838", "the initializer of an array of several dimensions")
            }
            Identifier if self.variable_kind(node) == Some(VariableKind::Function) => ("CS8110", "a local function"),
            _ if callee.is_some_and(|id| model.member_decl(id).passing != Passing::Value) => {
                ("CS8153", "a member that returns by reference")
            }
            Call if callee.is_some_and(|id| {
                model.member_decl(id).is(Modifiers::PARTIAL)
                    && !model.member_decl(id).is(Modifiers::ACCESS)
                    && !self.halves(id).iter().any(|&it| self.is_implementation(it))
            }) =>
            {
                ("CS0765", "a partial method with no body")
            }
            Call | New | Element if self.language_version < 14 && ast::arguments(node).any(|it| it.name.is_some()) => {
                ("CS0853", "a named argument")
            }
            Call | New | Element
                if self.language_version < 14 && callee.is_some_and(|id| self.omits_arguments(node, id)) =>
            {
                ("CS0854", "a call that leaves out an optional argument")
            }
            Call | New | Element if callee.is_some_and(|id| self.reorders_arguments(node, id)) => {
                ("CS9307", "a named argument that is out of its place")
            }
            Call | New | Element if callee.is_some_and(|id| self.expands_collection(node, id)) => {
                ("CS9226", "a params collection that is no array")
            }
            Member
                if callee.is_some_and(|id| {
                    model.member_kind(id) == MemberKind::Property && model.member_decl(id).extension.is_some()
                }) =>
            {
                ("CS9296", "an extension property")
            }
            Member | Binary | Prefix
                if self.body.member(node).is_some_and(|id| self.is_reached_only_through_parameter(id)) =>
            {
                ("CS8927", "a static abstract member")
            }
            Call | New | Member | Element | Identifier | Default
                if self.sort(node) == Sort::Value && self.is_stack_only(&self.ty(node)) =>
            {
                ("CS8640", "a ref struct")
            }
            _ if self.ty(node) == Ty::Dynamic
                && conversion.is_some_and(|it| self.types.same(&it.to, &Ty::Dynamic) == Fit::No) =>
            {
                ("CS1963", "a dynamic operation")
            }
            _ if is_tuple(node)
                && conversion.is_some_and(|it| {
                    matches!(it.to, Ty::Tuple(..))
                        && !self.types.is_nullable(&self.ty(node))
                        && self.types.same(&self.ty(node), &it.to) == Fit::No
                }) =>
            {
                ("CS8144", "a conversion of tuples")
            }
            _ => return None,
        })
    }

    fn reorders_arguments(&self, call: Node<'a>, callee: MemberId) -> bool {
        !self.pairs(call, callee).is_sorted_by_key(|pair| pair.position)
    }

    fn expands_collection(&self, call: Node<'a>, callee: MemberId) -> bool {
        let Some(last) = self.model.member_decl(callee).parameters.last().filter(|it| it.is_params) else {
            return false;
        };
        let given = Vec::from_iter(self.pairs(call, callee).into_iter().filter(|pair| pair.parameter.is_params));
        !matches!(last.ty.without_annotation(), TypeRef::Array(..)) && given.len() != 1
    }

    fn omits_arguments(&self, call: Node<'a>, callee: MemberId) -> bool {
        let parameters = self.model.member_decl(callee).parameters.iter().filter(|it| !it.is_params);
        self.pairs(call, callee).len() + usize::from(self.extended_receiver(call, callee)) < parameters.count()
    }
}
