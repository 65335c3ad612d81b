//! Finds literal credentials. The rules, `lint` and `import` all use this one detector.
//!
//! It looks at names, such as `X-Api-Key`, and at the form of values, such as a long run of mixed
//! letters and digits. It can miss one, so its findings are only ever warnings.

mod prose;
#[cfg(test)]
mod tests;
mod url;
mod words;

pub use prose::masked;
pub use words::{
    has_reference, is_credential_name, is_emptied_header, is_id_variable, mentions_credential,
    sample_in,
};

use crate::yaml::Span;

/// Where a text is used, which says what to look for.
#[derive(Clone, Copy, Debug)]
pub enum Context<'a> {
    /// An MCP server's URL. Hosted servers often have a key in the path.
    ServerUrl,
    /// The value of the header, variable or setting of this name.
    Named(&'a str),
    /// A command's argument, given the one before it.
    Argument { previous: &'a str },
    /// Any other text, in which only a label such as `token=` marks a credential.
    Text,
}

/// The credentials in `text`, in order and without overlaps.
pub fn find(context: Context, text: &str) -> Vec<Span> {
    let label = match context {
        Context::ServerUrl => return url::credentials(text),
        Context::Text => return merged(prose::credentials(text)),
        Context::Named(name) => Some(name),
        Context::Argument { previous } => flag_name(previous).filter(|_| !text.starts_with('-')),
    };
    let value = text.trim();
    let is_labelled = label.is_some_and(is_credential_name);
    let is_whole = if is_labelled {
        words::is_literal(value)
    } else {
        !label.is_some_and(words::is_id_name) && words::is_token(value)
    };
    if is_whole {
        return vec![words::span_of(value, text)];
    }
    let mut spans = prose::credentials(text);
    for address in urls_in(text) {
        let start = words::span_of(address, text).start;
        spans.extend(
            url::credentials(address).iter().map(|span| start + span.start..start + span.end),
        );
    }
    if is_labelled && text.contains("{{") {
        spans.extend(prose::beside_placeholders(text));
    }
    merged(spans)
}

/// Whether `import` should move a value to a Secret. Moving a harmless value costs nothing, so this
/// errs on the side of yes.
pub fn may_be_credential(name: &str, value: &str) -> bool {
    !value.trim().is_empty()
        && (mentions_credential(name)
            || name.to_ascii_lowercase().ends_with("key")
            || !find(Context::Named(name), value).is_empty()
            || prose::long_words(value).next().is_some())
}

/// A server's URL with `***` for each credential, for a status or a message.
pub fn masked_url(url: &str) -> String {
    let mut masked = url.to_owned();
    find(Context::ServerUrl, url)
        .into_iter()
        .rev()
        .for_each(|span| masked.replace_range(span, "***"));
    masked
}

/// The http and websocket URLs in a text, including those after a flag, as in `--url=https://a`.
fn urls_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == '"' || c == '\'').filter_map(|word| {
        let before = &word[..word.find("://")?];
        let scheme = ["http", "https", "ws", "wss"].into_iter().find(|it| before.ends_with(it))?;
        Some(&word[before.len() - scheme.len()..])
    })
}

/// The name of a flag whose value is the next argument.
fn flag_name(argument: &str) -> Option<&str> {
    argument.strip_prefix("--").filter(|name| !name.contains('=') && !name.starts_with("no-"))
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    spans
}
