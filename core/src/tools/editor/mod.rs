//! The `editor` toolset: position requests that the language server answers.

mod answers;

use super::arguments::{Parameter, Shape};
use super::paging::{CURSOR, LIMIT};
use super::registry::{Tool, Toolset};

const PATH: Parameter = Parameter::required("path", Shape::Text, "An F# file.");
const LINE: Parameter = Parameter::required("line", Shape::Count, "From 1.");
const COLUMN: Parameter = Parameter::required("column", Shape::Count, "From 1; the cursor stands before it.");
const TYPED: Parameter =
    Parameter::optional("typed", Shape::Text, "Text to suppose typed at the position first, such as \"order.\".");

pub fn tools() -> Vec<Tool> {
    let column = Parameter::optional("column", Shape::Count, "From 1. Default: the line's first word.");
    vec![
        Tool::new(
            Toolset::EDITOR,
            "get_completions",
            "Lists the names that fit at a position in F#, by the compiler. Use it to learn the members of a value whose type is inferred.",
            &[PATH, LINE, COLUMN, TYPED, LIMIT, CURSOR],
            answers::completions,
        ),
        Tool::new(
            Toolset::EDITOR,
            "get_signature_help",
            "Shows the overloads of the F# call around a position, and which parameter is there. Use it while writing arguments.",
            &[PATH, LINE, COLUMN, TYPED, LIMIT, CURSOR],
            answers::signature_help,
        ),
        Tool::new(
            Toolset::EDITOR,
            "get_code_actions",
            "Lists the fixes and refactorings for a line of F#, each as a diff. Writes nothing. Use it on a line with an error.",
            &[PATH, LINE, column, LIMIT, CURSOR],
            answers::code_actions,
        ),
        Tool::new(
            Toolset::EDITOR,
            "format_file",
            "Shows as a diff how Fantomas would format an F# file. Writes nothing. Use it after an edit.",
            &[PATH, LIMIT, CURSOR],
            answers::format,
        ),
    ]
}
