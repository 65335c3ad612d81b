mod addresses;
mod goldens;
mod removals;

use std::sync::Arc;

use k8s_openapi::{
    ByteString,
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Namespace, Secret, Service},
    },
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::*;
use crate::{
    api::{ChatUi, NamespacedName, Settings},
    license::License,
    policy::Stored,
    render::Config,
};

/// A whole cluster with one ChatUI. What it lacks does not exist.
struct Cluster {
    objects: ObjectSet,
    key: NamespacedName,
    chat_ui: Stored<ChatUi>,
    settings: Settings,
    license: License,
    holds: Holds,
    is_catalog_starting: bool,
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    let value = if value.is_null() { &json!({}) } else { value };
    T::deserialize(value).unwrap_or_else(|error| panic!("{error}: {value}"))
}

impl Cluster {
    /// The ChatUI is `chat/main`, and an object without a namespace is in `chat`.
    fn new(manifests: impl IntoIterator<Item = Value>) -> Self {
        let (key, mut objects) = (NamespacedName::new("chat", "main"), ObjectSet::default());
        (objects.servers.is_complete, objects.secrets.is_complete) = (true, true);
        (objects.config_maps.is_complete, objects.services.is_complete) = (true, true);
        objects.deployments.is_complete = true;
        let chat_ui = Stored::new(&key, Ok(Default::default()));
        let (settings, license, holds) =
            (Settings::default(), License::unrestricted(), Holds::new());
        let mut cluster =
            Self { objects, key, chat_ui, settings, license, holds, is_catalog_starting: false };
        manifests.into_iter().for_each(|manifest| cluster.apply(manifest));
        cluster
    }

    fn parse(text: &str) -> Self {
        Self::new(serde_saphyr::from_multiple::<Value>(text).unwrap())
    }

    fn apply(&mut self, mut object: Value) {
        let mut metadata: ObjectMeta = read(&object["metadata"]);
        let namespace = metadata.namespace.get_or_insert("chat".into());
        let key = NamespacedName::new(namespace, metadata.name.as_deref().unwrap_or_default());
        let kind = object.as_object_mut().unwrap().remove("kind").unwrap();
        let (spec, status, objects) = (&object["spec"], &object["status"], &mut self.objects);
        match kind.as_str().unwrap() {
            "ChatUI" => (self.chat_ui.spec, self.chat_ui.status) = (Ok(read(spec)), read(status)),
            "MCPServer" => {
                let server = Server::new(&key, Ok(read(spec)));
                objects.add_server(Server { metadata, status: read(status), ..server });
            }
            "Secret" => {
                let mut secret: Secret = read(&object);
                let values = secret.string_data.take().into_iter().flatten();
                secret.data = Some(values.map(|(key, it)| (key, ByteString(it.into()))).collect());
                objects.secrets.insert(key, Some(secret));
            }
            "ConfigMap" => objects.config_maps.insert(key, Some(read(&object))),
            "Service" => objects.services.insert(key, Some(read(&object))),
            "Deployment" => objects.deployments.insert(key, Some(read(&object))),
            "Namespace" => {
                _ = objects
                    .namespaces
                    .insert(key.name, KnownNamespace::of(&read::<Namespace>(&object)))
            }
            "PlatformConfig" => self.settings = read(&spec["mcp"]),
            // What the reconciler knows from elsewhere.
            "Given" => {
                if object["license"].is_array() {
                    self.license = License::assuming(read::<Vec<String>>(&object["license"]));
                }
                self.holds = read(&object["holds"]);
                self.is_catalog_starting = object["isCatalogStarting"] == true;
            }
            other => panic!("no test knows the kind {other}"),
        }
    }

    fn input(&self) -> Input<'_> {
        Input {
            chat_ui: &self.key,
            spec: self.chat_ui.spec.as_ref().unwrap(),
            status: &self.chat_ui.status.servers,
            platform: Platform::new(&self.settings, &self.license),
        }
    }

    fn plan(&self, deployed: &[&Config]) -> Plan {
        let state = State {
            holds: self.holds.clone(),
            deployed: deployed.into(),
            max_surplus: Some(10),
            ..State::default()
        };
        plan(self.input(), &state, &Reader::new(self))
    }
}

impl Objects for Cluster {
    fn namespace(&self, name: &str) -> Option<KnownNamespace> {
        self.objects.namespace(name)
    }

    fn server(&self, key: &NamespacedName) -> Lookup<Arc<Server>> {
        self.objects.server(key)
    }

    fn attaching(&self, chat_ui: &NamespacedName) -> Vec<Arc<Server>> {
        self.objects.attaching(chat_ui)
    }

    fn secret(&self, key: &NamespacedName, used: Option<&str>) -> Lookup<Arc<Secret>> {
        self.objects.secret(key, used)
    }

    fn config_map(&self, key: &NamespacedName) -> Lookup<Arc<ConfigMap>> {
        self.objects.config_map(key)
    }

    fn service(&self, key: &NamespacedName) -> Lookup<Arc<Service>> {
        self.objects.service(key)
    }

    fn deployment(&self, key: &NamespacedName) -> Lookup<Arc<Deployment>> {
        self.objects.deployment(key)
    }

    fn is_catalog_available(&self, _: &'static str) -> bool {
        !self.is_catalog_starting
    }
}

/// A server that asks to join the ChatUI.
fn attached(namespace: &str, name: &str, external: Value) -> Value {
    let spec = json!({"mode": "external", "external": external, "chatUIRefs": [{"namespace": "chat", "name": "main"}]});
    json!({"kind": "MCPServer", "metadata": {"namespace": namespace, "name": name}, "spec": spec})
}

fn service(namespace: &str, name: &str, spec: Value) -> Value {
    json!({"kind": "Service", "metadata": {"namespace": namespace, "name": name}, "spec": spec})
}
