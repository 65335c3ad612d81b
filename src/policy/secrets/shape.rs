//! Values of Secrets that LibreChat can send, and that the server will probably refuse.

use crate::{api::AuthorizationType, detector, librechat::http};

/// A problem and its remedy. Neither quotes the value.
pub type Mistake = (&'static str, &'static str);

/// These mistakes show at the start of a value, and hundreds of servers may share a long one.
fn start_of(value: &str) -> &str {
    &value[..value.floor_char_boundary(1024)]
}

pub fn of_any_value(value: &str) -> Option<Mistake> {
    let problem = match start_of(value) {
        start if detector::sample_in(start).is_some() => "it is a sample value, not a real one",
        start if detector::has_reference(start) => "it names a variable, which nothing expands",
        _ => return None,
    };
    Some((problem, "fill the value in"))
}

pub fn of_header(name: &str, value: &str) -> Option<Mistake> {
    let is_scheme =
        |word: &str| ["Basic", "Bearer", "Token"].iter().any(|it| it.eq_ignore_ascii_case(word));
    let words: Vec<_> = start_of(value).split_whitespace().collect();
    let of_authorization = || match words[..] {
        [first, ..]
            if (words.len() == 1 && is_scheme(first)) || detector::is_emptied_header(value) =>
        {
            Some(("it has an authentication scheme but no token", "fill the token in"))
        }
        [token] if !token.contains("${") => {
            Some(("it has no authentication scheme", "put one such as `Bearer ` before the token"))
        }
        [first, second, ..] if is_scheme(first) && is_scheme(second) => {
            Some(("it has two authentication schemes", "remove one"))
        }
        [scheme, pair] if scheme.eq_ignore_ascii_case("Basic") && pair.contains(':') => Some((
            "the user name and password are not encoded",
            "store the base64 of user:password",
        )),
        _ => None,
    };
    http::header_problem(name, value)
        .or_else(|| of_any_value(value))
        .or_else(|| name.eq_ignore_ascii_case("Authorization").then(of_authorization).flatten())
}

/// LibreChat puts the scheme before the key, and changes nothing else.
pub fn of_api_key(kind: AuthorizationType, header: &str, key: &str) -> Option<Mistake> {
    match of_header(header, &format!("{}{key}", kind.prefix())) {
        Some(_)
            if kind != AuthorizationType::Custom
                && key.to_ascii_lowercase().starts_with(&kind.prefix().to_ascii_lowercase()) =>
        {
            Some((
                "it starts with the authentication scheme, which LibreChat adds a second time",
                "store only the key",
            ))
        }
        mistake => mistake,
    }
}
