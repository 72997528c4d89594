//! True and false, as people write them.

use crate::log::columns::keys::is_one_of;

pub(crate) fn flag(text: &str) -> Result<bool, &'static str> {
    match text {
        "0" | "0.0" | "0,0" | "0.00" | "0,00" => Ok(false),
        "1" | "1.0" | "1,0" | "1.00" | "1,00" => Ok(true),
        _ if is_one_of(text, &["true", "t", "yes", "y", "wahr", "vrai"]) => Ok(true),
        _ if is_one_of(text, &["false", "f", "no", "n", "falsch", "faux"]) => Ok(false),
        _ => Err("is not true or false"),
    }
}
