//! Reads a server's Secrets and checks their values.
//!
//! Messages name the Secret and the key, and never the value.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use k8s_openapi::api::core::v1::Secret;

use super::{
    engine::check_url,
    facts::Facts,
    fault::Fault,
    finding::Finding,
    resolved::{Auth, Connection, Process, Proxy, Remote, Resolved, SignIn},
    rule::Rule,
    rules::{URL_CREDENTIALS, is_env_name, is_header_name},
    subject::{PROXY, Role, UrlField},
    unwired::{Reason, Unwired},
};
use crate::text::quoted;

/// The prefix of the environment variables that carry Secrets' values to LibreChat.
pub const VARIABLE_PREFIX: &str = "NAVIQUE_MCP_";

/// LibreChat could not start with a longer one: Linux limits a variable to 128 KiB.
const LONGEST_VALUE: usize = 64 * 1024;

macro_rules! with_secret {
    ($data:literal) => {
        concat!(
            "apiVersion: core.navique.com/v1alpha1\nkind: MCPServer\nmetadata: {name: docs}\nspec: \n",
            "  mode: external\n  external: {url: 'http://docs/mcp', headersSecretRef: {name: auth}}\n",
            "---\napiVersion: v1\nkind: Secret\nmetadata: {name: auth}\nstringData: ",
            $data,
            "\n"
        )
    };
}

pub const SECRET_INVALID: Rule = Rule::lint(
    "secret-invalid",
    "A Secret among the files holds what its server needs",
    "The webhook reads no Secret, so the server is admitted and then refused as \
             InvalidSecret. A `${VAR}` in a Secret is a warning: it would be sent as it stands.",
    [with_secret!("{Authorization: ''}"), with_secret!("{Authorization: Bearer abc123}")],
);

/// A checked, trimmed value of a Secret. It cannot be printed or serialized by accident.
#[derive(Clone, PartialEq, Eq)]
pub struct SecretText {
    pub secret: String,
    pub key: String,
    value: String,
}

impl SecretText {
    pub fn expose(&self) -> &str {
        &self.value
    }
}

impl fmt::Debug for SecretText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "(key {} of Secret {})", self.key, self.secret)
    }
}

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
}

/// The Secrets of one namespace that exist, by name.
pub type Secrets = BTreeMap<String, Secret>;

impl Credentials {
    /// Fails with the first Secret that is missing or invalid.
    pub fn read(server: &Resolved, secrets: &Secrets, facts: Facts) -> Result<Self, Unwired> {
        let mut reader = SecretReader { secrets, facts, refusal: None, findings: Vec::new() };
        let credentials = reader.read(server);
        reader.refusal.map_or(Ok(credentials), Err)
    }

    /// The findings on every Secret that exists. They name the Secret, and have no field.
    pub fn check(server: &Resolved, secrets: &Secrets, facts: Facts) -> Vec<Finding> {
        let mut reader = SecretReader { secrets, facts, refusal: None, findings: Vec::new() };
        reader.read(server);
        reader.findings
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
        match &server.connection {
            Connection::Remote(remote) => self.read_remote(remote),
            Connection::Process(process) => self.read_process(process),
        }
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
            _ if !is_env_name(key) => Some(("is no variable name", "rename it")),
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
        let refusal = match self.secrets.get(name).map(|secret| read(SecretData { name, secret })) {
            Some(Ok(value)) => return value,
            Some(Err(fault)) => {
                let finding = Finding::new(&SECRET_INVALID, "", fault).with_secret(name);
                let refusal = Unwired::new(Reason::InvalidSecret, finding.text());
                self.findings.push(finding);
                refusal
            }
            None => Unwired::new(
                Reason::SecretNotFound,
                format!("there is no Secret {}; create it in this namespace", quoted(name)),
            ),
        };
        self.refusal.get_or_insert(refusal);
        T::default()
    }
}

/// One Secret that exists.
struct SecretData<'a> {
    name: &'a str,
    secret: &'a Secret,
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
            Ok(text) => {
                let (secret, key, value) = (self.name.into(), key.into(), text.into());
                return Ok(Some(SecretText { secret, key, value }));
            }
        };
        Err(self.invalid(key, fault))
    }

    fn required(&self, key: &str) -> Result<SecretText, Fault> {
        self.optional(key)?.ok_or_else(|| self.invalid(key, ("is missing", "add it")))
    }

    fn all(
        &self,
        mut key_fault: impl FnMut(&str) -> Option<(&'static str, &'static str)>,
    ) -> Result<BTreeMap<String, SecretText>, Fault> {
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
    fn headers<'h>(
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
    fn oauth_client(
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

    fn proxy(&self, key: &str, facts: Facts) -> Result<SecretText, Fault> {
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
