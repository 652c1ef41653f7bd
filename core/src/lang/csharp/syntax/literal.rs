//! Where string and character literals end.

use super::lexer::{comment_end, line_end};
use crate::base::{Span, limits};

/// The offset after the literal whose opening quote is at `quote`. Any `$` and `@` stand before it.
pub fn end(text: &str, quote: usize) -> usize {
    // A half-typed hole must not swallow the file.
    nested_end(text, quote, 0, &mut drop).unwrap_or_else(|| line_end(text, quote))
}

/// The code of each interpolation, with its alignment but not its format.
pub fn holes(text: &str, literal: Span) -> Vec<Span> {
    let (mut holes, text) = (Vec::new(), &text[..literal.end as usize]);
    if let Some(prefix) = literal.of(text).find('"') {
        nested_end(text, literal.start as usize + prefix, 0, &mut |hole| holes.push(hole));
    }
    holes
}

fn run(bytes: &[u8], from: usize, byte: u8) -> usize {
    bytes[from..].iter().take_while(|&&b| b == byte).count()
}

fn nested_end(text: &str, quote: usize, depth: usize, on_hole: &mut dyn FnMut(Span)) -> Option<usize> {
    let bytes = text.as_bytes();
    let delimiter = bytes[quote];
    let prefix = bytes[..quote].iter().rev().take_while(|b| delimiter == b'"' && matches!(b, b'$' | b'@'));
    let dollars = prefix.clone().filter(|&&b| b == b'$').count();
    let is_verbatim = prefix.count() > dollars;
    let quotes = Some(run(bytes, quote, b'"')).filter(|&count| count >= 3 && !is_verbatim).unwrap_or(1);
    let is_plain = quotes == 1 && !is_verbatim;
    let mut at = quote + quotes;
    loop {
        if !is_plain {
            at += memchr::memchr2(b'"', if dollars > 0 { b'{' } else { b'"' }, bytes.get(at..)?)?;
        }
        match *bytes.get(at)? {
            b'\\' if !matches!(bytes.get(at + 1), Some(b'\n' | b'\r')) => at += 2,
            b'\n' | b'\r' => return Some(at),
            byte if byte == delimiter && is_plain => return Some(at + 1),
            b'"' if !is_plain => {
                let count = run(bytes, at, b'"');
                at += count;
                if if is_verbatim { count % 2 == 1 } else { count >= quotes } {
                    return Some(at);
                }
            }
            b'{' if dollars > 0 => {
                let count = run(bytes, at, b'{');
                at += count;
                if if quotes == 1 { count % 2 == 1 } else { count >= dollars } {
                    let end = hole_end(text, at, depth + 1)?;
                    on_hole(Span::new(at as u32, end as u32));
                    at = end;
                }
            }
            _ => at += 1,
        }
    }
}

/// The offset of the `}` or the format's `:` that ends the code of an interpolation.
fn hole_end(text: &str, mut at: usize, depth: usize) -> Option<usize> {
    if depth > limits::NESTING {
        return closing_brace(text, at);
    }
    let bytes = text.as_bytes();
    let (mut brackets, mut braces) = (0usize, 0usize);
    loop {
        match *bytes.get(at)? {
            b'"' | b'\'' => at = nested_end(text, at, depth, &mut drop)? - 1,
            b'/' => at = comment_end(text, at).map_or(at, |end| end - 1),
            b'(' | b'[' => brackets += 1,
            b')' | b']' => brackets = brackets.checked_sub(1)?,
            b'{' => braces += 1,
            b'}' if braces == 0 => return Some(at),
            b'}' => braces -= 1,
            b':' if bytes.get(at + 1) == Some(&b':') => at += 1,
            b':' if brackets + braces == 0 => return Some(at),
            b';' if braces == 0 => return None,
            _ => {}
        }
        at += 1;
    }
}

/// Past the limit on nesting, a hole is taken to end where the braces on its line pair up. That is wrong only if a
/// literal within it has a lone brace.
fn closing_brace(text: &str, start: usize) -> Option<usize> {
    let mut open = 0usize;
    for (at, byte) in (start..).zip(&text.as_bytes()[start..]) {
        match byte {
            b'{' => open += 1,
            b'}' if open == 0 => return Some(at),
            b'}' => open -= 1,
            b'\n' | b'\r' => break,
            _ => {}
        }
    }
    None
}
