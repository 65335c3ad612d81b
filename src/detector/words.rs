//! Tells whether a single name or value looks like a credential.

use std::sync::LazyLock;

use regex::Regex;

use crate::yaml::Span;

/// Where `part`, which must be a slice of `whole`, is in it.
pub fn span_of(part: &str, whole: &str) -> Span {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The last word of a name such as `X-Api-Key` or `apiKey` in lower case, and what precedes it.
fn last_word(name: &str) -> (String, &str) {
    let starts_word = |pair: &[u8]| {
        b"-_.".contains(&pair[0]) || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    let start = name.as_bytes().windows(2).rposition(starts_word).map_or(0, |index| index + 1);
    (name[start..].to_ascii_lowercase(), name[..start].trim_end_matches(['-', '_', '.']))
}

/// Whether a header, variable, flag or query parameter of this name takes a credential. The last
/// word decides, so `X-Api-Key` and `apiKey` do and `X-Token-Budget` does not.
pub fn is_credential_name(name: &str) -> bool {
    const WORDS: [&str; 15] = [
        "authorization",
        "credentials",
        "creds",
        "jwt",
        "auth",
        "bearer",
        "key",
        "cookie",
        "pat",
        "pass",
        "passwd",
        "pwd",
        "sig",
        "signature",
        "credential",
    ];
    const ENDINGS: [&str; 9] = [
        "token",
        "secret",
        "password",
        "passphrase",
        "apikey",
        "accesskey",
        "authkey",
        "privatekey",
        "secretkey",
    ];
    /// After one of these, the word means something else, as in `X-Partition-Key`.
    const QUALIFIERS: [&str; 11] = [
        "cache",
        "idempotency",
        "issue",
        "max",
        "partition",
        "primary",
        "project",
        "public",
        "routing",
        "sort",
        "space",
    ];
    let (last, rest) = last_word(name);
    (WORDS.contains(&&*last) || ENDINGS.iter().any(|ending| last.ends_with(ending)))
        && !QUALIFIERS.contains(&&*last_word(rest).0)
}

/// Whether a value of this name, or a path segment after it, is an identifier and not a secret.
pub fn is_id_name(name: &str) -> bool {
    const WORDS: [&str; 19] = [
        "account",
        "agent",
        "app",
        "commit",
        "database",
        "environment",
        "id",
        "instance",
        "org",
        "organization",
        "project",
        "ref",
        "sha",
        "space",
        "subscription",
        "team",
        "tenant",
        "version",
        "workspace",
    ];
    let last = last_word(name).0;
    WORDS.contains(&last.strip_suffix('s').unwrap_or(&last))
}

/// Whether a variable of this name holds an identifier, as `TENANT_ID` does and `SECRET_ID` does not.
pub fn is_id_variable(name: &str) -> bool {
    is_id_name(name) && !mentions_credential(name)
}

/// Whether any word of the name is one for a credential.
pub fn mentions_credential(name: &str) -> bool {
    name.split(['-', '_']).any(is_credential_name)
}

/// Whether the value of a credential field is a real credential, and not a reference, a boolean or
/// a dummy value.
pub fn is_literal(value: &str) -> bool {
    let value = value.trim();
    let is_path =
        ["/", "./", "~/"].iter().any(|start| value.starts_with(start)) && !is_generated(value);
    !(is_filler(value)
        || value.contains("{{")
        || value.contains("${")
        || has_reference(value)
        || is_path
        || sample_in(value).is_some())
}

/// Whether a word of the value is `$NAME`, `$(NAME)` or `{name}`, which nothing expands.
pub fn has_reference(value: &str) -> bool {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)^(?:\$[A-Z_][A-Z0-9_]*|\$\(\w+\)|\{[A-Za-z_][\w.-]*\})$")
            .expect("a valid regex")
    });
    value.split(' ').any(|word| word.starts_with(['$', '{']) && REFERENCE.is_match(word))
}

