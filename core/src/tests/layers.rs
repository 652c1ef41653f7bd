//! Reads the source tree, to hold two rules of `docs/architecture.md`: imports go one way, and a language is named
//! only by its own front end.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "the subject is the files on disk")]

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// Each module of the crate, and those that it may import.
const LAYERS: &[(&str, &str)] = &[
    ("base", ""),
    ("loggable", ""),
    ("vfs", "base"),
    ("error", "base vfs"),
    ("history", "vfs error"),
    ("decl", "base"),
    ("project", "base vfs error"),
    ("metadata", "base decl"),
    ("model", "base decl metadata"),
    ("lang", "base decl metadata model"),
    ("compiler", "base model lang"),
    ("language_server", "base error compiler"),
    ("workspace", "base vfs error decl project metadata model lang"),
    ("store", "base vfs error workspace"),
    ("ide", "base vfs error decl project metadata model lang compiler history language_server workspace"),
    ("tools", "base vfs error decl project metadata model lang compiler history language_server workspace store ide"),
    ("analysis", "base vfs error model compiler language_server workspace ide"),
    (
        "session",
        "base loggable vfs error project model compiler history language_server workspace store ide tools analysis",
    ),
    ("fuzzing", "base vfs error decl project metadata model lang workspace session"),
];

/// Where F# may be named, by the start of the path from the repository's root.
const HOMES_OF_FSHARP: &[&str] = &[
    "core/src/lang/fsharp/",
    // The list of languages.
    "core/src/lang/mod.rs",
    // Project loading.
    "core/src/project/",
    "core/src/vfs/reach.rs",
    "host-native/src/compiler/describe.targets",
    // The host's drivers of its compiler and of its language server.
    "host-native/src/compiler/fsc.rs",
    "host-native/src/language_server/",
    // What a client is told of the tools.
    "core/src/tools/instructions.txt",
];

/// A doc comment here may name it too, since those describe tools, arguments, results and flags to users.
const DESCRIPTIONS: &[&str] = &["core/src/tools/", "core/src/session.rs", "core/hosting/src/cli/"];

struct Source {
    /// From the repository's root.
    path: String,
    /// Without the tests at its end.
    text: String,
}

impl Source {
    fn new(path: &str, text: &str) -> Source {
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or(text);
        Source { path: path.to_owned(), text: text.to_owned() }
    }

    fn is_under(&self, starts: &[&str]) -> bool {
        starts.iter().any(|start| self.path.starts_with(start))
    }

    /// `["lang", "csharp"]` for `core/src/lang/csharp/mod.rs`. `None` outside the core crate.
    fn module(&self) -> Option<Vec<&str>> {
        let path = self.path.strip_prefix("core/src/")?.strip_suffix(".rs")?;
        Some(path.split('/').filter(|&segment| segment != "mod").collect())
    }

    fn code(&self) -> String {
        self.text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
    }
}

fn read_tree(root: &Path, folder: &str, sources: &mut Vec<Source>) {
    for entry in std::fs::read_dir(root.join(folder)).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        let path = format!("{folder}/{name}");
        if name == "tests" || name == "tests.rs" {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            read_tree(root, &path, sources);
        } else if let Ok(text) = std::fs::read_to_string(entry.path()) {
            sources.push(Source::new(&path, &text.replace("\r\n", "\n")));
        }
    }
}

static SOURCES: LazyLock<Vec<Source>> = LazyLock::new(|| {
    let mut sources = Vec::new();
    for folder in ["core", "host-native/src", "host-wasm/src"] {
        read_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), folder, &mut sources);
    }
    sources.retain(|source| source.path.contains("/src/"));
    sources
});

/// The paths of a tree such as `a::{b, c::{d}}`, read from the start of `tokens`.
fn read_paths<'a>(tokens: &mut &[&'a str], mut prefix: Vec<&'a str>, paths: &mut Vec<Vec<&'a str>>) {
    while let Some(&token) = tokens.split_off_first() {
        if token == "{" {
            while tokens.first().is_some_and(|&next| next != "}") {
                read_paths(tokens, prefix.clone(), paths);
                // Past any `as Name`, and the comma.
                while tokens.first().is_some_and(|&next| next != "}") && tokens.split_off_first() != Some(&",") {}
            }
            tokens.split_off_first();
            return;
        }
        prefix.push(token);
        if tokens.first() != Some(&"::") {
            break;
        }
        tokens.split_off_first();
    }
    paths.push(prefix);
}

/// Each path that the file starts with `crate` or `super`, from the crate's root.
fn paths_in(source: &Source) -> BTreeSet<Vec<String>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)[A-Za-z0-9_]+|::|[!-~]").unwrap());
    let code = source.code();
    let tokens: Vec<&str> = TOKEN.find_iter(&code).map(|token| token.as_str()).collect();
    let mut rest = &tokens[..];
    let mut written = Vec::new();
    while !rest.is_empty() {
        if matches!(rest, ["crate" | "super", "::", ..]) {
            read_paths(&mut rest, Vec::new(), &mut written);
        } else {
            rest = &rest[1..];
        }
    }
    let absolute = |written: Vec<&str>| {
        let mut path = source.module().unwrap_or_default();
        for segment in written {
            match segment {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                _ => path.push(segment),
            }
        }
        path.into_iter().map(str::to_owned).collect()
    };
    written.into_iter().map(absolute).collect()
}

