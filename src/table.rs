//! Enums whose variants each have a name, a label or the like.

/// An enum with `ALL`, from a table that has one row for each variant.
macro_rules! table {
    (
        $(#[$meta:meta])*
        $name:ident: $row:ty { $($(#[$about:meta])* $variant:ident => $value:expr,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $(#[$meta])*
        pub enum $name { $($(#[$about])* $variant),* }

        impl $name {
            pub const ALL: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            fn row(self) -> $row {
                match self { $(Self::$variant => $value),* }
            }
        }
    };
}
