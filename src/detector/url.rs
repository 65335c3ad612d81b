//! Credentials in the path and query of a URL.

use super::words::{is_credential_name, is_generated, is_id_name, is_literal, span_of};
use crate::{endpoint::after_origin, yaml::Span};

/// In order. Each is a whole path segment, or a parameter's whole value.
pub fn credentials(url: &str) -> Vec<Span> {
    let rest = after_origin(url);
    let (path, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
    let is_token =
        |label: &str, value: &str| is_generated(value) && !is_id_name(label) && is_literal(value);
    let segments = path.split('/').zip(path.split('/').skip(1));
    let in_path = segments.filter(|(before, segment)| is_token(before, segment));
    let parameters = query.split(['&', '#']).map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    let in_query = parameters.filter(|(name, value)| {
        is_token(name, value) || (is_credential_name(name) && is_literal(value))
    });
    in_path.chain(in_query).map(|(_, value)| span_of(value, url)).collect()
}
