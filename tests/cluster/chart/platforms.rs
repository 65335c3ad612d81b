//! What OpenShift, GKE, EKS and CRI-O need of the manifests. None of them runs here.

use serde_json::{Value, json};

use super::{
    HELM,
    rendering::{every_option, find, objects, template, template_with},
};
use crate::harness::{
    ALL_FEATURES, Cluster, RECONCILER, Reply, documents, objects::server, path, run,
};

const COMPONENTS: [&str; 2] = ["mcp-webhook", "mcp-reconciler"];

fn pod(objects: &[Value], name: &str) -> Value {
    find(objects, "Deployment", name)["spec"]["template"].take()
}

fn args(pod: &Value) -> Vec<&str> {
    let args = pod["spec"]["containers"][0]["args"].as_array().unwrap();
    args.iter().map(|arg| arg.as_str().unwrap()).collect()
}

/// What the API server says of a pod in a namespace that enforces this Pod Security level.
fn admit(cluster: &Cluster, level: &Value, pod: &Value) -> Reply {
    let team = cluster.namespace();
    let labels = json!({"pod-security.kubernetes.io/enforce": level});
    team.patch("Namespace", &team.name, json!({"metadata": {"labels": labels}}));
    let account = pod["spec"]["serviceAccountName"].as_str().unwrap_or("default");
    team.apply(
        json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": account}}),
    );
    let mut pod = pod.clone();
    pod["metadata"]["name"] = json!("pod");
    cluster.api.post(&format!("{}?dryRun=All", path("Pod", &team.name)), &pod)
}

#[track_caller]
fn assert_restricted_without_ids(cluster: &Cluster, pod: &Value) {
    for field in ["runAsUser", "runAsGroup", "fsGroup"] {
        assert!(!pod.to_string().contains(field), "{pod}");
    }
    admit(cluster, &json!("restricted"), pod).ok();
}

#[test]
fn these_tests_run_on_the_versions_that_were_asked_for() {
    let is_oldest = std::env::var("MCP_GATE_VERSIONS").is_ok_and(|it| it == "oldest");
    let (minor, helm) = if is_oldest { ("30", "v3.") } else { ("34", "v4.") };
    let version = run(std::process::Command::new(&*HELM).args(["version", "--short"]), "").ok();
    assert!(version.starts_with(helm), "{version}");
    // KUBEBUILDER_ASSETS may hold any version, but tools.sh passes over it for the oldest.
    if is_oldest || std::env::var("KUBEBUILDER_ASSETS").unwrap_or_default().is_empty() {
        assert_eq!(Cluster::shared().api.get("/version").ok()["minor"], minor);
    }
}

#[test]
fn openshift_is_detected_and_assigns_the_users() {
    let served = ["--api-versions=security.openshift.io/v1"];
    for (values, flags, assigns) in [
        (json!({}), &[][..], false),
        (json!({}), &served, true),
        (json!({"openShift": true}), &[], true),
        (json!({"openShift": false}), &served, false),
    ] {
        let objects = documents(&template_with(&values, flags).ok());
        let reconciler = pod(&objects, "mcp-reconciler");
        assert_eq!(args(&reconciler).contains(&"--platform-assigns-users"), assigns, "{values}");
        for pod in COMPONENTS.map(|name| pod(&objects, name)) {
            if assigns {
                assert_restricted_without_ids(Cluster::shared(), &pod);
            } else {
                assert_eq!(pod["spec"]["securityContext"]["runAsUser"], 65532);
            }
        }
    }
}

#[test]
fn a_running_catalog_gives_up_its_users_when_the_platform_assigns_them() {
    let cluster = Cluster::start(&[RECONCILER]);
    cluster.install_license(ALL_FEATURES);
    cluster.namespace().apply(server("search", json!({"mode": "catalog", "catalog": "websearch"})));
    let system = cluster.namespace_named("navique-mcp-system");
    let names_a_user = |deployment: &Value| deployment["spec"].to_string().contains("runAsUser");
    let searxng = system.wait_for("Deployment", "searxng", names_a_user);
    let image = &searxng["spec"]["template"]["spec"]["containers"][0]["image"];
    assert!(image.as_str().unwrap().starts_with("docker.io/searxng/searxng:"), "{image}");

    cluster.stop_daemon(RECONCILER);
    let openshift = pod(&objects(&json!({"openShift": true})), "mcp-reconciler");
    cluster.start_daemon(RECONCILER, &args(&openshift));
    for name in ["websearch", "searxng"] {
        let deployment = system.wait_for("Deployment", name, |it| !names_a_user(it));
        assert_restricted_without_ids(&cluster, &deployment["spec"]["template"]);
    }
}

