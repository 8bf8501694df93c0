//! Credentials and numbers that their shape and the words around them give away.

use serde_json::json;

use super::build::*;

const KEY: &str = "9fK2mQx7Lp4ZtR8vWb3N";
const HASH: &str = "3f9a1c77be204d5e8a61c0de44b7f9e2a1b2c3d4";

#[test]
fn what_a_sentence_calls_secret_goes() {
    assert_logged(&[
        ("Your verification code is 482 913.", "Your verification code is [one-time-code#1]."),
        ("482913 is your Acme login code", "[one-time-code#1] is your Acme login code"),
        ("Or enter 73051944 when you sign in", "Or enter [one-time-code#1] when you sign in"),
        ("the door code is 4471#", "the door code is [one-time-code#1]"),
        ("Recovery codes: 7f3k-9d2a 1b8c-44zq", "Recovery codes: [one-time-code#1] [one-time-code#2]"),
        (
            "The password for the guest network is Tulip-Harbor-88!",
            "The password for the guest network is [password#1]",
        ),
        ("I reset her password. It is now Tulip-Harbor-88", "I reset her password. It is now [password#1]"),
        ("the passphrase is \"plum otter harbor\" again", "the passphrase is \"[password#1]\" again"),
        ("login is ops:Tulip-Harbor-88", "login is ops:[password#1]"),
        ("Das Passwort lautet Sonne2024! bitte", "Das Passwort lautet [password#1] bitte"),
        ("Le mot de passe provisoire est Cerise_4471", "Le mot de passe provisoire est [password#1]"),
        ("la parola d'ordine è Lago$Verde19", "la parola d'ordine è [password#1]"),
        ("she is locked out, so I reset it to plum-otter-31", "she is locked out, so I reset it to [password#1]"),
        ("app password: k7Qm 2xLp R8vW b3Nz", "app password: [password#1]"),
        ("it takes 3f9a1c77be204d5e8a61c0de44b7f9e2 as its key", "it takes [token#1] as its key"),
        ("he says he uses Winter2031! everywhere", "he says he uses [password#1] everywhere"),
        ("mysql -u root -pTulip-Harbor-88 db", "mysql -u root -p[password#1] db"),
        (
            "She read me the code from the app, 90417732, twice",
            "She read me the code from the app, [one-time-code#1], twice",
        ),
        ("expires 04/29, cvv 482", "expires 04/29, cvv [card-detail#1]"),
        ("my password is sunshine.", "my password is [password#1]."),
        ("G-482913 is your verification code", "[one-time-code#1] is your verification code"),
        (
            "recovery phrase: plum otter harbor tulip walnut river stone cloud maple amber fjord lemon",
            "recovery phrase: [password#1]",
        ),
        ("use the key 9fK2mQx7Lp4ZtR8vWb3N for staging", "use the key [token#1] for staging"),
        ("with token 3f9a1c77be204d5e8a61c0de44b7f9e2", "with token [token#1]"),
        ("env[\"MAIL_API_KEY\"] = \"9fK2mQx7Lp4ZtR8vWb3N\"", "env[\"MAIL_API_KEY\"] = \"[token#1]\""),
    ]);
}

