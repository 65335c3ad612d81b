//! Each kind of server in one shared chat, used by one user on both replicas.

use std::{env, path::Path, sync::LazyLock};

use serde_json::{Value, json};
use url::{Position, Url};

use crate::{
    harness::request::Request,
    harness::{Cluster, Namespace, objects::server, repository},
    librechat::{Chat, Installation, User, config, mocks},
};

const PUBLIC_HOST: &str = "public.example.com";
/// A public name that resolves to a private address.
const REBOUND_HOST: &str = "rebound.example.com";

struct Fixture {
    chat: Chat,
    team: Namespace<'static>,
    user: User,
    /// The Service of the chat's own servers.
    host: String,
}

fn external(name: &str, external: Value, mut spec: Value) -> Value {
    json_patch::merge(&mut spec, &json!({"mode": "external", "external": external}));
    server(name, spec)
}

fn secret(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data})
}

fn own_servers(host: &str) -> Vec<Value> {
    let url = |path: &str| format!("http://{host}:8080/{path}");
    let key = json!({"name": "key"});
    let oauth = json!({"interactive": {
        "authorizationURL": url("authorize"), "tokenURL": url("token"), "scopes": ["mcp"],
        "clientSecretRef": {"name": "client"}, "tokenExchangeMethod": "basic_auth",
    }});
    let tools = Path::new(&env::var("LIBRECHAT_TOOLS").unwrap()).parent().unwrap().to_owned();
    let stdio = json!({
        "command": "node", "args": [repository("tests/librechat/mocks.mjs"), tools, "stdio"],
        "envSecretRef": {"name": "variables"},
    });
    vec![
        external("http", json!({"url": url("mcp"), "headersSecretRef": key}), json!({})),
        external(
            "sse",
            json!({"url": url("sse"), "type": "sse", "headersSecretRef": key}),
            json!({}),
        ),
        external(
            "ws",
            json!({"url": format!("ws://{host}:8080/ws"), "type": "websocket"}),
            json!({}),
        ),
        server("local", json!({"mode": "stdio", "stdio": stdio})),
        external("guarded", json!({"url": url("mcp")}), json!({"tools": {"deny": ["era*"]}})),
        external("crm", json!({"url": url("oauth/mcp"), "oauth": oauth}), json!({})),
    ]
}

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| {
    let (mut chat, team) = (Chat::new(), Cluster::shared().namespace());
    Cluster::shared().set_platform(json!({"security": {"stdioNamespaces": [chat.namespace.name]}}));
    let host = Chat::service(&chat.namespace, "mocks");
    chat.namespace.apply(secret("key", json!({"X-Key": "the-key\n"})));
    chat.namespace.apply(secret("variables", json!({"KEY": "the-variable"})));
    let client = json!({"client-id": "the-client", "client-secret": "the-client-secret"});
    chat.namespace.apply(secret("client", client));
    let name = |server| json!({"name": chat.namespace.apply(server)["metadata"]["name"]});
    let references: Vec<_> = own_servers(&host).into_iter().map(name).collect();

    mocks::add_host(PUBLIC_HOST, mocks::PUBLIC_ADDRESS);
    let attached = json!({"chatUIRefs": [{"namespace": chat.namespace.name, "name": "chat"}]});
    mocks::add_host(REBOUND_HOST, mocks::PRIVATE_ADDRESS);
    let service = Chat::service(&team, "mocks");
    for (name, host) in [("service", &*service), ("public", PUBLIC_HOST), ("rebound", REBOUND_HOST)]
    {
        let url = format!("http://{host}:8080/mcp");
        team.apply(external(name, json!({"url": url}), attached.clone()));
    }
    chat.apply(json!({
        "mcpRefs": references,
        "allowedServers": [{"namespace": team.name}],
        "librechat": {"toolRules": true},
    }));
    chat.roll_out();
    let status = chat.namespace.get("ChatUI", "chat").unwrap()["status"].take();
    assert!(status["servers"].as_array().unwrap().iter().all(|it| it["wired"] == true), "{status}");
    chat.replicas()[0].register("admin");
    let user = chat.replicas()[0].register("user");
    Fixture { chat, team, user, host }
});

