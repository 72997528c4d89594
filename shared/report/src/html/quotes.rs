//! Quotes in their context, and whole passages with the deciding words marked.

use std::ops::Range;

use super::Page;
use crate::document::Block;
use crate::highlight::{context, locate};
use crate::quote::{Passage, Quote};

impl Page<'_> {
    pub(super) fn quote(&mut self, quote: &Quote) {
        let language = self.document.language;
        let words = quote.text.text(language);
        let passage = self.document.blocks().find_map(|block| match block {
            Block::Passage(own) if own.number == quote.passage => Some(own.text.text(language)),
            _ => None,
        });
        let passage = passage.filter(|_| !self.is_on_timeline).unwrap_or_default();
        self.html +=
            if self.is_on_timeline { "<blockquote class=\"event\">" } else { "<blockquote>" };
        // A quote that is its whole passage has nothing to stand out from.
        match locate(&words, &passage).filter(|place| place.len() < passage.trim().len()) {
            Some(place) => {
                let shown = context(&passage, &place);
                let gap = |is_cut: bool| if is_cut { " … " } else { "" };
                self.wrap(
                    "<p class=\"context\" dir=\"auto\">",
                    gap(shown.start > 0).trim_start(),
                    "",
                );
                self.wrap("", &passage[shown.start..place.start], "<mark>");
                self.wrap("", &words, "</mark>");
                self.wrap("", &passage[place.end..shown.end], "");
                self.wrap("", gap(shown.end < passage.trim_end().len()).trim_end(), "</p>");
            }
            None => self.wrap("<p dir=\"auto\">", &words, "</p>"),
        }
        self.line("<footer>", &quote.linked_credit(), "</footer></blockquote>");
    }

    pub(super) fn passage(&mut self, passage: &Passage) {
        let number = passage.number;
        let start =
            format!("<article class=\"passage\" id=\"passage-{number}\"><header>[P{number}] ");
        self.line(&start, &passage.credit, "</header><p dir=\"auto\">");
        let text = passage.text.text(self.document.language);
        let mut written = 0;
        for place in self.highlights(passage, &text) {
            if place.end > written {
                let start = place.start.max(written);
                self.wrap("", &text[written..start], "<mark>");
                self.wrap("", &text[start..place.end], "</mark>");
                written = place.end;
            }
        }
        self.wrap("", &text[written..], "</p></article>");
    }

    /// The passage's own quote, and whatever the first section quotes from it, in order.
    fn highlights(&self, passage: &Passage, text: &str) -> Vec<Range<usize>> {
        let mut quotes = vec![passage.quote.clone()];
        for block in self.document.sections.iter().take(1).flat_map(|first| &first.blocks) {
            if let Block::Quote(quote) = block
                && quote.passage == passage.number
            {
                quotes.push(quote.text.text(self.document.language));
            }
        }
        let mut places: Vec<_> = quotes.iter().filter_map(|quote| locate(quote, text)).collect();
        places.sort_by_key(|place| place.start);
        places
    }
}
