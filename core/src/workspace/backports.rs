//! The packages that bring `Span<T>`, `ValueTask` and the like to older frameworks. Most libraries for those frameworks
//! use some, so the built-in surface has them for when no restore has fetched them.

use crate::project::Version;
use crate::project::packs::{NET_FRAMEWORK, NET_STANDARD, PackVersion};

/// Their builds for .NET Framework 4.6.2.
pub const PACK: PackVersion = PackVersion { name: "Backports", version: Version::of(4, 6, 2) };

const UNSAFE: &str = "System.Runtime.CompilerServices.Unsafe";
const TASKS: &str = "System.Threading.Tasks.Extensions";

/// Each package, with all that it depends on. Each has one assembly, of its own name.
const PACKAGES: [(&str, &[&str]); 7] = [
    ("Microsoft.Bcl.AsyncInterfaces", &[TASKS, UNSAFE]),
    ("System.Buffers", &[]),
    ("System.Diagnostics.DiagnosticSource", &["System.Memory", "System.Buffers", "System.Numerics.Vectors", UNSAFE]),
    ("System.Memory", &["System.Buffers", "System.Numerics.Vectors", UNSAFE]),
    ("System.Numerics.Vectors", &[]),
    (UNSAFE, &[]),
    (TASKS, &[UNSAFE]),
];

/// The assemblies that stand in for a missing package. Empty if none do.
pub fn standing_in_for(package: &str, class_library: PackVersion) -> Vec<&'static str> {
    let is_older = match class_library.name {
        NET_STANDARD => class_library.version < Version::of(2, 1, 0),
        name => name == NET_FRAMEWORK,
    };
    match PACKAGES.iter().find(|(name, _)| name.eq_ignore_ascii_case(package)) {
        Some((name, dependencies)) if is_older => [&[*name], *dependencies].concat(),
        _ => Vec::new(),
    }
}
