//! Properties, indexers and events, which take their modifiers from their accessors (II.22.28).

use super::methods::Signature;
use super::schema::*;
use super::signature::Header;
use super::tables::Token;
use super::{Scope, is_speakable, modifiers};
use crate::base::{HashSet, Name};
use crate::decl::{Access, AccessorKind, Annotations, MemberDecl, MemberKind, Modifiers};

const SETTER: u32 = 0x01;
const GETTER: u32 = 0x02;
const ADDER: u32 = 0x08;

impl Scope<'_> {
    /// Each accessor's role and method.
    fn accessors(&self, owner: Token) -> Vec<(u32, u32)> {
        let rows = self.tables.owned_by(ACCESSOR_OWNER, owner).take_while(|_| self.spend(1).is_some());
        rows.map(|row| (self.tables.get(ACCESSOR_ROLE, row), self.tables.get(ACCESSOR_METHOD, row))).collect()
    }

    /// Adds to `claimed` the methods that the property stands for.
    pub fn property(&self, row: u32, indexer: Option<&str>, claimed: &mut HashSet<u32>) -> Option<MemberDecl> {
        let name = Some(self.tables.text(PROPERTY_NAME, row)).filter(|name| is_speakable(name))?;
        let count = Header::read(&mut self.tables.blob(PROPERTY_SIGNATURE, row))?.parameter_count;
        // C# reaches any other property with parameters through its accessors.
        let (kind, name) = match count {
            0 => (MemberKind::Property, name),
            _ if indexer == Some(name) => (MemberKind::Indexer, "this[]"),
            _ => return None,
        };
        let methods = self.accessors(Token(Table::Property, row));
        claimed.extend(methods.iter().map(|(_, method)| *method));
        let visible = [GETTER, SETTER].into_iter().filter_map(|wanted| {
            let &(role, method) = methods.iter().find(|(role, _)| *role == wanted)?;
            let flags = Some(self.method_modifiers(method)).filter(|flags| self.is_visible(*flags))?;
            Some((role, flags, self.of_method(method).signature(method)))
        });
        let visible: Vec<_> = visible.collect();
        let widest = visible.iter().map(|(_, flags, _)| *flags).max_by_key(|f| f.access().map(|a: Access| a as u8))?;
        let accessors = visible.iter().map(|(role, flags, signature)| {
            let kind = match (*role, signature.modifier) {
                (GETTER, _) => AccessorKind::Get,
                (_, "IsExternalInit") => AccessorKind::Init,
                _ => AccessorKind::Set,
            };
            let is_narrower = flags.access() != widest.access();
            (kind, modifiers::written(if is_narrower { *flags & Modifiers::ACCESS } else { Modifiers::empty() }))
        });
        let accessors = accessors.collect();
        let mut annotations = Annotations::empty();
        for (role, _, signature) in &visible {
            let value = if *role == SETTER { signature.parameters.last() } else { None };
            annotations |= value.map_or(signature.annotations, |value| value.annotations);
        }
        let (role, _, Signature { mut ty, passing, mut parameters, .. }) = visible.into_iter().next()?;
        if role == SETTER {
            ty = parameters.pop()?.ty;
        }
        let attributes = self.attributes(Table::Property, row);
        let required = if attributes.has("RequiredMember") { Modifiers::REQUIRED } else { Modifiers::empty() };
        Some(MemberDecl {
            ty,
            passing,
            parameters: parameters.into(),
            accessors,
            annotations: annotations | attributes.annotations(),
            attributes: attributes.kept(),
            ..MemberDecl::new(kind, Name::new(name), self.written(widest | required))
        })
    }

    pub fn event(&self, row: u32, claimed: &mut HashSet<u32>) -> Option<MemberDecl> {
        let name = Some(self.tables.text(EVENT_NAME, row)).filter(|name| is_speakable(name))?;
        let methods = self.accessors(Token(Table::Event, row));
        claimed.extend(methods.iter().map(|(_, method)| *method));
        let (_, adder) = methods.iter().find(|(role, _)| *role == ADDER)?;
        let flags = Some(self.method_modifiers(*adder)).filter(|flags| self.is_visible(*flags))?;
        let attributes = self.attributes(Table::Event, row);
        Some(MemberDecl {
            ty: self.type_of(self.tables.token(EVENT_TYPE, row), &attributes),
            annotations: Annotations::OBLIVIOUS,
            attributes: attributes.kept(),
            ..MemberDecl::new(MemberKind::Event, Name::new(name), self.written(flags))
        })
    }
}