#[test]
fn hashes_seeds_and_links_go_by_their_shape() {
    assert_logged(&[
        ("$2b$12$Lw8vK3uYh1Zr5TfXw0LmAeS7dGc2JbP9oVi4RxE6yHkU1tWz3Mq/C", "[password#1]"),
        ("pbkdf2_sha256$870000$Qm9ndXNTYWx0$k1Zr5TfXw0LmAeS7dGc2JbP9oVi4RxE6yHkU1tWz3Mn=", "[password#1]"),
        ("$argon2id$v=19$m=65536,t=3,p=4$c29tZXNhbHQ$Rd7scudvJCsgt3ub+b+dWRWJTmaaJObG", "[password#1]"),
        ("otpauth://totp/Acme:ada?secret=KRUG4ZTJ2MFZ7XQP&issuer=Acme", "otpauth://[token%231]"),
        ("/a/WyJwbHVtLW90dGVyIl0.Zk2lLq7Rb3mZt8Wc5YnHd61pVs4.xml", "/a/[token%231].xml"),
        ("if it asks, w4n8-2rb1-t6zc still works", "if it asks, [one-time-code#1] still works"),
        (
            "MAPS_APP=3f9a1c77be204d5e8a61c0de44b7f9e2\nGIT_SHA=4bf92f3577b34da6a3ce929d0e0e4736",
            "MAPS_APP=[token#1]\nGIT_SHA=4bf92f3577b34da6a3ce929d0e0e4736",
        ),
        ("KRUG4ZTJ2MFZ7XQP", "[token#1]"),
        ("KRUG 4ZTJ 2MFZ 7XQP", "[token#1]"),
        ("glsa_9fK2mQx7Lp4ZtR8vWb3N9fK2mQx7Lp4Z_0a1b2c3d", "[token#1]"),
        ("/confirm-email/MQ:1tQx9Z:Zk2lLq7Rb3mZt8Wc5Yn/", "/confirm-email/[token%231]/"),
        ("/reset?t=Zk2lLq7Rb3mZt8Wc5Yn&lang=en", "/reset?t=[token%231]&lang=en"),
        (r#"{"X-Odd":"Zk2lLq7Rb3mZt8Wc5YnHd61pVs4Ng9aJ"}"#, r#"{"X-Odd":"[token#1]"}"#),
        ("user=ada&oldpass=Tulip-88&bypass=step2", "user=ada&oldpass=[password#1]&bypass=step2"),
    ]);
}

#[test]
fn ids_and_hashes_stay_beside_the_same_words() {
    assert_kept(&[
        "Fix token refresh race 3f9a1c77be204d5e8a61c0de44b7f9e2a1b2c3d4",
        "token expired, request id req-5c1e9f70b2aa41 trace 4bf92f3577b34da6a3ce929d0e0e4736",
        "token refreshed at 2026-12-01T20:43:56.915Z for job 7f3c9a12-5be4-4d07-9a61-c2e8f0b7d345",
        "Password must have 8-character minimum and uses Argon2id or SHA-256",
        "password changed on Windows11 by admin",
        "error code 400100, exit code 137, promo code SUMMER2026",
        "login failed for user bob42 at 1796119200123",
        "key main-CNj4Cuqc9x2k.js failed to load",
        "invalid token: signature_expired",
        "max_tokens = 40960000",
        "my password is expired",
        "Sign in with Office365-SSO",
        "Passwort: Zwei-Faktor-Authentifizierung aktivieren",
        "API call returned 123456789 bytes",
        "Il codice articolo è 884213",
        "the access code for plum-otter-2026 is lost",
        r#"{"requestId":"Zk2lLq7Rb3mZt8Wc5YnHd61pVs4Ng9aJ","cursor":"Hd61pVs4Ng9aJZk2lLq7Rb3mZt8Wc5Yn"}"#,
    ]);
}

#[test]
fn a_value_that_stands_alone_goes_by_the_text_that_presents_it() {
    let page = |texts: &[&str]| sanitize(recording(&[paragraphs(texts), log(format!("{HASH} {KEY}"))]));
    assert_parts(&page(&["Copy your new token now.", "It is not shown again.", HASH]), &[HASH], &[KEY]);
    assert_parts(&page(&["Save these recovery codes", "7f3k-9d2a", "1b8c-44zq", "Done"]), &["7f3k", "1b8c"], &["Done"]);
    assert_parts(&page(&["Sleutel", KEY]), &[KEY], &[HASH]);
    assert_parts(&page(&["Here is your code", "482913"]), &["482913"], &[]);
    assert_parts(&page(&["Fix token refresh race in the handler", HASH]), &[], &[&format!("\"{HASH}\"")]);
    assert_parts(&page(&["Your new token", "commit", HASH]), &[], &[&format!("\"{HASH}\"")]);
}

#[test]
fn a_form_sends_a_sensitive_field_under_its_own_odd_name() {
    let field =
        |id, kind: &str, name: &str| element(id, "input", json!({"type": kind, "name": name, "value": "****"}), &[]);
    let page = snapshot(&[field(3, "text", "u"), field(4, "password", "p"), field(5, "hidden", "st")]);
    let sent = [format!("u=shopper&p=plumotter&st={HASH}"), json!({"p": "walnuts"}).to_string(), "/list?p=2".into()];
    let events: Vec<_> =
        [page].into_iter().chain(sent.map(|body| request("https://a.test/", json!({}), body))).collect();
    assert_parts(&sanitize(recording(&events)), &["plumotter", "walnuts", HASH], &["u=shopper", "?p=2"]);
}

#[test]
fn a_cookie_that_is_a_uuid_echoes() {
    let id = "7f3c9a12-5be4-4d07-9a61-c2e8f0b7d345";
    let events = [request("https://a.test/", json!({"Cookie": format!("s={id}")}), ()), log(format!("resumed {id}"))];
    assert_parts(&sanitize(recording(&events)), &[id], &["resumed [cookie#1]"]);
}

#[test]
fn cards_of_every_issuer_and_length_go_from_a_sentence() {
    let with_check_digit = |body: String| {
        (0..10).map(move |last| format!("{body}{last}")).find(|number| {
            crate::patterns::checksums::passes_luhn(&number.bytes().map(|digit| digit - b'0').collect::<Vec<_>>())
        })
    };
    let issuers = [
        ("4", 13..=13),
        ("4", 19..=19),
        ("2131", 15..=15),
        ("3540", 16..=19),
        ("36", 14..=19),
        ("5018", 12..=19),
        ("6759", 12..=19),
    ];
    for (prefix, lengths) in issuers {
        for length in lengths {
            let number = with_check_digit(format!("{prefix}738291604857392018")[..length - 1].to_owned()).unwrap();
            let groups: Vec<_> = number.as_bytes().chunks(4).map(|group| str::from_utf8(group).unwrap()).collect();
            for spelled in [number.clone(), groups.join(" ")] {
                assert_eq!(logged(&format!("charged {spelled} today")), "charged [card#1] today");
            }
        }
    }
    let unknown_issuer = with_check_digit("99738291604857".into()).unwrap();
    assert_eq!(
        logged(&format!("card {unknown_issuer}, not {unknown_issuer}0")),
        format!("card [card#1], not {unknown_issuer}0")
    );
    assert_kept(&["order 4222222222222 shipped", "/items/501800000009"]);
}

#[test]
fn european_identity_numbers_go_and_their_near_misses_stay() {
    let numbers = [
        ("2 69 05 49 588 157 80", "2 69 05 49 588 157 81"),
        ("RSSMRA85T10A562S", "RSSMRA85T10A562T"),
        ("X1234567L", "X1234567M"),
        ("12.345.678-Z", "12.345.678-Y"),
        ("86095742719", "86095742718"),
        ("A123456780", "A123456781"),
        ("65170839J003", "65170839J004"),
        ("756.9217.0769.85", "756.9217.0769.86"),
        ("85.07.30-033.28", "85.07.30-033.29"),
        ("811228-9874", "811228-9875"),
        ("131052-308T", "131052-308U"),
    ];
    for (number, near_miss) in numbers {
        assert_logged(&[(&format!("hers is {number} now"), "hers is [government-id#1] now")]);
        assert_kept(&[&format!("hers is {near_miss} now")]);
    }
    assert_logged(&[
        ("mijn BSN is 111222333", "mijn BSN is [government-id#1]"),
        ("passport no. X4471209", "passport no. [government-id#1]"),
    ]);
}

#[test]
fn a_phone_number_goes_by_its_layout_or_by_the_word_before_it() {
    for number in
        ["06-12345678", "612 34 56 78", "347 123 4567", "0171/3920046", "(11) 91234-5678", "0612345678", "339 4471 208"]
    {
        assert_logged(&[(&format!("try {number} later"), "try [phone#1] later")]);
    }
    assert_logged(&[("llamar al 912345678", "llamar al [phone#1]")]);
    assert_kept(&["call about order 123456789", "call at 1796119200", "ring 192.168.100.200"]);
}
