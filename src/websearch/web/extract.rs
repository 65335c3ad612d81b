//! Turns a download into its readable text.

use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;
use url::Url;

use super::{
    article::{self, Article, Format},
    error::PageError,
    fetcher::Download,
    markup, pdf,
};

pub struct Page {
    pub url: Url,
    pub title: String,
    pub text: String,
    /// The page exceeded a limit, so `text` is only its beginning.
    pub truncated: bool,
}

pub fn extract(download: Download, format: Format) -> Result<Page, PageError> {
    let (Article { title, text }, complete) =
        if is_pdf(&download) { read_pdf(&download)? } else { read_text(&download, format)? };
    let truncated = download.body.truncated || !complete;
    match text.trim() {
        "" => Err(PageError::Empty),
        text => Ok(Page { url: download.url.clone(), title, text: text.into(), truncated }),
    }
}

/// Servers often send PDFs with another media type, so the first bytes count too.
fn is_pdf(download: &Download) -> bool {
    download.media_type.subtype() == mime::PDF
        || download.body.bytes.trim_ascii_start().starts_with(b"%PDF-")
}

fn read_pdf(download: &Download) -> Result<(Article, bool), PageError> {
    // The index of a PDF is at its end, so its beginning alone cannot be read.
    if download.body.truncated {
        return Err(PageError::PdfTooLarge);
    }
    pdf::read(&download.body.bytes)
}

/// Returns the text, and whether all of the download was parsed.
fn read_text(download: &Download, format: Format) -> Result<(Article, bool), PageError> {
    let media_type = &download.media_type;
    if media_type.subtype() == mime::OCTET_STREAM {
        return Err(PageError::NotText(media_type.essence_str().into()));
    }
    let is_html = matches!(media_type.subtype().as_str(), "html" | "xhtml");
    let (source, ..) = declared_encoding(download, is_html).decode(&download.body.bytes);
    if source.bytes().take(1024).any(|byte| byte == 0) {
        return Err(PageError::NotText("binary data".into()));
    }
    if !is_html {
        return Ok((Article { title: String::new(), text: source.replace("\r\n", "\n") }, true));
    }
    let (document, complete) = markup::parse(&source);
    Ok((article::main_text(document, &download.url, format), complete))
}

/// The encoding that the header declares, or else the markup. A byte order mark overrides both.
fn declared_encoding(download: &Download, is_html: bool) -> &'static Encoding {
    static IN_MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i-u)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w-]+)"#)
            .expect("the pattern is valid")
    });
    let in_header = download.media_type.get_param(mime::CHARSET);
    let in_markup = || {
        let label = IN_MARKUP.captures(&download.body.bytes)?.get(1)?;
        // Markup that could be read as ASCII is not UTF-16, whatever it says.
        Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
    };
    in_header
        .and_then(|label| Encoding::for_label(label.as_str().as_bytes()))
        .or_else(|| is_html.then(in_markup)?)
        .unwrap_or(UTF_8)
}
