//! A client for LibreChat's admin API. It follows no redirect, uses no proxy, bounds time and bytes,
//! and quotes no answer, since an answer could repeat the password.

use std::{net::SocketAddr, time::Duration};

use http::{
    Method, Request, StatusCode,
    header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER},
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper_util::{client::legacy::Client, rt::TokioExecutor};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::overrides::{Lookup, Overrides, Principal, Term};
use crate::librechat::config::SERVERS;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_BYTES: usize = 8 << 20;
const GROUPS_PER_PAGE: usize = 50;
const MAX_PAGES: usize = 10;
/// LibreChat refuses more than 200 UTF-16 code units.
const MAX_SEARCH_CHARS: usize = 100;
/// The config of this role applies to every user.
const EVERYBODY: &str = "__base__";

/// Each message goes on from the name of the pod.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot be reached; check adminAPI.port, and that network policies let the reconciler in"
    )]
    Unreachable,
    #[error("did not answer within {} seconds", TIMEOUT.as_secs())]
    TimedOut,
    #[error("closed the connection")]
    Closed,
    #[error("sent more than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("did not answer as LibreChat's admin API does; check adminAPI.port")]
    Malformed,
    #[error("asked for a second factor; turn that off for the account")]
    SecondFactor,
    #[error("answered {}", .status.as_u16())]
    Status { status: StatusCode, retry_after: Option<Duration> },
}

impl Error {
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(status.as_u16()),
            _ => None,
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Credentials {
    pub email: String,
    pub password: String,
}

/// Every pod of a Deployment accepts it.
#[derive(Clone, Deserialize)]
pub struct Token(String);

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    pub name: String,
    pub address: SocketAddr,
}

#[derive(Deserialize)]
struct Group {
    #[serde(rename = "_id")]
    id: String,
    name: String,
}

impl Pod {
    pub async fn log_in(&self, credentials: &Credentials) -> Result<Token, Error> {
        #[derive(Deserialize)]
        struct Answer {
            token: Option<Token>,
            #[serde(rename = "twoFAPending", default)]
            needs_second_factor: bool,
        }
        let body = json!({"email": credentials.email, "password": credentials.password});
        match self.call(Method::POST, "login/local", None, Some(body)).await? {
            Answer { needs_second_factor: true, .. } => Err(Error::SecondFactor),
            Answer { token, .. } => token.ok_or(Error::Malformed),
        }
    }

