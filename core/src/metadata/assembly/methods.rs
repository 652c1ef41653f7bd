//! Methods, constructors and operators, and their parameters (II.22.26, II.22.33).

use super::cursor::Cursor;
use super::members::result_passing;
use super::modifiers::{self, SPECIAL_NAME};
use super::schema::*;
use super::signature::{Header, Typed};
use super::tables::Token;
use super::{Scope, is_speakable};
use crate::base::Name;
use crate::decl::{Annotations, MemberDecl, MemberKind, Modifiers, Parameter, Passing, TypeKind, TypeRef, Written};

const IN: u32 = 0x01;
const OUT: u32 = 0x02;
const OPTIONAL: u32 = 0x10;
const VARIABLE_ARGUMENTS: u8 = 5;

#[rustfmt::skip]
const OPERATORS: &[(&str, &str)] = &[
    ("Addition", "+"), ("Subtraction", "-"), ("Multiply", "*"), ("Multiplication", "*"), ("Division", "/"),
    ("Modulus", "%"), ("BitwiseAnd", "&"), ("BitwiseOr", "|"), ("ExclusiveOr", "^"), ("LeftShift", "<<"),
    ("RightShift", ">>"), ("UnsignedRightShift", ">>>"), ("Equality", "=="), ("Inequality", "!="), ("LessThan", "<"),
    ("GreaterThan", ">"), ("LessThanOrEqual", "<="), ("GreaterThanOrEqual", ">="), ("UnaryPlus", "+"),
    ("UnaryNegation", "-"), ("LogicalNot", "!"), ("OnesComplement", "~"), ("Increment", "++"), ("Decrement", "--"),
    ("True", "true"), ("False", "false"), ("Implicit", "implicit"), ("Explicit", "explicit"),
];

pub struct Signature<'a> {
    pub ty: TypeRef,
    pub passing: Passing,
    /// The required modifier of the result.
    pub modifier: &'a str,
    /// Of the method and of its result.
    pub annotations: Annotations,
    pub parameters: Vec<Parameter>,
}

impl<'a> Scope<'a> {
    pub fn method_modifiers(&self, row: u32) -> Modifiers {
        let is_covariant = || self.attributes(Table::Method, row).has("PreserveBaseOverrides");
        modifiers::of_method(self.tables.get(METHOD_FLAGS, row), self.owner.kind == TypeKind::Interface, is_covariant)
    }

    pub fn method(&self, row: u32) -> Option<MemberDecl> {
        let mut flags = Some(self.method_modifiers(row)).filter(|flags| self.is_visible(*flags))?;
        let name = self.tables.text(METHOD_NAME, row);
        let is_special = self.tables.get(METHOD_FLAGS, row) & SPECIAL_NAME != 0;
        let operator = if is_special { operator(name) } else { None };
        let (kind, name) = match operator {
            Some((kind, symbol, is_checked)) => {
                flags.set(Modifiers::CHECKED, is_checked);
                (kind, symbol)
            }
            None if name == ".ctor" => (MemberKind::Constructor, Name::new(name)),
            None if is_speakable(name) => (MemberKind::Method, Name::new(name)),
            None => return None,
        };
        let scope = self.of_method(row);
        let Signature { ty, passing, mut parameters, annotations, .. } = scope.signature(row);
        let is_overridable = flags.intersects(Modifiers::VIRTUAL | Modifiers::OVERRIDE);
        if name == "Finalize" && parameters.is_empty() && is_overridable && flags.contains(Modifiers::PROTECTED) {
            return Some(MemberDecl {
                ty,
                ..MemberDecl::new(MemberKind::Finalizer, Name::new("~"), Written::default())
            });
        }
        let attributes = self.attributes(Table::Method, row);
        flags.set(Modifiers::READONLY, attributes.has("IsReadOnly"));
        if let Some(first) = parameters.first_mut() {
            first.is_this = flags.contains(Modifiers::STATIC) && attributes.has("Extension");
        }
        Some(MemberDecl {
            ty,
            passing,
            type_parameters: scope.type_parameters(Token(Table::Method, row), 0),
            parameters: parameters.into(),
            annotations,
            attributes: attributes.kept(),
            ..MemberDecl::new(kind, name, self.written(flags))
        })
    }

