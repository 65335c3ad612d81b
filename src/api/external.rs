//! The `external` block of an MCPServer: the endpoint and how to authenticate to it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    schema::{self, ENTRIES, LINE, NAME},
    secret_ref::{SecretKeyRef, SecretRef},
};

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct External {
    /// The MCP endpoint, such as `https://docs.example.com/mcp`. It is passed to LibreChat
    /// unchanged. Its path and query may contain `{{...}}` placeholders, including those of
    /// `secretVars`.
    #[schemars(length(max = LINE))]
    pub url: String,
    /// The transport. Defaults to `websocket` for a ws or wss URL, and to `streamable-http`
    /// otherwise.
    #[serde(rename = "type")]
    pub transport: Option<Transport>,
    /// Whether the host has a private address. LibreChat blocks private addresses unless the
    /// operator puts them on its allowlist. By default this is detected from the host's name. Set
    /// it to true for a public name that resolves to a private address.
    pub in_cluster: Option<bool>,
    /// The timeout for a tool call, in milliseconds. Defaults to 60000.
    pub timeout_ms: Option<i64>,
    /// The timeout for connecting to the server, in milliseconds.
    pub init_timeout_ms: Option<i64>,
    /// How long an event stream may be idle, in milliseconds. LibreChat applies this only to
    /// `streamable-http`.
    pub sse_read_timeout_ms: Option<i64>,
    /// Headers sent with each request. Values may contain `{{...}}` placeholders. Anyone who can
    /// read this resource can see them, so put credentials in `headersSecretRef`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "schema::text_map")]
    pub headers: BTreeMap<String, String>,
    /// Headers sent with tool calls only, and not while LibreChat lists the tools. Use this for a
    /// `{{LIBRECHAT_BODY_...}}` placeholder. They override `headers`. Needs LibreChat v0.8.8-rc4.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "schema::text_map")]
    pub request_headers: BTreeMap<String, String>,
    /// A Secret whose keys become headers. The values are passed to LibreChat as environment
    /// variables, and never appear in its config file.
    pub headers_secret_ref: Option<SecretRef>,
    /// The URL of an http, https, socks or socks5 proxy.
    #[schemars(length(max = LINE))]
    pub proxy: Option<String>,
    /// A Secret key that contains the proxy's URL. Use this for a proxy that needs a password.
    pub proxy_secret_ref: Option<SecretKeyRef>,
    /// An API key to send in a header. It is either shared by all users or entered by each user.
    pub api_key: Option<ApiKey>,
    /// OAuth 2.0 settings. Set exactly one of `interactive` and `onBehalfOf`. Requires the license
    /// feature `mcp-oauth`.
    pub oauth: Option<Box<OAuth>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Transport {
    StreamableHttp,
    Sse,
    Websocket,
}

impl Transport {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::StreamableHttp => "streamable-http",
            Self::Sse => "sse",
            Self::Websocket => "websocket",
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApiKey {
    /// `admin` takes the key from `secretRef`; `user` asks each user for their own.
    pub source: ApiKeySource,
    /// `bearer` and `basic` send `Authorization: Bearer KEY` or `Authorization: Basic KEY`. The key
    /// is not encoded. `custom` sends only the key, in the header that `customHeader` names.
    pub authorization_type: AuthorizationType,
    /// The name of the header, if `authorizationType` is `custom`.
    #[schemars(length(max = NAME))]
    pub custom_header: Option<String>,
    /// The Secret key that contains the API key, if `source` is `admin`.
    pub secret_ref: Option<SecretKeyRef>,
}

impl ApiKey {
    /// The header that carries the key. `None` if the type is `custom` and no header is named.
    pub fn header(&self) -> Option<&str> {
        match self.authorization_type {
            AuthorizationType::Bearer | AuthorizationType::Basic => Some("Authorization"),
            AuthorizationType::Custom => self.custom_header.as_deref().filter(|h| !h.is_empty()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ApiKeySource {
    Admin,
    User,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AuthorizationType {
    Bearer,
    Basic,
    Custom,
}

impl AuthorizationType {
    /// What precedes the key in its header.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Bearer => "Bearer ",
            Self::Basic => "Basic ",
            Self::Custom => "",
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OAuth {
    /// Each user signs in once, using the authorization code flow with PKCE. The ChatUI must set
    /// `ingress.host` or `librechat.publicURL`.
    pub interactive: Option<Interactive>,
    /// LibreChat exchanges the user's SSO token for a token for this server, without prompting the
    /// user. The ChatUI must set `sso`.
    pub on_behalf_of: Option<OnBehalfOf>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Interactive {
    /// The provider's authorization endpoint. If this and `tokenURL` are omitted, LibreChat finds
    /// both through OAuth discovery.
    #[serde(rename = "authorizationURL")]
    #[schemars(length(max = LINE))]
    pub authorization_url: Option<String>,
    /// The provider's token endpoint.
    #[serde(rename = "tokenURL")]
    #[schemars(length(max = LINE))]
    pub token_url: Option<String>,
    /// The provider's revocation endpoint.
    #[serde(rename = "revocationURL")]
    #[schemars(length(max = LINE))]
    pub revocation_url: Option<String>,
    /// A Secret with the key `client-id` and, for a confidential client, `client-secret`. If
    /// omitted, LibreChat uses dynamic client registration.
    pub client_secret_ref: Option<SecretRef>,
    /// The scopes to request.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = LINE)))]
    pub scopes: Vec<String>,
    /// How the client secret is sent: in the body (`default_post`) or in a header (`basic_auth`).
    pub token_exchange_method: Option<TokenExchangeMethod>,
    /// A Secret whose keys become headers of the requests to the provider.
    pub headers_secret_ref: Option<SecretRef>,
    /// The `audience` parameter, which some providers need.
    #[schemars(length(max = LINE))]
    pub audience: Option<String>,
    /// Use PKCE even if the provider does not advertise it.
    pub skip_code_challenge_check: Option<bool>,
    /// Set to false to omit the `resource` parameter, which Entra ID rejects.
    pub send_resource_parameter: Option<bool>,
    /// The grant types that the provider supports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub grant_types: Vec<String>,
    /// The response types that the provider supports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub response_types: Vec<String>,
    /// The PKCE methods that the provider supports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub code_challenge_methods: Vec<String>,
    /// The client authentication methods that the token endpoint supports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub token_endpoint_auth_methods: Vec<String>,
    /// The client authentication methods that the revocation endpoint supports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub revocation_endpoint_auth_methods: Vec<String>,
    /// Set to false to omit `audience` when a token is refreshed, as Cognito requires.
    pub forward_audience_on_refresh: Option<bool>,
    /// Set to true to have LibreChat's replicas coordinate when they refresh a token.
    pub refresh_coordination: Option<bool>,
    /// How long a replica waits for another one's token refresh, in milliseconds.
    pub refresh_wait_timeout_ms: Option<i64>,
    /// How long LibreChat waits for a new token to be stored, in milliseconds. At most 840000.
    pub persistence_wait_timeout_ms: Option<i64>,
    /// When a user is asked to sign in: `on_start` of a turn (the default), or `on_use` of a tool.
    /// `on_use` needs `toolCatalog`, and applies to agents that defer all of this server's tools.
    /// LibreChat v0.8.8-rc4 and older ignore it.
    pub prompt: Option<SignInPrompt>,
    /// With `prompt: on_use`, the tools that tool search offers before the user has signed in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES))]
    pub tool_catalog: Vec<DeclaredTool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SignInPrompt {
    OnStart,
    OnUse,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeclaredTool {
    /// The tool's name on the server.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// What the tool does, for the model.
    #[schemars(length(max = LINE))]
    pub description: Option<String>,
    /// A JSON Schema with `type: object`, `properties` and `required`. A property may have `type`,
    /// `description`, `enum`, `default` and `items`.
    #[serde(default)]
    #[schemars(schema_with = "schema::untyped")]
    pub input_schema: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TokenExchangeMethod {
    DefaultPost,
    BasicAuth,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct OnBehalfOf {
    /// The scopes of the downstream token, such as `api://<client-id>/Files.Read`. At least one is
    /// required.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = LINE)))]
    pub scopes: Vec<String>,
}
