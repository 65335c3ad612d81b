//! The self-managed CA. An open connection hides a bad certificate, so these tests keep making new
//! ones: from a pod to each replica, and from the API server.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::harness::{
    Cluster, Namespace, ensure, eventually, kubectl, load::failures_during, operator,
};

const CONFIGURATIONS: [&str; 3] = [
    "mutatingwebhookconfiguration/mcp-gate",
    "validatingwebhookconfiguration/mcp-gate-private",
    "validatingwebhookconfiguration/mcp-gate",
];

fn decode(base64: &str) -> String {
    String::from_utf8(BASE64_STANDARD.decode(base64).unwrap()).unwrap()
}

fn bundle(configuration: &str) -> String {
    let path = "--output jsonpath={.webhooks[0].clientConfig.caBundle}";
    decode(&kubectl("get").arg(configuration).args(path).ok())
}

fn stored_ca() -> Result<String, String> {
    let get = operator(r"get secret mcp-webhook-ca --output jsonpath={.data.tls\.crt}");
    get.attempt().map(|ca| decode(&ca))
}

/// The API server keeps one pool of connections for each `caBundle`, so a blank line gets a new one.
pub fn make_the_api_server_reconnect() {
    for configuration in CONFIGURATIONS {
        eventually("the caBundle is rewritten", || {
            let (old, path) = (bundle(configuration), "/webhooks/0/clientConfig/caBundle");
            let patch = json!([
                {"op": "test", "path": path, "value": BASE64_STANDARD.encode(&old)},
                {"op": "replace", "path": path, "value": BASE64_STANDARD.encode(old + "\n")},
            ]);
            kubectl("patch --type json")
                .arg(configuration)
                .arg("-p")
                .arg(patch.to_string())
                .attempt()
        });
    }
}

/// Each replica's certificate, if OpenSSL verifies it against these CAs on a new connection.
fn served(cluster: &Cluster, team: &Namespace, trusted: &str) -> Result<Vec<String>, String> {
    let pods = cluster.pods("webhook");
    assert_eq!(pods.len(), 2);
    let handshakes = pods.iter().map(|pod| {
        let address = pod["status"]["podIP"].as_str().unwrap();
        let script = format!(
            "cat >/dev/shm/ca.pem
             openssl s_client -connect {address}:8443 -CAfile /dev/shm/ca.pem -verify_return_error \
               -verify_hostname mcp-webhook.navique-system.svc </dev/null >/dev/shm/session
             openssl x509 -in /dev/shm/session"
        );
        team.shell(&script).input(trusted).attempt()
    });
    handshakes.collect()
}

/// Waits for `done`, checking all along that what is served is trusted.
fn always_trusted_until(cluster: &Cluster, team: &Namespace, done: impl Fn(&[String]) -> bool) {
    eventually("both replicas have changed their certificate", || {
        // A replica may move on after the bundle is read; the new bundle must then vouch for it.
        let check = || served(cluster, team, &bundle(CONFIGURATIONS[1]));
        let earlier = bundle(CONFIGURATIONS[1]);
        let certificates = check().unwrap_or_else(|error| {
            assert_ne!(bundle(CONFIGURATIONS[1]), earlier, "{error}");
            check().unwrap()
        });
        let is_done = done(&certificates);
        make_the_api_server_reconnect();
        ensure(is_done, certificates)
    });
}

#[test]
fn no_request_fails_during_a_leaf_renewal() {
    let cluster = Cluster::install(&["certificates.lifetime=45s"]);
    let team = cluster.namespace("renewal");
    team.start_toolbox();
    let ca = stored_ca().unwrap();

    let failures = failures_during(&team, || {
        let first = served(&cluster, &team, &ca).unwrap();
        always_trusted_until(&cluster, &team, |now| now.iter().all(|leaf| !first.contains(leaf)));
    });

    assert_eq!(failures, [""; 0]);
    assert_eq!(stored_ca().unwrap(), ca);
}

#[test]
fn no_request_fails_during_a_ca_rotation() {
    let cluster = Cluster::install(&[]);
    let team = cluster.namespace("rotation");
    team.start_toolbox();
    let old = stored_ca().unwrap();

    let failures = failures_during(&team, || {
        operator("delete secret mcp-webhook-ca").ok();
        let new = eventually("there is a new CA", stored_ca);
        always_trusted_until(&cluster, &team, |_| served(&cluster, &team, &new).is_ok());
    });

    assert_eq!(failures, [""; 0]);
    assert!(served(&cluster, &team, &old).unwrap_err().contains("certificate verify failed"));
}

#[test]
fn a_wiped_ca_bundle_is_put_back() {
    let cluster = Cluster::install(&[]);
    let ca = stored_ca().unwrap();
    let wipe = r#"[{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}]"#;
    for configuration in CONFIGURATIONS {
        kubectl("patch --type json").arg(configuration).arg("-p").arg(wipe).ok();
        eventually("the bundle is back", || {
            let bundle = bundle(configuration);
            ensure(bundle == ca, bundle)
        });
    }
    cluster.await_rollout();
}
