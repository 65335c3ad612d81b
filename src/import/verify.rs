//! Checks an imported server as the cluster will, and collects the PlatformConfig settings that it
//! needs.

use std::collections::BTreeSet;

use k8s_openapi::{ByteString, api::core::v1::Secret};
use serde_json::{Value, json};

use super::{
    draft::Draft,
    entry::Texts,
    note::{Level, Note},
    options::Options,
};
use crate::{
    api::{
        McpServerSpec, PLATFORM_CONFIG_NAME, PlatformConfig, PlatformConfigSpec, Security,
        Settings, is_secret_key,
    },
    endpoint::Endpoint,
    librechat::holds_variable,
    license::{Feature, License},
    lint::{Resource, decode},
    policy::{self, Credentials, Facts, Finding},
    text::quoted,
    yaml::{self, Dialect},
};

/// What the imported servers need of the cluster.
#[derive(Default)]
pub struct Requirements {
    stdio: bool,
    loopback: bool,
    token_hosts: BTreeSet<String>,
    /// Once `tokenHosts` has an entry, on-behalf-of servers must be listed in it too.
    on_behalf_of_hosts: BTreeSet<String>,
    oauth: bool,
    pub native_tools: bool,
}

/// Fails with the reason to leave the server out.
pub fn verify(draft: &mut Draft, options: &Options, needs: &mut Requirements) -> Result<(), Note> {
    let refusal = |level, text: String| Note::new(level, &draft.at, text);
    if let Some(fault) = schema_fault(draft, options) {
        return Err(refusal(Level::Error, fault));
    }
    let hosts = receivers(&draft.spec);
    let (lenient, strict) = (lenient_settings(&draft.spec, ""), Settings::default());
    let facts = Facts { namespace: "", settings: &lenient, license: &License::unrestricted() };
    let findings = policy::check_server(&draft.names.object, &draft.spec, facts);
    let server = policy::resolve(&draft.names.object, &draft.spec, facts).map_err(|refused| {
        // LibreChat accepts these. Only our rules refuse them, so the file is not at fault.
        let is_ours = |finding: &Finding| {
            matches!(finding.rule.id, "env-reference" | "url-credentials" | "secret-var")
        };
        let only_ours = findings.iter().filter(|finding| finding.is_error()).all(is_ours);
        refusal(if only_ours { Level::Warning } else { Level::Error }, refused.message)
    })?;

    if let Some(key) = draft.secrets.values().flat_map(Texts::keys).find(|key| !is_secret_key(key))
    {
        return Err(refusal(
            Level::Warning,
            format!("{} is not a valid Secret key; rename it", quoted(key)),
        ));
    }
    let mut secrets = draft.secrets.clone();
    // An unfilled `${VAR}` passes the checks everywhere except in a proxy URL, so use a dummy URL
    // there.
    let proxy =
        draft.spec.external.as_ref().and_then(|external| external.proxy_secret_ref.as_ref());
    let proxy = proxy.and_then(|proxy| secrets.get_mut(&proxy.name)?.get_mut(&proxy.key));
    if let Some(url) = proxy.filter(|url| holds_variable(url)) {
        *url = "http://proxy".into();
        draft.notes.push(refusal(
            Level::Warning,
            "this server is left out of the config until you set its proxy URL in the Secret"
                .into(),
        ));
    }
    let secrets = secrets.into_iter().map(|(name, values)| (name, stored(values))).collect();
    Credentials::read(&server, &secrets, facts)
        .map_err(|refused| refusal(Level::Warning, refused.message))?;
    let of_secrets = Credentials::check(&server, &secrets, facts);
    let of_secrets =
        of_secrets.iter().map(|finding| Note::new(Level::Warning, &draft.at, finding.message()));
    draft.notes.extend(of_secrets);
    let advice =
        findings.iter().map(|finding| Note::new(Level::Warning, &draft.at, finding.to_string()));
    draft.notes.extend(advice);

    for finding in
        policy::check_server(&draft.names.object, &draft.spec, Facts { settings: &strict, ..facts })
    {
        match finding.rule.id {
            "stdio-disabled" if options.chat.is_some() => {
                let text = "a command cannot attach to a ChatUI (StdioNotAttachable); run it as a \
                            Service in your namespace, and give its URL to `kubectl mcp create`";
                draft.notes.push(Note::new(Level::Warning, &draft.at, text));
            }
            "stdio-disabled" => needs.stdio = true,
            "host-forbidden" => needs.loopback = true,
            "token-forwarding" => needs.token_hosts.extend(hosts.iter().cloned()),
            _ => {}
        }
    }
    needs.oauth |= *server.auth() != policy::Auth::None;
    if matches!(server.auth(), policy::Auth::OnBehalfOf { .. }) {
        needs.on_behalf_of_hosts.extend(hosts);
    }
    Ok(())
}

