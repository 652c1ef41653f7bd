//! The declarations that have to keep sharing one name. They are known by their places, which all builds agree on.

use indexmap::IndexSet;

use super::{Request, generated};
use crate::base::limits::DeclarationLimit;
use crate::base::words::same_but_for_case;
use crate::base::{FilePath, HashSet, Name, Span, interrupt};
use crate::decl::{Access, MemberKind, Modifiers, TypeKind};
use crate::error::Error;
use crate::ide::edit::{Build, Solution, copies_of, under_framework};
use crate::ide::selector::qualified_name;
use crate::ide::{documentation_id, short_name};
use crate::lang::csharp::{generators, is_csharp, syntax};
use crate::metadata::surface;
use crate::model::index::{Assembly, AssemblyId, Document, DocumentId, Part, TypeId};
use crate::model::{MemberId, Model, Role, Symbol, Target, Ty, Use};

/// Members that the compiler looks up by name where the binder records no use.
const CALLED_BY_NAME: [&str; 4] = ["AppendFormatted", "AppendLiteral", "GetPinnableReference", "UnsafeOnCompleted"];
const RECORD_MEMBERS: [&str; 4] = ["Deconstruct", "EqualityContract", "Equals", "PrintMembers"];

pub type Place = (FilePath, u32);

/// What one build finds at a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Thing {
    Type(TypeId),
    Member(MemberId),
    /// With where its name is.
    Parameter(MemberId, DocumentId, u32),
    Local(DocumentId, u32),
}

impl Thing {
    fn compilation(self, model: &Model) -> AssemblyId {
        match self {
            Thing::Type(id) | Thing::Member(MemberId { owner: id, .. }) => model.index.ty(id).assembly,
            Thing::Parameter(_, id, _) | Thing::Local(id, _) => model.document(id).assembly,
        }
    }
}

/// What a bound word means.
#[derive(Clone, PartialEq, Eq)]
pub enum Meaning {
    Declared(Place),
    Namespace(Name),
    Library(Symbol),
    Other,
}

#[derive(Clone, Default)]
pub struct Family {
    pub name: Name,
    pub places: IndexSet<Place>,
    /// Its full name, if that is what is renamed. It has no places.
    pub namespace: Option<Name>,
    pub is_type: bool,
    /// Why it may have members that cannot be seen.
    pub doubts: IndexSet<String>,
    /// How many of the first places bring their overloads along.
    with_overloads: usize,
}

/// Where code could name the family.
pub struct Reach {
    /// By project.
    pub projects: Vec<bool>,
    /// If only these can.
    pub files: Option<Vec<DocumentId>>,
    /// For locals and parameters, the declarations that hold them.
    pub units: Option<Vec<(DocumentId, Span)>>,
    pub is_named_in_markup: bool,
}

impl Reach {
    pub fn documents<'m>(&self, model: &'m Model) -> Vec<(DocumentId, &'m Document)> {
        let all = model.documents.iter().enumerate().map(|(at, document)| (DocumentId::new(at), document));
        let can_name = |(id, document): &(DocumentId, &Document)| {
            self.files.as_ref().map_or(self.projects[document.assembly.index()], |files| files.contains(id))
        };
        all.filter(can_name).collect()
    }
}

fn place_of(model: &Model, symbol: Symbol) -> Option<Place> {
    model.place(symbol).map(|place| (model.document(place.part.document).path.clone(), place.name_at))
}

fn parameter_of(model: &Model, member: MemberId, name: Name) -> Option<Place> {
    let decl = model.member_decl(member);
    let receiver = decl.extension.iter().map(|block| &block.receiver);
    let at = decl.parameters.iter().chain(receiver).find(|parameter| parameter.name == name)?.at;
    let (path, _) = place_of(model, Symbol::Member(member))?;
    // A record's Deconstruct takes its names from the record's parameters.
    let positional = || model.members_named(member.owner, name).find_map(|it| place_of(model, Symbol::Member(it)));
    if at == 0 { positional() } else { Some((path, at)) }
}

