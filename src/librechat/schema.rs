//! The shape of `mcpServers` and `mcpSettings`, as librechat-data-provider 0.8.524 validates it.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use super::{allowlist, transport::Transport, variables};
use crate::{
    text::likely_meant,
    yaml::{Kind, Node},
};

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    NonEmptyText,
    Title,
    Flag,
    FlagOrText,
    Integer(u64, u64),
    OneOf(&'static [&'static str]),
    Stderr,
    Url(Schemes),
    Address,
    List(&'static Shape),
    /// From one to eight integers.
    Delays(u64, u64),
    Map(&'static Shape),
    Object {
        required: Fields,
        optional: &'static [Fields],
    },
}

#[derive(Clone, Copy)]
pub enum Schemes {
    Any,
    Websocket,
    NotWebsocket,
    Proxy,
}

type Fields = &'static [(&'static str, Shape)];

use Shape::*;

const UNBOUNDED: u64 = u64::MAX;
const MINUTE: u64 = 60_000;
const DAY: u64 = 24 * 60 * MINUTE;

pub const LONGEST_PERSISTENCE_WAIT_MS: u64 = 14 * MINUTE;

const TYPE: Shape = OneOf(&["stdio", "websocket", "sse", "streamable-http", "http"]);

const ANY_SERVER: Fields = &[
    ("type", TYPE),
    ("title", Title),
    ("description", Text),
    ("iconPath", Text),
    ("startup", Flag),
    ("chatMenu", Flag),
    ("serverInstructions", FlagOrText),
    ("timeout", Integer(0, UNBOUNDED)),
    ("initTimeout", Integer(0, UNBOUNDED)),
    ("sseReadTimeout", Integer(1, UNBOUNDED)),
    ("requiresOAuth", Flag),
    ("oauth", OAUTH),
    ("oauth_headers", Map(&Text)),
    ("oauthRefreshCoordination", Flag),
    ("oauthRefreshWaitTimeout", Integer(1, UNBOUNDED)),
    ("oauthPersistenceWaitTimeout", Integer(1, LONGEST_PERSISTENCE_WAIT_MS)),
    ("apiKey", API_KEY),
    ("customUserVars", Map(&USER_VAR)),
];

const OVER_HTTP: Fields = &[
    ("headers", Map(&Text)),
    ("requestHeaders", Map(&Text)),
    ("proxy", Url(Schemes::Proxy)),
    ("obo", OBO),
];

const STDIO: Shape = Object {
    required: &[("command", Text), ("args", List(&Text))],
    optional: &[ANY_SERVER, &[("env", Map(&Text)), ("cwd", Text), ("stderr", Stderr)]],
};

const WEBSOCKET: Shape =
    Object { required: &[("url", Url(Schemes::Websocket))], optional: &[ANY_SERVER] };

const HTTP: Shape =
    Object { required: &[("url", Url(Schemes::NotWebsocket))], optional: &[ANY_SERVER, OVER_HTTP] };

const OAUTH: Shape = Object {
    required: &[],
    optional: &[&[
        ("authorization_url", Url(Schemes::Any)),
        ("token_url", Url(Schemes::Any)),
        ("redirect_uri", Url(Schemes::Any)),
        ("revocation_endpoint", Url(Schemes::Any)),
        ("client_id", Text),
        ("client_secret", Text),
        ("scope", Text),
        ("audience", NonEmptyText),
        ("token_exchange_method", OneOf(&["default_post", "basic_auth_header"])),
        ("skip_code_challenge_check", Flag),
        ("forward_audience_on_refresh", Flag),
        ("send_resource_parameter", Flag),
        ("grant_types_supported", List(&Text)),
        ("response_types_supported", List(&Text)),
        ("code_challenge_methods_supported", List(&Text)),
        ("token_endpoint_auth_methods_supported", List(&Text)),
        ("revocation_endpoint_auth_methods_supported", List(&Text)),
    ]],
};

