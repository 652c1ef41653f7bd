//! Pages of entries, cursors, and misses.

use std::fmt::Display;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::call::{Context, SessionContext};
use super::checked::CheckedArguments;
use super::notes;
use super::render::Output;
use crate::base::parallel;
use crate::error::{Error, ErrorCode};
use crate::ide::Brief;

pub trait Entry: Display + Serialize + Send + Sync + 'static {
    /// Sections share one block, and so do the lines of their miss.
    const IS_SECTION: bool = false;
}

/// What paging needs to know of a call.
pub trait Pager {
    fn tool(&self) -> &str;
    fn arguments(&self) -> &CheckedArguments;
    fn page_chars(&self) -> usize;
    /// Of what the entries were made from.
    fn fingerprint(&self) -> u64;
    fn gaps(&self) -> Vec<String>;
}

impl Pager for Context<'_> {
    fn tool(&self) -> &str {
        self.tool
    }

    fn arguments(&self) -> &CheckedArguments {
        self.arguments
    }

    fn page_chars(&self) -> usize {
        self.workspace.config.max_chars.unwrap_or(self.toolset.page_chars())
    }

    fn fingerprint(&self) -> u64 {
        self.view.snapshot.fingerprint()
    }

    fn gaps(&self) -> Vec<String> {
        notes::not_indexed(self.snapshot()).into_iter().chain(notes::outdated(self.snapshot())).collect()
    }
}

struct SessionPager<'a> {
    context: &'a SessionContext<'a>,
    fingerprint: u64,
}

impl SessionContext<'_> {
    /// For entries that come from no snapshot, with their own fingerprint.
    pub fn pager(&self, fingerprint: u64) -> impl Pager {
        SessionPager { context: self, fingerprint }
    }
}