/// A constructor is named by its type's name.
pub fn meaning_of(model: &Model, document: &Document, found: &Use) -> Meaning {
    let of_symbol = |symbol| place_of(model, symbol).map_or(Meaning::Library(symbol), Meaning::Declared);
    match found.target {
        Target::Symbol(Symbol::Namespace(name)) => Meaning::Namespace(name),
        Target::Symbol(Symbol::Member(id)) if model.member_kind(id) == MemberKind::Constructor => {
            of_symbol(Symbol::Type(id.owner))
        }
        Target::Symbol(Symbol::Member(id)) if matches!(model.role(id), Some(Role::Implicit | Role::Generated)) => {
            Meaning::Other
        }
        Target::Symbol(symbol) => of_symbol(symbol),
        Target::Local(at) => Meaning::Declared((document.path.clone(), at)),
        Target::Parameter(member, _) => {
            parameter_of(model, member, found.name).map_or(Meaning::Other, Meaning::Declared)
        }
        _ => Meaning::Other,
    }
}

/// Those that may have a place around that offset: what the part declares there, and all that its type is supplied with.
fn members_near(model: &Model, part: Part, at: u32) -> Vec<MemberId> {
    let id = model.index.type_of(part);
    let mut members = Vec::from_iter(model.members_of(id).rev().take_while(|&it| model.role(it).is_some()));
    for (index, member) in model.part(part).members.iter().enumerate() {
        if member.outline.extent.span.holds(at) {
            members.push(model.member_in(id, part, index));
        }
    }
    members.sort_unstable();
    members
}

fn things_at(model: &Model, (path, at): &Place) -> Vec<Thing> {
    interrupt::check();
    let mut things = Vec::new();
    for document in copies_of(model, path).filter(|&id| model.document(id).summary.code().is_active(*at)) {
        let known = things.len();
        for (index, ty) in model.document(document).summary.types.iter().enumerate().filter(|it| it.1.holds(*at)) {
            let part = Part { document, index: index as u32 };
            let id = model.index.type_of(part);
            if ty.name_at == *at {
                things.push(Thing::Type(id));
                continue;
            }
            for member in members_near(model, part, *at) {
                let Some(place) = model.member_place(member).filter(|it| it.part == part && it.extent.span.holds(*at))
                else {
                    continue;
                };
                if model.role(member) == Some(Role::Generated) && is_csharp(&model.document(document).summary) {
                    // It only borrows the place of what it is generated from.
                } else if place.name_at == *at {
                    things.push(Thing::Member(member));
                } else if model.member_decl(member).parameters.iter().any(|parameter| parameter.at == *at) {
                    things.push(Thing::Parameter(member, document, *at));
                }
            }
        }
        things.extend((things.len() == known).then_some(Thing::Local(document, *at)));
    }
    things
}

/// The members that must keep one signature, as they must keep one name.
pub struct Tied {
    pub places: Vec<Place>,
    pub doubts: Vec<String>,
}

pub fn tied_to(solution: Solution, place: Place, name: Name) -> Result<Tied, Error> {
    let mut family = Family { name, places: IndexSet::from([place]), ..Family::default() };
    family.close(solution)?;
    Ok(Tied { places: family.places.into_iter().collect(), doubts: family.doubts.into_iter().collect() })
}

fn refusal(cause: String) -> Error {
    Error::invalid(cause, "rename something else")
}

impl Family {
    pub fn of(solution: Solution, request: &Request) -> Result<Family, Error> {
        let model = solution.model();
        let mut family = Family {
            name: Name::EMPTY,
            places: IndexSet::new(),
            namespace: None,
            is_type: false,
            doubts: IndexSet::new(),
            with_overloads: 0,
        };
        if request.selected.is_uncertain {
            return Err(Error::invalid(
                "the name at that position is not proved to mean one symbol",
                "point at its declaration",
            ));
        }
        if let Some(local) = &request.selected.local {
            if model.document(local.document).is_generated {
                return Err(refusal(format!("{} is declared in generated code", local.name)));
            }
            family.name = local.name;
            family.places.insert((model.document(local.document).path.clone(), local.at));
            return Ok(family);
        }
        for &selected in &request.selected.symbols {
            let symbol = match selected {
                Symbol::Member(id) => match model.member_kind(id) {
                    MemberKind::Constructor | MemberKind::Finalizer => Symbol::Type(id.owner),
                    MemberKind::Indexer | MemberKind::Operator | MemberKind::Conversion => {
                        return Err(refusal("an indexer or an operator has no name to change".to_owned()));
                    }
                    _ if model.role(id) == Some(Role::Implicit) => {
                        return Err(refusal(format!(
                            "{} is declared by the compiler or a generator",
                            short_name(model, selected)
                        )));
                    }
                    _ => selected,
                },
                _ => selected,
            };
            if let Some(cause) = generated::refusal(solution, solution.builds[0], symbol) {
                return Err(Error::invalid(cause, "rename what it is generated from"));
            }
            family.name = crate::ide::name_of(model, symbol);
            family.is_type = matches!(symbol, Symbol::Type(_));
            if let Symbol::Namespace(name) = symbol {
                family.take_namespace(model, name)?;
                continue;
            }
            let external = || refusal(format!("{} is declared outside the solution", qualified_name(model, symbol)));
            family.places.insert(place_of(model, symbol).ok_or_else(external)?);
        }
        family.with_overloads = if request.means_all_overloads { family.places.len() } else { 0 };
        Ok(family)
    }

