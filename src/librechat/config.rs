//! The top level of librechat.yaml.

pub const SERVERS: &str = "mcpServers";
pub const SETTINGS: &str = "mcpSettings";

/// The newest config version that we know. It is a macro so that examples can `concat!` it.
macro_rules! config_version {
    () => {
        "1.3.17"
    };
}
pub(crate) use config_version;

pub const CONFIG_VERSION: &str = config_version!();

const KNOWN_KEYS: &str = "actions balance cache cloudfront endpoints fileConfig fileStrategies \
    fileStrategy filteredTools filters imageOutputType includedTools interface langfuse memory \
    messageFilter modelSpecs ocr openapi permissions rateLimits registration secureImageLinks \
    skillSync speech summarization transactions turnstile version webSearch";

/// LibreChat's top-level keys, less the two that we write.
pub fn top_level_keys<'a>() -> impl Iterator<Item = &'a str> {
    KNOWN_KEYS.split(' ')
}

/// JavaScript treats this key specially, so LibreChat loses an entry that has it.
pub const PROTOTYPE_KEY: &str = "__proto__";
