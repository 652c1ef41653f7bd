//! Why a name that is declared somewhere is not defined at one place: the order of files, or a missing `open`.

use crate::base::{HashMap, Name, Order, Span};
use crate::decl::fsharp::Form;
use crate::index::{DocumentId, TypeId};
use crate::syntax::fsharp::{Kind, Tokens};
use crate::types::fsharp::{Container, Environment};
use crate::types::{MemberId, Model, Symbol};

const OPENS_SHOWN: usize = 3;

/// A name where it is written.
pub struct Written {
    pub at: u32,
    pub name: Name,
    /// The names that dots join to it.
    pub before: Vec<Name>,
    pub after: Option<Name>,
    /// After a dot it may be an extension member, and nowhere else.
    pub follows_dot: bool,
    pub is_opened: bool,
}

/// The likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// It would be in scope if it came earlier in the file.
    OrderInFile,
    OrderOfFiles,
    Open,
    /// Of a namespace under `System`.
    OpenSystem,
    OpenLibrary,
    OrderAndOpen,
    Reference,
}

pub struct Cause {
    pub reason: Reason,
    pub fix: String,
}

/// What a name may have been meant for.
struct Candidate {
    /// For a namespace, a type in it.
    symbol: Symbol,
    /// From the root to what must be open for the name to be used as it is written.
    home: Vec<(Name, Container)>,
}

/// What the index does not list by name.
pub struct Declared<'a> {
    pub model: &'a Model,
    members: HashMap<Name, Vec<MemberId>>,
    /// By each segment of a namespace of F# code, the types there.
    namespaces: HashMap<Name, Vec<TypeId>>,
}

/// The two of a range are none.
pub fn follows_dot(tokens: &Tokens, at: usize) -> bool {
    tokens.is(at.wrapping_sub(1), b'.') && !tokens.is(at.wrapping_sub(2), b'.')
}

impl Written {
    pub fn at(tokens: &Tokens, at: usize) -> Option<Written> {
        let is_joined = |dot: usize, name: usize| tokens.operator(dot) == "." && tokens.kind(name) == Kind::Name;
        let step_back = |&it: &usize| it.checked_sub(2).filter(|&name| is_joined(it - 1, name));
        let mut path = Vec::from_iter(std::iter::successors(Some(at), step_back).take(32));
        path.reverse();
        (tokens.kind(at) == Kind::Name).then(|| Written {
            at: tokens.start(at),
            name: tokens.name(at),
            before: path[..path.len() - 1].iter().map(|&it| tokens.name(it)).collect(),
            after: is_joined(at + 1, at + 2).then(|| tokens.name(at + 2)),
            follows_dot: follows_dot(tokens, at),
            is_opened: tokens.keyword(path[0].wrapping_sub(1)) == "open",
        })
    }
}

