//! Custom attributes (II.22.10, II.23.3), known by their names alone, as the compiler embeds its own copies.

use smallvec::SmallVec;

use super::constants::{literal, quoted};
use super::cursor::Cursor;
use super::schema::*;
use super::signature::element;
use super::tables::{Tables, Token};
use super::{Scope, split_arity};
use crate::base::{Name, limits};
use crate::decl::Attribute;

/// How the compiler keeps older compilers away from a feature. The author wrote no `Obsolete` there.
const COMPILER_OBSOLETIONS: [&str; 2] = ["Types with embedded references", "Constructors of types with required"];

/// Those of one declaration: each name without its suffix, and the row.
pub struct Attributes<'a> {
    tables: &'a Tables,
    rows: SmallVec<[(&'a str, u32); 4]>,
}

impl Tables {
    pub fn attributes(&self, owner: Token) -> Attributes<'_> {
        let rows = self.owned_by(ATTRIBUTE_PARENT, owner).map(|row| {
            let class = match self.token(ATTRIBUTE_CONSTRUCTOR, row) {
                Token(Table::Method, method) => Token(Table::TypeDef, self.list_owner(TYPE_DEF_METHODS, method)),
                Token(_, member) => self.token(MEMBER_REF_CLASS, member),
            };
            (self.type_name(class).strip_suffix("Attribute").unwrap_or_default(), row)
        });
        Attributes { tables: self, rows: rows.collect() }
    }

    pub fn friends(&self) -> Vec<Name> {
        let attributes = self.attributes(Token(Table::Assembly, 1));
        let rows = attributes.rows.iter().filter(|(name, _)| *name == "InternalsVisibleTo");
        let names = rows.filter_map(|(_, row)| self.arguments(*row).text()?.split(',').next());
        names.filter(|name| name.len() < limits::METADATA_NAME_BYTES).map(|name| Name::new(name.trim())).collect()
    }

    fn arguments(&self, attribute: u32) -> Cursor<'_> {
        Cursor::at(self.blob(ATTRIBUTE_VALUE, attribute).0, 2)
    }

    /// The positional arguments, if all are constants or types. `with_named` adds the named ones that are strings.
    fn written_arguments(&self, attribute: u32, with_named: bool) -> Option<String> {
        let mut signature = match self.token(ATTRIBUTE_CONSTRUCTOR, attribute) {
            Token(Table::Method, method) => self.blob(METHOD_SIGNATURE, method),
            Token(_, member) => self.blob(MEMBER_REF_SIGNATURE, member),
        };
        let _convention = signature.u8()?;
        let count = signature.u8()?;
        let _void = signature.u8()?;
        let mut values = self.arguments(attribute);
        let arguments = (0..count.min(4)).map(|_| match signature.u8()? {
            element::STRING => Some(quoted(values.text()?.chars())),
            element::CLASS => {
                signature.compressed()?;
                let name = values.text()?.split(',').next().filter(|name| name.len() < limits::METADATA_NAME_BYTES)?;
                Some(format!("typeof({})", split_arity(name).0.replace('+', ".")))
            }
            kind => literal(kind, &mut values),
        });
        let mut arguments = arguments.collect::<Option<Vec<_>>>()?;
        if with_named {
            arguments.extend(named_strings(&mut values).unwrap_or_default());
        }
        Some(arguments.join(", "))
    }
}

fn named_strings(values: &mut Cursor) -> Option<Vec<String>> {
    const ENUM: u8 = 0x55;
    let mut found = Vec::new();
    for _ in 0..values.u16()?.min(8) {
        let _field_or_property = values.u8()?;
        match values.u8()? {
            element::STRING => found.push(format!("{} = {}", values.text()?, quoted(values.text()?.chars()))),
            // Its type, its name, and a value that is nearly always an `int`.
            ENUM => _ = (values.text()?, values.text()?, values.u32()?),
            kind => _ = (values.text()?, literal(kind, values)?),
        }
    }
    Some(found)
}

impl<'a> Scope<'a> {
    pub fn attributes(&self, table: Table, row: u32) -> Attributes<'a> {
        let attributes = self.tables.attributes(if self.spend(1).is_some() { Token(table, row) } else { Token::NONE });
        self.spend(attributes.rows.len());
        attributes
    }
}

impl<'a> Attributes<'a> {
    pub fn has(&self, name: &str) -> bool {
        self.rows.iter().any(|(found, _)| *found == name)
    }

    pub fn arguments(&self, name: &str) -> Option<Cursor<'a>> {
        self.rows.iter().find(|(found, _)| *found == name).map(|(_, row)| self.tables.arguments(*row))
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.arguments(name)?.text()
    }

    pub fn kept(&self) -> Box<[Attribute]> {
        let kept = Attribute::KEPT.iter().flat_map(|kept| self.rows.iter().filter(move |(name, _)| name == kept));
        let is_compilers = |message: &str| COMPILER_OBSOLETIONS.iter().any(|start| message.starts_with(start));
        kept.filter(|(name, _)| *name != "Obsolete" || !self.text(name).is_some_and(is_compilers))
            .map(|(name, row)| Attribute {
                name: Name::new(name),
                arguments: self.tables.written_arguments(*row, name.starts_with("Html")).unwrap_or_default().into(),
            })
            .collect()
    }
}
