//! E-mail addresses and IBANs.

use std::ops::Range;

use iban::Iban;

use crate::websearch::text::patterns;

patterns! {
    EMAIL = r"(?x) [\pL0-9] [\pL\pM0-9._%+'-]* (?: @ | %40 | \x20?\[at\]\x20? | \x20?\(at\)\x20? )
        (?:[\pL\pM0-9-]+\.)+ \pL[\pL\pM]+";
    // Listing these is safer than requiring a real top-level domain: `ann@gmail.con` is personal.
    EMAIL_LOOKALIKE = r"(?ix)
        ^git@                                                          # a Git remote
      | (?:@|%40) v? [0-9]+ \. [0-9]+ \.                               # a package's version
      | \. (?: service | socket | timer | target | mount | automount | path | slice | scope | swap
             | device                                                  # a systemd unit
             | png | jpe?g | gif | svg | webp | avif | ico | js | css | json | conf | ya?ml ) $";
    REMOTE_LOGIN = r"(?:^|[\s`])(?:ssh|sftp|ssh-copy-id)(?: -[A-Za-z]+(?: [^\s@-][^\s@]*)?)* $";
    IBAN_START = "[A-Za-z]{2} ?[0-9]{2}";
}

pub fn emails(text: &str) -> Vec<Range<usize>> {
    let is_login = |start: usize| {
        REMOTE_LOGIN.is_match(&text[text.floor_char_boundary(start.saturating_sub(80))..start])
    };
    let found = EMAIL.find_iter(text);
    found
        .filter(|it| !EMAIL_LOOKALIKE.is_match(it.as_str()) && !is_login(it.start()))
        .map(|it| it.range())
        .collect()
}

pub fn ibans(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for start in IBAN_START.find_iter(text).map(|it| it.start()) {
        if found.last().is_none_or(|last| last.end <= start) {
            found.extend(iban_length(&text[start..]).map(|length| start..start + length));
        }
    }
    found
}

/// The length of the IBAN that the text starts with. Each country has its own length.
fn iban_length(text: &str) -> Option<usize> {
    let mut compact = String::new();
    let mut characters = text.bytes().take(68).enumerate().peekable();
    while let Some((index, byte)) = characters.next() {
        match byte {
            b' ' | b'-' => continue,
            _ if byte.is_ascii_alphanumeric() => compact.push(byte.to_ascii_uppercase().into()),
            _ => break,
        }
        let ends_word = characters.peek().is_none_or(|(_, next)| !next.is_ascii_alphanumeric());
        if ends_word && compact.len() >= 15 && compact.parse::<Iban>().is_ok() {
            return Some(index + 1);
        }
    }
    None
}