/// Settings that lift every rule which a PlatformConfig can lift for this server.
pub fn lenient_settings(spec: &McpServerSpec, namespace: &str) -> Settings {
    let security = Security {
        allow_loopback: true,
        stdio_namespaces: vec![namespace.to_owned()],
        token_hosts: receivers(spec),
        ..Security::default()
    };
    Settings { security, ..Settings::default() }
}

/// The schema limits sizes, which LibreChat does not.
fn schema_fault(draft: &Draft, options: &Options) -> Option<String> {
    let text = options.resource(Resource::McpServer, &draft.names.object, json!(draft.spec));
    let text = yaml::write(&text);
    let mut faults = Vec::new();
    match yaml::documents(&text, Dialect::Kubectl).next()? {
        Ok(manifest) => {
            _ = decode::<McpServerSpec>(Resource::McpServer, &manifest.root, &mut faults)
        }
        Err(error) => return Some(format!("{}; {}", error.cause, error.cause.remedy())),
    }
    faults.first().map(|fault| format!("{}: {}", fault.field, fault.text()))
}

/// The hosts that see a request: the server's and the proxy's.
fn receivers(spec: &McpServerSpec) -> Vec<String> {
    let urls =
        spec.external.iter().flat_map(|external| [Some(&external.url), external.proxy.as_ref()]);
    urls.filter_map(|url| Some(Endpoint::parse(url?).ok()?.host().to_string())).collect()
}

pub fn stored(values: Texts) -> Secret {
    let data = values.into_iter().map(|(key, value)| (key, ByteString(value.into_bytes())));
    Secret { data: Some(data.collect()), ..Secret::default() }
}

impl Requirements {
    /// Adds a note on each requirement.
    pub fn platform_config(mut self, options: &Options, notes: &mut Vec<Note>) -> Option<Value> {
        let setting = |field: &str, value: &str, why: &str| {
            format!("the PlatformConfig needs `spec.mcp.security.{field}: {value}`, {why}")
        };
        let (mut texts, mut security) = (Vec::new(), Security::default());
        if self.stdio {
            let namespace = options.namespace.unwrap_or("default");
            security.stdio_namespaces.push(namespace.into());
            let namespaces = format!("[{namespace}]");
            texts.push(setting(
                "stdioNamespaces",
                &namespaces,
                "and the commands must exist in LibreChat's image",
            ));
        }
        if self.loopback {
            let why =
                "unless you change those URLs: in a cluster, localhost is LibreChat's own pod";
            texts.push(setting("allowLoopback", "true", why));
        }
        if !self.token_hosts.is_empty() {
            self.token_hosts.append(&mut self.on_behalf_of_hosts);
            security.token_hosts.extend(self.token_hosts.iter().cloned());
            let hosts = json!(self.token_hosts).to_string();
            texts.push(setting("tokenHosts", &hosts, "because these hosts receive users' tokens"));
        }
        if self.oauth {
            texts.push(format!(
                "OAuth needs a license with the feature {}",
                Feature::OAuth.as_str()
            ));
        }
        notes.extend(texts.into_iter().map(|text| Note::general(Level::Warning, text)));
        (security.allow_loopback, security.allow_native_tools) = (self.loopback, self.native_tools);
        (security != Security::default()).then(|| {
            let spec = PlatformConfigSpec { mcp: Settings { security, ..Settings::default() } };
            json!(PlatformConfig::new(PLATFORM_CONFIG_NAME, spec))
        })
    }
}
