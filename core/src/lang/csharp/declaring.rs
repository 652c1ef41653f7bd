//! The parts of C# declarations that are read on demand.

use super::{CSharp, change, generators, syntax};
use crate::base::{Code, Name, Span};
use crate::decl::{Attribute, MemberDecl};
use crate::model::frontend::Declaring;
use crate::model::index::TypeId;
use crate::model::summary::{Change, Summary, TypeSummary};
use crate::model::synthesized::Synthesized;
use crate::model::{Extent, MemberOutline, Model};

impl Declaring for CSharp {
    fn parse_member(&self, code: Code, ty: &TypeSummary, outline: &MemberOutline) -> MemberDecl {
        let extension = outline.extension.map(|block| ty.extensions[usize::from(block)].1.clone());
        MemberDecl { extension, ..syntax::parse_member(code, outline) }
    }

    fn attributes(&self, summary: &Summary, extent: &Extent) -> Vec<String> {
        attributes(summary.code(), extent)
    }

    fn documentation(&self, code: Code, trivia: Span) -> String {
        syntax::documentation(code, trivia)
    }

    fn change(&self, old: &Summary, new: &Summary) -> Change {
        change::change(old, new)
    }

    fn is_same_member(&self, old: (&Summary, &MemberOutline), new: (&Summary, &MemberOutline)) -> bool {
        change::is_same_member(old, new)
    }

    fn synthesize(&self, model: &Model, owner: TypeId, is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
        generators::synthesize(model, owner, is_declared)
    }
}

pub fn attributes(code: Code, extent: &Extent) -> Vec<String> {
    let written = syntax::attributes(code, extent).into_iter();
    written.map(|(name, arguments)| Attribute::spelled(name, &code.one_line(arguments))).collect()
}
