//! The words that proposals look for, in the languages of the suites seen so far. They match a phrase's key.

use std::sync::LazyLock;

use regex::Regex;

macro_rules! patterns {
    ($($name:ident = $source:expr;)*) => {
        $(pub static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($source).expect("a valid pattern"));)*
    };
}

patterns! {
    SIGN_IN = r"\b(?:(?:log(?:ged|s)?|sign(?:ed|s)?) ?(?:in|on|into)|authenticated|authori[sz]ed|angemeldet|eingeloggt|logad[oa]|autenticad[oa]|connecté|авторизован\w*|залогинен\w*|вош[её]л|войти)\b|登录";
    SIGN_OUT = r"\b(?:(?:log(?:ged|s)?|sign(?:ed|s)?) ?(?:out|off)|abgemeldet|ausgeloggt|deslogad[oa]|unauthenticated|unauthori[sz]ed|неавторизован\w*|выйти)\b|注销|退出登录|未登录";
    SIGN_IN_AS_NOUN = r"\b(?:log|sign) ?(?:in|on) (?:page|screen|form|button|link|window|password|attempt|method|is |enabled|disabled)";
    NOT = r"\b(?:not|no|never|\w+n t|nicht|kein\w*|não|nao|не|нет|pas)\b|未|不";
    ROLE = r"\b(?:as|als|como|как|with role|with) (?:(?:an?|the|ein\w*|um|un) )?(\w+(?: \w+){0,2})$";
    RIGHTS = r"\b(?:rights?|permissions?|privileges?|role|rechte|permissão|прав\w*)\b|权限";
    SCREEN = r"\b(?:am|is|are|be|go|navigate|navigates) (?:on|in|at|to) (?:the )?(.+?) (?:page|screen|tab|view)\b|^(?:i )?(?:open|access|load) (?:the )?(?:(.+?) (?:page|screen)|(.+? (?:editor|dialog|form)))$|^(?:the )?(.+?) (?:page|screen) is (?:open|opened|displayed|shown)$|(?:находится на|открыта) страниц\w (.+)|\b(?:na|en la) (?:tela|página|pantalla) (?:de )?(.+)|auf der (?:seite (.+)|(\w+seite))";
    SHOWS = r"(?:the|a new) (.+? (?:editor|dialog|form)|.*page|.*screen) (?:should be|is) (?:loaded|opened)";
    MOVES_ON = r"\b(?:navigat\w*|redirect\w*|(?:taken|brought|directed|returned|go|goes|go back) to|перенаправл\w*|переход\w*|weitergeleitet|redirecionad\w)\b";
    SWITCH = r"^(?:the )?(.+?) (?:is |are |ist |está )?(?:(enabled|turned on|switched on|on|activated|aktiviert|ativad[oa]|включ[её]н\w?)|(disabled|turned off|switched off|off|deactivated|deaktiviert|desativad[oa]|выключен\w?|отключ[её]н\w?))$";
    SET_TO = r"^(?:(?:the|d(?:er|ie|as)|[oa]|el|la) )?(.+?) (?:(?:(?:is|are|has been|must be|should be) )?(?:set|switched|configured) to|(?:está )?(?:configurad|definid)[oa] (?:como|para|en)|установлен\w? (?:в|на)|ist auf|=) (.+?)(?: eingestellt| gestellt| gesetzt)?$";
    EQUIPMENT = r"^(?:(?:an?|the) )?((?:\w+ ){0,2}(?:printer|scanner|reader|headset|headphones|microphone|webcam|monitor|cable|charger|dongle|keyboard|mouse|drive)) (?:is |are )?(?:connected|plugged in|attached|paired|available)$";
    EMPTY = r"^(?:the |der |o )?(.+?) (?:is|ist|está)? ?(?:empty|leer|vazi[oa]|пуст\w?)$";
    EXISTS = r"^(?:(?:there is|there are|i have|have) )?(?:an? )?existing (.+)$|^(?:there is|there are|i have|have) (?:an? )?(.+)$|^(?:(?:an?|the|eine?|d(?:er|ie|as)|uma?|una?) )?(.+?) (?:(?:is|are|was|ha(?:s|ve) been|ist|sind|wurden?|foi|está) )?(?:exists?(?: in .*)?|available|present|created|added|vorhanden|existiert|angelegt|erstellt|hinzugefügt|durchgeführt|cadastrad\w+|criad\w+|существует|создан\w?|добавлен\w?)$";
    ALREADY = r"\b(?:already|previously|bereits|schon|já|ya|уже) ";
    COUNT = r"\b(?:(at least|a least|minimum|mindestens|pelo menos|al menos|не менее|как минимум|хотя бы) |(exactly|just|only|genau|exatamente|ровно|только) )?(\w+)( or more| oder mehr| ou mais| o más| или более)? (\pL.*)$";
    NOT_A_COUNT = r"\b(?:version|версия|versão|versión|android|ios|macos|windows|ubuntu|chrome|firefox|safari|port|step|level) \d[\d.]*|\b(?:two|2) (?:factor|step)\b|\b\d+ or (?:later|newer|higher)";
    LABELLED = r"^(\pL+(?: \pL+)?)(?:: |：)(\pL[\w.-]*(?: [\w.]+)?)$";
    NOUN_END = r" (?:is|are|has|have|in|on|for|with|to|that|which|must|should|exists?|available|connected|created|defined|ist|sind|im|vorhanden|в|на|no|na|em)\b.*$";
    ASIDE = r"\([^)]*\)";
    CREATES = r"\b(?:creat|add|regist|upload|erstell|anleg|hinzufüg|cria|cadastr|adicion|crear|созда|добав)\w*|创建|添加|新建";
    DELETES = r"\b(?:delet|remov|eras|lösch|entfern|exclu|elimin|borra|удал)\w*|删除";
    CHANGES = r"\b(?:chang|switch|set|toggl|enabl|disabl|änder|wechsel|alter|cambi|измен|переключ)\w*|修改|切换";
    BACKS_OUT = r"\b(?:cancel\w*|invalid|cannot|fail\w*|отмен\w*|abbrechen)\b";
}

