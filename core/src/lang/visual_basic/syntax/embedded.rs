//! Strings and XML literals. Those that may hold code become a start, the tokens of each hole, and an end.

use super::lexer::{Kind, Lexer, XML_AXIS, is_quote};
use crate::base::limits;
use crate::base::words::is_in_word;

pub const STRING_START: &str = "$\"";
pub const ELEMENT_START: &str = "<element";
/// Of a document, a comment or the like.
pub const XML_START: &str = "<xml";
pub const HOLE_START: &str = "<%=";
pub const LITERAL_END: &str = "/>";

impl Lexer<'_> {
    fn next_char(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn skip_past(&mut self, end: &str) {
        self.at = self.rest().find(end).map_or(self.text.len(), |at| self.at + at + end.len());
    }

    pub fn string(&mut self) {
        let start = self.at;
        self.next_char();
        self.string_content(start, false);
        if self.rest().starts_with(['c', 'C']) && !self.rest()[1..].starts_with(is_in_word) {
            self.at += 1;
        }
        self.push(start, Kind::Text, "");
    }

    pub fn interpolated_string(&mut self) {
        let start = self.at;
        self.at += 1;
        self.next_char();
        self.push(start, Kind::Mark, STRING_START);
        self.string_content(start, true);
        self.push(self.at, Kind::Mark, LITERAL_END);
    }

    fn string_content(&mut self, start: usize, has_holes: bool) {
        while let Some(next) = self.next_char() {
            if is_quote(next) && !self.rest().starts_with(is_quote) {
                return;
            }
            if is_quote(next) || has_holes && self.rest().starts_with('{') && next == '{' {
                self.next_char();
            } else if has_holes && next == '{' {
                self.hole(|rest, is_outside| is_outside && rest.starts_with(['}', ':', ',']));
                self.skip_past("}");
            }
        }
        self.open_string.get_or_insert(start as u32);
    }

    fn hole(&mut self, is_over: fn(&str, bool) -> bool) {
        if self.depth == limits::NESTING {
            return;
        }
        self.push(self.at, Kind::Mark, HOLE_START);
        self.depth += 1;
        self.run(is_over);
        self.depth -= 1;
        self.join_lines();
    }

    pub fn xml_axis(&mut self) {
        let start = self.at;
        self.skip_while(|c| matches!(c, '.' | '@'));
        let is_bracketed = self.rest().starts_with('<');
        self.at += usize::from(is_bracketed);
        self.skip_while(if is_bracketed {
            |c| is_in_word(c) || ":-.".contains(c)
        } else {
            |c| is_in_word(c) || c == ':'
        });
        self.at += usize::from(is_bracketed && self.rest().starts_with('>'));
        self.push(start, Kind::Mark, XML_AXIS);
    }

    pub fn xml(&mut self) {
        let is_import = self.tokens.last().is_some_and(|last| last.word == "Imports");
        let is_document = self.rest().starts_with("<?xml ");
        let is_element = !self.rest()[1..].starts_with(['?', '!']);
        self.push(self.at, Kind::Mark, if is_element { ELEMENT_START } else { XML_START });
        let mut open_elements = 0usize;
        while !self.rest().is_empty() {
            let rest = self.rest();
            let is_prologue = is_document && (rest.starts_with("<?") || rest.starts_with("<!"));
            if rest.starts_with(HOLE_START) {
                self.xml_hole();
            } else if rest.starts_with("<!--") {
                self.skip_past("-->");
            } else if rest.starts_with("<![CDATA[") {
                self.skip_past("]]>");
            } else if rest.starts_with("<?") {
                self.skip_past("?>");
            } else if rest.starts_with("</") {
                self.skip_past(">");
                open_elements = open_elements.saturating_sub(1);
            } else if self.xml_tag() && !is_import {
                open_elements += 1;
            }
            if open_elements == 0 && !is_prologue {
                break;
            }
            self.skip_while(|c| c != '<');
        }
        self.push(self.at, Kind::Mark, LITERAL_END);
    }

    fn xml_hole(&mut self) {
        self.at += HOLE_START.len();
        self.hole(|rest, _| rest.starts_with("%>"));
        self.skip_past("%>");
    }

    /// Reads a start tag, and tells whether content follows it.
    fn xml_tag(&mut self) -> bool {
        self.at += 1;
        loop {
            if self.rest().starts_with(HOLE_START) {
                self.xml_hole();
                continue;
            }
            match self.next_char() {
                Some('"') => self.skip_past("\""),
                Some('\'') => self.skip_past("'"),
                Some('>') => return !self.text[..self.at].ends_with("/>"),
                Some(_) => {}
                None => return false,
            }
        }
    }
}
