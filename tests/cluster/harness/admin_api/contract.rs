//! What the reconciler relies on in LibreChat's admin API. It is checked on the stand-in in CI, and
//! on the real one by `make test-librechat`.

use std::net::SocketAddr;

use serde_json::{Value, json};

use super::{EMAIL, PASSWORD};
use crate::harness::{Reply, request::Request};

struct Session {
    pod: SocketAddr,
    token: String,
}

/// The pod has the reconciler's account, with no login yet. `add_group` returns the new group's id.
pub fn check(pod: SocketAddr, add_group: impl Fn(&str) -> String) {
    let mut session = Session { pod, token: "expired".into() };
    assert_eq!(session.get("config").code, 401);
    assert_eq!(session.log_in("a wrong password").code, 404);
    session.token = session.log_in(PASSWORD).ok()["token"].as_str().unwrap().into();

    let [group, other, ..] = ["R&D (EU)", "R&D (EU)", "all r&d (eu)", "sales"].map(add_group);
    groups_are_searched_and_roles_are_looked_up(&session, &group);
    a_field_is_replaced_and_removed_alone(&session, &group);
    assert_eq!(session.remove(&other, "hr").code, 404, "this group has no config");

    let codes = [(); 6].map(|()| session.log_in(PASSWORD).code);
    assert_eq!(codes, [200, 200, 200, 200, 200, 429], "the eighth login is refused");
    assert!(session.get("config").is_ok(), "a token outlives that");
}

fn groups_are_searched_and_roles_are_looked_up(session: &Session, group: &str) {
    let names = |query: &str| {
        let page = session.get(&format!("groups?search=R%26D+%28EU%29{query}")).ok();
        assert_eq!(page["total"], 3);
        Value::from_iter(page["groups"].as_array().unwrap().iter().map(|it| it["name"].clone()))
    };
    assert_eq!(names(""), json!(["R&D (EU)", "R&D (EU)", "all r&d (eu)"]));
    assert_eq!(names("&limit=1&offset=2"), json!(["all r&d (eu)"]));
    assert_eq!(session.get(&format!("groups/{group}")).ok()["group"]["_id"], group);
    assert_eq!(session.get(&format!("groups/{}", "0".repeat(24))).code, 404);

    assert_eq!(session.get("roles/ADMIN").ok()["role"]["name"], "ADMIN");
    for unknown in ["admin", "__base__", "a%2Fb"] {
        assert_eq!(session.get(&format!("roles/{unknown}")).code, 404, "{unknown}");
    }
}

fn a_field_is_replaced_and_removed_alone(session: &Session, group: &str) {
    let stored = || {
        let list = session.get("config").ok();
        let mut configs = list["configs"].as_array().unwrap().iter();
        let config = configs.find(|config| config["principalId"] == group).unwrap();
        assert_eq!(
            (&config["principalType"], &config["isActive"]),
            (&json!("group"), &json!(true))
        );
        config["overrides"]["mcpServers"].clone()
    };
    let entry = json!({
        "type": "sse", "url": "http://hr/sse", "startup": false, "timeout": 1000, "oauth": {},
        "apiKey": {"source": "admin", "authorization_type": "bearer", "key": "${KEY}"},
        "unknownKey": "stays",
    });
    session.write(group, "hr", json!({"headers": {"X-Old": "a"}})).ok();
    session.write(group, "hr", entry.clone()).ok();
    session.write(group, "crm", json!({"headers": {"X-A": "a", "X.B": "b", "$C": "c"}})).ok();
    assert_eq!(stored(), json!({"hr": entry, "crm": {"headers": {"X-A": "a"}}}));
    assert_eq!(session.write(group, "__hr", entry.clone()).code, 400);

    session.remove(group, "crm").ok();
    session.remove(group, "crm").ok();
    assert_eq!(stored(), json!({"hr": entry}));
}

impl Session {
    fn url(&self, path: &str) -> String {
        format!("http://{}/api/admin/{path}", self.pod)
    }

    fn send(&self, method: &str, path: &str, body: Value) -> Reply {
        Request::new(method, self.url(path)).bearer(&self.token).json(&body).send()
    }

    fn get(&self, path: &str) -> Reply {
        Request::get(self.url(path)).bearer(&self.token).send()
    }

    fn log_in(&self, password: &str) -> Reply {
        self.send("POST", "login/local", json!({"email": EMAIL, "password": password}))
    }

    fn write(&self, group: &str, name: &str, value: Value) -> Reply {
        let entries =
            json!({"entries": [{"fieldPath": format!("mcpServers.{name}"), "value": value}]});
        self.send("PATCH", &format!("config/group/{group}/fields"), entries)
    }

    fn remove(&self, group: &str, name: &str) -> Reply {
        let path = format!("config/group/{group}/fields?fieldPath=mcpServers.{name}");
        self.send("DELETE", &path, Value::Null)
    }
}
