//! Feeds arbitrary bytes to each parser that we wrote. `tests/fuzz` and the seeded tests share these entry points.

use std::sync::{Arc, LazyLock};

use serde_json::json;

use crate::base::decode::decode;
use crate::base::{FilePath, SourceText};
use crate::lang::csharp::generators::{self, Input};
use crate::lang::{self, csharp};
use crate::metadata::pdb::{self, Pdb};
use crate::metadata::{Library, generator};
use crate::model::index::DocumentId;
use crate::model::summary::Change;
use crate::project::{FileCache, Files, ProjectLoader, Settings, Target};
use crate::vfs::{Found, Poll, Reach, Vfs};
use crate::{Entry, EntryKind, Job, Need, Options, Session, Step, Supply};

/// A disk that holds only `files`, whose paths start at its root.
fn supply(files: &[(&str, &[u8])], need: &Need) -> Supply {
    match need {
        Need::List(folder) => {
            let mut entries: Vec<Entry> = Vec::new();
            for (path, _) in files {
                let path = FilePath::new(&format!("/{path}"));
                let Some(rest) = path.under(&FilePath::new(folder)) else { continue };
                let (name, kind) =
                    rest.split_once('/').map_or((rest, EntryKind::File), |(name, _)| (name, EntryKind::Folder));
                if entries.iter().all(|entry| entry.name != name) {
                    entries.push(Entry { name: name.to_owned(), kind, link: None });
                }
            }
            if entries.is_empty() { Supply::Absent } else { Supply::Entries(entries) }
        }
        Need::Read(path) => files
            .iter()
            .find(|(name, _)| *name == &path[1..])
            .map_or(Supply::Absent, |(_, bytes)| Supply::Bytes(bytes.to_vec())),
    }
}

fn finish(files: &[(&str, &[u8])], mut job: Job) {
    loop {
        match job.step(0) {
            Step::Needs(needs) => needs.iter().for_each(|need| job.supply(need, supply(files, need))),
            Step::Done(result) => return drop(result.map(|answer| answer.blocks())),
        }
    }
}

fn open(files: &[(&str, &[u8])]) -> Option<Session> {
    open_with(files, Options::default())
}

fn open_with(files: &[(&str, &[u8])], options: Options) -> Option<Session> {
    let session = Session::new(&Options { workspace: "/".to_owned(), ..options }).ok()?;
    finish(files, session.load());
    Some(session)
}

/// The preprocessor, the skim and the headers, of every language.
pub fn source(bytes: &[u8]) {
    let Ok(decoded) = decode(bytes.to_vec(), None) else { return };
    let text = Arc::new(SourceText::new(decoded.text));
    for frontend in lang::ALL.iter().filter(|frontend| frontend.language().embeds.is_none()) {
        let path = FilePath::new(&format!("/a.{}", frontend.language().source_extensions[0]));
        let summary = frontend.summarize(&path, text.clone(), &["A".to_owned()]);
        for ty in &summary.types {
            assert!(text.as_str().get(ty.extent.span.range()).is_some());
            summary.documentation(&ty.extent);
            ty.members.iter().for_each(|member| _ = summary.member_decl(ty, member));
        }
        // A front end either compares files, and then finds this one unchanged, or always gives the widest answer.
        let change = summary.change_from(&summary);
        assert_eq!(change, if csharp::is_csharp(&summary) { Change::Bodies } else { Change::Types });
    }
}

/// Lowering and binding, of every language.
pub fn bodies(bytes: &[u8]) {
    if let Some(index) = open(&[("a.cs", bytes)]).map(|session| session.code_index()) {
        assert!(index.is_ok());
    }
    rules(bytes);
    // The index has bound it as C#.
    for language in lang::languages().filter(|language| **language != csharp::LANGUAGE) {
        bodies_in(language.id, bytes);
    }
}

/// A structural pattern, and after `==>` its replacement.
pub fn pattern(bytes: &[u8]) {
    const CODE: &str = "class A { int F(int a, string é) {\n  // é\n  if (a > 0) F(a + 1, $\"{é}\"); else { F(/* é */ F(a, é?.Trim()), é); }\n  return a; } }";
    let (files, text) = ([("a.cs", CODE.as_bytes())], String::from_utf8_lossy(bytes));
    let Some(session) = open_with(&files, Options { toolsets: vec!["edit".to_owned()], ..Options::default() }) else {
        return;
    };
    let (pattern, replacement) = text.split_once("==>").unwrap_or((&text, ""));
    finish(&files, session.call("transaction_start", &json!({})));
    finish(&files, session.call("replace_pattern", &json!({ "pattern": pattern, "replacement": replacement })));
}