const OBO: Shape = Object { required: &[("scopes", NonEmptyText)], optional: &[] };

const API_KEY: Shape = Object {
    required: &[
        ("source", OneOf(&["admin", "user"])),
        ("authorization_type", OneOf(&["basic", "bearer", "custom"])),
    ],
    optional: &[&[("key", Text), ("custom_header", Text)]],
};

const USER_VAR: Shape = Object {
    required: &[("title", Text), ("description", Text)],
    optional: &[&[("sensitive", Flag)]],
};

pub const SETTINGS: Shape = Object {
    required: &[],
    optional: &[&[
        ("allowedDomains", List(&Text)),
        ("allowedAddresses", List(&Address)),
        ("catalogRecovery", CATALOG_RECOVERY),
    ]],
};

const CATALOG_RECOVERY: Shape = Object {
    required: &[],
    optional: &[&[
        ("discoveryBackoffMs", Delays(1, DAY)),
        ("discoveryTimeoutMs", Integer(1, 5 * MINUTE)),
        ("discoverySettleGraceMs", Integer(0, 5 * MINUTE)),
        ("reauthRetryMs", Integer(1, DAY)),
        ("maxStateEntries", Integer(1, 1_000_000)),
        ("maxDetachedDiscoveries", Integer(1, 1000)),
        ("generationReadTimeoutMs", Integer(1, 10_000)),
        ("authorizationFenceRetryMs", Delays(0, MINUTE)),
        ("authorizationFenceTimeoutMs", Integer(1, 30_000)),
        ("authorizationFenceRetryIntervalMs", Integer(1, 60 * MINUTE)),
        ("authorizationFenceRetryBatchSize", Integer(1, 10_000)),
    ]],
};

static TITLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[\p{L}\p{N}][\p{L}\p{N}\p{M}'’ -]*$").expect("a valid regex"));

impl Transport {
    pub fn shape(self) -> Shape {
        match self {
            Self::Stdio => STDIO,
            Self::Websocket => WEBSOCKET,
            Self::Sse | Self::StreamableHttp => HTTP,
        }
    }
}

impl Shape {
    fn fields(self) -> impl Iterator<Item = &'static (&'static str, Shape)> {
        let (required, optional): (Fields, &[Fields]) = match self {
            Object { required, optional } => (required, optional),
            _ => (&[], &[]),
        };
        required.iter().chain(optional.iter().copied().flatten())
    }

    pub fn field(self, key: &str) -> Option<Shape> {
        self.fields().find(|(name, _)| *name == key).map(|(_, shape)| *shape)
    }

    /// Why LibreChat does nothing with a key that is not this object's, and what to do about it.
    pub fn why_ignored(self, key: &str) -> (&'static str, String) {
        let is_server = self.field("type").is_some();
        let remedy = match likely_meant(key, self.fields().map(|(name, _)| *name)) {
            _ if is_server && STDIO.field(key).or(HTTP.field(key)).is_some() => {
                return ("LibreChat ignores this key with this transport", "remove it".into());
            }
            _ if is_server && key == "transport" => "did you mean `type`?".into(),
            _ if is_server && OAUTH.field(key).is_some() => "move it under `oauth`".into(),
            Some(name) => format!("did you mean `{name}`?"),
            None => "remove it, or fix its indentation".into(),
        };
        ("LibreChat does not know this key and ignores it", remedy)
    }

    /// What is wrong with the value itself, and the remedy.
    pub fn fault(self, node: &Node) -> Option<(String, String)> {
        let fault = |problem: &str, remedy: &str| Some((problem.to_owned(), remedy.to_owned()));
        match (self, &node.kind) {
            (Text | FlagOrText, Kind::String(_)) | (Flag | FlagOrText, Kind::Bool(_)) => None,
            (List(_), Kind::List(_)) | (Map(_) | Object { .. }, Kind::Map(_)) => None,
            (NonEmptyText, Kind::String(text)) if !text.is_empty() => None,
            (Title, Kind::String(text)) if TITLE.is_match(text) => None,
            (Title, Kind::String(_)) => fault(
                "is not a title that LibreChat accepts",
                "start with a letter or digit, and use only letters, digits, spaces, - and '",
            ),
            (OneOf(words), Kind::String(text)) if words.contains(&&**text) => None,
            (Stderr, Kind::String(_)) => OneOf(&["pipe", "ignore", "inherit"]).fault(node),
            (Stderr, Kind::Number(_)) => Integer(0, UNBOUNDED).fault(node),
            (Integer(min, max), Kind::Number(number))
                if number.as_f64().is_some_and(|n| {
                    n.fract() == 0.0 && n >= min as f64 && (max == UNBOUNDED || n <= max as f64)
                }) =>
            {
                None
            }
            (Delays(..), Kind::List(items)) if (1..=8).contains(&items.len()) => None,
            (Url(schemes), Kind::String(text)) => {
                schemes.fault(text).and_then(|(p, r)| fault(p, r))
            }
            (Address, Kind::String(text)) => {
                allowlist::parse_address(text).err().and_then(|(p, r)| fault(p, r))
            }
            (NonEmptyText | OneOf(_), Kind::String(_))
            | (Integer(..), Kind::Number(_))
            | (Delays(..), Kind::List(_)) => {
                fault("has a value that LibreChat refuses", &format!("write {}", self.wanted()))
            }
            (_, Kind::Null) => fault("is empty", &format!("write {}, or remove it", self.wanted())),
            (
                Text | NonEmptyText | Title | FlagOrText,
                Kind::Bool(_) | Kind::Number(_) | Kind::Date(_),
            ) => fault(&format!("is {}, not a string", node.type_name()), "quote it"),
            _ => fault(&format!("is {}", node.type_name()), &format!("write {}", self.wanted())),
        }
    }

    fn wanted(self) -> String {
        match self {
            Text | Title => "a string".into(),
            NonEmptyText => "a string that is not empty".into(),
            Flag => "true or false, unquoted".into(),
            FlagOrText => "a string, true or false".into(),
            Integer(min, UNBOUNDED) => format!("a whole number of at least {min}"),
            Integer(min, max) => format!("a whole number from {min} to {max}"),
            OneOf(words) => format!("one of {}", words.join(", ")),
            Stderr => "pipe, ignore, inherit or a file descriptor".into(),
            Url(_) => "a URL".into(),
            Address => "host:port".into(),
            List(_) => "a list".into(),
            Delays(..) => "a list of one to eight numbers".into(),
            Map(_) | Object { .. } => "a mapping".into(),
        }
    }
}

impl Schemes {
    fn fault(self, template: &str) -> Option<(&'static str, &'static str)> {
        let Ok(url) = Url::parse(&variables::plausible_url(template)?) else {
            return Some((
                "is not a valid URL",
                "write an absolute URL, such as https://example.com/mcp",
            ));
        };
        match (self, url.scheme()) {
            (Self::Websocket, "ws" | "wss") => None,
            (Self::Websocket, _) => {
                Some(("is not a ws or wss URL", "use ws or wss, or change the type"))
            }
            (Self::NotWebsocket, "ws" | "wss") => {
                Some(("is a WebSocket URL", "use type websocket"))
            }
            (Self::Proxy, "http" | "https" | "socks" | "socks5") => None,
            (Self::Proxy, _) => {
                Some(("has an unsupported scheme", "use http, https, socks or socks5"))
            }
            (Self::Any | Self::NotWebsocket, _) => None,
        }
    }
}

/// The keys of a server's entry in which LibreChat expands `${VAR}` and `{{placeholders}}`.
pub const EXPANDED: [&str; 8] =
    ["url", "headers", "requestHeaders", "oauth", "oauth_headers", "apiKey", "args", "env"];
