//! Keeps SearXNG from reading words of a query as commands, and leaves every other word alone.
//!
//! `!name` picks an engine or a category, `!!name` and `!!` redirect to another site, `:de` picks a
//! language, and `<3` sets a timeout. SearXNG searches for such a word only if it knows no command
//! of that name, as with `!important` and `:hover`. It also answers some queries itself, such as
//! `random string` and `sum 1 2`, and then asks no engine.

use std::collections::HashSet;

use crate::websearch::text::patterns;

patterns! {
    TIMEOUT = r"^<\pN+$";
    // There are over 13,000 of these, and no API lists them.
    REDIRECT = r"^!!(?:[\w'./?@][\w'./?@&*+-]*)?$";
    // Any name outside ASCII is taken for a language's own name, such as `:čeština`.
    LANGUAGE = r"^:(?:[a-z]{2,3}(?:-[a-z]{2})?|auto|[\pL\pM-]*[\pL&&[^a-z]][\pL\pM-]*)$";
}

/// The names of languages and countries, in ASCII, that SearXNG 2026.8 accepts after `:`.
const LOCALE_NAMES: &str = "\
    afrikaans albanian aotearoa arabic argentina australia belgien belgique brasil bulgarian \
    canada catalan chile chinese colombia croatian cymraeg czech danish danmark dansk deutsch \
    deutschland dutch eesti english espanya estonian filipino finland finnish france french \
    galego galician german greek hindi hong-kong-sar-china hrvatska hrvatski hungarian india \
    indonesia indonesian ireland italia italian italiano japanese korean latvian latvija lietuva \
    lithuanian magyar nederland nederlands new-zealand noreg norge pakistan persian philippines \
    pilipinas polish polska polski portugal portuguese romanian russian schweiz shqip singapore \
    slovak slovenian slovenija slovensko south-africa spanish suisse suomi svenska sverige \
    svizzera swedish thai turkish ukrainian united-kingdom united-states venezuela vietnamese \
    welsh";

/// The first words of the queries that SearXNG may answer itself. No setting turns that off.
const ANSWERER_KEYWORDS: [&str; 7] = ["avg", "max", "min", "prod", "random", "range", "sum"];

/// Whether `escape` needs the names of the instance's engines for this query.
pub fn may_pick_engine(query: &str) -> bool {
    query.split(' ').any(|word| engine_name(word).is_some())
}

/// Takes words separated by single spaces. Without `engine_names`, every `!name` is escaped.
pub fn escape(query: &str, engine_names: Option<&HashSet<String>>) -> String {
    let escape_word = |word: &str| {
        let picks_engine = engine_name(word)
            .is_some_and(|name| engine_names.is_none_or(|names| names.contains(&name)));
        if TIMEOUT.is_match(word) {
            // Quotes would turn a comparison such as `price <100` into an exact phrase.
            word.replacen('<', "< ", 1)
        } else if picks_engine || REDIRECT.is_match(word) || picks_language(word) {
            format!("\"{word}\"")
        } else {
            word.to_owned()
        }
    };
    let mut words: Vec<_> = query.split(' ').map(escape_word).collect();
    // SearXNG matches these keywords only in lower case, and engines ignore case.
    if let Some(first) = words.first_mut().filter(|it| ANSWERER_KEYWORDS.contains(&it.as_str())) {
        first[..1].make_ascii_uppercase();
    }
    words.join(" ")
}

fn engine_name(word: &str) -> Option<String> {
    let name = word.strip_prefix('!').filter(|it| it.starts_with(char::is_alphanumeric))?;
    Some(name.replace(['-', '_'], " ").to_lowercase())
}

fn picks_language(word: &str) -> bool {
    let word = word.to_lowercase().replace('_', "-");
    let is_locale = |name| LOCALE_NAMES.split_whitespace().any(|known| known == name);
    LANGUAGE.is_match(&word) || word.strip_prefix(':').is_some_and(is_locale)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn escaped(query: &str) -> String {
        escape(query, Some(&["wp", "google images", "news"].map(String::from).into()))
    }

    #[test]
    fn escapes_every_kind_of_command() {
        for word in "!wp !WP !google_images !google-images !news !! !!g !!.net !!r/leb :de :DE_ch \
                     :not :auto :german :Deutsch :new_zealand :français :日本語"
            .split(' ')
        {
            assert_eq!(escaped(&format!("a {word} b")), format!("a \"{word}\" b"));
        }
        assert_eq!(escaped("<3 price <850 <²"), "< 3 price < 850 < ²");
    }

    #[test]
    fn capitalises_only_a_first_word_that_searxng_would_answer() {
        let queries = ["random string", "range 1 9", "a random sum", "summary 1 2", ""];
        assert_eq!(
            queries.map(escaped),
            ["Random string", "Range 1 9", "a random sum", "summary 1 2", ""]
        );
    }

    #[test]
    fn keeps_words_that_only_start_like_a_command() {
        for query in [
            "!= vs !== javascript",
            "<div> </div> <br/> <?php <!DOCTYPE <T> <= << <- <=> <3.5 <100ms",
            "css !important :hover ::before :root :not(.a) :nth-child(2)",
            ":= :: :) :8080 ! !!! !(a) !$ ?. ?? ?: ?wp",
            "site:example.com \"std::vec\" -java a<b why?",
        ] {
            assert_eq!(escaped(query), query);
        }
    }

    #[test]
    fn escapes_every_possible_engine_when_the_engines_are_unknown() {
        assert_eq!(escape("!wp !important !=", None), "\"!wp\" \"!important\" !=");
    }
}
