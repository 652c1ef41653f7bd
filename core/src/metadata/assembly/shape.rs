//! What a generator may have read of a type when its assembly was built: its attributes, and the types and attributes of
//! its members. Private ones count too, so this reads the tables itself.

use super::cursor::Cursor;
use super::schema::*;
use super::signature::element;
use super::split_arity;
use super::tables::{Tables, Token};
use crate::base::{HashMap, limits};

/// Stands for an array among the names in a type.
pub const ARRAY: &str = "[]";
const MOST_NAMES: usize = 32;

/// By their simple names.
pub type TypeShapes = HashMap<String, Vec<TypeShape>>;

pub struct TypeShape {
    pub attributes: Vec<AttributeShape>,
    /// By name. Overloads share an entry.
    pub members: HashMap<String, MemberShape>,
}

#[derive(Default)]
pub struct MemberShape {
    /// For a field or a property, the names in its type: `List`, `Int32`. `None` for a type that they do not describe.
    pub type_names: Option<Vec<String>>,
    pub attributes: Vec<AttributeShape>,
}

pub struct AttributeShape {
    /// Without its suffix.
    pub name: String,
    /// The compiler adds attributes of its own, but only from there.
    pub is_of_system: bool,
    /// Its encoded arguments, in which strings and the names of types stand as text.
    pub arguments: String,
}

impl Tables {
    /// Of the types in these rows. Rows may share their lists and blobs, so the work is bounded; `None` past that.
    pub fn shapes(&self, rows: impl Iterator<Item = u32>) -> Option<TypeShapes> {
        let maps = self.rows(Table::PropertyMap);
        let property_maps: HashMap<u32, u32> = maps.map(|map| (self.get(PROPERTY_MAP_PARENT, map), map)).collect();
        let mut budget = limits::PDB_BYTES;
        let mut shapes = TypeShapes::default();
        for row in rows {
            let attributes = self.attribute_shapes(Token(Table::TypeDef, row), &mut budget)?;
            let mut shape = TypeShape { attributes, members: HashMap::default() };
            let properties = property_maps.get(&row).map_or(0..0, |&map| self.list(PROPERTY_MAP_PROPERTIES, map));
            let kinds = [
                (FIELD_NAME, self.list(TYPE_DEF_FIELDS, row)),
                (PROPERTY_NAME, properties),
                (METHOD_NAME, self.list(TYPE_DEF_METHODS, row)),
            ];
            for (name, members) in kinds {
                for member in members {
                    let token = Token(name.0, member);
                    let name = self.text(name, member);
                    budget = budget.checked_sub(name.len() + size_of::<MemberShape>())?;
                    let entry = shape.members.entry(name.to_owned()).or_default();
                    entry.type_names = self.type_names(token);
                    entry.attributes.extend(self.attribute_shapes(token, &mut budget)?);
                }
            }
            shapes.entry(split_arity(self.text(TYPE_DEF_NAME, row)).0.to_owned()).or_default().push(shape);
        }
        Some(shapes)
    }

    fn attribute_shapes(&self, owner: Token, budget: &mut usize) -> Option<Vec<AttributeShape>> {
        let mut shapes = Vec::new();
        for row in self.owned_by(ATTRIBUTE_PARENT, owner) {
            let class = match self.token(ATTRIBUTE_CONSTRUCTOR, row) {
                Token(Table::Method, method) => Token(Table::TypeDef, self.list_owner(TYPE_DEF_METHODS, method)),
                Token(_, member) => self.token(MEMBER_REF_CLASS, member),
            };
            let namespace = match class {
                Token(Table::TypeDef, class) => self.text(TYPE_DEF_NAMESPACE, class),
                Token(Table::TypeRef, class) => self.text(TYPE_REF_NAMESPACE, class),
                // A generic attribute.
                _ => continue,
            };
            let name = self.type_name(class);
            let arguments = self.blob(ATTRIBUTE_VALUE, row).0;
            *budget = budget.checked_sub(arguments.len() + name.len() + size_of::<AttributeShape>())?;
            shapes.push(AttributeShape {
                name: name.strip_suffix("Attribute").unwrap_or(name).to_owned(),
                is_of_system: namespace.starts_with("System"),
                arguments: String::from_utf8_lossy(arguments).into_owned(),
            });
        }
        Some(shapes)
    }

    fn type_names(&self, Token(table, row): Token) -> Option<Vec<String>> {
        let mut signature = match table {
            Table::Field => Cursor::at(self.blob(FIELD_SIGNATURE, row).0, 1),
            Table::Property => Cursor::at(self.blob(PROPERTY_SIGNATURE, row).0, 2),
            _ => return None,
        };
        let mut names = Vec::new();
        let mut types_left = 1;
        while types_left > 0 && names.len() < MOST_NAMES {
            let mut code = signature.u8()?;
            let is_generic = code == element::GENERIC;
            if is_generic {
                code = signature.u8()?;
            }
            let name = match code {
                element::VECTOR => ARRAY,
                element::CLASS | element::VALUE_TYPE => {
                    split_arity(self.type_name(Token::decode(TYPE, signature.compressed()?))).0
                }
                _ => element::primitive(code)?.system_name(),
            };
            names.push(name.to_owned());
            types_left -= u64::from(code != element::VECTOR);
            if is_generic {
                types_left += u64::from(signature.compressed()?);
            }
        }
        (types_left == 0).then_some(names)
    }
}
