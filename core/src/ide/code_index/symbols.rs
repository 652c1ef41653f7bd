//! Ids that stay the same when other code changes, and what an index says of each symbol.

use xxhash_rust::xxh3::xxh3_64;

use super::{IndexedKind, IndexedSymbol};
use crate::base::{FilePath, Name};
use crate::decl::{MemberKind, Modifiers, TypeKind};
use crate::ide::Describer;
use crate::ide::documentation_id::documentation_id;
use crate::model::index::{DocumentId, TypeId};
use crate::model::{MemberId, Model, Symbol};

const SCHEME: &str = "sharpscope";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Symbol(Symbol),
    Parameter(MemberId, u16),
    /// By where it is declared.
    Local(DocumentId, u32, Name),
}

fn escaped(name: &str) -> String {
    let is_simple = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_+-$".contains(c));
    if is_simple { name.to_owned() } else { format!("`{}`", name.replace('`', "``")) }
}

fn namespace_descriptors(namespace: &str) -> String {
    namespace.split('.').filter(|name| !name.is_empty()).map(|name| escaped(name) + "/").collect()
}

/// It has no version, so a project's symbols are the same as those of the assembly built from it.
fn type_id(model: &Model, root: &FilePath, id: TypeId) -> String {
    let mut levels: Vec<_> = model.index.enclosing(id).map(|id| model.index.ty(id)).collect();
    levels.reverse();
    let package = model.index.assembly(levels[0].assembly).name.replace(' ', "  ");
    let package = if package.is_empty() { "." } else { &package };
    let mut text = format!("{SCHEME} nuget {package} . {}", namespace_descriptors(&levels[0].namespace));
    if let Some(part) = levels[0].parts.first().filter(|_| levels[0].modifiers.contains(Modifiers::FILE)) {
        text += &(escaped(&model.document(part.document).path.relative_to(root)) + "/");
    }
    for level in levels {
        text += &escaped(&if level.arity == 0 {
            level.name.to_string()
        } else {
            format!("{}+{}", level.name, level.arity)
        });
        text.push('#');
    }
    text
}

/// Overloads differ by a hash of their signatures, since a number would change whenever one is added.
fn member_id(model: &Model, root: &FilePath, id: MemberId) -> String {
    let (decl, signature) = (model.member_decl(id), model.signature(id));
    let name = match signature.explicit_interface.as_ref().or(signature.receiver.as_ref()) {
        Some(qualifier) => escaped(&format!("{}.{}", model.show(qualifier), decl.name)),
        None => escaped(&decl.name),
    };
    let owner = type_id(model, root, id.owner);
    match decl.kind {
        MemberKind::EnumMember | MemberKind::Field | MemberKind::Property | MemberKind::Event => {
            format!("{owner}{name}.")
        }
        _ => format!("{owner}{name}({:08x}).", xxh3_64(documentation_id(model, Symbol::Member(id)).as_bytes()) as u32),
    }
}

fn kind_of(model: &Model, symbol: Symbol) -> IndexedKind {
    match symbol {
        Symbol::Namespace(_) => IndexedKind::Namespace,
        Symbol::Type(id) => match model.index.ty(id).kind {
            TypeKind::Class | TypeKind::Record => IndexedKind::Class,
            TypeKind::Struct | TypeKind::RecordStruct => IndexedKind::Struct,
            TypeKind::Interface => IndexedKind::Interface,
            TypeKind::Enum => IndexedKind::Enum,
            TypeKind::Delegate => IndexedKind::Delegate,
        },
        Symbol::Member(id) => match model.member_kind(id) {
            MemberKind::EnumMember => IndexedKind::EnumMember,
            MemberKind::Field if model.member_decl(id).is(Modifiers::CONST) => IndexedKind::Constant,
            MemberKind::Field => IndexedKind::Field,
            MemberKind::Property | MemberKind::Indexer => IndexedKind::Property,
            MemberKind::Constructor => IndexedKind::Constructor,
            MemberKind::Method | MemberKind::Finalizer => IndexedKind::Method,
            MemberKind::Operator | MemberKind::Conversion => IndexedKind::Operator,
            MemberKind::Event => IndexedKind::Event,
        },
    }
}

/// The first that any of its parts has.
fn documentation(model: &Model, symbol: Symbol) -> String {
    let places: Vec<_> = match symbol {
        Symbol::Type(id) => model.authored_parts(id).map(|part| model.part_place(part)).collect(),
        _ => model.place(symbol).into_iter().collect(),
    };
    let mut texts = places.iter().map(|place| model.document(place.part.document).summary.documentation(&place.extent));
    texts.find(|text| !text.is_empty()).unwrap_or_default()
}

/// Leaves `bases` and `is_external` to the caller, who knows the other symbols.
pub fn describe(model: &Model, root: &FilePath, key: Key) -> IndexedSymbol {
    let plain = |id, name, kind, signature| IndexedSymbol {
        id,
        name,
        kind,
        signature,
        documentation: String::new(),
        bases: Vec::new(),
        is_external: false,
    };
    match key {
        Key::Local(_, at, name) => plain(format!("local {at}"), name.to_string(), IndexedKind::Local, String::new()),
        Key::Parameter(member, position) => {
            let parameter = model.member_decl(member).parameters.get(usize::from(position));
            let (name, signature) =
                parameter.map(|p| (p.name.to_string(), format!("{} {}", p.ty, p.name))).unwrap_or_default();
            plain(
                format!("{}({})", member_id(model, root, member), escaped(&name)),
                name,
                IndexedKind::Parameter,
                signature,
            )
        }
        Key::Symbol(symbol) => {
            let id = match symbol {
                Symbol::Namespace(name) if name.is_empty() => format!("{SCHEME} . . . `global::`/"),
                Symbol::Namespace(name) => format!("{SCHEME} . . . {}", namespace_descriptors(&name)),
                Symbol::Type(id) => type_id(model, root, id),
                Symbol::Member(id) => member_id(model, root, id),
            };
            let brief = Describer { model, base: root }.brief(symbol);
            IndexedSymbol {
                documentation: documentation(model, symbol),
                ..plain(id, brief.name, kind_of(model, symbol), brief.signature)
            }
        }
    }
}
