//! The type arguments of a [`Ty`].

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::Ty;

/// Most types have none. An empty `Arc` is one for the whole process, and the cores would contend for its count at each
/// copy of such a type.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Arguments(Option<Arc<[Ty]>>);

impl Deref for Arguments {
    type Target = [Ty];

    fn deref(&self) -> &[Ty] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl FromIterator<Ty> for Arguments {
    fn from_iter<I: IntoIterator<Item = Ty>>(types: I) -> Arguments {
        let mut types = types.into_iter().peekable();
        Arguments(types.peek().is_some().then(|| types.collect()))
    }
}

impl From<Vec<Ty>> for Arguments {
    fn from(types: Vec<Ty>) -> Arguments {
        types.into_iter().collect()
    }
}

impl<const N: usize> From<[Ty; N]> for Arguments {
    fn from(types: [Ty; N]) -> Arguments {
        types.into_iter().collect()
    }
}

impl From<&[Ty]> for Arguments {
    fn from(types: &[Ty]) -> Arguments {
        types.iter().cloned().collect()
    }
}

impl fmt::Debug for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self[..].fmt(f)
    }
}