    pub fn signature(&self, method: u32) -> Signature<'a> {
        let mut blob = self.tables.blob(METHOD_SIGNATURE, method);
        let header = Header::read(&mut blob).filter(|header| self.spend(header.parameter_count).is_some());
        let Header { convention, parameter_count } = header.unwrap_or_else(|| {
            blob = Cursor::default();
            Header::default()
        });
        // The result is number 0. It and any parameter may lack a row.
        let mut rows = vec![0; parameter_count + 1];
        for row in self.tables.list(METHOD_PARAMS, method).take(rows.len()) {
            if let Some(slot) = rows.get_mut(self.tables.get(PARAM_SEQUENCE, row) as usize) {
                *slot = row;
            }
        }
        let attributes = self.attributes(Table::Param, rows[0]);
        let Typed { ty, is_by_ref, modifier, annotations, .. } = self.typed(&mut blob, &attributes);
        let mut parameters: Vec<_> = rows[1..].iter().map(|row| self.parameter(*row, &mut blob)).collect();
        if convention == VARIABLE_ARGUMENTS {
            parameters.push(Parameter { name: Name::new("__arglist"), ..Parameter::default() });
        }
        let passing = result_passing(is_by_ref, modifier == "InAttribute" || attributes.has("IsReadOnly"));
        for name in attributes.texts("NotNullIfNotNull") {
            if let Some(parameter) = parameters.iter_mut().find(|parameter| parameter.name == name) {
                parameter.annotations |= Annotations::DECIDES_RESULT;
            }
        }
        let annotations = annotations | self.attributes(Table::Method, method).annotations();
        Signature { ty, passing, modifier, annotations, parameters }
    }

    fn parameter(&self, row: u32, blob: &mut Cursor<'a>) -> Parameter {
        let flags = self.tables.get(PARAM_FLAGS, row);
        let attributes = self.attributes(Table::Param, row);
        let Typed { ty, is_by_ref, is_struct, annotations, .. } = self.typed(blob, &attributes);
        let passing = match is_by_ref {
            false => Passing::Value,
            true if flags & (IN | OUT) == OUT => Passing::Out,
            true if attributes.has("RequiresLocation") => Passing::RefReadonly,
            true if attributes.has("IsReadOnly") => Passing::In,
            true => Passing::Ref,
        };
        let is_params = attributes.has("ParamArray") || attributes.has("ParamCollection");
        let takes_null = !matches!(ty.without_annotation(), TypeRef::Variable { .. })
            && (!is_struct || matches!(ty, TypeRef::Nullable(_)));
        let mut default = None;
        if flags & OPTIONAL != 0 {
            let value = self.tables.constant(Token(Table::Param, row), &attributes, Some(ty.without_annotation()));
            default = Some(value.filter(|value| takes_null || &**value != "null").unwrap_or_else(|| "default".into()));
        }
        Parameter {
            name: Name::new(self.tables.text(PARAM_NAME, row)),
            at: 0,
            ty,
            passing,
            is_this: false,
            is_params,
            is_scoped: !is_params && attributes.has("ScopedRef"),
            annotations,
            default,
        }
    }
}

/// The kind, the symbol, and whether it is `checked`.
pub fn operator(method: &str) -> Option<(MemberKind, Name, bool)> {
    let name = method.strip_prefix("op_")?;
    let unchecked = name.strip_prefix("Checked").unwrap_or(name);
    let stem = unchecked.strip_suffix("Assignment").unwrap_or(unchecked);
    let (_, symbol) = OPERATORS.iter().find(|(known, _)| *known == stem)?;
    let is_compound = stem != unchecked && !matches!(*symbol, "++" | "--");
    let kind = if matches!(stem, "Implicit" | "Explicit") { MemberKind::Conversion } else { MemberKind::Operator };
    Some((kind, Name::new(&format!("{symbol}{}", if is_compound { "=" } else { "" })), unchecked != name))
}
