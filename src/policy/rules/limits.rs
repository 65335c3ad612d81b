//! What the license and the PlatformConfig permit.

use super::values::TIMEOUTS_MS;
use crate::{
    api::{LicenseState, Mode},
    endpoint::{Endpoint, Forbidden, Host},
    license::Feature,
    policy::{
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Given, Rule},
        subject::{OAUTH, Subject, URL},
    },
    text::quoted,
};

const WITH_OAUTH: &str =
    "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: {}}}}";
const PLAIN: &str = "{mode: external, external: {url: 'https://docs.example.com/mcp'}}";

pub const STDIO_DISABLED: Rule = Rule {
    id: "stdio-disabled",
    class: Class::Security,
    summary: "Mode stdio is used only in namespaces listed in the PlatformConfig's \
              security.stdioNamespaces",
    reason: "The command runs inside LibreChat's pod, where it can read all of LibreChat's \
             secrets.",
    example: Example::server(
        "{mode: stdio, stdio: {command: uvx, args: [mcp-server-time]}}",
        PLAIN,
    ),
    checks: &[Check::Server(stdio_disabled)],
};

fn stdio_disabled(server: &Subject, faults: &mut Faults) {
    let (namespace, security) = (server.facts.namespace, &server.facts.settings.security);
    if server.spec.mode == Mode::Stdio && !security.stdio_namespaces.iter().any(|n| n == namespace)
    {
        faults.at(
            "spec.mode",
            format!("namespace {} may not run commands in LibreChat's pod", quoted(namespace)),
            "run the server as a Service, or ask a cluster admin to add the namespace to the \
             PlatformConfig's security.stdioNamespaces",
        );
    }
}

pub const LICENSE_OAUTH: Rule = Rule {
    id: "license-oauth",
    class: Class::License,
    summary: "OAuth is used only with the license feature mcp-oauth",
    reason: "Both OAuth flows require a license. Headers and API keys are free.",
    example: Example::server(WITH_OAUTH, PLAIN).given(Given::NoLicense),
    checks: &[Check::Server(|server, faults| unlicensed(server, Feature::OAuth, faults))],
};

pub const LICENSE_CATALOG: Rule = Rule {
    id: "license-catalog",
    class: Class::License,
    summary: "Mode catalog is used only with the license feature bundled-mcp-catalog",
    reason: "The bundled servers require a license. Servers that you run yourself are free.",
    example: Example::server("{mode: catalog, catalog: websearch}", PLAIN).given(Given::NoLicense),
    checks: &[Check::Server(|server, faults| unlicensed(server, Feature::Catalog, faults))],
};

/// The field by which a server uses a feature.
fn field_using(server: &Subject, feature: Feature) -> Option<&'static str> {
    match feature {
        Feature::OAuth => server.has_oauth().then_some(OAUTH),
        Feature::Catalog => (server.spec.mode == Mode::Catalog).then_some("spec.catalog"),
    }
}

fn unlicensed(server: &Subject, feature: Feature, faults: &mut Faults) {
    let license = server.facts.license;
    let Some(field) = field_using(server, feature).filter(|_| !license.grants(feature)) else {
        return;
    };
    let why = match license.state {
        LicenseState::Valid | LicenseState::Grace => "the installed license does not include it",
        LicenseState::Community | LicenseState::Invalid => &license.note,
    };
    let fault = Fault::new(
        format!("this needs the license feature {}, but {why}", feature.as_str()),
        license.remedy(),
    );
    faults.add(field, fault.offender(server.catalog_key().unwrap_or_default()));
}

pub const LICENSE_EXPIRING: Rule = Rule {
    id: "license-expiring",
    class: Class::Advice,
    summary: "The license for a feature in use has not expired",
    reason: "A license keeps working for 14 days after it expires. After that, the servers that \
             need it are removed from LibreChat's config.",
    example: Example::server(WITH_OAUTH, PLAIN).given(Given::LicenseInGrace),
    checks: &[Check::Server(license_expiring)],
};

