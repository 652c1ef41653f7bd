//! Renames a symbol in every build of the solution.
//!
//! The declarations that must share a name form a family. Every word with that name is bound, those that mean the
//! family are replaced, and the result is bound again to prove that no name has changed its meaning.

mod accepted;
mod anonymous;
mod collisions;
mod dormant;
mod family;
mod files;
mod foreign;
mod generated;
mod hiding;
mod locals;
mod minor;
mod name;
mod tokens;
mod verify;

pub use self::accepted::Accepted;
pub use self::family::tied_to;
use self::family::{Family, Thing};
pub use self::files::move_styles_and_scripts;
pub use self::foreign::Foreign;
use self::foreign::{Renamed, is_csharp};
pub use self::minor::MinorRename;
use self::name::Names;
pub use self::name::is_identifier;
use self::tokens::Tokens;
use super::{FileChange, Gathered, Plan, Solution, Suspects, copies_of, supposed};
use crate::base::words::whole_words;
use crate::base::{FilePath, Name, SourceText, Span, counted};
use crate::decl::render::is_keyword;
use crate::decl::{MemberKind, TypeRef};
use crate::error::{Error, ErrorCode};
use crate::ide::conventions::{self, Application};
use crate::ide::position::Selection;
use crate::lang;
use crate::lang::csharp::syntax::{self, Code};
use crate::model::index::{Document, DocumentId};
use crate::model::tree::{Limit, NodeKind};
use crate::model::{Model, Symbol};
use crate::project::ProblemKind;
use crate::workspace::Snapshot;

const DOUBTS_SHOWN: usize = 20;
const MENTIONS_SHOWN: usize = 3;

pub struct Request<'a> {
    pub selected: &'a Selection,
    /// It was selected by its name alone, so overloads that only other builds have are meant too.
    pub means_all_overloads: bool,
    pub new_name: &'a str,
    pub renames_file: bool,
    pub is_forced: bool,
    /// The possible uses that the user has looked at, and found to be uses.
    pub accepted: Vec<Accepted>,
    /// Razor and XAML, each file with its project.
    pub markup: Vec<(&'a FilePath, usize, &'a SourceText)>,
    /// What may hold code that no build has read.
    pub unread: Vec<String>,
}

impl<'a> Request<'a> {
    /// It is not forced, moves no file, and means only the overloads that are selected.
    pub fn new(snapshot: &'a Snapshot, base: &FilePath, selected: &'a Selection, new_name: &'a str) -> Request<'a> {
        let problems = snapshot.set.problems.iter();
        let unread = problems.filter(|it| it.kind != ProblemKind::Warning && !it.reason.ends_with("does not exist"));
        Request {
            selected,
            means_all_overloads: false,
            new_name,
            renames_file: false,
            is_forced: false,
            accepted: Vec::new(),
            markup: snapshot.markup.iter().map(|it| (&it.path, it.project, &*it.text)).collect(),
            unread: unread.map(|it| format!("{}: {}", it.path.relative_to(base), it.reason)).collect(),
        }
    }
}

pub struct Rename<'a> {
    request: Request<'a>,
    family: Family,
    names: Names,
}

