//! The declarations of operators and conversions (C# specification 15.10).

use super::Declared;
use crate::base::Name;
use crate::decl::{Access, MemberKind, Modifiers, Primitive, TypeKind};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::model::Ty;

fn partner(operator: &str) -> Option<&'static str> {
    let pairs = [["==", "!="], ["<", ">"], ["<=", ">="], ["true", "false"]];
    pairs.into_iter().find_map(|[a, b]| if operator == a { Some(b) } else { (operator == b).then_some(a) })
}

impl<'a> Rules<'a> {
    pub(super) fn operator_declaration(&mut self, member: Declared<'a>) {
        let Declared { id, decl, node, name, .. } = member;
        self.body_presence(member, node, name);
        self.restricted_result(node);
        let is_in_place = !member.is(Modifiers::STATIC)
            && (decl.name.ends_with('=') && partner(&decl.name).is_none() || decl.parameters.is_empty());
        if member.is_in_interface() && member.is(Modifiers::ABSTRACT | Modifiers::VIRTUAL)
            || decl.explicit_interface.is_some()
            || is_in_place
            || member.is(Modifiers::CHECKED)
            || decl.extension.is_some()
        {
            return self.doubt(node, "an abstract, checked or compound operator");
        }
        if !member.is(Modifiers::STATIC) || self.model.member_access(id) != Access::Public {
            self.error(name, "CS0558", "an operator must be public and static");
        }
        if member.is_in_interface()
            && (decl.kind == MemberKind::Conversion || matches!(decl.name.as_str(), "==" | "!="))
        {
            return self.error(name, "CS0567", "in an interface, this operator must be abstract or virtual");
        }
        if !self.types.has_known_signature(id) {
            return;
        }
        let fault = match decl.kind {
            MemberKind::Conversion => self.conversion_fault(member),
            _ => self.operator_fault(member),
        };
        if let Some((error, message)) = fault {
            self.error(name, error, message);
        }
    }

    fn is_own_type(&self, ty: &Ty) -> bool {
        self.types.same(self.types.underlying(ty), &self.own_type()) == Fit::Yes
    }

    fn operator_fault(&self, member: Declared) -> Option<(&'static str, &'static str)> {
        let model = self.model;
        let signature = model.signature(member.id);
        let symbol = member.decl.name.as_str();
        let is_unary = matches!(symbol, "!" | "~" | "++" | "--" | "true" | "false");
        let own = self.own_type();
        let has_partner = |name| {
            let mut namesakes = model.members_named(member.id.owner, Name::new(name));
            namesakes.any(|other| {
                model.have_same_parameters((other, &own), (member.id, &own))
                    && self.types.same(&model.signature(other).ty, &signature.ty) != Fit::No
            })
        };
        Some(match &signature.parameters[..] {
            [_] if !is_unary && !matches!(symbol, "+" | "-") => ("CS1019", "{} is no unary operator"),
            [_, _] if is_unary => ("CS1020", "{} is no binary operator"),
            [] | [_, _, _, ..] if is_unary => ("CS1535", "the operator {} takes one parameter"),
            [] | [_, _, _, ..] => ("CS1534", "the operator {} takes two parameters"),
            _ if self.is(&signature.ty, Primitive::Void) => ("CS0590", "an operator cannot be void"),
            [(_, only)] if matches!(symbol, "++" | "--") && !self.is_own_type(only) => {
                ("CS0559", "the parameter of {} must be of its own type")
            }
            [(_, only)] if matches!(symbol, "++" | "--") && self.types.is_subtype(&signature.ty, only) == Fit::No => {
                ("CS0448", "{} must return the type of its parameter")
            }
            [_] if matches!(symbol, "true" | "false") && !self.is(&signature.ty, Primitive::Boolean) => {
                ("CS0215", "the operator {} must return bool")
            }
            [(_, only)] if !self.is_own_type(only) => ("CS0562", "the parameter of {} must be of its own type"),
            [(_, first), _] if matches!(symbol, "<<" | ">>" | ">>>") && !self.is_own_type(first) => {
                ("CS0564", "the first parameter of {} must be of its own type")
            }
            [(_, first), (_, second)] if !self.is_own_type(first) && !self.is_own_type(second) => {
                ("CS0563", "one parameter of {} must be of its own type")
            }
            _ if partner(symbol).is_some_and(|name| !has_partner(name)) => {
                ("CS0216", "the operator {} needs its opposite too")
            }
            _ => return None,
        })
    }

    fn conversion_fault(&self, member: Declared) -> Option<(&'static str, &'static str)> {
        let model = self.model;
        let signature = model.signature(member.id);
        let [(_, source)] = &signature.parameters[..] else {
            return Some(("CS1019", "a conversion takes one parameter"));
        };
        let target = &signature.ty;
        let other = self.types.underlying(if self.is_own_type(source) { target } else { source });
        let derives = |a: &Ty, b: &Ty| !a.is_type_parameter() && self.types.is_subtype(a, b) == Fit::Yes;
        let is_twin = |id| {
            let twin = model.signature(id);
            id < member.id
                && !model.member_decl(id).is(Modifiers::CHECKED)
                && twin.parameters.first().is_some_and(|(_, ty)| self.types.same(ty, source) == Fit::Yes)
                && self.types.same(&twin.ty, target) == Fit::Yes
        };
        Some(match () {
            () if self.is(target, Primitive::Void) => ("CS0590", "an operator cannot be void"),
            () if [source, target].iter().any(|ty| self.types.kind_of(ty) == Some(TypeKind::Interface)) => {
                ("CS0552", "no conversion leads to or from an interface")
            }
            () if !self.is_own_type(source) && !self.is_own_type(target) => {
                ("CS0556", "a conversion must lead to or from its own type")
            }
            () if self.is_own_type(source) && self.is_own_type(target) => {
                ("CS0555", "a type does not convert to itself")
            }
            () if *other == Ty::Dynamic => ("CS1964", "no conversion leads to or from dynamic"),
            () if derives(&self.own_type(), other) => ("CS0553", "no conversion leads to or from a base class"),
            () if derives(other, &self.own_type()) => ("CS0554", "no conversion leads to or from a derived class"),
            () if ["implicit", "explicit"]
                .iter()
                .any(|name| model.members_named(member.id.owner, Name::new(name)).any(is_twin)) =>
            {
                ("CS0557", "this conversion is declared twice")
            }
            () => return None,
        })
    }
}
