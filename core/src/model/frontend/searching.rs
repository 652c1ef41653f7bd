//! What a search for uses asks of a front end, so as to bind little and still miss nothing.

use crate::base::{Code, Name, Span, TextEdit};
use crate::model::index::{DocumentId, TypeId};
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, Symbol, Unit, Use};

pub trait Searching {
    /// Where the name that covers `offset` starts, or else `offset` itself.
    fn name_start(&self, summary: &Summary, offset: u32) -> u32;

    /// Where `name` stands within `span` as an identifier, and not in a comment or a string.
    fn occurrences(&self, code: Code, span: Span, name: &str) -> Vec<u32>;

    /// Whether a name covers `at`, going by its line alone. That is all there is to go by where `#if` switches code off.
    fn is_name_on_line(&self, summary: &Summary, at: u32) -> bool;

    /// False if binding the unit would surely give no use of a name that its text has. It must be far cheaper than that.
    fn may_use_name(&self, _code: Code, _unit: &Unit, _name: Name) -> bool {
        true
    }

    /// Texts of which a unit has one, if it uses the member without naming it. An empty text matches every unit.
    fn signs(&self, model: &Model, member: MemberId) -> &'static [&'static str];

    /// The same by the member's name, for the units of this language alone, and in any letter case.
    fn own_signs(&self, _name: Name) -> &'static [&'static str] {
        &[]
    }

    /// As [`Searching::signs`], for a type.
    fn type_signs(&self, _model: &Model, _ty: TypeId) -> Vec<&'static str> {
        Vec::new()
    }

    /// Whether the document may use a symbol of this name without spelling it so, as markup does.
    fn may_use_unspelled(&self, _model: &Model, _document: DocumentId, _name: Name) -> bool {
        false
    }

    /// What a rename makes of the use at `at`, where markup has its own way to write it.
    fn respell(&self, _summary: &Summary, _at: u32, _old: Name, _new: Name) -> Option<Vec<TextEdit>> {
        None
    }

    /// The members that the language finds by this one's name, each with the name that it needs beside `new`.
    fn named_after(&self, _model: &Model, _member: MemberId, _new: Name) -> Vec<(MemberId, Name)> {
        Vec::new()
    }

    /// Another name by which the language calls the member.
    fn other_name(&self, _model: &Model, _member: MemberId) -> Option<Name> {
        None
    }

    /// False if the rules of scope say that a use which could not be bound is not of `symbol`.
    fn may_mean(&self, _model: &Model, _document: DocumentId, _unbound: &Use, _symbol: Symbol) -> bool {
        true
    }

    /// Whether the body of `user` names `member` to give its own result, and not to call it.
    fn is_result_of(&self, _model: &Model, _member: MemberId, _user: MemberId) -> bool {
        false
    }
}
