//! Where a change can have caused errors, so that a preview need not check the whole solution.

use crate::base::{FilePath, HashSet, Name, Span, parallel};
use crate::decl::MemberKind;
use crate::ide::mentions::Spellings;
use crate::lang::csharp::signs_of;
use crate::model::index::{DocumentId, Part};
use crate::model::summary::Summary;
use crate::model::{Bindings, Extent, Model, Owner, Unit};

use super::{Suspects, copies_of};

/// What other files can see of one declaration.
#[derive(PartialEq, Eq, Hash)]
struct Face {
    owner: String,
    name: Name,
    text: String,
    /// Code can depend on it without naming it.
    is_pervasive: bool,
}

fn faces(summary: Option<&Summary>) -> HashSet<Face> {
    let mut faces = HashSet::default();
    let Some(summary) = summary else { return faces };
    let code = summary.code();
    let head = |extent: &Extent| code.one_line(Span::new(extent.span.start, extent.header.end));
    for namespace in &summary.namespaces {
        let name = Name::new(namespace.full_name.rsplit('.').next().unwrap_or(""));
        faces.insert(Face { owner: String::new(), name, text: namespace.full_name.to_string(), is_pervasive: false });
        for using in namespace.usings.iter().filter(|using| using.is_global) {
            faces.insert(Face { owner: String::new(), name, text: code.one_line(using.span), is_pervasive: true });
        }
    }
    for ty in &summary.types {
        let owner = format!("{}.{}", summary.namespaces[ty.namespace as usize].full_name, ty.decl.name);
        faces.insert(Face { owner: owner.clone(), name: ty.decl.name, text: head(&ty.extent), is_pervasive: true });
        for member in ty.members.iter().map(|member| &member.outline) {
            // Accessors and the values of constants show too.
            let has_hidden_body = !matches!(
                member.kind,
                MemberKind::Property | MemberKind::Indexer | MemberKind::Field | MemberKind::EnumMember
            );
            let text = if has_hidden_body { head(&member.extent) } else { code.one_line(member.extent.span) };
            let is_pervasive = !signs_of(member.kind, &member.name).is_empty();
            faces.insert(Face { owner: owner.clone(), name: member.name, text, is_pervasive });
        }
    }
    faces
}

impl Suspects {
    /// Every other name is proved to mean what it did.
    pub fn of_rename(old: Name, new: Name, spellings: Vec<Name>) -> Suspects {
        Suspects { names: spellings, renames: vec![(old, new)], ..Suspects::default() }
    }

    pub fn moves_code(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn add(&mut self, other: Suspects) {
        self.names.extend(other.names);
        self.files.extend(other.files);
        self.roots.extend(other.roots);
        self.renames.extend(other.renames);
    }

    /// `None` stands for a file that does not exist.
    pub fn compare(&mut self, path: &FilePath, old: Option<&Summary>, new: Option<&Summary>) {
        let (old, new) = (faces(old), faces(new));
        // The uses of a type that comes or goes all lead back to its name.
        let stays = |face: &Face| {
            [&old, &new].iter().all(|faces| face.owner.is_empty() || faces.iter().any(|it| it.owner == face.owner))
        };
        for face in old.symmetric_difference(&new) {
            self.names.extend(
                [face.name]
                    .into_iter()
                    .chain(face.name.strip_suffix("Attribute").map(Name::new))
                    .filter(|it| !it.is_empty()),
            );
            self.roots.extend((face.is_pervasive && stays(face)).then(|| path.clone()));
        }
        self.files.push(path.clone());
    }

    /// The documents to check whole, and single units of the others.
    pub fn select<'a>(&self, model: &Model, bindings: &'a Bindings) -> (Vec<DocumentId>, Vec<(DocumentId, &'a Unit)>) {
        let owners = |path: &FilePath| Vec::from_iter(copies_of(model, path).map(|id| model.document(id).assembly));
        let is_everything = self.roots.iter().any(|path| owners(path).is_empty());
        let roots = Vec::from_iter(self.roots.iter().flat_map(owners));
        let ids = (0..model.documents.len()).map(DocumentId::new).filter(|&id| !model.document(id).is_generated);
        let (whole, others): (Vec<_>, Vec<_>) = ids.partition(|&id| {
            let (document, user) = (model.document(id), model.index.assembly(model.document(id).assembly));
            is_everything || self.files.contains(&document.path) || roots.iter().any(|root| user.sees[root.index()])
        });
        let mut heirs = HashSet::default();
        for document in self.files.iter().flat_map(|path| copies_of(model, path)) {
            for index in 0..model.document(document).summary.types.len() as u32 {
                let id = model.index.type_of(Part { document, index });
                heirs.extend(model.descendants(id).into_iter().chain([id]));
            }
        }
        let with_heirs: HashSet<DocumentId> =
            heirs.iter().flat_map(|&id| &model.index.ty(id).parts).map(|part| part.document).collect();
        let spellings = Spellings::new(&self.names, &[]);
        let scan = |id| {
            let mut units = spellings.scan(model, bindings, id).units;
            let all = if with_heirs.contains(&id) { bindings.units(model, id) } else { &[] };
            let is_header = |unit: &&Unit| matches!(unit.owner, Owner::Type(ty) if heirs.contains(&ty));
            let headers = Vec::from_iter(
                all.iter().filter(is_header).filter(|unit| !units.iter().any(|it| it.span == unit.span)),
            );
            units.extend(headers);
            Vec::from_iter(units.into_iter().map(|unit| (id, unit)))
        };
        (whole, parallel::map(others, scan).into_iter().flatten().collect())
    }
}
