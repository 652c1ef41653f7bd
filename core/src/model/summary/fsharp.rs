//! An F# file in the shared shape: a module is a static class, a function a method, and a value a property.

use std::sync::{Arc, OnceLock};

use super::{MemberSummary, NamespaceSummary, Summary, TypeSummary};
use crate::base::{FilePath, Name, SourceText, Span};
use crate::lang::csharp::syntax::Code;
use crate::lang::fsharp::syntax::{Kind, Skimmed, SkimmedType, Tokens, inactive_spans, name_start, skim};

pub fn summarize(path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
    let inactive = inactive_spans(text.as_str(), defines);
    let code = Code { text: text.as_str(), inactive: &inactive };
    let Skimmed { namespaces, types, global_attributes, file, is_too_deep } =
        skim(code, path.stem(), path.has_extension(&["fsi"]));
    let summarize_type = |SkimmedType { decl, name_at, extent, namespace, parent, members }| {
        let members =
            members.into_iter().map(|(outline, decl)| MemberSummary { outline, decl: OnceLock::from(Box::new(decl)) });
        TypeSummary { decl, name_at, extent, namespace, parent, members: members.collect(), extensions: Box::default() }
    };
    Summary {
        frontend: &crate::lang::fsharp::FSharp,
        namespaces: namespaces.into_iter().map(|outline| NamespaceSummary::new(code, outline)).collect(),
        types: types.into_iter().map(summarize_type).collect(),
        friends: global_attributes.iter().filter_map(|&list| friend_in(code, list)).collect(),
        global_attributes: Box::default(),
        statements: None,
        is_unbalanced: false,
        is_too_deep,
        fsharp: Some(file.into()),
        inactive: inactive.into(),
        text,
    }
}

impl Summary {
    /// Where the name or the operator at `offset` starts. `None` in another language.
    pub fn fsharp_name_start(&self, offset: u32) -> Option<u32> {
        self.fsharp()?;
        name_start(self.text.as_str(), self.text.line_span(self.text.line_of(offset))?, offset)
    }
}

fn friend_in(code: Code, attributes: Span) -> Option<Name> {
    let tokens = Tokens::of(code, attributes);
    let name = tokens
        .all()
        .skip_while(|&at| !tokens.word(at).starts_with("InternalsVisibleTo"))
        .find(|&at| tokens.kind(at) == Kind::Text)?;
    tokens.word(name).trim_matches('"').split(',').next().map(|name| Name::new(name.trim()))
}
