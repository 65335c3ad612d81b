//! Which parts of an HTML page count as its text.

use crate::harness::{Server, Site, assert_contains};

const BANNER: &str = "We use cookies to improve this site, to measure its use, and to show you \
                      offers. Choose Accept to agree, or open the settings to refuse.";

fn prose(subject: &str, sentences: usize) -> String {
    let sentence = |n| format!("Fact {n} about {subject} is short, plain, and true.");
    (0..sentences).map(sentence).collect::<Vec<_>>().join(" ")
}

fn text_of(body: &str) -> String {
    let site = Site::new();
    let url = site.file("/page", "text/html", format!("<title>Sea</title><body>{body}"));
    Server::start(&site.url(""), "").fetch(&url)["markdown"].as_str().unwrap().replace('\\', "")
}

#[test]
fn a_consent_dialog_that_is_longer_than_the_article_is_dropped() {
    let (tides, dialog) = (prose("tides", 8), format!("<p>{BANNER}</p>").repeat(30));
    for name in ["id=cookieNotice", "class='site-consent content'", "id=CybotCookiebotDialog"] {
        let page = format!("<div {name}>{dialog}<button>OK</button></div><div><p>{tides}</div>");
        assert_eq!(text_of(&page), tides);
    }
}

#[test]
fn a_page_with_only_a_cookie_banner_is_an_error() {
    let site = Site::new();
    let server = Server::start(&site.url(""), "");
    let german = "Diese Website verwendet Cookies. Bitte akzeptieren Sie, um fortzufahren.";
    for (class, text) in [("cookie-bar", BANNER), ("x1", BANNER), ("x1", german)] {
        let page = format!("<div id=app></div><div class={class}><p>{text}</p><a href=/>OK</a>");
        let error = server.fetch_error(&site.file("/page", "text/html", page));
        assert_contains(&error, "consent to cookies");
    }
}

#[test]
fn a_page_about_cookies_is_kept() {
    let text = format!("{BANNER} {}", prose("cookies", 40));
    for start in
        ["<div class=cookie-policy>", "<section id=cookie-consent>", "<div class=tag-cookies>"]
    {
        assert_eq!(text_of(&format!("{start}<p>{text}</p>")), text);
    }
}

#[test]
fn keeps_the_lead_and_drops_the_boilerplate_inside_the_article() {
    let (lead, first, second) = (prose("the moon", 2), prose("tides", 12), prose("waves", 12));
    let page = format!(
        "<header><h1>Sea</h1><p hidden>{}</p><p>{lead}</p></header>
         <div class=layout-sidebar-content><div><p>{first}</p>
           <figure><figcaption>A beach at dawn</figcaption></figure><p>Photo: An Agency</p>
           <p>Read also: <a href=/a>Ten islands</a></p>
           <p class=newsletterBox>Get our best stories, every week, for free.</p>
           <p>{second}</p><p><a href=/b>Why sand is sand</a></p>
           <h2>More stories</h2><p class=post_author>Ann writes about boats.</p>
         </div></div>",
        prose("nothing", 2)
    );
    assert_eq!(text_of(&page), [lead, first, second].join("\n\n"));
}

#[test]
fn keeps_the_parts_of_documentation_that_are_named_like_boilerplate() {
    let text = text_of(&format!(
        "<main><p>{}</p><pre><span class=comment># explains</span>\nrun()</pre>
         <p>Open the <span class=menu>File</span> menu. Read more slowly if you like.</p>
         <section id=login><h2>Login</h2><p>Send the token first.</p></section>
         <p><a href=/manual.pdf>The manual</a></p></main>",
        prose("the tool", 12)
    ));
    for part in ["# explains", "Open the File menu", "Send the token first.", "/manual.pdf"] {
        assert_contains(&text, part);
    }
}

#[test]
fn keeps_the_comments_of_a_page_that_has_nothing_else() {
    let posts = ["nets", "hooks", "bait", "boats"].map(|subject| prose(subject, 4));
    let thread = posts.each_ref().map(|post| format!("<div class=comment><p>{post}</p></div>"));
    let text = text_of(&format!("<h1>Sea</h1><div>{}</div>", thread.concat()));
    posts.iter().for_each(|post| assert_contains(&text, post));
}
