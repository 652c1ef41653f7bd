//! What may be null at one point of a body.

use crate::base::HashMap;
use crate::model::MemberId;

/// How deep the members of a value are copied along with it.
const COPIED_DEPTH: usize = 3;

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

#[derive(Default)]
pub struct Slots {
    by_key: HashMap<(Option<Slot>, Key), Slot>,
    all: Vec<SlotData>,
}

struct SlotData {
    /// What its declaration says.
    initial: Null,
    holder: Option<Slot>,
    members: Vec<(Key, Slot)>,
}

impl Slots {
    pub fn get(&mut self, holder: Option<Slot>, key: Key, initial: Null) -> Slot {
        *self.by_key.entry((holder, key)).or_insert_with(|| {
            let slot = Slot(self.all.len());
            self.all.push(SlotData { initial, holder, members: Vec::new() });
            if let Some(holder) = holder {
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
        let is_older =
            |slot: &Slot| head.known.get(slot.0).is_some_and(Option::is_some) || self.all[slot.0].holder.is_some();
        (0..end.known.len()).map(Slot).filter(is_older).any(|slot| end.get(slot, self) > head.get(slot, self))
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

#[derive(Clone, Default)]
pub struct State {
    /// By slot. `None` where nothing has happened to it.
    known: Vec<Option<Null>>,
    knowledge: Knowledge,
}

impl State {
    pub fn unreachable() -> State {
        State { known: Vec::new(), knowledge: Knowledge::Unreachable }
    }

    pub fn is_reachable(&self) -> bool {
        self.knowledge != Knowledge::Unreachable
    }

    pub fn forget(&mut self) {
        *self = State { known: Vec::new(), knowledge: self.knowledge.min(Knowledge::Forgotten) };
    }

    pub fn get(&self, slot: Slot, slots: &Slots) -> Null {
        match (self.knowledge, self.known.get(slot.0)) {
            (Knowledge::Unreachable, _) => Null::Never,
            (_, Some(&Some(known))) => known,
            (Knowledge::Forgotten, _) => Null::Never,
            (Knowledge::Whole, _) => slots.all[slot.0].initial,
        }
    }

    fn put(&mut self, slot: Slot, null: Option<Null>) {
        if self.known.len() <= slot.0 {
            self.known.resize(slot.0 + 1, None);
        }
        self.known[slot.0] = null;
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
            let own = slots.get(Some(target), key, slots.all[member.0].initial);
            self.put(own, Some(self.get(member, slots)));
            self.copy_members(own, Some(member), slots, depth + 1);
        }
    }

    /// Takes over what some code changed, which was walked from `before` to `after`.
    pub fn apply_changes(&mut self, before: &State, after: &State, slots: &Slots) {
        for slot in (0..after.known.len()).map(Slot).filter(|&it| before.get(it, slots) != after.get(it, slots)) {
            self.put(slot, Some(after.get(slot, slots)));
        }
    }

    /// Gives whether that made anything nullable that was not.
    pub fn join(&mut self, other: &State, slots: &Slots) -> bool {
        if !other.is_reachable() {
            return false;
        }
        let mut has_grown = other.knowledge > self.knowledge;
        for index in 0..self.known.len().max(other.known.len()) {
            let (own, others) = (self.get(Slot(index), slots), other.get(Slot(index), slots));
            has_grown |= others > own;
            self.put(Slot(index), Some(own.max(others)));
        }
        self.knowledge = self.knowledge.max(other.knowledge);
        has_grown
    }
}
