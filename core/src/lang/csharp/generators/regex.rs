//! `[GeneratedRegex]` implements a partial method or property, with types that are local to the generated file.

use super::Generator;

pub struct GeneratedRegex;

impl Generator for GeneratedRegex {
    fn assemblies(&self) -> &'static [&'static str] {
        &["System.Text.RegularExpressions.Generator"]
    }

    fn only_implements(&self) -> bool {
        true
    }
}
