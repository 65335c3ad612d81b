//! A spec as the rules see it, with each URL parsed and each template scanned once.
//!
//! A new field in which LibreChat expands `${VAR}` must be scanned here. The test
//! `no_field_carries_a_variable_into_a_key_that_librechat_expands` fails until it is.

use std::borrow::Cow;

use super::{defaults, facts::Facts};
use crate::{
    api::{
        ApiKeySource, ChatUiSpec, External, Interactive, McpServerSpec, Mode, OnBehalfOf, Stdio,
        Transport,
    },
    endpoint::{self, Endpoint, UrlError},
    librechat::placeholder::{self, Scan},
    text::entry,
};

pub const URL: &str = "spec.external.url";
pub const PROXY: &str = "spec.external.proxy";
pub const HEADERS: &str = "spec.external.headers";
pub const REQUEST_HEADERS: &str = "spec.external.requestHeaders";
pub const SECRET_VARS: &str = "spec.secretVars";
pub const OAUTH: &str = "spec.external.oauth";
pub const AUTHORIZATION_URL: &str = "spec.external.oauth.interactive.authorizationURL";
pub const PERSISTENCE_WAIT: &str = "spec.external.oauth.interactive.persistenceWaitTimeoutMs";
pub const TOKEN_URL: &str = "spec.external.oauth.interactive.tokenURL";
pub const REVOCATION_URL: &str = "spec.external.oauth.interactive.revocationURL";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Server(Transport),
    Proxy,
    OAuth,
    ExtraOrigin,
}

pub struct UrlField<'a> {
    pub path: Cow<'static, str>,
    pub role: Role,
    pub text: &'a str,
    pub parsed: Result<Endpoint, UrlError>,
}

impl<'a> UrlField<'a> {
    pub fn new(path: impl Into<Cow<'static, str>>, role: Role, text: &'a str) -> Self {
        Self { path: path.into(), role, text, parsed: Endpoint::parse(text) }
    }

    pub fn endpoint(&self) -> Option<&Endpoint> {
        self.parsed.as_ref().ok()
    }
}

/// Where a template's text goes once LibreChat has expanded it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Server,
    OAuthProvider,
    Process,
}

/// A text that LibreChat expands. Texts without a brace are not collected.
pub struct Template<'a> {
    pub path: String,
    pub destination: Destination,
    pub text: &'a str,
    pub is_url: bool,
    pub scan: Scan<'a>,
}

/// An MCPServer. Only the block of its mode is checked; `mode-fields` reports any other block.
pub struct Subject<'a> {
    pub facts: Facts<'a>,
    /// `metadata.name`
    pub name: &'a str,
    pub spec: &'a McpServerSpec,
    pub server_name: Cow<'a, str>,
    pub external: Option<&'a External>,
    pub stdio: Option<&'a Stdio>,
    pub urls: Vec<UrlField<'a>>,
    pub templates: Vec<Template<'a>>,
}

impl<'a> Subject<'a> {
    pub fn new(name: &'a str, spec: &'a McpServerSpec, facts: Facts<'a>) -> Self {
        let mut server = Self {
            facts,
            name,
            spec,
            server_name: defaults::server_name(name, spec),
            external: spec.external.as_ref().filter(|_| spec.mode == Mode::External),
            stdio: spec.stdio.as_deref().filter(|_| spec.mode == Mode::Stdio),
            urls: Vec::new(),
            templates: Vec::new(),
        };
        if let Some(external) = server.external {
            server.read_external(external);
        }
        if let Some(interactive) = server.interactive() {
            server.read_interactive(interactive);
        }
        if let Some(stdio) = server.stdio {
            server.read_stdio(stdio);
        }
        server
    }

    fn read_stdio(&mut self, stdio: &'a Stdio) {
        let Stdio { args, env, .. } = stdio;
        for (index, arg) in args.iter().enumerate() {
            self.add_text(Destination::Process, arg, || format!("spec.stdio.args[{index}]"));
        }
        for (name, value) in env {
            self.add_text(Destination::Process, value, || entry("spec.stdio.env", name));
        }
    }

    fn read_external(&mut self, external: &'a External) {
        let External { url, proxy, .. } = external;
        self.add_url(URL, Role::Server(defaults::transport(external)), url);
        if let Some(proxy) = proxy {
            self.add_url(PROXY, Role::Proxy, proxy);
        }
        for (map, name, value) in headers_of(external) {
            self.add_text(Destination::Server, value, || entry(map, name));
        }
    }

    fn read_interactive(&mut self, interactive: &'a Interactive) {
        let Interactive { authorization_url, token_url, revocation_url, scopes, audience, .. } =
            interactive;
        for (path, url) in [
            (AUTHORIZATION_URL, authorization_url),
            (TOKEN_URL, token_url),
            (REVOCATION_URL, revocation_url),
        ] {
            if let Some(url) = url {
                self.add_url(path, Role::OAuth, url);
            }
        }
        for (index, scope) in scopes.iter().enumerate() {
            let path = || format!("{OAUTH}.interactive.scopes[{index}]");
            self.add_text(Destination::OAuthProvider, scope, path);
        }
        if let Some(audience) = audience {
            let path = || format!("{OAUTH}.interactive.audience");
            self.add_text(Destination::OAuthProvider, audience, path);
        }
    }

