//! Prints an answer that came whole.

use playhead_contract::operations::sql::Answer;
use playhead_model::json::{Kind, Tape, Value};

use crate::output;

pub(super) fn print(answer: &Answer, as_json: bool) -> Result<(), output::Error> {
    let mut tape = Tape::default();
    let rows = answer.rows.read(&mut tape).items();
    if as_json {
        let lines: Vec<_> = rows.map(Value::source).collect();
        return if lines.is_empty() { Ok(()) } else { output::line(&lines.join("\n")) };
    }
    let header: Vec<_> = answer.columns.iter().map(|column| column.name.as_str()).collect();
    if header == ["plan_type", "plan"] {
        // A plan is drawn over many lines, which a cell would cut.
        let plans = rows.flat_map(Value::entries).map(|(_, value)| cell(value));
        return plans
            .flat_map(|text| text.lines().map(output::printable).collect::<Vec<_>>())
            .try_for_each(|it| output::line(&it));
    }
    output::table(&header, rows.map(|row| row.entries().map(|(_, value)| cell(value)).collect()))
}

fn cell(value: Value<'_>) -> String {
    match value.kind() {
        Kind::Null => "NULL".into(),
        _ => value.as_str().map_or_else(|| value.source().into(), String::from),
    }
}
