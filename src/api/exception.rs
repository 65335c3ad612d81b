//! An exception to the PlatformConfig's policy.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::schema::{ENTRIES, LINE, NAME};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Exception {
    /// The MCPServer's namespace.
    #[schemars(length(max = NAME))]
    pub namespace: String,
    /// The MCPServer's name. Omit it to cover every server of the namespace.
    #[schemars(length(max = NAME))]
    pub name: Option<String>,
    /// The ids of the rules to report as warnings instead of errors, such as `tls-required`. Only
    /// rules of the class `policy` can be listed.
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub rules: Vec<String>,
    /// When the exception expires, such as `2030-03-01T00:00:00Z`.
    // A string, because the API server accepts some times that are out of range for a `Timestamp`.
    #[schemars(length(max = NAME), extend("format" = "date-time"))]
    pub expires: String,
    /// Why the exception was granted.
    #[schemars(length(max = LINE))]
    pub reason: Option<String>,
}

impl Exception {
    pub fn expires_at(&self) -> Option<Timestamp> {
        // The last day of the year 9999 is past `Timestamp::MAX`.
        self.expires
            .parse()
            .ok()
            .or(self.expires.starts_with("9999-12-3").then_some(Timestamp::MAX))
    }

    pub fn is_in_force(&self, now: Timestamp) -> bool {
        self.expires_at().is_some_and(|expiry| now < expiry)
    }

    pub fn covers(&self, namespace: &str, name: &str, rule: &str) -> bool {
        self.namespace == namespace
            && self.name.as_ref().is_none_or(|only| only == name)
            && self.rules.iter().any(|listed| listed == rule)
    }
}
