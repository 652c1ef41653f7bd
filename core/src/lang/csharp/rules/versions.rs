//! Features that a project's `LangVersion` does not have yet, from C# 8 on.

use super::Rules;
use super::context::function_around;
use super::declarations::has_body;
use crate::decl::TypeKind;
use crate::model::tree::NodeKind::{
    Accessor, AccessorList, AndPattern, Assignment, AttributeList, Binary, Collection, ForEach, FunctionPointerType,
    IfNotNull, Interpolated, Lambda, ListPattern, LocalDeclaration, LocalFunction, Member, MemberDeclaration, Modifier,
    New, NotPattern, NullableType, OrPattern, ParameterList, ParenthesizedPattern, PositionalClause, Postfix, Prefix,
    PropertyClause, Range, RelationalPattern, Root, String, Subpattern, SwitchExpression, TypeDeclaration, Using,
    UsingDirective, With,
};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Owner, Ty};

impl Rules<'_> {
    pub(super) fn version(&mut self, node: Node) {
        if self.language_version >= 14 {
            return;
        }
        let Some((since, feature)) = self.feature(node).filter(|(since, _)| *since > self.language_version) else {
            return;
        };
        let id = match self.language_version {
            7 => "CS8370",
            8 => "CS8400",
            9 => "CS8773",
            10 => "CS8936",
            11 => "CS9058",
            12 => "CS9202",
            13 => "CS9260",
            _ => return,
        };
        let message = format!("{feature} needs C# {since}, and the project has {}", self.language_version);
        self.error_unless_extended(node, id, &message, &Ty::Unknown);
    }

    fn feature(&self, node: Node) -> Option<(u8, &'static str)> {
        let is_in_interface = self.types.kind_of(&self.own_type()) == Some(TypeKind::Interface);
        Some(match node.kind() {
            SwitchExpression => (8, "a switch expression"),
            PropertyClause | PositionalClause => (8, "a recursive pattern"),
            Range => (8, "a range"),
            Prefix if node.operator() == "^" => (8, "an index from the end"),
            Assignment if node.operator() == "??=" => (8, "??="),
            Postfix if node.operator() == "!" => (8, "the operator !"),
            NullableType if self.types.is_reference_type(&self.resolve(node)) => (8, "a nullable reference type"),
            LocalDeclaration if node.has_token("using") => (8, "a using declaration"),
            ForEach | Using if node.has_token("await") => (8, "an asynchronous foreach or using"),
            LocalFunction if node.has_token("static") => (8, "a static local function"),
            MemberDeclaration
                if is_in_interface
                    && node.has_token("static")
                    && (node.has_token("abstract") || node.has_token("virtual")) =>
            {
                (11, "a static abstract member")
            }
            MemberDeclaration if is_in_interface && has_body(node) => (8, "a body in an interface"),
            TypeDeclaration if node.has_token("file") => (11, "a file-local type"),
            TypeDeclaration if node.has_token("record") && (node.has_token("struct") || node.has_token("class")) => {
                (10, "a record struct")
            }
            TypeDeclaration if node.has_token("record") => (9, "a record"),
            TypeDeclaration if node.child_of_kind(ParameterList).is_some() && !node.has_token("delegate") => {
                (12, "a primary constructor")
            }
            Accessor if node.part(Role::Name).name() == "init" => (9, "an init accessor"),
            With => (9, "a with expression"),
            New if node.child(Role::Type).is_none() => (9, "new without a type"),
            NotPattern | AndPattern | OrPattern | RelationalPattern | ParenthesizedPattern => {
                (9, "a combined or relational pattern")
            }
            Lambda if node.child(Role::Type).is_some() || node.child_of_kind(AttributeList).is_some() => {
                (10, "a return type or an attribute on a lambda")
            }
            Lambda if node.has_token("static") => (9, "a static lambda"),
            FunctionPointerType => (9, "a function pointer"),
            Root if self.body.owner == Owner::Statements => (9, "a top-level statement"),
            UsingDirective if node.has_token("global") => (10, "a global using"),
            Subpattern if node.has_token(":") && node.first().kind() == Member => (10, "an extended property pattern"),
            ListPattern => (11, "a list pattern"),
            String | Interpolated if node.text().trim_start_matches('$').starts_with("\"\"\"") => (11, "a raw string"),
            String if node.text().ends_with('8') => (11, "a UTF-8 string"),
            Modifier if node.name() == "required" || node.name() == "scoped" => (11, "required or scoped"),
            Binary if node.operator() == ">>>" => (11, ">>>"),
            Collection if node.role() != Role::Left => (12, "a collection expression"),
            NodeKind::Parameter if node.initial_value().is_some() && function_around(node).kind() == Lambda => {
                (12, "a default in a lambda")
            }
            NodeKind::Parameter
                if node.has_token("params")
                    && !matches!(self.resolve(node.part(Role::Type)), Ty::Array(..) | Ty::Unknown) =>
            {
                (13, "params of a collection")
            }
            NodeKind::Constraint if node.has_token("allows") => (13, "allows ref struct"),
            MemberDeclaration if node.has_token("partial") && node.child_of_kind(AccessorList).is_some() => {
                (13, "a partial property")
            }
            Assignment if node.part(Role::Left).kind() == IfNotNull => (14, "an assignment after ?."),
            _ => return None,
        })
    }
}
