//! The gate on a model's prose.

use questline_core::request::Language;

use questline_messages::language;

/// Figures in words. "One" is left out: it is mostly a pronoun.
const NUMBER_WORDS: &str = "zero two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty sixty \
    seventy eighty ninety hundred thousand million dozen half halve twice double triple quarter percent nửa gấp trăm nghìn triệu mươi";

/// Each run of digits, with its inner points and commas and any percent sign.
fn figures(text: &str) -> impl Iterator<Item = &str> {
    let runs =
        text.split(|letter: char| !(letter.is_numeric() || matches!(letter, '.' | ',' | '%')));
    runs.map(|run| run.trim_matches(['.', ','])).filter(|run| run.contains(char::is_numeric))
}

fn number_words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase);
    words
        .filter(|word| {
            NUMBER_WORDS
                .split_whitespace()
                .any(|number| [number, &format!("{number}s")].contains(&word.as_str()))
        })
        .collect()
}

/// Refuses prose with a figure, a quotation or a link that `given` lacks, or in another language. It never repeats the prose.
pub fn check_wording(prose: &str, given: &str, wanted: Language) -> Result<(), String> {
    let (known, known_words): (Vec<_>, _) = (figures(given).collect(), number_words(given));
    let mut quotations = prose.split(['"', '“', '”', '«', '»']).skip(1).step_by(2);
    let problem = if figures(prose).any(|figure| !known.contains(&figure))
        || number_words(prose).iter().any(|word| !known_words.contains(word))
    {
        "it holds a figure that no step computed"
    } else if quotations.any(|quoted| !given.contains(quoted.trim_end_matches([',', '.']))) {
        "it holds a quote that no source holds"
    } else if prose.contains("://") || prose.contains("www.") || prose.contains(['[', '{']) {
        "it holds a link or a citation of its own"
    } else if language::detect(prose) != wanted {
        "it is in another language"
    } else {
        return Ok(());
    };
    Err(problem.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_given_figures_and_quotes_pass() {
        let check = |prose| {
            check_wording(
                prose,
                "Of 4,000 matches, 27.1% were lopsided. Pair closer.",
                Language::En,
            )
        };
        assert_eq!(check("With 27.1% of 4,000 lopsided, \"Pair closer.\" is the advice."), Ok(()));
        for invented in [
            "27% are lopsided",
            "Waits are 27.1 s",
            "It halves waits",
            "Ninety do",
            "See “the study”",
            "As in [4,000]",
            "Hãy ghép trận gần hơn",
        ] {
            assert!(check(invented).is_err(), "{invented}");
        }
    }
}