    /// Everybody's, from the database and not from the pod's cache.
    pub async fn overrides(&self, token: &Token) -> Result<Overrides, Error> {
        #[derive(Deserialize)]
        struct Answer {
            configs: Vec<Config>,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Config {
            principal_type: String,
            principal_id: String,
            is_active: Option<bool>,
            #[serde(default)]
            overrides: Value,
        }
        let mut found = Overrides::default();
        for config in self.get::<Answer>("config", token).await?.configs {
            let principal = Principal::new(&config.principal_type, &config.principal_id);
            for (name, value) in config.overrides[SERVERS].as_object().into_iter().flatten() {
                let values = found.by_server.entry(name.clone()).or_default();
                values.insert(principal.clone(), value.clone());
            }
            if config.is_active == Some(false) {
                found.inactive.insert(principal);
            }
        }
        Ok(found)
    }

    pub async fn look_up(&self, token: &Token, term: &Term) -> Result<Lookup, Error> {
        let (path, principal) = match term {
            Term::Role(name) if name == EVERYBODY => return Ok(Lookup::NotFound),
            Term::Role(name) => (format!("roles/{}", encoded(name)), Principal::new("role", name)),
            Term::Group(id) if is_object_id(id) => {
                (format!("groups/{id}"), Principal::new("group", &id.to_ascii_lowercase()))
            }
            Term::Group(name) => return self.search_groups(token, name).await,
        };
        match self.get::<IgnoredAny>(&path, token).await {
            Err(error) if error.status() == Some(404) => Ok(Lookup::NotFound),
            answer => answer.map(|_| Lookup::Found(principal)),
        }
    }

    /// LibreChat also returns the groups whose name or description only contains the text.
    async fn search_groups(&self, token: &Token, name: &str) -> Result<Lookup, Error> {
        #[derive(Deserialize)]
        struct Page {
            groups: Vec<Group>,
            total: usize,
        }
        let search = encoded(&String::from_iter(name.chars().take(MAX_SEARCH_CHARS)));
        let mut found = Lookup::NotFound;
        for offset in (0..MAX_PAGES).map(|page| page * GROUPS_PER_PAGE) {
            let path = format!("groups?search={search}&limit={GROUPS_PER_PAGE}&offset={offset}");
            let page: Page = self.get(&path, token).await?;
            for group in page.groups.iter().filter(|group| group.name == name) {
                if found != Lookup::NotFound {
                    return Ok(Lookup::Ambiguous);
                }
                found = Lookup::Found(Principal::new("group", &group.id));
            }
            if offset + GROUPS_PER_PAGE >= page.total {
                return Ok(found);
            }
        }
        Ok(Lookup::Ambiguous)
    }

    /// Replaces the server's whole entry. It also empties this pod's cache, but no other pod's.
    pub async fn write(
        &self,
        token: &Token,
        principal: &Principal,
        server: &str,
        entry: &Value,
    ) -> Result<(), Error> {
        let body =
            json!({"entries": [{"fieldPath": format!("{SERVERS}.{server}"), "value": entry}]});
        let path = fields(principal);
        self.call::<IgnoredAny>(Method::PATCH, &path, Some(token), Some(body)).await.map(drop)
    }

    /// It empties this pod's cache even if the entry is gone already.
    pub async fn remove(
        &self,
        token: &Token,
        principal: &Principal,
        server: &str,
    ) -> Result<(), Error> {
        let path = format!("{}?fieldPath={SERVERS}.{}", fields(principal), encoded(server));
        match self.call::<IgnoredAny>(Method::DELETE, &path, Some(token), None).await {
            Err(error) if error.status() == Some(404) => Ok(()),
            answer => answer.map(drop),
        }
    }

    async fn get<T: DeserializeOwned>(&self, path: &str, token: &Token) -> Result<T, Error> {
        self.call(Method::GET, path, Some(token), None).await
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        token: Option<&Token>,
        body: Option<Value>,
    ) -> Result<T, Error> {
        let url = format!("http://{}/api/admin/{path}", self.address);
        let mut request = Request::builder().method(method).uri(url);
        if let Some(Token(token)) = token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        let request = match body {
            Some(body) => request.header(CONTENT_TYPE, "application/json").body(body.to_string()),
            None => request.body(String::new()),
        };
        let request = request.map_err(|_| Error::Malformed)?;
        timeout(TIMEOUT, exchange(request)).await.map_err(|_| Error::TimedOut)?
    }
}

async fn exchange<T: DeserializeOwned>(request: Request<String>) -> Result<T, Error> {
    let response = Client::builder(TokioExecutor::new()).build_http().request(request).await;
    let response = response
        .map_err(|error| if error.is_connect() { Error::Unreachable } else { Error::Closed })?;
    if !response.status().is_success() {
        let seconds =
            response.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
        return Err(Error::Status {
            status: response.status(),
            retry_after: seconds.map(Duration::from_secs),
        });
    }
    let body = Limited::new(response.into_body(), MAX_BYTES).collect().await;
    let body =
        body.map_err(
            |error| if error.is::<LengthLimitError>() { Error::TooLarge } else { Error::Closed },
        )?;
    serde_json::from_slice(&body.to_bytes()).map_err(|_| Error::Malformed)
}

fn fields(principal: &Principal) -> String {
    let (kind, id) = principal.kind_and_id();
    format!("config/{}/{}/fields", encoded(kind), encoded(id))
}

fn encoded(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

fn is_object_id(text: &str) -> bool {
    text.len() == 24 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
