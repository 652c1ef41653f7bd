//! What a host's language server asks: the second client of `ide`, beside `tools`.
//!
//! Places are paths and byte offsets, so the host alone knows how its protocol counts. Unlike a [`Job`](crate::Job), a
//! question here waits for the files that it needs, which only a native host can do.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::base::words::is_in_word;
use crate::base::{FilePath, SourceText, Span, interrupt, lock};
use crate::compiler::{Fixers, Format};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::check::{self, BuildInputs, Origin, Subject};
use crate::ide::consult::{Server, is_served};
use crate::ide::conventions::{Application, AssetReader, Assets};
use crate::ide::documentation::Documenter;
use crate::ide::edit::actions::{self, ActionKind, Site, Workbench};
use crate::ide::edit::rename::{Foreign, MinorRename, Rename, Request, move_styles_and_scripts};
use crate::ide::edit::sdk_format::Formatter;
use crate::ide::edit::{FileChange, Plan, Solution};
use crate::ide::editor::{Cursor, ServedFile};
use crate::ide::lint::editorconfigs;
pub use crate::ide::navigation::{Calls, Hover, Item, Location, SourceFile};
use crate::ide::position::{compiling, documents_at};
use crate::ide::references::ReferenceOptions;
use crate::ide::{self, Describer, Selection, completion, navigation};
use crate::language_server::{Completion, LanguageServer, Overload};
pub use crate::model::Severity;
use crate::model::index::DocumentId;
use crate::model::{Model, Symbol};
use crate::vfs::{Need, Supply, Vfs};
use crate::workspace::{Snapshot, Variant, Variants, View, Workspace, Workspaces};

/// What the host lends for one question.
pub struct Host<'a> {
    pub read: &'a (dyn Fn(&Need) -> Supply + Sync),
    /// Only under `--trust`.
    pub server: Option<Box<dyn LanguageServer>>,
    /// Likewise.
    pub formatter: Option<Format>,
    /// Once another thread sets it, the question ends soon with an error.
    pub is_cancelled: Arc<AtomicBool>,
}

/// One snapshot, and the questions about it.
pub struct Analysis<'a> {
    workspaces: &'a Workspaces,
    workspace: Arc<Workspace>,
    view: View,
    host: Host<'a>,
    library_files: &'a LibraryCache,
}

/// The documentation files of the libraries that have been asked about.
#[derive(Default)]
pub struct LibraryCache(std::sync::Mutex<ide::details::LibraryFiles>);

pub struct Problem {
    pub range: Range<u32>,
    pub severity: Severity,
    pub id: String,
    pub message: String,
    pub fix: Option<String>,
}

pub struct FileEdit {
    /// It is empty for a file that is only moved.
    pub file: SourceFile,
    pub edits: Vec<(Range<u32>, String)>,
    pub moves_to: Option<FilePath>,
}

impl FileEdit {
    fn all(changes: Vec<FileChange>) -> Vec<FileEdit> {
        let file_edit = |change: FileChange| FileEdit {
            edits: change.edits.all().iter().map(|it| (it.span.start..it.span.end, it.text.clone())).collect(),
            moves_to: change.destination.filter(|destination| *destination != change.path),
            file: SourceFile::new(change.path, change.old.unwrap_or_else(|| SourceText::new(String::new()).into())),
        };
        changes.into_iter().map(file_edit).collect()
    }
}

pub struct CodeAction {
    pub title: String,
    /// The id of the finding that it mends. A refactoring has none.
    pub fixes: Option<&'static str>,
    /// Where that finding is, or the code that it is about.
    pub at: u32,
    pub adds_errors: bool,
    pub edits: Vec<FileEdit>,
}

/// The name at a place, and what it means.
pub struct Name {
    pub location: Location,
    document: DocumentId,
    selected: Selection,
}

impl Name {
    pub fn is_known(&self) -> bool {
        !self.selected.symbols.is_empty() || self.selected.local.is_some()
    }
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(workspaces: &'a Workspaces, host: Host<'a>, cache: &'a LibraryCache) -> Result<Self, Error> {
        let workspace = workspaces.require_active()?;
        let view = workspace.last_view().ok_or_else(|| Error::new(ErrorCode::NotReady, "nothing is loaded", "load"))?;
        workspaces.trim_caches();
        Ok(Analysis { workspaces, workspace, view, host, library_files: cache })
    }

    /// Runs `question`, unless it is cancelled first.
    pub fn cancellable<T>(&self, question: impl FnOnce(&Self) -> T) -> Option<T> {
        interrupt::catch(Some(self.host.is_cancelled.clone()), || question(self))
    }

