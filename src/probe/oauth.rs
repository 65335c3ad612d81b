//! OAuth discovery, as LibreChat does it when a user signs in. It only reads: registering a client
//! would leave state at the provider.

use http::{HeaderMap, Method, header::ACCEPT};
use serde_json::{Value, value::RawValue};
use url::Url;

use super::{
    dial::Route,
    failure::Failure,
    http::{Client, JSON, PROTOCOL_VERSION, Redirected, Redirects, Request, Response},
    session::REVISIONS,
    target::SignIn,
};
use crate::{
    api,
    policy::tools::{Sanitizer, Shape},
};

/// Why a user could not sign in.
#[derive(Debug, PartialEq)]
pub enum Fault {
    /// The provider's URL, and why LibreChat would not get an answer from it.
    Provider(Box<Url>, Failure),
    /// The server's metadata describes another resource than the spec's URL.
    OtherResource,
    NoMetadata,
    /// There is no metadata, and the paths that LibreChat guesses may or may not exist.
    Guessed,
    RedirectedMetadata,
    /// What is wrong with it.
    InvalidMetadata(String),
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
    // LibreChat goes on without this document if it cannot read it.
    if let Some(resource) = discovery.resource_metadata(server, hint).await
        && Shape::ResourceMetadata.check(&resource).is_ok()
    {
        if !url_in(&resource["resource"]).is_some_and(|resource| covers(&resource, server)) {
            return Err(Fault::OtherResource);
        }
        issuer = url_in(&resource["authorization_servers"][0]).unwrap_or(issuer);
    }
    let Some(metadata) = discovery.provider_metadata(&issuer).await? else {
        // LibreChat then guesses /authorize, /token and /register, which older servers have. A real
        // /authorize misses its parameters.
        let guessed = discovery.get(&with_path(&issuer, "/authorize")).await;
        return match guessed.map(|response| response.status().as_u16()) {
            Ok(400 | 422) => Ok(()),
            Ok(401 | 403 | 404) => Err(Fault::NoMetadata),
            _ => Err(Fault::Guessed),
        };
    };

    if let Some(token_url) = url_in(&metadata["token_endpoint"]) {
        discovery.admit(&token_url).await?;
    }
    match url_in(&metadata["registration_endpoint"]) {
        Some(registration_url) => discovery.admit(&registration_url).await?,
        None if sign_in.has_client_id => {}
        None => return Err(Fault::NoRegistration),
    }
    let offers =
        |key: &str, item: &str| metadata[key].as_array().is_none_or(|it| it.contains(&item.into()));
    let has_code_flow = offers("response_types_supported", "code")
        && offers("code_challenge_methods_supported", "S256");
    if has_code_flow { Ok(()) } else { Err(Fault::NoCodeFlow) }
}

struct Document {
    /// Null if the body is not JSON.
    json: Value,
    was_redirected: bool,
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
            if let Ok(Some(Document { json, .. })) = self.document(&url).await {
                return Some(json);
            }
        }
        None
    }

    /// Whatever goes wrong under the issuer's path, LibreChat asks again at its origin.
    async fn provider_metadata(&self, issuer: &Url) -> Result<Option<Value>, Fault> {
        let (oauth, openid) =
            ("/.well-known/oauth-authorization-server", "/.well-known/openid-configuration");
        let path = issuer.path().trim_end_matches('/');
        let under_path = [
            (format!("{oauth}{path}"), Shape::OAuthMetadata),
            (format!("{openid}{path}"), Shape::OpenIdMetadata),
            (format!("{path}{openid}"), Shape::OpenIdMetadata),
        ];
        let at_origin =
            [(oauth.into(), Shape::OAuthMetadata), (openid.into(), Shape::OpenIdMetadata)];
        let first = match path {
            "" => Ok(None),
            _ => self.first_document(issuer, &under_path).await,
        };
        if matches!(first, Ok(Some(_)) | Err(Fault::RedirectedMetadata)) {
            return first;
        }
        match self.first_document(issuer, &at_origin).await {
            Ok(None) => first,
            second => second,
        }
    }

    async fn first_document(
        &self,
        issuer: &Url,
        places: &[(String, Shape)],
    ) -> Result<Option<Value>, Fault> {
        for (path, shape) in places {
            let found = self.document(&with_path(issuer, path)).await;
            let found = found.map_err(|failure| Fault::Provider(issuer.clone().into(), failure))?;
            let Some(Document { json, was_redirected }) = found else { continue };
            // Its path has only names from our own schema, so there is nothing to mask.
            let problem = shape.check(&json).map_err(|it| it.describe(&Sanitizer::default()));
            problem.map_err(Fault::InvalidMetadata)?;
            return if was_redirected { Err(Fault::RedirectedMetadata) } else { Ok(Some(json)) };
        }
        Ok(None)
    }

    /// `None` if it is not there.
    async fn document(&self, url: &Url) -> Result<Option<Document>, Failure> {
        let response = self.get(url).await?;
        match response.status() {
            status if status.is_success() => {
                let was_redirected = response.extensions().get::<Redirected>().is_some();
                let text = self.client.body(response)?.text().await?;
                let json = serde_json::from_str::<&RawValue>(&text).ok();
                let json = json.and_then(|json| api::parse(json).ok()).unwrap_or_default();
                Ok(Some(Document { json, was_redirected }))
            }
            status if status.is_server_error() => Err(self.client.refusal(response).await),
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
