use country::Id::{CH, DE, FR, GB, PL, US};
use proptest::prelude::*;

use super::*;

fn redactor() -> Redactor {
    Redactor::new(vec![US, GB, DE, FR, CH, PL], None)
}

fn masked(text: &str) -> String {
    redactor().mask(text, 0..text.len(), &mut PiiKinds::new()).unwrap()
}

fn assert_found(kind: PiiKind, spellings: &[&str]) {
    for spelling in spellings {
        let expected = format!("See ([{} removed]), now.", kind.noun());
        assert_eq!(masked(&format!("See ({spelling}), now.")), expected, "{spelling}");
    }
}

#[test]
fn finds_email_addresses_in_any_spelling() {
    let plain = ["a.b+c@example.com", "o'neil@mail.example.co.uk", "jörg@bücher.example"];
    assert_found(PiiKind::Email, &plain);
    assert_found(PiiKind::Email, &["राजू@example.com", "jose\u{301}@example.com"]);
    let disguised =
        [r"a\_b@example.com", "a%40example.com", "a＠example.com", "a [at] example.com"];
    assert_found(PiiKind::Email, &disguised);
}

#[test]
fn finds_ibans_in_any_spelling() {
    assert_found(
        PiiKind::Iban,
        &[
            "DE89370400440532013000",
            "de89 3704 0044 0532 0130 00",
            "GB82-WEST-1234-5698-7654-32",
            "CH93\u{a0}0076\u{a0}2011\u{a0}6238\u{a0}5295\u{a0}7",
        ],
    );
}

#[test]
fn finds_cards_in_any_spelling() {
    assert_found(
        PiiKind::Card,
        &[
            "4111111111111111",
            "5555 5555 5555 4444",
            "3782-822463-10005",
            "2223.0031.2200.3222",
            "4111 - 1111 - 1111 - 1111",
            "４１１１１１１１１１１１１１１１",
            "4111\u{200b}1111\u{200b}1111\u{200b}1111",
        ],
    );
}

#[test]
fn finds_phone_numbers_in_any_spelling() {
    let international =
        ["+41 44 668 18 00", "+44 (0)20 7946 0958", "0049 30 901820", "+81 3-1234-5678"];
    assert_found(PiiKind::Phone, &international);
    let national =
        ["(202) 555-0143", "1-202-555-0143", "020 7946 0958", "030/901820", "0446681800"];
    assert_found(PiiKind::Phone, &national);
    assert_found(
        PiiKind::Phone,
        &["\u{ff0b}1\u{a0}202\u{2011}555\u{2011}0143", "(+48) 512 345 678"],
    );
}

#[test]
fn a_bare_number_is_a_phone_number_only_if_the_text_says_so() {
    assert_eq!(masked("call me on 2025550143"), "call me on [phone number removed]");
    assert_eq!(masked("tel. 512 345 678"), "tel. [phone number removed]");
    assert_eq!(masked("2025550143 or 512 345 678"), "2025550143 or 512 345 678");
}

#[test]
fn finds_a_number_beside_other_numbers() {
    assert_eq!(masked("2 4111 1111 1111 1111 12/27"), "2 [card number removed] 12/27");
    assert_eq!(
        masked("202-555-0143 202-555-0144"),
        "[phone number removed] [phone number removed]"
    );
    assert_eq!(masked("AB12 BE68 5390 0754 7034 from"), "AB12 [IBAN removed] from");
}

#[test]
fn finds_a_number_that_touches_other_words() {
    assert_eq!(masked("caller ID: (202) 5550143"), "caller ID: [phone number removed]");
    assert_eq!(masked("202-555-0143ext5"), "[phone number removed]ext5");
    assert_eq!(masked("4111111111111111exp 12/27"), "[card number removed]exp 12/27");
}

#[test]
fn ordinary_numbers_survive() {
    for text in [
        "4111 1111 1111 1112 fails Luhn, and DE88370400440532013000 its checksum",
        "on 01.02.2024 10:30, 2024-01-02 or 03/04/2025 12 times",
        "2020 2021 2022 2023 and 1999-2004",
        "12 030 456 789 people, 1,234,567.89 EUR, 0.4111111111111111",
        "2147483647 1712345678 4294967296",
        "ISBN 978-3-16-148410-0, ISBN 0306406152, 0-306-40615-2",
        "192.168.100.200 v1.34.3 CVE-2021-44228 RFC 9110 +1.5 UTC+0100",
        "550e8400-e29b-41d4-a716-446655440000",
        "react@18.2.0 @types/node git@example.com:a/b.git logo@2x.png",
    ] {
        assert_eq!(masked(text), text);
    }
}

