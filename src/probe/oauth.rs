//! OAuth discovery, as LibreChat does it when a user signs in. It only reads: registering a client
//! would leave state at the provider.

use http::{HeaderMap, Method, StatusCode, header::ACCEPT};
use serde_json::{Value, value::RawValue};
use url::Url;

use super::{
    dial::Route,
    failure::Failure,
    http::{Client, JSON, PROTOCOL_VERSION, Redirects, Request, Response},
    session::REVISIONS,
    target::SignIn,
};
use crate::api;

/// Why a user could not sign in.
#[derive(Debug, PartialEq)]
pub enum Fault {
    /// The provider's URL, and why LibreChat would not get an answer from it.
    Provider(Box<Url>, Failure),
    /// The server's metadata describes another resource than the spec's URL.
    OtherResource,
    NoMetadata,
    InvalidMetadata,
    NoRegistration,
    NoCodeFlow,
}

/// Whether the server publishes the metadata that asks for OAuth.
pub async fn is_advertised(client: &Client<'_>, server: &Url) -> bool {
    let discovery = Discovery { client, headers: HeaderMap::new() };
    let metadata = discovery.resource_metadata(server, None).await;
    metadata.is_some_and(|metadata| metadata["authorization_servers"][0].is_string())
}

/// `hint` is where the server's challenge says that its metadata is.
pub async fn check(
    client: &Client<'_>,
    server: &Url,
    sign_in: &SignIn,
    hint: Option<&Url>,
) -> Result<(), Fault> {
    let discovery = Discovery { client, headers: sign_in.headers.to_map() };
    if let Some(token_url) = &sign_in.token_url {
        return discovery.admit(token_url).await;
    }
    let mut issuer = server.clone();
    if let Some(resource) = discovery.resource_metadata(server, hint).await {
        if !url_in(&resource["resource"]).is_some_and(|resource| covers(&resource, server)) {
            return Err(Fault::OtherResource);
        }
        issuer = url_in(&resource["authorization_servers"][0]).unwrap_or(issuer);
    }
    let Some(metadata) = discovery.provider_metadata(&issuer).await? else {
        // LibreChat then guesses /authorize, /token and /register, which older servers have.
        let guessed = discovery.get(&with_path(&issuer, "/authorize")).await;
        let is_missing = guessed.is_ok_and(|response| response.status() == StatusCode::NOT_FOUND);
        return if is_missing { Err(Fault::NoMetadata) } else { Ok(()) };
    };

    let (Some(_), Some(token_url), Some(response_types), true) = (
        url_in(&metadata["authorization_endpoint"]),
        url_in(&metadata["token_endpoint"]),
        metadata["response_types_supported"].as_array(),
        metadata["issuer"].is_string(),
    ) else {
        return Err(Fault::InvalidMetadata);
    };
    discovery.admit(&token_url).await?;
    match url_in(&metadata["registration_endpoint"]) {
        Some(registration_url) => discovery.admit(&registration_url).await?,
        None if sign_in.has_client_id => {}
        None => return Err(Fault::NoRegistration),
    }
    let challenges = metadata["code_challenge_methods_supported"].as_array();
    let has_code_flow = response_types.contains(&"code".into())
        && challenges.is_none_or(|methods| methods.contains(&"S256".into()));
    if has_code_flow { Ok(()) } else { Err(Fault::NoCodeFlow) }
}

struct Discovery<'a> {
    client: &'a Client<'a>,
    headers: HeaderMap,
}

impl Discovery<'_> {
    async fn resource_metadata(&self, server: &Url, hint: Option<&Url>) -> Option<Value> {
        let root = "/.well-known/oauth-protected-resource";
        let own = with_path(server, &format!("{root}{}", server.path().trim_end_matches('/')));
        let urls = match hint {
            Some(hint) if self.admit(hint).await.is_ok() => vec![hint.clone()],
            _ => vec![own, with_path(server, root)],
        };
        for url in urls {
            if let Ok(Some(document)) = self.document(&url).await {
                return document["resource"].is_string().then_some(document);
            }
        }
        None
    }

    async fn provider_metadata(&self, issuer: &Url) -> Result<Option<Value>, Fault> {
        let (oauth, openid) =
            ("/.well-known/oauth-authorization-server", "/.well-known/openid-configuration");
        let mut paths = match issuer.path().trim_end_matches('/') {
            "" => Vec::new(),
            path => {
                vec![format!("{oauth}{path}"), format!("{openid}{path}"), format!("{path}{openid}")]
            }
        };
        paths.extend([oauth.to_owned(), openid.to_owned()]);
        let mut result = Ok(None);
        for path in paths {
            result = self.document(&with_path(issuer, &path)).await;
            if let Ok(Some(_)) = result {
                break;
            }
        }
        result.map_err(|failure| Fault::Provider(issuer.clone().into(), failure))
    }

    /// `None` if it is not there. A body that is no JSON gives null.
    async fn document(&self, url: &Url) -> Result<Option<Value>, Failure> {
        let response = self.get(url).await?;
        match response.status() {
            status if status.is_success() => {
                let body = self.client.read(response).await?;
                let json = serde_json::from_slice::<&RawValue>(&body).ok();
                Ok(Some(json.and_then(|json| api::parse(json).ok()).unwrap_or_default()))
            }
            status if status.is_server_error() => {
                Err(Failure::Status { status, resource_metadata: None })
            }
            _ => Ok(None),
        }
    }

    async fn get(&self, url: &Url) -> Result<Response, Failure> {
        let request = Request::new(Method::GET, url, self.headers.clone(), Redirects::OAuth);
        self.client.send(request.header(ACCEPT, JSON).header(PROTOCOL_VERSION, REVISIONS[0])).await
    }

    async fn admit(&self, url: &Url) -> Result<(), Fault> {
        let admitted = self.client.dialer.admit(url, Route::OAuth).await;
        admitted.map(drop).map_err(|failure| Fault::Provider(url.clone().into(), failure))
    }
}

fn url_in(value: &Value) -> Option<Url> {
    Url::parse(value.as_str()?).ok()
}

fn with_path(url: &Url, path: &str) -> Url {
    let mut url = url.clone();
    url.set_path(path);
    url.set_query(None);
    url
}

/// Whether a token for `resource` is meant for `server`, by the TypeScript client's rule.
fn covers(resource: &Url, server: &Url) -> bool {
    let folder = |url: &Url| format!("{}/", url.path().strip_suffix('/').unwrap_or(url.path()));
    resource.origin() == server.origin()
        && server.path().len() >= resource.path().len()
        && folder(server).starts_with(&folder(resource))
}
