//! LibreChat's `{{NAME}}` placeholders: which exist, and where a text holds one.

/// The variable that `apiKey.source: user` declares.
pub const USER_API_KEY: &str = "MCP_API_KEY";

/// The prefix of LibreChat's own placeholders.
pub const RESERVED_PREFIX: &str = "LIBRECHAT_";

/// The placeholders that expand to a user's SSO token.
pub const TOKENS: &[&str] = &[
    "LIBRECHAT_OPENID_ACCESS_TOKEN",
    "LIBRECHAT_OPENID_TOKEN",
    "LIBRECHAT_OPENID_ID_TOKEN",
    "LIBRECHAT_GRAPH_ACCESS_TOKEN",
];

/// The prefix of the placeholders that have a value only during a chat request.
pub const BODY_PREFIX: &str = "LIBRECHAT_BODY_";

const DETAILS: &[&str] = &[
    "LIBRECHAT_USER_ID",
    "LIBRECHAT_USER_NAME",
    "LIBRECHAT_USER_USERNAME",
    "LIBRECHAT_USER_EMAIL",
    "LIBRECHAT_USER_PROVIDER",
    "LIBRECHAT_USER_ROLE",
    "LIBRECHAT_USER_GOOGLEID",
    "LIBRECHAT_USER_FACEBOOKID",
    "LIBRECHAT_USER_OPENIDID",
    "LIBRECHAT_USER_SAMLID",
    "LIBRECHAT_USER_LDAPID",
    "LIBRECHAT_USER_GITHUBID",
    "LIBRECHAT_USER_DISCORDID",
    "LIBRECHAT_USER_APPLEID",
    "LIBRECHAT_USER_EMAILVERIFIED",
    "LIBRECHAT_USER_TWOFACTORENABLED",
    "LIBRECHAT_USER_TERMSACCEPTED",
    "LIBRECHAT_USER_TERMSACCEPTEDAT",
    "LIBRECHAT_BODY_CONVERSATIONID",
    "LIBRECHAT_BODY_PARENTMESSAGEID",
    "LIBRECHAT_BODY_MESSAGEID",
    "LIBRECHAT_OPENID_USER_ID",
    "LIBRECHAT_OPENID_USER_EMAIL",
    "LIBRECHAT_OPENID_USER_NAME",
    "LIBRECHAT_OPENID_EXPIRES_AT",
];

pub fn holds_token(text: &str) -> bool {
    text.contains("{{") && scan(text).names.iter().any(|name| TOKENS.contains(name))
}

pub fn built_in<'a>() -> impl Iterator<Item = &'a str> {
    DETAILS.iter().chain(TOKENS).copied()
}

#[derive(Debug, Default, PartialEq)]
pub struct Scan<'a> {
    /// The name in each `{{NAME}}`, in order.
    pub names: Vec<&'a str>,
    /// Whether braces remain outside the placeholders. LibreChat expands in several passes, so
    /// after one pass those could form a new placeholder that no rule has checked.
    pub has_loose_braces: bool,
}

pub fn scan(text: &str) -> Scan<'_> {
    let mut names = Vec::new();
    let mut left = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['{', '}']) {
        let (before, tail) = rest.split_at(start);
        // All that matters is whether braces are adjacent, so keep only one character of the text
        // between them.
        left.extend(before.chars().next());
        // `${VAR}` is another rule's finding.
        let variable = before.ends_with('$').then(|| enclosed(tail, "{", "}")).flatten();
        rest = if let Some((_, after)) = variable {
            after
        } else if let Some((name, after)) = enclosed(tail, "{{", "}}") {
            names.push(name);
            after
        } else {
            left.push_str(&tail[..1]);
            &tail[1..]
        };
    }
    // Nested JSON also ends in `}}`, but its braces are balanced.
    let is_unopened = left.matches('}').count() > left.matches('{').count();
    Scan { names, has_loose_braces: left.contains("{{") || (left.contains("}}") && is_unopened) }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Text(&'a str),
    /// The name in a `{{NAME}}`.
    Placeholder(&'a str),
}

/// Splits a text at its placeholders. No text token is empty.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut position) = (Vec::new(), 0, 0);
    while let Some(offset) = text[position..].find("{{") {
        let open = position + offset;
        position = open + 1;
        if let Some((name, after)) = enclosed(&text[open..], "{{", "}}") {
            tokens.extend([Token::Text(&text[start..open]), Token::Placeholder(name)]);
            start = text.len() - after.len();
            position = start;
        }
    }
    tokens.push(Token::Text(&text[start..]));
    tokens.retain(|token| *token != Token::Text(""));
    tokens
}

/// The brace-free text between `open` and `close` at the start of `text`, and what follows.
fn enclosed<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let text = text.strip_prefix(open)?;
    let (inner, after) = text.split_at(text.find(['{', '}'])?);
    Some((inner, after.strip_prefix(close)?))
}
