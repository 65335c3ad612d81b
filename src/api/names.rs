//! The operator's namespaces, and the names that Kubernetes accepts.

/// Where the operator runs and its license is kept.
pub const OPERATOR_NAMESPACE: &str = "navique-system";
/// Where the bundled servers run.
pub const CATALOG_NAMESPACE: &str = "navique-mcp-system";

/// A lower-case RFC 1123 subdomain, which the name of most objects must be.
pub fn is_dns_name(name: &str) -> bool {
    name.len() <= 253 && name.split('.').all(is_dns_word)
}

/// A lower-case RFC 1123 label, which the name of a namespace must be.
pub fn is_dns_label(name: &str) -> bool {
    name.len() <= 63 && is_dns_word(name)
}

fn is_dns_word(word: &str) -> bool {
    word.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        && !(word.is_empty() || word.starts_with('-') || word.ends_with('-'))
}

/// Whether a Secret or a ConfigMap can have this key.
pub fn is_secret_key(key: &str) -> bool {
    (1..=253).contains(&key.len())
        && key.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
        && key != "."
        && !key.starts_with("..")
}
