//! Custom attributes (II.22.10, II.23.3), known by their names alone, as the compiler embeds its own copies.

use smallvec::SmallVec;

use super::constants::{literal, quoted};
use super::cursor::Cursor;
use super::schema::*;
use super::signature::element;
use super::tables::{Tables, Token};
use super::{Scope, split_arity};
use crate::base::{Name, limits};
use crate::decl::{Annotations, Attribute};

/// How the compiler keeps older compilers away from a feature. The author wrote no `Obsolete` there.
const COMPILER_OBSOLETIONS: [&str; 2] = ["Types with embedded references", "Constructors of types with required"];

/// Those of one declaration: each name without its suffix, and the row.
pub struct Attributes<'a> {
    tables: &'a Tables,
    rows: SmallVec<[(&'a str, u32); 4]>,
}

impl Tables {
    pub fn attributes(&self, owner: Token) -> Attributes<'_> {
        let rows = self.owned_by(ATTRIBUTE_PARENT, owner).map(|row| (self.attribute_name(row), row));
        Attributes { tables: self, rows: rows.collect() }
    }

    pub fn friends(&self) -> Vec<Name> {
        let attributes = self.attributes(Token(Table::Assembly, 1));
        let rows = attributes.rows.iter().filter(|(name, _)| *name == "InternalsVisibleTo");
        let names = rows.filter_map(|(_, row)| self.arguments(*row).text()?.split(',').next());
        names.filter(|name| name.len() < limits::METADATA_NAME_BYTES).map(|name| Name::new(name.trim())).collect()
    }

    fn is_usage(&self, attribute: u32) -> bool {
        self.attribute_name(attribute) == "AttributeUsage"
    }

    /// Without its suffix.
    fn attribute_name(&self, row: u32) -> &str {
        let class = match self.token(ATTRIBUTE_CONSTRUCTOR, row) {
            Token(Table::Method, method) => Token(Table::TypeDef, self.list_owner(TYPE_DEF_METHODS, method)),
            Token(_, member) => self.token(MEMBER_REF_CLASS, member),
        };
        self.type_name(class).strip_suffix("Attribute").unwrap_or_default()
    }

    fn arguments(&self, attribute: u32) -> Cursor<'_> {
        Cursor::at(self.blob(ATTRIBUTE_VALUE, attribute).0, 2)
    }

    /// The positional arguments, if all are constants or types. Of the named ones, those that `is_wanted`.
    fn written_arguments(&self, attribute: u32, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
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
            element::VALUE_TYPE if self.is_usage(attribute) => {
                signature.compressed()?;
                Some(format!("(AttributeTargets){}", values.u32()?))
            }
            kind => literal(kind, &mut values),
        });
        let mut arguments = arguments.collect::<Option<Vec<_>>>()?;
        arguments.extend(named_arguments(&mut values).into_iter().flatten().filter(|named| is_wanted(named)));
        Some(arguments.join(", "))
    }
}

/// The strings and the booleans among them.
fn named_arguments(values: &mut Cursor) -> Option<Vec<String>> {
    const BOOLEAN: u8 = 0x02;
    const ENUM: u8 = 0x55;
    let mut found = Vec::new();
    for _ in 0..values.u16()?.min(8) {
        let _field_or_property = values.u8()?;
        match values.u8()? {
            element::STRING => found.push(format!("{} = {}", values.text()?, quoted(values.text()?.chars()))),
            // Its type, its name, and a value that is nearly always an `int`.
            ENUM => _ = (values.text()?, values.text()?, values.u32()?),
            BOOLEAN => found.push(format!("{} = {}", values.text()?, literal(BOOLEAN, values)?)),
            kind => _ = (values.text()?, literal(kind, values)?),
        }
    }
    Some(found)
}

/// `named` is as `Name = value`.
fn is_kept(attribute: &str, named: &str) -> bool {
    attribute.starts_with("Html") && named.ends_with('"')
        || named.starts_with("DiagnosticId ")
        || named == "AllowMultiple = true"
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

    pub fn annotations(&self) -> Annotations {
        let is_true = |row| self.tables.arguments(row).u8() == Some(1);
        self.rows.iter().map(|&(name, row)| Annotations::of_attribute(name, is_true(row))).collect()
    }

    /// The first argument of each attribute of that name.
    pub fn texts(&self, name: &str) -> Vec<&'a str> {
        let rows = self.rows.iter().filter(|(found, _)| *found == name);
        rows.filter_map(|(_, row)| self.tables.arguments(*row).text()).collect()
    }

    pub fn kept(&self) -> Box<[Attribute]> {
        let kept = Attribute::KEPT.iter().flat_map(|kept| self.rows.iter().filter(move |(name, _)| name == kept));
        let is_compilers = |message: &str| COMPILER_OBSOLETIONS.iter().any(|start| message.starts_with(start));
        kept.filter(|(name, _)| *name != "Obsolete" || !self.text(name).is_some_and(is_compilers))
            .map(|(name, row)| Attribute {
                name: Name::new(name),
                arguments: self.tables.written_arguments(*row, |named| is_kept(name, named)).unwrap_or_default().into(),
            })
            .collect()
    }
}
