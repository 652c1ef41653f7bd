//! What may be null at one point of a body.
//!
//! Each branch copies a state and joins it again, and a long method has thousands of slots. So a state keeps them as
//! bits, and works on 64 at a time.

use smallvec::SmallVec;

use crate::base::HashMap;
use crate::model::MemberId;

/// How deep the members of a value are copied along with it.
const COPIED_DEPTH: usize = 3;
const SLOTS_PER_WORD: usize = u64::BITS as usize;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Null {
    #[default]
    Never,
    /// A `T` is null only if its type argument allows that. It cannot be dereferenced, but it is a good `T`.
    IfArgumentAllows,
    Maybe,
}

/// A variable, or a chain of members that starts from one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    This,
    /// By where it is declared. An object that is being made counts as one.
    Local(u32),
    Member(MemberId),
    /// Of a tuple or an anonymous type.
    Element(usize),
}

impl Slot {
    /// The index of its word.
    fn word(self) -> usize {
        self.0 / SLOTS_PER_WORD
    }

    fn bit(self) -> u64 {
        1 << (self.0 % SLOTS_PER_WORD)
    }
}

/// A [`Null`] for each of 64 slots. A bit of `maybe` is also one of `ever`, so the larger of two is their union.
#[derive(Clone, Copy, Default)]
struct Nulls {
    ever: u64,
    maybe: u64,
}

impl Nulls {
    fn all(null: Null) -> Nulls {
        let bits = |is_set: bool| if is_set { u64::MAX } else { 0 };
        Nulls { ever: bits(null != Null::Never), maybe: bits(null == Null::Maybe) }
    }

    fn of(self, slot: Slot) -> Null {
        match (self.ever & slot.bit(), self.maybe & slot.bit()) {
            (0, _) => Null::Never,
            (_, 0) => Null::IfArgumentAllows,
            _ => Null::Maybe,
        }
    }

    /// With the values of `other` for these slots.
    fn with(self, slots: u64, other: Nulls) -> Nulls {
        Nulls { ever: self.ever & !slots | other.ever & slots, maybe: self.maybe & !slots | other.maybe & slots }
    }

    /// The slots that are more nullable than in `other`.
    fn above(self, other: Nulls) -> u64 {
        self.ever & !other.ever | self.maybe & !other.maybe
    }
}

/// The slots of the word at `index` that are among the first `count` of all.
fn first_slots(count: usize, index: usize) -> u64 {
    let within = count - index * SLOTS_PER_WORD;
    if within < SLOTS_PER_WORD { (1 << within) - 1 } else { u64::MAX }
}

#[derive(Default)]
pub struct Slots {
    by_key: HashMap<(Option<Slot>, Key), Slot>,
    all: Vec<SlotData>,
    words: Vec<SlotWord>,
}

#[derive(Default)]
struct SlotWord {
    /// What their declarations say.
    initial: Nulls,
    /// Those that have a holder.
    held: u64,
}

struct SlotData {
    holder: Option<Slot>,
    members: Vec<(Key, Slot)>,
}

impl Slots {
    pub fn get(&mut self, holder: Option<Slot>, key: Key, initial: Null) -> Slot {
        *self.by_key.entry((holder, key)).or_insert_with(|| {
            let slot = Slot(self.all.len());
            self.all.push(SlotData { holder, members: Vec::new() });
            self.words.resize_with(slot.word() + 1, SlotWord::default);
            let word = &mut self.words[slot.word()];
            word.initial = word.initial.with(slot.bit(), Nulls::all(initial));
            if let Some(holder) = holder {
                word.held |= slot.bit();
                self.all[holder.0].members.push((key, slot));
            }
            slot
        })
    }

    pub fn is_within(&self, slot: Slot, holder: Slot) -> bool {
        std::iter::successors(Some(slot), |it| self.all[it.0].holder).any(|it| it == holder)
    }

