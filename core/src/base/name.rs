//! Interned identifiers.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::take;
use std::ops::Deref;
use std::sync::Mutex;

use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

use super::lock;

/// A string that is copied and compared as a pointer. Each distinct one lives as long as the process.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

#[derive(Clone, Copy)]
struct Entry {
    text: &'static str,
    hash: u64,
}

static EMPTY: Entry = Entry { text: "", hash: 0 };

static ASCII: [u8; 128] = {
    let (mut bytes, mut byte) = ([0; 128], 0);
    while byte < bytes.len() {
        bytes[byte] = byte as u8;
        byte += 1;
    }
    bytes
};

/// The names of one byte need no table. Nearly half of all tokens are such, as marks are.
static SINGLE: [Entry; ASCII.len()] = {
    let (mut entries, mut byte) = ([EMPTY; 128], 0);
    while byte < entries.len() {
        if let Ok(text) = str::from_utf8(std::slice::from_ref(&ASCII[byte])) {
            entries[byte].text = text;
        }
        byte += 1;
    }
    entries
};

const SHARDS: usize = 32;
static TABLE: [Mutex<Shard>; SHARDS] =
    [const { Mutex::new(Shard { names: HashTable::new(), free_entries: &mut [], free_text: &mut [] }) }; SHARDS];

/// Names are never freed, so they are cut from arenas, which spares each the allocator's time and its header.
struct Shard {
    names: HashTable<Name>,
    free_entries: &'static mut [Entry],
    free_text: &'static mut [u8],
}

const ARENA_BYTES: usize = 4096;

impl Shard {
    fn add(&mut self, text: &str, hash: u64) -> Option<Name> {
        if self.free_text.len() < text.len() {
            self.free_text = vec![0; ARENA_BYTES.max(text.len())].leak();
        }
        if self.free_entries.is_empty() {
            self.free_entries = vec![EMPTY; ARENA_BYTES / size_of::<Entry>()].leak();
        }
        let (copy, entry);
        (copy, self.free_text) = take(&mut self.free_text).split_at_mut(text.len());
        (entry, self.free_entries) = take(&mut self.free_entries).split_first_mut()?;
        copy.copy_from_slice(text.as_bytes());
        *entry = Entry { text: str::from_utf8(copy).ok()?, hash };
        Some(*self.names.insert_unique(hash, Name(entry), |name| name.0.hash).get())
    }
}

const RECENT_SLOTS: usize = 4096;
thread_local! {
    /// The last name seen, for each remainder of a hash. Code repeats its names, and threads would contend for locks.
    /// With its hash, which settles a miss without a look at the name, since that is seldom in the processor's cache.
    static RECENT: [Cell<(u64, Option<Name>)>; RECENT_SLOTS] = const { [const { Cell::new((0, None)) }; RECENT_SLOTS] };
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
        match *text.as_bytes() {
            [] => return Some(Name::EMPTY),
            [byte] => return SINGLE.get(byte as usize).map(Name),
            _ => {}
        }
        let hash = xxh3_64(text.as_bytes());
        // A shard's table goes by the lowest bits and the highest.
        let middle_bits = (hash >> 18) as usize;
        RECENT.with(|recent| {
            let slot = &recent[middle_bits % RECENT_SLOTS];
            if let (known_hash, Some(name)) = slot.get()
                && known_hash == hash
                && name == text
            {
                return Some(name);
            }
            let mut shard = lock(&TABLE[middle_bits % SHARDS]);
            let name = match shard.names.find(hash, |name| name.0.hash == hash && *name == text) {
                Some(&name) => name,
                None if create => shard.add(text, hash)?,
                None => return None,
            };
            slot.set((hash, Some(name)));
            Some(name)
        })
    }

    pub fn as_str(self) -> &'static str {
        self.0.text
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_texts_are_one_name_at_every_length() {
        let texts = ["", "a", "(", "é", "ab", &"long".repeat(ARENA_BYTES)].map(str::to_owned);
        let texts = Vec::from_iter(texts.into_iter().chain((0..20_000).map(|number| format!("name{number}"))));
        let names = Vec::from_iter(texts.iter().map(|text| Name::new(text)));
        for (text, name) in texts.iter().zip(names) {
            assert_eq!((name.as_str(), Some(name)), (text.as_str(), Name::existing(text)));
        }
        assert_eq!(Name::existing("a text that is no one's name"), None);
    }
}
