//! Members that hide others, with `new` or without (C# specification 15.3.5).

use crate::decl::{MemberKind, Modifiers};
use crate::lang::csharp::rules::declarations::Declared;
use crate::lang::csharp::rules::{Rules, diagnostic};
use crate::model::Ty;

impl<'a> Rules<'a> {
    pub(super) fn hiding(&mut self, member: Declared<'a>) {
        let model = self.model;
        let has_name = matches!(
            member.decl.kind,
            MemberKind::Field | MemberKind::Property | MemberKind::Indexer | MemberKind::Method | MemberKind::Event
        );
        if !has_name
            || member.is(Modifiers::OVERRIDE | Modifiers::PARTIAL)
            || member.decl.explicit_interface.is_some()
            || member.decl.extension.is_some()
        {
            return;
        }
        let bases = &self.types.ancestry(member.id.owner).classes;
        let hides_type =
            bases.iter().filter_map(Ty::id).any(|base| !model.index.nested_types(base, member.decl.name).is_empty());
        let (id, message) = match self.member_above(member) {
            None if member.is(Modifiers::NEW)
                && !hides_type
                && !member.is_in_interface()
                && member.decl.type_parameters.is_empty() =>
            {
                ("CS0109", "{} hides nothing, so it needs no new")
            }
            Some(above)
                if !member.is(Modifiers::NEW)
                    && (member.decl.type_parameters.is_empty() || model.member_kind(above) == MemberKind::Method) =>
            {
                let is_virtual =
                    model.member_decl(above).is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE);
                match is_virtual && !member.is_in_interface() && model.member_kind(above) == member.decl.kind {
                    true => ("CS0114", "{} hides a virtual member: write override or new"),
                    false => ("CS0108", "{} hides an inherited member: write new if that is meant"),
                }
            }
            _ => return,
        };
        if self.can_compare(member) {
            self.found.warnings.push(diagnostic(member.name, id, message).resting_on([self.own_type()]));
        }
    }
}
