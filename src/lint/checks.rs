//! The rules that only `kubectl mcp lint` applies. Their ids are public too.

use crate::{
    librechat::config::config_version,
    policy::{BASE_CONFIG, Rule, SECRET_INVALID, SERVER_UNKNOWN, SETTING_UNUSABLE},
};

pub static CHECKS: &[Rule] = &[
    YAML_INVALID,
    FIELD_UNKNOWN,
    FIELD_INVALID,
    OBJECT_REPEATED,
    SECRET_INVALID,
    BASE_CONFIG,
    SERVER_UNKNOWN,
    CA_BUNDLE,
    DEPLOYMENT_UNSUITABLE,
    SETTING_UNUSABLE,
    LIBRECHAT_REFUSED,
    LIBRECHAT_IGNORED,
    LIBRECHAT_BLOCKED,
    LIBRECHAT_UNEXPANDED,
    LIBRECHAT_TRANSPORT,
    LIBRECHAT_COLLISION,
];

macro_rules! server {
    ($spec:literal) => {
        concat!(
            "apiVersion: core.navique.com/v1alpha1\nkind: MCPServer\nmetadata: {name: docs}\nspec: ",
            $spec,
            "\n"
        )
    };
}

macro_rules! config {
    ($($server:literal),+) => {
        concat!("version: ", config_version!(), "\nmcpServers:\n", $("  ", $server, "\n"),+)
    };
}

pub const YAML_INVALID: Rule = Rule::lint(
    "yaml-invalid",
    "The file is YAML or JSON within the limits, with no key set twice",
    "kubectl either rejects such a file or keeps only one of the duplicate values. LibreChat \
     starts with no config at all.",
    [
        server!("{mode: external, mode: catalog, catalog: websearch}"),
        server!("{mode: catalog, catalog: websearch}"),
    ],
);

pub const FIELD_UNKNOWN: Rule = Rule::lint(
    "field-unknown",
    "The manifest has no unknown fields",
    "kubectl rejects an unknown field, and with other clients the API server silently prunes it. A \
     ChatUI preserves unknown fields, so the rule `field-misspelled` covers it instead.",
    [
        server!("{mode: external, external: {url: 'http://docs/mcp', timeout: 90000}}"),
        server!("{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 90000}}"),
    ],
);

pub const FIELD_INVALID: Rule = Rule::lint(
    "field-invalid",
    "Required fields are set, and every value has the type and size that the CRD's schema requires",
    "The API server rejects such an object in every admission mode, before any rule sees it.",
    [
        server!("{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 90s}}"),
        server!("{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 90000}}"),
    ],
);

pub const OBJECT_REPEATED: Rule = Rule::lint(
    "object-repeated",
    "No object is declared twice",
    "The one that is applied last wins. `lint` also uses the last one when it checks other \
     objects.",
    [
        concat!(
            server!("{mode: catalog, catalog: websearch}"),
            "---\n",
            server!("{mode: external, external: {url: 'http://docs/mcp'}}")
        ),
        server!("{mode: catalog, catalog: websearch}"),
    ],
);

macro_rules! chat_ui {
    ($librechat:literal, $other:expr) => {
        concat!(
            "apiVersion: core.navique.com/v1alpha1\nkind: ChatUI\nmetadata: {name: chat}\n",
            "spec: {librechat: ",
            $librechat,
            "}\n---\n",
            $other
        )
    };
}

macro_rules! with_readiness_probe {
    ($path:literal) => {
        chat_ui!(
            "{deploymentRef: {name: librechat}}",
            concat!(
                "apiVersion: apps/v1\nkind: Deployment\n",
                "metadata: {name: librechat, annotations: {core.navique.com/chat-ui: chat}}\n",
                "spec:\n  selector: {matchLabels: {app: librechat}}\n  template:\n",
                "    metadata: {labels: {app: librechat}}\n    spec:\n      containers:\n",
                "        - name: librechat\n          image: librechat\n",
                "          readinessProbe: {httpGet: {port: 3080, path: ",
                $path,
                "}}\n"
            )
        )
    };
}