/// Whether a value is a switch, or a dummy key for a server that needs none, such as `not-needed`.
fn is_filler(value: &str) -> bool {
    const WORDS: &str = "0 1 anything api basic bearer disabled dummy empty enabled fake false \
        ignored key lm lmstudio localai n/a na needed no nokey none not null oauth off ollama on \
        placeholder required sk studio true undefined unused used vllm xxx xxxx yes";
    let mut words = value.split([' ', '-', '_']).filter(|word| !word.is_empty());
    value == "user_provided"
        || words.all(|word| WORDS.split(' ').any(|filler| filler.eq_ignore_ascii_case(word)))
}

/// Whether a header has no value after its scheme, or only what a script prints for a missing one.
pub fn is_emptied_header(value: &str) -> bool {
    let is_one_of = |word: &str, list: &[&str]| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let value = value.trim();
    let (scheme, token) = value.split_once(' ').unwrap_or((value, ""));
    is_one_of(scheme, &["", "Basic", "Bearer"])
        && is_one_of(token.trim(), &["", "null", "undefined"])
}

/// A sample value that was copied from documentation, or that a template printed for a missing
/// value.
pub fn sample_in(text: &str) -> Option<Span> {
    static SAMPLE: LazyLock<Regex> = LazyLock::new(|| {
        let noun = "(?:key|token|secret|password|id)";
        let forms = [
            format!(r"(?:<|%3C)(?:no value|nil|your[\w -]+|[\w -]*{noun}(?:[ _-]here)?)(?:>|%3E)"),
            format!(r"\b(?:sk-)?(?:your|insert|replace[_-]with)[_-][\w-]*{noun}(?:[_-]here)?\b"),
            format!(r"{noun}[_-](?:goes[_-])?here\b"),
            r"\b(?:change|replace)[_-]?me\b|(?:\b|_)x{8,}\b|\*{4,}".into(),
        ];
        let pattern = format!("(?i-u){}", forms.join("|"));
        Regex::new(&pattern).expect("a valid regex")
    });
    // An XML element such as `<key>a</key>` is not a sample value.
    SAMPLE.find(text).filter(|_| !text.contains("</")).map(|found| found.range())
}

/// Whether a value looks like a token by itself, whatever its field is called. Digests and UUIDs do
/// not count, because they are too common as ordinary values.
pub fn is_token(value: &str) -> bool {
    value.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.+=".contains(&b))
        && value.contains(|c: char| c.is_ascii_uppercase())
        && value.contains(|c: char| c.is_ascii_lowercase())
        && is_generated(value)
}

/// Whether a text has a UUID in it, or a long word that no person would have chosen.
pub fn is_generated(text: &str) -> bool {
    let words = || text.split(|c: char| !c.is_ascii_alphanumeric());
    if text.len() < 16 {
        return false;
    }
    let hex_lengths: Vec<_> =
        words().map(|word| if is_hex(word) { word.len() } else { 0 }).collect();
    // Dashes and underscores cut a base64url token into short words.
    let is_base64 = || {
        let joined = text.replace(['-', '_'], "");
        joined.len() >= 20
            && joined.bytes().all(|b| b.is_ascii_alphanumeric())
            && is_mixed_case(&joined)
            && runs(&joined) * 5 >= joined.len() * 2
    };
    hex_lengths.windows(5).any(|lengths| lengths == [8, 4, 4, 4, 12])
        || words().any(is_random)
        || is_base64()
}

fn is_random(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let numbers = || word.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).count();
    let is_long_and_mixed = || {
        is_mixed_case(word)
            && ((word.len() >= 20 && digits > 8) || (word.len() >= 24 && numbers() > 1))
    };
    word.len() >= 16
        && digits < word.len()
        && (is_hex(word) || runs(word) * 10 >= word.len() * 3 || is_long_and_mixed())
}

/// How many words a name like `getV2Orders` is made of. Random text has one every two characters.
fn runs(word: &str) -> usize {
    let starts_run = |pair: &&[u8]| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    word.as_bytes().windows(2).filter(starts_run).count() + 1
}

fn is_hex(word: &str) -> bool {
    word.bytes().all(|b| b.is_ascii_hexdigit())
}

fn is_mixed_case(word: &str) -> bool {
    word.bytes().any(|b| b.is_ascii_uppercase()) && word.bytes().any(|b| b.is_ascii_lowercase())
}