/// Checks each of the texts, which are separated by `|` or by line breaks.
fn assert_kept(texts: &str) {
    let texts = texts.split(['|', '\n']).map(str::trim);
    let changed: Vec<_> = texts.filter(|text| masked(text) != *text).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

/// As `assert_kept`, but exactly the part between « and » must be removed.
fn assert_removed(kind: PiiKind, texts: &str) {
    let is_removed = |text: &&str| {
        let parts: Vec<_> = text.split(['«', '»']).collect();
        masked(&parts.concat()) == format!("{}[{} removed]{}", parts[0], kind.noun(), parts[2])
    };
    let texts = texts.split(['|', '\n']).map(str::trim);
    let missed: Vec<_> = texts.filter(|text| !is_removed(text)).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn finds_polish_numbers() {
    assert_removed(
        PiiKind::Phone,
        "zadzwoń pod «601 234 567» | mój numer to «601 234 567» | kom. «601 234 567»
         Zadzwon pod numer «601234567» | moj nr: «601 234 567» | tel. kom. «601-234-567»
         komórka «601 23 45 67» | zadzwoń do mnie na «601 234 567» | nr tel. «22 123 45 67»
         telefon do biura «22 123 45 67» | proszę dzwonić po południu pod «601 234 567»
         czyj to numer «601 234 567» | «601 234 567» kto dzwonił | «601-234-567»
         biuro «(22) 123 45 67» | tel. «500 600 700» | numer telefonu: «601 234 567»",
    );
}

#[test]
fn finds_a_bare_number_after_any_way_to_introduce_it() {
    assert_removed(
        PiiKind::Phone,
        "call John «2025550143» | please call my mom «2025550143» | text Ann Lee at «2025550143»
         my number is «2025550143» | Phone: «2025550143» | **Mobile:** «2025550143»
         the phone number for Ann is «2025550143» | missed call from «2025550143»
         Telefon Zentrale: «23125456» | whatsapp «491713920045» | call «41 44 668 18 00»
         tel. «0132350882» | appelez-moi au «01 99 00 12 34» | Sparkasse «08031 12345»",
    );
}

#[test]
fn a_word_such_as_phone_does_not_make_every_number_a_phone_number() {
    assert_kept(
        "mobile phone sales 2019-2024 | Handy Test 2024 2025 | function call error 2147483647
         best phone 2023 2024 | phone 2019\u{2013}2024 | mobile 2020/2021 | Handy 2022 2023 2024
         call on 2024-01-15 | system call 2147483647 | call returned 2147483647
         text length 2147483647 | cell value 4294967295 | Tel Aviv population 4156900
         phone 128 256 512 | phone sales 512 345 678 | mobile 5000000 | call option 2500 3000
         numer zamówienia 601 234 567 | telefon za 601 234 567 zł | number of users 601 234 567",
    );
}

#[test]
fn lists_of_values_and_isbns_are_kept() {
    assert_kept(
        "250 500 1000 mg dosage | 250-500-1000mg | 325 650 1300 | 256 512 1024 | 480 720 1080
         212 425 2125 ml | 200-400-600 | chmod 0755 0644 0600 | modes 0644 0755 0700 0400
         022 027 077 | trains at 0715 0815 0915 | 01067 01069 | Clean Code 0132350882
         0201633612 hardcover | (0596007124) | 0-13-235088-2",
    );
}

#[test]
fn toll_free_and_emergency_numbers_are_kept() {
    assert_kept(
        "In a crisis, call 1-800-273-8255. | call 1 800 273 8255 | (888) 555-0143 | +1 800 273 8255
         call 18002738255 | call 877-565-8860 24 hours a day | 866.488.7386 | call 0808 801 0677
         Telefon 0800 111 0 111 | 0800 1110222 | +49 800 1110111 | 0 800 23 13 13 | +800 1234 5678
         zadzwoń pod 800 70 2222 | tel. 800-121-212 | call 911 | call 988 | tel. 116 123
         call 116 123 24/7 | tel. 112 997 998 999 | call 911 112 999 | Telefon 110 / 112",
    );
    assert_removed(PiiKind::Phone, "call 1-800-273-8255 or «202-555-0143»");
}

#[test]
fn units_packages_and_logins_are_not_email_addresses() {
    assert_kept(
        "systemctl status getty@tty1.service | wg-quick@wg0.service | backup@home.timer
         sshd@eth0.socket | getty@tty1.service.d/override.conf | openvpn@client.conf
         lodash@4.17.21.min.js | react@18.2.0.tgz | icon@3x.PNG | ssh deploy@build.example.com
         ssh -p 2222 -i key.pem root@db.example.com",
    );
    assert_removed(PiiKind::Email, "«ann@163.com» | «ann@gmail.con» | ssh key of «a@example.com»");
}

#[test]
fn a_link_keeps_its_ids_and_loses_personal_data() {
    assert_kept(
        "/10.1177/0956797612446024 | doi:10.1177/0956797612446024 | /archives/list/python-dev@python.org/
         [a](https://doi.org/10.1177/0956797612446024) | https://example.com/a?ref=0446681800
         mail.example.org/archives/list/python-dev@python.org/ | https://example.com/2020/0301/0446681800
         https://lists.example.org/list.html?dev@example.org | https://example.com/?fbid=4111111111111111",
    );
    assert_removed(
        PiiKind::Phone,
        "[a](tel:«+41446681800») | https://wa.me/«491713920045» | https://example.com/?q=«0446681800»
         [a](https://example.com/b)«044 668 18 00» | Tel./Fax «030/901820»",
    );
    assert_removed(
        PiiKind::Email,
        "[a](mailto:«ann@example.com») | https://example.com/list/?to=«ann%40example.com»",
    );
}

#[test]
fn an_excerpt_keeps_no_half_of_a_number() {
    let text = "pay 4111 1111 1111 1111 now";
    let excerpt = |part| redactor().mask(text, part, &mut PiiKinds::new()).unwrap();
    assert_eq!(excerpt(0..14), "pay [card number removed]");
    assert_eq!(excerpt(14..text.len()), "[card number removed] now");
}

proptest! {
    #[test]
    fn no_text_hides_a_card_or_causes_a_panic(
        before in r"[0-9a@+()./ \\é４\u{200b}-]{0,40}",
        after in r"[0-9a@+()./ \\é４\u{200b}-]{0,40}",
    ) {
        let result = masked(&format!("{before}, 5555 5555 5555 4444, {after}"));
        prop_assert!(result.contains(", [card number removed], "), "{result}");
    }
}