impl<'a> Declared<'a> {
    pub fn new(model: &'a Model) -> Declared<'a> {
        let mut declared = Declared { model, members: HashMap::default(), namespaces: HashMap::default() };
        for (id, form) in model.index.type_ids().filter_map(|id| Some((id, model.form(Symbol::Type(id))?))) {
            let segments = model.index.ty(id).namespace.split('.').filter(|it| !it.is_empty());
            for segment in segments.filter(|_| model.index.ty(id).parent.is_none()) {
                declared.namespaces.entry(Name::new(segment)).or_default().push(id);
            }
            for member in model.members_of(id).filter(|&member| model.canonical(member) == member) {
                let own = model.form(Symbol::Member(member));
                let is_free = form == Form::Module || matches!(own, Some(Form::Case | Form::RecordField));
                if own.is_some() && (is_free || is_extension(model, member)) {
                    declared.members.entry(model.member_name(member)).or_default().push(member);
                }
            }
        }
        declared
    }

    pub fn has(&self, name: Name) -> bool {
        self.members.contains_key(&name)
            || self.namespaces.contains_key(&name)
            || self.types_named(name).next().is_some()
    }

    fn types_named(&self, name: Name) -> impl Iterator<Item = TypeId> {
        let names = [Some(name), Name::existing(&format!("{name}Attribute"))].into_iter().flatten();
        names.flat_map(|name| self.model.index.types_named(name)).copied()
    }

    /// The fix for a name that the compiler says is not defined.
    pub fn fix_at(&self, document: DocumentId, at: u32) -> Option<Cause> {
        let code = self.model.document(document).summary.code();
        let tokens = Tokens::of(code, Span::new(0, code.text.len() as u32));
        let token = Some(tokens.within(Span::new(at, at + 1))).filter(|it| !it.is_empty())?.start;
        self.cause(document, &Written::at(&tokens, token)?)
    }

    pub fn cause(&self, document: DocumentId, written: &Written) -> Option<Cause> {
        let here = self.model.environment(document, written.at);
        let mut causes = Vec::from_iter(self.candidates(here, written).iter().filter_map(|it| it.judge(here, written)));
        causes.order_by(|a, b| (a.reason, a.fix.len(), &a.fix).cmp(&(b.reason, b.fix.len(), &b.fix)));
        causes.dedup_by(|a, b| a.fix == b.fix);
        let reason = causes.first()?.reason;
        let shown =
            if matches!(reason, Reason::Open | Reason::OpenSystem | Reason::OpenLibrary) { OPENS_SHOWN } else { 1 };
        let fixes = causes.into_iter().filter(|it| it.reason == reason).take(shown).map(|it| it.fix);
        Some(Cause { reason, fix: Vec::from_iter(fixes).join(", or ") })
    }

    /// The namespaces and the types from the root to this one.
    fn path_to(&self, id: TypeId) -> Vec<(Name, Container)> {
        let (index, namespace) = (&self.model.index, self.model.index.ty(id).namespace);
        let ends = namespace.match_indices('.').map(|it| it.0).chain([namespace.len()]).filter(|&end| end > 0);
        let mut path = Vec::from_iter(ends.map(|end| {
            let full = &namespace[..end];
            (Name::new(full.rsplit('.').next().unwrap_or(full)), Container::Namespace(Name::new(full)))
        }));
        let types = Vec::from_iter(index.enclosing(id));
        path.extend(types.into_iter().rev().map(|id| (index.ty(id).name, Container::Type(id))));
        path
    }

    fn candidates(&self, here: Environment, written: &Written) -> Vec<Candidate> {
        let (model, mut found) = (self.model, Vec::new());
        let mut add = |symbol, mut home: Vec<(Name, Container)>, qualifier: &[Name]| {
            let kept = home.len().saturating_sub(qualifier.len());
            if home.drain(kept..).map(|it| it.0).eq(qualifier.iter().copied()) {
                found.push(Candidate { symbol, home });
            }
        };
        let is_path = written.follows_dot != written.before.is_empty();
        for &id in self.members.get(&written.name).into_iter().flatten().filter(|_| !written.is_opened) {
            let (mut home, owner) = (self.path_to(id.owner), model.item(Symbol::Type(id.owner)));
            let is_module = owner.is_some_and(|it| it.form == Form::Module);
            let is_bare =
                !owner.is_some_and(|it| it.requires_qualifier) && written.before.last() != home.last().map(|it| &it.0);
            match is_extension(model, id) {
                true if !written.follows_dot => {}
                true => add(Symbol::Member(id), home[..home.len() - usize::from(!is_module)].to_vec(), &[]),
                false if is_path => {
                    home.truncate(home.len() - usize::from(!is_module && is_bare));
                    add(Symbol::Member(id), home, &written.before);
                }
                false => {}
            }
        }
        for id in self.types_named(written.name).filter(|_| is_path) {
            let (mut home, form) = (self.path_to(id), model.form(Symbol::Type(id)));
            home.pop();
            let is_in_class =
                model.index.ty(id).parent.is_some_and(|it| model.form(Symbol::Type(it)) != Some(Form::Module));
            if !is_in_class && form != Some(Form::CaseClass) && written.after.is_none_or(|it| self.may_hold(id, it)) {
                add(Symbol::Type(id), home, &written.before);
            }
        }
        let in_namespace =
            self.namespaces.get(&written.name).filter(|_| is_path && (written.is_opened || written.after.is_some()));
        // A namespace exists from its first declaration on.
        let first =
            in_namespace.into_iter().flatten().min_by_key(|&&id| (!here.sees(Symbol::Type(id)), order_of(model, id)));
        if let Some(&id) = first {
            let mut home = self.path_to(id);
            home.truncate(home.iter().position(|it| it.0 == written.name).unwrap_or(0));
            add(Symbol::Type(id), home, &written.before);
        }
        // The extension methods of C# and of libraries.
        let namespaces = model.index.static_classes.keys().filter(|_| written.follows_dot);
        for &class in namespaces.flat_map(|&namespace| model.extenders(namespace, written.name)) {
            let mut home = self.path_to(class);
            home.pop();
            add(Symbol::Type(class), home, &[]);
        }
        found
    }

    /// Whether a name can follow this type's after a dot.
    fn may_hold(&self, id: TypeId, name: Name) -> bool {
        let model = self.model;
        let nested = &model.index.ty(id).nested;
        model.form(Symbol::Type(id)) != Some(Form::Module)
            || model.members_named(id, name).next().is_some()
            || nested
                .iter()
                .any(|&it| model.index.ty(it).name == name || model.members_named(it, name).next().is_some())
    }
}

fn is_extension(model: &Model, id: MemberId) -> bool {
    let decl = model.member_decl(id);
    decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this)
}

