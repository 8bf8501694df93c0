//! Why something was removed.

macro_rules! rules {
    (optional { $($optional:ident = $optional_name:literal,)+ } fixed { $($(#[$doc:meta])* $fixed:ident = $fixed_name:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Rule {
            $($optional,)+
            $($(#[$doc])* $fixed,)+
            /// By its place among the policy's own rules.
            Custom(u8),
        }

        impl Rule {
            /// Those that a policy can turn off.
            pub(crate) const OPTIONAL: &[Self] = &[$(Self::$optional),+];
            pub(crate) const FIXED: &[Self] = &[$(Self::$fixed),+];

            pub(crate) fn built_in_name(self) -> Option<&'static str> {
                match self {
                    $(Self::$optional => Some($optional_name),)+
                    $(Self::$fixed => Some($fixed_name),)+
                    Self::Custom(_) => None,
                }
            }
        }
    };
}

rules! {
    optional {
        Password = "password",
        Token = "token",
        Cookie = "cookie",
        PrivateKey = "private-key",
        OneTimeCode = "one-time-code",
        HiddenField = "hidden-field",
        Card = "card",
        CardDetail = "card-detail",
        Iban = "iban",
        Email = "email",
        Phone = "phone",
        GovernmentId = "government-id",
        Name = "name",
        Address = "address",
        BirthDate = "birth-date",
        Financial = "financial",
        Medical = "medical",
        QrCode = "qr-code",
        Echo = "echo",
    }
    fixed {
        MaskText = "mask-text",
        MaskInputs = "mask-inputs",
        NetworkBodies = "network-bodies",
        /// Typed into a field that the recording never describes.
        UnknownField = "unknown-field",
        /// Encoded in more layers than are opened.
        TooDeep = "too-deep",
        /// A binary frame, or a picture that is too large to search.
        Unreadable = "unreadable",
        /// Outside the segments of an edited video.
        VideoEdit = "video-edit",
        Selector = "selector",
        /// A canvas, or an image that is not the same for every visitor.
        Picture = "picture",
    }
}

impl Rule {
    /// Whether a record that has such a field is about a person.
    pub(crate) fn is_of_a_person(self) -> bool {
        matches!(self, Self::Email | Self::Phone | Self::BirthDate | Self::GovernmentId | Self::Card)
    }

    /// Whether it finds words, whose beginnings can be other words: "Ben" and "Benutzer".
    pub(crate) fn is_in_words(self) -> bool {
        matches!(self, Self::Name | Self::Medical | Self::Address | Self::BirthDate)
    }

    /// Whether the value grants access, as opposed to describing a person.
    pub(crate) fn is_credential(self) -> bool {
        matches!(self, Self::Password | Self::Token | Self::Cookie | Self::PrivateKey | Self::HiddenField)
    }
}