/// The parser of C#, the language's rules and the analysis of nullability.
pub fn rules(bytes: &[u8]) {
    let project =
        b"<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><Nullable>enable</Nullable></PropertyGroup></Project>";
    let files = [("a.csproj", &project[..]), ("a.cs", bytes)];
    if let Some(session) = open(&files) {
        finish(&files, session.call("check", &json!({})));
    }
}

/// `id` names the language, as the argument of `check` does.
pub fn bodies_in(id: &str, bytes: &[u8]) {
    let language = lang::languages().find(|language| language.id == id).expect("the id of a language");
    let file = format!("a.{}", language.source_extensions[0]);
    let project_file = format!("a.{}", language.project_extension);
    let project =
        format!("<Project Sdk='Microsoft.NET.Sdk'><ItemGroup><Compile Include='{file}'/></ItemGroup></Project>");
    let Some(session) = open(&[(&project_file, project.as_bytes()), (&file, bytes)]) else { return };
    let Ok(snapshot) = session.snapshot() else { return };
    for document in (0..snapshot.model.documents.len()).map(DocumentId::new) {
        snapshot.bindings.units(&snapshot.model, document).iter().for_each(|unit| _ = unit.uses(&snapshot.model));
    }
}

/// As a component, a view, their imports, XAML and a Web Form: parsed, lowered and bound.
pub fn markup(bytes: &[u8]) {
    let project = b"<Project Sdk='Microsoft.NET.Sdk.Web'/>";
    let paths = ["Card.razor", "View.cshtml", "_Imports.razor", "_ViewImports.cshtml", "Window.xaml", "Page.aspx"];
    let files: Vec<(&str, &[u8])> =
        [("a.csproj", &project[..])].into_iter().chain(paths.map(|it| (it, bytes))).collect();
    if let Some(index) = open(&files).map(|session| session.code_index()) {
        assert!(index.is_ok());
    }
}

/// As the scenes and settings that the conventions of frameworks read.
pub fn assets(bytes: &[u8]) {
    let code = b"using Godot; new S().Configure<A>(c.GetSection(\"A\")); public partial class A : B { public int P { get; set; } void M() { } }";
    let common = [("A.cs", &code[..]), ("project.godot", b""), ("a.tscn", bytes), ("appsettings.json", bytes)];
    let game = [
        ("ProjectSettings/ProjectVersion.txt", &b""[..]),
        ("Assets/A.cs", code),
        ("Assets/A.cs.meta", b"guid: aa11"),
        ("Assets/a.unity", bytes),
    ];
    let site = [("a.csproj", &b"<Project Sdk='Microsoft.NET.Sdk.Web'/>"[..])];
    for files in [&game[..], &[&site[..], &common].concat()] {
        let Some(session) = open(files) else { continue };
        for symbol in ["A", "A.P", "A.M"] {
            finish(files, session.call("find_references", &json!({ "symbol": symbol })));
        }
    }
}

/// Loads the projects of the first file.
fn load_projects(files: &[(&str, &[u8])]) {
    let (root, path) = (FilePath::new("/"), FilePath::new(files[0].0));
    let Some(target) = Target::of_file(Found { path: path.clone(), real: path, kind: EntryKind::File }) else { return };
    let reach = Reach::new(root.clone(), Vec::new(), Vec::new(), false);
    let (mut vfs, mut cache, mut loader) = (Vfs::default(), FileCache::default(), None);
    let mut attempt = |vfs: &mut Vfs| -> Poll<()> {
        let mut files = Files { vfs, reach: &reach, code_page: None, cache: &mut cache };
        if loader.is_none() {
            loader = ProjectLoader::new(&mut files, &target, root.clone(), &Settings::default())?.ok();
        }
        loader.as_mut().map_or(Ok(()), |loader| loader.run(&mut files).map(drop))
    };
    while attempt(&mut vfs).is_err() {
        let needs = vfs.take_needs();
        assert!(!needs.is_empty(), "it waits for nothing");
        needs.iter().for_each(|need| vfs.supply(need, supply(files, need)));
    }
}

pub fn solution(bytes: &[u8]) {
    for name in ["a.sln", "a.slnx", "a.slnf"] {
        load_projects(&[(name, bytes), ("b.slnx", b"<Solution/>")]);
    }
}

