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
    /// The MCP endpoint, such as `https://docs.example.com/mcp`. LibreChat gets it byte for byte.
    /// Its path and query may hold `{{...}}` placeholders, including those of `secretVars`.
    #[schemars(length(max = LINE))]
    pub url: String,
    /// The transport. Defaults to `websocket` for a ws or wss URL, else to `streamable-http`.
    #[serde(rename = "type")]
    pub transport: Option<Transport>,
    /// Whether the host is private, so that LibreChat must be told to allow it. When omitted, it
    /// is detected from the host.
    pub in_cluster: Option<bool>,
    /// How long a call may take, in milliseconds. Defaults to 60000.
    pub timeout_ms: Option<i64>,
    /// How long connecting may take, in milliseconds.
    pub init_timeout_ms: Option<i64>,
    /// How long an event stream may stay silent, in milliseconds.
    pub sse_read_timeout_ms: Option<i64>,
    /// Headers sent with each request. Values may hold `{{...}}` placeholders. Anyone who can read
    /// this resource sees them, so put credentials in `headersSecretRef`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "schema::text_map")]
    pub headers: BTreeMap<String, String>,
    /// Headers sent with tool calls only, and not while LibreChat lists the tools. Use this for a
    /// `{{LIBRECHAT_BODY_...}}` placeholder. They override `headers`. Needs LibreChat v0.8.8-rc4.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "schema::text_map")]
    pub request_headers: BTreeMap<String, String>,
    /// A Secret whose keys become headers. The values reach LibreChat through its environment and
    /// never stand in its config file.
    pub headers_secret_ref: Option<SecretRef>,
    /// The URL of an http, https, socks or socks5 proxy.
    #[schemars(length(max = LINE))]
    pub proxy: Option<String>,
    /// The proxy's URL from a Secret, for a proxy that needs a password.
    pub proxy_secret_ref: Option<SecretKeyRef>,
    /// A key sent in a header: one for everybody, or each user's own.
    pub api_key: Option<ApiKey>,
    /// OAuth 2.0, by exactly one of two flows. Needs the license feature `mcp-oauth`.
    pub oauth: Option<OAuth>,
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
    /// `bearer` and `basic` send `Authorization: Bearer KEY` or `Basic KEY`, with the key as it is.
    /// `custom` sends the bare key in `customHeader`.
    pub authorization_type: AuthorizationType,
    /// The header's name, for type `custom`.
    #[schemars(length(max = NAME))]
    pub custom_header: Option<String>,
    /// Where the key is, for source `admin`.
    pub secret_ref: Option<SecretKeyRef>,
}

impl ApiKey {
    /// The header that carries the key, unless type `custom` names none.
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
    /// Each user signs in once, by authorization code with PKCE. The ChatUI needs `ingress.host`.
    pub interactive: Option<Interactive>,
    /// LibreChat exchanges the user's SSO token, with no prompt. The ChatUI needs `sso`.
    pub on_behalf_of: Option<OnBehalfOf>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Interactive {
    /// The provider's authorization endpoint. Omit it and `tokenURL` to have both discovered.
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
    /// A Secret with the key `client-id` and, for a confidential client, `client-secret`. Omit it
    /// to have LibreChat register a client by itself.
    pub client_secret_ref: Option<SecretRef>,
    /// The scopes to ask for.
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
    /// Set to false to leave out the `resource` parameter, which Entra ID refuses.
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
    /// The ways of client authentication that the token endpoint supports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub token_endpoint_auth_methods: Vec<String>,
    /// The ways of client authentication that the revocation endpoint supports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub revocation_endpoint_auth_methods: Vec<String>,
    /// Set to false to leave `audience` out when a token is refreshed, as Cognito requires.
    pub forward_audience_on_refresh: Option<bool>,
    /// Set to true to have LibreChat's replicas coordinate when they refresh a token.
    pub refresh_coordination: Option<bool>,
    /// How long a replica waits for another one's token refresh, in milliseconds.
    pub refresh_wait_timeout_ms: Option<i64>,
    /// How long LibreChat waits for a new token to be stored, in milliseconds. At most 840000.
    pub persistence_wait_timeout_ms: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TokenExchangeMethod {
    DefaultPost,
    BasicAuth,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct OnBehalfOf {
    /// The scopes of the downstream token, such as `api://<client-id>/Files.Read`. At least one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = LINE)))]
    pub scopes: Vec<String>,
}
