use serde_json::{Value, json};
use sourcemap::SourceMapBuilder;

use super::*;

const CART: &str = r#"const greeting = "😀😀"; function inline() { FIRST } SECOND;
export class Cart {
  total(): number {
    return this.items.map((item) => THIRD);
  }
}
const View = () => <b onClick={function () { FOURTH }} />;
export default { "save": async () => FIFTH };
"#;

/// Its script has one mapping for each of these words, ten columns apart.
fn map_of(words: &[&str]) -> Vec<u8> {
    let mut builder = SourceMapBuilder::new(None);
    let source = builder.add_source("webpack://shop/./src/cart.tsx?1a2b");
    builder.set_source_contents(source, Some(CART));
    for (word, number) in words.iter().zip(0..) {
        let (text, line) = CART.lines().zip(0..).find(|(text, _)| text.contains(word)).unwrap();
        let column = text[..text.find(word).unwrap()].encode_utf16().count() as u32;
        builder.add_raw(0, 10 * number, line, column, Some(source), None, false);
    }
    let mut map = Vec::new();
    builder.into_sourcemap().to_writer(&mut map).unwrap();
    map
}

#[test]
fn each_place_has_its_line_and_the_named_function_around_it() {
    let Compiled { symbols, sources, .. } =
        compile(map_of(&["FIRST", "SECOND", "THIRD", "FOURTH", "FIFTH"]).into()).unwrap();
    let found = [5, 15, 25, 35, 45].map(|column| {
        let Place(_, line, function) = symbols.place_of(0, column).unwrap();
        (line, function.map(|number| &*symbols.functions[number as usize]))
    });
    assert_eq!(found, [(0, Some("inline")), (0, None), (3, Some("Cart.total")), (6, Some("View")), (7, Some("save"))]);
    assert_eq!(symbols.files, [SourceFile { name: "src/cart.tsx".into(), is_library: false }]);
    assert_eq!((symbols.place_of(1, 0), sources), (None, vec![Some(CART.into())]));
}

#[test]
fn a_map_is_read_as_tools_save_it() {
    let plain = String::from_utf8(map_of(&["FIRST"])).unwrap();
    let in_sections = json!({"version": 3, "sections": [{"offset": {"line": 0, "column": 0}, "map": plain.parse::<Value>().unwrap()}]});
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wanted = compile(plain.clone().into()).unwrap().symbols;
    for saved in [
        format!("\u{feff}{plain}\r\n").into_bytes(),
        format!(")]}}'\n{plain}").into(),
        in_sections.to_string().into(),
        utf16,
    ] {
        assert_eq!(compile(saved.into()).unwrap().symbols, wanted);
    }
}

#[test]
fn a_bad_map_is_refused_with_its_cause_and_without_its_content() {
    for (map, cause) in [
        (r#"{"version":3,"mappings":"AAAA","sources":["hunter2"#, "cut off"),
        ("<!doctype html>hunter2", "not JSON"),
        (r#"{"name":"hunter2"}"#, "no `mappings`"),
        (r#"{"version":2,"mappings":""}"#, "`version` 3"),
        (r#"{"version":3,"mappings":"AAAA","sources":"hunter2"}"#, "wrong type"),
        (r#"{"version":3,"mappings":"ACAA","sources":["hunter2"]}"#, "`sources` lacks"),
        (r#"{"version":3,"mappings":"AA","sources":["hunter2"]}"#, "damaged"),
    ] {
        let message = compile(map.into()).err().unwrap().to_string();
        assert!(message.contains(cause) && !message.contains("hunter2"), "{map}: {message}");
    }
    assert!(memory_for(&vec![b','; MOST_PARTS + 1]).unwrap_err().to_string().contains("split the bundle"));
}

#[test]
fn a_small_map_that_would_cost_much_is_refused() {
    let map = |root: usize, sources: Vec<String>| json!({"version": 3, "mappings": "", "sourceRoot": "r".repeat(root), "sources": sources});
    let sections = |map: Value| json!({"version": 3, "sections": [{"offset": {"line": 0, "column": 0}, "map": map}]});
    for (map, cause) in [
        (map(MIB, vec![String::new(); 5]), "`sourceRoot`"),
        (sections(map(4000, vec![String::new(); 2000])), "`sourceRoot`"),
        (map(0, vec![String::new(); MOST_SOURCES + 1]), "sources; split"),
        (sections(map(0, vec!["a".repeat(5000)])), "a name of over"),
        (sections(sections(map(0, Vec::new()))), "within a section"),
    ] {
        let message = compile(map.to_string().into()).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
