//! The gates U1 to U6, each as a check and its fix.

use questline_core::gate::Gate;
use questline_core::manifest::GateManifest;

use super::{sources, structure, traceability, wording};
use crate::draft::Draft;

pub(crate) struct Universal {
    id: &'static str,
    description: &'static str,
    check: fn(&Draft) -> Result<(), String>,
    fix: fn(&mut Draft),
}

pub(crate) static UNIVERSAL: [Universal; 6] = [
    Universal {
        id: "U1",
        description: "The text cites three or more sources, one of them peer-reviewed.",
        check: sources::enough_are_cited,
        fix: sources::quote_more_notes,
    },
    Universal {
        id: "U2",
        description: "The disclosure comes before any recommendation.",
        check: structure::disclosure_comes_first,
        fix: structure::put_disclosure_first,
    },
    Universal {
        id: "U3",
        description: "Every cited source is listed with its tier.",
        check: sources::tiers_are_stated,
        fix: |draft| draft.list_sources(),
    },
    Universal {
        id: "U4",
        description: "The report is in the language asked for.",
        check: wording::is_in_language,
        fix: wording::mark_untranslated,
    },
    Universal {
        id: "U5",
        description: "The sections follow the declared template.",
        check: structure::follows_outline,
        fix: structure::restore_outline,
    },
    Universal {
        id: "U6",
        description: "Each figure traces to a step's output, and each claim to a figure or a source.",
        check: traceability::everything_traces,
        fix: traceability::drop_untraced,
    },
];

/// For a pack's manifest.
pub fn universal_gates() -> impl Iterator<Item = GateManifest> {
    UNIVERSAL.iter().map(|gate| GateManifest { id: gate.id, description: gate.description })
}

impl Gate<Draft<'_>> for Universal {
    fn id(&self) -> &'static str {
        self.id
    }

    fn check(&self, draft: &Draft) -> Result<(), String> {
        (self.check)(draft)
    }

    fn fix(&self, draft: &mut Draft) {
        (self.fix)(draft)
    }
}
