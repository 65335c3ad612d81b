//! Reads the words around a number to tell whether it is a phone number or something else.

use super::digit_runs::Candidate;
use crate::websearch::text::patterns;

/// How many bytes before a number are searched for a word that introduces it.
const LOOK_BEHIND_BYTES: usize = 48;

patterns! {
    // "Call", "mobile" and "text" have other meanings, so only linking words may follow them.
    PHONE_WORD_BEFORE = r"(?ix)
      (?: (?:^|[^\pL])
          (?: tel | t[eé]l[eé](?:ph|f)on\pL* | (?:cell|smart)?phone[ds]? | mobile? | cell | fax
            | call(?:s|ed|er|ing|back)? | dial\pL* | ring | text(?:ed)? | sms | whatsapp | wa\.me
            | handy(?:nummer)? | (?:ruf|mobil|fax)nummer | festnetz | anruf\pL* | ruf(?:e|en)?
            | appel\pL* | portable | kom | komórk\pL+ | (?:za|od)?dzwo[nń]\pL*
            | (?: my | his | her | your | our | their | whose | contact ) \s number
            | (?: meine | seine | ihre | deine | unsere ) \s nummer | (?: mon | son | ton ) \s numéro
            | (?: m[oó]j | tw[oó]j | jego | jej | nasz | czyj (?:\s to)? | pod | na ) \s (?:numer\pL*|nr)
            | numer \s kontaktowy )
          (?: \W{1,3}
              (?: me | us | him | her | them | back | now | at | on | from | is | was | to | or
                | number | no | nr | office | home | work | direct | mich | uns | sie | an | ist
                | von | unter | lautet | nummer | moi | nous | le | au | du | est | numéro | pod | na
                | z | mi | numer\pL* | komórkow\pL+ | kontaktow\pL+ | do (?:\s \pL+){1,2} ) )*
        # Other words may come between if a preposition or a colon then points to the number.
        | (?:^|[^\pL]) (?: call\pL* | text | phone \s number | reach | (?:za)?dzwo[nń]\pL* | ruf\pL* )
          (?: \s [\pL'.]+ ){1,3} \s (?: at | on | from | pod | unter )
        | (?:^|[^\pL]) phone \s number (?: \s [\pL'.]+ ){1,3} \s is
        | (?:^|[^\pL]) (?: tel | telefon | fax | kom ) \.? (?: \s \pL+ ){1,2} :
        # An imperative with a person's name, as in `please call John 2025550143`.
        | (?: ^ | [.,:!?] \s | please \s ) (?: call | ring ) \s (?: my \s )? \pL+ (?-i: \s \p{Lu}\pL+ )?
      ) [^\pL0-9\n]{0,6} $";
    PHONE_WORD_AFTER = r"(?ix) ^ [^\pL0-9\n]{1,3}
        (?: who \s (?:called|calls|is \s calling) | called \s me | keeps \s calling
          | wer \s (?:ruft|hat \s angerufen) | kto \s dzwoni | (?:czyj \s to | co \s to \s za) \s numer )";
    OTHER_WORD_BEFORE = r"(?ix) (?:^|[^\pL])
        (?: isbn (?:-10)? | asin | ean | upc | doi | id | order | invoice | serial | sku | part
          | ticket | tracking | error | errno | (?:error|exit|status) \s code | returns? | returned
          | version | build | size | length | count | value | limit | duration | timeout | offset
          | chmod | umask | (?: function | system | method | api | procedure ) \s call
          | zamówieni\pL | faktur\pL | przesyłk\pL | paczk\pL | nip | regon | krs | pesel
          | (?: bestell | rechnungs | artikel | kunden ) nummer )
        (?: \s no | \s number | \s nr )? [\x20.:\#=]* $";
    UNIT_AFTER = r"(?x) ^ \x20?
        (?: [%€$£] | (?: [mkµ]g | mcg | ml | [mck]m | [kKMGT]i?B | [kMG]?Hz | kWh | px | dpi | rpm | ms
                       | IU | EUR | USD | GBP | CHF | PLN | zł | [Ee]uros? | dollars | bytes | users
                       | people ) (?:[^\pL]|$) )";
}

/// Whether the text calls the number a phone number, as in "call me on …" or "kom. …".
pub fn says_phone(candidate: &Candidate) -> bool {
    PHONE_WORD_BEFORE.is_match(look_behind(candidate))
        || PHONE_WORD_AFTER.is_match(candidate.text_after)
}

/// Whether the text calls it another kind of number, as in "order …" or "error …".
pub fn says_other_number(candidate: &Candidate) -> bool {
    OTHER_WORD_BEFORE.is_match(look_behind(candidate))
}

pub fn has_unit(candidate: &Candidate) -> bool {
    UNIT_AFTER.is_match(candidate.text_after)
}

fn look_behind<'a>(candidate: &Candidate<'a>) -> &'a str {
    let text = candidate.text_before;
    &text[text.floor_char_boundary(text.len().saturating_sub(LOOK_BEHIND_BYTES))..]
}
