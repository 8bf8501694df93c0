use serde_json::json;

use super::*;

fn list_of(fill: impl FnOnce(&mut WordList)) -> String {
    let mut list = WordList::default();
    fill(&mut list);
    list.finish().unwrap()
}

fn snapshot(texts: &[&str]) -> String {
    let nodes: Vec<_> = texts.iter().map(|text| json!({"type": 3, "textContent": text})).collect();
    let node = json!({"type": 2, "attributes": {"value": "unshown"}, "childNodes": nodes});
    list_of(|list| list.add_page(&json!({"type": 2, "data": {"node": node}}).to_string()))
}

fn change(text: &str) -> String {
    list_of(|list| list.add_page(&json!({"type": 3, "data": {"texts": [{"id": 4, "value": text}]}}).to_string()))
}

#[test]
fn every_part_of_a_page_passes_however_its_nodes_split_it() {
    let page: Vec<_> = "Die Straße 12, ΟΔΟΣΑ İzmir: 支払いは拒否 donaudampfschifffahrtsgesellschaft".chars().collect();
    let text = |part: &[char]| String::from_iter(part);
    for length in [1, 2, 3, 7, 20] {
        let nodes: Vec<_> = page.chunks(length).map(text).collect();
        let early: Vec<_> = nodes.iter().step_by(2).map(String::as_str).collect();
        let lists: Vec<_> = nodes.iter().skip(1).step_by(2).map(|it| change(it)).chain([snapshot(&early)]).collect();
        for wanted in [1, 4, 9, 40].into_iter().flat_map(|length| page.windows(length)).map(text) {
            assert!(may_have(&lists, &wanted) && may_have(&lists, &wanted.to_lowercase()), "{length}: {wanted}");
        }
    }
}

#[test]
fn a_text_with_a_word_that_cannot_be_there_fails() {
    let lists = [snapshot(&["Your card was de", "clined.", "pay\u{1}ment", "in voice"])];
    for (wanted, passes) in [
        ("card declined", true),
        ("CARD, YOUR", true),
        ("payment", true),
        ("4242", true),
        ("card accepted", false),
        ("invoice", false),
        ("cardwas", false),
        ("unshown", false),
    ] {
        assert_eq!(may_have(&lists, wanted), passes, "{wanted}");
    }
}

#[test]
fn a_response_counts_as_it_reads_and_its_words_do_not_join() {
    let lists = [list_of(|list| list.add_response(r#"{"url":"/other","responseBody":"\u0053old\nout"}"#))];
    assert_eq!(["sold out", "soldout", "other"].map(|wanted| may_have(&lists, wanted)), [true, false, false]);
}

#[test]
fn too_many_words_give_no_list() {
    let mut list = WordList::default();
    (0..2100).for_each(|length| list.add_text(&"a".repeat(length)));
    assert_eq!(list.finish(), None);
}