fn license_expiring(server: &Subject, faults: &mut Faults) {
    let license = server.facts.license;
    if license.state == LicenseState::Grace {
        let granted = Feature::ALL.into_iter().filter(|feature| license.grants(*feature));
        for field in granted.filter_map(|feature| field_using(server, feature)) {
            faults.at(field, &license.note, "install a new license");
        }
    }
}

/// Whether this host is exempt from `allowedHosts` and `requireTLS`. `inCluster: true` does not
/// count, or anybody could exempt their own server.
fn is_exempt(host: &Host, server: &Subject) -> bool {
    if server.facts.settings.policy.exempt_only_services != Some(false) {
        host.is_service() || host.forbidden() == Some(Forbidden::Loopback)
    } else {
        host.is_in_cluster()
    }
}

pub const HOST_NOT_ALLOWED: Rule = Rule {
    id: "host-not-allowed",
    class: Class::Policy,
    summary: "A server outside the cluster uses a host listed in the PlatformConfig's \
              policy.allowedHosts",
    reason: "Tool calls carry parts of users' chats, so the platform team may limit who gets them.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.org/mcp'}}",
        PLAIN,
    )
    .given(Given::Settings("{policy: {allowedHosts: ['*.example.com']}}")),
    checks: &[Check::Server(host_not_allowed)],
};

fn host_not_allowed(server: &Subject, faults: &mut Faults) {
    let allowed = &server.facts.settings.policy.allowed_hosts;
    if !allowed.is_empty()
        && let Some(host) = server.endpoint(URL).map(Endpoint::host)
        && !host.is_listed_in(allowed)
        && !is_exempt(host, server)
    {
        let fault = Fault::new(
            format!("the host {} is not allowed", quoted(&host.to_string())),
            "ask a cluster admin to add it to the PlatformConfig's policy.allowedHosts",
        );
        faults.add(URL, fault.offender(host));
    }
}

pub const TLS_REQUIRED: Rule = Rule {
    id: "tls-required",
    class: Class::Policy,
    summary: "A server outside the cluster uses TLS, if the PlatformConfig's policy.requireTLS is set",
    reason: "Without TLS, every network on the way can read and change the tool calls.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs.example.com/mcp'}}",
        PLAIN,
    )
    .given(Given::Settings("{policy: {requireTLS: true}}")),
    checks: &[Check::Server(tls_required)],
};

fn tls_required(server: &Subject, faults: &mut Faults) {
    if server.facts.settings.policy.require_tls
        && let Some(endpoint) = server.endpoint(URL).filter(|url| url.is_plaintext())
        && !is_exempt(endpoint.host(), server)
    {
        let fault = Fault::new(
            "the PlatformConfig requires TLS outside the cluster",
            format!("use {}s", endpoint.scheme()),
        );
        faults.add(URL, fault.offender(endpoint.origin()));
    }
}

pub const TIMEOUT_LIMIT: Rule = Rule {
    id: "timeout-limit",
    class: Class::Policy,
    summary: "A call's timeout is at most the PlatformConfig's policy.maxTimeoutMs",
    reason: "A chat waits for each tool call, so a server that hangs blocks the chat until the \
             timeout.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 600000}}",
        "{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 120000}}",
    )
    .given(Given::Settings("{policy: {maxTimeoutMs: 120000}}")),
    checks: &[Check::Server(timeout_limit)],
};

fn timeout_limit(server: &Subject, faults: &mut Faults) {
    if let Some(limit) = server.facts.settings.policy.max_timeout_ms
        && let Some((field, ms)) = server.call_timeout()
        && ms > limit
        && TIMEOUTS_MS.contains(&ms)
    {
        let fault = Fault::new(
            format!("{ms} exceeds the PlatformConfig's policy.maxTimeoutMs"),
            format!("set it to {limit} or less"),
        );
        faults.add(field, fault.offender(ms));
    }
}
