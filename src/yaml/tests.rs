use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use super::*;

fn kubectl(text: &str) -> Value {
    documents(text, Dialect::Kubectl).next().unwrap().unwrap().root.to_value()
}

fn cause(text: &str) -> (usize, Cause) {
    let error = read_librechat(text).unwrap_err();
    (error.line, error.cause)
}

#[test]
fn bare_words_mean_what_each_consumer_takes_them_for() {
    for (word, to_librechat, to_kubectl) in [
        ("no", json!("no"), json!(false)),
        ("On", json!("On"), json!(true)),
        ("TRUE", json!(true), json!(true)),
        ("tRue", json!("tRue"), json!("tRue")),
        ("", json!(null), json!(null)),
        ("1.3.5", json!("1.3.5"), json!("1.3.5")),
        ("1.3", json!(1.3), json!(1.3)),
        ("010", json!(10), json!(8)),
        ("019", json!(19), json!(19)),
        ("-0x1F", json!(-31), json!(-31)),
        ("0o17", json!(15), json!(15)),
        ("0b11", json!(3), json!(3)),
        ("0x+1", json!("0x+1"), json!("0x+1")),
        ("1_000", json!("1_000"), json!(1000)),
        ("1e3", json!(1000), json!(1000)),
        ("-.5", json!("-.5"), json!(-0.5)),
        ("-inf", json!("-inf"), json!("-inf")),
        ("1e999", json!("1e999"), json!("1e999")),
        ("1:30", json!("1:30"), json!("1:30")),
        ("'1'", json!("1"), json!("1")),
        ("!!str 1", json!("1"), json!("1")),
    ] {
        let text = format!("key: {word}\n");
        assert_eq!(read_librechat(&text).unwrap()["key"], to_librechat, "{word}");
        assert_eq!(kubectl(&text)["key"], to_kubectl, "{word}");
    }
}

#[test]
fn a_bare_date_is_no_string_to_librechat() {
    let root = librechat_document("a: 2024-01-31\nb: 2024-1-3 1:00:00Z\nc: 2024-1-3").unwrap();
    let types: Vec<_> = root.entries().iter().map(|entry| entry.value.type_name()).collect();
    assert_eq!(types, ["a date", "a date", "a string"]);
}

#[test]
fn merge_keys_follow_each_consumer() {
    let text = "a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2, s: 2}\nc: {p: 0, <<: [*a, *b], s: 3}\n";
    assert_eq!(read_librechat(text).unwrap()["c"], json!({"p": 0, "q": 1, "r": 2, "s": 3}));
    assert_eq!(kubectl(text)["c"], json!({"p": 1, "q": 1, "r": 2, "s": 3}));
    assert_eq!(read_librechat("'<<': {a: 1}").unwrap(), json!({"<<": {"a": 1}}));
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    for text in [
        "\u{feff}a: |\n  x\n",
        "a: |\r\n  x\r\n",
        "---\n# note\n---\na: |\n  x\n---\n",
        "{\n\t\"a\":\t\"x\\n\"\n}",
    ] {
        assert_eq!(read_librechat(text).unwrap(), json!({"a": "x\n"}), "{text:?}");
    }
    assert_eq!(read_librechat("# nothing\n").unwrap(), Value::Null);
}

#[test]
fn faults_name_their_line() {
    assert_eq!(cause("z: 0\na: 1\nb: 2\na: 3\n"), (4, Cause::DuplicateKey { first_line: 2 }));
    assert_eq!(cause("a:\n\tb: 1\n"), (2, Cause::Tab));
    assert_eq!(cause("a:\n  b: c\t# d\n\n\te: 1\n"), (4, Cause::Tab));
    assert_eq!(cause("a:\n  b: c\n\n\te: 1\n"), (4, Cause::Tab));
    assert_eq!(cause("z: 0\na:\u{a0}1\nb: 2\n"), (2, Cause::NoBreakSpace));
    assert_eq!(cause("a:\u{a0}1\nb: 2\n"), (1, Cause::NoBreakSpace));
    assert_eq!(cause("a: 1\n---\nb: 1\n"), (2, Cause::SecondDocument));
    assert_eq!(cause("a: 1\nb: {{NAME}}\n"), (2, Cause::ComplexKey));
    assert_eq!(cause("a: 1\nb: !env NAME\n"), (2, Cause::Tag));
    assert_eq!(cause("a: 1\n<<: text\n"), (2, Cause::Merge));
    assert_eq!(cause("a: -.inf"), (1, Cause::NotFinite));
    assert!(matches!(cause("a: 1\nb: x\u{1b}y\n"), (2, Cause::Syntax(_))));
}