/// Lists the server's tools and calls one, on each replica.
#[track_caller]
fn assert_answers(server: &str, expected: &str) {
    let Fixture { chat, user, .. } = &*FIXTURE;
    for replica in chat.replicas() {
        assert_eq!(user.tools(replica, server), ["erase", "whoami"], "{server}");
        assert_eq!(user.call(replica, server, "whoami", json!({})).result(), expected);
    }
}

#[test]
fn every_transport_works_and_gets_its_secret() {
    let host = &FIXTURE.host;
    assert_answers("http", &format!("whoami at {host} with the-key"));
    assert_answers("sse", &format!("whoami at {host} with the-key"));
    assert_answers("ws", &format!("whoami at {host} with no key"));
    assert_answers("local", "whoami at stdio with the-variable");
    for replica in FIXTURE.chat.replicas() {
        let log = replica.log();
        assert!(log.contains("${NAVIQUE_MCP_HTTP_X_KEY"), "LibreChat logs its config");
        assert!(!log.contains("the-key") && !log.contains("the-variable"));
    }
}

#[test]
fn a_denied_tool_is_not_called_but_its_namesake_on_another_server_is() {
    let Fixture { chat, user, host, .. } = &*FIXTURE;
    assert_answers("guarded", &format!("whoami at {host} with no key"));
    for replica in chat.replicas() {
        let denied = user.call(replica, "guarded", "erase", json!({}));
        assert!(denied.is_offered("guarded") && denied.result().contains("Blocked"), "{denied:?}");
        let allowed = user.call(replica, "http", "erase", json!({}));
        assert_eq!(allowed.result(), format!("erase at {host} with the-key"));
    }
}

#[test]
fn a_user_signs_in_at_the_callback_url_of_the_status() {
    let Fixture { chat, user, host, .. } = &*FIXTURE;
    let [first, second] = chat.replicas()[..] else { panic!("there are two replicas") };
    let asked = user.connect(first, "crm").ok();
    let redirect = Request::get(asked["oauthUrl"].as_str().unwrap()).send();
    let callback = Url::parse(redirect.message()).unwrap();
    let status = chat.namespace.get("ChatUI", "chat").unwrap()["status"].take();
    let entry = status["servers"].as_array().unwrap().iter().find(|entry| entry["name"] == "crm");
    assert_eq!(entry.unwrap()["oauthCallbackURL"], callback[..Position::AfterPath]);

    let back = user.get(second, &callback[Position::BeforePath..]);
    assert!(back.message().starts_with("/oauth/success"), "{back:?}");
    assert_answers("crm", &format!("whoami at {host} with Bearer the-access-token"));
}

#[test]
fn a_team_reaches_its_service_and_a_public_host() {
    let team = &FIXTURE.team.name;
    assert_answers(&format!("{team}_service"), &format!("whoami at mocks.{team}.svc with no key"));
    assert_answers(&format!("{team}_public"), &format!("whoami at {PUBLIC_HOST} with no key"));
    assert!(!mocks::keys_sent_to(PUBLIC_HOST).is_empty());
}

#[test]
fn a_teams_public_name_on_a_private_address_gets_no_request() {
    let Fixture { chat, user, team, .. } = &*FIXTURE;
    let server = format!("{}_rebound", team.name);
    for replica in chat.replicas() {
        assert!(user.tools(replica, &server).is_empty());
        assert!(!user.call(replica, &server, "whoami", json!({})).is_offered(&server));
        assert!(replica.log().contains(REBOUND_HOST), "it is in the config that LibreChat logs");
    }
    assert_eq!(mocks::keys_sent_to(REBOUND_HOST), []);
}

/// The checks above would also pass if LibreChat blocked nothing.
#[test]
fn librechat_blocks_a_private_host_that_its_config_does_not_list() {
    mocks::add_host("unlisted.svc", mocks::PRIVATE_ADDRESS);
    let at = |url: &str| json!({"type": "streamable-http", "url": format!("{url}/mcp")});
    let servers = json!({"listed": at(mocks::URL), "unlisted": at("http://unlisted.svc:8080")});
    let replica = Installation::new().start(&config(servers), &[]);
    let user = replica.register("user");
    assert!(user.servers(&replica).contains(&"listed".into()));
    assert_eq!(user.tools(&replica, "listed"), ["erase", "whoami"]);
    assert!(!user.call(&replica, "unlisted", "whoami", json!({})).is_offered("unlisted"));
    assert_eq!(mocks::keys_sent_to("unlisted.svc"), []);
}
