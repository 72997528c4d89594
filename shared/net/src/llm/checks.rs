//! The gate on a model's prose.

use questline_core::request::Language;

use questline_messages::language;

questline_messages::messages!(mod text = "checks");

/// Each run of digits, with its inner points and commas and any percent sign.
fn figures(text: &str) -> impl Iterator<Item = &str> {
    let runs =
        text.split(|letter: char| !(letter.is_numeric() || matches!(letter, '.' | ',' | '%')));
    runs.map(|run| run.trim_matches(['.', ','])).filter(|run| run.contains(char::is_numeric))
}

fn number_words(written: &str) -> Vec<String> {
    let is_number = |word: &String| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        text::NUMBER_WORDS.all().iter().any(|number| number == word || *number == singular)
    };
    let words = written.split(|letter: char| !letter.is_alphabetic());
    words.map(str::to_lowercase).filter(is_number).collect()
}

fn has_new_figure(prose: &str, given: &str) -> bool {
    let given_figures: Vec<_> = figures(given).collect();
    let given_words = number_words(given);
    figures(prose).any(|figure| !given_figures.contains(&figure))
        || number_words(prose).iter().any(|word| !given_words.contains(word))
}

/// Refuses prose with a figure, a quotation or a link that `given` lacks, or in another language. It never repeats the prose.
pub fn check_wording(prose: &str, given: &str, wanted: Language) -> Result<(), String> {
    let mut quotations = prose.split(['"', '“', '”', '«', '»']).skip(1).step_by(2);
    let problem = if has_new_figure(prose, given) {
        text::NEW_FIGURE
    } else if quotations.any(|quoted| !given.contains(quoted.trim_end_matches([',', '.']))) {
        text::NEW_QUOTE
    } else if prose.contains("://") || prose.contains("www.") || prose.contains(['[', '{']) {
        text::NEW_LINK
    } else if language::detect(prose) != wanted {
        text::OTHER_LANGUAGE
    } else {
        return Ok(());
    };
    Err(problem.get(wanted).to_owned())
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
