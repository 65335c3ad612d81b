//! Servers that join a ChatUI from other namespaces. Each team acts as a user who has only the
//! `edit` role in its own namespace.

use super::{deployment::deployment, rollouts, *};
use crate::harness::{ALL_FEATURES, Api, Reply, WEBHOOK, path};

pub struct Team<'a> {
    pub namespace: Namespace<'a>,
    pub user: Api,
    chat: String,
}

impl<'a> Team<'a> {
    /// A namespace that the selector of [`share`] admits.
    pub fn of(chat: &Namespace<'a>) -> Self {
        Self::editing(chat.cluster.namespace(), chat)
    }

    pub fn editing(namespace: Namespace<'a>, chat: &Namespace) -> Self {
        // What `edit` aggregates. No controller runs here to do that.
        for role in [
            "system:aggregate-to-edit",
            "system:aggregate-to-view",
            "mcp-gate-edit",
            "mcp-gate-view",
        ] {
            namespace.apply(json!({
                "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding",
                "metadata": {"name": role},
                "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role},
                "subjects": [{"kind": "User", "name": namespace.name}],
            }));
        }
        let user = chat.cluster.api.as_user(&namespace.name, &[]);
        until("the roles", || user.get(&path("MCPServer", &namespace.name)).is_ok());
        let team = Self { namespace, user, chat: chat.name.clone() };
        team.label(json!(chat.name));
        team
    }

    pub fn name(&self) -> &str {
        &self.namespace.name
    }

    fn label(&self, value: Value) {
        self.namespace.patch(
            "Namespace",
            self.name(),
            json!({"metadata": {"labels": {"chat": value}}}),
        );
    }

    /// A program whose kubeconfig has this team's user and namespace.
    pub fn command(&self, program: impl AsRef<std::path::Path>) -> std::process::Command {
        let cluster = self.namespace.cluster;
        let admins = std::fs::read_to_string(cluster.file("kubeconfig")).unwrap();
        let (mut kubeconfig, file) = (documents(&admins).remove(0), cluster.file(self.name()));
        kubeconfig["users"][0]["user"]["as"] = json!(self.name());
        kubeconfig["contexts"][0]["context"]["namespace"] = json!(self.name());
        std::fs::write(&file, kubeconfig.to_string()).unwrap();
        let mut command = cluster.command(program);
        command.env("KUBECONFIG", file);
        command
    }

    pub fn apply(&self, object: &Value) -> Reply {
        let reply = self.user.apply(self.name(), object);
        assert!(reply.is_ok(), "{reply:?}");
        reply
    }

    /// A server at a Service of the team's, with more fields in its spec.
    pub fn attach(&self, name: &str, fields: Value) -> Reply {
        let mut object =
            server(name, json!({"url": format!("http://{name}.{}.svc/mcp", self.name())}));
        object["spec"]["chatUIRefs"] = json!([{"namespace": self.chat, "name": "chat"}]);
        json_patch::merge(&mut object["spec"], &fields);
        self.apply(&object)
    }

    /// Waits until the server's one entry has this reason, `wired` standing for none.
    #[track_caller]
    pub fn await_entry(&self, name: &str, reason: &str) -> Value {
        let mut server = self.namespace.wait_for("MCPServer", name, |server| {
            let entry = &server["status"]["chatUIs"][0];
            server["status"]["observedGeneration"] == server["metadata"]["generation"]
                && if reason == "wired" {
                    entry["wired"] == true
                } else {
                    entry["reason"] == reason
                }
        });
        self.user.get(&self.namespace.path("MCPServer", name)).ok();
        server["status"]["chatUIs"][0].take()
    }
}

/// The ChatUI admits the namespaces that are labelled with its own, and has these entries too.
pub fn share(chat: &Namespace, references: &[&str], entries: Value, mut spec: Value) {
    let selector = json!({"namespaceSelector": {"matchLabels": {"chat": chat.name}}});
    spec["allowedServers"] = [selector].into_iter().chain(items(&entries).cloned()).collect();
    chat.apply(chat_ui(references, spec));
}

#[track_caller]
pub fn await_names(chat: &Namespace, names: &[&str]) {
    let mut names = names.to_vec();
    names.sort_unstable();
    chat.wait_for("ConfigMap", "chat-librechat", |config_map| {
        config_of(config_map)["mcpServers"].as_object().unwrap().keys().eq(names.iter().copied())
    });
}

