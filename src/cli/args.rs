//! Arguments that several commands take.

use clap::builder::PossibleValuesParser;

use crate::{
    api::{ChatUiRef, NamespacedName, is_dns_label},
    license::{Feature, License},
};

#[derive(Debug, clap::Args)]
pub struct LicenseArgs {
    /// Check as if exactly these were licensed; '' is Community
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = features_or_none())]
    license_features: Option<Vec<String>>,
}

fn features_or_none() -> PossibleValuesParser {
    let none = clap::builder::PossibleValue::new("").hide(true);
    Feature::ALL.map(|feature| feature.as_str().into()).into_iter().chain([none]).into()
}

impl LicenseArgs {
    pub fn all_features() -> Self {
        Self { license_features: Some(Feature::ALL.map(|feature| feature.as_str().into()).into()) }
    }

    pub fn assumed(&self) -> Option<License> {
        let features = self.license_features.as_ref()?;
        Some(License::assuming(features.iter().filter(|feature| !feature.is_empty())))
    }
}

/// Parses an argument that names a namespace or the like.
pub fn dns_label(text: &str) -> Result<String, &'static str> {
    let is_valid = is_dns_label(text);
    is_valid.then(|| text.to_owned()).ok_or("use up to 63 lower-case letters, digits and dashes")
}

pub fn chat_ui(text: &str) -> Result<ChatUiRef, &'static str> {
    let parts = text
        .split_once('/')
        .filter(|(namespace, name)| NamespacedName::new(namespace, name).could_exist());
    let (namespace, name) =
        parts.ok_or("write the ChatUI's namespace and name, such as librechat/chat")?;
    Ok(ChatUiRef { namespace: namespace.into(), name: name.into() })
}

#[derive(Debug, clap::Args)]
pub struct SecretArgs {
    /// Treat a missing Secret as if it existed; one that is used whole gets the single key ASSUMED
    #[arg(long)]
    pub assume_secrets: bool,
}