    fn take_namespace(&mut self, model: &Model, full_name: Name) -> Result<(), Error> {
        let (parent, last) = full_name.rsplit_once('.').unwrap_or(("", &full_name));
        (self.namespace, self.name) = (Some(full_name), Name::new(last));
        let declared = model.index.namespace_member(Name::new(parent), self.name).and_then(|it| it.namespace.as_ref());
        let mut assemblies = declared.into_iter().flat_map(|it| &it.1).map(|&id| model.index.assembly(id));
        match assemblies.find(|assembly| assembly.library.is_some()) {
            Some(library) => {
                Err(refusal(format!("the namespace {full_name} is declared by the library {} too", library.name)))
            }
            None if last.is_empty() => Err(refusal("the global namespace has no name to change".to_owned())),
            None => Ok(()),
        }
    }

    pub fn holds(&self, meaning: &Meaning) -> bool {
        match meaning {
            Meaning::Declared(place) => self.places.contains(place),
            Meaning::Namespace(name) => self.namespace == Some(*name),
            _ => false,
        }
    }

    pub fn things(&self, model: &Model) -> Vec<Thing> {
        self.places.iter().flat_map(|place| things_at(model, place)).collect()
    }

    pub fn is_local(&self, model: &Model) -> bool {
        self.namespace.is_none() && self.things(model).iter().all(|thing| matches!(thing, Thing::Local(..)))
    }

    pub fn reach(&self, model: &Model) -> Reach {
        let projects = model.index.assemblies.iter().take_while(|assembly| assembly.library.is_none());
        let (mut files, mut units, mut owners) = (Some(Vec::new()), Some(Vec::new()), Vec::new());
        let mut is_named_in_markup = self.namespace.is_some();
        for (path, _) in &self.places {
            owners.extend(copies_of(model, path).map(|id| model.document(id).assembly));
        }
        for thing in self.things(model) {
            let (ty, is_private) = match thing {
                Thing::Type(id) => (Some(id), model.index.ty(id).access == Access::Private),
                Thing::Member(id) | Thing::Parameter(id, ..) => {
                    (Some(id.owner), model.member_access(id) == Access::Private)
                }
                Thing::Local(..) => (None, true),
            };
            // A documentation comment may name what code cannot, but not a parameter.
            files.take_if(|_| !is_private || matches!(thing, Thing::Type(_) | Thing::Member(_)));
            let parts = ty.into_iter().flat_map(|id| &model.index.ty(id).parts);
            files.iter_mut().for_each(|files| files.extend(parts.clone().map(|part| part.document)));
            let (Thing::Parameter(_, id, at) | Thing::Local(id, at)) = thing else {
                let is_partial = ty.is_some_and(|id| model.index.ty(id).modifiers.contains(Modifiers::PARTIAL));
                (units, is_named_in_markup) = (None, is_named_in_markup || !is_private || is_partial);
                continue;
            };
            let summary = &model.document(id).summary;
            let ty = summary.types.iter().rfind(|ty| ty.extent.span.holds(at));
            let member =
                ty.and_then(|ty| ty.members.iter().map(|it| it.outline.extent.span).find(|span| span.holds(at)));
            let holder = member.or(ty.map(|ty| ty.extent.span)).or(summary.statements);
            // Where `#if` switches it off, its uses mean another variable, which has to follow.
            for copy in copies_of(model, &model.document(id).path) {
                files.iter_mut().for_each(|files| files.push(copy));
                units.iter_mut().for_each(|units| units.extend(holder.map(|span| (copy, span))));
            }
        }
        let sees = |user: &Assembly| owners.iter().any(|&owner| user.references(owner));
        let projects = projects.map(|user| self.namespace.is_some() || sees(user)).collect();
        let has_things = files.as_ref().is_none_or(|files| !files.is_empty());
        Reach { projects, files: files.filter(|_| has_things), units: units.filter(|_| has_things), is_named_in_markup }
    }

