//! What a file takes from where it lies: its class's name, its namespace, and the imports above it.

use std::sync::{Arc, LazyLock};

use super::header::Source;
use super::summary::Details;
use super::syntax::{Dialect, is_in_name, is_name_start};
use crate::base::{FilePath, SourceText};
use crate::model::frontend::Surroundings;

/// What the compiler imports into every file.
static COMPONENT_DEFAULTS: LazyLock<Arc<Source>> =
    LazyLock::new(|| defaults(include_str!("default_imports.razor"), Dialect::Component));
static VIEW_DEFAULTS: LazyLock<Arc<Source>> =
    LazyLock::new(|| defaults(include_str!("default_imports.cshtml"), Dialect::View));

const VIEW_NAMESPACE: &str = "AspNetCoreGeneratedDocument";

fn defaults(text: &str, dialect: Dialect) -> Arc<Source> {
    Source::new(SourceText::new(text.to_owned()).into(), dialect).into()
}

pub struct Context {
    pub namespace: String,
    /// `None` for an imports file, whose class nothing can use.
    pub class: Option<String>,
    /// From the project's folder.
    pub relative_path: String,
    /// The outermost first.
    pub imports: Vec<Arc<Source>>,
}

pub fn dialect_of(path: &FilePath) -> Dialect {
    if path.has_extension(&["cshtml"]) { Dialect::View } else { Dialect::Component }
}

pub fn imports_name(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Component => "_Imports.razor",
        Dialect::View => "_ViewImports.cshtml",
    }
}

impl Context {
    pub fn new(path: &FilePath, source: &Source, surroundings: &Surroundings) -> Context {
        let imports_name = imports_name(source.dialect);
        let (defaults, mut namespace) = match source.dialect {
            Dialect::Component => (&COMPONENT_DEFAULTS, surroundings.root_namespace.to_owned()),
            Dialect::View => (&VIEW_DEFAULTS, VIEW_NAMESPACE.to_owned()),
        };
        let is_imports = path.name().eq_ignore_ascii_case(imports_name);
        let relative_path = path.under(surroundings.folder).unwrap_or(path.name());
        let mut imports = vec![Arc::clone(defaults)];
        // Views share one namespace, unless an import names another.
        let mut follows_folders = source.dialect == Dialect::Component;
        let mut folder = surroundings.folder.clone();
        let mut names = relative_path.split('/').peekable();
        while let Some(name) = names.next() {
            let is_file = names.peek().is_none();
            if let Some(summary) = surroundings.summary_at(&folder.child(imports_name))
                && !(is_file && is_imports)
            {
                let import = Details::of(summary).source.clone();
                if let Some(written) = import.header.namespace {
                    namespace = written.of(import.text.as_str()).to_owned();
                    follows_folders = true;
                }
                imports.push(import);
            }
            if !is_file && follows_folders {
                namespace = format!("{namespace}.{}", identifier(name));
            }
            folder = folder.child(name);
        }
        if let Some(written) = source.header.namespace {
            namespace = written.of(source.text.as_str()).to_owned();
        }
        let parts: Vec<String> = namespace.split('.').filter(|part| !part.is_empty()).map(identifier).collect();
        let class = match source.dialect {
            _ if is_imports => None,
            Dialect::Component => Some(identifier(path.stem())),
            Dialect::View => Some(identifier(relative_path.rsplit_once('.').map_or("", |(stem, _)| stem))),
        };
        Context { namespace: parts.join("."), class, relative_path: relative_path.to_owned(), imports }
    }

    pub fn is_like(&self, other: &Context) -> bool {
        let texts = |context: &Context| Vec::from_iter(context.imports.iter().map(|import| import.text.hash()));
        (&self.namespace, &self.relative_path) == (&other.namespace, &other.relative_path)
            && texts(self) == texts(other)
    }
}

/// What the compiler makes of a file's or a folder's name.
fn identifier(name: &str) -> String {
    let mut identifier: String = name.chars().map(|c| if is_in_name(c) { c } else { '_' }).collect();
    if !identifier.starts_with(is_name_start) {
        identifier.insert(0, '_');
    }
    identifier
}
