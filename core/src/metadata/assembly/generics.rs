//! Type parameters and their constraints (II.22.20, II.22.21).

use super::Scope;
use super::nullable::{ANNOTATED, NOT_ANNOTATED, NullableFlags};
use super::schema::*;
use super::tables::{Tables, Token};
use crate::base::Name;
use crate::decl::{Constraint, TypeParameter, TypeRef, Variance};

const CLASS: u32 = 0x04;
const STRUCT: u32 = 0x08;
const NEW: u32 = 0x10;
const ALLOWS_REF_STRUCT: u32 = 0x20;

impl Tables {
    /// A nested type repeats those of its enclosing types before its own.
    pub fn variable_names(&self, owner: Token) -> Vec<Name> {
        self.owned_by(GENERIC_PARAM_OWNER, owner).map(|row| Name::new(self.text(GENERIC_PARAM_NAME, row))).collect()
    }
}

impl Scope<'_> {
    pub fn type_parameters(&self, owner: Token, inherited: usize) -> Box<[TypeParameter]> {
        self.tables.owned_by(GENERIC_PARAM_OWNER, owner).skip(inherited).map(|row| self.type_parameter(row)).collect()
    }

    fn type_parameter(&self, row: u32) -> TypeParameter {
        let flags = self.tables.get(GENERIC_PARAM_FLAGS, row);
        let has = |flag| flags & flag != 0;
        let mut constraints = Vec::new();
        let attributes = self.attributes(Table::GenericParam, row);
        let nullability = NullableFlags::new(&attributes, self.nullable_context).take();
        if has(STRUCT) {
            constraints.push(if attributes.has("IsUnmanaged") { Constraint::Unmanaged } else { Constraint::Struct });
        } else if has(CLASS) {
            constraints.push(if nullability == ANNOTATED { Constraint::NullableClass } else { Constraint::Class });
        } else if nullability == NOT_ANNOTATED {
            constraints.push(Constraint::NotNull);
        }
        let rows = self.tables.owned_by(CONSTRAINT_OWNER, Token(Table::GenericParam, row));
        let types = rows.take_while(|_| self.spend(1).is_some()).map(|row| {
            self.type_of(self.tables.token(CONSTRAINT_TYPE, row), &self.attributes(Table::GenericParamConstraint, row))
        });
        let is_implied = |ty: &TypeRef| has(STRUCT) && ty.last_name().is_some_and(|name| name == "ValueType");
        constraints.extend(types.filter(|ty| !is_implied(ty)).map(Constraint::Type));
        if has(NEW) && !has(STRUCT) {
            constraints.push(Constraint::New);
        }
        if has(ALLOWS_REF_STRUCT) {
            constraints.push(Constraint::AllowsRefStruct);
        }
        let variance = match flags & 3 {
            1 => Variance::Out,
            2 => Variance::In,
            _ => Variance::None,
        };
        TypeParameter { name: Name::new(self.tables.text(GENERIC_PARAM_NAME, row)), at: 0, variance, constraints }
    }
}