#[test]
fn a_team_attaches_a_server_and_sees_what_became_of_it_from_its_own_namespace() {
    let chat = Cluster::shared().namespace();
    share(&chat, &[], json!([]), json!({"ingress": {"host": "chat.example.com"}}));
    let (a, b) = (Team::of(&chat), Team::of(&chat));
    a.apply(&secret("auth", json!({"X-Key": "of-team-a"})));
    let oauth =
        json!({"external": {"headersSecretRef": {"name": "auth"}, "oauth": {"interactive": {}}}});
    assert!(!a.attach("wiki", oauth).warned().contains(&"not-attached"));
    b.attach("wiki", json!({}));
    let names = [format!("{}_wiki", a.name()), format!("{}_wiki", b.name())];
    let entry = a.await_entry("wiki", "wired");
    let callback = format!("https://chat.example.com/api/mcp/{}/oauth/callback", names[0]);
    let expected = json!({
        "namespace": chat.name, "name": "chat", "serverName": names[0], "wired": true, "oauthCallbackURL": callback,
    });
    assert_eq!(entry, expected);
    await_names(&chat, &[&names[0], &names[1]]);
    assert!(
        chat.get("Secret", "chat-mcp-env").unwrap()["data"].to_string().contains("b2YtdGVhbS1h")
    );
    let columns = a.namespace.kubectl(&["get", "mcp", "--no-headers", "-o", "wide"], "").ok();
    assert!(columns.split_whitespace().any(|cell| cell == "Wired"), "{columns}");

    for url in [
        b.namespace.path("MCPServer", "wiki"),
        chat.path("ChatUI", "chat"),
        chat.path("Secret", "chat-mcp-env"),
    ] {
        assert_eq!((a.user.get(&url).code, a.user.delete(&url).code), (403, 403));
    }
    // Another team's name, written out, only gets this team's prefix too.
    a.attach("rival", json!({"serverName": names[1]}));
    assert_eq!(a.await_entry("rival", "wired")["serverName"], format!("{}_{}", a.name(), names[1]));
    // A Secret of the same name in the other namespace is not this team's to use.
    b.attach("wiki", json!({"external": {"headersSecretRef": {"name": "auth"}}}));
    b.await_entry("wiki", "SecretNotFound");
    await_reason(&chat, "ChatUI", "chat", "Ready", "Ready");
}

#[test]
fn a_stranger_cannot_tell_whether_a_chat_ui_exists() {
    let chat = Cluster::shared().namespace();
    let stranger = Team::of(&chat);
    stranger.label(Value::Null);
    let mut seen = Vec::new();
    for name in ["before", "after"] {
        let reply = stranger.attach(name, json!({}));
        assert_eq!(reply.warned(), ["not-attached"]);
        assert!(reply.warnings[0].contains("spec.chatUIRefs[0]"));
        seen.push((reply.warnings, stranger.await_entry(name, "NotAllowedByChatUI")));
        share(&chat, &[], json!([]), json!({}));
        await_wiring(&chat, &[]);
    }
    assert_eq!(seen[0], seen[1]);
}

