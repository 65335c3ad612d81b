//! The part of SearXNG's `/config` that lists its engines and categories.

use std::collections::HashSet;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct InstanceConfig {
    categories: Vec<String>,
    engines: Vec<Engine>,
}

#[derive(Deserialize)]
struct Engine {
    name: String,
    shortcut: Option<String>,
}

impl InstanceConfig {
    /// Every name that SearXNG accepts after `!`, in lower case.
    pub fn into_names(self) -> HashSet<String> {
        let engines = self.engines.into_iter().flat_map(|it| [Some(it.name), it.shortcut]);
        engines.flatten().chain(self.categories).map(|name| name.to_lowercase()).collect()
    }

    pub fn shortcut_of(&self, engine: &str) -> Option<&str> {
        self.engines.iter().find(|it| it.name == engine)?.shortcut.as_deref()
    }
}
