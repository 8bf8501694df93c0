//! The functions that Playhead adds to DataFusion's.

use std::sync::Arc;

use arrow::{
    array::{AsArray, Int8Array, StringViewArray},
    datatypes::DataType,
};
use datafusion::{
    error::Result,
    execution::{FunctionRegistry, SessionState},
    logical_expr::{ColumnarValue, ScalarUDF, Volatility, create_udf},
};
use playhead_insights::facts;
use playhead_model::json::Tape;

use super::{date_trunc::WithoutZone, wrapped::wrap};

pub(super) fn register(state: &mut SessionState) -> Result<()> {
    datafusion_functions_json::register_all(state)?;
    state.register_udf(on_text("page_text", facts::page_text))?;
    state.register_udf(on_text("url_template", |url, _| facts::url_template(url)))?;
    state.register_udf(page_sight())?;
    wrap(state, "date_trunc", WithoutZone)
}

fn on_text(name: &str, function: fn(&str, &mut Tape) -> Option<String>) -> Arc<ScalarUDF> {
    let on_each = move |arguments: &[ColumnarValue]| {
        let texts = ColumnarValue::values_to_arrays(arguments)?;
        let mut tape = Tape::default();
        let results: StringViewArray =
            texts[0].as_string_view().iter().map(|text| function(text?, &mut tape)).collect();
        Ok(ColumnarValue::Array(Arc::new(results)))
    };
    create_udf(name, vec![DataType::Utf8View], DataType::Utf8View, Volatility::Immutable, Arc::new(on_each)).into()
}

/// For search: what a replay event tells of a text, as the number of a [`facts::Sighted`].
fn page_sight() -> Arc<ScalarUDF> {
    let on_each = |arguments: &[ColumnarValue]| {
        let columns = ColumnarValue::values_to_arrays(arguments)?;
        let mut tape = Tape::default();
        let pairs = columns[0].as_string_view().iter().zip(columns[1].as_string_view());
        let results: Int8Array = pairs.map(|(data, text)| Some(facts::sight(data?, text?, &mut tape) as i8)).collect();
        Ok(ColumnarValue::Array(Arc::new(results)))
    };
    create_udf("page_sight", vec![DataType::Utf8View; 2], DataType::Int8, Volatility::Immutable, Arc::new(on_each))
        .into()
}
