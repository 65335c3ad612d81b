//! Picks the main text out of an HTML page, with Readability.

use dom_query::{Document, NodeRef};
use dom_smoothie::{CandidateSelectMode, Config, Readability};
use url::Url;

use super::{
    boilerplate::{self, has_tag},
    markup,
    text_size::TextSizes,
};
use crate::websearch::text::one_line;

/// If less text than this is left, the content may have been removed with the boilerplate.
const MIN_ARTICLE_BYTES: usize = 250;
const MAX_LEAD_PARAGRAPHS: usize = 2;

#[derive(Clone, Copy)]
pub enum Format {
    Plain,
    Markdown,
}

#[derive(Default)]
pub struct Article {
    pub title: String,
    pub text: String,
}

/// Returns the main text, or all the text if the page is too complex for Readability.
pub fn main_text(document: Document, url: &Url, format: Format) -> Article {
    if !markup::is_safe_for_readability(&document, url) {
        let title = document.select_single("title").text().into();
        document.select("head, script, style, nav").remove();
        return Article { title, text: document.formatted_text().into() };
    }
    // An embedded image would fill pages of Markdown with base64.
    document.select(r#"img[src^="data:"]"#).remove_attr("src");
    // Readability would take the highlighted comments of a code block for readers' comments.
    document.select("pre span").remove_attr("class");
    document.body().into_iter().for_each(boilerplate::remove_consent_dialogs);

    let cleaned = document.clone();
    cleaned.body().into_iter().for_each(boilerplate::remove_by_name);
    let mut article = readability(cleaned, url, format).unwrap_or_default();
    if article.text.len() < MIN_ARTICLE_BYTES {
        // In a discussion thread, for example, the comments are the content.
        let uncleaned = readability(document, url, format);
        article = uncleaned.filter(|it| it.text.len() > 2 * article.text.len()).unwrap_or(article);
    }
    if boilerplate::is_cookie_notice(&article.text) {
        article.text.clear();
    }
    article
}

fn readability(document: Document, url: &Url, format: Format) -> Option<Article> {
    let lead = lead_paragraphs(document.body()?);
    // This mode keeps more of an article that is split over several containers.
    let candidate_select_mode = CandidateSelectMode::DomSmoothie;
    let config = Config { candidate_select_mode, ..Config::default() };
    let mut parser = Readability::with_document(document, Some(url.as_str()), Some(config)).ok()?;
    let title = parser.parse().ok()?.title;
    let article = *parser.doc.select_single("#readability-page-1").nodes().first()?;
    restore_lead(article, &lead);
    boilerplate::trim_article(article);
    let text = match format {
        Format::Plain => article.formatted_text(),
        Format::Markdown => article.md(None),
    };
    Some(Article { title, text: text.into() })
}

/// The first paragraphs after the headline. They often summarise the article, and are often outside
/// the container that Readability picks.
fn lead_paragraphs(body: NodeRef) -> Vec<String> {
    let sizes = TextSizes::measure(body);
    let mut found: Vec<NodeRef> = Vec::new();
    for element in body.descendants_it().skip_while(|it| !it.has_name("h1")) {
        let size = sizes.of(&element);
        let is_paragraph = (60..800).contains(&size.prose)
            && size.prose > 4 * size.linked
            && element.children_it(false).any(|child| child.is_nonempty_text());
        let is_excluded = |it: NodeRef| {
            has_tag(&it, &["h1", "a", "figure", "noscript", "pre"])
                || is_hidden(&it)
                || found.iter().any(|earlier| earlier.id == it.id)
        };
        if is_paragraph && !element.ancestors_it(None).chain([element]).any(is_excluded) {
            found.push(element);
        }
        if found.len() == MAX_LEAD_PARAGRAPHS {
            break;
        }
    }
    found.iter().map(visible_text).collect()
}

/// Puts the lead paragraphs that come before the article back at its top.
fn restore_lead(article: NodeRef, lead: &[String]) {
    // Readability changes whitespace and can drop part of a paragraph, so compare only the start.
    let letters = |text: &str, limit| -> String {
        text.chars().filter(|c| !c.is_whitespace()).take(limit).collect()
    };
    let kept = letters(&article.text(), usize::MAX);
    let missing = lead.iter().take_while(|text| !kept.contains(&letters(text, 50))).count();
    for text in lead[..missing].iter().rev() {
        let paragraph = article.tree.new_element("p");
        paragraph.set_text(text.as_str());
        article.prepend_child(&paragraph);
    }
}

fn visible_text(element: &NodeRef) -> String {
    for part in element.descendants() {
        if has_tag(&part, &["script", "style"]) || is_hidden(&part) {
            part.remove_from_parent();
        }
    }
    one_line(&element.formatted_text())
}

fn is_hidden(element: &NodeRef) -> bool {
    let style = element.attr_or("style", "").replace(' ', "").to_ascii_lowercase();
    element.has_attr("hidden")
        || element.attr("aria-hidden").is_some_and(|value| &*value == "true")
        || style.contains("display:none")
        || style.contains("visibility:hidden")
}
