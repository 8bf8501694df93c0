//! One of DataFusion's functions, unchanged for the planner, whose calls go through code of ours.

use std::{fmt::Debug, hash::Hash, sync::Arc};

use arrow::datatypes::{DataType, FieldRef};
use datafusion::{
    error::Result,
    execution::{FunctionRegistry, SessionState},
    logical_expr::{
        ColumnarValue, Documentation, ReturnFieldArgs, ScalarFunctionArgs, ScalarUDF, ScalarUDFImpl, Signature,
        sort_properties::{ExprProperties, SortProperties},
    },
};

pub(super) trait Wrapper: Debug + Eq + Hash + Send + Sync + 'static {
    fn call(&self, inner: &ScalarUDF, call: ScalarFunctionArgs) -> Result<ColumnarValue>;
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Wrapped<W> {
    inner: Arc<ScalarUDF>,
    wrapper: W,
}

pub(super) fn wrap(state: &mut SessionState, name: &str, wrapper: impl Wrapper) -> Result<()> {
    let wrapped = Wrapped { inner: state.udf(name)?, wrapper };
    state.register_udf(Arc::new(wrapped.into())).map(drop)
}

impl<W: Wrapper> ScalarUDFImpl for Wrapped<W> {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn aliases(&self) -> &[String] {
        self.inner.aliases()
    }

    fn signature(&self) -> &Signature {
        self.inner.signature()
    }

    fn coerce_types(&self, types: &[DataType]) -> Result<Vec<DataType>> {
        self.inner.coerce_types(types)
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        self.inner.return_type(types)
    }

    fn return_field_from_args(&self, arguments: ReturnFieldArgs<'_>) -> Result<FieldRef> {
        self.inner.return_field_from_args(arguments)
    }

    fn output_ordering(&self, input: &[ExprProperties]) -> Result<SortProperties> {
        self.inner.output_ordering(input)
    }

    fn documentation(&self) -> Option<&Documentation> {
        self.inner.documentation()
    }

    fn invoke_with_args(&self, call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        self.wrapper.call(&self.inner, call)
    }
}
