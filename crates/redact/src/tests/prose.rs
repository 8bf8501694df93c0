//! People, addresses, birth dates and health, where nothing but their words shows them.

use std::collections::BTreeSet;

use playhead_model::{Discussion, Json, ThreadContent, json::parse};
use serde_json::json;

use super::build::*;
use crate::{Engine, Surroundings, mentions_in};

#[test]
fn a_name_goes_whole_and_its_sentence_stays() {
    assert_logged(&[
        ("Hi team, Oluwaseun Adeyemi-Thornton called.", "Hi team, [name#1] called."),
        ("Assigned to Nguyen Thi Mai by Wei Zhang", "Assigned to [name#1] by [name#2]"),
        ("Okonjo, Chidinma (she/her)", "[name#1] (she/her)"),
        ("Thanks, Siobhán O'Sullivan", "Thanks, [name#1]"),
        ("Dear Ms Okafor,", "Dear Ms [name#1],"),
        ("a letter from J. R. Hartley", "a letter from [name#1]"),
        ("my name is sarah connolly", "my name is [name#1]"),
        ("BEATRIZ QUINTANILLA", "[name#1]"),
        ("Will Young has joined", "[name#1] has joined"),
        ("saved Thandiwe_Mokoena_passport.pdf", "saved [name#1]_passport.pdf"),
        ("came down with Yindi Marrawuy on foot", "came down with [name#1] on foot"),
        ("Plan: Gold\nSurname: Qwerzt\nPaid: no", "Plan: Gold\nSurname: [name#1]\nPaid: no"),
        ("Xiadani Tlapalamatl", "[name#1]"),
        ("Herr Dr. Jörg Pfefferkorn kommt später", "Herr Dr. [name#1] kommt später"),
        ("Merci à Aurélien Lefèvre-Dubreuil", "Merci à [name#1]"),
        ("La señora María del Carmen Etxeberria llamó", "La señora [name#1] llamó"),
        ("Ho parlato con Gianluca Bevilacqua ieri", "Ho parlato con [name#1] ieri"),
        ("O João Pedro da Conceição ligou", "O [name#1] ligou"),
        ("Gesproken met Femke van der Heijden", "Gesproken met [name#1]"),
        (r#"{"rows":[["Thandiwe Mokoena","Gold"]]}"#, r#"{"rows":[["[name#1]","Gold"]]}"#),
        ("/find?q=Bart%C5%82omiej+Wi%C5%9Bniewski&page=2", "/find?q=[name%231]&page=2"),
    ]);
}

#[test]
fn an_address_goes_with_its_flat_postcode_and_town() {
    let addresses = [
        "Flat 4, 221B Baker Street, London NW1 6XE",
        "3100 Cottonwood Pkwy, Boulder City, NV 89005",
        "PO Box 4411, Springfield, IL 62704",
        "Karl-Marx-Allee 3, 10178 Berlin",
        "Mill Lane, Oxford OX2 6HS",
        "Avda. de la Constitución s/n, 41004 Sevilla",
        "Les Hautes Bruyères, 38250 Lans",
        "Flat 3, 61 Maltings Spinney",
        "Hauptstr. 5a",
        "An der Alster 4",
        "12 bis, rue des Lilas, 69003 Lyon",
        "Calle de Alcalá 145, 3º B, 28009 Madrid",
        "C/ Mayor 14, 2ºA",
        "via Garibaldi 12, 10122 Torino",
        "Rua das Flores, nº 45, 2º Esq, 1200-195 Lisboa",
        "Prinsengracht 263, 1016 GV Amsterdam",
        "Van Baerlestraat 12-3",
    ];
    let sentences: Vec<_> = addresses.iter().map(|address| format!("send it: {address} (by post)")).collect();
    assert_logged(&sentences.iter().map(|it| (it.as_str(), "send it: [address#1] (by post)")).collect::<Vec<_>>());
    assert_logged(&[
        ("she lives at 48 elm road with her mum", "she lives at [address#1] with her mum"),
        ("la clé est au 27 rampe de Chalemont depuis mai", "la clé est au [address#1] depuis mai"),
        ("leave it at 3 Maltings Spinney for her", "leave it at [address#1] for her"),
        ("zij woont op Kievitsdrift 41 sinds mei", "zij woont op [address#1] sinds mei"),
    ]);
}

#[test]
fn a_date_goes_only_as_that_of_a_birth() {
    assert_logged(&[
        ("my dob is 04/11/1990", "my dob is [birth-date#1]"),
        ("born on March 3, 1984, due on March 3, 2027", "born on [birth-date#1], due on March 3, 2027"),
        ("geb. 3. März 1961", "geb. [birth-date#1]"),
        ("née le 3 mars 1984.", "née le [birth-date#1]."),
        ("nacido el 3 de marzo de 1984", "nacido el [birth-date#1]"),
        ("nato a Napoli il 14/02/1970", "nato a Napoli il [birth-date#1]"),
        ("Ich bin am 12. März 1984 in Kiel geboren", "Ich bin am [birth-date#1] in Kiel geboren"),
        ("DOB 04MAR1985, born 04-Mar-85", "DOB [birth-date#1], born [birth-date#2]"),
        ("Birthday reminders start on March 3", "Birthday reminders start on March 3"),
        ("geboren op 14-02-1970", "geboren op [birth-date#1]"),
        ("Thandiwe Mokoena (1984-03-17)", "[name#1] ([birth-date#1])"),
        ("Thandiwe Mokoena, 2026-03-17", "[name#1], 2026-03-17"),
    ]);
}

#[test]
fn a_health_detail_goes_with_what_qualifies_it() {
    assert_logged(&[
        ("She has type 2 diabetes and takes sertraline 50mg.", "She has [medical#1] and takes [medical#2]."),
        ("He was diagnosed with something rare in May", "He was diagnosed with [medical#1] in May"),
        ("Er hatte einen Schlaganfall", "Er hatte einen [medical#1]"),
        ("Il a un cancer de la prostate depuis mai", "Il a un [medical#1] depuis mai"),
        ("Tiene esclerosis múltiple", "Tiene [medical#1]"),
        ("Ha avuto una polmonite", "Ha avuto una [medical#1]"),
        ("Ela toma metformina 850 mg.", "Ela toma [medical#1]."),
        ("Está operado de la cadera", "Está [medical#1]"),
        ("She broke her wrist on the stairs", "She [medical#1] on the stairs"),
        ("He is on Zolvexa 20 mg now", "He is on [medical#1] now"),
        ("He is HIV+ now", "He is [medical#1]+ now"),
        ("notes\nADHD, mild\nseen today by us", "notes\n[medical#1], mild\nseen today by us"),
        ("She had a seizure in May", "She [medical#1] in May"),
        ("Hij heeft reuma", "Hij heeft [medical#1]"),
    ]);
}

#[test]
fn the_words_of_an_interface_and_the_names_of_things_stay() {
    assert_kept(&[
        "Mark as read · Max Length · Grace Period · Will Call · Page Size · Save Changes",
        "Times New Roman, Open Sans, Visual Studio Code, Apache Kafka, Monte Carlo, São Paulo",
        "Run Tests · Deploy Preview · Grafana Loki · Hugging Face · Jenkins Pipeline",
        "Neues Passwort speichern. Am Montag 9 Uhr. Im Jahr 2020. Arbeitsplatz 3. Monitoring 2",
        "Bienvenue sur Mon Compte · Nueva Factura · Salva Modifiche · Nieuwe Taak · Minha Conta",
        "Herzogin-Anna-Amalia-Bibliothek",
        "health check took 5 ms; add a patient",
        "2 Hard Drive slots, 10 Page View events, 404 Not Found, 500 Internal Server Error",
        "sent via Slack 3 times; 5 files in place",
        "Copyright 2011-2019 Example, Inc.",
        "3 Google Drive files; Route Handler 2 failed",
        "Cache Miss Rate, 200 ms Timeout",
    ]);
}

#[test]
fn each_part_of_a_name_echoes_unless_it_is_an_everyday_word() {
    let page = paragraphs(&["Mark Zwicknagl", "Zwicknagl", "Mark as read", "Ike"]);
    let events = [page, log("ZWICKNAGL, /users/mark-zwicknagl, Zwicknaglweg"), log(json!({"firstName": "Ike"}))];
    let sanitized = sanitize(recording(&events));
    assert_parts(
        &sanitized,
        &["Zwicknagl\"", "ZWICK", "zwick", "Ike"],
        &["**** *********", "Mark as read", "Zwicknaglweg"],
    );
}

#[test]
fn a_name_that_is_typed_loses_its_beginnings_and_a_word_that_starts_like_one_stays() {
    let typing = |note: &'static str| {
        let field = snapshot(&[element(9, "textarea", json!({"name": "note"}), &[])]);
        sanitize(recording(
            &[field].into_iter().chain((1..=note.len()).map(|end| typed(9, &note[..end]))).collect::<Vec<_>>(),
        ))
    };
    assert_parts(&typing("ask Thandiwe Mokoena now"), &["ask T", " M"], &["ask ******** ******* now"]);
    assert_parts(&typing("Annahme folgt"), &[], &["Annahme folgt"]);
}