    /// Adds all that any build ties to what it has.
    pub fn close(&mut self, solution: Solution) -> Result<(), Error> {
        let mut next = 0;
        // One member brings along all the overloads of its type, so the others need not.
        let mut overloaded = HashSet::default();
        while let Some(place) = self.places.get_index(next).cloned() {
            let found: Vec<_> = solution.builds.iter().map(|build| things_at(build.model(), &place)).collect();
            for (index, (&build, things)) in solution.builds.iter().zip(&found).enumerate() {
                for &thing in things {
                    let with_overloads = next < self.with_overloads
                        && matches!(thing, Thing::Member(id) if overloaded.insert((index, id.owner)));
                    let under = || under_framework(build, thing.compilation(build.model()));
                    self.follow(solution, build, thing, with_overloads)
                        .map_err(|cause| refusal(format!("{cause}{}", under())))?;
                }
            }
            // Where `#if` switches it off, another declaration may stand in for it.
            if let Some((build, things)) = solution.builds.iter().zip(&found).find(|(_, things)| !things.is_empty()) {
                for other in solution.builds.iter().map(|other| other.model()) {
                    let copies = copies_of(other, &place.0).map(|id| other.document(id));
                    let has_it = copies.filter(|document| document.summary.code().is_active(place.1));
                    let has_it = Vec::from_iter(has_it.map(|document| document.assembly));
                    for &thing in things {
                        self.places.extend(twins(build.model(), thing, other, &has_it, self.name));
                    }
                }
            }
            next += 1;
        }
        let model = solution.model();
        if !self.is_type
            && self.things(model).iter().any(|thing| matches!(thing, Thing::Member(_)))
            && let Some(cut) = model.cut_base_list_with_member(self.name)
        {
            self.doubts.insert(format!("not followed: {}", model.describe_cut(&cut)));
        }
        Ok(())
    }

    /// What lies past a limit may be tied to the member, and would keep the old name.
    fn doubt_past_limit(&mut self, model: &Model, member: MemberId) {
        if let Some(cut) = model.cut_ancestry_around(member) {
            self.doubts.insert(format!("not followed: {}", model.describe_cut(&cut)));
        }
    }

