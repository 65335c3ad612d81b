//! What LibreChat's HTTP client, Node's `fetch`, cannot send.

/// The "bad ports" of the Fetch standard. They apply to websockets too.
const BLOCKED_PORTS: &[u16] = &[
    1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102,
    103, 104, 109, 110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465,
    512, 513, 514, 515, 526, 530, 531, 532, 540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993,
    995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668,
    6669, 6679, 6697, 10080,
];

pub fn is_blocked_port(port: u16) -> bool {
    BLOCKED_PORTS.contains(&port)
}

/// Why a header does not reach the server as written, and the remedy.
pub fn header_problem(name: &str, value: &str) -> Option<(&'static str, &'static str)> {
    const FATAL: [&str; 6] = [
        "Content-Length",
        "Expect",
        "Keep-Alive",
        "Mcp-Protocol-Version",
        "Transfer-Encoding",
        "Upgrade",
    ];
    let is = |other: &str| other.eq_ignore_ascii_case(name);
    let mentions = |media_type| value.to_ascii_lowercase().contains(media_type);
    Some(if FATAL.into_iter().any(is) {
        ("every request with this header fails", "remove it")
    } else if ["Connection", "Host", "Sec-Fetch-Mode"].into_iter().any(is) {
        ("LibreChat replaces this header with its own", "remove it")
    } else if (is("Content-Type") && !mentions("application/json"))
        || (is("Accept") && !(mentions("application/json") && mentions("text/event-stream")))
    {
        ("tool calls fail with this value", "remove the header, since LibreChat sets it correctly")
    } else if value.contains('\u{a0}') {
        ("it has a no-break space, as in text copied from a web page", "use a normal space")
    } else if !value.is_ascii() && value.contains(|c| c > '\u{ff}') {
        (
            "a header value cannot contain characters outside Latin-1",
            "percent-encode or base64-encode it, as the server expects",
        )
    } else {
        return None;
    })
}