#[test]
fn no_spelling_of_a_host_reaches_another_namespace() {
    let cluster = Cluster::shared();
    // `.chat` and `.team` are public domains too.
    let (chat, other) = (cluster.namespace_named("chat"), cluster.namespace_named("team"));
    let team = Team::of(&chat);
    let hosts =
        json!([{"namespace": team.name(), "hosts": ["*.shared-tools.svc"], "maxServers": 100}]);
    share(&chat, &[], hosts, json!({"ingress": {"host": "chat.example.com"}}));
    let own = team.name();
    let urls = [
        "http://mongodb/mcp",
        "http://MongoDB./mcp",
        "http://mongodb-0.mongodb.chat.svc/mcp",
        "http://wiki.team.svc/mcp",
        "ws://wiki.team.svc.cluster.local./mcp",
        "https://wiki.team.svc.k8s.example.com/mcp",
        "http://10-0-0-7.team.pod.cluster.local/mcp",
        "http://10.96.0.7/mcp",
        "http://0xa600007/mcp",
        "http://[::ffff:10.96.0.7]/mcp",
        "http://wiki.%74eam.svc/mcp",
        "http://ⓦiki.team.svc/mcp",
        &format!("http://{own}.team.svc/mcp"),
        &format!("http://wiki.{own}.svc.team.svc/mcp"),
        &format!("http://wiki.{own}x.svc/mcp"),
    ];
    let (public, elsewhere) = ("https://a.example.com/mcp", "http://wiki.team.svc");
    let endpoints = json!({"authorizationURL": public, "tokenURL": elsewhere});
    let others = [
        json!({"url": public, "inCluster": true}),
        json!({"url": public, "proxy": elsewhere}),
        json!({"url": public, "oauth": {"interactive": endpoints}}),
    ];
    let outside: Vec<_> = urls.iter().map(|url| json!({"url": url})).chain(others).collect();
    for (index, external) in outside.iter().enumerate() {
        let reply = team.attach(&format!("s{index}"), json!({"external": external}));
        assert!(
            reply.warnings.iter().any(|it| it.contains("HostOutsideNamespace")),
            "{external}: {reply:?}"
        );
    }
    for index in 0..outside.len() {
        team.await_entry(&format!("s{index}"), "HostOutsideNamespace");
    }
    let spelling = format!("write `mongodb.{own}.svc`");
    assert!(
        team.await_entry("s0", "HostOutsideNamespace")["message"]
            .as_str()
            .unwrap()
            .ends_with(&spelling)
    );

    team.apply(&secret("proxy", json!({"url": elsewhere})));
    team.attach(
        "proxied",
        json!({"external": {"url": public, "proxySecretRef": {"name": "proxy", "key": "url"}}}),
    );
    assert!(!team.await_entry("proxied", "HostOutsideNamespace").to_string().contains("wiki.team"));
    team.attach("alias", json!({}));
    team.await_entry("alias", "wired");
    let spec = json!({"type": "ExternalName", "externalName": format!("wiki.{}.svc.cluster.local", other.name)});
    team.apply(&json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "alias"}, "spec": spec}));
    team.await_entry("alias", "HostOutsideNamespace");
    await_names(&chat, &[]);

    // LibreChat itself refuses the private address that such a name has in the cluster.
    for url in
        ["https://mongodb.chat/mcp", "http://mongodb-0.mongodb.chat/mcp", "http://wiki.team:8080"]
    {
        team.attach("fine", json!({"external": {"url": url}}));
        let config =
            chat.wait_for("ConfigMap", "chat-librechat", |config| config.to_string().contains(url));
        assert_eq!(config_of(&config)["mcpSettings"], Value::Null);
    }
    for url in [
        format!("http://wiki.{own}/mcp"),
        format!("http://wiki.{own}.svc.cluster.local.:8080/mcp"),
        format!("http://wiki-0.wiki.{own}.svc/mcp"),
        "http://search.shared-tools.svc/mcp".into(),
        "https://mcp.vendor.team/mcp".into(),
        "http://mcp.example.com/mcp".into(),
    ] {
        let reply = team.attach("fine", json!({"external": {"url": url}}));
        assert!(!reply.warned().contains(&"not-attached"), "{reply:?}");
        chat.wait_for("ConfigMap", "chat-librechat", |config| config.to_string().contains(&url));
    }
}

#[test]
fn a_team_cannot_crowd_out_another() {
    let chat = Cluster::shared().namespace();
    let (greedy, modest) = (Team::of(&chat), Team::of(&chat));
    share(&chat, &[], json!([{"namespace": greedy.name(), "maxServers": 5}]), json!({}));
    let text = |bytes: usize| json!({"description": "x".repeat(bytes)});
    modest.attach("largest", text(250_000));
    for name in ["a", "b", "c", "d", "e"] {
        greedy.attach(name, text(200_000));
    }
    greedy.await_entry("e", "ConfigTooLarge");
    // The warning is worked out from the ChatUI's status.
    chat.wait_for("ChatUI", "chat", |chat| items(&chat["status"]["servers"]).count() == 6);
    let reply = greedy.attach("f", json!({}));
    assert!(reply.warnings[0].contains("TooManyServers"), "{reply:?}");
    greedy.await_entry("f", "TooManyServers");
    greedy.await_entry("d", "ConfigTooLarge");
    greedy.await_entry("c", "wired");
    modest.await_entry("largest", "wired");
}

