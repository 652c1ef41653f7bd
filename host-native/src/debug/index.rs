//! What the debugger asks of the workspace.

use serde::Deserialize;
use serde_json::{Value, json};
use sharpscope_core::host_tools::Lookup;
use sharpscope_core::{Error, ErrorCode};

/// Where a method or an accessor begins to run.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: String,
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    pub parameters: Vec<String>,
    /// The names of accessors that begin on the same line.
    pub twins: Vec<String>,
    /// Its file has an `#if`, so the program may lack it.
    pub is_conditional: bool,
    /// For the handler of a route, which is no member.
    pub lambda: Option<LambdaBody>,
}

/// The line and the column of its start and of its end.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct LambdaBody {
    pub start: (u32, u32),
    pub end: (u32, u32),
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lambda {
    pub body: LambdaBody,
    /// A breakpoint on its line most likely means it.
    pub is_meant: bool,
}

/// Its file, and the line and column of its start and of its end.
pub type CatchBlock = (String, (u32, u32), (u32, u32));

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Found {
    pub path: Option<String>,
    pub lines: Vec<String>,
    pub properties: Vec<(String, String)>,
    pub frameworks: Vec<String>,
    pub is_multi_targeted: bool,
    pub lambdas: Vec<Lambda>,
    pub entries: Vec<Entry>,
    pub catch_blocks: Vec<CatchBlock>,
    pub is_cut: bool,
}

pub struct Index<'a> {
    pub look_up: &'a dyn Fn(Lookup, &Value) -> Result<Found, Error>,
    /// What paths in answers are relative to. It is known only once a lookup has waited for the load.
    pub base: &'a dyn Fn() -> Option<String>,
}

impl Index<'_> {
    pub fn entries(&self, symbol: &str, depth: usize) -> Result<Found, Error> {
        let found = (self.look_up)(Lookup::Entries, &json!({ "symbol": symbol, "depth": depth }))?;
        Some(found).filter(|found| !found.entries.is_empty()).ok_or_else(|| {
            let cause = format!("{symbol} has no body in the workspace's source, and no implementation there");
            Error::new(ErrorCode::NotFound, cause, "name a method of the solution, such as one that calls it")
        })
    }

    /// Of a method, or of the handlers of a route such as `GET /orders/{id}`.
    pub fn function_entries(&self, name: &str) -> Result<Vec<Entry>, Error> {
        let (verb, route) = name.split_once(' ').unwrap_or(("", name));
        // An absolute path with a position is a selector, and `operator /` has no verb.
        let is_route = route.starts_with('/') && verb.chars().all(char::is_alphabetic) && verb != "operator";
        let is_position = verb.is_empty() && route.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok());
        if is_route && !is_position {
            return Ok((self.look_up)(Lookup::Handlers, &json!({ "route": name }))?.entries);
        }
        Ok(self.entries(name, 0)?.entries)
    }

    /// From left to right.
    pub fn lambdas(&self, path: &str, line: u32) -> Result<Vec<Lambda>, Error> {
        Ok((self.look_up)(Lookup::Lambdas, &json!({ "path": path, "line": line }))?.lambdas)
    }

    pub fn catch_blocks(&self) -> Result<Vec<CatchBlock>, Error> {
        Ok((self.look_up)(Lookup::CatchBlocks, &json!({}))?.catch_blocks)
    }

    /// The absolute path that an argument names, if it exists and is within reach.
    pub fn path(&self, argument: &str, given: &str) -> Result<String, Error> {
        Ok((self.look_up)(Lookup::Path, &json!({ argument: given }))?.path.unwrap_or_default())
    }

    pub fn project(&self, program: &str) -> Result<Found, Error> {
        (self.look_up)(Lookup::Project, &json!({ "program": program }))
    }

    /// None of a file that is out of reach, since a program's symbols may name any.
    pub fn lines(&self, path: &str) -> Vec<String> {
        (self.look_up)(Lookup::Path, &json!({ "text": path })).map(|found| found.lines).unwrap_or_default()
    }

    pub fn relative(&self, path: &str) -> String {
        let path = path.replace('\\', "/");
        let under_base = (self.base)().and_then(|base| path.strip_prefix(base.as_str())?.strip_prefix('/'));
        under_base.unwrap_or(&path).to_owned()
    }

    /// Such as `Orders/Order.cs L12`.
    pub fn place(&self, path: &str, line: u32) -> String {
        format!("{} L{line}", self.relative(path))
    }
}
