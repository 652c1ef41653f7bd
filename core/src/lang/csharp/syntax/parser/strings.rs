//! The errors within raw and interpolated strings, apart from the code in their holes.

use super::error;
use crate::base::Span;
use crate::lang::csharp::syntax::literal;
use crate::lang::csharp::syntax::literal_value::code_units;
use crate::model::SyntaxError;

/// The text of a literal outside its holes. Each piece keeps the braces of the holes beside it.
fn pieces(text: &str, literal: Span, content: Span) -> Vec<Span> {
    let mut pieces = Vec::new();
    let mut start = content.start;
    for hole in literal::holes(text, literal) {
        pieces.push(Span::new(start, hole.start));
        // A format may follow the code.
        let format = Span::new(hole.end, content.end.max(hole.end)).of(text).find('}').unwrap_or(0);
        start = hole.end + format as u32;
    }
    pieces.push(Span::new(start, content.end.max(start)));
    pieces
}

/// `literal` has no `u8` after it.
pub fn fault(text: &str, literal: Span) -> Option<SyntaxError> {
    let whole = literal.of(text);
    let quoted = whole.trim_start_matches(['$', '@']);
    let prefix = &whole[..whole.len() - quoted.len()];
    let dollars = prefix.matches('$').count();
    if prefix.len() - dollars > 1 {
        return Some(error(literal.start, "CS9008", "a string takes one @ at most"));
    }
    let opening = quoted.bytes().take_while(|&byte| byte == b'"').count();
    let is_raw = opening >= 3 && dollars == prefix.len();
    if !is_raw && dollars == 0 {
        return None;
    }
    let quotes = if is_raw { opening } else { 1 };
    let closing = quoted[quotes..].bytes().rev().take_while(|&byte| byte == b'"').count();
    if is_raw && closing != quotes {
        let (id, message) = if closing < quotes {
            ("CS8997", "the raw string does not end")
        } else {
            ("CS8998", "the raw string ends in more quotes than it starts with")
        };
        return Some(error(literal.start, id, message));
    }
    if closing == 0 {
        return None;
    }
    let content = Span::new(literal.start + (prefix.len() + quotes) as u32, literal.end - quotes as u32);
    let pieces = if dollars > 0 { pieces(text, literal, content) } else { vec![content] };
    if !is_raw {
        return pieces
            .iter()
            .enumerate()
            .find_map(|(position, &piece)| plain_piece(text, piece, position > 0, prefix.contains('@')));
    }
    let braces =
        pieces.iter().enumerate().find_map(|(position, &piece)| raw_braces(text, piece, position > 0, dollars));
    braces.or_else(|| raw_lines(text, content, &pieces))
}

fn plain_piece(text: &str, piece: Span, follows_hole: bool, is_verbatim: bool) -> Option<SyntaxError> {
    let inside = piece.of(text).get(usize::from(follows_hole)..)?;
    if inside.replace("}}", "").contains('}') {
        return Some(error(piece.start, "CS8086", "a } in an interpolated string must be doubled"));
    }
    if !is_verbatim && inside.contains('\\') && code_units(inside).is_none() {
        return Some(error(piece.start, "CS1009", "this has an escape that means nothing"));
    }
    None
}

/// A hole has as many braces as its string has dollars. Fewer are text.
fn raw_braces(text: &str, piece: Span, follows_hole: bool, dollars: usize) -> Option<SyntaxError> {
    if dollars == 0 {
        return None;
    }
    let closer = "}".repeat(dollars);
    let mut inside = piece.of(text);
    if follows_hole {
        let Some(rest) = inside.strip_prefix(&closer) else {
            return Some(error(piece.start, "CS9005", "a hole must end in as many braces as the string has dollars"));
        };
        inside = rest;
    }
    if inside.contains(&"{".repeat(2 * dollars)) {
        Some(error(piece.start, "CS9006", "so many opening braces need more dollars"))
    } else if inside.contains(&closer) {
        Some(error(piece.start, "CS9007", "so many closing braces need more dollars"))
    } else {
        None
    }
}

/// The closing quotes of a string of several lines stand alone, and no line starts further left.
fn raw_lines(text: &str, content: Span, pieces: &[Span]) -> Option<SyntaxError> {
    let mut starts = Vec::new();
    for piece in pieces {
        starts.extend(piece.of(text).match_indices('\n').map(|(at, _)| piece.start + at as u32 + 1));
    }
    let (&last, lines) = starts.split_last()?;
    let indentation = Span::new(last, content.end).of(text);
    if !Span::new(content.start, starts[0]).of(text).trim().is_empty() {
        return Some(error(
            content.start,
            "CS8997",
            "a raw string that starts on the line of its quotes must end there",
        ));
    } else if !indentation.trim().is_empty() {
        return Some(error(content.end, "CS9000", "the closing quotes must stand on a line of their own"));
    } else if lines.is_empty() {
        return Some(error(content.end, "CS9002", "a raw string of several lines needs a line of text"));
    }
    for &start in lines {
        let line = text[start as usize..].lines().next().unwrap_or("");
        if !line.starts_with(indentation) && !line.trim().is_empty() {
            return Some(error(start, "CS8999", "this line does not start with the white space of the closing quotes"));
        }
    }
    None
}
