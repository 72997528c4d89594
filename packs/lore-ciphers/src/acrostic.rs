//! A message in the first or last letters of an ordinary text's parts.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Acrostic {
    Lines,
    Sentences,
    Paragraphs,
    Words,
    LineEnds,
}

impl Acrostic {
    pub(crate) const ALL: [Self; 5] =
        [Self::Lines, Self::Sentences, Self::Paragraphs, Self::Words, Self::LineEnds];

    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Sentences => "sentences",
            Self::Paragraphs => "paragraphs",
            Self::Words => "words",
            Self::LineEnds => "line ends",
        }
    }

    /// `None` when the text has only one such part.
    pub(crate) fn read(self, text: &str) -> Option<String> {
        let text = text.replace('\r', "");
        let parts: Vec<&str> = match self {
            // A poem that is quoted in one line has slashes for its line breaks.
            Self::Lines | Self::LineEnds if !text.trim().contains('\n') => {
                text.split('/').collect()
            }
            Self::Lines | Self::LineEnds => text.lines().collect(),
            Self::Sentences => text.split(['.', '!', '?']).collect(),
            Self::Paragraphs => text.split("\n\n").collect(),
            Self::Words => text.split_whitespace().collect(),
        };
        let mut message = String::new();
        for part in parts {
            let mut letters = part.chars().filter(|c| c.is_alphabetic());
            let letter = if self == Self::LineEnds { letters.next_back() } else { letters.next() };
            message.extend(letter.into_iter().flat_map(char::to_uppercase));
        }
        (message.chars().count() > 1).then_some(message)
    }
}
