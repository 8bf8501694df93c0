//! The words that names are made of. A phrase of several words is written joined.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{Class, When, languages};
use crate::rule::Rule;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A name that ends in this phrase has the class.
    Ends(Class),
    /// Only as the whole name of a query parameter or a form field.
    Parameter(Class),
    /// Takes a longer phrase out of a shorter one's reach.
    Harmless,
    /// Adds nothing: `passwordInput` is a password.
    Filler,
    /// Says something about the value, and is not the value: `passwordLength`.
    Descriptor,
}

pub(super) const fn ends(rule: Rule, when: When) -> Meaning {
    Meaning::Ends(Class { rule, when })
}

const PHRASES: &[(Meaning, &str)] = &[
    (
        ends(Rule::Password, When::Always),
        "password passwords passwd pwd passphrase passcode secretanswer securityanswer credential credentials \
         mnemonic seedphrase recoveryphrase",
    ),
    (ends(Rule::Password, When::Secretlike), "pass pw creds"),
    (
        ends(Rule::Token, When::Always),
        "token secret secrets authorization apikey apikeys accesskey accesskeyid secretkey sessionkey authkey appkey \
         clientkey consumerkey signingkey encryptionkey masterkey licensekey subscriptionkey accountkey functionskey \
         sessionid sessid jwt csrf xsrf csrfkey authcode authorizationcode codeverifier clientassertion samlresponse \
         amzsignature googsignature connectionstring",
    ),
    (ends(Rule::Token, When::Opaque), "tokens tokenid auth authentication session sid bearer nonce hmac"),
    (Meaning::Parameter(Class { rule: Rule::Token, when: When::Opaque }), "sig signature ticket invite assertion"),
    (Meaning::Parameter(Class { rule: Rule::Token, when: When::Code }), "code"),
    (ends(Rule::Token, When::Random), "key"),
    (ends(Rule::Cookie, When::CookieList), "cookie cookies"),
    (ends(Rule::PrivateKey, When::Always), "privatekey privkey sshkey"),
    (
        ends(Rule::OneTimeCode, When::Always),
        "otp totp hotp otpcode totpcode onetimecode onetimepassword verificationcode verifycode mfacode facode \
         factorcode smscode logincode resetcode accesscode authenticationcode authenticatorcode digitcode \
         recoverycode recoverycodes backupcode backupcodes",
    ),
    (ends(Rule::OneTimeCode, When::Digits(4)), "pin pincode mfa"),
    (ends(Rule::Card, When::Digits(4)), "cardnumber cardnum cardno ccnumber ccnum ccno creditcard debitcard"),
    (ends(Rule::Card, When::Digits(12)), "card cards pan cc"),
    (
        ends(Rule::CardDetail, When::Digits(1)),
        "cvc cvv cvn csc cardcode securitycode cardverification ccexp cardexp cardexpiry cardexpiration \
         cardexpirydate cardexpirationdate expmonth expyear expirymonth expiryyear expirationmonth expirationyear mmyy",
    ),
    (ends(Rule::Iban, When::Digits(4)), "iban ibannumber"),
    (ends(Rule::Email, When::Mailbox), "email emails mail emailaddress mailaddress"),
    (
        ends(Rule::Phone, When::Digits(6)),
        "phone phones phonenumber phonenumbers phoneno telephone telephonenumber tel mobile mobilenumber mobileno \
         cellphone cellnumber contactnumber msisdn fax faxnumber whatsapp",
    ),
    (
        ends(Rule::GovernmentId, When::Digits(3)),
        "ssn socialsecurity socialsecuritynumber socialinsurancenumber nationalinsurance nationalinsurancenumber nino \
         passport passportnumber passportno passportid nationalid nationalidnumber governmentid identitynumber \
         idcardnumber taxid taxnumber taxidnumber taxpayerid itin driverlicense driverslicense drivinglicence \
         driverslicence licensenumber licencenumber licenseno licenceno driverlicence ein employerid \
         employeridentificationnumber taxfilenumber votersid aadhaar aadhaarnumber",
    ),
    (
        ends(Rule::Name, When::Always),
        "firstnames givennames firstname lastname fullname givenname familyname middlename maidenname legalname surname forename fname \
         lname realname cardholder holdername accountholder nameoncard ccname customername contactname patientname \
         recipientname billingname shippingname employeename guestname passengername yourname emergencycontact nextofkin \
         membername studentname spousename payeename beneficiaryname applicantname candidatename sendername",
    ),
    (ends(Rule::Address, When::Always), "street streetaddress streetname streetline addressline addrline housenumber"),
    (ends(Rule::Address, When::Spaced), "address addresses addr"),
    (ends(Rule::Address, When::Postcode), "postcode postalcode zipcode zip"),
    (
        ends(Rule::BirthDate, When::Always),
        "dob bday birthday birthdate dateofbirth birthyear birthmonth yearofbirth bornon dateborn",
    ),
    (
        ends(Rule::Financial, When::Digits(1)),
        "accountnumber acctno acctnum acctnumber accountno accountnum bankaccount routingnumber sortcode bsb salary income networth \
         creditscore creditlimit accountbalance bankbalance annualpay hourlywage wage wages",
    ),
    (
        ends(Rule::Medical, When::Always),
        "diagnosis diagnoses diagnosiscode medication medications prescription prescriptions allergy allergies \
         symptom symptoms bloodtype bloodgroup medical medicalhistory medicalnotes medicalcondition medicalconditions \
         healthcondition healthconditions medicalrecord medicalrecordnumber mrn nhsnumber insurancenumber insuranceid \
         policynumber disability insurancememberid insurancemembernumber medicareid medicarenumber medicaidid \
         preexistingconditions chiefcomplaint injury injuries injurydetails reasonforvisit",
    ),
    (
        Meaning::Harmless,
        "ipaddress macaddress webaddress websiteaddress serveraddress remoteaddress hostaddress networkaddress \
         walletaddress contractaddress memoryaddress allowcredentials withcredentials publickey pubkey \
         idempotencykey cachekey sitekey websocketkey partitionkey primarykey objectkey",
    ),
    (
        Meaning::Filler,
        "value val input field box confirm confirmation repeat again hash hashed raw plain plaintext encrypted \
         encoded string str data header b base hex pem v optional new old",
    ),
    (
        Meaning::Descriptor,
        "action alg algorithm allowed at aud audience body brand class color consent count country created \
         description domain enabled endpoint error errors exp expiration expires expiry format help hint href \
         icon id ids in index iss issuer kind label length limit link links max message messages method methods min \
         mode model name notice omitted path pattern placeholder policy priority prompt provider ref regex \
         required rules samesite scheme scope scopes settings size source state status strength subject symbol template \
         time timeout timestamp title truncated ttl type types updated uri url urls usage verified version \
         visibility visible btn button submit toggle system use",
    ),
];

