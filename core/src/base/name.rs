//! Interned identifiers.

use std::borrow::Borrow;
use std::cell::Cell;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxBuildHasher;

use super::HashSet;

/// A string that is copied and compared as a pointer. Each distinct one lives as long as the process.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

#[derive(PartialEq, Eq, Hash)]
struct Entry(&'static str);

impl Borrow<str> for &'static Entry {
    fn borrow(&self) -> &str {
        self.0
    }
}

const SHARDS: usize = 64;
static TABLE: [Mutex<HashSet<&'static Entry>>; SHARDS] =
    [const { Mutex::new(HashSet::with_hasher(FxBuildHasher)) }; SHARDS];
static EMPTY: Entry = Entry("");

const RECENT_SLOTS: usize = 4096;
thread_local! {
    /// The last name seen, for each remainder of a hash. Code repeats its names, and threads would contend for locks.
    static RECENT: [Cell<Name>; RECENT_SLOTS] = const { [const { Cell::new(Name::EMPTY) }; RECENT_SLOTS] };
}

impl Name {
    /// Also names the global namespace.
    pub const EMPTY: Name = Name(&EMPTY);

    pub fn new(text: &str) -> Name {
        Self::find(text, true).unwrap_or(Name::EMPTY)
    }

    /// The name, if anything has used it yet. Lets a query look text up without growing the table.
    pub fn existing(text: &str) -> Option<Name> {
        Self::find(text, false)
    }

    fn find(text: &str, create: bool) -> Option<Name> {
        if text.is_empty() {
            return Some(Name::EMPTY);
        }
        let hash = (FxBuildHasher.hash_one(text) >> 18) as usize;
        RECENT.with(|recent| {
            let slot = &recent[hash % RECENT_SLOTS];
            if slot.get() != text {
                slot.set(Self::find_in_shard(hash % SHARDS, text, create)?);
            }
            Some(slot.get())
        })
    }

    fn find_in_shard(shard: usize, text: &str, create: bool) -> Option<Name> {
        let mut table = TABLE[shard].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = table.get(text) {
            return Some(Name(entry));
        }
        if !create {
            return None;
        }
        let entry: &'static Entry = Box::leak(Box::new(Entry(Box::leak(text.into()))));
        table.insert(entry);
        Some(Name(entry))
    }

    pub fn as_str(self) -> &'static str {
        self.0.0
    }

    /// `self.child`, for namespaces.
    pub fn dotted(self, child: Name) -> Name {
        if self.is_empty() { child } else { Name::new(&format!("{self}.{child}")) }
    }
}

impl Default for Name {
    fn default() -> Self {
        Name::EMPTY
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}