    /// The error is why it cannot be renamed.
    fn follow(
        &mut self,
        solution: Solution,
        build: &dyn Build,
        thing: Thing,
        with_overloads: bool,
    ) -> Result<(), String> {
        let model = build.model();
        let (symbol, owner) = match thing {
            Thing::Type(id) => (Symbol::Type(id), id),
            Thing::Member(id) => (Symbol::Member(id), id.owner),
            Thing::Parameter(id, ..) => {
                self.doubt_past_limit(model, id);
                if let Some(reason) = generators::fixed_name(model, id, Some(self.name)) {
                    return Err(format!("{} {reason}", self.name));
                }
                let mut tied = related(model, id);
                tied.retain(|&other| !generated::keeps_its_name(build, other));
                if model.role(id) == Some(Role::PrimaryConstructor) && is_record(model, id.owner) {
                    let properties = model.members_named(id.owner, self.name);
                    self.places.extend(properties.filter_map(|it| place_of(model, Symbol::Member(it))));
                    tied.clear();
                }
                self.places.extend(tied.into_iter().filter_map(|other| parameter_of(model, other, self.name)));
                return Ok(());
            }
            Thing::Local(id, at) => {
                let unit = build.bindings().unit_at(model, id, at);
                let is_type =
                    |found: &Use| found.target == Target::Local(at) && found.kind == crate::model::UseKind::Type;
                let is_declared_type = |member| model.member_decl(member).all_type_parameters().any(|it| it.at == at);
                return match unit
                    .filter(|it| it.uses(model).iter().any(is_type) || it.scope.member.is_some_and(is_declared_type))
                {
                    Some(_) => Err("a type parameter is renamed by its position, in a C# file".to_owned()),
                    None => Ok(()),
                };
            }
        };
        let shown = short_name(model, symbol);
        let fixed_by_generator = match thing {
            Thing::Member(id) if !generated::keeps_its_name(build, id) => None,
            Thing::Type(id) => {
                generated::refusal(solution, build, symbol).or_else(|| generated::fixed_type_name(solution, build, id))
            }
            _ => generated::refusal(solution, build, symbol),
        };
        if let Some(cause) = fixed_by_generator {
            return Err(cause);
        }
        if self.is_type && model.index.ty(owner).parts.iter().any(|&part| model.part(part).is_implied()) {
            return Err(format!("top-level statements declare {shown}, and the compiler decides its name"));
        }
        if is_polyfill(model, owner) && (self.is_type || model.index.ty(owner).namespace.starts_with("System.Runtime"))
        {
            return Err(format!(
                "{} stands in for a type of the class library, by its name",
                qualified_name(model, Symbol::Type(owner))
            ));
        }
        let Thing::Member(id) = thing else {
            let is_made_anew = |part: &Part| build.generated().is_made_from_code(&model.document(part.document).path);
            let parts =
                model.authored_parts(owner).chain(model.index.ty(owner).parts.iter().copied().filter(is_made_anew));
            self.places
                .extend(parts.map(|part| (model.document(part.document).path.clone(), model.part(part).name_at)));
            return Ok(());
        };
        if let Some(limit) = limit_on_overridden(model, id) {
            return Err(format!("what {shown} overrides is not known, because of {limit}"));
        }
        self.doubt_past_limit(model, id);
        if let Some(reason) = generators::fixed_name(model, id, None).or_else(|| fixed_name(model, id)) {
            return Err(format!("{shown} {reason}"));
        }
        let mut overloads = Vec::new();
        if with_overloads {
            let namesakes = model.members_named(owner, self.name);
            overloads.extend(namesakes.filter(|&it| model.member_decl(it).explicit_interface.is_none()));
        }
        for other in related(model, id).into_iter().chain(overloads) {
            let external = || {
                format!(
                    "{shown} overrides or implements {}, which is outside the solution",
                    qualified_name(model, Symbol::Member(other))
                )
            };
            let spelling = model.member_name(other);
            let minds_case = model.ignores_case(owner) && !model.ignores_case(other.owner);
            if minds_case && spelling != self.name && model.place(Symbol::Member(other)).is_some() {
                return Err(format!("{shown} follows a member that is spelled {spelling}, which is the one to rename"));
            }
            if model.role(other) != Some(Role::Implicit) {
                self.places.insert(place_of(model, Symbol::Member(other)).ok_or_else(external)?);
            }
        }
        // A record's parameter of that name fills it.
        for heir in std::iter::once(owner).chain(model.descendants(owner)).filter(|&heir| is_record(model, heir)) {
            for member in model
                .members_named(heir, Name::new(".ctor"))
                .filter(|&it| model.role(it) == Some(Role::PrimaryConstructor))
            {
                let fills = model.members_named(heir, self.name).any(|it| model.canonical(it) == id);
                self.places.extend(parameter_of(model, member, self.name).filter(|_| fills));
            }
        }
        if let Some(interface) = missing_interface(model, id).filter(|_| build.label().is_empty()) {
            let place = model.place(symbol).map(|it| solution.place(model.document(it.part.document), it.name_at));
            self.doubts.insert(format!(
                "{}? {shown} may implement a member of {interface}, which is missing",
                place.unwrap_or_default()
            ));
        }
        Ok(())
    }
}

fn is_record(model: &Model, id: TypeId) -> bool {
    matches!(model.index.ty(id).kind, TypeKind::Record | TypeKind::RecordStruct)
}

/// What it directly overrides or implements, the reverse, and its other half.
pub fn related(model: &Model, id: MemberId) -> Vec<MemberId> {
    let first_half = model.canonical(id);
    let halves = model.members_named(id.owner, model.member_name(id)).filter(|&it| model.canonical(it) == first_half);
    let above = model.overridden(id).into_iter().chain(model.explicitly_implemented(id)).chain(model.implemented(id));
    let all = above.chain(model.overriders(id)).chain(halves).chain([first_half]);
    // A member that names what it implements may have a name of its own.
    all.filter(|&other| same_but_for_case(&model.member_name(other), &model.member_name(id))).collect()
}

/// The compiler and other assemblies find such a type by its name. Its own framework lacks the original, so the newest
/// one is asked too.
fn is_polyfill(model: &Model, id: TypeId) -> bool {
    let entry = model.index.ty(id);
    if entry.parent.is_some() || !entry.namespace.starts_with("System") {
        return false;
    }
    let is_original = |&other: &TypeId| {
        let other = model.index.ty(other);
        other.in_library.is_some()
            && (other.namespace, other.arity, other.parent) == (entry.namespace, entry.arity, None)
    };
    let mut newest = surface::packs()[0].libraries().iter().flat_map(|library| &library.types);
    model.index.types_named(entry.name).iter().any(is_original)
        || newest
            .any(|it| (it.namespace, it.name, it.arity, it.parent) == (entry.namespace, entry.name, entry.arity, None))
}

