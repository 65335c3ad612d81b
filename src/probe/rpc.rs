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
const MAX_BATCH: usize = 16;
/// LibreChat searches an error's code and message for these.
const UNSUPPORTED: [&str; 5] =
    ["-32601", "-32602", "invalid method ping", "Unsupported method: ping", "method not found"];

/// A request, or without an id a notification.
pub struct Call {
    pub id: Option<u32>,
    pub method: &'static str,
    pub params: Option<Value>,
}

pub type Reply = Result<Box<RawValue>, Failure>;

/// Enough of any message to tell whether it is a reply, and to which call.
#[derive(Deserialize)]
struct Addressed<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: Option<IgnoredAny>,
    error: Option<&'a RawValue>,
}

/// A reply as LibreChat's client accepts it: with a result or an error, and no other field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope<'a> {
    jsonrpc: String,
    #[serde(rename = "id")]
    _id: IgnoredAny,
    #[serde(borrow, default, deserialize_with = "present")]
    result: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "present")]
    error: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct AnyResult<'a> {
    #[serde(borrow, default, deserialize_with = "present")]
    _meta: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct RpcError<'a> {
    code: i64,
    message: String,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
}

/// Keeps an explicit null, which LibreChat's client does not take for an absent field.
pub fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<&'de RawValue>, D::Error> {
    <&RawValue>::deserialize(field).map(Some)
}

impl RpcError<'_> {
    fn is_unsupported(&self) -> bool {
        let text = format!("{}: {}", self.code, self.message);
        UNSUPPORTED.iter().any(|words| text.contains(words))
    }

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
    pub fn reply_in(&self, text: &str) -> Option<Reply> {
        let id = f64::from(self.id?);
        let is_ours = |message: &Addressed| {
            let written = message.id.and_then(|id| id.get().trim_matches('"').parse().ok());
            written == Some(id) && message.method.is_none()
        };
        messages(text).find(|(_, message)| is_ours(message)).map(|(text, _)| self.open(text))
    }

    fn open(&self, reply: &str) -> Reply {
        let envelope =
            serde_json::from_str::<Envelope>(reply).ok().filter(|it| it.jsonrpc == "2.0");
        let is_object = |json: &RawValue| json.get().starts_with('{');
        match envelope.map(|envelope| (envelope.result, envelope.error)) {
            Some((Some(result), None)) => match serde_json::from_str::<AnyResult>(result.get()) {
                Ok(AnyResult { _meta: meta })
                    if is_object(result) && meta.is_none_or(is_object) =>
                {
                    Ok(result.to_owned())
                }
                _ => Err(self.invalid("`result` and any `_meta` in it must be objects")),
            },
            Some((None, Some(error))) => Err(match serde_json::from_str::<RpcError>(error.get()) {
                Ok(error) if error.is_about_revision() => Failure::Revision(None),
                Ok(error) => Failure::Refused {
                    method: self.method,
                    code: error.code,
                    is_unsupported: error.is_unsupported(),
                },
                Err(_) => self.invalid("`error` must have a `code` and a `message`"),
            }),
            _ => Err(self.invalid(
                "it must have `jsonrpc: \"2.0\"`, `id`, either `result` or `error`, and no other \
                 field, not even a null one",
            )),
        }
    }

    pub fn invalid(&self, problem: impl Into<String>) -> Failure {
        Failure::Invalid { method: self.method, problem: problem.into() }
    }
}

/// Whether the body of an error response says that our revision is the problem.
pub fn refuses_revision(text: &str) -> bool {
    let errors = messages(text).filter_map(|(_, message)| message.error);
    let mut errors = errors.filter_map(|error| serde_json::from_str::<RpcError>(error.get()).ok());
    errors.any(|error| error.is_about_revision())
}

fn messages(text: &str) -> impl Iterator<Item = (&str, Addressed<'_>)> {
    let texts = match serde_json::from_str::<FirstItems<MAX_BATCH>>(text) {
        Ok(batch) => batch.0.into_iter().map(RawValue::get).collect(),
        Err(_) => vec![text],
    };
    texts.into_iter().filter_map(|text| Some((text, serde_json::from_str(text).ok()?)))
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
