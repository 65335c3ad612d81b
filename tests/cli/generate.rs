//! Generates fuzzing inputs by mutating a valid config, or the text of a file.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::plugin::{parse, text_of};

/// Every variable that these configs use. The values are fit for a URL or its start.
pub const VARIABLES: [(&str, &str); 3] =
    [("BASE", "https://base.example.com"), ("HOST", "docs"), ("PORT", "8080")];

const KEYS: &str = "type url command args env cwd stderr headers requestHeaders proxy obo scopes oauth \
    oauth_headers apiKey source authorization_type key custom_header customUserVars title description \
    sensitive iconPath startup chatMenu serverInstructions requiresOAuth timeout initTimeout sseReadTimeout \
    oauthRefreshCoordination oauthRefreshWaitTimeout oauthPersistenceWaitTimeout client_id client_secret \
    token_url redirect_uri audience scope forward_audience_on_refresh Authorization X+Y clientId __proto__ \
    revocation_endpoint_auth_methods_supported allowedDomains allowedAddresses catalogRecovery";

const WORDS: &str = "|stdio|sse|http|websocket|streamable-http|admin|user|bearer|custom|pipe|default_post|true\
    |Docs (EU)|Zoë’s-docs| a|a\nb|é\u{1b}|{{|}}|{{PROJECT}}|{{LIBRECHAT_OPENID_TOKEN}}|${|${HOST}|${BASE}/sse\
    |${HOST}:${PORT}|$${BASE}|${JWT_SECRET}|http://${HOST}:${PORT}/sse|ws://a|WSS://a.example.com| https://a.example.com \
    |ftp://a|a:80/x|http://|http://a b|http://a:99999|http://[::1]|http://me:hunter2@a|socks4://a|socks://a\
    |https://{{PROJECT}}.example.com|https://a.example.com/?token=hunter2|http://a_b./cb|2024-01-31";

const ADDRESSES: &str = "a:80|a|a:0|a:65536|a:+1|:80|a b:80|a/b:80|http://a:80|10.0.0.1:80|8.8.8.8:80|100.64.0.1:1\
    |172.32.0.1:1|[::1]:80|::1:80|[fd00::1]:80|[fe80::1]:1|[fec0::1]:1|[2001:db8::1]:80|[::ffff:a00:1]:80|[::ffff:10.0.0.1]:80\
    |[::ffff:8.8.8.8]:80|[64:ff9b::a00:1]:80|[2002:808:808::]:80|[0:0:0:0:0:0:0:1]:80|[8.8.8.8]:80|[a]:80|*.a:80|";

const RECOVERY: &str = "discoveryBackoffMs discoveryTimeoutMs discoverySettleGraceMs reauthRetryMs maxStateEntries \
    maxDetachedDiscoveries generationReadTimeoutMs authorizationFenceRetryMs authorizationFenceTimeoutMs \
    authorizationFenceRetryIntervalMs authorizationFenceRetryBatchSize";

pub struct Generator {
    pub rng: Rng,
    servers: Vec<Value>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let config = parse(&text_of("tests/cli/fixtures/librechat.yaml"));
        let servers = config["mcpServers"].as_object().unwrap().values().cloned().collect();
        Self { rng: Rng::with_seed(seed), servers }
    }

    fn pick(&mut self, list: &'static str, separator: char) -> &'static str {
        self.rng.choice(Vec::from_iter(list.split(separator))).unwrap()
    }

    pub fn word(&mut self) -> &'static str {
        self.pick(WORDS, '|')
    }

    fn number(&mut self) -> Value {
        let limit = self.rng.choice([
            0, 0, 1000, 10_000, 30_000, 60_000, 300_000, 840_000, 1_000_000, 3_600_000, 86_400_000,
        ]);
        json!(limit.unwrap() + self.rng.i64(-1..=1))
    }

    fn value(&mut self) -> Value {
        match self.rng.u8(..16) {
            0 => self
                .rng
                .choice([json!(null), json!([]), json!({}), json!(1.5), json!(1e21)])
                .unwrap(),
            1 | 2 => json!(self.rng.bool()),
            3 | 4 => self.number(),
            5 => json!([self.value()]),
            6 | 7 => json!({self.pick(KEYS, ' '): self.value()}),
            _ => json!(self.word()),
        }
    }

    /// Sets, replaces or removes one value somewhere in the tree.
    pub fn damage(&mut self, tree: &mut Value) {
        let Some(fields) = tree.as_object_mut() else { return *tree = self.value() };
        match (self.rng.choice(fields.keys()).cloned(), self.rng.u8(..6)) {
            (Some(key), 0) => _ = fields.remove(&key),
            (Some(key), 1) => fields[&key] = self.value(),
            (Some(key), 2 | 3) => self.damage(&mut fields[&key]),
            _ => _ = fields.insert(self.pick(KEYS, ' ').into(), self.value()),
        }
    }

    pub fn server(&mut self) -> Value {
        let mut server = self.rng.choice(&self.servers).unwrap().clone();
        (0..self.rng.u8(1..3)).for_each(|_| self.damage(&mut server));
        server
    }

    pub fn settings(&mut self) -> Value {
        match self.rng.u8(..5) {
            0 | 1 => {
                json!({"allowedAddresses": [self.pick(ADDRESSES, '|')], "allowedDomains": [self.word()]})
            }
            2 => json!({"catalogRecovery": {self.pick(RECOVERY, ' '): self.number()}}),
            3 => {
                json!({"catalogRecovery": {self.pick(RECOVERY, ' '): vec![self.number(); self.rng.usize(..10)]}})
            }
            _ => self.value(),
        }
    }

    /// The text with a few pieces cut out, repeated or put in.
    pub fn mangled(&mut self, text: &str) -> String {
        const PIECES: &str = "\n|\r|\t|  |: |- |---\n|&a |*a|<<: |[|]|{|}|\"|'|#|!|? |>\n|é|😀|\u{feff}|\u{85}|\u{2028}";
        let mut text = text.to_owned();
        for _ in 0..self.rng.u8(1..4) {
            let start = text.floor_char_boundary(self.rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + self.rng.usize(..30));
            match self.rng.u8(..4) {
                0 => text.replace_range(start..end, ""),
                1 => text.insert_str(end, &text.clone()[start..end]),
                2 => text.insert_str(start, self.word()),
                _ => text.insert_str(start, self.pick(PIECES, '|')),
            }
        }
        text
    }
}
