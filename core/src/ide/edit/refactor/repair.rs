//! Small edits that give moved code its meaning back: an import, a qualifier, a `!`, an `unsafe` or a `#pragma`. Each is only
//! tried; the proof then runs again.

use super::draft::{self, Edit, File};
use super::identity::Identities;
use super::proof::Comparison;
use super::removal::Declared;
use super::snippet::{Origin, Snippet, snippet};
use super::{list, spelling};
use crate::base::{FilePath, Name, Span};
use crate::decl::{MemberKind, Modifiers};
use crate::ide::edit::usings::{self, Rewrite, is_extension, qualified_words};
use crate::ide::edit::{copies_of, layout};
use crate::ide::precedence::Precedence;
use crate::ide::short_name;
use crate::lang::csharp::check::suggest;
use crate::lang::csharp::syntax::Code;
use crate::lang::csharp::{self, is_csharp};
use crate::lang::razor;
use crate::model::index::{Document, DocumentId, Part, TypeId};
use crate::model::tree::{NodeKind, Role};
use crate::model::{Finding, MemberId, Model, Owner, Position, Severity, Symbol, Target, Unit, UseKind};

pub struct Mend<'a> {
    /// As it is now, if the edits leave it alone.
    unchanged: Option<&'a Document>,
    path: FilePath,
    change: Change<'a>,
    /// What the user should know of it.
    pub note: Option<String>,
}

/// The places are those of the edited text.
enum Change<'a> {
    Edit(Edit<'a>),
    Import(String),
    DropImport(Span),
}

/// A name that no longer means its symbol.
#[derive(Clone, Copy)]
pub struct Lost<'a> {
    pub at: u32,
    pub model: &'a Model,
    pub symbol: Symbol,
    /// It means something else, so an import would not help.
    pub is_taken: bool,
}

/// Turns the changes of imports into edits, which needs the edited files' summaries.
pub fn spell_out_imports(after: &Model, mends: &mut Vec<Mend>) {
    let mut paths = Vec::from_iter(mends.iter().map(|mend| (mend.path.clone(), mend.unchanged)));
    paths.sort_by_cached_key(|(path, _)| path.clone());
    paths.dedup_by(|a, b| a.0 == b.0);
    for (path, unchanged) in paths {
        let (mut add, mut drop) = (Vec::new(), Vec::new());
        for mend in mends.iter().filter(|mend| mend.path == path) {
            match &mend.change {
                Change::Import(directive) if !add.contains(directive) => add.push(directive.clone()),
                Change::DropImport(span) if !drop.contains(span) => drop.push(*span),
                _ => {}
            }
        }
        let Some(document) = copies_of(after, &path).next().map(|id| after.document(id)) else { continue };
        let edits = if add.is_empty() && drop.is_empty() {
            Vec::new()
        } else if is_csharp(&document.summary) {
            Rewrite { drop: &drop, add: &add, others: &[], sorts: false }.edits(document)
        } else {
            razor::edit_usings(&document.summary, &drop, &add)
        };
        for edit in edits {
            let change = Change::Edit(Edit { span: edit.span, text: snippet![edit.text] });
            mends.push(Mend { unchanged, path: path.clone(), change, note: None });
        }
    }
}

pub fn apply<'a>(files: &mut Vec<File<'a>>, mends: Vec<Mend<'a>>) {
    for document in mends.iter().filter_map(|mend| mend.unchanged) {
        if !files.iter().any(|file| *file.path() == document.path) {
            let whole = Span::new(0, document.summary.text.as_str().len() as u32);
            let text = Snippet::of_source(document, whole, true);
            files.push(File { text, ..File::at(document, Some(document.path.clone())) });
        }
    }
    files.sort_by_cached_key(|file| file.path().clone());
    for file in files {
        let mut edits = Vec::new();
        for mend in mends.iter().filter(|mend| Some(&mend.path) == file.destination.as_ref()) {
            if let Change::Edit(edit) = &mend.change {
                edits.push(edit);
            }
        }
        let part = |span: Span| {
            let mut part = Snippet::default();
            part.push_part(&file.text, span);
            part
        };
        file.text = draft::apply(&part, Span::new(0, file.text.len()), edits);
    }
}

