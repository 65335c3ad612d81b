//! Downloads a page, from permitted addresses only, if robots.txt allows it, and up to a fixed size.

use std::{future::ready, net::IpAddr, sync::Arc, time::Duration};

use mime::Mime;
use reqwest::{
    Client, Response, StatusCode,
    dns::{Addrs, Name, Resolve, Resolving},
    header::{ACCEPT, CONTENT_ENCODING, CONTENT_TYPE, LOCATION},
    redirect::Policy,
};
use tokio::{
    net::lookup_host,
    sync::{OwnedSemaphorePermit, Semaphore},
};
use url::{Host, Url};

use super::{
    address::AddressGuard,
    error::PageError,
    limits::{MAX_BYTES, MAX_REDIRECTS},
    robots::{self, Rules, RulesCache},
};
use crate::websearch::{
    causes::{causes, root_cause},
    workers::Workers,
};

const MAX_DOWNLOADS: usize = 64;

pub struct Fetcher {
    client: Client,
    guard: Arc<AddressGuard>,
    downloads: Arc<Semaphore>,
    robots: RulesCache,
}

pub struct Download {
    /// Where the redirects ended.
    pub url: Url,
    pub media_type: Mime,
    pub body: Body,
    /// Held until the download is dropped, so the limit also covers bodies that wait for a parser.
    _slot: Option<OwnedSemaphorePermit>,
}

pub struct Body {
    pub bytes: Vec<u8>,
    pub truncated: bool,
}

impl Fetcher {
    pub fn new(guard: AddressGuard) -> reqwest::Result<Self> {
        let guard = Arc::new(guard);
        let client = Client::builder()
            .dns_resolver(GuardedResolver(guard.clone()))
            // A proxy would resolve names itself, and the guard could not check the addresses.
            .no_proxy()
            .redirect(Policy::none())
            .pool_idle_timeout(Duration::from_secs(10))
            .user_agent(format!("{}/{}", robots::AGENT, env!("CARGO_PKG_VERSION")))
            .build()?;
        let downloads = Arc::new(Semaphore::new(MAX_DOWNLOADS));
        Ok(Self { client, guard, downloads, robots: RulesCache::new() })
    }

    /// The caller sets the deadline.
    pub async fn download(&self, url: Url, workers: &Workers) -> Result<Download, PageError> {
        let slot = self.downloads.clone().acquire_owned().await.ok();
        let response = self.follow_redirects(url, |url| self.check_robots(url, workers)).await?;
        if !response.status().is_success() {
            return Err(PageError::Status(response.status()));
        }
        let media_type = readable_type(&response)?;
        let url = response.url().clone();
        let body = read_at_most(MAX_BYTES, response).await?;
        Ok(Download { url, media_type, body, _slot: slot })
    }

    async fn check_robots(&self, url: Url, workers: &Workers) -> Result<(), PageError> {
        let rules = self.robots.get_or_download(&url, self.download_robots(&url)).await?;
        let verdict = workers.run(move || rules.check(&url)).await;
        verdict.unwrap_or_else(|crash| Err(PageError::RobotsUnavailable(crash.to_string())))
    }

    async fn download_robots(&self, page: &Url) -> Result<Rules, PageError> {
        let url = page.join("/robots.txt").map_err(|_| PageError::UnsupportedUrl)?;
        let response = match self.follow_redirects(url, |_| ready(Ok(()))).await {
            // The RFC treats this like a missing file.
            Err(PageError::TooManyRedirects) => return Ok(Rules::default()),
            response => response?,
        };
        match response.status() {
            status if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                Err(PageError::RobotsUnavailable(format!("its server answered {status}")))
            }
            status if status.is_success() => {
                Ok(Rules::new(&read_at_most(robots::MAX_BYTES, response).await?.bytes))
            }
            _ => Ok(Rules::default()),
        }
    }

    /// Calls `permit` before each request.
    async fn follow_redirects<F: Future<Output = Result<(), PageError>>>(
        &self,
        mut url: Url,
        permit: impl Fn(Url) -> F,
    ) -> Result<Response, PageError> {
        for _ in 0..=MAX_REDIRECTS {
            self.check(&url)?;
            permit(url.clone()).await?;
            let request = self.client.get(url.clone());
            let response =
                request.header(ACCEPT, "text/html, text/*;q=0.9, */*;q=0.1").send().await?;
            match response.headers().get(LOCATION) {
                Some(target) if response.status().is_redirection() => {
                    let target = url.join(&String::from_utf8_lossy(target.as_bytes()));
                    url = target.map_err(|_| PageError::UnsupportedUrl)?;
                }
                _ => return Ok(response),
            }
        }
        Err(PageError::TooManyRedirects)
    }

    /// Checks the scheme, credentials and a literal IP address, which never reach the resolver.
    fn check(&self, url: &Url) -> Result<(), PageError> {
        let has_credentials = !url.username().is_empty() || url.password().is_some();
        if !matches!(url.scheme(), "http" | "https") || has_credentials {
            return Err(PageError::UnsupportedUrl);
        }
        let address = match url.host() {
            Some(Host::Ipv4(address)) => IpAddr::from(address),
            Some(Host::Ipv6(address)) => IpAddr::from(address),
            _ => return Ok(()),
        };
        self.guard.permits(address).then_some(()).ok_or(PageError::NotPublic)
    }
}

/// Returns only permitted addresses. The client connects to these, so DNS rebinding cannot work.
struct GuardedResolver(Arc<AddressGuard>);

impl Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.0.clone();
        Box::pin(async move {
            let found = lookup_host((name.as_str(), 0)).await?;
            let permitted: Vec<_> = found.filter(|socket| guard.permits(socket.ip())).collect();
            if permitted.is_empty() {
                return Err(PageError::NotPublic.into());
            }
            Ok(Box::new(permitted.into_iter()) as Addrs)
        })
    }
}

impl From<reqwest::Error> for PageError {
    fn from(error: reqwest::Error) -> Self {
        let from_resolver = causes(&error).find_map(|cause| cause.downcast_ref::<Self>().cloned());
        from_resolver.unwrap_or_else(|| Self::Transfer(root_cause(error)))
    }
}

/// The response's media type, or an error if we could not read a body of that type.
fn readable_type(response: &Response) -> Result<Mime, PageError> {
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    // The client removes this header when it decompresses.
    if header(CONTENT_ENCODING).is_some_and(|name| matches!(name, "br" | "zstd" | "deflate")) {
        return Err(PageError::NotText("compressed in a way that was not asked for".into()));
    }
    let media_type = header(CONTENT_TYPE).and_then(|it| it.parse().ok()).unwrap_or(mime::TEXT_HTML);
    let syntax = media_type.suffix().unwrap_or(media_type.subtype());
    match (media_type.type_(), syntax) {
        (mime::TEXT, _) | (mime::APPLICATION, mime::JSON | mime::XML) => Ok(media_type),
        // The second is often a PDF, which only the body can show.
        (_, mime::PDF | mime::OCTET_STREAM) => Ok(media_type),
        _ => Err(PageError::NotText(media_type.essence_str().into())),
    }
}

pub async fn read_at_most(limit: usize, mut response: Response) -> reqwest::Result<Body> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        let room = limit - bytes.len();
        bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
        if chunk.len() > room {
            return Ok(Body { bytes, truncated: true });
        }
    }
    Ok(Body { bytes, truncated: false })
}
