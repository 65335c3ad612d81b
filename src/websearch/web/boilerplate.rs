//! Removes the parts of a page that are not its content, such as menus, comments and teasers.
//!
//! Readability picks the container with the most prose. On its own it keeps the boilerplate inside
//! that container, and it picks a cookie banner or a comment that is longer than the article.

use std::collections::HashSet;

use dom_query::{NodeId, NodeRef};

use super::text_size::{TextSize, TextSizes};
use crate::websearch::text::patterns;

// These two are matched against the output of `name_words`.
patterns! {
    CONSENT_NAME = "cookie|consent|gdpr|dsgvo|privacy|onetrust|cmplz|borlabs|usercentrics| cmp ";
    BOILERPLATE_NAME = r"(?x) \s (?:
        nav | navbar | navigation | menu | breadcrumbs? | pagination | pager | sidebar | footer
      | comments? | commentlist | kommentare? | commentaires? | comentarios? | disqus | respond
      | share | sharing | sharedaddy | social | ratings? | noprint | modal | popup | overlay
      | related\w* | recommended | recommendations | popular | teasers | readmore | outbrain
      | newsletter | subscribe | subscription | signup | login | paywall | donate | donation
      | promo | cta | ads? | advert\w* | banner | sponsor\w* | affiliate | disclaimer | taboola
      | authors? | byline | bio | meta | metadata | postmetadata | tags | categories | timestamp
      | caption | credits? | copyright
    ) \s";
}

patterns! {
    COOKIE_NOTICE = r"(?ix)
        (?-u:\b) (?: we | (?:web)?site | wir | webseite | nous | sitio | strona | serwis )
        \s [^.]{0,40} (?: use | verwende | nutz | utili[sz] | używa | korzysta ) [^.]{0,40} cookie
      | (?: używamy | korzystamy | utilizamos | usamos | verwenden \s wir ) [^.]{0,40} cookie";
    COOKIE = "(?i)cookie";
    AGREEMENT = "(?i)ac?cept|agree|consent|akzept|zustimm|einverstanden|einwillig|zgod|zgadz";
    CROSS_REFERENCE = r"(?ix) ^ \W* (?:
        read \s (?:more|also|next) | see \s also | also \s read | related \W
      | lesen \s sie | auch \s (?:interessant|lesen) | mehr \s zum \s thema
      | (?:das \s)? könnte \s (?:sie|dich) | (?:à \s)? lire \s (?:aussi|également)
      | (?:le|te) \s puede \s interesar | (?:lea|lee) \s también
      | (?:veja|leia) \s também | (?:czytaj|zobacz) \s (?:też|także|również|więcej) )";
    IMAGE_CREDIT = r"(?ix) ^ \W* (?: © | copyright \s (?:©|[0-9])
      | (?: photos? | fotos? | bild | bilder | titelbild | (?:image \s)? cr[eé]dits? )
        (?:\s \w+)? \s? : )
      | \( (?:photo|foto|bild) : [^)]* \) \s* $ | getty \s images \W* $";
    PROMOTION = r"(?ix) (?: our | unser\w* | notre | nuestro | nasz\w* ) \s (?:\w+ \s)? newsletter
      | follow \s [\w\s]{1,20} \s on \s (?:twitter|facebook|instagram) | share \s this
      | (?:artikel|beitrag) \s [\w\s]{0,15} teilen | artikel \s gefallen | gefällt \s (?:dir|ihnen)";
    FILE_LINK = r"(?i)\.(?:pdf|zip|gz|csv|json|txt|xlsx?|docx?)$";
}

const BOILERPLATE_TAGS: &[&str] =
    &["aside", "button", "dialog", "figcaption", "footer", "nav", "select", "textarea"];
const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6"];

/// A longer text about cookies, without any button, is more likely a cookie policy than a banner.
const MAX_BANNER_CHARS: usize = 1500;
/// The longest paragraph that is taken for a pointer to another article or for an image credit.
const MAX_NOTE_CHARS: usize = 200;

/// Removes cookie banners and consent dialogs, however much of the page's text they hold.
pub fn remove_consent_dialogs(body: NodeRef) {
    let protected = content_containers(body);
    remove_where(body, |element| {
        if protected.contains(&element.id) || !CONSENT_NAME.is_match(&name_words(element)) {
            return false;
        }
        let text = element.text();
        let has_button = || element.descendants_it().any(|it| has_tag(&it, &["button", "input"]));
        COOKIE.is_match(&text)
            && (AGREEMENT.is_match(&text) || COOKIE_NOTICE.is_match(&text))
            && (has_button() || element.normalized_char_count() < MAX_BANNER_CHARS)
    });
}

/// Whether the extracted text is a cookie banner that no class or id gave away.
pub fn is_cookie_notice(text: &str) -> bool {
    let is_about_consent = |line: &&str| COOKIE.is_match(line) || AGREEMENT.is_match(line);
    let other_text: usize = text.lines().filter(|it| !is_about_consent(it)).map(str::len).sum();
    text.len() < MAX_BANNER_CHARS
        && other_text < 100
        && COOKIE_NOTICE.is_match(text)
        && AGREEMENT.is_match(text)
}

/// Removes the elements whose tag, class, id or role says that they are boilerplate.
pub fn remove_by_name(body: NodeRef) {
    let (sizes, protected) = (TextSizes::measure(body), content_containers(body));
    // A wrapper around the whole article can also have a name such as `sidebar-right`.
    let max_prose = sizes.of(&body).prose * 2 / 5;
    remove_where(body, |element| {
        let size = sizes.of(element);
        if size.total() == 0 || size.prose > max_prose || protected.contains(&element.id) {
            return false;
        }
        if is_part_of_text(element) {
            // Otherwise Readability removes it for a class such as `menu`.
            element.remove_attr("class");
            return false;
        }
        has_tag(element, BOILERPLATE_TAGS) || BOILERPLATE_NAME.is_match(&name_words(element))
    });
}

