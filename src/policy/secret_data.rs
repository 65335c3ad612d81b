//! Reads the keys of one Secret, and refuses values that LibreChat cannot be given.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::Secret;

use super::{
    engine::check_url,
    facts::Facts,
    fault::Fault,
    resolved::SignIn,
    rules::{URL_CREDENTIALS, is_header_name},
    secret_text::{SecretText, VARIABLE_PREFIX},
    subject::{PROXY, Role, UrlField},
};
use crate::text::quoted;

/// LibreChat could not start with a longer one: Linux limits a variable to 128 KiB.
const LONGEST_VALUE: usize = 64 * 1024;

/// The most keys of a Secret that is used whole. More would not fit in LibreChat's environment.
pub const MAX_SECRET_KEYS: usize = 2000;

/// One Secret that exists.
pub struct SecretData<'a> {
    pub name: &'a str,
    pub secret: &'a Secret,
}

impl<'a> SecretData<'a> {
    fn invalid(&self, key: &str, (problem, remedy): (&str, &str)) -> Fault {
        Fault::new(format!("key {} of Secret {} {problem}", quoted(key), quoted(self.name)), remedy)
    }

    fn optional(&self, key: &str) -> Result<Option<SecretText>, Fault> {
        let Some(bytes) = self.secret.data.as_ref().and_then(|data| data.get(key)) else {
            return Ok(None);
        };
        let trimmed = |text: &'a str| text.trim_start_matches('\u{feff}').trim();
        let fault = match str::from_utf8(&bytes.0).map(trimmed) {
            // If a server could read the Secret that we write, that would grow with every reconcile.
            _ if key.starts_with(VARIABLE_PREFIX) => {
                ("is the operator's own", "use the original Secret")
            }
            Err(_) => ("is not UTF-8 text", "store it as text"),
            Ok("") => ("is empty", "fill it in or remove it"),
            Ok(text) if text.len() > LONGEST_VALUE => ("is over 64 KiB", "shorten it"),
            Ok(text) if text.contains(char::is_control) => {
                ("holds a control character", "put the value on one line")
            }
            // LibreChat would expand it, and could send out the user's token.
            Ok(text) if text.contains("{{") => ("holds `{{`", "write placeholders in the spec"),
            Ok(text) => return Ok(Some(SecretText::new(self.name, key, text))),
        };
        Err(self.invalid(key, fault))
    }

    pub fn required(&self, key: &str) -> Result<SecretText, Fault> {
        self.optional(key)?.ok_or_else(|| self.invalid(key, ("is missing", "add it")))
    }

    pub fn all(
        &self,
        mut key_fault: impl FnMut(&str) -> Option<(&'static str, &'static str)>,
    ) -> Result<BTreeMap<String, SecretText>, Fault> {
        if self.secret.data.as_ref().is_some_and(|data| data.len() > MAX_SECRET_KEYS) {
            let problem = format!("Secret {} has over {MAX_SECRET_KEYS} keys", quoted(self.name));
            return Err(Fault::new(
                problem,
                "give this server a Secret with only the keys it needs",
            ));
        }
        let keys = self.secret.data.iter().flat_map(BTreeMap::keys);
        let entries = keys.map(|key| match key_fault(key) {
            Some(fault) => Err(self.invalid(key, fault)),
            None => Ok((key.clone(), self.required(key)?)),
        });
        let entries: BTreeMap<_, _> = entries.collect::<Result<_, _>>()?;
        if entries.is_empty() {
            return Err(Fault::new(
                format!("Secret {} has no keys", quoted(self.name)),
                "fill it in",
            ));
        }
        Ok(entries)
    }

    /// Every key as a header. `taken` has the headers that the spec already sets.
    pub fn headers<'h>(
        &self,
        taken: impl IntoIterator<Item = &'h str>,
    ) -> Result<BTreeMap<String, SecretText>, Fault> {
        let mut taken: BTreeSet<_> = taken.into_iter().map(str::to_ascii_lowercase).collect();
        self.all(|key| {
            if !is_header_name(key) {
                return Some(("is no header name", "rename it"));
            }
            let is_first = taken.insert(key.to_ascii_lowercase());
            (!is_first)
                .then_some(("is a header that the spec or another key also sets", "keep one"))
        })
    }

    /// The client's id and its secret.
    pub fn oauth_client(
        &self,
        sign_in: &SignIn,
    ) -> Result<(Option<SecretText>, Option<SecretText>), Fault> {
        let (id, secret) = (self.required("client-id")?, self.optional("client-secret")?);
        if secret.is_some() && sign_in.endpoints.is_none() {
            let problem = "makes LibreChat exit unless both OAuth endpoints are given";
            let remedy = "set authorizationURL and tokenURL, or remove the key";
            return Err(self.invalid("client-secret", (problem, remedy)));
        }
        Ok((Some(id), secret))
    }

    pub fn proxy(&self, key: &str, facts: Facts) -> Result<SecretText, Fault> {
        let value = self.required(key)?;
        let findings = check_url(&UrlField::new(PROXY, Role::Proxy, value.expose()), facts);
        // Only the rule is named, since a finding's text may hold the host.
        match findings.iter().find(|found| found.is_error() && *found.rule != URL_CREDENTIALS) {
            None => Ok(value),
            Some(finding) => {
                let remedy = format!("see `kubectl mcp explain {0}` [{0}]", finding.rule.id);
                Err(self.invalid(key, ("is no usable proxy URL", &remedy)))
            }
        }
    }
}
