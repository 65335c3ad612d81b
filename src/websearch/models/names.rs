//! Finds the names of people with a model that was trained on English with capital letters.
//!
//! In other languages the model takes most capitalised words for names, such as German nouns. So
//! there a name needs more evidence than the model's label.

use std::{ops::Range, path::Path};

use candle_nn::{Linear, ops::softmax};
use rayon::prelude::*;

use super::{
    bert::{Bert, Case},
    hub::{CONFIG, Model, VOCABULARY, WEIGHTS},
};
use crate::websearch::split;

pub const MODEL: Model = Model {
    repository: "dslim/bert-base-NER",
    revision: "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    files: [
        (CONFIG, "a5dc77a0d60dadf5645103017f3c7b8ece4ef1b450bc1ea68e17da1d3ae7e515"),
        (VOCABULARY, "eeaa9875b23b04b4c54ef759d03db9d1ba1554838f8fb26c5d96fa551df93d02"),
        (WEIGHTS, "b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34"),
    ],
};

/// The size of `id2label` in the model's config.json, and the indexes of B-PER and I-PER in it.
const LABELS: usize = 9;
const PERSON: [usize; 2] = [3, 4];
const MAX_TOKENS: usize = 512;
/// The probability that a word of a name needs when the text is not recognised as English.
const MIN_CERTAINTY: f32 = 0.97;

/// What the caller knows about the language of a text.
#[derive(Clone, Copy, PartialEq)]
pub enum LanguageHint {
    Unknown,
    NotEnglish,
}

struct Word<'a> {
    text: &'a str,
    range: Range<usize>,
    is_name: bool,
    /// The highest probability of being a name among the word's tokens.
    certainty: f32,
}

pub struct NameFinder {
    bert: Bert,
    classifier: Linear,
}

impl NameFinder {
    pub async fn load(models: &Path) -> anyhow::Result<Self> {
        let bert = Bert::load(&MODEL.ensure_downloaded(models).await?, Case::Kept, MAX_TOKENS)?;
        let classifier = bert.head("classifier", Some(LABELS))?;
        Ok(Self { bert, classifier })
    }

    /// The byte range of each word that is part of a name.
    pub fn find(&self, text: &str, language: LanguageHint) -> anyhow::Result<Vec<Range<usize>>> {
        // A character is at most one token, so a window always fits with [CLS] and [SEP].
        let windows: Vec<_> = split::pieces(text, MAX_TOKENS - 2).collect();
        let find_in = |window| Ok(self.names_among(&self.label_words(text, window)?, language));
        let words: anyhow::Result<Vec<_>> = windows.into_par_iter().map(find_in).collect();
        Ok(words?.concat())
    }

    fn label_words<'a>(
        &self,
        text: &'a str,
        window: Range<usize>,
    ) -> anyhow::Result<Vec<Word<'a>>> {
        let tokens = self.bert.tokenize(&text[window.clone()])?;
        let logits = self.bert.encode(&tokens)?.apply(&self.classifier)?;
        let probabilities: Vec<Vec<f32>> = softmax(&logits, 1)?.to_vec2()?;
        let mut words: Vec<Word> = Vec::new();
        for (word, labels) in tokens.get_word_ids().iter().zip(probabilities) {
            let Some((start, end)) = word.and_then(|it| tokens.word_to_chars(it, 0)) else {
                continue;
            };
            let range = window.start + start..window.start + end;
            let best = (0..LABELS).max_by(|a, b| labels[*a].total_cmp(&labels[*b]));
            let is_name = best.is_some_and(|label| PERSON.contains(&label));
            let certainty = PERSON.iter().map(|label| labels[*label]).sum();
            match words.last_mut() {
                // The tokens of a word can disagree. One is enough to remove the whole word.
                Some(word) if word.range == range => {
                    word.is_name |= is_name;
                    word.certainty = word.certainty.max(certainty);
                }
                _ => words.push(Word { text: &text[range.clone()], range, is_name, certainty }),
            }
        }
        Ok(words)
    }

    fn names_among(&self, words: &[Word], language: LanguageHint) -> Vec<Range<usize>> {
        let may_be_english = language == LanguageHint::Unknown;
        let is_english = may_be_english && self.looks_english(words);
        let is_certain = |word: &Word| word.certainty >= MIN_CERTAINTY;
        let is_name = |name: &&[Word]| {
            let is_full_name = name.len() == 2 && name.iter().all(is_certain);
            is_english
                || may_be_english && is_full_name
                || name.iter().any(|word| is_certain(word) && self.is_known_proper_noun(word.text))
        };
        let labelled = words.chunk_by(|a, b| a.is_name == b.is_name).filter(|run| run[0].is_name);
        labelled.filter(is_name).flatten().map(|word| word.range.clone()).collect()
    }

    /// Whether most words outside the names are in the model's English vocabulary. Unlike a language
    /// detector, this works on a query of three words, and a foreign name does not mislead it.
    fn looks_english(&self, words: &[Word]) -> bool {
        let is_word = |text: &&str| text.len() > 1 && text.chars().all(char::is_alphabetic);
        let others = words.iter().filter(|it| !it.is_name).map(|it| it.text).filter(is_word);
        let (known, unknown): (Vec<_>, Vec<_>) = others.partition(|text| {
            self.bert.has_token(text) || self.bert.has_token(&text.to_lowercase())
        });
        known.len() > unknown.len()
    }

    /// The vocabulary has common names such as "Thomas" only with a capital letter.
    fn is_known_proper_noun(&self, word: &str) -> bool {
        self.bert.has_token(word) && !self.bert.has_token(&word.to_lowercase())
    }
}
