//! The first two layers, and echoes.

use playhead_model::{RedactionCount, ThreadContent, json::parse};
use serde_json::json;

use super::build::*;
use crate::Engine;

#[test]
fn only_the_span_of_a_secret_goes() {
    let cases = [
        ("mail shop.keeper+shop@post.example, please", "mail [email#1], please"),
        ("paid with 4242 4242 4242 4242.", "paid with [card#1]."),
        ("amex 3782-822463-10005", "amex [card#1]"),
        ("to DE89 3704 0044 0532 0130 00 today", "to [iban#1] today"),
        ("call +44 20 7946 0958 now", "call [phone#1] now"),
        ("call (415) 555-0132", "call [phone#1]"),
        ("id 536-22-1847 on file", "id [government-id#1] on file"),
        ("sent Bearer u7Gd02LpQx9w to it", "sent Bearer [token#1] to it"),
        ("key sk_live_4eC39HqLyjWDarjt", "key [token#1]"),
        ("ghp_16C7e42F292c6912E7710c838347Ae178B4a leaked", "[token#1] leaked"),
        ("got eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI0NDcxIn0.c2lnbmF0dXJl!", "got [token#1]!"),
        ("password=plum-Otter-8841&remember=1", "password=[password#1]&remember=1"),
        ("login failed, password: plum-Otter-8841", "login failed, password: [password#1]"),
        ("the password is plum-Otter-8841.", "the password is [password#1]."),
        ("retry with access_token=kq81Zr0vYh3m now", "retry with access_token=[token#1] now"),
        (
            "https://a.test/cb?page=2#access_token=kq81Zr0vYh3m&x=1",
            "https://a.test/cb?page=2#access_token=[token%231]&x=1",
        ),
        ("see postgres://app:plum-Otter-8841@db.test/shop", "see postgres://[password%231]@db.test/shop"),
        ("at f (https://a.test/a.js?token=kq81Zr0vYh3m:8:146)", "at f (https://a.test/a.js?token=[token%231]:8:146)"),
        (
            "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----",
            "-----BEGIN PRIVATE KEY-----\n[private-key#1]\n-----END PRIVATE KEY-----",
        ),
        ("Server=db;Password=plum-Otter-8841;Encrypt=true", "Server=db;Password=[password#1];Encrypt=true"),
        ("curl -u ci:plum-Otter-8841 --token 'kq81Zr0vYh3m' -v", "curl -u ci:[password#1] --token '[token#1]' -v"),
        (r#"{"factor":"sms","code":"730519"}"#, r#"{"factor":"sms","code":"[one-time-code#1]"}"#),
        (r#"{"key":"lk_n2hZMVfhLyYByLUuLzGE0fJkH2Khp7cD"}"#, r#"{"key":"[token#1]"}"#),
        (
            r#"{"manager":{"name":"Abc Defgh"},"owner":{"name":"web team"}}"#,
            r#"{"manager":{"name":"[name#1]"},"owner":{"name":"web team"}}"#,
        ),
        (
            r#"{"cookies":[{"value":"ab","sameSite":"Lax"}]}"#,
            r#"{"cookies":[{"value":"[cookie#1]","sameSite":"Lax"}]}"#,
        ),
        (
            r#"{"secret":"LMKHUM36KODIENS4","show":"LMKH UM36 KODI ENS4"}"#,
            r#"{"secret":"[token#1]","show":"[token#1]"}"#,
        ),
        ("/accounts/reset/NDQ3MQ/c8n2fw-9a00b92df90b6823/", "/accounts/reset/NDQ3MQ/[token%231]/"),
        ("SMTP_PASS=\"plum otter\"\nMAILER_KEY=5ef3ffb356c80c8e", "SMTP_PASS=\"[password#1]\"\nMAILER_KEY=[token#1]"),
        (
            "<dt>Date of birth</dt> <dd><b>Aug. 23, 1976</b></dd>",
            "<dt>Date of birth</dt> <dd><b>[birth-date#1]</b></dd>",
        ),
        ("Name;Phone;Plan\r\n\"Abc; Defgh\";7735550185;Gold\r\n", "Name;Phone;Plan\r\n\"[name#1]\";[phone#1];Gold\r\n"),
        (r#"{"billingDetails":{"name":"ABC"}}"#, r#"{"billingDetails":{"name":"[name#1]"}}"#),
        ("<tr><th>Surname<td>Defgh<td>Gold<tr>", "<tr><th>Surname<td>[name#1]<td>Gold<tr>"),
        (r#"{"Name":"DB_PASSWORD","Value":"plainword"}"#, r#"{"Name":"DB_PASSWORD","Value":"[password#1]"}"#),
        (r#"{"kty":"EC","x":"public","d":"private"}"#, r#"{"kty":"EC","x":"public","d":"[private-key#1]"}"#),
        (
            r#"{"columns":["id","surname"],"rows":[[1,"Defgh"]]}"#,
            r#"{"columns":["id","surname"],"rows":[[1,"[name#1]"]]}"#,
        ),
        (r#"["token=%s user=%s","kq81Zr0v","u4471"]"#, r#"["token=%s user=%s","[token#1]","u4471"]"#),
        ("%cAPI key:%c kq81Zr0vYh3m", "%cAPI key:%c [token#1]"),
        ("graphql-ws, Bearer, kq81Zr0vYh3m", "graphql-ws, Bearer, [token#1]"),
        ("password: >-\n  plum-Otter-8841\nnext: 1", "password: >-\n  [password#1]\nnext: 1"),
        ("Array ( [password] => plum-Otter-8841 )", "Array ( [password] => [password#1] )"),
        ("call (415)\u{a0}555-0132", "call [phone#1]"),
        ("/bot7123456789:AAHkq81Zr0vYh3mkq81Zr0v/getMe", "/bot7123456789:[token%231]/getMe"),
        (r#"<add key="password" value="plum otter"/>"#, r#"<add key="password" value="[password#1]"/>"#),
        (r#"<entry key="password">plum otter</entry>"#, r#"<entry key="password">[password#1]</entry>"#),
        (
            "<member><name>password</name> <value><string>plum otter</string></value></member>",
            "<member><name>password</name> <value><string>[password#1]</string></value></member>",
        ),
        (
            r#"<s:Attribute Name="password"><s:AttributeValue>plum otter</s:AttributeValue></s:Attribute>"#,
            r#"<s:Attribute Name="password"><s:AttributeValue>[password#1]</s:AttributeValue></s:Attribute>"#,
        ),
        (
            r#"<c><param name="password"/><value>kept</value><add key="theme" value="plum otter"/></c>"#,
            r#"<c><param name="password"/><value>kept</value><add key="theme" value="plum otter"/></c>"#,
        ),
        ("<a><password>plum-Otter-8841</password></a>", "<a><password>[password#1]</password></a>"),
        (
            "<input type=hidden name=state value=\"kq81Zr0vYh3m\">",
            "<input type=hidden name=state value=\"[hidden-field#1]\">",
        ),
    ];
    assert_logged(&cases);
}

#[test]
fn look_alikes_stay() {
    let kept = [
        "Forgot your password? Choose a new one",
        "Password: required",
        "/orders/confirm/3d1f0f6a-6c1d-4a55-9d47-0b0e7a528e11 /reset/9f86d081884c7d659a2feaa0.css /c/9f86d081884c7d659a2feaa0",
        "Name,Price\nWatering Can,24.00",
        r#"{"password":"Enter your password"}"#,
        "at https://a.test/help/passwords:4:584",
        "mutation Login($password: String!) { login(password: $password) }",
        "git clone git@code.example:ops/infra.git; docker run -u 1000:1000 --password $SECRET_1",
        "passwordSubmit=Continue+to+portal",
        r#"{"i18n":{"password":"Your secret"},"firstName":"First name","forgotPassword":"Reset it here"}"#,
        r#"{"full_name":"corp/dashboard","sort":{"key":"created_at_desc"},"error":{"code":"400100","message":"no"}}"#,
        "password: must have at least 8 characters",
        "Unexpected token: <",
        "Bearer authentication is required",
        "input[type=password]{letter-spacing:2px}.token:hover{color:red}:root{--secret:4px}",
        "const token = readToken(); password = e.target.value;",
        "at 1796119200123, order 4242424242424241",
        "42424242-4242-4242-8242-424242424242",
        "scale(0.4242424242424242)",
        "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "logo@2x.png, render@app.js:4:1, react@18.2.0",
        "2026-12-01 10:00:00, 192.168.100.200, v10.15.7",
        "class sk-fading-circle, npm_package_version",
        "https://a.test/help/password-reset?keyword=cans&author=desk&code=200",
    ];
    assert_kept(&kept);
}

#[test]
fn a_name_decides_in_any_convention() {
    for name in [
        "password",
        "csrfToken",
        "X-Api-Key",
        "session_id",
        "client_secret",
        "user[passwd]",
        "PRIVATE_KEY",
        "set-cookie",
        "credential",
    ] {
        assert_ne!(redacted(&[log(json!({name: "plainword"}))])[0]["args"][0][name], "plainword", "{name}");
    }
    for name in
        ["tokenCount", "passwordLength", "author", "keyword", "secretary", "tokenizer", "cookieConsent", "ipAddress"]
    {
        assert_eq!(redacted(&[log(json!({name: "word 12"}))])[0]["args"][0][name], "word 12", "{name}");
    }
}

#[test]
fn personal_fields_go_by_their_names() {
    let person = json!({
        "id": 4471, "name": "Abc Defgh", "dateOfBirth": "1984-03-09", "salary": 61_500, "diagnosis": "asthma",
        "address": {"line1": "9 Fen Lane", "country": "GB"}, "cvv": "737", "password": null, "hasToken": true,
    });
    let wanted = json!({
        "id": 4471, "name": "[name#1]", "dateOfBirth": "[birth-date#1]", "salary": "[financial#1]", "diagnosis": "[medical#1]",
        "address": {"line1": "[address#1]", "country": "GB"}, "cvv": "[card-detail#1]", "password": null, "hasToken": true,
    });
    assert_eq!(redacted(&[log(json!({"customer": person}))])[0]["args"][0]["customer"], wanted);
}

#[test]
fn headers_come_as_objects_lists_and_pairs() {
    let forms = [
        json!({"Authorization": "Token plainword", "Accept": "text/html"}),
        json!([{"name": "Authorization", "value": "Token plainword"}, {"name": "Accept", "value": "text/html"}]),
        json!([["Authorization", "Token plainword"], ["Accept", "text/html"]]),
    ];
    for headers in forms {
        assert_parts(
            &sanitize(recording(&[request("https://a.test/", headers, ())])),
            &["plainword"],
            &["Token [token#1]", "text/html"],
        );
    }
}

#[test]
fn cookies_keep_their_names_and_attributes() {
    let headers = json!({"Cookie": "sid=Xw4n8Rb1Tz6c; theme=dark", "Set-Cookie": "sid=Xw4n8Rb1Tz6c; Path=/; HttpOnly"});
    let wanted =
        json!({"Cookie": "sid=[cookie#1]; theme=[cookie#2]", "Set-Cookie": "sid=[cookie#1]; Path=/; HttpOnly"});
    assert_eq!(redacted(&[request("https://a.test/", headers, ())])[0]["requestHeaders"], wanted);
}

#[test]
fn an_echo_goes_wherever_it_is_even_before_its_source() {
    let mut sent = recording(&[
        log("saw plum Otter/8841"),
        log("https://a.test/plum%20Otter%2F8841/next"),
        log("blob eHBsdW0gT3R0ZXIvODg0Mf8A"),
        snapshot(&[element(3, "p", json!({}), &[text(4, "Hello plum Otter/8841")])]),
        log(json!({"password": "plum Otter/8841"})),
    ]);
    sent.outline.url = "https://shop.test/plum%20Otter%2F8841".into();
    sent.environment = playhead_model::Json::of(&json!({"note": "plum Otter/8841"}));
    assert_parts(&sanitize(sent), &["Otter", "T3R0ZXIv"], &["saw [password#1]", "Hello **** **********", "/next"]);
}

#[test]
fn what_a_cut_leaves_of_a_secret_goes() {
    let source = log(json!({"token": "kq81Zr0vYh3mX7", "to": "shop.keeper@post.example"}));
    let long = "word ".repeat(30);
    let cases = [
        ("no login for shop.keeper@po…t onsubmit".into(), "no login for [email#1]…t onsubmit".into()),
        ("sent a…Zr0vYh3mX7 to it".into(), "sent a…[token#1] to it".into()),
        ("using kq81Zr0v...".into(), "using [token#1]...".into()),
        (format!("{long}kq81Zr0vYh3"), format!("{long}[token#1]")),
        ("Loading… and kq8...".to_owned(), "Loading… and kq8...".to_owned()),
    ];
    for (sent, wanted) in cases {
        assert_eq!(redacted(&[log(sent), source.clone()])[0], log(wanted).1);
    }
}

#[test]
fn short_and_common_values_do_not_echo() {
    let events = [log(json!({"password": "admin", "pin": "1234"})), log("admin opened order 1234")];
    assert_eq!(redacted(&events)[1], events[1].1);
}

#[test]
fn a_value_keeps_its_number_and_the_report_counts_it() {
    let sanitized = sanitize(recording(&[
        log("a@post.example b@post.example"),
        request("https://a.test/", json!({}), "b@post.example"),
    ]));
    assert_parts(&sanitized, &[], &["\"[email#1] [email#2]\"", "\"requestBody\":\"[email#2]\""]);
    let count = |channel: &str, count| RedactionCount { rule: "email".into(), channel: channel.into(), count };
    assert_eq!(sanitized.report().counts, [count("console", 2), count("network", 1)]);
}

#[test]
fn the_spelling_around_a_secret_is_kept() {
    let mut sent = recording(&[log(0)]);
    let data = |middle| format!(r#"{{"n":1.10e400,"t":"\ud83d \u00e9\/ {middle} \u0000"}}"#);
    sent.events[0].data = playhead_model::Json::parse(data(r"ines\u0040post.example")).unwrap();
    assert_eq!(sanitize(sent).recording().events[0].data.as_str(), data("[email#1]"));
}

#[test]
fn thread_text_and_anchors_are_covered() {
    let content = |mail: &str, token: &str| -> ThreadContent {
        let context = json!({"url": format!("https://a.test/?token={token}"), "anchor": {"selector": format!("a[title='{mail}']")}});
        parse(json!({"body": format!("Fails for {mail}"), "context": context}).to_string().as_bytes()).unwrap()
    };
    let sanitized = Engine::default().sanitize_thread(&content("ines@post.example", "kq81Zr0vYh3m")).unwrap();
    assert_eq!(*sanitized, content("[email#1]", "[token%231]"));
}

#[test]
fn a_pending_outline_withholds_what_could_be_an_echo() {
    let mut outline = recording(&[]).outline;
    outline.url = "https://shop.test/correct-horse".into();
    assert_eq!(
        Engine::provisional(Engine::default().sanitize_outline(&outline).unwrap()).url,
        "https://shop.test/[pending]"
    );
}

#[test]
fn a_table_in_plain_text_may_start_on_any_line() {
    let note =
        |table: &str| format!("Members, so far:\n\n{table}\n\nOpen on\nSaturdays\nand on\n02/01/2027, 03/01/2027");
    for table in ["| Boat | DOB |\n|---|---|\n| Tern | {} |", "^ Boat ^ DOB ^\n| Tern | {} |", "Boat,DOB\nTern,{}"] {
        assert_eq!(logged(&note(&table.replace("{}", "14/05/1974"))), note(&table.replace("{}", "[birth-date#1]")));
    }
}

#[test]
fn a_file_may_be_named_after_an_address() {
    assert_logged(&[
        ("/faces/ines@post.example.png", "/faces/[email%231].png"),
        ("ines@post.co.uk.pdf", "[email#1].pdf"),
    ]);
    assert_kept(&["logo@2x.en.png, render@app.bundle.js:4:1, react-dom@18.2.0.production.min.js, t@app.js.map"]);
}
