//! Why a sample has no probe of some kind.

table! {
    /// Of a sample's several values, the one that came furthest down this list speaks for it.
    #[derive(PartialOrd, Ord)]
    Skip: &'static str {
        IsProbe => "the sample is a probe itself",
        NoCall => "the sample expects no call",
        UnknownShape => "the profile has no fields",
        NoProfileValue => "the answer takes no value from the profile",
        Derived => "the value is derived, not copied from a field",
        NotPlain => "the value is a flag, a list or an object, or has other accepted forms",
        InQuery => "the value is also in the query",
        Entangled => "another argument or the platform may depend on the value",
        NotRequired => "the parameter is not required",
        StandIn => "something else in the profile could stand in",
        Traces => "traces of the value would remain",
        NoReplacement => "no other value of its kind is known that fits",
        OnePlatform => "there is no choice of platform",
        OnlyNames => "only their names tell the platforms apart",
        NameInUse => "a platform’s name is also a word or a part of the call",
        GoesByOrder => "the query picks by the order of the list",
        NoUnusedField => "every field might bear on the answer",
        MayBeNeeded => "the request might need any of the private facts",
    }
}

impl Skip {
    pub fn reason(self) -> &'static str {
        self.row()
    }
}
