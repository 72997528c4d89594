//! Templates and parser functions that show a number.

use crate::corpus::branches::{CLOSE, OPEN, OR};
use crate::corpus::markup::listed;

/// `{{formatnum:12000}}` and its like show what follows their colon.
const FUNCTIONS: &str = "formatnum lc uc lcfirst ucfirst #formatnum #dateformat #formatdate";
const RANGE_WORDS: &str = "to - – and or by x × +/- ±";

/// What a call shows, if it is one of these. `after_colon` is the first argument of a function.
pub(super) fn shown(
    name: &str,
    after_colon: Option<&str>,
    positional: &[&str],
    unit: Option<&str>,
) -> Option<String> {
    if let Some(value) = after_colon.map(str::trim) {
        return match name {
            _ if listed(FUNCTIONS, name) => Some(value.to_owned()),
            // A sum is shown as it is written, since its result is not in the text.
            "#expr" => Some(value.split(" round ").next().unwrap_or(value).to_owned()),
            "#if" | "#ifexist" => {
                Some(format!("{OPEN}{}{CLOSE}", positional.join(&OR.to_string())))
                    .filter(|_| !positional.is_empty())
            }
            "plural" | "#plural" => {
                let form = if value == "1" { positional.first() } else { positional.last() };
                form.map(|form| (*form).to_owned())
            }
            _ => None,
        };
    }
    let first = positional.first()?;
    Some(match name {
        "convert" | "cvt" => measure(positional),
        "formatnum" | "nts" | "number" | "num" | "ordinal" | "abbr" | "tt" | "tooltip"
        | "h:title" => (*first).to_owned(),
        "val" => unit.map_or((*first).to_owned(), |unit| format!("{first} {unit}")),
        "circa" | "c." | "ca" => format!("c. {first}"),
        _ if name.contains("date") && positional.iter().all(|part| is_number(part)) => {
            positional[..positional.len().min(3)].join("-")
        }
        _ => return None,
    })
}

fn is_number(word: &str) -> bool {
    word.replace(',', "").parse::<f64>().is_ok()
}

/// The amount and unit as given, without the unit to convert to: `5 to 10 km`, or `6 ft 2 in`.
fn measure(arguments: &[&str]) -> String {
    let mut words = Vec::new();
    for pair in arguments.chunks(2) {
        let [amount, after] = pair else { break };
        if !words.is_empty() && !is_number(amount) {
            break;
        }
        words.extend([*amount, *after]);
    }
    if words.last().is_some_and(|last| listed(RANGE_WORDS, last)) || words.is_empty() {
        return arguments.join(" ");
    }
    words.join(" ")
}
