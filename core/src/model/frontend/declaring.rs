//! What a front end says of its declarations, beyond what a summary holds.

use crate::base::{Code, Name, Span};
use crate::decl::{MemberDecl, TypePath};
use crate::model::index::TypeId;
use crate::model::summary::{Change, Summary, TypeSummary};
use crate::model::synthesized::Synthesized;
use crate::model::{Extent, MemberId, MemberOutline, Model, Scope, Symbol, Ty};

/// A declaration as its language writes it.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    /// The language's own word for it, such as `module` for what compiles to a static class.
    pub kind: &'static str,
    /// On one line.
    pub signature: &'a str,
}

pub trait Declaring {
    /// The header of a member that its summary left unparsed.
    fn parse_member(&self, _code: Code, _ty: &TypeSummary, outline: &MemberOutline) -> MemberDecl {
        MemberDecl::new(outline.kind, outline.name, outline.modifiers)
    }

    /// Those of a declaration, without their brackets.
    fn attributes(&self, summary: &Summary, extent: &Extent) -> Vec<String>;

    /// The XML of the documentation comments in `trivia`, without the comment marks.
    fn documentation(&self, code: Code, trivia: Span) -> String;

    /// Of the type whose name is at a place. `None` has it shown in the shared notation, which is that of C#.
    fn type_spelling<'a>(&self, _summary: &'a Summary, _name_at: u32) -> Option<Spelling<'a>> {
        None
    }

    fn member_spelling<'a>(&self, _summary: &'a Summary, _name_at: u32) -> Option<Spelling<'a>> {
        None
    }

    /// How far an edit reaches. The widest answer is always safe, and only costs time.
    fn change(&self, _old: &Summary, _new: &Summary) -> Change {
        Change::Types
    }

    /// Whether other code could not tell a member from the one in an earlier state of its file.
    fn is_same_member(&self, _old: (&Summary, &MemberOutline), _new: (&Summary, &MemberOutline)) -> bool {
        false
    }

    /// What a type's name means, in a language with its own rules of scope. With `None` the model looks it up through
    /// the enclosing types, namespaces and `using` directives.
    fn resolve_type(&self, _model: &Model, _scope: Scope, _path: &TypePath) -> Option<Ty> {
        None
    }

    /// The members that its compiler, or a generator that is known, adds to a type. It must not ask the model for the
    /// type's members, which are being made.
    fn synthesize(&self, model: &Model, owner: TypeId, is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized>;

    /// The further symbols that one declaration compiles to. A use of any is a use of the declaration.
    fn compiled_forms(&self, _model: &Model, _member: MemberId) -> Vec<Symbol> {
        Vec::new()
    }

    /// In a language whose members say what they implement: those members, each with its interface. They may have other
    /// names. `None` where names and signatures decide.
    fn named_implementations(&self, _model: &Model, _member: MemberId) -> Option<Vec<(MemberId, Ty)>> {
        None
    }

    /// The member that this one declares a second time. Uses bind to that.
    fn repeated_member(&self, _model: &Model, _member: MemberId) -> Option<MemberId> {
        None
    }
}
