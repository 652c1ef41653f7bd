//! Joins the packs' types into rows, so that what several packs declare alike is stored once.

use std::fmt::Debug;

use super::rewrite::Rewrite;
use super::{PackId, Packs, Variant};
use crate::base::{HashMap, Name};
use crate::decl::{MemberDecl, TypeDecl, TypeRef};
use crate::metadata::{Library, LibraryType};

#[derive(Default)]
pub struct Union {
    pub rows: Vec<UnionRow>,
    by_name: HashMap<RowName, Vec<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
struct RowName {
    namespace: Name,
    parent_row: Option<usize>,
    name: Name,
    arity: usize,
}

#[derive(Default)]
pub struct UnionRow {
    pub packs: Packs,
    pub headers: Variants<LibraryType>,
    pub decls: Variants<TypeDecl>,
    pub members: Variants<MemberDecl>,
}

pub struct Variants<T> {
    /// Each with the packs that have it.
    all: Vec<(Packs, T)>,
    /// Indices into `all`, by the debug form with annotations and by that without.
    by_text: HashMap<String, usize>,
}

impl<T> Default for Variants<T> {
    fn default() -> Self {
        Variants { all: Vec::new(), by_text: HashMap::default() }
    }
}

impl<T: Clone + Debug> Variants<T> {
    /// `plain` gives a value as a pack without annotations has it.
    fn add(&mut self, pack: PackId, value: T, plain: fn(T) -> T) {
        let bit = 1 << pack.position;
        let text = format!("{} {value:?}", pack.has_annotations);
        // A type may have two members that read alike, and they stay two.
        if let Some(&at) = self.by_text.get(&text)
            && self.all[at].0.0 & bit == 0
        {
            self.all[at].0.0 |= bit;
            return;
        }
        self.by_text.entry(text).or_insert(self.all.len());
        self.by_text.entry(format!("false {:?}", plain(value.clone()))).or_insert(self.all.len());
        self.all.push((Packs(bit), value));
    }

    /// `of_type` are the packs that have the type.
    pub fn stored(&self, of_type: Packs) -> Vec<Variant<T>> {
        self.all.iter().map(|(packs, value)| (Packs(of_type.0 & !packs.0), value.clone())).collect()
    }
}

fn without_annotations<T: Rewrite>(mut decl: T) -> T {
    decl.remove_annotations();
    decl
}

impl Union {
    /// Returns the row of each of its types.
    pub fn add(&mut self, pack: PackId, library: &Library) -> Vec<usize> {
        let mut numbers: Vec<usize> = Vec::new();
        for (index, ty) in library.types.iter().enumerate() {
            let parent_row = ty.parent.map(|parent| numbers[parent as usize]);
            let number =
                self.row(pack, RowName { namespace: ty.namespace, parent_row, name: ty.name, arity: ty.arity });
            let row = &mut self.rows[number];
            let parent = parent_row.map(|parent| (number - parent) as u32);
            row.headers.add(pack, LibraryType { parent, ..ty.clone() }, |header| header);
            let (mut decl, mut members) = as_stored(library, index as u32);
            if !pack.has_annotations {
                decl.remove_annotations();
                members.iter_mut().for_each(Rewrite::remove_annotations);
            }
            row.decls.add(pack, decl, without_annotations);
            for member in members {
                row.members.add(pack, member, without_annotations);
            }
            numbers.push(number);
        }
        numbers
    }

    /// Two assemblies of one pack may each have an internal type of one name, and those get a row each.
    fn row(&mut self, pack: PackId, name: RowName) -> usize {
        let bit = 1 << pack.position;
        let namesakes = self.by_name.entry(name).or_default();
        let number = namesakes.iter().copied().find(|&it| self.rows[it].packs.0 & bit == 0).unwrap_or(self.rows.len());
        if number == self.rows.len() {
            namesakes.push(number);
            self.rows.push(UnionRow::default());
        }
        self.rows[number].packs.0 |= bit;
        number
    }
}

/// Whether any of its members has a nullable annotation.
pub fn has_annotations(library: &Library) -> bool {
    let mut members = (0..library.types.len() as u32).flat_map(|index| library.members(index).iter());
    members.any(|member| matches!(member.ty, TypeRef::Annotated(_)))
}

/// The surface holds names and signatures only. It does not say which assembly a mentioned type is in, since that
/// differs between frameworks.
pub fn as_stored(library: &Library, index: u32) -> (TypeDecl, Vec<MemberDecl>) {
    let forget_assembly = |ty: &mut TypeRef| {
        if let TypeRef::External(external) = ty {
            external.assembly = Name::EMPTY;
        }
    };
    let mut decl = library.type_decl(index).clone();
    decl.rewrite_types(forget_assembly);
    let mut members = library.members(index).to_vec();
    for member in &mut members {
        member.rewrite_types(forget_assembly);
    }
    for attribute in members.iter_mut().flat_map(|member| &mut member.attributes).chain(&mut decl.attributes) {
        if attribute.name == "Obsolete" {
            // The message is prose. Whether a use is an error, and under which id, are facts.
            let id = attribute.argument(Some("DiagnosticId")).map(|id| format!("DiagnosticId = {id}"));
            let severity = attribute.forbids_use().then(|| "\"\", true".to_owned());
            attribute.arguments = Vec::from_iter(severity.into_iter().chain(id)).join(", ").into();
        }
    }
    (decl, members)
}