impl<'a> Rename<'a> {
    /// Refuses whatever can be refused without the other builds.
    pub fn new(solution: Solution, request: Request<'a>) -> Result<Rename<'a>, Error> {
        let mut family = Family::of(solution, &request)?;
        let names = Names::new(&family, request.new_name)?;
        family.close(solution)?;
        files::check_namespace(solution, &family)?;
        Ok(Rename { request, family, names })
    }

    /// A local means the same in every build, unless its own file has an `#if`.
    pub fn needs_other_builds(&self, model: &Model) -> bool {
        let has_conditionals = |path| copies_of(model, path).any(|id| model.document(id).summary.has_conditionals);
        !self.family.is_local(model) || self.family.places.iter().any(|(path, _)| has_conditionals(path))
    }

    /// What the conventions of frameworks are asked about.
    pub fn renamed(&self, model: &Model) -> conventions::Renamed {
        let Names { old, new, .. } = self.names;
        let mut renamed = conventions::Renamed { old, new, symbols: Vec::new(), parameter_of: Vec::new(), local: None };
        for thing in self.family.things(model) {
            match thing {
                Thing::Type(id) => renamed.symbols.push(Symbol::Type(id)),
                Thing::Member(id) => renamed.symbols.push(Symbol::Member(id)),
                Thing::Parameter(id, ..) => renamed.parameter_of.push(id),
                Thing::Local(document, at) => _ = renamed.local.get_or_insert((document, at)),
            }
        }
        renamed
    }

    /// `foreign` takes care of the files that are not C#, if there are any.
    pub fn plan(mut self, solution: Solution, app: &Application, foreign: Option<Foreign>) -> Result<Plan, Error> {
        let tokens = Tokens::gather(solution, &mut self.family, &self.names)?;
        let supposed = supposed::builds(solution, &tokens.dormant());
        let builds = supposed::joined(solution, &supposed);
        let wider = Solution { builds: &builds, ..solution };
        let mut family = self.family.clone();
        // What forbids it only in a build that nobody makes leaves the dormant words as the doubts that they were.
        if !supposed.is_empty()
            && let Ok(tokens) = Tokens::gather(wider, &mut family, &self.names)
        {
            self.family = family;
            let mut plan = self.plan_with(wider, tokens, app, foreign)?;
            plan.notes.extend(supposed::note(&supposed));
            return Ok(plan);
        }
        self.plan_with(solution, tokens, app, foreign)
    }

    fn plan_with<'s>(
        self,
        solution: Solution<'s>,
        tokens: Tokens<'s>,
        app: &Application,
        mut foreign: Option<Foreign>,
    ) -> Result<Plan, Error> {
        let (model, mut tokens) = (solution.model(), tokens);
        let sites = foreign.as_mut().map(|it| it.sites(Renamed::of(model, &self.family, &self.names)));
        let sites = sites.transpose()?.unwrap_or_default();
        tokens
            .possible
            .extend(sites.possible.iter().map(|(id, at, reason)| (model.document(*id), *at, reason.as_str())));
        let followed = generated::follow(solution, &self.family, &self.names)?;
        tokens.possible.extend(&followed.possible);
        tokens.possible.sort_by_cached_key(|it| (&it.0.path, it.1));
        tokens.possible.dedup_by_key(|it| (&it.0.path, it.1));
        let accepted = accepted::take(solution, &self.request.accepted, &mut tokens)?;
        let of_generators = generated::doubts(solution, &self.family, &self.names);
        let doubts = [self.doubts(solution, &tokens, &followed), sites.doubts, of_generators].concat();
        if !doubts.is_empty() && !self.request.is_forced {
            return Err(unproved(self.names.old, &doubts));
        }
        let mut edits = self.edits(solution, &tokens);
        sites.edits.into_iter().for_each(|(id, edit)| edits.add(model.document(id), edit.span, edit.text));
        for &(document, at, name) in &followed.words {
            let old = followed.renames.iter().find(|(_, new)| *new == name).map_or(name, |(old, _)| *old);
            if !edits.add_in_markup(document, at, old, name) {
                let mark = if is_keyword(&name) { "@" } else { "" };
                edits.add(document, document.summary.code().token_at(at).span, format!("{mark}{name}"));
            }
        }
        if !self.family.is_type {
            anonymous::keep_member_names(solution, &mut edits);
        }
        // The proof renames generated code as the next build will. The plan leaves it alone.
        let mut with_generated = edits.clone().into_changes();
        edits.0.retain(|(document, _)| !document.is_generated);
        let mut changes = edits.into_changes();
        files::move_named_files(model, &self.family, self.names.new, &mut with_generated);
        files::move_named_files(model, &self.family, self.names.new, &mut changes);
        let is_foreign_proved = foreign.map_or(Ok(false), |it| it.verify(&changes))?;
        let (family, names) = (&self.family, &self.names);
        let derived: Vec<Name> = followed.renames.iter().flat_map(|&(old, new)| [old, new]).collect();
        let (tokens, derived) = (&tokens, &derived[..]);
        verify::Proof { solution, family, names, derived, changes: &with_generated, tokens, is_foreign_proved }
            .run()?;
        let places: usize = changes.iter().map(|change| change.edits.all().len()).sum();
        let (old, new) = (self.names.old, self.names.new);
        let mut notes = Vec::from_iter((!doubts.is_empty()).then(|| format!("left as they are:{}", listed(&doubts))));
        if accepted > 0 {
            notes.push(format!("renamed without proof, as accepted: {}", counted(accepted, "use")));
        }
        notes.extend(sites.notes);
        notes.extend(followed.note());
        let of_files = self.follow_with_files(solution, &mut changes);
        let consequences = app.consequences_of(&self.renamed(model), solution.base).add_to(&mut changes);
        notes.extend(self.mentions_in_prose(solution, &changes));
        notes.extend(of_files.into_iter().chain(consequences.iter().cloned()));
        Ok(Plan {
            title: format!("rename {old} to {new} ({})", counted(places, "place")),
            changes,
            notes,
            consequences,
            suspects: Some(Suspects::of_rename(old, new, [&self.names.all_spellings(), derived].concat())),
            promise: super::Promise::KeepsMeaning { doubts },
        })
    }

