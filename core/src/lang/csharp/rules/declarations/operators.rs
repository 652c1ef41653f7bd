//! The declarations of operators and conversions (C# specification 15.10).

use std::sync::Arc;

use super::Declared;
use crate::base::Name;
use crate::decl::{Access, Extension, MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::model::Ty;

fn partner(operator: &str) -> Option<&'static str> {
    let pairs = [["==", "!="], ["<", ">"], ["<=", ">="], ["true", "false"]];
    pairs.into_iter().find_map(|[a, b]| if operator == a { Some(b) } else { (operator == b).then_some(a) })
}

fn is_abstract(member: Declared) -> bool {
    member.is_in_interface() && member.is(Modifiers::ABSTRACT | Modifiers::VIRTUAL)
}

/// The compiler has other ids for the operands of an abstract operator, and of one in an extension block.
fn id_for(member: Declared, plain: &'static str) -> &'static str {
    let (of_abstract, of_extension) = match plain {
        "CS0562" => ("CS8921", "CS9317"),
        "CS0559" => ("CS8922", "CS9318"),
        "CS0448" => ("CS8923", plain),
        "CS0563" => ("CS8924", "CS9319"),
        "CS0564" => ("CS8925", "CS9320"),
        "CS0556" => ("CS8931", plain),
        _ => return plain,
    };
    match member.decl.extension {
        Some(_) => of_extension,
        None if is_abstract(member) => of_abstract,
        None => plain,
    }
}

impl<'a> Rules<'a> {
    pub(super) fn operator_declaration(&mut self, member: Declared<'a>) {
        let Declared { id, decl, node, name, .. } = member;
        self.body_presence(member, node, name);
        self.restricted_result(node);
        if !self.types.has_known_signature(id) {
            return;
        }
        let is_compound = decl.name.ends_with('=') && partner(&decl.name).is_none();
        let is_in_place = is_compound
            || !member.is(Modifiers::STATIC) && decl.parameters.is_empty() && matches!(decl.name.as_str(), "++" | "--");
        let is_explicit = decl.explicit_interface.is_some();
        let is_public = is_explicit || self.model.member_access(id) == Access::Public;
        let needs_abstract = member.is_in_interface()
            && (decl.kind == MemberKind::Conversion || matches!(decl.name.as_str(), "==" | "!="));

        let fault = match decl.kind {
            _ if decl.passing != Passing::Value => Some(("CS1519", "an operator cannot return a reference")),
            _ if member.is(Modifiers::CHECKED)
                && let Some(fault) = self.checked_fault(member) =>
            {
                Some(fault)
            }
            _ if is_in_place => self.in_place_fault(member, is_public),
            _ if is_explicit && !member.is(Modifiers::STATIC) => Some(("CS8930", "this implementation must be static")),
            _ if is_explicit => None,
            _ if !member.is(Modifiers::STATIC) || !is_public => {
                Some(("CS0558", "an operator must be public and static"))
            }
            _ if needs_abstract && !is_abstract(member) => {
                Some(("CS0567", "in an interface, this operator must be abstract or virtual"))
            }
            MemberKind::Conversion => self.conversion_fault(member),
            _ => self.operator_fault(member),
        };
        if let Some((error, message)) = fault {
            self.error(name, id_for(member, error), message);
        }
    }

    fn checked_fault(&self, member: Declared) -> Option<(&'static str, &'static str)> {
        let model = self.model;
        let own = model.signature(member.id);
        let can_overflow = match member.decl.name.as_str() {
            "implicit" => return Some(("CS9024", "an implicit conversion cannot be checked")),
            "+" => own.parameters.len() == 2,
            name => matches!(name, "explicit" | "++" | "--" | "-" | "*" | "/" | "+=" | "-=" | "*=" | "/="),
        };
        let is_plain_twin = |id| {
            let other = model.signature(id);
            !model.member_decl(id).is(Modifiers::CHECKED)
                && other.parameters == own.parameters
                && self.types.same(&other.ty, &own.ty) != Fit::No
        };
        if !can_overflow {
            Some(("CS9023", "the operator {} cannot be checked"))
        } else if member.decl.explicit_interface.is_none()
            && member.decl.extension.is_none()
            && !model.members_named(member.id.owner, member.decl.name).any(is_plain_twin)
        {
            Some(("CS9025", "a checked operator needs a twin that is not checked"))
        } else {
            None
        }
    }

    /// Since C# 14, `+=` and `++` may be instance members that change their receiver.
    fn in_place_fault(&self, member: Declared, is_public: bool) -> Option<(&'static str, &'static str)> {
        let signature = self.model.signature(member.id);
        let is_copied = |block: &Arc<Extension>| {
            block.receiver.passing != Passing::Ref
                && signature.receiver.as_ref().is_some_and(|ty| self.types.is_value_type(ty))
        };
        Some(match signature.parameters.len() {
            _ if member.is(Modifiers::STATIC) => ("CS0106", "the operator {} cannot be static"),
            _ if !is_public => ("CS9308", "the operator {} must be public"),
            2 => ("CS1020", "{} is no binary operator"),
            0 | 3.. if member.decl.name.ends_with('=') => ("CS9313", "the operator {} takes one parameter"),
            _ if !self.is(&signature.ty, Primitive::Void) => ("CS9310", "the operator {} must be void"),
            _ if member.decl.extension.as_ref().is_some_and(is_copied) => {
                ("CS9322", "{} changes a struct, so the receiver must be ref")
            }
            _ => return None,
        })
    }

    /// The type that it is declared in, the one that it extends, or in an abstract one the `T` of `where T : I<T>`.
    fn is_own_type(&self, member: Declared, ty: &Ty) -> bool {
        let own = self.model.signature(member.id).receiver.clone().unwrap_or_else(|| self.own_type());
        let is_it = |ty: &Ty| self.types.same(ty, &own) == Fit::Yes;
        let bare = self.types.underlying(ty);
        is_it(ty)
            || is_it(bare)
            || is_abstract(member) && bare.is_type_parameter() && self.types.is_subtype(bare, &own) == Fit::Yes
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
                    && (member.decl.extension.is_some()
                        || self.types.same(&model.signature(other).ty, &signature.ty) != Fit::No)
            })
        };
        Some(match &signature.parameters[..] {
            [_] if !is_unary && !matches!(symbol, "+" | "-") => ("CS1019", "{} is no unary operator"),
            [_, _] if is_unary => ("CS1020", "{} is no binary operator"),
            [] | [_, _, _, ..] if is_unary => ("CS1535", "the operator {} takes one parameter"),
            [] | [_, _, _, ..] => ("CS1534", "the operator {} takes two parameters"),
            _ if self.is(&signature.ty, Primitive::Void) => ("CS0590", "an operator cannot be void"),
            [(_, only)] if matches!(symbol, "++" | "--") && !self.is_own_type(member, only) => {
                ("CS0559", "the parameter of {} must be of its own type")
            }
            [(_, only)] if matches!(symbol, "++" | "--") && self.types.is_subtype(&signature.ty, only) == Fit::No => {
                ("CS0448", "{} must return the type of its parameter")
            }
            [_] if matches!(symbol, "true" | "false") && !self.is(&signature.ty, Primitive::Boolean) => {
                ("CS0215", "the operator {} must return bool")
            }
            [(_, only)] if !self.is_own_type(member, only) => ("CS0562", "the parameter of {} must be of its own type"),
            [(_, first), _] if matches!(symbol, "<<" | ">>" | ">>>") && !self.is_own_type(member, first) => {
                ("CS0564", "the first parameter of {} must be of its own type")
            }
            [(_, first), (_, second)] if !self.is_own_type(member, first) && !self.is_own_type(member, second) => {
                ("CS0563", "one parameter of {} must be of its own type")
            }
            [(_, first), (_, second)]
                if is_abstract(member)
                    && matches!(symbol, "==" | "!=")
                    && !first.is_type_parameter()
                    && !second.is_type_parameter()
                    && !self.types.is_nullable(first) =>
            {
                ("CS9046", "one parameter of {} must be a type parameter that has this interface")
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
        let other = self.types.underlying(if self.is_own_type(member, source) { target } else { source });
        let derives = |a: &Ty, b: &Ty| !a.is_type_parameter() && self.types.is_subtype(a, b) == Fit::Yes;
        let is_twin = |id| {
            let twin = model.signature(id);
            id < member.id
                && model.member_decl(id).is(Modifiers::CHECKED) == member.is(Modifiers::CHECKED)
                && model.member_decl(id).explicit_interface.is_none()
                && twin.parameters.first().is_some_and(|(_, ty)| self.types.same(ty, source) == Fit::Yes)
                && self.types.same(&twin.ty, target) == Fit::Yes
        };
        Some(match () {
            () if self.is(target, Primitive::Void) => ("CS0590", "an operator cannot be void"),
            () if [source, target].iter().any(|ty| self.types.kind_of(ty) == Some(TypeKind::Interface)) => {
                ("CS0552", "no conversion leads to or from an interface")
            }
            () if !self.is_own_type(member, source) && !self.is_own_type(member, target) => {
                ("CS0556", "a conversion must lead to or from its own type")
            }
            () if self.is_own_type(member, source) && self.is_own_type(member, target) => {
                ("CS0555", "a type does not convert to itself")
            }
            () if is_abstract(member) => return None,
            () if *other == Ty::Dynamic => ("CS1964", "no conversion leads to or from dynamic"),
            () if derives(&self.own_type(), other) && !self.types.base_type().mentions(&|ty| *ty == Ty::Dynamic) => {
                ("CS0553", "no conversion leads to or from a base class")
            }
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
