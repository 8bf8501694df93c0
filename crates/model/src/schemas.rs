//! JSON Schemas of the types that serde does not derive.

use crate::{Json, Origin, Period, Tags, Text, Timestamp};

/// Gives a type a schema that is written out wherever it is used.
#[macro_export]
macro_rules! inline_schema {
    ($name:ty, $schema:tt) => {
        impl $crate::schemars::JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut $crate::schemars::SchemaGenerator) -> $crate::schemars::Schema {
                $crate::schemars::json_schema!($schema)
            }
        }
    };
}

inline_schema!(Json, {});
inline_schema!(Text, {"type": "string"});
inline_schema!(Origin, {"type": "string", "format": "uri"});
inline_schema!(Timestamp, {"type": "string", "format": "date-time"});
inline_schema!(Tags, {"type": "object", "additionalProperties": {"type": "string"}});
inline_schema!(Period, {"type": "string", "pattern": "^(forever|0|[0-9]+(s|min|h|d|w|y))$"});