    fn doubts(&self, solution: Solution, tokens: &Tokens, followed: &generated::Followed) -> Vec<String> {
        let line = |path, text, at, reason: &str| doubt(solution, path, text, at, reason);
        let mut doubts = Vec::new();
        for &(document, at, reason) in &tokens.possible {
            // Finding a limit binds the member again, which only a doubt that is shown is worth.
            let limit = if doubts.len() < DOUBTS_SHOWN { limit_at(solution, &document.path, at) } else { None };
            let reason = match limit {
                Some(limit) => format!("its member is not fully read, since {limit}"),
                None => reason.to_owned(),
            };
            doubts.push(line(&document.path, &document.summary.text, at, &reason));
        }
        let reach = self.family.reach(solution.model());
        if reach.is_named_in_markup {
            let derived = followed.renames.iter().map(|&(old, _)| old).filter(|&old| old != self.names.old);
            // XAML drops this suffix, as attributes drop theirs.
            let words = self.names.old_spellings().into_iter().chain(derived).map(Name::as_str);
            for word in words.chain(self.names.old.as_str().strip_suffix("Extension")).filter(|word| !word.is_empty()) {
                let finder = memchr::memmem::Finder::new(word);
                for &(path, _, text) in self.request.markup.iter().filter(|markup| reach.projects[markup.1]) {
                    doubts.extend(whole_words(text.as_str(), &finder).map(|at| line(path, text, at, "in markup")));
                }
            }
        }
        doubts.extend(self.family.doubts.iter().cloned());
        doubts.extend(
            self.request.unread.iter().filter(|_| reach.files.is_none()).map(|it| format!("not searched: {it}")),
        );
        doubts
    }