/// The place of its first file in the compile order.
fn order_of(model: &Model, id: TypeId) -> Option<usize> {
    let (entry, paths) = (model.index.ty(id), |document| &model.document(document).path);
    let order = &model.index.assembly(entry.assembly).compile_order;
    order.iter().position(|path| entry.parts.iter().any(|part| paths(part.document) == path))
}

impl Candidate {
    /// `None` if nothing that we know keeps it from being named here, or if nothing would help.
    fn judge(&self, here: Environment, written: &Written) -> Option<Cause> {
        let (model, own) = (here.model, here.model.document(here.document));
        let owner = match self.symbol {
            Symbol::Member(id) => id.owner,
            Symbol::Type(id) => id,
            Symbol::Namespace(_) => return None,
        };
        let (entry, name) = (model.index.ty(owner), written.name);
        if !model.index.assembly(own.assembly).sees[entry.assembly.index()] {
            let fix = format!("reference {}, which declares {name}", model.index.assembly(entry.assembly).name);
            return entry.in_library.is_none().then_some(Cause { reason: Reason::Reference, fix });
        }
        if !here.may_access(self.symbol) || !model.index.enclosing(owner).all(|it| here.may_access(Symbol::Type(it))) {
            return None;
        }
        let order = (!here.sees(self.symbol)).then(|| self.reordering(here, name)).flatten();
        let (reason, fix) = match (order, self.opening(here, written)) {
            (Some(order), None) if model.place(self.symbol)?.part.document == here.document => {
                (Reason::OrderInFile, order)
            }
            (Some(order), None) => (Reason::OrderOfFiles, order),
            (Some(order), Some(opening)) => (Reason::OrderAndOpen, format!("{order}, and {opening}")),
            (None, opening) if entry.in_library.is_none() => (Reason::Open, opening?),
            (None, opening) if entry.namespace.split('.').next() == Some("System") => (Reason::OpenSystem, opening?),
            (None, opening) => (Reason::OpenLibrary, opening?),
        };
        Some(Cause { reason, fix })
    }

    fn reordering(&self, here: Environment, name: Name) -> Option<String> {
        let (model, place) = (here.model, here.model.place(self.symbol)?);
        let (own, other) = (model.document(here.document), model.document(place.part.document));
        if place.part.document != here.document {
            let (later, this) = (other.path.name(), own.path.name());
            return Some(format!(
                "{name} is declared in {later}, which is compiled later: move {later} above {this} in the project file"
            ));
        }
        let line = own.summary.text.line_of(place.name_at);
        match (place.extent.span.holds(here.at), model.form(self.symbol)) {
            (true, Some(Form::Function | Form::ActivePattern)) => {
                Some(format!("{name} uses itself: write let rec at L{line}"))
            }
            (true, _) => None,
            (false, _) => Some(format!("{name} is declared later in this file, at L{line}: move it above this use")),
        }
    }

    /// `None` if its home is open.
    fn opening(&self, here: Environment, written: &Written) -> Option<String> {
        let item =
            |container| if let Container::Type(id) = container { here.model.item(Symbol::Type(id)) } else { None };
        let is_open = |home: &[(Name, Container)]| home.last().is_none_or(|it| here.is_open(it.1));
        let (mut home, mut qualifier) = (&self.home[..], Vec::new());
        while let [outer @ .., (name, last)] = home
            && !is_open(home)
        {
            match item(*last) {
                Some(it) if it.requires_qualifier => qualifier.insert(0, name.as_str()),
                Some(it) if it.is_auto_opened && qualifier.is_empty() => {}
                _ => break,
            }
            home = outer;
        }
        let open = (!is_open(home)).then(|| Vec::from_iter(home.iter().map(|it| it.0.as_str())).join("."));
        let path =
            qualifier.iter().copied().chain(written.before.iter().map(|it| it.as_str())).chain([written.name.as_str()]);
        let rewrite = (!qualifier.is_empty()).then(|| format!("write {}", Vec::from_iter(path).join(".")));
        let steps = Vec::from_iter(open.map(|path| format!("add open {path}")).into_iter().chain(rewrite));
        (!steps.is_empty()).then(|| steps.join(" and "))
    }
}