impl Pager for SessionPager<'_> {
    fn tool(&self) -> &str {
        self.context.tool.name
    }

    fn arguments(&self) -> &CheckedArguments {
        self.context.arguments
    }

    fn page_chars(&self) -> usize {
        self.context.workspaces.config.max_chars.unwrap_or(self.context.tool.toolset.page_chars())
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    fn gaps(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Some entries of an answer. With none, it is a miss.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Page<T> {
    pub entries: Vec<T>,
    /// In all pages together.
    pub total: usize,
    /// For the next page.
    pub cursor: Option<String>,
    /// After a miss, what may have been meant, best first.
    pub candidates: Vec<Brief>,
    /// What the answer could not take into account.
    pub notes: Vec<String>,
    #[serde(skip)]
    noun: &'static str,
}

impl<T: Entry> Page<T> {
    /// The page of `items` that the call's `cursor` and `limit` ask for. Only that page is described.
    pub fn new<I: Sync>(
        context: &impl Pager,
        noun: &'static str,
        items: &[I],
        describe: impl Fn(&I) -> T + Sync + Send,
    ) -> Result<Page<T>, Error> {
        Self::within(context.page_chars(), context, noun, items, describe)
    }

    /// For text that is asked for whole: only a `limit` ends the page.
    pub fn whole<I: Sync>(
        context: &impl Pager,
        noun: &'static str,
        items: &[I],
        describe: impl Fn(&I) -> T + Sync + Send,
    ) -> Result<Page<T>, Error> {
        Self::within(0, context, noun, items, describe)
    }

    fn within<I: Sync>(
        budget: usize,
        context: &impl Pager,
        noun: &'static str,
        items: &[I],
        describe: impl Fn(&I) -> T + Sync + Send,
    ) -> Result<Page<T>, Error> {
        let start = start(context, items.len())?;
        let rest = &items[start..];
        let entries = match context.arguments().limit() {
            None if budget > 0 => {
                let mut used = 0;
                let fits = |entry: &T| {
                    let is_first = used == 0;
                    used += entry.to_string().chars().count() + 1;
                    is_first || used <= budget
                };
                rest.iter().map(describe).take_while(fits).collect()
            }
            None | Some(0) => parallel::map(rest.iter().collect(), describe),
            Some(limit) => parallel::map(rest.iter().take(limit).collect(), describe),
        };
        let end = start + entries.len();
        let cursor = if end < items.len() { Some(format!("{}{end:x}", seal(context))) } else { None };
        Ok(Page { entries, total: items.len(), cursor, candidates: Vec::new(), notes: context.gaps(), noun })
    }

    /// For a report, which is never paged.
    pub fn of_all(entries: Vec<T>) -> Page<T> {
        Page { total: entries.len(), entries, cursor: None, candidates: Vec::new(), notes: Vec::new(), noun: "" }
    }

    pub fn miss(
        context: &impl Pager,
        candidates: Vec<Brief>,
        notes: impl IntoIterator<Item = String>,
    ) -> Result<Page<T>, Error> {
        start(context, 0)?;
        let notes = notes.into_iter().chain(context.gaps()).collect();
        Ok(Page { entries: Vec::new(), total: 0, cursor: None, candidates, notes, noun: "" })
    }
}

/// Whether the entries are more than a page holds, where the caller has left its size to us.
pub fn needs_pages<I, T: Entry>(context: &impl Pager, items: &[I], describe: impl Fn(&I) -> T) -> bool {
    if context.arguments().limit().is_some() || context.page_chars() == 0 {
        return false;
    }
    let mut used = 0;
    items.iter().any(|item| {
        used += describe(item).to_string().chars().count() + 1;
        used > context.page_chars()
    })
}

const QUESTION_DIGITS: usize = 4;

/// How a cursor begins: four hex digits for the question, then six for the snapshot that answered it. The index of the
/// next entry follows, so the server keeps nothing between pages.
fn seal(context: &impl Pager) -> String {
    let question = xxh3_64(format!("{} {}", context.tool(), context.arguments().question()).as_bytes());
    format!("{:04x}{:06x}", question & 0xFFFF, context.fingerprint() & 0xFF_FFFF)
}

/// The index of the first entry of the page that the call asks for.
fn start(context: &impl Pager, total: usize) -> Result<usize, Error> {
    let Some(cursor) = context.arguments().cursor() else { return Ok(0) };
    let seal = seal(context);
    let next = "repeat the call without a cursor";
    let foreign = || Error::invalid("cursor is not one that this tool gave for these arguments", next);
    let offset =
        cursor.get(seal.len()..).and_then(|digits| usize::from_str_radix(digits, 16).ok()).ok_or_else(foreign)?;
    if !cursor.starts_with(&seal[..QUESTION_DIGITS]) {
        return Err(foreign());
    }
    if !cursor.starts_with(&seal) {
        return Err(Error::new(ErrorCode::StaleSnapshot, "the code has changed since this cursor was given", next));
    }
    if offset < total { Ok(offset) } else { Err(foreign()) }
}

impl<T: Entry> Output for Page<T> {
    fn blocks(&self) -> Vec<String> {
        let mut blocks = parallel::map(self.entries.iter().collect(), T::to_string);
        if self.entries.is_empty() {
            blocks.push("(no match)".to_owned());
            if !self.candidates.is_empty() {
                blocks.push("candidates :".to_owned());
            }
            blocks.extend(self.candidates.iter().map(Brief::to_string));
            blocks.extend(self.notes.iter().cloned());
            return if T::IS_SECTION { vec![blocks.join("\n")] } else { blocks };
        }
        if T::IS_SECTION {
            blocks = vec![blocks.join("\n---\n")];
        }
        blocks.extend(self.closing_blocks());
        blocks
    }
}

impl<T> Page<T> {
    /// The notes, and last the line that gives the cursor.
    pub fn closing_blocks(&self) -> Vec<String> {
        let mut blocks = self.notes.clone();
        if let Some(cursor) = &self.cursor {
            blocks.push(format!("{} cursor : {cursor}", notes::truncated(self.entries.len(), self.total, self.noun)));
        }
        blocks
    }
}