    fn edits<'s>(&self, solution: Solution<'s>, tokens: &Tokens<'s>) -> Gathered<'s> {
        let (mut gathered, names) = (Gathered::default(), &self.names);
        let mut replace = |document: &'s Document, at: u32, is_attribute: bool, is_code: bool| {
            if files::is_named_by_file(document, at) || gathered.add_in_markup(document, at, names.old, names.new) {
                return;
            }
            let code = document.summary.code();
            let word = code.token_at(at).span;
            if (is_csharp(document) || !is_code) && names.old_spellings().contains(&code.name(word)) {
                gathered.add(document, word, names.respell(code, word, is_attribute, is_code));
            }
        };
        tokens.proved.iter().for_each(|&(document, at, is_attribute)| replace(document, at, is_attribute, true));
        for build in solution.builds {
            let model = build.model();
            for (path, at) in &self.family.places {
                copies_of(model, path).for_each(|id| replace(model.document(id), *at, false, true));
            }
            for thing in self.family.things(model) {
                for (id, at) in constructor_names(model, thing) {
                    replace(model.document(id), at, false, true);
                }
                for (id, name) in documented_names(*build, thing) {
                    replace(model.document(id), name.start, false, false);
                }
            }
            let follows = |id| self.family.namespace.is_some() && generated::follows_namespace(*build, id);
            let ids = (0..model.documents.len()).map(DocumentId::new);
            for document in
                ids.filter(|&id| !model.document(id).is_generated || follows(id)).map(|id| model.document(id))
            {
                for namespace in &document.summary.namespaces {
                    if Some(namespace.full_name) == self.family.namespace {
                        replace(document, namespace.name_at, false, true);
                    }
                    // Uses through an alias of the same name cannot be told from direct ones, so it follows.
                    for using in namespace.usings.iter().filter(|using| using.alias == Some(names.old)) {
                        let TypeRef::Path(target) = &using.target else { continue };
                        let last = target.segments.last().map(|last| last.at);
                        if tokens.proved.iter().any(|it| it.0.path == document.path && Some(it.1) == last) {
                            let words = syntax::words_in(document.summary.code(), using.span).into_iter();
                            let mut alias = words.filter(|word| document.summary.code().name(*word) == names.old);
                            alias.next().into_iter().for_each(|word| replace(document, word.start, false, true));
                        }
                    }
                }
            }
        }
        gathered
    }

    /// Reflection, serializers and people go by names too.
    fn mentions_in_prose(&self, solution: Solution, changes: &[FileChange]) -> Option<String> {
        let (model, finder) = (solution.model(), memchr::memmem::Finder::new(self.names.old.as_str()));
        let (reach, mut places) = (self.family.reach(model), Vec::new());
        let quoted = memchr::memmem::Finder::new(format!("\"{}\"", self.names.old).as_bytes()).into_owned();
        for (id, document) in reach.documents(model).into_iter().filter(|(_, document)| !document.is_generated) {
            let text = document.summary.text.as_str();
            let is_near = |at: &u32| {
                reach.units.as_ref().is_none_or(|units| units.iter().any(|it| it.0 == id && it.1.holds(*at)))
            };
            // Where nothing else changes, only a string of exactly that name is likely to mean it.
            let change = changes.iter().find(|change| change.path == document.path);
            let found: Vec<u32> = match change {
                Some(change) => whole_words(text, &finder).filter(|&at| !change.edits.starts_at(at)).collect(),
                None => quoted.find_iter(text.as_bytes()).map(|at| at as u32 + 1).collect(),
            };
            // The quotes in markup are mostly those of its attributes.
            let is_code = document.summary.language().embeds.is_none();
            let in_strings = found.into_iter().filter(is_near).filter(|&at| is_code && is_in_string(document, at));
            places.extend(in_strings.map(|at| solution.place(document, at)));
        }
        places.dedup();
        let shown = places[..places.len().min(MENTIONS_SHOWN)].join(", ");
        (!places.is_empty())
            .then(|| format!("{} stays in {}, as at {shown}", self.names.old, counted(places.len(), "string")))
    }

    /// `Order.cs` and `Order.Parts.cs` follow the type `Order`.
    fn follow_with_files(&self, solution: Solution, changes: &mut [FileChange]) -> Option<String> {
        let (old, new) = (self.names.old, self.names.new);
        if changes.iter().any(|change| change.destination.as_ref() != Some(&change.path)) {
            return Some(format!("its file is renamed too, since that is what names the component {new}"));
        }
        let mut namesakes = 0;
        // A project in another language lists its files by name, and a transaction does not edit projects.
        for change in changes.iter_mut().filter(|it| self.family.is_type && it.path.has_extension(&["cs"])) {
            let declares = self.family.places.iter().any(|(path, _)| *path == change.path);
            let rest = change
                .path
                .name()
                .strip_prefix(old.as_str())
                .filter(|rest| declares && rest.starts_with(['.', '`', '{']));
            let Some(rest) = rest else { continue };
            namesakes += 1;
            if self.request.renames_file {
                change.destination = Some(change.path.folder().child(&format!("{new}{rest}")));
            }
        }
        let mut languages = self.family.places.iter().filter_map(|(path, _)| lang::language_of(path));
        if self.request.renames_file
            && namesakes == 0
            && let Some(other) = languages.find(|it| *it.of_code() != lang::csharp::LANGUAGE)
        {
            return Some(format!(
                "no file is renamed, since {} project lists its files by name",
                other.name_with_article()
            ));
        }
        match (self.request.renames_file, namesakes) {
            (true, 0) => Some(format!("no file is renamed, since none that declares a type {old} is named after it")),
            (false, 1..) => {
                let path =
                    changes.iter().find(|it| it.path.name().starts_with(old.as_str()))?.path.relative_to(solution.base);
                Some(format!("{path} keeps its name; renameFile would have it follow"))
            }
            _ => None,
        }
    }
}

