//! How the uses of one symbol look, in the text and once they are bound.

use crate::base::Name;
use crate::decl::{Access, MemberKind};
use crate::lang;
use crate::model::index::DocumentId;
use crate::model::{Language, Model, Symbol, Target, Use, UseKind};

pub struct Query {
    pub symbol: Symbol,
    /// What its uses are reported as: itself, or what it is compiled from.
    pub asked: Symbol,
    /// The identifiers that may stand for it.
    pub names: Vec<Name>,
    /// Text that every use without a name has in its member, as `foreach` is for `GetEnumerator`. An empty one matches
    /// every member.
    pub signs: Vec<&'static str>,
    pub is_constructor: bool,
    is_extension: bool,
}

/// Whether a use is one of the symbol. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Proved,
    Possible,
    No,
}

impl Query {
    /// One for the symbol, and one for each other form that it is compiled to.
    pub fn all_for(model: &Model, asked: Symbol) -> impl Iterator<Item = Query> {
        let forms = std::iter::once(asked).chain(model.compiled_forms(asked));
        forms.map(move |form| Query { asked, ..Query::new(model, form) })
    }

    pub fn new(model: &Model, symbol: Symbol) -> Query {
        let mut query = Query {
            symbol,
            asked: symbol,
            names: Vec::new(),
            signs: Vec::new(),
            is_constructor: false,
            is_extension: false,
        };
        match symbol {
            Symbol::Namespace(name) => query.names = spellings(model, Name::new(name.rsplit('.').next().unwrap_or(""))),
            Symbol::Type(id) => {
                query.names = spellings(model, model.index.ty(id).name);
                query.signs = model.frontend_of_type(id).map(|it| it.type_signs(model, id)).unwrap_or_default();
            }
            Symbol::Member(id) => {
                let decl = model.member_decl(id);
                query.is_constructor = decl.kind == MemberKind::Constructor;
                query.is_extension =
                    decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this);
                query.names = if query.is_constructor {
                    spellings(model, model.index.ty(id.owner).name)
                } else {
                    vec![decl.name]
                };
                for frontend in lang::ALL {
                    query.signs.extend(frontend.signs(model, id));
                    query.names.extend(frontend.other_name(model, id));
                }
            }
        }
        query
    }

    pub fn judge(&self, model: &Model, document: DocumentId, found: &Use) -> Verdict {
        if let Target::Symbol(symbol) = found.target {
            if symbol != self.symbol {
                return Verdict::No;
            }
            return if found.is_proved { Verdict::Proved } else { Verdict::Possible };
        }
        let frontend = model.frontend(document);
        if self.fits_unbound(frontend.language(), found) && frontend.may_mean(model, document, found, self.symbol) {
            return Verdict::Possible;
        }
        Verdict::No
    }

    /// Whether a use that did not bind has the symbol's name, and stands where such a symbol could.
    fn fits_unbound(&self, language: &Language, found: &Use) -> bool {
        let is_member = matches!(self.symbol, Symbol::Member(_));
        let fits_place = match (found.target, found.kind) {
            // `new()` of a type that is not known has no name to compare.
            (Target::Unknown, _) if self.is_constructor && found.name == ".ctor" => return true,
            (Target::Unknown, UseKind::Type) => !is_member || self.is_constructor,
            (Target::Unknown, UseKind::Other | UseKind::Doc) => true,
            (Target::Unknown, _) => is_member,
            (Target::UnknownExtension, _) => self.is_extension,
            _ => false,
        };
        fits_place && self.names.iter().any(|name| language.is_same_name(name, &found.name))
    }

    /// Whether code in the document could name the symbol at all.
    pub fn can_occur_in(&self, model: &Model, document: DocumentId) -> bool {
        let (owner, access) = match self.symbol {
            Symbol::Namespace(_) => return true,
            Symbol::Type(id) => (id, model.index.ty(id).access),
            // An explicit implementation is private, yet a `using` anywhere may call it.
            Symbol::Member(member) if model.member_decl(member).explicit_interface.is_some() => {
                (member.owner, Access::Public)
            }
            Symbol::Member(member) => (member.owner, model.member_access(member)),
        };
        let declaring = model.index.ty(owner).assembly;
        let using = model.document(document).assembly;
        if !model.index.references_type(using, owner) {
            return false;
        }
        if access != Access::Private {
            return true;
        }
        // A documentation comment may name what code cannot, but never without a name.
        let has_part_here = |ty| model.index.ty(ty).parts.iter().any(|part| part.document == document);
        using == declaring && self.signs.is_empty() || model.index.enclosing(owner).any(has_part_here)
    }
}

/// The name and its aliases. `[Obsolete]` stands for `ObsoleteAttribute`, so each also comes without that suffix.
fn spellings(model: &Model, name: Name) -> Vec<Name> {
    let all = model.index.spellings(name);
    let short = all.iter().filter_map(|name| name.strip_suffix("Attribute")).filter(|short| !short.is_empty());
    all.iter().copied().chain(short.map(Name::new)).collect()
}