#[test]
fn a_fault_in_one_document_leaves_the_next_readable() {
    let text = "a: 1\na: 2\n---\nb: 1\n---\nc: 1\nc: 2\n";
    let faults: Vec<_> = documents(text, Dialect::Kubectl).map(|d| d.unwrap().cause).collect();
    let duplicate = |offset, first_line| Some((offset, Cause::DuplicateKey { first_line }));
    assert_eq!(faults, [duplicate(5, 1), None, duplicate(28, 6)]);
}

#[test]
fn errors_never_quote_the_text() {
    for text in ["a: @hunter2", "a: *hunter2", "a: !hunter2 b", "hunter2: 1\nhunter2: 2"] {
        let message = read_librechat(text).unwrap_err().to_string();
        assert!(!message.contains("hunter2") && !message.contains('@'), "{message}");
    }
}

#[test]
fn refuses_texts_past_the_limits() {
    let doubling: String =
        (1..40).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}]\n", m = n - 1)).collect();
    let deepening: String = (1..80).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    assert_eq!(cause(&format!("a0: &a0 []\n{doubling}")).1, Cause::Aliases);
    assert_eq!(cause("a: &a [*a]").1, Cause::Aliases);
    assert_eq!(cause(&format!("a0: &a0 []\n{deepening}")).1, Cause::TooDeep);
    assert_eq!(cause(&"[".repeat(100_000)).1, Cause::TooDeep);
    assert_eq!(cause(&"- ".repeat(100_000)).1, Cause::TooDeep);
    assert_eq!(cause(&" ".repeat(MAX_BYTES + 1)).1, Cause::TooLarge);
}

#[test]
fn writes_block_yaml_with_ambiguous_strings_quoted() {
    let value = json!({"on": ["1:30", "=", "a b"], "<<": {"text": "one\ntwo\n"}, "z": {}});
    let expected =
        "\"on\":\n  - \"1:30\"\n  - \"=\"\n  - a b\n\"<<\":\n  text: |\n    one\n    two\nz: {}\n";
    assert_eq!(write(&value), expected);
}

#[test]
fn avoids_what_js_yaml_or_libyaml_would_misread() {
    assert_eq!(write(&json!({"----": "\n\ta"})), "---\n----: \"\\n\\ta\"\n");
}

fn awkward_text() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => "[-?:,\\[\\]{}#&*!|>'\"%@`=<~.\\\\ a\n\t\r\u{0}\u{7f}\u{85}\u{a0}\u{2028}\u{feff}\u{ffff}😀]{0,6}",
        4 => "( |\n|\n|\t|a|#|---|\\.\\.\\.|: |- ){0,8}",
        3 => "[-+]?(0[xob])?[0-9_:.eE+-]{1,5}",
        2 => "(?i-u)(y|n|yes|no|on|off|true|null|~|<<|=|\\.inf|\\.nan|2024-01-31( 1:00:00)?)",
        2 => any::<String>(),
        1 => ("[a é\n\u{1}]{1,3}", 100..1100usize).prop_map(|(part, times)| part.repeat(times)),
    ]
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        9 => awkward_text().prop_map(Value::from),
        1 => any::<i32>().prop_map(Value::from),
        1 => prop::sample::select(vec![json!(null), json!(true), json!(0.5), json!(1e21), json!(1e-7)]),
    ];
    let nested = leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((awkward_text(), inner), 0..4).prop_map(Value::from_iter),
        ]
    });
    (awkward_text(), nested).prop_map(|entry| Value::from_iter([entry]))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_written_reads_back_in_both_dialects(value in any_value()) {
        let text = write(&value);
        prop_assert_eq!(&read_librechat(&text).unwrap(), &value, "{}", text);
        prop_assert_eq!(&kubectl(&text), &value, "{}", text);
    }

    #[test]
    fn no_text_panics(text in "(a|1|: |- |\n|  |&a |\\*a|<<|\\[|\\]|\\{|\\}|, |\\? |---|\"|!|\\||é){0,24}") {
        if let Err(error) = read_librechat(&text) {
            prop_assert!(error.line >= 1 && error.offset <= text.len());
        }
    }
}
