//! A stand-in for LibreChat's admin API, which can fail on demand. [`contract`] holds it to what the
//! real one does. Each pod listens on a loopback address of its own, which needs Linux.

mod chat;
pub mod contract;
mod routes;

use std::{
    collections::{BTreeMap, BTreeSet},
    future::pending,
    net::{IpAddr, Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{
    Router,
    response::{IntoResponse, Response},
};
use http::{HeaderMap, Method, StatusCode, Uri};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Map, Value};
use tokio_util::task::AbortOnDropHandle;

pub use chat::{AudienceChat, await_live, limited_server};

use super::block_on;

pub const EMAIL: &str = "mcp-gate@example.com";
pub const PASSWORD: &str = "password of mcp-gate";

/// The `mcpServers` of each principal's config, by `group/ID` or `role/NAME`.
pub type Overrides = BTreeMap<String, Map<String, Value>>;

#[derive(Clone, Debug)]
pub enum Fault {
    Status(u16),
    Hang,
    /// Does what was asked, and never answers.
    LoseAnswer,
    Redirect(String),
    EndlessBody,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub pod: IpAddr,
    /// The method and the path with its query.
    pub line: String,
    pub body: String,
}

impl Call {
    pub fn is_login(&self) -> bool {
        self.line.starts_with("POST ")
    }

    pub fn is_write(&self) -> bool {
        self.line.starts_with("PATCH ") || self.line.starts_with("DELETE ")
    }
}

type Faults = Box<dyn FnMut(&Call) -> Option<Fault> + Send>;

#[derive(Default)]
pub struct Database {
    pub overrides: Overrides,
    pub inactive: BTreeSet<String>,
    /// Names by id.
    pub groups: BTreeMap<String, String>,
    pub tokens: BTreeSet<String>,
    pub logins: usize,
    pub calls: Vec<Call>,
    /// By pod. A real pod also empties its cache after a minute.
    caches: BTreeMap<IpAddr, Overrides>,
    faults: Option<Faults>,
}

#[derive(Clone)]
pub struct AdminApi {
    database: Arc<Mutex<Database>>,
    /// Keeps the port, which all pods use, from being given to another test.
    reservation: Arc<TcpListener>,
}

/// Dropping it stops the pod.
pub struct AdminPod {
    pub address: IpAddr,
    api: AdminApi,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

impl AdminApi {
    pub fn new() -> Self {
        let reservation = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().into();
        Self { database: Arc::default(), reservation }
    }

    pub fn port(&self) -> u16 {
        self.reservation.local_addr().unwrap().port()
    }

    pub fn database(&self) -> MutexGuard<'_, Database> {
        self.database.lock()
    }

    /// Returns its id.
    pub fn add_group(&self, name: &str) -> String {
        let id = format!("{:024x}", fastrand::u64(..));
        self.database().groups.insert(id.clone(), name.into());
        id
    }

    /// Asks `faults` before it answers each call from now on.
    pub fn fail(&self, faults: impl FnMut(&Call) -> Option<Fault> + Send + 'static) {
        self.database().faults = Some(Box::new(faults));
    }

    pub fn recover(&self) {
        self.database().faults = None;
    }

    pub fn calls(&self, filter: impl Fn(&Call) -> bool) -> Vec<Call> {
        self.database().calls.iter().filter(|call| filter(call)).cloned().collect()
    }

    pub fn start_pod(&self) -> AdminPod {
        let address =
            IpAddr::from([127, fastrand::u8(1..), fastrand::u8(..), fastrand::u8(1..255)]);
        let api = self.clone();
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            api.answer(Call { pod: address, line: format!("{method} {uri}"), body }, &headers).await
        };
        block_on(async {
            let socket = tokio::net::TcpListener::bind((address, self.port())).await.unwrap();
            let serving = axum::serve(socket, Router::new().fallback(handler));
            let _server = AbortOnDropHandle::new(tokio::spawn(serving.into_future()));
            AdminPod { address, api: self.clone(), _server }
        })
    }

    async fn answer(&self, call: Call, headers: &HeaderMap) -> Response {
        let fault = {
            let mut database = self.database();
            database.calls.push(call.clone());
            database.faults.as_mut().and_then(|faults| faults(&call))
        };
        match fault {
            None => routes::answer(&mut self.database(), &call, headers),
            // The body repeats the request, which must not reach a status or a log.
            Some(Fault::Status(code)) => {
                (StatusCode::from_u16(code).unwrap(), [("retry-after", "2")], call.body)
                    .into_response()
            }
            Some(Fault::Redirect(to)) => axum::response::Redirect::temporary(&to).into_response(),
            Some(Fault::EndlessBody) => {
                let spaces = futures::stream::repeat(Ok::<_, String>(" ".repeat(1 << 16)));
                axum::body::Body::from_stream(spaces).into_response()
            }
            Some(Fault::Hang) => pending().await,
            Some(Fault::LoseAnswer) => {
                routes::answer(&mut self.database(), &call, headers);
                pending().await
            }
        }
    }
}

impl AdminPod {
    /// What its users get, which it then caches.
    pub fn offered(&self) -> Overrides {
        let Database { caches, overrides, .. } = &mut *self.api.database();
        caches.entry(self.address).or_insert_with(|| overrides.clone()).clone()
    }
}