/// Removes the pointers to other articles and the image credits that Readability kept.
pub fn trim_article(article: NodeRef) {
    let sizes = TextSizes::measure(article);
    let whole = sizes.of(&article);
    // On an index or a list of resources, the links are the content.
    if whole.prose <= 3 * whole.linked {
        return;
    }
    remove_where(article, |element| {
        let size = sizes.of(element);
        let is_candidate = (has_tag(element, &["p", "div"]) || has_tag(element, HEADINGS))
            && (1..whole.total() / 3).contains(&size.total())
            && !element.parent().is_some_and(|it| has_tag(&it, &["li", "td", "th", "dd"]));
        is_candidate && (is_note(element, size) || is_teaser(element, size))
    });
    remove_trailing_headings(article);
}

/// Whether it is a short note such as "Read also: …", "Photo: …" or "Follow us on …".
fn is_note(element: &NodeRef, size: TextSize) -> bool {
    if size.total() > MAX_NOTE_CHARS {
        return false;
    }
    let text = element.text();
    let is_sentence = size.linked == 0 && text.trim_end().ends_with('.');
    IMAGE_CREDIT.is_match(&text)
        || !is_sentence && (CROSS_REFERENCE.is_match(&text) || PROMOTION.is_match(&text))
}

/// Whether it is little more than links to other pages. A download or a printed URL is kept, and so
/// is a heading that links to itself.
fn is_teaser(element: &NodeRef, size: TextSize) -> bool {
    let mut targets = element.descendants_it().filter_map(|it| it.attr("href"));
    size.linked > 2 * size.prose
        && (size.linked > 4 * size.prose || element.has_name("div"))
        && !element.text().contains("://")
        && !targets.any(|href| FILE_LINK.is_match(&href) || href.contains('#'))
}

/// Removes the headings at the end of the article, whose sections were removed as boilerplate.
fn remove_trailing_headings(article: NodeRef) {
    // Many sites write a heading as a short paragraph that ends in a colon.
    let is_heading = |it: &NodeRef| {
        has_tag(it, HEADINGS)
            || it.has_name("p")
                && it.normalized_char_count() < 80
                && it.text().trim_end().ends_with(':')
    };
    let mut trailing: Vec<NodeRef> = Vec::new();
    for node in article.descendants().into_iter().rev().filter(NodeRef::is_nonempty_text) {
        let ancestors = node.ancestors(None);
        if trailing.last().is_some_and(|last| ancestors.iter().any(|it| it.id == last.id)) {
            continue;
        }
        match ancestors.into_iter().rev().find(is_heading) {
            Some(heading) => trailing.push(heading),
            None => return trailing.iter().for_each(NodeRef::remove_from_parent),
        }
    }
}

/// Visits the elements from the top down. It skips code, where `comment` and `meta` are classes
/// for syntax highlighting.
fn remove_where(root: NodeRef, is_unwanted: impl Fn(&NodeRef) -> bool) {
    let mut pending = root.element_children();
    while let Some(element) = pending.pop() {
        if has_tag(&element, &["pre", "code"]) {
            continue;
        }
        if is_unwanted(&element) {
            element.remove_from_parent();
        } else {
            pending.extend(element.element_children());
        }
    }
}

/// Every `h1` and `main` element with its ancestors. These are never boilerplate.
fn content_containers(body: NodeRef) -> HashSet<NodeId> {
    let content = body.descendants_it().filter(|it| has_tag(it, &["h1", "main"]));
    content.flat_map(|it| it.ancestors(None).into_iter().chain([it])).map(|it| it.id).collect()
}

/// The words of an element's class, id and role, in lower case and each between spaces.
fn name_words(element: &NodeRef) -> String {
    // Documentation tools make the ids of sections from their text, as in `id="related-work"`.
    let is_layout = has_tag(element, &["div", "ul", "ol", "form"]) && !element.has_class("section");
    let id = element.id_attr().filter(|_| is_layout);
    let mut words = String::from(" ");
    for attribute in [element.class(), id, element.attr("role")].into_iter().flatten() {
        for name in attribute.split_whitespace().filter(|name| !is_modifier(name)) {
            let mut previous = ' ';
            for next in name.chars().chain([' ']) {
                if previous.is_ascii_lowercase() && next.is_ascii_uppercase() {
                    words.push(' ');
                }
                words.push(if next.is_alphanumeric() { next.to_ascii_lowercase() } else { ' ' });
                previous = next;
            }
        }
    }
    words
}

/// Whether a class says what an element has or is about, as `has-sidebar` and `tag-cookies` do.
fn is_modifier(class: &str) -> bool {
    ["tag-", "category-", "has-", "no-", "with-"].iter().any(|prefix| class.starts_with(prefix))
}

/// Whether removing the element would leave a gap in a sentence or in a table's row.
fn is_part_of_text(element: &NodeRef) -> bool {
    let neighbours = [element.prev_sibling(), element.next_sibling()];
    has_tag(element, &["td", "th"])
        || has_tag(element, &["a", "span", "em", "strong", "time"])
            && neighbours.iter().flatten().any(NodeRef::is_nonempty_text)
}

pub fn has_tag(element: &NodeRef, tags: &[&str]) -> bool {
    element.qual_name_ref().is_some_and(|name| tags.contains(&name.local.as_ref()))
}
