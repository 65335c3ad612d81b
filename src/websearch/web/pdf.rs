//! Extracts the text of a PDF in a child process.
//!
//! A PDF of a few kilobytes can decompress to gigabytes or refer to itself without end, and a stack
//! overflow cannot be caught. In a child process with resource limits, that only ends the child.

use std::{
    env,
    io::{self, Read, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    process::{Command, Stdio},
};

use anyhow::ensure;
use pdf_extract::{Document, PlainTextOutput, decode_text_string, output_doc_page};
use rustix::process::{Resource, Rlimit, setrlimit};

use super::{
    article::Article,
    error::PageError,
    limits::{MAX_BYTES, MAX_PARSE_TIME},
};
use crate::websearch::text::one_line;

/// The hidden subcommand that runs `run_child`.
pub const SUBCOMMAND: &str = "read-pdf";
/// Four children at once must fit in the `minimal` pod's memory limit.
const MAX_MEMORY_BYTES: u64 = 96 << 20;
const LIGATURES: [(char, &str); 5] =
    [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl")];

/// Returns the text that the child wrote before it ended, and whether that is the whole document.
pub fn read(pdf: &[u8]) -> Result<(Article, bool), PageError> {
    let (output, complete) = run_in_child(pdf).map_err(|error| {
        tracing::error!(%error, "cannot run the PDF reader");
        PageError::UnreadablePdf
    })?;
    let output = String::from_utf8_lossy(&output);
    let (title, text) = output.split_once('\n').unwrap_or_default();
    match (text.is_empty(), complete) {
        (true, true) => Err(PageError::PdfWithoutText),
        (true, false) => Err(PageError::UnreadablePdf),
        (false, _) => Ok((Article { title: title.into(), text: text.into() }, complete)),
    }
}

fn run_in_child(pdf: &[u8]) -> io::Result<(Vec<u8>, bool)> {
    let mut child = Command::new(env::current_exe()?)
        .arg(SUBCOMMAND)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        // A panic's message can quote the document.
        .stderr(Stdio::null())
        .spawn()?;
    // The child reads all its input before it writes, so this cannot deadlock.
    let sent = child.stdin.take().map(|mut stdin| stdin.write_all(pdf));
    let mut output = Vec::new();
    // This closes the pipe at the limit, which ends the child.
    let received = child.stdout.take().map(|it| it.take(MAX_BYTES as u64).read_to_end(&mut output));
    let status = child.wait()?;
    sent.transpose()?;
    received.transpose()?;
    let complete = status.success() && output.len() < MAX_BYTES;
    Ok((output, complete))
}

/// Reads a PDF from stdin, and writes a line with its title and then its text to stdout.
pub fn run_child() -> anyhow::Result<()> {
    for (resource, limit) in [
        (Resource::Data, MAX_MEMORY_BYTES),
        (Resource::Cpu, MAX_PARSE_TIME.as_secs()),
        (Resource::Core, 0),
    ] {
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?;
    }
    let mut pdf = Vec::new();
    io::stdin().read_to_end(&mut pdf)?;
    // Loading decrypts a document that opens without a password.
    let document = Document::load_mem(&pdf)?;
    ensure!(!document.is_encrypted(), "the document needs a password");

    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{}", one_line(&title(&document).unwrap_or_default()))?;
    let (mut has_text, mut notes) = (false, String::new());
    for number in document.get_pages().into_keys() {
        match page_text(&document, number) {
            Some(text) if text.is_empty() => {}
            Some(text) => {
                writeln!(stdout, "{}{text}\n", std::mem::take(&mut notes))?;
                has_text = true;
            }
            // Held back until there is text, so that notes alone never count as a success.
            None => notes += &format!("[Page {number} of the PDF could not be read.]\n\n"),
        }
    }
    ensure!(has_text || notes.is_empty(), "no page could be read");
    Ok(write!(stdout, "{notes}")?)
}

fn title(document: &Document) -> Option<String> {
    let info = document.trailer.get_deref(b"Info", document).ok()?.as_dict().ok()?;
    decode_text_string(info.get_deref(b"Title", document).ok()?).ok()
}

fn page_text(document: &Document, number: u32) -> Option<String> {
    let mut text = String::new();
    // The library panics on fonts and operators that it does not know.
    let extract = || output_doc_page(document, &mut PlainTextOutput::new(&mut text), number);
    catch_unwind(AssertUnwindSafe(extract)).ok()?.ok()?;
    text.retain(|c| !c.is_control() || c.is_whitespace());
    let text = text.trim().to_owned();
    Some(LIGATURES.iter().fold(text, |text, (ligature, letters)| text.replace(*ligature, letters)))
}
