//! The `debug` toolset: a client of the Debug Adapter Protocol that drives netcoredbg. `docs/debug.md` describes it.

mod adapter;
mod breakpoints;
mod frames;
mod framework;
mod hit_condition;
mod index;
mod output;
mod project;
mod protocol;
mod run;
mod sites;
mod state;
mod stops;
mod symbols;
mod text;
mod tools;
mod trace;
mod values;
mod variables;
mod waits;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use sharpscope_core::{Error, ErrorCode, Options, ToolInfo};

pub use self::index::Index;
use self::state::Shared;
use self::tools::{Call, TOOLS};
use crate::engine::Limit;
use crate::programs;

const PAGE_CHARS: usize = 8000;
const HOW_TO_GET_IT: &str = "install it from github.com/Samsung/netcoredbg, and put it on PATH or in NETCOREDBG_PATH";

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Debugger {
    shared: Arc<Shared>,
    dotnet_root: Option<PathBuf>,
    page_chars: usize,
}

pub fn is_tool(name: &str) -> bool {
    TOOLS.iter().any(|tool| tool.name == name)
}

pub fn catalogue() -> impl Iterator<Item = ToolInfo> {
    TOOLS.iter().map(|tool| tool.info())
}

fn find_adapter() -> Result<PathBuf, Error> {
    let name = std::path::Path::new("netcoredbg");
    let named = std::env::var_os("NETCOREDBG_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let (found, cause) = match named {
        Some(path) => (
            programs::at(&path.join(name)).or_else(|| programs::at(&path)),
            format!("NETCOREDBG_PATH names {}, which is no file", path.display()),
        ),
        None => (programs::on_path(name), "netcoredbg was not found".to_owned()),
    };
    found.ok_or_else(|| Error::new(ErrorCode::Unavailable, cause, HOW_TO_GET_IT))
}

impl Debugger {
    pub fn new(options: &Options) -> Debugger {
        let page_chars = options.max_chars.map_or(PAGE_CHARS, |chars| if chars == 0 { usize::MAX } else { chars });
        Debugger { shared: Arc::default(), dotnet_root: options.dotnet_root.as_ref().map(PathBuf::from), page_chars }
    }

    pub fn close(&self) {
        run::end(&self.shared);
    }

    /// For `server_status`.
    pub fn describe(&self) -> String {
        match find_adapter() {
            Ok(path) => format!("netcoredbg at {}", path.display()),
            Err(error) => format!("{}; {}", error.cause, error.next),
        }
    }

    pub fn call(&self, name: &str, arguments: &Value, index: &Index, limit: &Limit) -> Result<Vec<String>, Error> {
        let unknown = || Error::new(ErrorCode::InvalidArgs, format!("there is no tool \"{name}\""), "call debug_state");
        let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(unknown)?;
        let lines = tool.run(&Call { debugger: self, shared: &self.shared, index, limit }, arguments)?;
        Ok(vec![lines.join("\n")])
    }
}

impl Drop for Debugger {
    fn drop(&mut self) {
        self.close();
    }
}
