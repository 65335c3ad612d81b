//! The identity of an object of a known kind.

use std::fmt;

use kube::{Resource, ResourceExt};
use serde::{Deserialize, Serialize};

use super::names::{is_dns_label, is_dns_name};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct NamespacedName {
    /// Empty for a cluster-scoped object.
    pub namespace: String,
    pub name: String,
}

impl NamespacedName {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }

    pub fn of(object: &impl Resource) -> Self {
        Self { namespace: object.namespace().unwrap_or_default(), name: object.name_any() }
    }

    /// The object with this name in the same namespace.
    pub fn sibling(&self, name: &str) -> Self {
        Self::new(&self.namespace, name)
    }

    /// Whether an object could have this name. Call this before putting a user-supplied name into
    /// an API request path.
    pub fn could_exist(&self) -> bool {
        is_dns_label(&self.namespace) && is_dns_name(&self.name)
    }
}

impl fmt::Display for NamespacedName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}
