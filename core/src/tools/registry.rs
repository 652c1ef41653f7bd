//! What a tool is, and the list of them all.
//!
//! To add one, write a file in its toolset's folder with an argument struct, a handler that asks `ide` and a result that
//! implements [`Output`], and list its `tool()` in that folder's `mod.rs`. `navigate/find_references.rs` is a model.

use std::fmt;
use std::sync::{LazyLock, OnceLock};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::call::{Context, SessionContext};
use super::hosting::{Hosting, ReportKind};
use super::render::{Answer, Output};
use super::schema::{CURSOR, LIMIT, Shape, Signature, WORKSPACE};
use super::{analyze, browse, edit, editor, lean, navigate, workspace};
use crate::error::{Error, ErrorCode, Halt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Toolset(&'static str);

impl Toolset {
    pub const BROWSE: Toolset = Toolset("browse");
    pub const NAVIGATE: Toolset = Toolset("navigate");
    pub const WORKSPACE: Toolset = Toolset("workspace");
    pub const ANALYZE: Toolset = Toolset("analyze");
    pub const EDIT: Toolset = Toolset("edit");
    pub const EDITOR: Toolset = Toolset("editor");
    /// Its tools are the native host's own.
    pub const DEBUG: Toolset = Toolset("debug");
    /// A few tools of the others, with fewer arguments on show. `all` has them in full instead.
    pub const LEAN: Toolset = Toolset("lean");
    /// The first three are the default.
    const NAMES: [&str; 7] = ["browse", "navigate", "workspace", "analyze", "edit", "editor", "debug"];

    pub fn all() -> impl Iterator<Item = Toolset> {
        Self::NAMES.into_iter().map(Toolset)
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// Browsing fills about what clients accept in one answer; other answers stay short enough to read.
    pub fn page_chars(self) -> usize {
        if self == Toolset::BROWSE { 40_000 } else { 8_000 }
    }

    pub fn parse(names: &[String]) -> Result<Vec<Toolset>, Error> {
        let mut toolsets = Vec::new();
        for name in names.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|name| !name.is_empty()) {
            let before = toolsets.len();
            if name.eq_ignore_ascii_case(Self::LEAN.0) {
                toolsets.push(Self::LEAN.0);
            }
            toolsets.extend(
                Self::NAMES.into_iter().filter(|known| ["all", known].iter().any(|k| name.eq_ignore_ascii_case(k))),
            );
            if toolsets.len() == before {
                return Err(Error::invalid(
                    format!("there is no toolset \"{name}\""),
                    format!("use all, lean, or some of {}", Self::NAMES.join(", ")),
                ));
            }
        }
        Ok(if toolsets.is_empty() { &Self::NAMES[..3] } else { &toolsets }.iter().copied().map(Toolset).collect())
    }
}

#[cfg(feature = "typescript")]
pub use ts_rs::TS as Declared;

/// With the `typescript` feature, a result must have a TypeScript type.
#[cfg(not(feature = "typescript"))]
pub trait Declared {}

#[cfg(not(feature = "typescript"))]
impl<T> Declared for T {}

type QueryHandler = dyn Fn(&mut Context) -> Result<Answer, Halt> + Send + Sync;
type SessionHandler = dyn Fn(&mut SessionContext) -> Result<Answer, Halt> + Send + Sync;

pub enum Handler {
    /// It gets a snapshot that has caught up with every reported change.
    Query(Box<QueryHandler>),
    Session(Box<SessionHandler>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It leaves the server's state alone, too.
    None,
    /// Doing it twice is like doing it once.
    Setting,
    Step,
    Destructive,
}

/// A tool is declared beside its handler, whose argument struct gives its [`Signature`].
pub struct Tool {
    pub name: &'static str,
    pub toolset: Toolset,
    pub(super) effect: Effect,
    pub(super) hosting: Hosting,
    pub(super) reports: Option<ReportKind>,
    is_paged: bool,
    is_continued: bool,
    pub handler: Handler,
    derive_signature: fn() -> Signature,
    /// Derived on first use, so that start-up does not pay for the tools that are off.
    signature: OnceLock<Signature>,
    #[cfg(feature = "typescript")]
    pub declare_result: fn(&mut super::typescript::Declarations) -> String,
}

impl Tool {
    /// A tool that answers from a snapshot. It also takes `workspace`, which chooses the snapshot.
    pub fn query<A: DeserializeOwned + JsonSchema + 'static, R: Output + Declared>(
        toolset: Toolset,
        name: &'static str,
        handler: fn(&mut Context, A) -> Result<R, Halt>,
    ) -> Tool {
        let handler = Handler::Query(Box::new(move |context| {
            let arguments = context.arguments.parse()?;
            handler(context, arguments).map(Answer::new)
        }));
        Tool::declare::<A, R>(toolset, name, handler)
    }

    /// A tool that works whether or not a solution is loaded.
    pub fn session<A: DeserializeOwned + JsonSchema + 'static, R: Output + Declared>(
        toolset: Toolset,
        name: &'static str,
        handler: fn(&mut SessionContext, A) -> Result<R, Halt>,
    ) -> Tool {
        let handler = Handler::Session(Box::new(move |context| {
            let arguments = context.arguments.parse()?;
            handler(context, arguments).map(Answer::new)
        }));
        Tool::declare::<A, R>(toolset, name, handler)
    }

    fn declare<A: JsonSchema, R: Output + Declared>(toolset: Toolset, name: &'static str, handler: Handler) -> Tool {
        Tool {
            name,
            toolset,
            effect: Effect::None,
            hosting: Hosting::default(),
            reports: None,
            is_paged: false,
            is_continued: false,
            handler,
            derive_signature: Signature::of::<A>,
            signature: OnceLock::new(),
            #[cfg(feature = "typescript")]
            declare_result: super::typescript::Declarations::declare::<R>,
        }
    }

    pub fn with_effect(self, effect: Effect) -> Tool {
        Tool { effect, ..self }
    }

    /// Adds the arguments `limit` and `cursor`, which a [`Page`](super::paging::Page) obeys.
    pub fn paged(self) -> Tool {
        Tool { is_paged: true, ..self.continued() }
    }

    /// Adds the argument `cursor` alone, for the rest of an answer that is past the [budget](super::budget).
    pub fn continued(self) -> Tool {
        Tool { is_continued: true, ..self }
    }

    pub(super) fn is_paged(&self) -> bool {
        self.is_paged
    }

    pub(super) fn takes_cursor(&self) -> bool {
        self.is_continued
    }

    pub fn signature(&self) -> &Signature {
        self.signature.get_or_init(|| {
            let mut signature = (self.derive_signature)();
            if self.is_paged {
                signature.add_optional(LIMIT, Shape::Count, "Most entries; 0 for all.");
            }
            if self.is_continued {
                signature.add_optional(CURSOR, Shape::Text, "Of the next page.");
            }
            if matches!(self.handler, Handler::Query(_)) {
                signature.add_optional(WORKSPACE, Shape::Text, "An open solution.");
            }
            signature
        })
    }

    pub(super) fn info(&self) -> ToolInfo {
        ToolInfo::new(self.name, self.signature(), self.effect)
    }
}

impl ToolInfo {
    #[doc(hidden)]
    pub fn new(name: &str, signature: &Signature, effect: Effect) -> ToolInfo {
        let hints = [
            ("readOnlyHint", effect == Effect::None),
            ("destructiveHint", effect == Effect::Destructive),
            ("idempotentHint", matches!(effect, Effect::None | Effect::Setting)),
            ("openWorldHint", false),
        ];
        let annotations = hints.into_iter().map(|(hint, value)| (hint.to_owned(), value.into())).collect();
        ToolInfo {
            name: name.to_owned(),
            description: signature.description.clone(),
            input_schema: signature.input_schema(),
            annotations,
        }
    }
}

/// A tool as MCP's `tools/list` describes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolInfo {
    pub name: String,
    pub description: String,
    pub input_schema: Map<String, Value>,
    pub annotations: Map<String, Value>,
}

