//! What a body asked about the members of types while it was bound.
//!
//! After `void Draw(int)` becomes `void Draw(long)`, only a body that looked up the name `Draw` can bind otherwise. That
//! holds too for a lookup that found nothing, and for those that the language makes on its own, such as `GetEnumerator`.
//! So the model notes each lookup, and an edit says which of them it outdates.
//!
//! What is worked out once and kept hides its lookups from the next body that needs it. Whoever reads such a value notes
//! them again if they were kept too, as a constant's are. If not, it notes [`Lookup::Anything`], unless the value rests only
//! on the name by which it was found.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::index::TypeId;
use crate::base::Name;

#[derive(Clone, Copy, Hash)]
pub enum Lookup {
    /// The members of that name in any type, since a lookup goes on to bases and to extensions.
    Name(Name),
    Constructors(TypeId),
    AllMembers(TypeId),
    Anything,
}

impl Lookup {
    pub fn of_member(owner: TypeId, name: Name) -> Lookup {
        if name == ".ctor" { Lookup::Constructors(owner) } else { Lookup::Name(name) }
    }

    /// Two that share one only make a body bind again that need not.
    fn key(self) -> u32 {
        (FxBuildHasher.hash_one(self) >> 8) as u32
    }

    pub fn note(self) {
        note_key(self.key());
    }
}

fn note_key(key: u32) {
    NOTED.with_borrow_mut(|noted| {
        if let Some(noted) = noted
            && noted.last() != Some(&key)
        {
            noted.push(key);
        }
    });
}

thread_local! {
    /// `None` while nobody records.
    static NOTED: RefCell<Option<Vec<u32>>> = const { RefCell::new(None) };
}

/// Goes back to the outer recording, even when a cancelled call unwinds.
struct Outer(Option<Vec<u32>>);

impl Drop for Outer {
    fn drop(&mut self) {
        NOTED.set(self.0.take());
    }
}

/// A set, as sorted keys.
#[derive(Clone, Default)]
pub struct Lookups(Box<[u32]>);

impl Lookups {
    /// What `work` notes. An outer recording does not get it.
    pub fn record<R>(work: impl FnOnce() -> R) -> (R, Lookups) {
        let _outer = Outer(NOTED.replace(Some(Vec::new())));
        let result = work();
        (result, Lookups::of_keys(NOTED.take().unwrap_or_default()))
    }

    fn of_keys(mut keys: Vec<u32>) -> Lookups {
        keys.sort_unstable();
        keys.dedup();
        Lookups(keys.into())
    }

    /// For a value that is kept with what it looked up. Along a chain of such values, the sets must not grow.
    pub fn bounded(self) -> Lookups {
        const MOST: usize = 32;
        if self.0.len() > MOST { Lookups::from_iter([Lookup::Anything]) } else { self }
    }

    pub fn note(&self) {
        self.0.iter().copied().for_each(note_key);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    pub fn meets(&self, other: &Lookups) -> bool {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        few.0.iter().any(|key| many.0.binary_search(key).is_ok())
    }
}

impl FromIterator<Lookup> for Lookups {
    fn from_iter<I: IntoIterator<Item = Lookup>>(lookups: I) -> Lookups {
        Lookups::of_keys(lookups.into_iter().map(Lookup::key).collect())
    }
}
