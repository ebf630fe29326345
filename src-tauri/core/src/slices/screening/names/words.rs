//! A name as the words that tell people apart, spelled so that the usual romanisations of a word come out alike.

#[rustfmt::skip]
const TITLES: &[&str] = &[
    "mr", "mrs", "ms", "miss", "dr", "doctor", "prof", "professor", "sir", "lord", "lady", "dame", "herr", "frau", "mme",
    "president", "minister", "general", "gen", "colonel", "col", "sheikh", "shaikh", "shaykh", "mullah", "maulavi",
    "haji", "hajji", "the", "and", "of",
];

/// The words of legal forms, short and written out.
#[rustfmt::skip]
const LEGAL_FORMS: &[&str] = &[
    "ltd", "limited", "llc", "llp", "lp", "plc", "inc", "incorporated", "corp", "corporation", "co", "company", "pte",
    "pty", "pvt", "private", "public", "open", "closed", "joint", "stock", "liability", "partnership", "sdn", "bhd",
    "gmbh", "mbh", "ag", "kg", "se", "aktiengesellschaft", "gesellschaft", "beschrankter", "haftung",
    "sa", "sarl", "sas", "spa", "srl", "sl", "societe", "anonyme", "sociedad", "anonima", "societa", "azioni",
    "bv", "nv", "besloten", "naamloze", "vennootschap", "ab", "aktiebolag", "as", "oy", "sp", "zoo",
    "jsc", "ojsc", "cjsc", "pjsc", "ooo", "ao", "oao", "zao", "pao", "obshchestvo", "ogranichennoi",
    "otvetstvennostiu", "aktsionernoe", "publichnoe", "otkrytoe", "zakrytoe",
];

#[rustfmt::skip]
const PARTICLES: &[&str] = &[
    "al", "el", "ul", "ad", "ben", "bin", "ibn", "de", "del", "della", "di", "da", "dos", "du", "la", "le", "van", "von",
    "der", "den", "jr", "sr",
];

const ANDS: &[&str] = &["and", "und", "et", "en", "och", "og"];

/// Letters that languages write for one sound, longest first. Wassiljew and Vasilyev both become `vasiliev`.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("tsch", "k"), ("dzh", "i"), ("sch", "s"), ("tch", "k"), ("ch", "k"), ("ph", "f"), ("kh", "h"), ("gh", "g"),
    ("th", "t"), ("dh", "d"), ("sh", "s"), ("zh", "i"), ("dj", "i"), ("ou", "u"), ("oo", "u"), ("ee", "i"), ("ae", "a"),
    ("oe", "o"), ("ue", "u"), ("q", "k"), ("c", "k"), ("x", "ks"), ("w", "v"), ("z", "s"), ("y", "i"), ("j", "i"),
];

/// Digits that are typed for the letters they look like.
const LOOK_ALIKES: &[(&str, &str)] = &[("0", "o"), ("1", "i"), ("3", "e"), ("4", "a"), ("5", "s")];

/// A set of words is a bit for each.
const WORDS_MAX: usize = 24;

#[derive(Debug, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    /// As it was written, since P stands for Philip although that is spelled `filip`.
    pub first_letter: u8,
    pub is_initials: bool,
}

/// One word, or several written as one: Abdul Rahman is also Abdulrahman.
#[derive(Debug)]
pub struct Span {
    pub text: String,
    /// A bit for each of its words.
    pub words: u32,
}

impl Span {
    pub fn is_one_word(&self) -> bool {
        self.words.is_power_of_two()
    }
}

#[derive(Debug)]
pub struct Name {
    pub(super) words: Vec<Word>,
    pub(super) spans: Vec<Span>,
    pub(super) has_legal_form: bool,
    /// It may be of several people, as in "Ada and Ben Example".
    pub(super) is_joint: bool,
    /// Its script, such as Arabic or Chinese, gives no reliable vowels.
    pub(super) lacks_vowels: bool,
}

