//! What a server needs whichever ChatUI it is meant for: its Secrets, its catalog entry and its pins.

use k8s_openapi::ByteString;
use serde_json::json;

use super::{
    hosts::service_named_by,
    objects::{Lookup, Reader, Server},
    platform::Platform,
};
use crate::{
    api::{DesiredCondition, McpServerSpec, OnChange, ProbeStatus, TOOLS_APPROVED},
    catalog,
    policy::{self, Credentials, Reason, Resolved, SecretUse, Secrets, Unwired, tools},
    render::Wired,
    text::{digest::short_digest, quoted},
};

pub use super::platform::ACCEPTED;

/// The reasons of [`missing_service`].
pub const SERVICE_REASONS: [&str; 2] = ["ServiceNotFound", "ServicePortNotFound"];

/// The server's Secrets that exist, with only the keys that it uses. One that has not been read
/// gets a stand-in.
pub fn secrets(server: &Server, reader: &Reader) -> Secrets {
    let (key, mut secrets) = (server.key(), Secrets::new());
    for used in server.spec.as_ref().map(policy::secret_uses).unwrap_or_default() {
        let copy = |(key, value): (&String, &ByteString)| (key.clone(), value.clone());
        let values = match reader.secret(&key.sibling(used.name), used.key) {
            Lookup::Absent => continue,
            Lookup::NotRead => vec![stand_in(&used)],
            Lookup::Found(secret) => {
                Vec::from_iter(secret.data.iter().flat_map(|data| match used.key {
                    Some(key) => Vec::from_iter(data.get_key_value(key).map(copy)),
                    // One more than is allowed is enough to have it refused.
                    None => data.iter().take(policy::MAX_SECRET_KEYS + 1).map(copy).collect(),
                }))
            }
        };
        secrets.entry(used.name.into()).or_default().data.get_or_insert_default().extend(values);
    }
    secrets
}

fn stand_in(used: &SecretUse) -> (String, ByteString) {
    let (key, value) = match used.field().rsplit('.').next() {
        Some("proxySecretRef") => ("", "https://assumed-proxy.example.com"),
        Some("clientSecretRef") => ("client-id", "assumed"),
        _ => ("ASSUMED", "assumed"),
    };
    (used.key.unwrap_or(key).into(), ByteString(value.into()))
}

/// Changes with the spec and with each value of its Secrets. It is not salted, so never store it.
pub fn version(server: &Server, secrets: &Secrets) -> String {
    let data = secrets.values().flat_map(|it| it.data.iter().flatten());
    let data = data.flat_map(|(key, value)| [key, str::from_utf8(&value.0).unwrap_or_default()]);
    format!("{}{}", spec_version(server), short_digest(data))
}

/// The start of [`version`], for a server whose Secrets are not read.
pub fn spec_version(server: &Server) -> String {
    format!("{}:", edit_of(server))
}

/// Changes with each edit of the spec.
pub fn edit_of(server: &Server) -> String {
    let (uid, generation) = server.spec_version();
    format!("{}/{}", uid.unwrap_or_default(), generation.unwrap_or_default())
}

/// Adds its Secrets' values to a server that the rules accept.
pub fn wire(
    server: &Server,
    resolved: Resolved,
    secrets: &Secrets,
    platform: Platform,
    reader: &Reader,
) -> Result<Wired, Unwired> {
    if resolved.catalog.is_some_and(|entry| !reader.objects.is_catalog_available(entry.key)) {
        let namespace = catalog::NAMESPACE;
        let message =
            format!("the bundled server is starting; see `kubectl get pods -n {namespace}`");
        return Err(Unwired::new(Reason::CatalogDeploying, message));
    }
    let credentials = platform.either(server, |it| Credentials::read(&resolved, secrets, it))?;
    Ok(Wired { server: resolved, credentials })
}

/// Applies `spec.tools.onChange: Unwire`.
pub fn check_pins(server: &Server, platform: Platform) -> Result<(), Unwired> {
    let Ok(spec) = &server.spec else { return Ok(()) };
    if spec.tools.as_ref().and_then(|tools| tools.on_change) != Some(OnChange::Unwire) {
        return Ok(());
    }
    let probed = probed_tools(server, spec);
    tools::refusal(spec, probed).map_or(Ok(()), Err)?;
    let unchecked = |why: &str| {
        let message = format!("spec.tools.onChange is Unwire, and {why}");
        Unwired::new(Reason::ToolsUnchecked, message)
    };
    platform.either(server, |facts| match facts.settings.probes.covers(facts.namespace) {
        true => Ok(()),
        false => Err(unchecked(
            "probes are off for this namespace; ask a cluster admin to add it to the \
             PlatformConfig's spec.mcp.probes.namespaces, or set onChange to Report",
        )),
    })?;
    // A spec that is not stored yet will be probed once it is.
    if probed.is_none() && server.metadata.generation.is_some() {
        return Err(unchecked(
            "no probe has listed the tools at this URL yet; see the condition Reachable",
        ));
    }
    Ok(())
}

/// The last list of tools, unless it came from another URL.
pub fn probed_tools<'a>(server: &'a Server, spec: &McpServerSpec) -> Option<&'a ProbeStatus> {
    server.status.probe.as_ref().filter(|probe| match &*probe.endpoint {
        // Release 0.2.0 did not record the endpoint.
        "" => server.status.conditions.iter().any(|it| {
            it.type_ == TOOLS_APPROVED && it.observed_generation == server.metadata.generation
        }),
        recorded => recorded == endpoint_digest(spec),
    })
}

pub fn endpoint_digest(spec: &McpServerSpec) -> String {
    let endpoint = spec.external.as_ref().map(|external| {
        let variables = spec.secret_vars.iter().filter(|(name, _)| external.url.contains(*name));
        json!([external.url, external.proxy, external.proxy_secret_ref, Vec::from_iter(variables)])
    });
    short_digest([&*json!(endpoint).to_string()])
}

/// The condition Reachable, if the URL names a Service or a port that the server's own namespace
/// lacks. Other namespaces are not looked at, since a team must not learn what they hold.
pub fn missing_service(
    server: &Server,
    resolved: &Resolved,
    reader: &Reader,
) -> Option<DesiredCondition> {
    let (key, url) = (server.key(), &resolved.remote()?.endpoint);
    let bare =
        url.host().name().filter(|name| !name.contains('.') && url.host().forbidden().is_none());
    let named = service_named_by(url.host()).filter(|_| url.host().is_in_cluster());
    let service =
        bare.map(|name| key.sibling(name)).or(named).filter(|it| it.namespace == key.namespace)?;
    let (name, [no_service, no_port]) = (quoted(&service.name), SERVICE_REASONS);
    let (reason, message) = match reader.service(&service) {
        Lookup::NotRead => return None,
        Lookup::Absent => {
            (no_service, format!("there is no Service {name}; create it, or fix the URL"))
        }
        Lookup::Found(found) => {
            // Without a cluster IP, the name resolves to hosts that may listen on any port.
            let spec =
                found.spec.as_ref().filter(|it| it.type_.as_deref() != Some("ExternalName"))?;
            let ports =
                spec.ports.as_ref().filter(|_| spec.cluster_ip.as_deref() != Some("None"))?;
            let port = i32::from(url.port()?);
            if ports.iter().any(|it| it.port == port) {
                return None;
            }
            let offered = Vec::from_iter(ports.iter().map(|it| it.port.to_string())).join(", ");
            (
                no_port,
                format!("the Service {name} has no port {port}; use one of {offered} in the URL"),
            )
        }
    };
    Some(DesiredCondition::unmet(reason, message).without_event())
}
