//! Each language's embedded data, unpacked on first use.

use std::io::Read;
use std::sync::{LazyLock, OnceLock};

use super::lexicon::Lexicon;
use super::quadgrams::Quadgrams;

pub(crate) struct Language {
    pub(crate) lexicon: Lexicon,
    /// Without spaces, then with them. Each is unpacked on first use.
    packed_quadgrams: [&'static [u8]; 2],
    quadgrams: [OnceLock<Quadgrams>; 2],
}

macro_rules! language {
    ($code:literal) => {
        LazyLock::new(|| Language {
            lexicon: Lexicon::new(&unpack(include_bytes!(concat!("../../data/", $code, ".words")))),
            packed_quadgrams: [
                include_bytes!(concat!("../../data/", $code, ".joined")),
                include_bytes!(concat!("../../data/", $code, ".spaced")),
            ],
            quadgrams: Default::default(),
        })
    };
}

pub(crate) static ENGLISH: LazyLock<Language> = language!("en");
static VIETNAMESE: LazyLock<Language> = language!("vi");

pub(crate) fn all() -> [&'static Language; 2] {
    [&ENGLISH, &VIETNAMESE]
}

impl Language {
    pub(crate) fn quadgrams(&self, is_spaced: bool) -> &Quadgrams {
        let layout = usize::from(is_spaced);
        let load = || Quadgrams::new(unpack(self.packed_quadgrams[layout]), is_spaced);
        self.quadgrams[layout].get_or_init(load)
    }
}

fn unpack(packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::ZlibDecoder::new(packed).read_to_end(&mut bytes).expect("embedded data unpacks");
    bytes
}
