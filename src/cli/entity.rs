//! `questline entity`.

use clap::Args;
use questline_core::request::Language;

use super::corpus_flags::CorpusFlags;
use super::exit::Exit;
use super::{job_flags, output};
use crate::Error;
use crate::assembly::Assembly;
use crate::corpus::error_of;

#[derive(Args)]
#[command(after_help = "Example:\n  questline entity Tobin --corpus examples/mystery/canon")]
pub(super) struct Entity {
    /// Any of its names
    name: String,
    #[command(flatten)]
    corpus: CorpusFlags,
    /// The language of the headings, such as en or vi
    #[arg(long, value_parser = job_flags::language)]
    language: Option<Language>,
    /// Print the page as JSON instead of Markdown
    #[arg(long)]
    json: bool,
}

impl Entity {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        let page = self.corpus.open(false, assembly).await?.entity(&self.name).map_err(error_of)?;
        let language = self.language.or(assembly.settings.language).unwrap_or(Language::En);
        let shown = if self.json { output::pretty(&page)? } else { page.markdown(language).into() };
        output::print(&shown).map(|_| Exit::Ok)
    }
}
