//! HTML in a body is read as a snapshot of it is.

use serde_json::json;

use super::build::*;

/// As a template prints it, with line breaks around each text.
fn indented(content: &str) -> String {
    format!("\n{0}{content}\n{0}", " ".repeat(120))
}

#[test]
fn a_column_head_names_its_cells_in_html_and_in_a_snapshot() {
    let (heads, values) = (["diagnosis", "date_of_birth", "ward"], ["itchy elbow", "1984-03-17", "North 12"]);
    let html_head = |name: &str| format!("<th data-column={name}>{}<a href=#>{name}</a></th>", indented(""));
    let html_cells = values.map(|value| format!("<td>{}", indented(value)));
    let html = format!("<table><thead><tr>{}<tbody><tr>{}</table>", heads.map(html_head).concat(), html_cells.concat());

    let head = |(name, id): (&&str, u32)| {
        let link = element(id + 2, "a", json!({}), &[text(id + 3, name)]);
        element(id, "th", json!({"data-column": name}), &[text(id + 1, &indented("")), link])
    };
    let cell = |(value, id): (&&str, u32)| element(id, "td", json!({}), &[text(id + 1, &indented(value))]);
    let rows = [
        element(4, "tr", json!({}), &heads.iter().zip((10..).step_by(10)).map(head).collect::<Vec<_>>()),
        element(5, "tr", json!({}), &values.iter().zip((50..).step_by(10)).map(cell).collect::<Vec<_>>()),
    ];
    for event in [response(&html), log(format!("rendered {html}")), snapshot(&[element(3, "table", json!({}), &rows)])]
    {
        assert_parts(&sanitize(recording(&[event])), &values[..2], &[heads[0], heads[1], values[2]]);
    }
}

#[test]
fn the_end_of_a_row_does_not_name_the_start_of_the_next() {
    let html = "<table><tr><th>Parcel<th>Phone<tr><td>4410 2290 17<td>0161 4960 118</table>";
    assert_parts(&sanitize(recording(&[response(html)])), &["0161 4960 118"], &["4410 2290 17"]);
}

#[test]
fn a_yearly_reference_stays_among_codes() {
    let html = "<div><h2>Your backup codes</h2><p>K7QM-2XR9-4TPD</p><p>INV-2025-004213</p></div>";
    assert_parts(&sanitize(recording(&[response(html)])), &["K7QM-2XR9-4TPD"], &["INV-2025-004213"]);
}

#[test]
fn labels_fields_and_split_texts_count_in_html() {
    assert_logged(&[
        (
            "<label for=f>Passport number</label><input id=f value='C99X97544'>",
            "<label for=f>Passport number</label><input id=f value='[government-id#1]'>",
        ),
        (
            "<label>Diagnosis<textarea>itchy <b> elbow</textarea></label>",
            "<label>Diagnosis<textarea>[medical#1]</textarea></label>",
        ),
        ("<p>ines<b>@post.example</b></p>", "<p>[email#1]<b>[email#1]</b></p>"),
        ("<p>Ren&eacute;e M&uuml;ller wrote</p>", "<p>[name#1] wrote</p>"),
        (
            r#"<script type="application/json">{"surname":"Defgh"}</script>"#,
            r#"<script type="application/json">{"surname":"[name#1]"}</script>"#,
        ),
        (
            r#"<div data-user="{&quot;surname&quot;:&quot;Defgh&quot;}">"#,
            r#"<div data-user="{&quot;surname&quot;:&quot;[name#1]&quot;}">"#,
        ),
    ]);
}

#[test]
fn no_part_of_broken_markup_goes_unread() {
    let places = [
        "<p><!-- {} -->",
        "<p><{}>",
        "<p {}>",
        "<p title={}",
        "<p></p {}>",
        "<p a='{}",
        "<?xml {}",
        "<p><![CDATA[{}]]>",
        "<style>a{content:'{}'}",
        "<script>{}",
    ];
    for place in places {
        assert_eq!(logged(&place.replace("{}", "ines@post.example")), place.replace("{}", "[email#1]"));
    }
}

#[test]
fn what_only_stands_in_angle_brackets_is_read_as_text() {
    assert_logged(&[
        ("<Customer Thandiwe Mokoena, card 4242 4242 4242 4242>", "<Customer [name#1], card [card#1]>"),
        ("<Response password: Tulip88pass>", "<Response password: [password#1]>"),
        ("<b>bad key</b> <ghp_9fK2mQx7Lp4ZtR8vWb3N9fK2mQx7Lp4ZtR8v>", "<b>bad key</b> <[token#1]>"),
    ]);
}

#[test]
fn an_early_date_in_a_persons_row_is_their_birth() {
    assert_logged(&[
        ("<tr><td>Thandiwe Mokoena<td>3 May 1949<td>3 May 2026", "<tr><td>[name#1]<td>[birth-date#1]<td>3 May 2026"),
        ("<tr><td>First release<td>3 May 1999", "<tr><td>First release<td>3 May 1999"),
    ]);
}
