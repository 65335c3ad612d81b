//! The kinds of personal data, and their names in metrics and in replies.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Kind")]
pub enum PiiKind {
    Email,
    Iban,
    Card,
    Phone,
    Name,
}

pub type PiiKinds = BTreeSet<PiiKind>;

impl PiiKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::Iban => "iban",
            Self::Card => "card",
            Self::Phone => "phone",
            Self::Name => "name",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Email => "e-mail address",
            Self::Iban => "IBAN",
            Self::Card => "card number",
            Self::Phone => "phone number",
            Self::Name => "name",
        }
    }
}

pub fn describe(kinds: &PiiKinds) -> String {
    kinds.iter().map(|kind| kind.noun()).collect::<Vec<_>>().join(", ")
}