/// The module that `crate::name` is, or that `lib.rs` exports it from. `None` for what `lib.rs` itself declares.
fn layer_of(name: &str) -> Option<&'static str> {
    let named = |name: &str| LAYERS.iter().map(|(layer, _)| *layer).find(|&layer| layer == name);
    named(name).or_else(|| {
        let root = SOURCES.iter().find(|source| source.path == "core/src/lib.rs")?;
        let export = Regex::new(&format!(r"pub use (\w+)::[^;]*\b{}\b", regex::escape(name))).unwrap();
        named(&export.captures(&root.text)?[1])
    })
}

fn wrong_imports(source: &Source) -> Vec<String> {
    let module = source.module().unwrap_or_default();
    let Some(&own) = module.first().filter(|&&own| own != "lib") else { return Vec::new() };
    let Some((_, allowed)) = LAYERS.iter().find(|(layer, _)| *layer == own) else {
        return vec![format!("{}: {own} has no place among the layers", source.path)];
    };
    let is_language = |name: &str| crate::lang::languages().any(|language| language.id == name);
    let embeds = |user: &str, used: &str| ["razor", "xaml", "web_forms"].contains(&user) && used == "csharp";
    let mut wrong = Vec::new();
    for path in paths_in(source) {
        let Some(layer) = path.first().and_then(|name| layer_of(name)) else { continue };
        let is_other_language = match (&module[..], path.get(1)) {
            (["lang", user, ..], Some(used)) => {
                layer == "lang" && is_language(used) && user != used && !embeds(user, used)
            }
            _ => false,
        };
        if is_other_language || layer != own && !allowed.split(' ').any(|it| it == layer) {
            wrong.push(format!("{} imports {}", source.path, path.join("::")));
        }
    }
    wrong
}

fn stray_mentions(source: &Source) -> Vec<String> {
    if source.is_under(HOMES_OF_FSHARP) {
        return Vec::new();
    }
    let mut stray = Vec::new();
    for (index, line) in source.text.lines().enumerate() {
        let is_description = source.is_under(DESCRIPTIONS) && line.trim_start().starts_with("///");
        let lower = line.to_lowercase();
        if !is_description
            && ["fsharp", "f#", "fsproj", "\"fs\"", "\".fs\"", "fsi\"", "fsx\""].iter().any(|name| lower.contains(name))
        {
            stray.push(format!("{}:{}: {}", source.path, index + 1, line.trim()));
        }
    }
    stray
}

#[test]
fn imports_go_one_way() {
    let wrong: Vec<String> = SOURCES.iter().flat_map(wrong_imports).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_layers_have_no_cycle() {
    for (index, (layer, allowed)) in LAYERS.iter().enumerate() {
        for used in allowed.split_whitespace() {
            assert!(LAYERS[..index].iter().any(|(above, _)| *above == used), "{layer} may import {used}");
        }
        assert!(SOURCES.iter().any(|it| it.module().is_some_and(|module| module[0] == *layer)), "{layer} is gone");
    }
}

#[test]
fn fsharp_is_named_only_where_it_is_at_home() {
    let stray: Vec<String> = SOURCES.iter().flat_map(stray_mentions).collect();
    assert!(stray.is_empty(), "{}", stray.join("\n"));
    for home in HOMES_OF_FSHARP {
        assert!(SOURCES.iter().any(|source| source.path.starts_with(home)), "{home} is gone");
    }
}

/// These answer for every language, so they have only the front end's interface to go by.
#[test]
fn the_shared_queries_import_no_language() {
    let shared =
        ["references", "mentions", "consult", "check", "editor", "describe", "call_graph", "hierarchy", "search"];
    for query in shared {
        let files: Vec<&Source> =
            SOURCES.iter().filter(|it| it.module().is_some_and(|module| module.starts_with(&["ide", query]))).collect();
        assert!(!files.is_empty(), "{query} is gone");
        for file in files {
            for path in paths_in(file) {
                let is_language = crate::lang::languages().any(|it| path.starts_with(&["lang".into(), it.id.into()]));
                assert!(!is_language, "{} imports {}", file.path, path.join("::"));
            }
        }
    }
}

#[test]
fn each_way_of_breaking_the_rules_is_seen() {
    let wrong = |path, text| wrong_imports(&Source::new(path, text)).len();
    assert_eq!(wrong("core/src/model/a.rs", "use crate::base::Name; // fine\n/// [`crate::ide`]"), 0);
    assert_eq!(wrong("core/src/model/a.rs", "use crate::lang::csharp::syntax;"), 1);
    assert_eq!(wrong("core/src/model/a.rs", "fn f() { crate::ide::name_of(); }"), 1);
    assert_eq!(wrong("core/src/model/a.rs", "use crate::{base::{A as B, C}, ide::{self, D}, decl};"), 2);
    assert_eq!(wrong("core/src/model/index/mod.rs", "use super::super::tools::Answer;"), 1);
    assert_eq!(wrong("core/src/ide/a.rs", "use crate::{Error, Session};"), 1);
    assert_eq!(wrong("core/src/lang/fsharp/a.rs", "use super::super::csharp::syntax; use crate::lang::directives;"), 1);
    assert_eq!(wrong("core/src/unheard_of.rs", ""), 1);

    let stray = |path, text| stray_mentions(&Source::new(path, text)).len();
    assert_eq!(stray("core/src/ide/a.rs", "/// As in F#.\nlet is_FSharp = 1;\n\"a.fsproj\""), 3);
    assert_eq!(stray("core/src/tools/a.rs", "/// An F# file.\nlet language = \"F#\";"), 1);
}
