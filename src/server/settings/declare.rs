//! Declares each setting once, and reads it from a flag, a variable or the TOML file, in that order of precedence.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;

use super::{LogFormat, Role};
use crate::input;

/// Makes `Options`, which is what was given, and `Settings`, in which one without a default is an `Option`.
macro_rules! settings {
    ($($(#[$attribute:meta])+ $name:ident: $type:ty $(= $default:expr)?;)+) => {
        #[derive(clap::Args, Default, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Options {
            /// A TOML file with any of these settings, such as `kafka_brokers = "..."`
            #[arg(long, env = "PLAYHEAD_CONFIG", value_name = "FILE")]
            #[serde(skip)]
            config: Option<PathBuf>,
            $($(#[$attribute])+ $name: Option<$type>,)+
        }

        pub struct Settings {
            $(pub(crate) $name: declare::settings!(@resolved $type $(, $default)?),)+
        }

        impl Options {
            pub fn resolve(self) -> Result<Settings> {
                let file: Self = self.config.as_deref().map(declare::read_toml).transpose()?.unwrap_or_default();
                let settings = Settings { $($name: declare::first(self.$name, file.$name)$(.unwrap_or($default))?,)+ };
                settings.check().map(|()| settings)
            }
        }
    };
    (@resolved $type:ty) => { Option<$type> };
    (@resolved $type:ty, $default:expr) => { $type };
}
pub(super) use settings;

pub(super) trait Value: Sized {
    fn unless_blank(self) -> Option<Self> {
        Some(self)
    }
}

impl Value for String {
    /// Deployment tools often set a variable to nothing in place of leaving it out.
    fn unless_blank(self) -> Option<Self> {
        Some(self.trim().to_owned()).filter(|text| !text.is_empty())
    }
}

impl Value for LogFormat {}
impl Value for PathBuf {}
impl Value for Vec<Role> {}
impl Value for Vec<String> {}
impl Value for u16 {}
impl Value for u32 {}
impl Value for usize {}

pub(super) fn first<T: Value>(given: Option<T>, in_file: Option<T>) -> Option<T> {
    [given, in_file].into_iter().flatten().find_map(T::unless_blank)
}

/// TOML's own messages quote the line, which may hold a password.
pub(super) fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let source = input::text(path)?;
    let table: toml::Table = toml::from_str(&source).map_err(|error: toml::de::Error| {
        let before = source.bytes().take(error.span().unwrap_or_default().start);
        anyhow!("{}, line {}: {}", path.display(), before.filter(|byte| *byte == b'\n').count() + 1, error.message())
    })?;
    let table: toml::Table = table.into_iter().map(|(key, value)| (key.replace('-', "_"), value)).collect();
    let options =
        table.try_into().map_err(|error: toml::de::Error| anyhow!(error.to_string().trim().replace('\n', " ")));
    options.with_context(|| path.display().to_string())
}
