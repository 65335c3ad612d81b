//! The CustomResourceDefinitions, generated from the Rust types.

use kube::CustomResourceExt;
use serde_json::{Value, json};

use super::{chat_ui::ChatUi, mcp_server::McpServer, platform_config::PlatformConfig};

/// The definitions of MCPServer, ChatUI and PlatformConfig, as manifests.
pub fn definitions() -> [Value; 3] {
    let [mut server, mut chat_ui] = [json!(McpServer::crd()), json!(ChatUi::crd())];
    for crd in [&mut server, &mut chat_ui] {
        // Helm and Flux treat an object without a status as ready, so `--wait` would pass at once.
        let schema = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        schema["properties"]["status"]["default"] = json!({"observedGeneration": -1});
    }
    [server, chat_ui, json!(PlatformConfig::crd())].map(|mut crd| {
        normalize(&mut crd);
        crd
    })
}

/// Drops `nullable`, so that the API server prunes a null and a field is either set or absent.
/// Joins the lines of descriptions, which `kubectl explain` wraps by itself.
fn normalize(node: &mut Value) {
    match node {
        Value::Object(fields) => {
            fields.shift_remove("nullable");
            if let Some(Value::Array(variants)) = fields.get_mut("enum") {
                variants.retain(|variant| !variant.is_null());
            }
            if let Some(Value::String(text)) = fields.get_mut("description") {
                *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            }
            fields.values_mut().for_each(normalize);
        }
        Value::Array(items) => items.iter_mut().for_each(normalize),
        _ => {}
    }
}
