//! What the program's own symbols say of its code. Each assembly is read when it is first needed.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use sharpscope_core::host_tools::CompiledCode;

use super::index::LambdaBody;
use super::sites::is_same_file;

struct Module {
    path: PathBuf,
    /// Empty without symbols.
    code: OnceCell<CompiledCode>,
}

#[derive(Default)]
pub struct Symbols {
    modules: Vec<Module>,
}

/// A method that the compiler has made of a lambda.
pub struct CompiledLambda {
    /// As netcoredbg takes it: `App.dll!Program.<>c.<Main>b__0_0`.
    pub name: String,
    pub start: Start,
}

/// Where the program will say that it has stopped.
#[derive(Clone)]
pub struct Start {
    pub path: String,
    pub line: u32,
    pub column: u32,
}

impl Module {
    fn code(&self) -> &CompiledCode {
        self.code.get_or_init(|| {
            let pdb = std::fs::read(self.path.with_extension("pdb")).ok();
            let assembly = std::fs::read(&self.path).unwrap_or_default();
            CompiledCode::read(&assembly, pdb.as_deref()).unwrap_or_default()
        })
    }

    /// A deterministic build writes `/_/` for the repository's folder.
    fn document(&self, path: &str) -> Option<usize> {
        let is_mapped = |own: &str| own.strip_prefix("/_").is_some_and(|rest| path.ends_with(rest));
        self.code().documents.iter().position(|own| is_same_file(own, path) || is_mapped(own))
    }
}

impl Symbols {
    /// Of the assemblies in the program's folder.
    pub fn beside(program: &str) -> Symbols {
        let files = Path::new(program).parent().and_then(|folder| std::fs::read_dir(folder).ok());
        let mut paths = Vec::from_iter(files.into_iter().flatten().flatten().map(|file| file.path()));
        paths.retain(|path| path.extension() == Some(OsStr::new("dll")));
        paths.sort();
        Symbols { modules: paths.into_iter().map(|path| Module { path, code: OnceCell::new() }).collect() }
    }

    /// One that the program has loaded.
    pub fn add(&mut self, path: &Path) {
        if !self.modules.iter().any(|module| module.path.file_name() == path.file_name()) {
            self.modules.push(Module { path: path.to_owned(), code: OnceCell::new() });
        }
    }

    /// None for an expression tree. A field's initializer has one for each constructor.
    pub fn lambdas(&self, path: &str, body: LambdaBody) -> Vec<CompiledLambda> {
        let mut lambdas = Vec::new();
        for module in &self.modules {
            let Some(document) = module.document(path) else { continue };
            let code = module.code();
            let starts = code.methods.iter().filter_map(|method| Some((method, *method.statements.first()?)));
            let within = starts.filter(|(_, start)| {
                start.document == document && (body.start..body.end).contains(&(start.first, start.column))
            });
            // The others are lambdas inside it.
            let first = within.clone().map(|(_, start)| (start.first, start.column)).min();
            for (method, start) in within.filter(|(_, start)| Some((start.first, start.column)) == first) {
                let (line, column) = (start.first, start.column);
                lambdas.push(CompiledLambda {
                    name: format!("{}!{}", module.path.file_name().unwrap_or_default().display(), method.name),
                    start: Start { path: code.documents[document].clone(), line, column },
                });
            }
        }
        lambdas
    }

    /// Whether the file was compiled, but nothing on these lines: `#if` has left them to another framework.
    pub fn lack(&self, path: &str, lines: RangeInclusive<u32>) -> bool {
        let mut is_compiled = false;
        for module in &self.modules {
            let Some(document) = module.document(path) else { continue };
            let mut starts = module.code().methods.iter().flat_map(|method| &method.statements);
            if starts.any(|start| start.document == document && lines.contains(&start.first)) {
                return false;
            }
            is_compiled = true;
        }
        is_compiled
    }
}