pub fn signs_in(key: &str) -> bool {
    SIGN_IN.is_match(key) && !SIGN_IN_AS_NOUN.is_match(key)
}

pub fn number(word: &str) -> Option<u32> {
    const WORDS: [&str; 6] = [
        "no zero kein keine nenhum nenhuma ningún нет",
        "one single um uma один одна одного",
        "two zwei dois duas dos два две двух several multiple many mehrere несколько",
        "three drei três tres три трех",
        "four vier quatro cuatro четыре",
        "five fünf cinco пять",
    ];
    const LARGEST: u32 = 1_000;
    if let Ok(count @ 0..=LARGEST) = word.parse() {
        return Some(count);
    }
    let count = WORDS.iter().position(|words| words.split(' ').any(|known| known == word))?;
    Some(count as u32)
}

/// The words of a key, each with the space after it. A script with no spaces has a word a character.
pub fn split(key: &str) -> Vec<&str> {
    const FIRST_UNSPACED_LETTER: char = '\u{e00}';
    let is_unspaced = !key.contains(' ') && key.chars().any(|letter| letter >= FIRST_UNSPACED_LETTER);
    if is_unspaced { key.split_inclusive(|_| true).collect() } else { key.split_inclusive(' ').collect() }
}

fn is_address(word: &str) -> bool {
    let bare = word.trim_matches(|character: char| !character.is_alphanumeric()).to_lowercase();
    word.contains("://") || bare.starts_with("www.") || bare == "url"
}

pub fn has_address(text: &str) -> bool {
    text.split_whitespace().any(is_address)
}

/// The text without its web addresses.
pub fn without_addresses(text: &str) -> String {
    text.split_whitespace().filter(|word| !is_address(word)).collect::<Vec<_>>().join(" ")
}

/// Whether two keys look like spellings of one word. Numbered names differ on purpose.
pub fn are_nearly_one(one: &str, other: &str) -> bool {
    const COMPARED_LENGTHS: std::ops::Range<usize> = 5..60;
    const LETTERS_FOR_TWO_SLIPS: usize = 10;
    let [one, other] = [one, other].map(|key| singular(key).replace(' ', ""));
    let digits = |word: &str| word.chars().filter(char::is_ascii_digit).collect::<String>();
    let letters = one.chars().count().max(other.chars().count());
    let most_slips = if letters >= LETTERS_FOR_TWO_SLIPS { 2 } else { 1 };
    if !COMPARED_LENGTHS.contains(&letters) || digits(&one) != digits(&other) {
        return one == other;
    }
    strsim::osa_distance(&one, &other) <= most_slips
}

/// Without an English plural.
pub fn singular(noun: &str) -> String {
    if let Some(stem) = noun.strip_suffix("ies") {
        return format!("{stem}y");
    }
    if let Some(stem) = noun.strip_suffix("sses") {
        return format!("{stem}ss");
    }
    match noun.strip_suffix('s') {
        Some(stem) if stem.len() > 2 && !stem.ends_with(['s', 'u', 'i']) => stem.to_owned(),
        _ => noun.to_owned(),
    }
}

pub fn capital(name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}