#[test]
fn a_name_far_into_a_long_text_is_found() {
    for words in 1015..1030 {
        assert!(logged(&format!("{}Thandiwe Mokoena left", "and ".repeat(words))).ends_with("and [name#1] left"));
    }
}

#[test]
fn a_policy_turns_each_kind_off() {
    let sentence = "Thandiwe Mokoena, born 04/11/1990, of 92 Wexford Avenue, has asthma";
    let kinds = [
        ("name", "Thandiwe Mokoena"),
        ("birth-date", "04/11/1990"),
        ("address", "92 Wexford Avenue"),
        ("medical", "asthma"),
    ];
    for (rule, kept) in kinds {
        let engine = Engine::compile(&format!("[rules]\n{rule} = false"), 1).unwrap();
        let others: Vec<_> = kinds.iter().map(|(_, value)| *value).filter(|value| *value != kept).collect();
        assert_parts(&engine.sanitize(recording(&[log(sentence)])).unwrap(), &others, &[kept]);
    }
}

#[test]
fn a_thread_loses_the_recorded_people_and_keeps_a_colleague() {
    let context = json!({"url": "https://shop.test/"});
    let content: ThreadContent =
        parse(json!({"body": "Mokoena cannot pay; ask Priya Natarajan", "context": context}).to_string().as_bytes())
            .unwrap();
    let (engine, mut people) = (Engine::default(), BTreeSet::new());
    let surroundings = Surroundings { people: Some(&mut people), ..Surroundings::default() };
    let alone = Discussion { content, remarks: Vec::new() };
    let (_, thread) = engine.sanitize_beside(recording(&[log("Thandiwe Mokoena")]), surroundings, alone).unwrap();
    let thread = thread.into_content().into_inner();
    assert_eq!(thread.body.to_str(), "[name#1] cannot pay; ask Priya Natarajan");

    let reply = "Priya Natarajan says THANDIWE MOKOENA has asthma";
    let recorded: Vec<_> = mentions_in(reply).into_iter().filter(|it| people.contains(&it.pair)).collect();
    let answered = Discussion { content: thread, remarks: vec![Json::of(&reply)] };
    let replies = engine.sanitize_discussion(answered, &recorded).unwrap().into_inner().remarks;
    assert_eq!(replies, [Json::of(&"Priya Natarajan says [name#2] has [medical#2]")]);
}

#[test]
fn a_second_pass_over_prose_changes_nothing() {
    let note = "Mrs Thandiwe Mokoena, 92 Wexford Avenue, Leeds, was diagnosed with asthma; her password is Tulip-Harbor-88, code 4471";
    let once = sanitize(recording(&[log(note), paragraphs(&[note])]));
    assert_eq!(text_of(&sanitize(once.recording().clone())), text_of(&once));
}
