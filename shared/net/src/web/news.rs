//! A title's news, for an evidence step.

use chrono::Datelike;
use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::plan::Intent;
use questline_core::tool::Tool;

use super::fetch::{Address, Page, WebFetch};
use super::search::{Query, Results, WebSearch};
use super::{Web, one_line};
use questline_knowledge::{Kind, Knowledge, Provenance, Source};
use questline_messages::language;

questline_messages::messages!(mod text = "news");

const FROM_EACH_PLACE: usize = 3;
const EXCERPT_CHARS: usize = 600;

/// The newest crawled news that names the run's title and, with the network on, a search for the title and `subject`.
pub fn recent_news(
    web: &Web,
    knowledge: &Knowledge,
    context: &mut StepContext,
    subject: &str,
) -> Vec<Source> {
    let spec = &context.run().spec;
    let title = spec.request.title.as_deref().or(spec
        .request
        .inputs
        .get("game")
        .and_then(|game| game.as_str()));
    let title = one_line(title.unwrap_or_default(), 200);
    let mut news = crawled(knowledge, &spec.decision.pack, &title);
    if web.settings.enabled && spec.decision.intent != Intent::Degraded {
        match searched(context, format!("{title} {subject}").trim()) {
            Ok(found) => news.extend(found.into_iter().filter(|found| {
                knowledge.entries().all(|known| known.doi_or_url != found.doi_or_url)
            })),
            Err(why) => {
                let limitation = text::NotSearched { why: &why }.text(context.language());
                context.limit(Level::KnowledgeOnly, limitation);
            }
        }
    }
    news
}

fn crawled(knowledge: &Knowledge, pack: &str, title: &str) -> Vec<Source> {
    let name = language::words(title).join(" ");
    let names_it = |source: &&Source| {
        let mut texts = [&source.title].into_iter().chain(&source.venue).chain(&source.topics);
        !name.is_empty() && texts.any(|text| language::mentions(&language::words(text), &name))
    };
    let news =
        knowledge.entries().filter(|source| source.kind == Kind::News && source.pack == pack);
    let mut news: Vec<_> = news.filter(names_it).collect();
    news.sort_by_key(|source| std::cmp::Reverse((source.year, &source.published)));
    news.into_iter().take(FROM_EACH_PLACE).cloned().collect()
}

fn searched(context: &mut StepContext, query: &str) -> Result<Vec<Source>, String> {
    let query = Query { query: query.to_owned(), limit: Some(FROM_EACH_PLACE) };
    let Results { results, origin, fallback, .. } =
        context.call_tool(WebSearch::NAME, &query).map_err(|error| error.to_string())?;
    fallback.map_or(Ok(()), Err)?;
    let now = chrono::Utc::now();
    let sources = (1..).zip(results).map(|(number, found)| {
        // The engine's snippet stands when the page cannot be read.
        let page = context.call_tool::<Page>(
            WebFetch::NAME,
            &Address { url: found.url.clone(), max_chars: Some(2 * EXCERPT_CHARS) },
        );
        Source {
            id: format!("web-{number}"),
            kind: Kind::News,
            year: found
                .published
                .as_ref()
                .and_then(|date| date.get(..4)?.parse().ok())
                .unwrap_or(now.year() as u16),
            finding: Some(one_line(&page.map_or(found.snippet, |page| page.text), EXCERPT_CHARS)),
            published: found.published,
            found: Some(Provenance::now(&origin)),
            ..Source::new(&context.run().spec.decision.pack, &found.title, &found.url)
        }
    });
    Ok(sources.collect())
}