    /// The same for the same code.
    pub fn fingerprint(&self) -> u64 {
        self.snapshot().fingerprint()
    }

    fn snapshot(&self) -> &Snapshot {
        &self.view.snapshot
    }

    fn model(&self) -> &Model {
        &self.view.snapshot.model
    }

    fn server(&self) -> Option<Server<'_>> {
        let inputs = BuildInputs { properties: &self.workspace.config.settings.properties, revision: None };
        Some(Server { host: self.host.server.as_deref()?, inputs })
    }

    fn finish<T>(&self, work: impl FnMut(&mut Vfs) -> Result<T, Halt>) -> Result<T, Error> {
        let supply = |need: &Need| self.workspaces.buffers.lay_over(need, (self.host.read)(need));
        crate::error::finish(|needs| Ok(needs.iter().map(supply).collect()), work)
    }

    fn documents(&self, file: &SourceFile) -> Vec<DocumentId> {
        documents_at(self.model(), &file.path)
    }

    /// `path` is absolute.
    pub fn file(&self, path: &str) -> Result<SourceFile, Error> {
        let path = self.view.path_of(path);
        let Some(&document) = documents_at(self.model(), &path).first() else {
            let solution = self.snapshot().site.path.name();
            let cause = format!("{} is not a source file that a project of {solution} compiles", path.name());
            return Err(Error::new(ErrorCode::NotFound, cause, "sharpscope doctor says what is loaded"));
        };
        Ok(SourceFile::of(self.model().document(document)))
    }

    /// A cursor right after a name counts as on it.
    pub fn name_at(&self, file: &SourceFile, offset: u32) -> Option<Name> {
        let (model, documents) = (self.model(), self.documents(file));
        let document = compiling(model, &documents, offset)?;
        let (before, after) = file.text().split_at_checked(offset as usize)?;
        let last = before.chars().next_back().filter(|&c| is_in_word(c) && !after.starts_with(is_in_word));
        let offset = offset - last.map_or(0, |c| c.len_utf8() as u32);
        let at = model.frontend(document).name_start(&model.document(document).summary, offset);
        let selected = ide::at_offset(self.snapshot(), &documents, offset);
        Some(Name { location: Location::of_name(file.clone(), at), document, selected })
    }

    pub fn definitions(&self, name: &Name) -> Vec<Location> {
        navigation::definitions(self.snapshot(), &name.selected)
    }

    pub fn type_definitions(&self, name: &Name) -> Vec<Location> {
        navigation::type_definitions(self.snapshot(), name.document, name.location.range.start, &name.selected)
    }

    pub fn implementations(&self, name: &Name) -> Vec<Location> {
        navigation::implementations(self.snapshot(), &name.selected)
    }

    pub fn references(&self, name: &Name) -> Result<Vec<Location>, Error> {
        let assets = self.assets(&name.selected.symbols)?;
        let server = self.server();
        let options =
            ReferenceOptions { includes_related: true, marks_injected: false, kinds: &[], under: None, server };
        Ok(navigation::uses(&Application::new(self.snapshot(), &assets), &name.selected, &options))
    }

    fn assets(&self, symbols: &[Symbol]) -> Result<Assets, Error> {
        let mut reader = AssetReader::new(self.snapshot(), Some(symbols), self.workspace.config.code_page);
        self.finish(|vfs| Ok(reader.run(self.snapshot(), vfs)?))
    }

    pub fn hover(&self, name: &Name) -> Result<Option<Hover>, Error> {
        let snapshot = self.snapshot();
        let describer = Describer { model: self.model(), base: &self.view.base };
        let language = self.model().frontend(name.document).language().of_code().id;
        let mut files = lock(&self.library_files.0);
        self.finish(|vfs| {
            let from_library = &mut |assembly, id: &str| files.documentation(snapshot, vfs, assembly, id);
            let mut documenter = Documenter { describer, bindings: &snapshot.bindings, from_library };
            Ok(navigation::hover(&mut documenter, &name.selected, language)?)
        })
    }

    pub fn declarations_in(&self, file: &SourceFile) -> Vec<(usize, Item)> {
        let first = self.documents(file).into_iter().take(1);
        first.flat_map(|document| navigation::declarations_in(self.snapshot(), document)).collect()
    }

    pub fn search(&self, name: &str, most: usize) -> Vec<Item> {
        navigation::search(self.model(), name, most)
    }

    pub fn callables(&self, name: &Name) -> Vec<Item> {
        navigation::callables(self.model(), &name.selected.symbols)
    }

    pub fn calls_to(&self, name: &Name) -> Vec<Calls> {
        navigation::calls_to(&Application::of_code(self.snapshot()), &name.selected.symbols)
    }

    pub fn calls_from(&self, name: &Name) -> Vec<Calls> {
        navigation::calls_from(&Application::of_code(self.snapshot()), &name.selected.symbols)
    }

    pub fn types(&self, name: &Name) -> Vec<Item> {
        navigation::types(self.model(), &name.selected.symbols)
    }

    pub fn supertypes(&self, name: &Name) -> Vec<Item> {
        navigation::supertypes(self.model(), &name.selected.symbols)
    }

    pub fn subtypes(&self, name: &Name) -> Vec<Item> {
        navigation::subtypes(self.model(), &name.selected.symbols)
    }

    /// The file with its unsaved text, if all that the snapshot lacks is what was typed on that line (from 0). Completions
    /// and overloads come from a draft of the file, so they can be asked for without catching up.
    pub fn being_typed(&self, path: &FilePath, line: usize) -> Option<SourceFile> {
        let document = self.model().document(*documents_at(self.model(), path).first()?);
        if is_served(document) || !self.workspace.lacks_only(path) {
            return None;
        }
        let text = self.workspaces.buffers.text(path)?;
        let old = document.summary.text.as_str();
        let is_kept = |(at, (old, new)): (usize, (&str, &str))| at == line || old == new;
        if old.lines().count() != text.lines().count() || !old.lines().zip(text.lines()).enumerate().all(is_kept) {
            return None;
        }
        Some(SourceFile::new(path.clone(), SourceText::new(text).into()))
    }

    /// By the start of the cursor's line, which [typing](Self::being_typed) has not moved.
    fn compiling_line(&self, file: &SourceFile, at: u32) -> Option<DocumentId> {
        let before = file.text().get(..at as usize)?;
        compiling(self.model(), &self.documents(file), before.rfind('\n').map_or(0, |end| end as u32 + 1))
    }

    /// `None` unless the language server of `--trust` answers for it.
    fn served(&self, file: &SourceFile) -> Option<ServedFile<'_>> {
        let first = self.model().document(*self.documents(file).first()?);
        if is_served(first) { ServedFile::at(self.snapshot(), &self.server()?, &file.path) } else { None }
    }

    pub fn completions(&self, file: &SourceFile, at: u32, most: usize) -> Result<Vec<Completion>, Error> {
        let cursor = Cursor { at, typed: "" };
        if let Some(served) = self.served(file) {
            return Ok(served.completions(cursor)?.into_iter().take(most).collect());
        }
        let Some(document) = self.compiling_line(file, at) else { return Ok(Vec::new()) };
        Ok(completion::completions(&self.view.snapshot, document, file.text(), cursor, most))
    }

    pub fn overloads(&self, file: &SourceFile, at: u32) -> Result<Vec<Overload>, Error> {
        let cursor = Cursor { at, typed: "" };
        if let Some(served) = self.served(file) {
            return served.overloads(cursor);
        }
        let Some(document) = self.compiling_line(file, at) else { return Ok(Vec::new()) };
        Ok(completion::overloads(&self.view.snapshot, document, file.text(), cursor))
    }

    /// The errors and warnings that are proved, by their places.
    pub fn problems(&self, file: &SourceFile) -> Result<Vec<Problem>, Error> {
        let range = |at| Location::of_name(file.clone(), at).range;
        // If its compiler cannot answer, ours still finds what it can.
        if let Some(Ok(errors)) = self.served(file).map(|served| served.errors()) {
            let problem = |it: crate::language_server::CompileError| Problem {
                range: range(it.at),
                severity: Severity::Error,
                id: it.id,
                message: it.message,
                fix: None,
            };
            return Ok(errors.into_iter().map(problem).collect());
        }
        let documents = self.documents(file);
        let Some(text) = documents.first().map(|&id| &self.model().document(id).summary.text) else {
            return Ok(Vec::new());
        };
        let subject = Subject::Documents(documents);
        let configs = self.finish(|vfs| Ok(check::read_configs(self.snapshot(), vfs, &subject)?))?;
        let mut diagnostics = check::check(self.snapshot(), &configs, &subject, Severity::Warning, None).diagnostics;
        diagnostics.retain(|it| it.origin == Origin::File(file.path.clone()));
        diagnostics.sort();
        diagnostics.dedup();
        let problem = |it: check::Diagnostic| {
            let at = text.offset(it.line, it.column).unwrap_or(text.line_span(it.line).unwrap_or_default().end);
            Problem { range: range(at), severity: it.severity, id: it.id, message: it.message, fix: it.fix }
        };
        Ok(diagnostics.into_iter().map(problem).collect())
    }

    /// It is proved as `rename_symbol` is, and refused for the same reasons.
    pub fn rename(&self, name: &Name, new_name: &str) -> Result<Vec<FileEdit>, Error> {
        Ok(FileEdit::all(self.plan_rename(name, new_name)?.changes))
    }

    /// Each project's copy of a C# file, and nothing for any other.
    fn editable(&self, file: &SourceFile) -> Vec<DocumentId> {
        let mut documents = self.documents(file);
        documents.retain(|&id| actions::is_editable(self.model().document(id)));
        documents
    }

    pub fn has_code_actions(&self, file: &SourceFile) -> bool {
        !self.editable(file).is_empty()
    }

    fn on_workbench<T>(&self, file: &SourceFile, work: impl FnOnce(Workbench) -> T) -> Result<T, Error> {
        let documents = self.editable(file);
        let configs = self.finish(|vfs| Ok(editorconfigs::read(self.snapshot(), vfs, &documents)?.configs))?;
        Ok(work(Workbench { snapshot: &self.view.snapshot, configs: &configs, base: &self.view.base }))
    }

    /// For each finding, the best comes first.
    pub fn code_actions(&self, file: &SourceFile, range: Range<u32>) -> Result<Vec<CodeAction>, Error> {
        let span = Span::new(range.start, range.end.max(range.start));
        let found = self.on_workbench(file, |bench| actions::at(&Site { bench, path: &file.path, span }))?;
        let code_action = |action: actions::Action| CodeAction {
            title: action.title,
            fixes: if let ActionKind::Fix(id) = action.kind { Some(id) } else { None },
            at: action.at,
            adds_errors: !action.new_errors.is_empty(),
            edits: FileEdit::all(action.changes),
        };
        Ok(found.into_iter().map(code_action).collect())
    }

    pub fn fix_all(&self, file: &SourceFile) -> Result<Vec<FileEdit>, Error> {
        self.on_workbench(file, |bench| FileEdit::all(actions::fix_all(bench, &self.editable(file), &[]).changes))
    }

    pub fn can_format(&self) -> bool {
        self.host.formatter.is_some()
    }

    /// Through `dotnet format`. There are no edits unless it [can](Self::can_format).
    pub fn format(&self, file: &SourceFile, fixers: Fixers) -> Result<Vec<FileEdit>, Error> {
        let Some(host) = &self.host.formatter else { return Ok(Vec::new()) };
        let inputs = BuildInputs { properties: &self.workspace.config.settings.properties, revision: None };
        let formatter = Formatter { host, inputs, fixers, ids: Vec::new() };
        Ok(FileEdit::all(formatter.changes(self.snapshot(), self.editable(file))?))
    }

    fn minor_rename(&self, name: &Name) -> Option<MinorRename> {
        let Location { file, range } = &name.location;
        MinorRename::at(self.model(), &self.snapshot().bindings, &self.documents(file), range.start)
    }

    /// Whether it is a type parameter, a label, an alias or a tuple's element, which only a rename knows.
    pub fn is_minor(&self, name: &Name) -> bool {
        self.minor_rename(name).is_some()
    }

    fn in_all_builds<T>(&self, work: impl FnOnce(Solution) -> Result<T, Error>) -> Result<T, Error> {
        let mut variants = Variants::new(&self.workspace.config, &self.view.snapshot);
        self.finish(|vfs| variants.load(&self.workspace, vfs).map(drop))?;
        work(Solution { builds: &variants.builds(), base: &self.view.base })
    }

    fn plan_rename(&self, name: &Name, new_name: &str) -> Result<Plan, Error> {
        if let Some(rename) = self.minor_rename(name) {
            return self.in_all_builds(|solution| rename.plan(solution, new_name, false));
        }
        let View { snapshot, base } = &self.view;
        let main = Variant::main(snapshot);
        let in_main = Solution { builds: &[&main], base };
        let rename = Rename::new(in_main, Request::new(snapshot, base, &name.selected, new_name))?;
        let assets = self.assets(&rename.renamed(self.model()).symbols)?;
        let app = Application::new(snapshot, &assets);
        let server = self.server();
        let foreign = Foreign::of(snapshot, base, server.as_ref());
        let mut plan = if rename.needs_other_builds(self.model()) {
            self.in_all_builds(|solution| rename.plan(solution, &app, foreign))?
        } else {
            rename.plan(in_main, &app, foreign)?
        };
        self.finish(|vfs| Ok(move_styles_and_scripts(vfs, &mut plan)?))?;
        Ok(plan)
    }
}
