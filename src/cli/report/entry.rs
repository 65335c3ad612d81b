//! One finding in a report.

use serde::Serialize;

use crate::{cli::id::Id, policy::Finding};

pub struct Located {
    /// An index into the sources; none for a stored object.
    pub file: Option<usize>,
    pub object: Option<Id>,
    pub finding: Finding,
}

/// A finding as `-o json` prints it. These names are public.
#[derive(Serialize)]
pub struct Row<'a> {
    pub rule: &'static str,
    pub severity: &'static str,
    pub field: &'a str,
    pub message: String,
    pub object: Option<String>,
    pub file: Option<&'a str>,
    pub line: Option<usize>,
    #[serde(rename = "chatUIs", skip_serializing_if = "Option::is_none")]
    pub chat_uis: Option<&'a [String]>,
}