impl Name {
    pub fn new(written: &str) -> Self {
        let mut latin = deunicode::deunicode_with_tofu(written, "");
        latin.make_ascii_lowercase();
        latin.retain(|c| !"'`@".contains(c));
        let mut tokens = tokens(&latin);
        let is_joint =
            latin.contains(['&', '+', '/']) || tokens.iter().any(|(text, _)| ANDS.contains(&&**text));
        // In "S.A. Smith" these are initials, and in "Ada Lord" the title is a surname.
        let is_form =
            |at: usize, (text, dotted): &Token| !(*dotted && at == 0) && LEGAL_FORMS.contains(&&**text);
        let has_legal_form = drop_where(&mut tokens, 1, is_form);
        let last = tokens.len().saturating_sub(1);
        drop_where(&mut tokens, 1, |at, (text, dotted)| at < last && !dotted && TITLES.contains(&&**text));
        drop_where(&mut tokens, 2, |_, (text, dotted)| !dotted && PARTICLES.contains(&&**text));
        let words: Vec<Word> = tokens.iter().take(WORDS_MAX).map(word).collect();
        // Hebrew begins at 0590. Georgian, and the Latin and Greek letters with accents, lie beyond it.
        let lacks_vowels = written.chars().any(|c| {
            c.is_alphabetic()
                && !matches!(c as u32, ..0x590 | 0x10a0..0x1100 | 0x1e00..0x2000 | 0xff00..0xff60)
        });
        Self { spans: spans(&words), words, has_legal_form, is_joint, lacks_vowels }
    }

    /// A name without a letter or digit cannot be screened.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn is_one_word_and_initials(&self) -> bool {
        self.words.iter().filter(|word| !word.is_initials).count() <= 1
    }

    /// Without the letters that Arabic script leaves out or writes alike.
    pub(super) fn consonants(&self) -> String {
        let mut consonants = String::new();
        for letter in self.words.iter().flat_map(|word| word.text.chars()).filter(|c| !"aeiouv".contains(*c))
        {
            let voiced = [('p', 'b'), ('g', 'k'), ('d', 't')].into_iter().find(|pair| pair.0 == letter);
            push_once(&mut consonants, voiced.map_or(letter, |pair| pair.1));
        }
        consonants
    }
}

/// A word in Latin letters, and whether it was written as letters with dots between them.
type Token = (String, bool);

fn tokens(latin: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for part in latin.split(|c: char| !c.is_ascii_alphanumeric() && c != '.') {
        let mut follows_a_letter = false;
        for piece in part.split('.').filter(|piece| !piece.is_empty()) {
            match tokens.last_mut().filter(|_| follows_a_letter && piece.len() == 1) {
                Some(last) => *last = (format!("{}{piece}", last.0), true),
                None => tokens.push((piece.into(), false)),
            }
            follows_a_letter = piece.len() == 1;
        }
    }
    tokens
}

/// Drops nothing unless `least` words are left. Says whether it dropped any.
fn drop_where(tokens: &mut Vec<Token>, least: usize, is_dropped: impl Fn(usize, &Token) -> bool) -> bool {
    let dropped = tokens.iter().enumerate().filter(|(at, token)| is_dropped(*at, token)).count();
    let drops = dropped > 0 && tokens.len() - dropped >= least;
    if drops {
        let mut places = 0..;
        tokens.retain(|token| places.next().is_some_and(|at| !is_dropped(at, token)));
    }
    drops
}

fn word((written, dotted): &Token) -> Word {
    let look_alikes =
        if written.bytes().filter(u8::is_ascii_alphabetic).count() >= 3 { LOOK_ALIKES } else { &[] };
    let (mut text, mut rest) = (String::with_capacity(written.len()), written.as_str());
    while let Some(first) = rest.bytes().next() {
        let mut spellings = SPELLINGS.iter().chain(look_alikes).copied();
        let known = spellings.find(|(from, _)| from.as_bytes()[0] == first && rest.starts_with(from));
        let (from, to) = known.unwrap_or((&rest[..1], &rest[..1]));
        to.chars().for_each(|letter| push_once(&mut text, letter));
        rest = &rest[from.len()..];
    }
    let is_short =
        written.len() == 1 || (written.len() == 2 && !written.contains(['a', 'e', 'i', 'o', 'u', 'y']));
    Word { text, first_letter: written.as_bytes()[0], is_initials: *dotted || is_short }
}

/// A doubled letter counts once.
fn push_once(text: &mut String, letter: char) {
    if letter.is_ascii_digit() || !text.ends_with(letter) {
        text.push(letter);
    }
}

/// Each word, each two neighbours, the first with the last, and the whole name. Of two words either may come first.
fn spans(words: &[Word]) -> Vec<Span> {
    let joined = |places: &mut dyn Iterator<Item = usize>| {
        let empty = Span { text: String::new(), words: 0 };
        places.fold(empty, |span, at| Span { text: span.text + &words[at].text, words: span.words | 1 << at })
    };
    let mut spans: Vec<Span> = (0..words.len()).map(|at| joined(&mut (at..=at))).collect();
    spans.extend((1..words.len()).map(|at| joined(&mut (at - 1..=at))));
    match words.len() {
        2 => spans.push(joined(&mut (0..2).rev())),
        count @ 3.. => spans.extend([joined(&mut (0..count)), joined(&mut [0, count - 1].into_iter())]),
        _ => {}
    }
    spans
}