    /// Whether something that was known at the head of a loop may be null at its end, where it was not.
    pub fn differ_before(&self, head: &State, end: &State) -> bool {
        (0..end.words.len()).any(|index| {
            let older = head.words.get(index).map_or(0, |word| word.known) | self.words[index].held;
            end.nulls(index, self).above(head.nulls(index, self)) & older & first_slots(end.count, index) != 0
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Knowledge {
    Unreachable,
    /// Code that we cannot see may have tested anything.
    Forgotten,
    #[default]
    Whole,
}

impl Knowledge {
    fn read(self, word: Word, slots: &SlotWord) -> Nulls {
        match self {
            Knowledge::Unreachable => Nulls::default(),
            Knowledge::Forgotten => word.nulls,
            Knowledge::Whole => slots.initial.with(word.known, word.nulls),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Word {
    /// The slots that something has happened to. The others are never null in `nulls`.
    known: u64,
    nulls: Nulls,
}

#[derive(Default)]
pub struct State {
    words: SmallVec<[Word; 1]>,
    /// Nothing has happened to the slots from this one on.
    count: usize,
    knowledge: Knowledge,
}

impl Clone for State {
    /// A derived one would copy word by word.
    fn clone(&self) -> State {
        State { words: SmallVec::from_slice(&self.words), ..*self }
    }
}

impl State {
    pub fn unreachable() -> State {
        State { knowledge: Knowledge::Unreachable, ..State::default() }
    }

    pub fn is_reachable(&self) -> bool {
        self.knowledge != Knowledge::Unreachable
    }

    pub fn forget(&mut self) {
        *self = State { knowledge: self.knowledge.min(Knowledge::Forgotten), ..State::default() };
    }

    fn nulls(&self, index: usize, slots: &Slots) -> Nulls {
        self.knowledge.read(self.words.get(index).copied().unwrap_or_default(), &slots.words[index])
    }

    pub fn get(&self, slot: Slot, slots: &Slots) -> Null {
        self.nulls(slot.word(), slots).of(slot)
    }

    fn extend_to(&mut self, count: usize) {
        if self.count < count {
            self.count = count;
            self.words.resize(count.div_ceil(SLOTS_PER_WORD), Word::default());
        }
    }

    fn put(&mut self, slot: Slot, null: Option<Null>) {
        self.extend_to(slot.0 + 1);
        let word = &mut self.words[slot.word()];
        word.known = if null.is_some() { word.known | slot.bit() } else { word.known & !slot.bit() };
        word.nulls = word.nulls.with(slot.bit(), Nulls::all(null.unwrap_or_default()));
    }

    pub fn set(&mut self, slot: Option<Slot>, null: Null) {
        if let Some(slot) = slot {
            self.put(slot, Some(null));
        }
    }

    /// Where it is null, nobody can ask about its members, so they must not spoil what other paths know of them.
    pub fn set_null(&mut self, slot: Option<Slot>, slots: &Slots) {
        self.set(slot, Null::Maybe);
        let mut pending = Vec::from_iter(slot);
        while let Some(holder) = pending.pop() {
            for &(_, member) in &slots.all[holder.0].members {
                self.put(member, Some(Null::Never));
                pending.push(member);
            }
        }
    }

    /// Gives the members of `target` the states of those of `source`, or else what their declarations say.
    pub fn copy_members(&mut self, target: Slot, source: Option<Slot>, slots: &mut Slots, depth: usize) {
        for (_, member) in slots.all[target.0].members.clone() {
            self.put(member, None);
            self.copy_members(member, None, slots, depth + 1);
        }
        for (key, member) in
            source.filter(|_| depth < COPIED_DEPTH).map(|it| slots.all[it.0].members.clone()).unwrap_or_default()
        {
            let own = slots.get(Some(target), key, slots.words[member.word()].initial.of(member));
            self.put(own, Some(self.get(member, slots)));
            self.copy_members(own, Some(member), slots, depth + 1);
        }
    }

    /// Takes over what some code changed, which was walked from `before` to `after`.
    pub fn apply_changes(&mut self, before: &State, after: &State, slots: &Slots) {
        for index in 0..after.words.len() {
            let (old, new) = (before.nulls(index, slots), after.nulls(index, slots));
            let mut changed = (old.above(new) | new.above(old)) & first_slots(after.count, index);
            while changed != 0 {
                let slot = Slot(index * SLOTS_PER_WORD + changed.trailing_zeros() as usize);
                self.put(slot, Some(new.of(slot)));
                changed &= !slot.bit();
            }
        }
    }

    /// Gives whether that made anything nullable that was not.
    pub fn join(&mut self, other: &State, slots: &Slots) -> bool {
        if !other.is_reachable() {
            return false;
        }
        let mut has_grown = other.knowledge > self.knowledge;
        self.extend_to(other.count);
        for (index, word) in self.words.iter_mut().enumerate() {
            let known = first_slots(self.count, index);
            let own = self.knowledge.read(*word, &slots.words[index]);
            let others = other.nulls(index, slots);
            has_grown |= others.above(own) & known != 0;
            let nulls = Nulls { ever: (own.ever | others.ever) & known, maybe: (own.maybe | others.maybe) & known };
            *word = Word { known, nulls };
        }
        self.knowledge = self.knowledge.max(other.knowledge);
        has_grown
    }
}