/// As a whole project file, as a condition, a property and an item in one, and as the directives of a file-based app.
pub fn msbuild(bytes: &[u8]) {
    load_projects(&[("a.csproj", bytes), ("a.cs", b"")]);
    let text = String::from_utf8_lossy(bytes).replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let project = format!(
        "<Project><PropertyGroup><V>1.2-a;b</V><X Condition=\"{text}\"/><DefineConstants>{text}</DefineConstants></PropertyGroup>\
         <ItemGroup><Compile Include=\"a.cs;{text}\" Exclude=\"{text}\"/><Using Include=\"a\" Alias=\"{text}\"/></ItemGroup></Project>"
    );
    load_projects(&[("a.csproj", project.as_bytes()), ("a.cs", b"")]);
    load_projects(&[("a.cs", bytes)]);
    load_projects(&[("a.cs", &[&b"#:include "[..], bytes].concat())]);
}

pub fn metadata(bytes: &[u8]) {
    let Ok(library) = Library::read(bytes.to_vec()) else { return };
    library.forwarded();
    for index in 0..library.types.len() as u32 {
        library.type_decl(index);
        library.members(index);
    }
}

/// As a PDB, as an assembly that embeds one, and as an analyzer.
pub fn pdb(bytes: &[u8]) {
    generator::read(bytes).ok();
    pdb::module_id(bytes);
    pdb::CompiledCode::read(bytes, None);
    for pdb in Pdb::read(bytes).into_iter().chain(Pdb::read_embedded(bytes).into_iter().flatten()) {
        let mut budget = 1 << 20;
        pdb.documents.iter().for_each(|document| _ = pdb.source(document, &mut budget));
        pdb.types_declared_in(bytes, |_| true);
        let links = pdb.source_links();
        pdb.documents.iter().for_each(|document| _ = links.address_of(&document.path));
        (0..8).for_each(|method| _ = pdb.lines_of_method(method));
        let Ok(library) = Library::read(bytes.to_vec()) else { continue };
        for ty in (0..library.types.len() as u32).take(8) {
            pdb.documents_of_type(&library, ty);
            library.members(ty).iter().take(8).for_each(|member| _ = pdb.lines_of_member(&library, ty, member));
        }
    }
}

/// As each kind of file that our models of generators read.
pub fn generator_input(bytes: &[u8]) {
    let text = Arc::new(SourceText::new(String::from_utf8_lossy(bytes).into_owned()));
    let path = FilePath::new("/a");
    for switch in ["StronglyTypedLanguage", "EmitFormatMethods"] {
        let metadata = &[(switch.to_owned(), "true".to_owned())];
        let inputs = [Input { project: 0, path: &path, text: &text, root_namespace: "N", logical_path: "a", metadata }];
        for declarations in generators::ALL.iter().flat_map(|generator| generator.declare(&inputs)).flatten() {
            assert_eq!(SourceText::new(declarations.text).lines().count(), declarations.origins.len() + 1);
        }
    }
}

pub fn selector(bytes: &[u8]) {
    const CODE: &[u8] = b"namespace N.M; class A<T> { int F; A() { } T this[int i] => default; class B { } void M(int a, T[] b) { var c = F; }
        public static int operator +(A<T> a, int b) => b; } record R(int X);";
    static SESSION: LazyLock<Option<Session>> = LazyLock::new(|| open(&[("a.cs", CODE)]));
    let (Some(session), text) = (&*SESSION, String::from_utf8_lossy(bytes)) else { return };
    finish(&[], session.call("get_symbol", &json!({ "symbol": [text] })));
    finish(&[], session.call("get_method", &json!({ "typeDeclaration": "class A<T>", "methodDeclaration": text })));
    finish(&[], session.call("get_class_documentation", &json!({ "typeDeclaration": text })));
}

pub fn stack_trace(bytes: &[u8]) {
    const CODE: &[u8] = b"namespace N; class A<T> { int F = 1; A() { } T this[int i] => default; class B { }
        async void M(int a, T[] b) { System.Action c = () => { L(); }; void L() => throw new E(); } }";
    static SESSION: LazyLock<Option<Session>> = LazyLock::new(|| {
        let options = Options { workspace: "/".to_owned(), toolsets: vec!["analyze".to_owned()], ..Options::default() };
        let session = Session::new(&options).ok()?;
        finish(&[("a.cs", CODE)], session.load());
        Some(session)
    });
    let Some(session) = &*SESSION else { return };
    finish(&[], session.call("resolve_stack_trace", &json!({ "text": String::from_utf8_lossy(bytes) })));
}