#[test]
fn servers_far_past_the_limit_learn_of_it_and_stay_out_of_the_chats_status() {
    let chat = Cluster::shared().namespace();
    let team = Team::of(&chat);
    let limit = |max: usize, spec| {
        share(&chat, &[], json!([{"namespace": team.name(), "maxServers": max}]), spec)
    };
    limit(1, json!({}));
    let names = Vec::from_iter((10..24).map(|number| format!("s{number}")));
    names.iter().for_each(|name| _ = team.attach(name, json!({})));
    names[1..].iter().for_each(|name| _ = team.await_entry(name, "TooManyServers"));
    let stored = chat.wait_for("ChatUI", "chat", |it| it["status"]["wiredServers"] == "1/14");
    assert_eq!(items(&stored["status"]["servers"]).count(), 11);

    limit(1, json!({"blockedServers": [{"namespace": team.name(), "name": "s23"}]}));
    team.await_entry("s23", "Blocked");
    limit(14, json!({}));
    names.iter().for_each(|name| _ = team.await_entry(name, "wired"));
    limit(1, json!({}));
    team.await_entry("s23", "TooManyServers");
}

#[test]
fn a_server_with_the_longest_name_gets_events() {
    let team = Cluster::shared().namespace();
    let name = format!("{}.{}", "n".repeat(199), "n".repeat(53));
    let mut object = server(&name, json!({"url": "http://docs/mcp"}));
    object["spec"]["serverName"] = json!("docs");
    team.apply(object);
    until("its Event", || team.list("Event").iter().any(|it| it["involvedObject"]["name"] == name));
}

#[test]
fn a_server_moves_to_its_teams_namespace_and_keeps_its_name() {
    let chat = Cluster::shared().namespace();
    let team = Team::of(&chat);
    let grant = || json!([{"namespace": team.name(), "serverNames": ["wiki"]}]);
    chat.apply(server("wiki", json!({})));
    share(&chat, &["wiki"], grant(), json!({}));
    await_wiring(&chat, &["wired"]);
    chat.wait_for("MCPServer", "wiki", |server| server["status"]["chatUIs"][0]["wired"] == true);
    team.attach("wiki", json!({}));
    team.await_entry("wiki", "DuplicateServerName");

    share(&chat, &[], grant(), json!({}));
    assert_eq!(team.await_entry("wiki", "wired")["serverName"], "wiki");
    let servers = await_wiring(&chat, &["wired"])["status"]["servers"].take();
    assert_eq!(servers[0]["namespace"], team.name());
    await_reason(&chat, "MCPServer", "wiki", "InUse", "NotReferenced");
    await_names(&chat, &["wiki"]);

    // The name is the namespace's, so the object can be renamed.
    team.attach("next", json!({"serverName": "wiki"}));
    team.await_entry("next", "DuplicateServerName");
    team.user.delete(&team.namespace.path("MCPServer", "wiki")).ok();
    team.await_entry("next", "wired");
}

#[test]
fn each_kind_of_withdrawal_removes_the_server_its_secret_and_both_entries_even_while_we_are_down() {
    let cluster = Cluster::start(&[WEBHOOK, RECONCILER]);
    for is_down in [false, true] {
        let chat = cluster.namespace();
        let teams = [(); 4].map(|()| Team::of(&chat));
        let [leaves, unlabelled, deleted, delisted] = &teams;
        delisted.label(Value::Null);
        share(&chat, &[], json!([{"namespace": delisted.name()}]), json!({}));
        let stays = Team::of(&chat);
        for team in teams.iter().chain([&stays]) {
            team.apply(&secret("auth", json!({"X-Key": "value"})));
            team.attach("docs", json!({"external": {"headersSecretRef": {"name": "auth"}}}));
            team.await_entry("docs", "wired");
        }
        let meanwhile = |change: &dyn Fn()| {
            is_down.then(|| cluster.stop_daemon(RECONCILER));
            change();
            is_down.then(|| cluster.start_daemon(RECONCILER, &[]));
        };

        meanwhile(&|| {
            leaves.attach("docs", json!({"chatUIRefs": null}));
            unlabelled.label(Value::Null);
            deleted.namespace.delete("Namespace", deleted.name());
            share(&chat, &[], json!([]), json!({}));
        });
        await_names(&chat, &[&format!("{}_docs", stays.name())]);
        await_wiring(&chat, &["wired"]);
        assert_eq!(
            chat.get("Secret", "chat-mcp-env").unwrap()["data"].as_object().unwrap().len(),
            1
        );
        leaves
            .namespace
            .wait_for("MCPServer", "docs", |server| server["status"]["chatUIs"].is_null());
        for team in [unlabelled, deleted, delisted] {
            team.await_entry("docs", "NotAllowedByChatUI");
        }

        // The copies go with the ChatUI that owns them, by garbage collection.
        meanwhile(&|| chat.delete("ChatUI", "chat"));
        assert_eq!(stays.await_entry("docs", "NotAllowedByChatUI")["serverName"], Value::Null);
    }
}