/// The tool's entry in `sharpscope tools`.
impl fmt::Display for ToolInfo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}\n  {}", self.name, self.description)?;
        let required = self.input_schema.get("required").and_then(Value::as_array);
        for (name, schema) in self.input_schema.get("properties").and_then(Value::as_object).into_iter().flatten() {
            let mark =
                if required.is_some_and(|names| names.iter().any(|required| required == name)) { "*" } else { "" };
            let field = |key: &str| schema[key].as_str().unwrap_or("");
            writeln!(f, "    {:22} {:8} {}", format!("{name}{mark}"), field("type"), field("description"))?;
        }
        Ok(())
    }
}

pub static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    browse::tools()
        .into_iter()
        .chain(navigate::tools())
        .chain([super::check::tool()])
        .chain(workspace::tools())
        .chain(analyze::tools())
        .chain(edit::tools())
        .chain(editor::tools())
        .collect()
});

pub fn catalogue(toolsets: &[Toolset]) -> Vec<ToolInfo> {
    let mut catalogue = Vec::new();
    for tool in TOOLS.iter() {
        if toolsets.contains(&tool.toolset) {
            catalogue.push(tool.info());
        } else if toolsets.contains(&Toolset::LEAN) {
            catalogue.extend(lean::info(tool));
        }
    }
    catalogue
}

pub fn find(toolsets: &[Toolset], name: &str) -> Result<&'static Tool, Error> {
    let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) else {
        if super::debugging::NAMES.split(' ').any(|known| known == name) {
            let next = "run the native binary with --toolsets debug and --trust, and without --sandbox";
            return Err(Error::new(ErrorCode::Unavailable, format!("{name} needs a debugger, and none is on"), next));
        }
        let names: Vec<String> = catalogue(toolsets).into_iter().map(|tool| tool.name).collect();
        return Err(Error::invalid(
            format!("there is no tool \"{name}\""),
            format!("call one of {}", names.join(", ")),
        ));
    };
    let Toolset(toolset) = tool.toolset;
    let is_lean = toolsets.contains(&Toolset::LEAN) && lean::has(tool);
    if !toolsets.contains(&tool.toolset) && !is_lean {
        let cause = format!("{name} is in the {toolset} toolset, which is off");
        return Err(Error::new(ErrorCode::Unavailable, cause, format!("add {toolset} to --toolsets")));
    }
    Ok(tool)
}
