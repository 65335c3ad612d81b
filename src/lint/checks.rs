//! The checks that only `kubectl mcp lint` makes. Like a rule's, their ids are public.

#[derive(Debug)]
pub struct Check {
    pub id: &'static str,
    /// What holds when the check passes.
    pub summary: &'static str,
    /// What would go wrong without the check.
    pub reason: &'static str,
    /// A whole file. The tests lint each.
    pub failing: &'static str,
    pub passing: &'static str,
}

pub static CHECKS: &[Check] = &[
    YAML_INVALID,
    FIELD_UNKNOWN,
    FIELD_INVALID,
    OBJECT_REPEATED,
    SECRET_INVALID,
    BASE_CONFIG,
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

macro_rules! with_secret {
    ($data:literal) => {
        concat!(
            server!("\n  mode: external\n  external: {url: 'http://docs/mcp', headersSecretRef: {name: auth}}"),
            "---\napiVersion: v1\nkind: Secret\nmetadata: {name: auth}\nstringData: ",
            $data,
            "\n"
        )
    };
}

macro_rules! with_base {
    ($config:literal) => {
        concat!(
            "apiVersion: core.navique.com/v1alpha1\nkind: ChatUI\nmetadata: {name: chat}\n",
            "spec: {librechat: {baseConfigRef: {name: base}}}\n",
            "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: base}\n",
            "data:\n  librechat.yaml: |\n    version: 1.3.5\n",
            $config
        )
    };
}

macro_rules! settings {
    ($settings:literal) => {
        concat!(
            "apiVersion: core.navique.com/v1alpha1\nkind: PlatformConfig\n",
            "metadata: {name: default}\nspec:\n  mcp: ",
            $settings,
            "\n"
        )
    };
}

macro_rules! config {
    ($($server:literal),+) => {
        concat!("version: 1.3.5\nmcpServers:\n", $("  ", $server, "\n"),+)
    };
}

pub const YAML_INVALID: Check = Check {
    id: "yaml-invalid",
    summary: "The file is YAML or JSON within the limits, with no key set twice",
    reason: "kubectl refuses such a file or keeps one of the two values. LibreChat starts with no \
             config at all.",
    failing: server!("{mode: external, mode: catalog, catalog: websearch}"),
    passing: server!("{mode: catalog, catalog: websearch}"),
};

pub const FIELD_UNKNOWN: Check = Check {
    id: "field-unknown",
    summary: "Every field is one that the resource has",
    reason: "kubectl refuses an unknown field, and other clients lose it. A ChatUI keeps unknown \
             fields, so there only a likely misspelling is reported, as a warning.",
    failing: server!("{mode: external, external: {url: 'http://docs/mcp', timeout: 90000}}"),
    passing: server!("{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 90000}}"),
};

pub const FIELD_INVALID: Check = Check {
    id: "field-invalid",
    summary: "Required fields are set, and every value has the type and size that the schema gives",
    reason: "The API server refuses such an object in every admission mode, before any rule sees it.",
    failing: server!("{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 90s}}"),
    passing: server!("{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 90000}}"),
};

pub const OBJECT_REPEATED: Check = Check {
    id: "object-repeated",
    summary: "No object is declared twice",
    reason: "The one that is applied last wins. That one is also used here to judge other objects.",
    failing: concat!(
        server!("{mode: catalog, catalog: websearch}"),
        "---\n",
        server!("{mode: external, external: {url: 'http://docs/mcp'}}")
    ),
    passing: server!("{mode: catalog, catalog: websearch}"),
};

pub const SECRET_INVALID: Check = Check {
    id: "secret-invalid",
    summary: "A Secret among the files holds what its server needs",
    reason: "The webhook reads no Secret, so the server is admitted and then refused as \
             InvalidSecret. A `${VAR}` in a Secret is a warning: it would be sent as it stands.",
    failing: with_secret!("{Authorization: ''}"),
    passing: with_secret!("{Authorization: Bearer abc123}"),
};

pub const BASE_CONFIG: Check = Check {
    id: "base-config",
    summary: "A base config among the files can be rendered over",
    reason: "The operator does not take up a faulty base config, and stays with the last good one.",
    failing: with_base!("    mcpServers: {}\n"),
    passing: with_base!(""),
};

pub const SETTING_UNUSABLE: Check = Check {
    id: "setting-unusable",
    summary: "Every host, namespace and limit of a PlatformConfig can be met by some server",
    reason: "No webhook sees a PlatformConfig, so it is stored, and then servers are denied for what \
             it was meant to allow. Its own status says `SettingsUnusable`.",
    failing: settings!("{policy: {allowedHosts: ['https://docs.example.com']}}"),
    passing: settings!("{policy: {allowedHosts: [docs.example.com]}}"),
};

pub const LIBRECHAT_REFUSED: Check = Check {
    id: "librechat-refused",
    summary: "LibreChat's schema takes the version, the top-level keys, mcpServers and mcpSettings",
    reason: "LibreChat exits on one such fault, for every user and every server.",
    failing: config!("time: {command: mcp-time}"),
    passing: config!("time: {command: mcp-time, args: []}"),
};

pub const LIBRECHAT_IGNORED: Check = Check {
    id: "librechat-ignored",
    summary: "LibreChat acts on every key and allowlist entry",
    reason: "It passes over what it does not know without a word, so the setting seems to be in force.",
    failing: config!("crm: {url: 'https://crm.example.com/sse', oauth: {clientId: chat}}"),
    passing: config!("crm: {url: 'https://crm.example.com/sse', oauth: {client_id: chat}}"),
};

pub const LIBRECHAT_BLOCKED: Check = Check {
    id: "librechat-blocked",
    summary: "The file's own mcpSettings let LibreChat reach every server",
    reason: "A private host needs an entry. Once allowedDomains has any, every server needs one there.",
    failing: config!("docs: {url: 'http://docs:8080/sse'}"),
    passing: concat!(
        config!("docs: {url: 'http://docs:8080/sse'}"),
        "mcpSettings: {allowedAddresses: ['docs:8080']}\n"
    ),
};

pub const LIBRECHAT_UNEXPANDED: Check = Check {
    id: "librechat-unexpanded",
    summary: "LibreChat can expand every ${VAR} and {{placeholder}}",
    reason: "What it cannot expand it sends as it stands. It has no escape and no default value.",
    failing: config!("crm: {url: 'https://crm.example.com/sse', headers: {X-Key: '$${CRM_KEY}'}}"),
    passing: config!("crm: {url: 'https://crm.example.com/sse', headers: {X-Key: '${CRM_KEY}'}}"),
};

pub const LIBRECHAT_TRANSPORT: Check = Check {
    id: "librechat-transport",
    summary: "LibreChat connects in the way that the entry suggests",
    reason: "A command wins over a url, whatever the type. An http URL with no type means sse.",
    failing: config!("crm: {url: 'https://crm.example.com/mcp'}"),
    passing: config!("crm: {url: 'https://crm.example.com/mcp', type: streamable-http}"),
};

pub const LIBRECHAT_COLLISION: Check = Check {
    id: "librechat-collision",
    summary: "No two keys under mcpServers give their tools the same names",
    reason: "In a tool's name most other characters of the key become `_`. Of two keys that then \
             agree, LibreChat uses one.",
    failing: config!("my time: {command: a, args: []}", "my_time: {command: b, args: []}"),
    passing: config!("my time: {command: a, args: []}", "our time: {command: b, args: []}"),
};
