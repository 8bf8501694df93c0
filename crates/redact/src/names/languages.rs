//! Names of fields in languages other than English, in lower case, joined, and also without their accents.

use super::{
    When,
    vocabulary::{Meaning, ends},
};
use crate::rule::Rule;

pub(super) const PHRASES: &[(Meaning, &str)] = &[
    (
        ends(Rule::Password, When::Always),
        "passwort kennwort wachtwoord contraseña contrasena senha palavrapasse motdepasse lösenord losenord adgangskode \
         passord salasana hasło haslo heslo jelszó şifre sifre parola пароль",
    ),
    (
        ends(Rule::OneTimeCode, When::Always),
        "bestätigungscode einmalcode einmalpasswort codedevérification codedeverification códigodeverificación \
         codigodeverificacion códigodeverificação codicediverifica verificatiecode кодподтверждения",
    ),
    (
        ends(Rule::Card, When::Digits(4)),
        "kartennummer kreditkartennummer numérodecarte numerodecarte númerodetarjeta numerodetarjeta númerodocartão \
         numerodocartao numerodicarta kaartnummer kortnummer numerkarty номеркарты",
    ),
    (
        ends(Rule::CardDetail, When::Digits(1)),
        "prüfnummer sicherheitscode cryptogramme códigodeseguridad códigodesegurança codicedisicurezza",
    ),
    (ends(Rule::Email, When::Mailbox), "courriel correo correoelectrónico epost почта"),
    (
        ends(Rule::Phone, When::Digits(6)),
        "telefon telefonnummer handynummer mobilnummer rufnummer telefono teléfono móvil movil celular téléphone \
         telefone telemóvel cellulare telefoon telefoonnummer telefonu puhelinnumero телефон телефона",
    ),
    (
        ends(Rule::GovernmentId, When::Digits(3)),
        "steuerid steuernummer sozialversicherungsnummer ausweisnummer passnummer reisepass ahv sécuritésociale \
         securitesociale nir passeport dni nie nif curp seguridadsocial pasaporte cpf rg cnh passaporte codicefiscale \
         passaporto bsn burgerservicenummer paspoortnummer personnummer fødselsnummer cpr henkilötunnus pesel \
         паспорт паспорта снилс инн",
    ),
    (
        ends(Rule::Name, When::Always),
        "vorname nachname familienname geburtsname karteninhaber kontoinhaber prénom prenom nomdefamille nomcomplet \
         apellido apellidos nombrecompleto sobrenome apelido nomecompleto nomedamãe nomemae nomedopai nomepai cognome voornaam achternaam förnamn efternamn \
         fornavn efternavn etternavn etunimi sukunimi imię imie nazwisko soyad soyadı фамилия отчество фио",
    ),
    (ends(Rule::Address, When::Always), "straße strasse hausnummer anschrift straat straatnaam gatuadress ulica улица"),
    (
        ends(Rule::Address, When::Spaced),
        "adresse lieferadresse rechnungsadresse rue dirección direccion domicilio calle endereço endereco morada \
         indirizzo adres adress osoite адрес",
    ),
    (
        ends(Rule::Address, When::Postcode),
        "plz postleitzahl codepostal códigopostal codigopostal cep postnummer kodpocztowy",
    ),
    (
        ends(Rule::BirthDate, When::Always),
        "geburtsdatum geburtstag datedenaissance datenaissance fechadenacimiento fechanacimiento datadenascimento \
         datanascimento datadinascita geboortedatum födelsedatum syntymäaika dataurodzenia датарождения",
    ),
    (
        ends(Rule::Financial, When::Digits(1)),
        "kontonummer bankleitzahl gehalt einkommen salaire numérodecompte salario sueldo númerodecuenta salário \
         stipendio salaris rekeningnummer зарплата",
    ),
    (
        ends(Rule::Medical, When::Always),
        "versichertennummer versicherungsnummer diagnose medikamente allergien vorerkrankungen médicaments antécédents \
         diagnóstico diagnostico medicamentos alergias diagnosi farmaci allergie medicatie диагноз",
    ),
];

/// "Name" alone, which may be a person's or a thing's.
pub(super) const BARE_NAMES: &[&str] = &["name", "nom", "nombre", "nome", "naam", "namn", "navn", "имя"];

/// Of scripts that put no spaces between words, so these are looked for anywhere in a name. The first match counts.
pub(super) const UNSPACED: &[(Meaning, &str)] = &[
    (ends(Rule::Password, When::Always), "パスワード 暗証番号 密码 密碼 비밀번호"),
    (ends(Rule::OneTimeCode, When::Always), "認証コード 確認コード 验证码 驗證碼 인증번호"),
    (ends(Rule::Card, When::Digits(4)), "カード番号 卡号 卡號 카드번호"),
    (ends(Rule::CardDetail, When::Digits(1)), "セキュリティコード 安全码"),
    (ends(Rule::Email, When::Mailbox), "メールアドレス 邮箱 电子邮件 電子郵件 이메일"),
    (ends(Rule::Phone, When::Digits(6)), "電話 携帯番号 电话 手机号 手機號 전화번호 휴대폰"),
    (ends(Rule::GovernmentId, When::Digits(3)), "マイナンバー 旅券番号 身份证 身分證 护照 護照 주민등록번호 여권번호"),
    (ends(Rule::Name, When::Always), "氏名 お名前 フリガナ 姓名 성명"),
    (ends(Rule::Address, When::Numbered), "住所 郵便番号 地址 주소"),
    (ends(Rule::BirthDate, When::Always), "生年月日 出生日期 생년월일"),
    (ends(Rule::Financial, When::Digits(1)), "口座番号 银行账号 銀行帳號 계좌번호"),
    (ends(Rule::Medical, When::Always), "病歴 既往歴 病史 诊断结果 병력"),
];
