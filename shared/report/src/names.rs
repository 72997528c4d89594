//! The compiler checks a field's Rust name. In tests, this checks that serde writes it under the same name.

use std::any::type_name;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use questline_messages::check;
use schemars::JsonSchema;

static CHECKED: Mutex<BTreeSet<(&str, &str)>> = Mutex::new(BTreeSet::new());

pub(crate) fn assert_written<T: JsonSchema>(name: &'static str) {
    let mut checked = CHECKED.lock().unwrap_or_else(PoisonError::into_inner);
    let field = (type_name::<T>(), name);
    if !checked.contains(&field) {
        let is_written = !check::children(&check::schema::<T>(), name).is_empty();
        assert!(is_written, "the JSON of {} has no field `{name}`", type_name::<T>());
        checked.insert(field);
    }
}
