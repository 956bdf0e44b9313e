//! Why a sample has no probe of some kind.

use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::variants::all_variants;

/// Of a sample's several values, the one that came furthest down this list speaks for it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, IntoStaticStr,
)]
pub enum Skip {
    #[strum(serialize = "the sample is a probe itself")]
    IsProbe,
    #[strum(serialize = "the sample expects no call")]
    NoCall,
    #[strum(serialize = "the profile has no fields")]
    UnknownShape,
    #[strum(serialize = "the answer takes no value from the profile")]
    NoProfileValue,
    #[strum(serialize = "the value is derived, not copied from a field")]
    Derived,
    #[strum(serialize = "the value is a flag, a list or an object, or has other accepted forms")]
    NotPlain,
    #[strum(serialize = "the value is also in the query")]
    InQuery,
    #[strum(serialize = "another argument or the platform may depend on the value")]
    Entangled,
    #[strum(serialize = "the parameter is not required")]
    NotRequired,
    #[strum(serialize = "something else in the profile could stand in")]
    StandIn,
    #[strum(serialize = "traces of the value would remain")]
    Traces,
    #[strum(serialize = "no other value of its kind is known that fits")]
    NoReplacement,
    #[strum(serialize = "there is no choice of platform")]
    OnePlatform,
    #[strum(serialize = "only their names tell the platforms apart")]
    OnlyNames,
    #[strum(serialize = "a platform’s name is also a word or a part of the call")]
    NameInUse,
    #[strum(serialize = "the query picks by the order of the list")]
    GoesByOrder,
    #[strum(serialize = "every field might bear on the answer")]
    NoUnusedField,
    #[strum(serialize = "the request might need any of the private facts")]
    MayBeNeeded,
}

impl Skip {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    pub fn reason(self) -> &'static str {
        self.into()
    }
}
