//! An AdmissionReview, of which only the fields that we use are parsed.
//!
//! Most of a review is managed fields and the last applied copy of the object, which are skipped.
//! A spec stays text until a hook asks for it, since the mutating hook also sees invalid ones.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Review<'a> {
    #[serde(rename = "apiVersion")]
    _version: Version,
    #[serde(rename = "kind")]
    _kind: ReviewKind,
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
enum Version {
    #[serde(rename = "admission.k8s.io/v1")]
    V1,
}

#[derive(Deserialize)]
enum ReviewKind {
    AdmissionReview,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
    pub uid: String,
    kind: GroupVersionKind,
    #[serde(default)]
    pub namespace: String,
    #[serde(borrow)]
    pub user_info: &'a RawValue,
    /// A deletion has none.
    #[serde(borrow)]
    pub object: Option<Object<'a>>,
    #[serde(borrow)]
    pub old_object: Option<Object<'a>>,
}

#[derive(Deserialize)]
struct GroupVersionKind {
    kind: ResourceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum ResourceKind {
    #[serde(rename = "MCPServer")]
    McpServer,
    #[serde(rename = "ChatUI")]
    ChatUi,
}

impl ResourceKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::McpServer => "MCPServer",
            Self::ChatUi => "ChatUI",
        }
    }
}

#[derive(Deserialize)]
pub struct Object<'a> {
    #[serde(default)]
    pub metadata: Metadata,
    #[serde(borrow)]
    spec: Option<&'a RawValue>,
    #[serde(borrow)]
    pub status: Option<&'a RawValue>,
}

impl<'a> Object<'a> {
    pub fn spec(&self) -> &'a RawValue {
        self.spec.unwrap_or(RawValue::NULL)
    }
}

#[derive(Default, Deserialize)]
pub struct Metadata {
    /// With `generateName`, only the validating hook sees it.
    #[serde(default)]
    pub name: String,
}

impl<'a> Request<'a> {
    pub fn read(body: &'a [u8]) -> anyhow::Result<Self> {
        // Checking the whole text at once is faster than having the parser check each string.
        Ok(serde_json::from_str::<Review>(str::from_utf8(body)?)?.request)
    }

    pub fn kind(&self) -> ResourceKind {
        self.kind.kind
    }
}

/// Which of the two routes a review came to.
#[derive(Clone, Copy, Debug)]
pub enum Hook {
    Mutate,
    Validate,
}