    fn add_url(&mut self, path: &'static str, role: Role, text: &'a str) {
        let url = UrlField::new(path, role, text);
        let destination = match role {
            Role::Server(_) => Some(Destination::Server),
            Role::OAuth => Some(Destination::OAuthProvider),
            Role::Proxy | Role::ExtraOrigin => None,
        };
        if let Some(destination) = destination.filter(|_| url.parsed.is_ok()) {
            self.add_template(destination, endpoint::after_origin(text), true, || path.into());
        }
        self.urls.push(url);
    }

    fn add_text(&mut self, to: Destination, text: &'a str, path: impl FnOnce() -> String) {
        self.add_template(to, text, false, path);
    }

    fn add_template(
        &mut self,
        destination: Destination,
        text: &'a str,
        is_url: bool,
        path: impl FnOnce() -> String,
    ) {
        if text.bytes().any(|b| matches!(b, b'{' | b'}')) {
            let scan = placeholder::scan(text);
            self.templates.push(Template { path: path(), destination, text, is_url, scan });
        }
    }

    /// The URL at a path, if it is set and parses.
    pub fn endpoint(&self, path: &str) -> Option<&Endpoint> {
        self.urls.iter().find(|url| url.path == path)?.endpoint()
    }

    pub fn interactive(&self) -> Option<&'a Interactive> {
        self.external?.oauth.as_ref()?.interactive.as_ref()
    }

    pub fn on_behalf_of(&self) -> Option<&'a OnBehalfOf> {
        self.external?.oauth.as_ref()?.on_behalf_of.as_ref()
    }

    pub fn has_oauth(&self) -> bool {
        self.external.is_some_and(|external| external.oauth.is_some())
    }

    pub fn catalog_key(&self) -> Option<&'a str> {
        self.spec.catalog.as_deref().filter(|_| self.spec.mode == Mode::Catalog)
    }

    pub fn has_users_own_key(&self) -> bool {
        let key = self.external.and_then(|external| external.api_key.as_ref());
        key.is_some_and(|key| key.source == ApiKeySource::User)
    }

    /// The names of the values that each user enters.
    pub fn user_variables(&self) -> impl Iterator<Item = &str> {
        let declared = self.spec.custom_user_vars.keys().map(String::as_str);
        self.has_users_own_key().then_some(placeholder::USER_API_KEY).into_iter().chain(declared)
    }

    pub fn is_secret_var(&self, name: &str) -> bool {
        self.spec.secret_vars.contains_key(name)
    }

    /// The name in each `{{NAME}}` of the spec.
    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.templates.iter().flat_map(|template| template.scan.names.iter().copied())
    }

    /// The timeout of a call, with its path.
    pub fn call_timeout(&self) -> Option<(&'static str, i64)> {
        let external = self.external.map(defaults::external_timeout_ms);
        let stdio = self.stdio.map(defaults::stdio_timeout_ms);
        let external = external.map(|ms| ("spec.external.timeoutMs", ms));
        external.or(stdio.map(|ms| ("spec.stdio.timeoutMs", ms)))
    }

    pub fn timeouts(&self) -> impl Iterator<Item = (&'static str, i64)> {
        let others = [
            ("spec.external.initTimeoutMs", self.external.and_then(|e| e.init_timeout_ms)),
            ("spec.external.sseReadTimeoutMs", self.external.and_then(|e| e.sse_read_timeout_ms)),
            (
                "spec.external.oauth.interactive.refreshWaitTimeoutMs",
                self.interactive().and_then(|flow| flow.refresh_wait_timeout_ms),
            ),
            (
                PERSISTENCE_WAIT,
                self.interactive().and_then(|flow| flow.persistence_wait_timeout_ms),
            ),
            ("spec.stdio.initTimeoutMs", self.stdio.and_then(|stdio| stdio.init_timeout_ms)),
        ];
        let others = others.into_iter().filter_map(|(path, ms)| Some((path, ms?)));
        self.call_timeout().into_iter().chain(others)
    }
}

/// The entries of `headers` and `requestHeaders`: the map's path, the name and the value.
pub fn headers_of(external: &External) -> impl Iterator<Item = (&'static str, &str, &str)> {
    let maps = [(HEADERS, &external.headers), (REQUEST_HEADERS, &external.request_headers)];
    maps.into_iter()
        .flat_map(|(path, map)| map.iter().map(move |(name, value)| (path, &**name, &**value)))
}

pub fn extra_origins(spec: &ChatUiSpec) -> Vec<UrlField<'_>> {
    let path = |index| format!("spec.librechat.extraAllowedOrigins[{index}]");
    let origins = spec.extra_allowed_origins().iter().enumerate();
    origins.map(|(index, text)| UrlField::new(path(index), Role::ExtraOrigin, text)).collect()
}
