use std::collections::BTreeSet;

use k8s_openapi::api::{
    apps::v1::Deployment,
    core::v1::{ConfigMap, Secret, Service},
    networking::v1::NetworkPolicy,
};
use serde::{Serialize, de::DeserializeOwned};

use super::*;
use crate::api::Footprint;

fn release(footprint: Footprint) -> Release {
    Release {
        footprint,
        sources: ReleaseOptions {
            websearch_image: "mirror.example.com/mcp-websearch:1".into(),
            searxng_image: "mirror.example.com/searxng:1".into(),
            websearch_args: vec!["--phone-regions=DE,CH".into()],
            platform_assigns_users: false,
        },
        namespaces: ["team-b".into(), "team-a".into()].into(),
        secret: "generated".into(),
    }
}

fn websearch(release: &Release) -> Vec<Value> {
    objects(find("websearch").unwrap(), release)
}

fn named<'a>(objects: &'a [Value], kind: &str, name: &str) -> &'a Value {
    objects.iter().find(|it| it["kind"] == kind && it["metadata"]["name"] == name).unwrap()
}

#[test]
fn the_full_release_matches_its_golden() {
    let golden: Vec<Value> =
        serde_saphyr::from_str(include_str!("goldens/websearch.yaml")).unwrap();
    let objects = websearch(&release(Footprint::Full));
    assert_eq!(objects.len(), golden.len());
    for (object, expected) in objects.iter().zip(&golden) {
        assert_eq!(object, expected);
    }
}

#[test]
fn the_minimal_release_differs_only_in_its_flag_and_resources() {
    let full = json!(websearch(&release(Footprint::Full)));
    let minimal = json!(websearch(&release(Footprint::Minimal)));
    let changed: BTreeSet<String> =
        json_patch::diff(&full, &minimal).iter().map(|change| change.path().to_string()).collect();
    let container = "/6/spec/template/spec/containers/0";
    let expected = [
        "args/0",
        "resources/limits/memory",
        "resources/requests/cpu",
        "resources/requests/memory",
    ];
    assert_eq!(changed, expected.map(|field| format!("{container}/{field}")).into());
    assert_eq!(minimal.pointer(&format!("{container}/args/0")).unwrap(), "--footprint=minimal");
}

#[test]
fn a_platform_that_assigns_users_gets_the_same_pods_without_ids() {
    let mut assigned = release(Footprint::Full);
    assigned.sources.platform_assigns_users = true;
    let mut expected = websearch(&release(Footprint::Full));
    for deployment in expected.iter_mut().filter(|object| object["kind"] == "Deployment") {
        deployment["spec"]["template"]["spec"]["securityContext"] =
            json!({"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}});
    }
    assert_eq!(websearch(&assigned), expected);
}

#[test]
fn a_release_that_nobody_refers_to_admits_nobody() {
    let objects = websearch(&Release { namespaces: [].into(), ..release(Footprint::Full) });
    let policy = &named(&objects, "NetworkPolicy", "websearch")["spec"];
    assert_eq!(policy["policyTypes"], json!(["Ingress"]));
    assert_eq!(policy.get("ingress"), None);
}

#[test]
fn every_entry_has_only_fields_that_kubernetes_knows() {
    fn reread<K: DeserializeOwned + Serialize>(object: &Value) -> Value {
        json!(K::deserialize(object).unwrap())
    }
    for entry in ENTRIES {
        for object in objects(entry, &release(Footprint::Full)) {
            let typed = match object["kind"].as_str().unwrap() {
                "ConfigMap" => reread::<ConfigMap>(&object),
                "Deployment" => reread::<Deployment>(&object),
                "NetworkPolicy" => reread::<NetworkPolicy>(&object),
                "Secret" => reread::<Secret>(&object),
                "Service" => reread::<Service>(&object),
                kind => panic!("the reconciler may not write a {kind}"),
            };
            assert_eq!(typed, object);
            assert_eq!(object["metadata"]["labels"][LABEL], entry.key);
        }
    }
}
