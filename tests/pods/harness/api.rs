//! A client of our own, since kubectl takes ten times as long to start as a request does.

use std::sync::LazyLock;

use kube::{Client, Config, config::KubeConfigOptions};
use serde_json::Value;
use tokio::runtime::Runtime;

use super::command::setting;

pub async fn connect() -> Client {
    let context =
        KubeConfigOptions { context: Some(setting("PODS_CONTEXT")), ..Default::default() };
    let mut config = Config::from_kubeconfig(&context).await.unwrap();
    config.default_retry = false;
    Client::try_from(config).unwrap()
}

#[track_caller]
pub fn get(path: &str) -> Value {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
    static CLIENT: LazyLock<Client> = LazyLock::new(|| RUNTIME.block_on(connect()));
    let request = http::Request::get(path).body(Vec::new()).unwrap();
    RUNTIME.block_on(CLIENT.request(request)).expect(path)
}
