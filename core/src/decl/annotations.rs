//! What attributes say of a parameter, a result or a value beyond its type: when it is null, and how far it may escape.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Annotations: u16 {
        const ALLOW_NULL = 1 << 0;
        const DISALLOW_NULL = 1 << 1;
        const MAYBE_NULL_WHEN_TRUE = 1 << 2;
        const MAYBE_NULL_WHEN_FALSE = 1 << 3;
        const NOT_NULL_WHEN_TRUE = 1 << 4;
        const NOT_NULL_WHEN_FALSE = 1 << 5;
        /// Of an assembly that was compiled without annotations, so nothing is known of null.
        const OBLIVIOUS = 1 << 6;
        /// Of a parameter: the result is not null if its argument is not.
        const DECIDES_RESULT = 1 << 7;
        const DOES_NOT_RETURN_IF_TRUE = 1 << 8;
        const DOES_NOT_RETURN_IF_FALSE = 1 << 9;
        const UNSCOPED_REF = 1 << 10;
        /// `MemberNotNull` or `MemberNotNullWhen`.
        const SETS_MEMBERS = 1 << 11;

        const MAYBE_NULL = Self::MAYBE_NULL_WHEN_TRUE.bits() | Self::MAYBE_NULL_WHEN_FALSE.bits();
        const NOT_NULL = Self::NOT_NULL_WHEN_TRUE.bits() | Self::NOT_NULL_WHEN_FALSE.bits();
        const DOES_NOT_RETURN = Self::DOES_NOT_RETURN_IF_TRUE.bits() | Self::DOES_NOT_RETURN_IF_FALSE.bits();
    }
}

impl Annotations {
    /// `name` lacks its suffix. `is_true` tells whether its first argument is `true`.
    pub fn of_attribute(name: &str, is_true: bool) -> Annotations {
        match (name, is_true) {
            ("AllowNull", _) => Self::ALLOW_NULL,
            ("DisallowNull", _) => Self::DISALLOW_NULL,
            ("MaybeNull", _) => Self::MAYBE_NULL,
            ("NotNull", _) => Self::NOT_NULL,
            ("MaybeNullWhen", true) => Self::MAYBE_NULL_WHEN_TRUE,
            ("MaybeNullWhen", false) => Self::MAYBE_NULL_WHEN_FALSE,
            ("NotNullWhen", true) => Self::NOT_NULL_WHEN_TRUE,
            ("NotNullWhen", false) => Self::NOT_NULL_WHEN_FALSE,
            ("DoesNotReturn", _) => Self::DOES_NOT_RETURN,
            ("DoesNotReturnIf", true) => Self::DOES_NOT_RETURN_IF_TRUE,
            ("DoesNotReturnIf", false) => Self::DOES_NOT_RETURN_IF_FALSE,
            ("UnscopedRef", _) => Self::UNSCOPED_REF,
            ("MemberNotNull" | "MemberNotNullWhen", _) => Self::SETS_MEMBERS,
            _ => Self::empty(),
        }
    }
}
