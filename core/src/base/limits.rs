//! Bounds that keep hostile or broken input from exhausting time, stack or memory. `docs/loading.md` lists them.

use std::fmt;

/// The largest file that a host reads.
pub const FILE_BYTES: u64 = 64 << 20;
/// Namespaces and types within one another, type arguments, XML elements, conditions and property functions.
pub const NESTING: usize = 128;
/// The longest declaration header given to the parser.
pub const HEADER_BYTES: u32 = 256 << 10;
/// The longest member given to the parser with its body. Names in a longer one are only ever possible uses.
pub const BODY_BYTES: u32 = 4 << 20;
/// Expressions and statements within one another, and calls in one chain.
pub const EXPRESSION_NESTING: usize = 600;
/// Expressions that one member may bind on trial, beyond a few times its size, while overloads are weighed.
pub const TRIAL_EXPRESSIONS: usize = 50_000;
/// Steps in the flow graph of one member, which repeats a `finally` for each jump and a local function for each call.
pub const FLOW_STEPS: usize = 200_000;
/// Base types and interfaces of one type.
pub const ANCESTORS: usize = 1024;
/// Names in one base type, once its type arguments are filled in. `class B<T> : A<(T, T)>` doubles them at each level.
pub const BASE_TYPE_NAMES: usize = 512;
pub const IMPORT_DEPTH: usize = 64;
/// One expanded MSBuild value.
pub const PROPERTY_BYTES: usize = 1 << 20;
/// All the text that evaluating one project may expand.
pub const EXPANSION_BYTES: usize = 256 << 20;
/// Items of one type in one project.
pub const ITEMS: usize = 500_000;
/// Folders that one wildcard or search may visit.
pub const WALKED_FOLDERS: usize = 200_000;
/// Source files directly in an opened folder, among which file-based apps are looked for.
pub const APPS_IN_FOLDER: usize = 100;
/// A name in an assembly.
pub const METADATA_NAME_BYTES: usize = 1024;
/// The parameters, type parameters, interfaces or attributes of one declaration in an assembly.
pub const METADATA_LIST: usize = 1024;
/// The rows and signature elements decoded for one type of an assembly.
pub const METADATA_STEPS: usize = 1 << 21;
/// The paths and the generated files that are taken from one PDB, and a PDB that an assembly embeds, once inflated.
pub const PDB_BYTES: usize = 128 << 20;
/// The types that one JSON context reaches.
pub const SERIALIZED_TYPES: usize = 20_000;
/// A compiled regular expression.
pub const REGEX_BYTES: usize = 10 << 20;
/// Backtracking steps of a regular expression on one line.
pub const REGEX_STEPS: usize = 1_000_000;

/// A limit that some declarations pass, so that we know only a part of them. It displays as what they have too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationLimit {
    Nesting,
    HeaderBytes,
    Ancestors,
    BaseTypeNames,
}

impl fmt::Display for DeclarationLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            DeclarationLimit::Nesting => write!(f, "declarations past the limit of {NESTING} levels"),
            DeclarationLimit::HeaderBytes => write!(f, "a header past the limit of {} KiB", HEADER_BYTES >> 10),
            DeclarationLimit::Ancestors => write!(f, "bases past the limit of {ANCESTORS}"),
            DeclarationLimit::BaseTypeNames => {
                write!(f, "a base past the limit of {BASE_TYPE_NAMES} names in one type")
            }
        }
    }
}