pub const CA_BUNDLE: Rule = Rule::lint(
    "ca-bundle",
    "A CA bundle in the input contains PEM certificates and no other PEM blocks",
    "Node.js would skip every certificate after a corrupt one, so the operator keeps using the \
     last good bundle.",
    [
        chat_ui!(
            "{caBundleRef: {name: ca}}",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ca}\ndata: {ca.crt: /etc/ssl/ca.pem}\n"
        ),
        chat_ui!(
            "{caBundleRef: {name: ca}}",
            "# kubectl create configmap ca --from-file ca.crt=/etc/ssl/ca.pem\n"
        ),
    ],
);

pub const DEPLOYMENT_UNSUITABLE: Rule = Rule::lint(
    "deployment-unsuitable",
    "LibreChat's Deployment, if it is in the input, is set up correctly for its servers",
    "OAuth on several replicas needs Redis, and a readiness probe on /health succeeds before \
     LibreChat can serve chats.",
    [with_readiness_probe!("/health"), with_readiness_probe!("/readyz")],
);

pub const LIBRECHAT_REFUSED: Rule = Rule::lint(
    "librechat-refused",
    "LibreChat's schema accepts the file",
    "A single schema error makes LibreChat exit at startup, which affects every user and every \
     server.",
    [config!("time: {command: mcp-time}"), config!("time: {command: mcp-time, args: []}")],
);

pub const LIBRECHAT_IGNORED: Rule = Rule::lint(
    "librechat-ignored",
    "LibreChat acts on every key and allowlist entry",
    "LibreChat silently ignores what it does not know, so the setting only appears to work.",
    [
        config!("crm: {url: 'https://crm.example.com/sse', oauth: {clientId: chat}}"),
        config!("crm: {url: 'https://crm.example.com/sse', oauth: {client_id: chat}}"),
    ],
);

pub const LIBRECHAT_BLOCKED: Rule = Rule::lint(
    "librechat-blocked",
    "The file's own mcpSettings let LibreChat reach every server",
    "LibreChat blocks a private host unless it is on an allowlist. If allowedDomains is not empty, \
     every server must be listed there.",
    [
        config!("docs: {url: 'http://docs:8080/sse'}"),
        concat!(
            config!("docs: {url: 'http://docs:8080/sse'}"),
            "mcpSettings: {allowedAddresses: ['docs:8080']}\n"
        ),
    ],
);

pub const LIBRECHAT_UNEXPANDED: Rule = Rule::lint(
    "librechat-unexpanded",
    "LibreChat can expand every ${VAR} and {{placeholder}}",
    "LibreChat sends anything that it cannot expand as literal text. It has no syntax for escapes \
     or default values.",
    [
        config!("crm: {url: 'https://crm.example.com/sse', headers: {X-Key: '$${CRM_KEY}'}}"),
        config!("crm: {url: 'https://crm.example.com/sse', headers: {X-Key: '${CRM_KEY}'}}"),
    ],
);

pub const LIBRECHAT_TRANSPORT: Rule = Rule::lint(
    "librechat-transport",
    "LibreChat connects in the way that the entry suggests",
    "If an entry has a command, LibreChat runs it and ignores url and type. An http URL with no \
     type means sse.",
    [
        config!("crm: {url: 'https://crm.example.com/mcp'}"),
        config!("crm: {url: 'https://crm.example.com/mcp', type: streamable-http}"),
    ],
);

pub const LIBRECHAT_COLLISION: Rule = Rule::lint(
    "librechat-collision",
    "No two keys under mcpServers give their tools the same names",
    "In tool names, LibreChat replaces each character of the key other than a letter, a digit, \
     `_`, `.` or `-` with `_`. If two keys are then the same, it uses only one of the servers.",
    [
        config!("my time: {command: a, args: []}", "my_time: {command: b, args: []}"),
        config!("my time: {command: a, args: []}", "our time: {command: b, args: []}"),
    ],
);

/// The rules of admission, then those of `lint`.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    crate::policy::RULES.iter().chain(CHECKS).chain(crate::policy::PROBE_RULES)
}
