//! The probe's verdicts beside what LibreChat's users get, on the servers of tests/mcp/table.mjs.

#[path = "../mcp/table.rs"]
mod table;

use std::{env, fs, path::Path};

use serde_json::{Value, json};

use self::table::{Experience, Row, Table};
use crate::librechat::{Installation, Replica, User, config};

fn entry(row: &Row) -> Value {
    json!({
        "type": row.r#type, "url": row.url, "headers": row.headers, "requiresOAuth": row.oauth,
        "initTimeout": row.init_timeout_ms, "serverInstructions": true,
    })
}

fn experience(replica: &Replica, user: &User, row: &Row) -> Experience {
    if row.oauth {
        let reply = user.connect(replica, &row.name).body;
        let sign_in = reply["oauthUrl"].as_str().map(Into::into);
        return Experience { sign_in, error: Some(reply.to_string()), ..Experience::default() };
    }
    let turn = user.call(replica, &row.name, "now", json!({}));
    let names = turn.offered.iter().map(|tool| tool["name"].as_str().unwrap().into());
    Experience {
        names: names.collect(),
        context_bytes: turn.request_bytes,
        error: turn.result.is_none().then(|| turn.answer.to_string().chars().take(200).collect()),
        result: turn.result,
        sign_in: None,
    }
}

#[test]
fn the_probe_agrees_with_librechat_on_the_table_of_servers() {
    let table = Table::start();
    let mut config = config(table.rows.iter().map(|row| (&row.name, entry(row))).collect());
    config["mcpSettings"]["allowedDomains"] = json!(["127.0.0.1", "localhost"]);
    let bundle = ("NODE_EXTRA_CA_CERTS".into(), table.ca_bundle().display().to_string());
    let replica = Installation::new().start(&config, &[bundle]);
    let user = replica.register("ada");
    let experiences = Vec::from_iter(table.rows.iter().map(|row| experience(&replica, &user, row)));

    let package = Path::new(&env::var("LIBRECHAT").unwrap()).join("package.json");
    let package: Value = serde_json::from_slice(&fs::read(package).unwrap()).unwrap();
    table.assert_agreement(package["version"].as_str().unwrap(), &experiences);
}