#[test]
fn a_team_that_crashes_the_pod_holds_up_no_other_and_does_not_unready_the_chat() {
    let chat = Cluster::shared().namespace();
    let (bad, good) = (Team::of(&chat), Team::of(&chat));
    chat.apply(deployment("librechat", json!({})));
    good.attach("docs", json!({}));
    let librechat =
        json!({"deploymentRef": {"name": "librechat"}, "rollout": {"minInterval": "0s"}});
    share(&chat, &[], json!([]), json!({"librechat": librechat}));
    await_reason(&chat, "ChatUI", "chat", "DeploymentWired", "Wired");
    rollouts::complete(&chat);

    bad.attach("missing", json!({"external": {"headersSecretRef": {"name": "none"}}}));
    rollouts::roll(&chat, || bad.attach("crashes", json!({})));
    rollouts::roll(&chat, || rollouts::fail(&chat));
    bad.await_entry("crashes", "RolloutFailed");
    rollouts::complete(&chat);
    rollouts::roll(&chat, || good.attach("more", json!({})));
    let running = rollouts::running_config(&chat);
    let names = ["docs", "more"].map(|name| format!("{}_{name}", good.name()));
    assert!(running["mcpServers"].as_object().unwrap().keys().eq(&names));
    await_reason(&chat, "ChatUI", "chat", "Ready", "Ready");
}

#[test]
fn what_runs_in_the_chats_pod_or_takes_its_users_tokens_needs_more_and_the_catalog_admits_the_chat()
{
    let cluster = Cluster::start(&[WEBHOOK, RECONCILER]);
    cluster.install_license(ALL_FEATURES);
    let chat = cluster.namespace();
    let team = Team::of(&chat);
    cluster.set_platform(json!({"security": {"stdioNamespaces": [team.name()]}}));
    share(&chat, &[], json!([]), json!({"sso": {"issuer": "https://sso.example.com"}}));
    team.attach("local", json!({"mode": "stdio", "external": null, "stdio": {"command": "npx"}}));
    team.await_entry("local", "StdioNotAttachable");
    team.attach("graph", json!({"external": {"oauth": {"onBehalfOf": {"scopes": ["s"]}}}}));
    team.await_entry("graph", "TokenHostRequired");
    cluster
        .set_platform(json!({"security": {"tokenHosts": [format!("graph.{}.svc", team.name())]}}));
    team.await_entry("graph", "wired");

    team.attach("search", json!({"mode": "catalog", "external": null, "catalog": "websearch"}));
    let system = cluster.namespace_named("navique-mcp-system");
    let admits_chat =
        |policy: &Value| policy["spec"].to_string().contains(&format!("\"{}\"", chat.name));
    system.wait_for("NetworkPolicy", "websearch", admits_chat);
    chat.patch("ChatUI", "chat", json!({"spec": {"allowedServers": null}}));
    system.wait_for("NetworkPolicy", "websearch", |policy| !admits_chat(policy));

    // Confined, the reconciler may read no labels.
    cluster.stop_daemon(RECONCILER);
    cluster
        .start_daemon(RECONCILER, &[&format!("--watch-namespaces={},{}", chat.name, team.name())]);
    share(&chat, &[], json!([]), json!({}));
    await_reason(&chat, "ChatUI", "chat", "ConfigRendered", "SelectorIgnored");
    team.attach("docs", json!({}));
    team.await_entry("docs", "NotAllowedByChatUI");
    share(&chat, &[], json!([{"namespace": team.name()}]), json!({}));
    team.await_entry("docs", "wired");
}

#[test]
fn attaching_a_server_needs_access_to_its_secrets() {
    let chat = Cluster::shared().namespace();
    let team = Team::of(&chat);
    team.apply(&server("docs", json!({"headersSecretRef": {"name": "auth"}})));
    team.namespace.delete("RoleBinding", "system:aggregate-to-edit");
    let attach = json!({"spec": {"chatUIRefs": [{"namespace": chat.name, "name": "chat"}]}});
    let url = format!("{}?dryRun=All", team.namespace.path("MCPServer", "docs"));
    let reply =
        eventually("the denial", || Some(team.user.patch(&url, &attach)).filter(|it| !it.is_ok()));
    assert_eq!(reply.denied(), [("spec.external.headersSecretRef", "secret-access")]);
}
