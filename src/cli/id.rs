//! How the CLI names an object.

use crate::{api::NamespacedName, text::printable};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    /// Empty for a cluster-scoped object.
    pub namespace: String,
    pub kind: &'static str,
    pub name: String,
}

impl Id {
    pub fn new(kind: &'static str, key: NamespacedName) -> Self {
        Self { namespace: key.namespace, kind, name: key.name }
    }

    /// The object of that kind and name in the same namespace.
    pub fn sibling(&self, kind: &'static str, name: &str) -> Self {
        Self { namespace: self.namespace.clone(), kind, name: name.to_owned() }
    }

    pub fn key(&self) -> NamespacedName {
        NamespacedName::new(&self.namespace, &self.name)
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{}/{}{slash}{}", self.kind, printable(&self.namespace), printable(&self.name))
    }
}
