//! What LibreChat derives from a server's key under `mcpServers`.

/// Where an OAuth provider sends the user back to. `public_url` is LibreChat's `DOMAIN_SERVER`.
pub fn callback_url(public_url: &str, key: &str) -> String {
    format!("{public_url}/api/mcp/{key}/oauth/callback")
}

/// The `DOMAIN_SERVER` of a URL that has the form of a callback.
pub fn public_url_of(callback: &str) -> Option<&str> {
    Some(callback.trim().strip_suffix("/oauth/callback")?.rsplit_once("/api/mcp/")?.0)
}

/// Whether every JavaScript object has this property. LibreChat keeps servers in plain objects, so
/// chats fail with a server of such a name.
pub fn is_object_property(name: &str) -> bool {
    const PROPERTIES: [&str; 12] = [
        "__defineGetter__",
        "__defineSetter__",
        "__lookupGetter__",
        "__lookupSetter__",
        "__proto__",
        "constructor",
        "hasOwnProperty",
        "isPrototypeOf",
        "propertyIsEnumerable",
        "toLocaleString",
        "toString",
        "valueOf",
    ];
    PROPERTIES.contains(&name)
}

/// The part of a tool's name that stands for the server with this key.
pub fn tool_suffix(key: &str) -> String {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    if !key.is_empty() && key.chars().all(is_kept) {
        return key.to_owned();
    }
    // JavaScript counts in UTF-16, so an emoji becomes two underscores.
    let units = || key.encode_utf16();
    let kept = |unit| char::from_u32(u32::from(unit)).filter(|c| is_kept(*c)).unwrap_or('_');
    match units().map(kept).collect::<String>().trim_matches('_') {
        "" => {
            let hash =
                units().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
            format!("server_{}", hash.unsigned_abs())
        }
        suffix => suffix.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tools_as_librechat_does() {
        for (key, suffix) in [
            ("_a.B-1", "_a.B-1"),
            (" Team Wiki (EU)", "Team_Wiki__EU"),
            ("a😀b", "a__b"),
            ("天气预报服务", "server_1595784736"),
            ("", "server_0"),
        ] {
            assert_eq!(tool_suffix(key), suffix);
        }
    }
}
