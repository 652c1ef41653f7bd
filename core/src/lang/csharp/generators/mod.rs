//! What the common generators declare, worked out without running them. Each is a [`Generator`] in [`ALL`].
//!
//! One that reads C# adds members to a partial type. They are made when that type's members are first asked for, so they
//! follow edits and cost nothing elsewhere. One that reads another kind of file writes the declarations as C#, which
//! its project then compiles like any other source.

mod attributes;
mod framework;
mod json;
mod library_import;
mod logger_message;
mod mvvm;
mod protobuf;
mod regex;
mod resx;

use std::sync::Arc;

use crate::base::{FilePath, Name, SourceText};
use crate::decl::{MemberDecl, Modifiers};
use crate::model::index::TypeId;
use crate::model::synthesized::Synthesized;
use crate::model::{MemberId, Model, Place, Role, Symbol};

pub static ALL: &[&dyn Generator] = &[
    &json::JsonContext,
    &mvvm::MvvmToolkit,
    &regex::GeneratedRegex,
    &logger_message::LoggerMessage,
    &library_import::LibraryImport,
    &framework::Implementers,
    &framework::Extenders,
    &resx::Resx,
    &protobuf::Protobuf,
];

pub trait Generator: Sync {
    /// The assemblies of the source generators that it stands for.
    fn assemblies(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether their output has nothing that code could name, as when it only implements partial methods.
    fn only_implements(&self) -> bool {
        false
    }

    /// The attributes under which a type may gain more than [`Generator::members`] gives.
    fn open_attributes(&self) -> &'static [&'static str] {
        &[]
    }

    /// What it adds to a partial type, in an order that no rename changes. It must not ask for that type's members.
    fn members(&self, _model: &Model, _owner: TypeId, _naming: Naming) -> Vec<Derived> {
        Vec::new()
    }

    /// Why the generator depends on the name of this member, or on that of its `parameter`, in a way that a rename
    /// cannot follow.
    fn fixed_name(&self, _model: &Model, _member: MemberId, _parameter: Option<Name>) -> Option<&'static str> {
        None
    }

    /// The type of the MSBuild items whose files it reads.
    fn item_type(&self) -> Option<&'static str> {
        None
    }

    /// One outcome for each of those files in the solution. An error is why that file cannot be read.
    fn declare(&self, _inputs: &[Input]) -> Vec<Result<Declarations, String>> {
        Vec::new()
    }
}

/// Gives the name to derive from, for a symbol and the name that it has. A rename passes its new one.
pub type Naming<'a> = &'a dyn Fn(Symbol, Name) -> Name;

pub const AS_WRITTEN: Naming<'static> = &|_, name| name;

/// A member that a generator adds.
pub struct Derived {
    pub decl: MemberDecl,
    /// What it is made from.
    pub origin: Symbol,
    pub place: Place,
    /// A partial method, which exists only if someone implements it.
    pub is_hook: bool,
}

/// A file that one project hands to a generator.
pub struct Input<'a> {
    pub project: usize,
    pub path: &'a FilePath,
    pub text: &'a Arc<SourceText>,
    pub root_namespace: &'a str,
    /// Its path within the project, as a link may give it, with `/` separators.
    pub logical_path: &'a str,
    pub metadata: &'a [(String, String)],
}

impl Input<'_> {
    fn metadata(&self, name: &str) -> &str {
        self.metadata.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value.trim())
    }

    fn is_true(&self, name: &str) -> bool {
        self.metadata(name).eq_ignore_ascii_case("true")
    }
}

/// C# with one declaration to a line.
#[derive(Default)]
pub struct Declarations {
    pub text: String,
    /// For each line, the line of the input that it comes from.
    pub origins: Vec<u32>,
    /// The names of the files that a build writes for the same input.
    pub replaced_files: Vec<String>,
}

impl Declarations {
    fn line(&mut self, origin: u32, line: impl AsRef<str>) {
        self.text.extend(line.as_ref().chars().filter(|&letter| !crate::base::is_line_break(letter)));
        self.text.push('\n');
        self.origins.push(origin);
    }
}

/// The one that stands for the source generators in an assembly.
pub fn of_assembly(name: &str) -> Option<&'static dyn Generator> {
    ALL.iter().copied().find(|generator| generator.assemblies().iter().any(|own| own.eq_ignore_ascii_case(name)))
}

/// All that the generators add to a type, whether or not their real output declares it too.
pub fn derived_members(model: &Model, owner: TypeId, naming: Naming) -> Vec<Derived> {
    if !model.index.ty(owner).modifiers.contains(Modifiers::PARTIAL) {
        return Vec::new();
    }
    ALL.iter().flat_map(|generator| generator.members(model, owner, naming)).collect()
}

pub(super) fn synthesize(model: &Model, owner: TypeId, is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
    let mut made = Vec::new();
    for Derived { decl, place, is_hook, .. } in derived_members(model, owner, AS_WRITTEN) {
        // After a build, the generator's own output may declare it.
        if !is_hook && !is_declared(decl.name) {
            made.push(Synthesized { decl, role: Role::Generated, place: Some(place) });
        }
    }
    made
}

/// Whether one of these generators may add more to the type than we know of.
pub fn may_add_more(model: &Model, id: TypeId) -> bool {
    let is_open = |name: &str| ALL.iter().any(|generator| generator.open_attributes().contains(&name));
    attributes::of_type(model, id).iter().any(|attribute| is_open(attribute.name))
}

/// Why a generator keeps a member, or its `parameter`, from being renamed.
pub fn fixed_name(model: &Model, member: MemberId, parameter: Option<Name>) -> Option<&'static str> {
    ALL.iter().find_map(|generator| generator.fixed_name(model, member, parameter))
}

/// They speak to the runtime, the compiler or a tool, and set no generator to work.
const INERT_ATTRIBUTES: [&str; 11] = [
    "CLSCompliant",
    "ComVisible",
    "DebuggerDisplay",
    "DebuggerStepThrough",
    "DebuggerTypeProxy",
    "EditorBrowsable",
    "ExcludeFromCodeCoverage",
    "Obsolete",
    "Serializable",
    "StructLayout",
    "SuppressMessage",
];

/// Whether a generator that we know nothing of may add to a partial type. It goes by an attribute on the type, or has
/// added to it before.
pub fn invites_generators(model: &Model, id: TypeId) -> bool {
    let has_generated_part = model.index.ty(id).parts.iter().any(|part| model.document(part.document).is_generated);
    has_generated_part || attributes::of_type(model, id).iter().any(|it| !INERT_ATTRIBUTES.contains(&it.name))
}