#[test]
fn the_webhook_listens_where_its_service_and_probes_point() {
    let objects = objects(&json!({"webhook": {"port": 10250, "metricsPort": 9081}}));
    let pod = pod(&objects, "mcp-webhook");
    assert!(args(&pod).ends_with(&["--listen=[::]:10250", "--probe-listen=[::]:9081"]), "{pod}");
    let container = &pod["spec"]["containers"][0];
    let ports = json!([
        {"name": "https", "containerPort": 10250},
        {"name": "metrics", "containerPort": 9081},
    ]);
    assert_eq!(container["ports"], ports);
    assert_eq!(container["readinessProbe"]["httpGet"]["port"], "metrics");
    let service = json!([{"name": "https", "port": 443, "targetPort": "https"}]);
    assert_eq!(find(&objects, "Service", "mcp-webhook")["spec"]["ports"], service);
}

#[test]
fn on_the_host_network_the_webhook_is_admitted_and_rolls_without_a_spare_node() {
    let (cluster, objects) =
        (Cluster::shared(), objects(&json!({"webhook": {"hostNetwork": true}})));
    let level = |name| {
        let mut namespace = find(&objects, "Namespace", name);
        namespace["metadata"]["labels"]["pod-security.kubernetes.io/enforce"].take()
    };
    let webhook = pod(&objects, "mcp-webhook");
    let admitted = admit(cluster, &level("navique-system"), &webhook).ok();
    assert_eq!(admitted["spec"]["dnsPolicy"], "ClusterFirstWithHostNet");
    // This is what keeps two replicas off one node.
    assert_eq!(admitted["spec"]["containers"][0]["ports"][0]["hostPort"], 8443);
    let strategy = &find(&objects, "Deployment", "mcp-webhook")["spec"]["strategy"];
    assert_eq!(strategy["rollingUpdate"], json!({"maxSurge": 0, "maxUnavailable": 1}));

    let restricted = level("navique-mcp-system");
    assert!(admit(cluster, &restricted, &webhook).message().contains("hostNetwork=true"));
    admit(cluster, &restricted, &pod(&objects, "mcp-reconciler")).ok();
}

#[test]
fn pod_settings_are_added_to_the_charts_own() {
    let values = every_option();
    let objects = objects(&values);
    for pod in COMPONENTS.map(|name| pod(&objects, name)) {
        let (metadata, spec) = (&pod["metadata"], &pod["spec"]);
        assert_eq!(metadata["labels"]["team"], "010");
        assert_eq!(metadata["labels"]["app.kubernetes.io/name"], "mcp-gate");
        assert_eq!(metadata["annotations"]["example.com/inject"], "false");
        assert!(metadata["annotations"]["checksum/license-key"].is_string());
        assert_eq!(spec["affinity"], values["affinity"]);
        let context = json!({
            "runAsNonRoot": true,
            "runAsUser": 1000,
            "runAsGroup": 0,
            "seccompProfile": {"type": "RuntimeDefault"},
        });
        assert_eq!(spec["securityContext"], context);
        let context = json!({
            "allowPrivilegeEscalation": false,
            "readOnlyRootFilesystem": false,
            "capabilities": {"drop": ["ALL"]},
        });
        assert_eq!(spec["containers"][0]["securityContext"], context);
    }
}

#[test]
fn cert_manager_gets_no_lifetime_under_an_hour() {
    let render = |provider, lifetime| {
        template(&json!({"certificates": {"provider": provider, "lifetime": lifetime}}))
    };
    for lifetime in ["59m", "3599s"] {
        let error = render("cert-manager", lifetime).failed();
        assert!(error.contains("certificates.lifetime must be at least 1h"), "{error}");
        render("self-managed", lifetime).ok();
    }
    for lifetime in ["1h", "60m", "3600s"] {
        render("cert-manager", lifetime).ok();
    }
}