/// The limit that the member around a place has passed, if any.
fn limit_at(solution: Solution, path: &FilePath, at: u32) -> Option<Limit> {
    let build = solution.builds[0];
    let model = build.model();
    let unit = build.bindings().unit_at(model, copies_of(model, path).next()?, at)?;
    unit.body(model).exceeded
}

fn doubt(solution: Solution, path: &FilePath, text: &SourceText, at: u32, reason: &str) -> String {
    let ((line, column), path) = (text.position(at), path.relative_to(solution.base));
    let code: String =
        text.line_span(line).map_or("", |line| line.of(text.as_str())).trim().chars().take(120).collect();
    format!("{path} L{line}:{column}? {reason}: {code}")
}

fn unproved(old: Name, doubts: &[String]) -> Error {
    let cause = format!("{old} may have uses that cannot be proved:{}", listed(doubts));
    let next = "pass force: true to rename only what is proved, then mend these with edit_file";
    Error::new(ErrorCode::Ambiguous, cause, next)
}

fn listed(lines: &[String]) -> String {
    let rest =
        (lines.len() > DOUBTS_SHOWN).then(|| format!("\n... [truncated: showing {DOUBTS_SHOWN} of {}]", lines.len()));
    lines.iter().take(DOUBTS_SHOWN).map(|line| format!("\n{line}")).chain(rest).collect()
}

fn is_in_string(document: &Document, at: u32) -> bool {
    let text = &document.summary.text;
    let line = text.line_span(text.line_of(at)).unwrap_or_default();
    let tokens = syntax::tokens_in(Code::plain(text.as_str()), line);
    // An interpolated string is one token, and those of its holes follow it.
    tokens
        .iter()
        .rfind(|(token, _)| token.span.holds(at))
        .is_some_and(|(token, _)| token.span.of(text.as_str()).contains('"'))
}

fn constructor_names(model: &Model, thing: Thing) -> Vec<(DocumentId, u32)> {
    let Thing::Type(id) = thing else { return Vec::new() };
    let is_named_after_type = |&member: &_| {
        model.role(member).is_none()
            && matches!(model.member_kind(member), MemberKind::Constructor | MemberKind::Finalizer)
    };
    let places = model.members_of(id).filter(is_named_after_type).filter_map(|member| model.member_place(member));
    places.map(|place| (place.part.document, place.name_at)).collect()
}

/// The names in `param` and `paramref` elements that could mean a parameter.
fn documented_names(build: &dyn super::Build, thing: Thing) -> Vec<(DocumentId, Span)> {
    let (model, bindings) = (build.model(), build.bindings());
    let (Thing::Parameter(_, id, at) | Thing::Local(id, at)) = thing else { return Vec::new() };
    let (code, Some(unit)) = (model.document(id).summary.code(), bindings.unit_at(model, id, at)) else {
        return Vec::new();
    };
    let mut comments = vec![unit.trivia];
    if matches!(thing, Thing::Local(..)) && is_csharp(model.document(id)) {
        let tree = unit.tree(model);
        let parameter =
            locals::name_node(&tree, at).and_then(|name| name.parent()).filter(|it| it.kind() == NodeKind::Parameter);
        let function = parameter.and_then(|it| it.parent()?.parent()).filter(|it| it.kind() == NodeKind::LocalFunction);
        comments = Vec::from_iter(function.map(|function| {
            let before = code.lexer_in(Span::new(unit.span.start, function.span().start)).last();
            Span::new(before.map_or(unit.span.start, |token| token.span.end), function.span().start)
        }));
        // Otherwise only the receiver of an extension block has a place in documentation.
        if matches!(unit.owner, crate::model::Owner::Extension(_)) {
            comments.push(unit.trivia);
        }
    }
    comments.into_iter().flat_map(|trivia| syntax::documented_parameters(code, trivia)).map(|name| (id, name)).collect()
}
