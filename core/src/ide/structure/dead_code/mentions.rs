//! Everything that the code uses or may use, gathered in one pass.

use crate::base::{FilePath, HashMap, HashSet, Name, Span, parallel};
use crate::decl::{Access, MemberKind, Modifiers};
use crate::ide::references::{Search, names_of};
use crate::ide::selector::type_of;
use crate::ide::source_of;
use crate::ide::structure::sites::{Site, sites_in};
use crate::lang::csharp::syntax::{self, Code, Kind};
use crate::model::index::{Document, DocumentId};
use crate::model::tree::NodeKind;
use crate::model::{MemberId, Model, Owner, Symbol, Target, is_compiled};

pub struct Mentions<'a> {
    model: &'a Model,
    /// By place, which is the same for each project's copy of a declaration.
    used: HashSet<(&'a FilePath, u32)>,
    /// Names that did not bind or that `#if` switches off, with the files that have them.
    unbound: HashMap<Name, HashSet<&'a FilePath>>,
    /// Calls that `#if` switches off: their files and their numbers of arguments.
    idle_calls: HashMap<Name, HashSet<(&'a FilePath, usize)>>,
    /// Names after a receiver whose type is missing.
    unknown_extensions: HashSet<Name>,
    /// Words in markup and in strings, for which accessibility does not count.
    loose: HashSet<Name>,
}

#[derive(Default)]
struct UnitMentions {
    used: HashSet<Symbol>,
    unbound: Vec<Name>,
    unknown_extensions: Vec<Name>,
}

impl<'a> Mentions<'a> {
    pub fn gather(search: &Search<'a>, markup: &[(&FilePath, &str)], documents: &[DocumentId]) -> Mentions<'a> {
        let model = search.model;
        let (used, unbound, idle_calls, unknown_extensions, loose) = Default::default();
        let mut all = Mentions { model, used, unbound, idle_calls, unknown_extensions, loose };
        let mut symbols = HashSet::default();
        for (id, found) in parallel::map(sites_in(search, documents), |site| (site.document, in_unit(model, site))) {
            symbols.extend(found.used);
            all.unknown_extensions.extend(found.unknown_extensions);
            all.add_unbound(id, found.unbound);
        }
        all.used = symbols.into_iter().filter_map(|symbol| source_of(model, symbol)).collect();
        let in_text = |id| (id, switched_off(model, model.document(id)), in_strings(search, id));
        for (id, switched_off, in_strings) in parallel::map(documents.to_vec(), in_text) {
            for (name, arguments) in switched_off {
                match arguments {
                    Some(count) => {
                        _ = all.idle_calls.entry(name).or_default().insert((&model.document(id).path, count))
                    }
                    None => all.add_unbound(id, vec![name]),
                }
            }
            all.loose.extend(in_strings);
            let summary = &model.document(id).summary;
            // What lies past a limit is not bound, and may use anything that it names.
            if summary.passed_limit().is_some() {
                all.loose.extend(words(summary.text.as_str()));
            }
        }
        // A page's class has the name of its file.
        all.loose.extend(markup.iter().flat_map(|(path, text)| words(path.stem()).chain(words(text))));
        all
    }

    fn add_unbound(&mut self, document: DocumentId, names: Vec<Name>) {
        for name in names {
            self.unbound.entry(name).or_default().insert(&self.model.document(document).path);
        }
    }

    /// Whether a use outside the symbol itself binds to it, proved or not.
    pub fn is_used(&self, symbol: Symbol) -> bool {
        source_of(self.model, symbol).is_some_and(|place| self.used.contains(&place))
    }

    /// Whether its name stands somewhere that the binder cannot judge.
    pub fn may_be_used(&self, symbol: Symbol) -> bool {
        let model = self.model;
        let mut names = names_of(model, symbol);
        if let Symbol::Member(id) = symbol {
            names.push(model.member_name(id));
            if is_extension(model, id) && self.unknown_extensions.contains(&model.member_name(id)) {
                return true;
            }
        }
        let home = only_file(model, symbol);
        let is_unbound = |name| self.unbound.get(name).is_some_and(|files| home.is_none_or(|it| files.contains(it)));
        let is_loose = |name: &Name| {
            self.loose.contains(name) || in_xaml(model, symbol, name).is_some_and(|short| self.loose.contains(&short))
        };
        let is_called = |name| {
            let mut calls = self.idle_calls.get(name).into_iter().flatten();
            calls.any(|&(file, count)| home.is_none_or(|it| it == file) && may_take(model, symbol, count))
        };
        names.iter().any(|name| is_unbound(name) || is_loose(name) || is_called(name))
    }
}

/// Only a method whose signature is the same under every `#if` can be ruled out.
fn may_take(model: &Model, symbol: Symbol, arguments: usize) -> bool {
    let Symbol::Member(id) = symbol else { return true };
    let decl = model.member_decl(id);
    let is_plain = model.member_place(id).is_some_and(|place| {
        !place.extent.span.of(model.document(place.part.document).summary.text.as_str()).contains('#')
    });
    let required = decl.parameters.iter().filter(|it| it.default.is_none() && !it.is_params && !it.is_this).count();
    let has_room = arguments <= decl.parameters.len() + usize::from(decl.extension.is_some())
        || decl.parameters.iter().any(|it| it.is_params);
    decl.kind != MemberKind::Method || !is_plain || required <= arguments && has_room
}

pub fn is_extension(model: &Model, id: MemberId) -> bool {
    let decl = model.member_decl(id);
    decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this)
}

/// XAML shortens the names of markup extensions, and of what stands behind an attached or a bindable property.
fn in_xaml(model: &Model, symbol: Symbol, name: &str) -> Option<Name> {
    Name::existing(match symbol {
        Symbol::Member(id) if model.is_static(id) && model.member_access(id) == Access::Public => {
            name.strip_suffix("Property").or(name.strip_prefix("Get")).or(name.strip_prefix("Set"))?
        }
        Symbol::Type(_) => name.strip_suffix("Extension")?,
        _ => return None,
    })
}

/// The one file that can name a private symbol. A partial type may have a part that is switched off.
fn only_file(model: &Model, symbol: Symbol) -> Option<&FilePath> {
    let access = match symbol {
        Symbol::Member(id) => model.member_access(id),
        _ => model.index.ty(type_of(symbol)?).access,
    };
    let is_partial = |id| model.index.ty(id).modifiers.contains(Modifiers::PARTIAL);
    let is_confined = access == Access::Private && !model.index.enclosing(type_of(symbol)?).any(is_partial);
    source_of(model, symbol).filter(|_| is_confined).map(|(path, _)| path)
}

fn in_unit(model: &Model, site: Site) -> UnitMentions {
    let mut found = UnitMentions::default();
    let around: Vec<_> = site.ty().into_iter().flat_map(|id| model.index.enclosing(id)).collect();
    // A declaration of several variables is one unit, and one of them may use another.
    let is_recursive = |id| site.unit.owner == Owner::Member(id) && model.member_kind(id) != MemberKind::Field;
    for one in site.unit.uses(model).iter() {
        match one.target {
            Target::Symbol(symbol) => {
                let Some(owner) = type_of(symbol).filter(|&id| model.index.ty(id).in_library.is_none()) else {
                    continue;
                };
                found.used.extend(model.index.enclosing(owner).filter(|id| !around.contains(id)).map(Symbol::Type));
                // What the compiler supplies has the place of its type.
                let has_own_place =
                    |id| model.place(symbol).map(|it| it.name_at) != model.place(id).map(|it| it.name_at);
                if matches!(symbol, Symbol::Member(id) if !is_recursive(id) && has_own_place(Symbol::Type(owner))) {
                    found.used.insert(symbol);
                }
            }
            Target::Unknown => found.unbound.push(one.name),
            Target::UnknownExtension => found.unknown_extensions.push(one.name),
            Target::Local(_) | Target::Parameter(..) | Target::Other => {}
        }
    }
    found
}

/// Each name in code that no framework compiles, with its number of arguments if it is plainly called.
fn switched_off(model: &Model, document: &Document) -> Vec<(Name, Option<usize>)> {
    let summary = &document.summary;
    let (code, mut names) = (Code::plain(summary.text.as_str()), Vec::new());
    for &span in &summary.inactive {
        let with_count = |word: Span| (code.name(word), argument_count(code, Span::new(word.end, span.end)));
        for word in syntax::words_in(code, span) {
            if is_compiled(model, &document.path, word.start) {
                continue;
            }
            let (name, arguments) = with_count(word);
            names.push((name, arguments));
            if matches!(&*name, "new" | "base") && code.text[word.end as usize..].trim_start().starts_with('(') {
                names.push((Name::new(".ctor"), None));
            }
        }
    }
    names
}

/// Of the list that `rest` starts with. A `<` could make a comma part of a type.
fn argument_count(code: Code, rest: Span) -> Option<usize> {
    const LONGEST_LIST: usize = 200;
    if rest.start >= rest.end || !rest.of(code.text).starts_with('(') {
        return None;
    }
    let (mut depth, mut commas) = (0, 0);
    for (at, token) in code.lexer_in(rest).take(LONGEST_LIST).enumerate() {
        match token.kind {
            Kind::Mark(b'(' | b'[' | b'{') => depth += 1,
            Kind::Mark(b')' | b']' | b'}') if depth == 1 => {
                let has_directive = Span::new(rest.start, token.span.end).of(code.text).contains('#');
                return (!has_directive).then_some(commas + usize::from(at > 1));
            }
            Kind::Mark(b')' | b']' | b'}') => depth -= 1,
            Kind::Mark(b',') if depth == 1 => commas += 1,
            Kind::Mark(b'<') if depth == 1 => return None,
            _ => {}
        }
    }
    None
}

/// Reflection takes a name as a whole string, and `DebuggerDisplay` and its like take one after a brace.
fn in_strings(search: &Search, document: DocumentId) -> Vec<Name> {
    let model = search.model;
    let summary = &model.document(document).summary;
    let code = Code::plain(summary.text.as_str());
    let mut literals: Vec<&str> = Vec::new();
    if summary.language().embeds.is_none() {
        literals.extend(code.lexer().filter(|token| token.kind == Kind::Quoted).map(|token| token.span.of(code.text)));
    } else {
        // The quotes of markup's own attributes make no strings.
        for unit in search.bindings.units(model, document).iter().filter(|unit| unit.span.of(code.text).contains('"')) {
            let tree = unit.tree(model);
            let strings = tree.root().descendants().filter(|node| node.kind() == NodeKind::String);
            literals.extend(strings.map(|node| node.span().of(code.text)));
        }
    }
    let mut names = Vec::new();
    for literal in literals.into_iter().filter(|literal| !literal.starts_with(['$', '\''])) {
        let (first, holes) = literal.split_once('{').unwrap_or((literal, ""));
        // A type's name may go on with a comma and its assembly.
        names.extend(first.split(',').next().filter(|it| !it.contains(' ')).into_iter().flat_map(words));
        names.extend(holes.split('{').filter_map(|hole| hole.split('}').next()).flat_map(words));
    }
    names
}

/// Every declared name is interned, so no other word need be.
fn words(text: &str) -> impl Iterator<Item = Name> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).filter_map(Name::existing)
}
