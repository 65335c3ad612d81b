//! Finds literal credentials in text. The rules, `lint` and `import` all use this one detector.

use std::sync::LazyLock;

use regex::Regex;

use crate::yaml::Span;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid regex")
}

/// A URL's user info, also if a slash in the password spoils the URL, or a well-known token.
static EVIDENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"://([^/\s"']+|[^/\s"':\[]+:[0-9]*[^\s"'/0-9][^\s"']*)@"#,
        r"|(?-u:\b)[Bb]earer +([A-Za-z0-9._~+/=-]{8,})",
        r"|(?-u:\b)((?:sk-|ghp_|github_pat_|glpat-|xox[abp]-)[A-Za-z0-9_-]{8,})",
    ))
});

/// User info in a URL that lacks its scheme. An image with a tag and a digest looks the same.
static BARE_USER_INFO: LazyLock<Regex> = LazyLock::new(|| pattern(r#"([^\s"'/:]+:[^\s"'/]+)@"#));

/// The start of `name=value`, `name: value` or `--name value`, and the quote that opens the value.
/// A flag and its value may also be two items of a YAML list.
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(/?[A-Za-z0-9_-]+)["']?(=|: *|\s*,\s*| *[\r\n]+ *- +| +)(["']?)"#));

static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[A-Za-z0-9]{16,}"));

/// Whether a header, variable, flag or query parameter of this name takes a credential. Only the
/// last word counts, so `X-Api-Key` and `apiKey` do and `X-Token-Budget` does not.
pub fn is_credential_name(name: &str) -> bool {
    const WORDS: [&str; 11] = [
        "authorization",
        "auth",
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
    const ENDINGS: [&str; 5] = ["token", "secret", "password", "passphrase", "apikey"];
    let last = name.rsplit(['-', '_']).next().unwrap_or(name);
    let starts_word = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let start = last.as_bytes().windows(2).rposition(starts_word).map_or(0, |index| index + 1);
    let last = last[start..].to_ascii_lowercase();
    WORDS.contains(&&*last) || ENDINGS.iter().any(|ending| last.ends_with(ending))
}

/// The parts that are credentials by their context, such as the value after `token=`. A `${VAR}` or
/// a placeholder is only a reference, and does not count.
pub fn marked(text: &str) -> Vec<Span> {
    let evident =
        EVIDENT.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let mut end = 0;
    let assigned = ASSIGNMENT.captures_iter(text).filter_map(|found| {
        let (_, [name, sign, quote]) = found.extract();
        let start = found.get_match().end();
        let rest = &text[start..];
        // A host and its port, an image and its tag, a nested mapping, or a file's path.
        let is_other =
            (sign == ":" && name.starts_with('/')) || rest.starts_with(['{', '[', '/', '.', '~']);
        let is_prose =
            !sign.starts_with(['=', ':']) && (!name.starts_with("--") || rest.starts_with('-'));
        if start < end || is_other || is_prose || !is_credential_name(name.trim_start_matches('/'))
        {
            return None;
        }
        let stops = match (quote, sign) {
            ("", _) if sign.starts_with(':') => ",}\"'\n",
            ("", _) if sign.contains(',') => ",]\n",
            ("", _) => "&\"' \n",
            (quote, _) => quote,
        };
        end = start + rest.find(|c| stops.contains(c)).unwrap_or(rest.len());
        Some(start..end)
    });
    let is_literal = |part: &str| {
        let is_switch = matches!(part.trim(), "" | "true" | "false" | "none" | "oauth");
        !(is_switch || part.contains("{{") || part.contains("${"))
    };
    evident
        .map(|part| part.range())
        .chain(assigned)
        .filter(|span| is_literal(&text[span.clone()]))
        .collect()
}

/// The words that look generated: tokens, but also ids and digests.
pub fn random(text: &str) -> impl Iterator<Item = Span> {
    let is_mixed = |word: &str| word.bytes().filter(u8::is_ascii_digit).count() > 1;
    WORD.find_iter(text).filter(move |word| is_mixed(word.as_str())).map(|word| word.range())
}

/// The text with a star for each byte of a possible credential, so that offsets still hold.
pub fn masked(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let user_info =
        BARE_USER_INFO.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()));
    marked(text)
        .into_iter()
        .chain(random(text))
        .chain(user_info)
        .for_each(|span| bytes[span].fill(b'*'));
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_credentials() {
        for (text, shown) in [
            ("url: https://me:pw@a.example.com/x", "url: https://*****@a.example.com/x"),
            ("proxy: http://me:p/w@proxy", "proxy: http://******@proxy"),
            ("url: http://a/?n=1&exaApiKey=é1&m=2", "url: http://a/?n=1&exaApiKey=***&m=2"),
            ("{Authorization: Basic abc, X-Team: a}", "{Authorization: *********, X-Team: a}"),
            (r#""PGPASSWORD": "a, b", "n": 1"#, r#""PGPASSWORD": "****", "n": 1"#),
            ("run --api-key abc --port 1", "run --api-key *** --port 1"),
            (r#"["--api-key", "a b", "--port", 1]"#, r#"["--api-key", "***", "--port", 1]"#),
            ("[--password, abc, --token,d]", "[--password, ***, --token,*]"),
            ("- '--password'\r\n  - 1234", "- '--password'\r\n  - ****"),
            ("/s/A1b2C3d4E5f6G7h8/sse", "/s/****************/sse"),
        ] {
            assert_eq!(masked(text), shown);
        }
    }

    #[test]
    fn leaves_what_only_names_a_credential() {
        for text in [
            "Authorization: 'Bearer {{TOKEN}}'",
            "X-Key: ${KEY}",
            "apiKey: {source: user}",
            "X-Token-Budget: 100",
            "http://auth:8080/@scope/server",
            "run --auth none --no-auth --port 1",
            "[--no-auth, --port, 1]",
            "scopes: [token, profile]",
            "description: the key to success",
            "--key=/etc/tls/tls.key",
            "@modelcontextprotocol/server-memory@2025.1.1",
        ] {
            assert_eq!(masked(text), text);
        }
    }
}
