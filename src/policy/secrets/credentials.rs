//! Reads a server's Secrets and checks their values.
//!
//! Messages name the Secret and the key, and never the value.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::Secret;

use super::{
    data::SecretData,
    shape,
    text::SecretText,
    vars::{FillError, Filler, Piece},
};
use crate::{
    librechat::placeholder,
    policy::{
        facts::Facts,
        fault::Fault,
        finding::Finding,
        resolved::{Auth, Connection, Process, Proxy, Remote, Resolved},
        rule::Severity,
        rules::{is_env_name, secrets::SECRET_INVALID},
        unwired::{Reason, Unwired},
    },
    text::quoted,
};

/// What a server's Secrets hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Credentials {
    pub headers: BTreeMap<String, SecretText>,
    pub api_key: Option<SecretText>,
    pub proxy: Option<SecretText>,
    pub client_id: Option<SecretText>,
    pub client_secret: Option<SecretText>,
    pub oauth_headers: BTreeMap<String, SecretText>,
    pub env: BTreeMap<String, SecretText>,
    /// The server's URL, if it uses `secretVars`.
    pub url: Vec<Piece>,
    /// The other values that use `secretVars`, keyed by their text in the spec.
    pub texts: BTreeMap<String, Vec<Piece>>,
    /// The first few values that are probably mistakes, as messages.
    pub warnings: Vec<String>,
}

/// The Secrets of one namespace that exist, by name.
pub type Secrets = BTreeMap<String, Secret>;

impl Credentials {
    /// Fails with the first Secret that is missing or invalid.
    pub fn read(server: &Resolved, secrets: &Secrets, facts: Facts) -> Result<Self, Unwired> {
        let mut reader = SecretReader { secrets, facts, refusal: None, findings: Vec::new() };
        let mut credentials = reader.read(server);
        credentials.warnings = reader.findings.iter().take(5).map(Finding::text).collect();
        reader.refusal.map_or(Ok(credentials), Err)
    }

    /// The findings on every Secret that exists. They name the Secret, and have no field.
    pub fn check(server: &Resolved, secrets: &Secrets, facts: Facts) -> Vec<Finding> {
        let mut reader = SecretReader { secrets, facts, refusal: None, findings: Vec::new() };
        reader.read(server);
        reader.findings
    }

    fn fill_texts<'a>(
        &mut self,
        server: &Resolved,
        values: &'a BTreeMap<&str, SecretText>,
    ) -> Result<(), FillError<'a>> {
        if values.is_empty() {
            return Ok(());
        }
        let mut filler = Filler::new(values);
        let texts: Vec<_> = match &server.connection {
            Connection::Remote(remote) => {
                self.url = filler.fill(remote.endpoint.as_str(), true)?;
                remote.headers.values().chain(remote.request_headers.values()).collect()
            }
            Connection::Process(process) => {
                process.args.iter().chain(process.env.values()).collect()
            }
        };
        for text in texts {
            let pieces = filler.fill(text, false)?;
            self.texts.extend((!pieces.is_empty()).then(|| (text.clone(), pieces)));
        }
        Ok(())
    }
}

struct SecretReader<'a> {
    secrets: &'a Secrets,
    facts: Facts<'a>,
    refusal: Option<Unwired>,
    findings: Vec<Finding>,
}

