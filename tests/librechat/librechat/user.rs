//! A user, who makes the requests that LibreChat's web client makes.

use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::{Replica, mocks};
use crate::{
    harness::request::Request,
    harness::{Reply, eventually},
};

/// LibreChat bans a user who chats with anything but a browser.
const BROWSER: &str = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";
const NO_PARENT: &str = "00000000-0000-0000-0000-000000000000";

pub struct User {
    pub id: String,
    pub token: String,
    /// As an ingress reports it. LibreChat limits logins by address.
    address: Ipv4Addr,
}

/// One prompt and its answer.
#[derive(Debug)]
pub struct Turn {
    /// The `name`, `description` and `parameters` of each tool that the model was offered.
    pub offered: Vec<Value>,
    /// The size of the messages and tools that the model was sent.
    pub request_bytes: usize,
    /// What the model got back from its call, which may be LibreChat's refusal.
    pub result: Option<String>,
    /// The message that the user sees, with any error.
    pub answer: Value,
}

impl Turn {
    pub fn is_offered(&self, server: &str) -> bool {
        let suffix = format!("_mcp_{server}");
        self.offered.iter().any(|tool| tool["name"].as_str().unwrap().ends_with(&suffix))
    }

    #[track_caller]
    pub fn result(&self) -> &str {
        self.result.as_deref().unwrap_or_else(|| panic!("the call had no result: {}", self.answer))
    }
}

impl User {
    pub(super) fn register(replica: &Replica, name: &str, address: Ipv4Addr) -> Self {
        let (email, password) = (format!("{name}@example.com"), format!("password of {name}"));
        let form = json!({
            "name": name, "email": email, "password": password, "confirm_password": password,
        });
        let mut user = Self { id: String::new(), token: String::new(), address };
        user.send(replica, "POST", "/api/auth/register", &form).ok();
        let login = user.send(replica, "POST", "/api/auth/login", &form).ok();
        user.id = login["user"]["id"].as_str().unwrap().into();
        user.token = login["token"].as_str().unwrap().into();
        user
    }

    /// A body of `null` is not sent.
    pub fn send(&self, replica: &Replica, method: &str, path: &str, body: &Value) -> Reply {
        Request::new(method, replica.url(path))
            .bearer(&self.token)
            .header("user-agent", BROWSER)
            .header("x-forwarded-for", self.address)
            .json(body)
            .send()
    }

    pub fn get(&self, replica: &Replica, path: &str) -> Reply {
        self.send(replica, "GET", path, &Value::Null)
    }

    /// The names of the servers in the user's menu.
    pub fn servers(&self, replica: &Replica) -> Vec<String> {
        self.get(replica, "/api/mcp/servers").ok().as_object().unwrap().keys().cloned().collect()
    }

    /// Clicks on a server's button in that menu.
    pub fn connect(&self, replica: &Replica, server: &str) -> Reply {
        self.send(replica, "POST", &format!("/api/mcp/{server}/reinitialize"), &json!({}))
    }

    /// The sorted names of a server's tools, as the user sees them after connecting.
    pub fn tools(&self, replica: &Replica, server: &str) -> Vec<String> {
        self.connect(replica, server);
        let listed = self.get(replica, "/api/mcp/tools").ok();
        let tools = listed["servers"][server]["tools"].as_array().into_iter().flatten();
        let mut names: Vec<_> = tools.map(|tool| tool["name"].as_str().unwrap().into()).collect();
        names.sort();
        names
    }

    /// Selects the server in a new chat, and has the model call one of its tools.
    pub fn call(&self, replica: &Replica, server: &str, tool: &str, arguments: Value) -> Turn {
        let chat = json!({
            "endpoint": "mock", "endpointType": "custom", "model": "mock",
            "ephemeralAgent": {"mcp": [server]},
        });
        self.chat(replica, chat, &format!("{tool}_mcp_{server}"), arguments)
    }

    /// Starts a chat with these fields in its request, and has the model call a function.
    pub fn chat(
        &self,
        replica: &Replica,
        mut request: Value,
        call: &str,
        arguments: Value,
    ) -> Turn {
        let id = fastrand::u64(..).to_string();
        let prompt = json!({"id": id, "call": call, "arguments": arguments});
        request["text"] = prompt.to_string().into();
        request["parentMessageId"] = NO_PARENT.into();
        let route = format!("/api/agents/chat/{}", request["endpoint"].as_str().unwrap());
        let started = self.send(replica, "POST", &route, &request).ok();
        let conversation = started["conversationId"].as_str().unwrap();
        // This ends with the turn, or is not found if the turn is over already.
        let stream = self.get(replica, &format!("/api/agents/chat/stream/{conversation}"));
        let answer = if stream.message().contains("event: error") {
            stream.body
        } else {
            eventually("the answer", || {
                let messages = self.get(replica, &format!("/api/messages/{conversation}")).body;
                let is_answer = |message: &&Value| message["isCreatedByUser"] == false;
                messages.as_array()?.iter().find(is_answer).cloned()
            })
        };
        let seen = Request::get(format!("{}/turns/{id}", mocks::URL)).send().ok();
        Turn {
            offered: seen["offered"].as_array().cloned().unwrap_or_default(),
            request_bytes: seen["bytes"].as_u64().unwrap_or_default() as usize,
            result: seen["result"].as_str().map(Into::into),
            answer,
        }
    }
}
