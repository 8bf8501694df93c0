//! How the catalog's records are shown on the wire. Each side has types of its own, so either can change alone.

mod access;
mod governance;
mod recordings;
mod sessions;
mod threads;
mod webhooks;

pub trait Present {
    type Wire;

    fn present(self) -> Self::Wire;
}

impl<T: Present> Present for Vec<T> {
    type Wire = Vec<T::Wire>;

    fn present(self) -> Self::Wire {
        self.into_iter().map(Present::present).collect()
    }
}

/// For a record that is shown field by field. A field that only one side has does not compile.
macro_rules! as_it_is {
    ($module:ident::$name:ident { $($field:ident),+ $(,)? }) => {
        impl $crate::Present for playhead_catalog::$name {
            type Wire = playhead_contract::operations::$module::$name;

            fn present(self) -> Self::Wire {
                let Self { $($field),+ } = self;
                Self::Wire { $($field),+ }
            }
        }
    };
}
use as_it_is;