/// Also where they end a longer word: `csrfmiddlewaretoken`, `jsessionid`.
pub(super) const SUFFIXES: &[&str] = &["password", "passwd", "token", "secret", "apikey", "sessionid", "sessid"];

/// Also where other words follow them: `token_for_upload`.
pub(super) const ANYWHERE: &[&str] = &[
    "password",
    "passwd",
    "passwort",
    "senha",
    "contraseña",
    "contrasena",
    "wachtwoord",
    "secret",
    "token",
    "authorization",
    "cookie",
    "credential",
    "apikey",
    "sessionkey",
    "privatekey",
];

/// They start the names of labels and messages: `forgotPassword`.
pub(super) const MESSAGE_STARTS: &[&str] = &[
    "change",
    "enter",
    "error",
    "forgot",
    "hide",
    "incorrect",
    "invalid",
    "label",
    "missing",
    "reset",
    "show",
    "wrong",
];

pub(super) const PEOPLE: &[&str] = &[
    "billing",
    "contact",
    "customer",
    "employee",
    "guest",
    "member",
    "passenger",
    "patient",
    "person",
    "profile",
    "recipient",
    "shipping",
    "user",
];

/// Their `name` counts if it looks like a person's.
pub(super) const ROLES: &[&str] = &[
    "agent",
    "applicant",
    "assignee",
    "attendee",
    "author",
    "beneficiary",
    "buyer",
    "candidate",
    "client",
    "doctor",
    "driver",
    "holder",
    "manager",
    "owner",
    "payee",
    "payer",
    "practitioner",
    "reporter",
    "sender",
    "spouse",
    "student",
    "traveler",
    "traveller",
];

pub(super) fn meaning(phrase: &[u8]) -> Option<Meaning> {
    static MEANINGS: LazyLock<HashMap<&[u8], Meaning>> = LazyLock::new(|| {
        let entries = |(meaning, phrases): &'static (Meaning, &str)| {
            phrases.split_ascii_whitespace().map(|phrase| (phrase.as_bytes(), *meaning))
        };
        PHRASES.iter().chain(languages::PHRASES).flat_map(entries).collect()
    });
    MEANINGS.get(phrase).copied()
}

/// For a name in a script without spaces.
pub(super) fn unspaced(name: &str) -> Option<Class> {
    // Their characters take three bytes.
    if !name.bytes().any(|byte| byte >= 0xe3) || name.len() > 100 {
        return None;
    }
    match languages::UNSPACED.iter().find(|(_, phrases)| phrases.split(' ').any(|phrase| name.contains(phrase)))?.0 {
        Meaning::Ends(class) => Some(class),
        _ => None,
    }
}
