//! JSON-RPC messages. Replies stay text until a small part is needed, since a parsed value takes
//! many times more memory.

use std::{fmt, ops::RangeInclusive};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, SeqAccess, Visitor},
};
use serde_json::{Value, json, value::RawValue};

use super::failure::Failure;

/// The errors with which a server of revision 2026-07-28 turns an older client away.
const NEWER_REVISION_ERRORS: RangeInclusive<i64> = -32022..=-32020;
const LONGEST_BATCH: usize = 16;

/// A request, or without an id a notification.
pub struct Call {
    pub id: Option<u32>,
    pub method: &'static str,
    pub params: Option<Value>,
}

pub type Reply = Result<Box<RawValue>, Failure>;

#[derive(Deserialize)]
struct Message<'a> {
    jsonrpc: &'a str,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<RpcError<'a>>,
}

#[derive(Deserialize)]
struct RpcError<'a> {
    code: i64,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
}

impl RpcError<'_> {
    fn is_about_revision(&self) -> bool {
        NEWER_REVISION_ERRORS.contains(&self.code)
            || self.data.is_some_and(|data| data.get().contains("\"supported\""))
    }
}

impl Call {
    pub fn to_json(&self) -> String {
        let mut message = json!({"jsonrpc": "2.0", "method": self.method});
        if let Some(id) = self.id {
            message["id"] = json!(id);
        }
        if let Some(params) = &self.params {
            message["params"] = params.clone();
        }
        message.to_string()
    }

    /// The reply to this call, if `text` holds it. Other messages are ignored, as by LibreChat.
    pub fn reply_in(&self, text: &[u8]) -> Option<Reply> {
        let id = self.id?.to_string();
        let is_ours = |message: &Message| {
            message.jsonrpc == "2.0" && message.id.is_some_and(|i| i.get().trim_matches('"') == id)
        };
        messages(text).into_iter().filter(is_ours).find_map(|message| match message.error {
            Some(error) if error.is_about_revision() => Some(Err(Failure::Revision(None))),
            Some(RpcError { code, .. }) => {
                Some(Err(Failure::Refused { method: self.method, code }))
            }
            None => message.result.map(|result| Ok(result.to_owned())),
        })
    }
}

/// Whether the body of an error response says that our revision is the problem.
pub fn refuses_revision(text: &[u8]) -> bool {
    messages(text).iter().any(|m| m.error.as_ref().is_some_and(RpcError::is_about_revision))
}

fn messages(text: &[u8]) -> Vec<Message<'_>> {
    match serde_json::from_slice::<FirstItems<LONGEST_BATCH>>(text) {
        Ok(batch) => batch.0.iter().filter_map(|m| serde_json::from_str(m.get()).ok()).collect(),
        Err(_) => serde_json::from_slice(text).into_iter().collect(),
    }
}

/// The first `N` items of a JSON array, so that a million tiny ones take no memory.
pub struct FirstItems<'a, const N: usize>(pub Vec<&'a RawValue>);

impl<'de: 'a, 'a, const N: usize> Deserialize<'de> for FirstItems<'a, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de: 'a, 'a, const N: usize> Visitor<'de> for FirstItems<'a, N> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while self.0.len() < N {
            let Some(item) = items.next_element()? else { return Ok(self) };
            self.0.push(item);
        }
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(self)
    }
}