impl SecretReader<'_> {
    fn read(&mut self, server: &Resolved) -> Credentials {
        let mut credentials = match &server.connection {
            Connection::Remote(remote) => self.read_remote(remote),
            Connection::Process(process) => self.read_process(process),
        };
        let mut values = BTreeMap::new();
        for (name, secret) in &server.secret_vars {
            let value = self.with(&secret.name, |data| data.required(&secret.key).map(Some));
            values.extend(value.map(|value| (name.as_str(), value)));
        }
        if let Err((value, fault)) = credentials.fill_texts(server, &values) {
            self.refuse(&value.secret, fault);
        }
        self.warn_of_likely_mistakes(server, &credentials, &values);
        credentials
    }

    fn warn_of_likely_mistakes(
        &mut self,
        server: &Resolved,
        credentials: &Credentials,
        values: &BTreeMap<&str, SecretText>,
    ) {
        let headers = credentials
            .headers
            .iter()
            .map(|(name, text)| (text, shape::of_header(name, text.expose())));
        let key = server
            .remote()
            .and_then(|remote| remote.key.as_ref())
            .zip(credentials.api_key.as_ref());
        let key =
            key.map(|(key, text)| (text, shape::of_api_key(key.kind, &key.header, text.expose())));
        let Credentials { client_id, client_secret, oauth_headers, env, .. } = credentials;
        let others =
            client_id.iter().chain(client_secret).chain(oauth_headers.values()).chain(env.values());
        let others =
            others.chain(values.values()).map(|text| (text, shape::of_any_value(text.expose())));
        let filled = server
            .remote()
            .into_iter()
            .flat_map(|remote| remote.headers.iter().chain(&remote.request_headers));
        let filled = filled.filter_map(|(name, template)| {
            let pieces = credentials.texts.get(template)?;
            let mut names = placeholder::scan(template).names.into_iter();
            let text = names.find_map(|name| values.get(name))?;
            Some((
                text,
                shape::of_header(name, &String::from_iter(pieces.iter().map(Piece::expose))),
            ))
        });
        for (text, mistake) in headers.chain(key).chain(others).chain(filled) {
            let Some((problem, remedy)) = mistake else { continue };
            let problem =
                format!("key {} of Secret {}: {problem}", quoted(&text.key), quoted(&text.secret));
            let finding = Finding::new(&SECRET_INVALID, "", Fault::new(problem, remedy));
            self.findings.push(finding.with_secret(&text.secret).with_severity(Severity::Warning));
        }
        self.findings.dedup();
    }

    fn refuse(&mut self, secret: &str, fault: Fault) {
        let finding = Finding::new(&SECRET_INVALID, "", fault).with_secret(secret);
        self.refusal.get_or_insert_with(|| Unwired::new(Reason::InvalidSecret, finding.text()));
        self.findings.push(finding);
    }

    fn read_remote(&mut self, remote: &Remote) -> Credentials {
        let (mut credentials, facts) = (Credentials::default(), self.facts);
        if let Some(secret) = &remote.headers_secret {
            let written = remote.headers.keys().map(String::as_str);
            let key_header = remote.key.as_ref().map(|key| key.header.as_str());
            let token_header = (remote.auth != Auth::None).then_some("Authorization");
            let taken = written.chain(key_header).chain(token_header);
            credentials.headers = self.with(&secret.name, |data| data.headers(taken));
        }
        if let Some(secret) = remote.key.as_ref().and_then(|key| key.secret.as_ref()) {
            credentials.api_key =
                self.with(&secret.name, |data| data.required(&secret.key).map(Some));
        }
        if let Some(Proxy::Secret(secret)) = &remote.proxy {
            credentials.proxy =
                self.with(&secret.name, |data| data.proxy(&secret.key, facts).map(Some));
        }
        if let Auth::Interactive(sign_in) = &remote.auth {
            if let Some(secret) = &sign_in.options.client_secret_ref {
                (credentials.client_id, credentials.client_secret) =
                    self.with(&secret.name, |data| data.oauth_client(sign_in));
            }
            if let Some(secret) = &sign_in.options.headers_secret_ref {
                credentials.oauth_headers = self.with(&secret.name, |data| data.headers([]));
            }
        }
        credentials
    }

    fn read_process(&mut self, process: &Process) -> Credentials {
        let Some(secret) = &process.env_secret else { return Credentials::default() };
        let key_fault = |key: &str| match key {
            _ if !is_env_name(key) => Some(("is not a valid variable name", "rename it")),
            _ if process.env.contains_key(key) => Some(("is also in spec.stdio.env", "keep one")),
            _ => None,
        };
        let env = self.with(&secret.name, |data| data.all(key_fault));
        Credentials { env, ..Credentials::default() }
    }

    /// Reads from one Secret. A failure is recorded, so that the other Secrets are still checked.
    fn with<T: Default>(
        &mut self,
        name: &str,
        read: impl FnOnce(SecretData) -> Result<T, Fault>,
    ) -> T {
        match self.secrets.get(name).map(|secret| read(SecretData { name, secret })) {
            Some(Ok(value)) => return value,
            Some(Err(fault)) => self.refuse(name, fault),
            None => {
                let message =
                    format!("there is no Secret {}; create it in this namespace", quoted(name));
                self.refusal.get_or_insert(Unwired::new(Reason::SecretNotFound, message));
            }
        }
        T::default()
    }
}