impl<'a> Comparison<'a, '_> {
    fn mend(&self, document: &Document, change: Change<'a>) -> Mend<'a> {
        let model = self.build.model();
        let old = copies_of(model, &document.path).next().map(|id| model.document(id));
        let unchanged = if self.file(&document.path).is_some() { None } else { old };
        Mend { unchanged, path: document.path.clone(), change, note: None }
    }

    fn edit(&self, document: &Document, span: Span, text: Snippet<'a>) -> Mend<'a> {
        self.mend(document, Change::Edit(Edit { span, text }))
    }

    /// `None` if the file has that directive, or can have none.
    fn import(&self, document: &Document, directive: String) -> Option<Mend<'a>> {
        let summary = &document.summary;
        let mut present = summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
        let is_there = present.any(|using| {
            let written = summary.code().one_line(using.span);
            written.trim_start_matches('@').trim_end_matches(';') == directive.trim_end_matches(';')
                && usings::governs_the_rest(summary.text.as_str(), using.span.start)
        });
        if is_there || !is_csharp(summary) && *summary.language() != razor::LANGUAGE {
            return None;
        }
        Some(self.mend(document, Change::Import(directive)))
    }

    /// Code that uses what a missing package has takes the imports of such packages along.
    pub(super) fn carry_unknown_imports(&self, from: DocumentId, unit: &Unit, mends: &mut Vec<Mend<'a>>) {
        let model = self.build.model();
        for using in usings::unresolved(model, from).into_iter().filter(|using| !using.is_global) {
            let directive = model.document(from).summary.code().one_line(using.span);
            mends.extend(self.import(self.after.document(unit.scope.document), directive));
        }
    }

    pub(super) fn mend_name(&self, unit: &Unit, lost: Lost<'a>, mends: &mut Vec<Mend<'a>>) {
        let document = self.after.document(unit.scope.document);
        if !csharp::has_csharp(&document.summary) {
            return;
        }
        let code = document.summary.code();
        let word = Code::plain(code.text).token_at(lost.at).span;
        let qualifier = qualified_words(code, unit).into_iter().find(|it| it.0 == lost.at).map(|it| it.1);
        let is_in_comment = lost.at < unit.span.start;
        let start = Span::new(lost.at, lost.at);
        let Lost { model, symbol, .. } = lost;
        let owner_of = |model: &'a Model, id: TypeId| spelling::qualifier(model, id, is_in_comment);
        let mend = match symbol {
            Symbol::Member(id) if model.member_kind(id) != MemberKind::Constructor => {
                let new_owner = self.new_owner(model, symbol);
                let (owners, owner) = new_owner.unwrap_or((model, id.owner));
                let is_on_value = qualifier.is_some_and(|_| !self.follows_type(unit, lost.at));
                if is_extension(model.member_decl(id)) && is_on_value {
                    self.import(document, format!("using {};", owners.index.ty(owner).namespace))
                } else if let Some(qualifier) = qualifier {
                    new_owner.map(|_| self.edit(document, Span::new(qualifier, lost.at), owner_of(owners, owner)))
                } else if model.is_static(id) || is_in_comment {
                    Some(self.edit(document, start, owner_of(owners, owner)))
                } else {
                    lost.is_taken.then(|| self.edit(document, start, snippet!["this."]))
                }
            }
            _ if qualifier.is_some() => None,
            Symbol::Namespace(full) => {
                let parent = full.strip_suffix(code.name(word).as_str());
                parent.map(|parent| self.edit(document, start, snippet!["global::", parent]))
            }
            Symbol::Type(id) | Symbol::Member(MemberId { owner: id, .. }) => {
                self.mend_type(unit, word, Lost { symbol: Symbol::Type(id), ..lost }, id)
            }
        };
        mends.extend(mend);
    }

    fn mend_type(&self, unit: &Unit, word: Span, lost: Lost<'a>, id: TypeId) -> Option<Mend<'a>> {
        let document = self.after.document(unit.scope.document);
        let (code, model) = (document.summary.code(), lost.model);
        let entry = model.index.ty(id);
        let written = code.name(word);
        let start = Span::new(lost.at, lost.at);
        if written != entry.name && entry.name.strip_suffix("Attribute") != Some(written.as_str()) {
            // It was an alias, which stayed behind.
            let is_alias = model.index.is_alias(written) && entry.arity == 0;
            return is_alias.then(|| self.edit(document, word, Snippet::naming(model, lost.symbol, &entry.name)));
        }
        if let Some(parent) = entry.parent {
            return Some(self.edit(document, start, spelling::qualifier(model, parent, lost.at < unit.span.start)));
        }
        // Under an `#if`, the namespace may exist for only some frameworks.
        let may_import = !lost.is_taken
            && !entry.namespace.is_empty()
            && unit.scope.position != Position::Using
            && (!layout::is_conditional(code.text, lost.at) || self.is_everywhere(document, entry.namespace));
        if may_import && let Some(import) = self.import(document, format!("using {};", entry.namespace)) {
            return Some(import);
        }
        let (first, rest) = entry.namespace.split_at(entry.namespace.find('.').unwrap_or(entry.namespace.len()));
        let qualifier = match first {
            "" => snippet!["global::"],
            _ => snippet![Snippet::naming(model, Symbol::Namespace(Name::new(first)), first), rest, "."],
        };
        Some(self.edit(document, start, qualifier))
    }

    /// Whether the namespace exists for every compilation of the file.
    fn is_everywhere(&self, document: &Document, namespace: Name) -> bool {
        let (parent, last) = namespace.rsplit_once('.').unwrap_or(("", &namespace));
        let member = self.after.index.namespace_member(Name::new(parent), Name::new(last));
        let Some((_, homes)) = member.and_then(|member| member.namespace.as_ref()) else { return false };
        copies_of(self.after, &document.path).all(|id| {
            let user = self.after.index.assembly(self.after.document(id).assembly);
            homes.iter().any(|&home| user.references(home))
        })
    }

    fn new_owner(&self, model: &Model, symbol: Symbol) -> Option<(&'a Model, TypeId)> {
        let moved = self.draft.moved.as_ref()?;
        let identity = Identities::unedited(moved.model).of_symbol(moved.member);
        (Identities::unedited(model).of_symbol(symbol) == identity).then_some((moved.model, moved.to))
    }

    /// Whether what stands before the dot is a type.
    fn follows_type(&self, unit: &Unit, at: u32) -> bool {
        let body = unit.body(self.after);
        let mut accesses = body.tree.root().descendants().filter(|node| node.kind() == NodeKind::Member);
        let Some(access) = accesses.find(|node| node.part(Role::Name).start() == at) else {
            return at < unit.span.start;
        };
        body.uses_of(access.part(Role::Subject)).any(|found| found.kind == UseKind::Type)
    }

    /// Whether there is something to try.
    pub(super) fn mend_finding(&self, finding: &Finding, mends: &mut Vec<Mend<'a>>) -> bool {
        let document = self.after.document(finding.document);
        let Some(unit) = self.bindings.unit_at(self.after, finding.document, finding.at) else { return false };
        let origin = self.file(&document.path).and_then(|file| file.text.origin_at(finding.at));
        let is_written = self.file(&document.path).is_some() && !matches!(origin, Some(Origin::Source { .. }));
        let known = mends.len();
        match finding.id {
            "CS0246" | "CS0234" if unit.scope.position == Position::Using => {
                mends.push(self.mend(document, Change::DropImport(unit.span)));
            }
            "CS0246" | "CS0103" if is_written => mends.extend(self.import_for_new_code(unit, finding.at)),
            "CS1591" if self.draft.may_publish && self.level_of(self.after, finding) == Some(Severity::Error) => {
                mends.extend(self.excuse_missing_documentation(finding).into_iter().flatten());
            }
            "CS0214" => mends.extend(self.make_unsafe(unit)),
            "CS0168" | "CS0219" => mends.extend(self.drop_unused_local(unit, finding.at)),
            // The compiler knew that it is not null, by something that the move has put out of its sight.
            "CS8600" | "CS8601" | "CS8602" | "CS8603" | "CS8604" | "CS8605" | "CS8619" | "CS8620" | "CS8625"
            | "CS8629"
                if !is_written =>
            {
                self.forgive_null(unit, finding, mends);
            }
            _ => {}
        }
        mends.len() > known
    }

    /// For a name in the caller's own code, if only one namespace has it.
    fn import_for_new_code(&self, unit: &Unit, at: u32) -> Option<Mend<'a>> {
        let body = unit.body(self.after);
        let missing = body.diagnostics.iter().filter(|it| it.at == at).find_map(|it| it.missing.as_ref())?;
        let [(namespace, _)] = suggest::namespaces(self.after, unit.scope, missing)[..] else { return None };
        self.import(self.after.document(unit.scope.document), format!("using {namespace};"))
    }

    /// These warnings are given only if its initial value, if any, is a constant.
    fn drop_unused_local(&self, unit: &Unit, at: u32) -> Option<Mend<'a>> {
        let document = self.after.document(unit.scope.document);
        let body = unit.body(self.after);
        let mut uses = body.uses.iter().filter(|found| found.target == Target::Local(at));
        if uses.any(|found| found.kind != UseKind::Declaration) {
            return None;
        }
        let mut declarators = body.tree.root().descendants().filter(|node| node.kind() == NodeKind::Declarator);
        let span = list::removal_of_variable(document, declarators.find(|node| node.start() == at)?)?;
        Some(self.edit(document, span, Snippet::default()))
    }

    /// For a member into which code with pointers has come.
    fn make_unsafe(&self, unit: &Unit) -> Option<Mend<'a>> {
        let Owner::Member(member) = unit.owner else { return None };
        let document = self.after.document(unit.scope.document);
        let project = self.build.project(document.assembly);
        let is_forbidden = project.has_project_file() && !project.options.allow_unsafe_blocks;
        if is_forbidden || !is_csharp(&document.summary) || self.after.modifiers(member).contains(Modifiers::UNSAFE) {
            return None;
        }
        let extent = self.after.member_place(member)?.extent;
        let code = document.summary.code();
        // It goes after the other modifiers, but `partial` has to come last.
        let is_modifier = |word: &str| {
            Modifiers::of_keyword(word).is_some_and(|it| it != Modifiers::PARTIAL) && !matches!(word, "ref" | "async")
        };
        let mut tokens = code.lexer_in(Span::new(extent.after_attributes, extent.span.end));
        let at = tokens.find(|token| !is_modifier(token.span.of(code.text)))?.span.start;
        let note = format!("{} becomes unsafe", short_name(self.after, Symbol::Member(member)));
        Some(Mend { note: Some(note), ..self.edit(document, Span::new(at, at), snippet!["unsafe "]) })
    }

    /// Only its author can document a type, and until then its project would not build.
    fn excuse_missing_documentation(&self, finding: &Finding) -> Option<[Mend<'a>; 2]> {
        let document = self.after.document(finding.document);
        let text = document.summary.text.as_str();
        let index = document.summary.types.iter().position(|ty| ty.parent.is_none() && ty.holds(finding.at))?;
        let part = Part { document: finding.document, index: index as u32 };
        let declared = Declared { model: self.after, place: self.after.part_place(part) };
        let span = declared.declaration().ok()?.with_comments().ok()?;
        let end = layout::end_of_line(text, span.end)?;
        if !layout::starts_line(text, span.start) {
            return None;
        }
        let (start, line_end) = (layout::line_start(text, span.start), layout::line_end_of(text));
        let before = snippet!["#pragma warning disable CS1591", line_end];
        let after = snippet![line_end, "#pragma warning restore CS1591"];
        let name = self.after.index.ty(self.after.index.type_of(part)).name;
        let note = format!("{name} lacks documentation that its project demands, so CS1591 is switched off around it");
        Some([
            Mend { note: Some(note), ..self.edit(document, Span::new(start, start), before) },
            self.edit(document, Span::new(end, end), after),
        ])
    }

    fn forgive_null(&self, unit: &Unit, warning: &Finding, mends: &mut Vec<Mend<'a>>) {
        let document = self.after.document(unit.scope.document);
        let body = unit.body(self.after);
        let facts = csharp::NullFacts::of(&body, unit, self.bindings);
        let mut nodes = body.tree.root().descendants().filter(|node| node.start() == warning.at);
        let Some(node) = nodes.find(|node| facts.warned.contains(&(node.id(), warning.id))) else { return };
        let is_declared = body.uses_of(node).any(|found| found.kind == UseKind::Declaration);
        if is_declared || node.kind() == NodeKind::Declaration || node.text().ends_with('!') {
            return;
        }
        let Span { start, end } = node.span();
        let is_primary = Precedence::of(node) == Precedence::PRIMARY;
        if !is_primary {
            mends.push(self.edit(document, Span::new(start, start), snippet!["("]));
        }
        mends.push(self.edit(document, Span::new(end, end), snippet![if is_primary { "!" } else { ")!" }]));
    }
}
