//! The arguments and the answers that several tools of `browse` have in common.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::ide::Brief;
use crate::ide::browse::{self, Candidates, InNamespace, Miss, TypeLine};
use crate::model::MemberId;
use crate::model::index::TypeId;
use crate::tools::arguments::filled;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::render::branch;
use crate::tools::{kinds, notes};

const TYPE_CANDIDATES: usize = 20;
/// A type's methods are offered up to about a page.
const METHOD_CANDIDATES: usize = 200;

/// class (default), static class, record, struct, record struct, interface, enum, delegate or all.
#[derive(Default, Deserialize, JsonSchema)]
pub struct TypeKinds(Vec<String>);

impl TypeKinds {
    pub fn names(&self) -> Result<Vec<&'static str>, Error> {
        kinds::of_types(&self.0)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TypeArguments {
    /// A name, signature or brief line.
    type_declaration: String,
    /// The type's full namespace. Default: any.
    namespace_name: Option<String>,
}

impl TypeArguments {
    pub fn find(&self, context: &Context) -> Result<Result<Vec<TypeId>, Miss>, Error> {
        Ok(browse::types_declared_by(context.view, self.line()?))
    }

    fn line(&self) -> Result<TypeLine<'_>, Error> {
        let namespace = match self.namespace_name.as_deref().map(str::trim) {
            None => InNamespace::Any,
            // Clients also send an empty string for an argument that they mean to omit.
            Some("") => InNamespace::GlobalOrElseAny,
            Some(name) => InNamespace::Only(namespace(name)),
        };
        Ok(TypeLine { line: filled("typeDeclaration", &self.type_declaration)?, namespace })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MethodArguments {
    /// A name, signature or brief line, or Name(int, string).
    method_declaration: String,
    #[serde(flatten)]
    owner: TypeArguments,
}

impl MethodArguments {
    pub fn find(&self, context: &Context) -> Result<Result<Vec<MemberId>, Miss>, Error> {
        let method = filled("methodDeclaration", &self.method_declaration)?;
        Ok(browse::methods_declared_by(context.view, method, self.owner.line()?))
    }
}

/// Empty for any of the names of the global namespace.
pub fn namespace(given: &str) -> &str {
    let name = given.trim();
    if ["global", "global namespace", "<global namespace>"].iter().any(|global| name.eq_ignore_ascii_case(global)) {
        return "";
    }
    name.trim_start_matches("global::")
}

pub fn miss_page<T: Entry>(context: &Context, miss: Miss) -> Result<Page<T>, Error> {
    let describer = context.describer();
    let mut notes = Vec::new();
    let candidates = match miss.candidates {
        Candidates::Types(types) => types.iter().take(TYPE_CANDIDATES).map(|&id| describer.type_brief(id)).collect(),
        Candidates::Methods(methods) => {
            if methods.len() > METHOD_CANDIDATES {
                notes.push(notes::truncated(METHOD_CANDIDATES, methods.len(), "candidates"));
            }
            methods.iter().take(METHOD_CANDIDATES).map(|&id| describer.method_brief(id)).collect()
        }
    };
    notes.extend(miss.switched_off.map(|found| notes::switched_off(describer.base, &found)));
    Page::miss(context, candidates, notes)
}

pub fn type_list(context: &Context, found: Result<Vec<TypeId>, Miss>) -> Result<Page<Brief>, Error> {
    let describer = context.describer();
    match found {
        Ok(types) => Page::new(context, "types", &types, |&id| describer.type_brief(id)),
        Err(miss) => miss_page(context, miss),
    }
}

/// One line of a tree. Its parent is the nearest line above with a smaller depth.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TreeLine {
    pub depth: usize,
    #[serde(flatten)]
    pub brief: Brief,
}

impl Entry for TreeLine {}

impl fmt::Display for TreeLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", branch(self.depth), self.brief)
    }
}
