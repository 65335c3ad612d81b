//! Releases of LibreChat, and the first one that has each feature.
//!
//! An older release ignores a key that it does not know. Only a title can make it exit.

use std::fmt;

use regex::regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    numbers: [u32; 3],
    /// The release itself comes after all its candidates.
    candidate: u32,
}

const FINAL: u32 = u32::MAX;

impl Version {
    /// An image tag below this is assumed to be a custom build number, and not a LibreChat version.
    const OLDEST: Self = Self { numbers: [0, 7, 0], candidate: FINAL };
    pub const ALLOWED_ADDRESSES: Self = Self { numbers: [0, 8, 6], candidate: 1 };
    pub const ON_BEHALF_OF: Self = Self { numbers: [0, 8, 7], candidate: 1 };
    pub const TOOL_APPROVAL: Self = Self { numbers: [0, 8, 8], candidate: 1 };
    /// LibreChat reconnects when a config override changes.
    pub const AUDIENCES: Self = Self { numbers: [0, 8, 8], candidate: 1 };
    /// Titles with a hyphen, an apostrophe or a letter beyond ASCII.
    pub const FULL_TITLES: Self = Self { numbers: [0, 8, 8], candidate: 2 };
    /// A leading `<server>_` is dropped from a tool's name.
    pub const SHORT_TOOL_NAMES: Self = Self { numbers: [0, 8, 8], candidate: 2 };
    pub const REQUEST_HEADERS: Self = Self { numbers: [0, 8, 8], candidate: 4 };
    /// The release that config-schema.json is from.
    pub const SCHEMA: Self = Self { numbers: [0, 8, 8], candidate: 4 };

    /// Reads `v0.8.8` or `v0.8.8-rc4`, with or without the `v`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
        let text = text.strip_prefix('v').unwrap_or(text);
        let (release, candidate) = match text.split_once("-rc") {
            Some((release, candidate)) => (release, number(candidate)?),
            None => (text, FINAL),
        };
        let numbers: Vec<u32> = release.split('.').map(number).collect::<Option<_>>()?;
        Some(Self { numbers: numbers.try_into().ok()?, candidate })
    }

    /// The version in an image's tag, which may have more around it, as in `v0.8.7-custom`.
    pub fn of_image(image: &str) -> Option<Self> {
        let version =
            regex!(r"(?i-u)(?:^|[-_v])(0\.\d+\.\d+|^v?\d+\.\d+\.\d+)(?:[-_.]?rc[-_.]?(\d+))?");
        let (_, tag) = image.split('@').next()?.rsplit_once(':')?;
        let found = version.captures(tag).filter(|_| !tag.contains('/'))?;
        let candidate = found.get(2).map_or(String::new(), |it| format!("-rc{}", it.as_str()));
        Self::parse(&format!("{}{candidate}", found[1].to_lowercase()))
            .filter(|it| *it >= Self::OLDEST)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(f, "v{major}.{minor}.{patch}")?;
        if self.candidate == FINAL { Ok(()) } else { write!(f, "-rc{}", self.candidate) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_releases_after_their_candidates() {
        let texts = ["v0.8.7", "v0.8.8-rc2", "v0.8.8-rc10", "v0.8.8", "v0.8.10-rc1", "v1.0.0"];
        let versions = texts.map(|text| Version::parse(text).unwrap());
        assert!(versions.is_sorted());
        assert_eq!(versions.map(|version| version.to_string()), texts);
    }

    #[test]
    fn takes_a_tag_only_if_it_is_a_version_of_librechat() {
        for (image, version) in [
            ("chat:v0.8.8-rc4", "v0.8.8-rc4"),
            ("mirror:5000/chat:0.8.8-rc4@sha256:00", "v0.8.8-rc4"),
            ("chat:v0.8.7-custom", "v0.8.7"),
            ("chat:v0.8.7_2.1.0", "v0.8.7"),
            ("chat:acme-v0.8.7.3", "v0.8.7"),
            ("chat:V0.8.8-RC.2-arm64", "v0.8.8-rc2"),
            ("chat:0.8.8rc1", "v0.8.8-rc1"),
            ("chat:v1.0.0-acme", "v1.0.0"),
        ] {
            assert_eq!(Version::of_image(image), Version::parse(version), "{image}");
        }
        for image in [
            "chat",
            "chat:latest",
            "mirror:5000/chat",
            "chat:0.8",
            "chat:0.1.0",
            "chat:node-20.8.7",
        ] {
            assert_eq!(Version::of_image(image), None, "{image}");
        }
    }
}