/// Why something other than C# code depends on a member's name.
fn fixed_name(model: &Model, id: MemberId) -> Option<&'static str> {
    let (decl, place) = (model.member_decl(id), model.member_place(id)?);
    if let Some(reason) = model.frontend(place.part.document).words().and_then(|words| words.fixed_name(model, id)) {
        return Some(reason);
    }
    let code = model.document(place.part.document).summary.code();
    let attributes = syntax::attributes(code, &place.extent);
    let lacks_entry_point =
        |(name, arguments): &(&str, Span)| *name == "DllImport" && !arguments.of(code.text).contains("EntryPoint");
    let interface = model.signature(id).explicit_interface.as_ref();
    Some(match () {
        _ if decl.is(Modifiers::OVERRIDE) && model.overridden(id).is_none() => {
            "overrides a member of a base that is outside the solution"
        }
        _ if interface.is_some_and(Ty::is_opaque) => "implements a member of an interface that is outside the solution",
        _ if decl.name == "Main" && decl.is(Modifiers::STATIC) => "is the name of a program's entry point",
        _ if CALLED_BY_NAME.contains(&&*decl.name)
            || is_record(model, id.owner) && RECORD_MEMBERS.contains(&&*decl.name) =>
        {
            "is called by the compiler, by that name"
        }
        _ if attributes.iter().any(lacks_entry_point) => {
            "names a native function, since its attribute has no EntryPoint"
        }
        _ if generated::implements_hook(model, id) => "implements a partial method that only a generator declares",
        _ => return None,
    })
}

/// The limit that hides what an override overrides.
fn limit_on_overridden(model: &Model, id: MemberId) -> Option<DeclarationLimit> {
    if !model.member_decl(id).is(Modifiers::OVERRIDE) || model.overridden(id).is_some() {
        return None;
    }
    let in_file = || model.document(model.member_place(id)?.part.document).summary.passed_limit();
    model.ancestry(id.owner).cut.or_else(in_file)
}

/// One that its type or a derived type lists. A missing base class is told from an interface by convention.
fn missing_interface(model: &Model, id: MemberId) -> Option<Name> {
    let decl = model.member_decl(id);
    let can_implement =
        model.member_access(id) == Access::Public && decl.kind > MemberKind::Field && decl.explicit_interface.is_none();
    let is_class_member = model.index.ty(id.owner).kind != TypeKind::Interface && !model.is_static(id);
    let types =
        std::iter::once(id.owner).chain(model.descendants(id.owner)).filter(|_| can_implement && is_class_member);
    let listing = types
        .flat_map(|ty| model.listed_interfaces(&model.self_type(ty)).into_iter().filter_map(|it| it.id()).chain([ty]));
    listing.flat_map(|ty| model.bases(ty).missing.clone()).find_map(|base| match base {
        Ty::Missing(name, _) if name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase)) => {
            Some(name)
        }
        _ => None,
    })
}

/// The declarations in `other` that have the same project and documentation id as `thing` has in `model`.
/// The compilations that have the thing itself are left out.
fn twins(model: &Model, thing: Thing, other: &Model, left_out: &[AssemblyId], name: Name) -> Vec<Place> {
    let (owner, member) = match thing {
        Thing::Type(id) => (id, None),
        Thing::Member(id) | Thing::Parameter(id, ..) => (id.owner, Some(id)),
        Thing::Local(..) => return Vec::new(),
    };
    let identity = |model: &Model, id| {
        (model.index.assembly(model.index.ty(id).assembly).name, documentation_id(model, Symbol::Type(id)))
    };
    let namesakes = other.index.types_named(model.index.ty(owner).name).iter().copied();
    let namesakes = namesakes.filter(|&id| !left_out.contains(&other.index.ty(id).assembly));
    let types = namesakes.filter(|&id| identity(other, id) == identity(model, owner));
    let Some(member) = member else { return types.filter_map(|id| place_of(other, Symbol::Type(id))).collect() };
    let wanted = documentation_id(model, Symbol::Member(member));
    let members = types.flat_map(|id| other.members_named(id, model.member_name(member)));
    let members = members
        .filter(|&id| other.role(id) != Some(Role::Implicit) && documentation_id(other, Symbol::Member(id)) == wanted);
    let place = |id| {
        if let Thing::Member(_) = thing { place_of(other, Symbol::Member(id)) } else { parameter_of(other, id, name) }
    };
    members.filter_map(place).collect()
}
