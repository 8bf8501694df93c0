//! What looks sensitive, and is needed to read a recording.

use serde_json::json;

use super::build::*;

#[test]
fn minified_script_stays_but_for_the_secrets_in_its_strings() {
    assert_kept(&[
        "function U(m,z){this.password=m[4]||z;this.host=m[5];this.port=m[6]}",
        r#"function W(k,v,x){document.cookie=k+"="+v+x};var T={SentCookies:"Sent Cookies"};"#,
        r#"var r=[{token:"string.quoted",regex:a},{token:"keyword"}],i={password:1,hidden:1};return r"#,
    ]);
    let config = |key: &str, password: &str| {
        format!(r#"(function(){{var c={{apiKey:"{key}",password:"{password}"}};return c}})()"#)
    };
    assert_eq!(logged(&config("kq81Zr0vYh3m", "plumotter")), config("[token#1]", "[password#1]"));
}

#[test]
fn message_ids_column_names_and_translations_stay() {
    assert_kept(&[
        "Message-ID: <a1@mail.shop.test>",
        "References: <20261201204356.7f3a91bc@mail.shop.test>",
        r#"{"messageId":"a1b2@mail.shop.test"}"#,
        r#"{"facets":{"diagnosis":{"name":"diagnosis"}}}"#,
        r#"{"credentialSecret":"Credentials encryption key","privateKey":"Add an SSH key"}"#,
        r#"<meta name="twitter:card" content="summary_large_image">"#,
    ]);
}

#[test]
fn a_hidden_value_stays_in_names_and_styles_and_goes_from_addresses() {
    let value = "template--20417385529046__k7m2Qd";
    let sheet = format!(".s-{value}{{padding:36px;background:url(/a/{value}.png)}}");
    let page = [
        element(3, "style", json!({}), &[text(4, &sheet)]),
        element(
            5,
            "div",
            json!({"class": format!("s-{value}")}),
            &[element(6, "input", json!({"type": "hidden", "name": "st", "value": value}), &[])],
        ),
    ];
    let kept = [&format!(".s-{value}{{padding"), &format!(r#""class":"s-{value}""#)];
    assert_parts(
        &sanitize(recording(&[snapshot(&page)])),
        &["/a/template", r#""value":"template"#],
        &kept.map(String::as_str),
    );
}

#[test]
fn a_hash_in_a_hidden_field_does_not_echo() {
    let hash = "3f9a1c77be204d5e8a61c0de44b7f9e2a1b2c3d4";
    let field = element(3, "input", json!({"type": "hidden", "name": "last_commit", "value": hash}), &[]);
    assert_parts(
        &sanitize(recording(&[snapshot(&[field]), log(format!("/tree/{hash}"))])),
        &[],
        &[&format!("/tree/{hash}")],
    );
}

#[test]
fn what_is_called_just_name_stays_if_it_is_that_of_a_thing() {
    let is_kept = |name: &str| {
        let page = snapshot(&[element(
            5,
            "label",
            json!({}),
            &[text(6, "Name"), element(9, "input", json!({"name": "name"}), &[])],
        )]);
        let keystrokes =
            (1..=name.len()).flat_map(|end| [typed(9, &name[..end]), input_activity("name", &name[..end])]);
        let in_json = log(json!({"name": name, "email": "a@post.example"}));
        let events: Vec<_> = [page, in_json].into_iter().chain(keystrokes).collect();
        match text_of(&sanitize(recording(&events))).matches(&format!("\"{name}\"")).count() {
            0 => false,
            count => count == 3 || panic!("{name} stands {count} times"),
        }
    };
    assert_eq!(["billing-service", "Upload artifacts", "Watering Can"].map(is_kept), [true; 3]);
    assert_eq!(["Qwerzt Uiopas", "thandiwe", "Mark Page"].map(is_kept), [false; 3]);
}
