//! The portfolio and each title as offline pages.

use std::path::{Path, PathBuf};

use minijinja::{Environment, Value, context};
use questline_api::{Alert, MarkView, TitleCard, TitleView};
use questline_core::id::ContentHash;
use questline_core::request::Language;
use questline_core::watch::{Interval, Metric};
use questline_messages::language::words;
use questline_messages::{Format, messages};
use questline_report::{PAGE_STYLE, chart};

use super::client::TitleClient;
use crate::{Error, text_file};

messages!(mod text = "titles");

const INDEX: &str = "index.html";
const MOST_FLAGS_SHOWN: usize = 200;

/// A plain name for a title's folder, which no other title has.
fn folder_name(title: &str) -> String {
    let plain: String = words(title).join("-").chars().filter(char::is_ascii).take(60).collect();
    format!("{plain}-{}", &ContentHash::of(title.as_bytes()).as_str()[..6])
}

fn write(folder: &Path, name: &str, content: &[u8]) -> Result<PathBuf, Error> {
    std::fs::create_dir_all(folder).map_err(|error| Error::writing(folder, error))?;
    let path = folder.join(name);
    text_file::replace(&path, content).map(|()| path)
}

fn render(template: &str, page: Value, language: Language) -> Result<String, Error> {
    let mut templates = Environment::new();
    for (name, source) in [
        ("page.html", include_str!("page.html")),
        ("portfolio.html", include_str!("portfolio.html")),
        ("title.html", include_str!("title.html")),
    ] {
        templates.add_template(name, source).map_err(Error::failed)?;
    }
    let style = Value::from_safe_string([PAGE_STYLE, chart::STYLE].concat());
    let page = context! { language => language.code(), style, ..page };
    templates
        .get_template(template)
        .and_then(|template| template.render(page))
        .map_err(Error::failed)
}

/// How one metric's values are written.
struct Numbers<'a> {
    metric: Option<&'a Metric>,
    language: Language,
}

impl Numbers<'_> {
    fn format(&self) -> Format {
        self.metric.and_then(|metric| Format::parse(&metric.format)).unwrap_or(Format::Plain)
    }

    fn label(&self) -> String {
        let label = self.metric.and_then(|metric| metric.labels.get(&self.language).cloned());
        label.or_else(|| Some(self.metric?.name.replace('_', " "))).unwrap_or_default()
    }

    fn value(&self, value: f64) -> String {
        self.format().number(value, self.language)
    }

    fn change(&self, change: f64) -> String {
        let format =
            if self.format() == Format::Percent { Format::Points } else { Format::Signed(0) };
        format.number(change, self.language)
    }

    fn interval(&self, interval: Interval, write: fn(&Self, f64) -> String) -> String {
        let [value, low, high] =
            &[interval.estimate, interval.low, interval.high].map(|end| write(self, end));
        text::Interval { value, low, high }.text(self.language)
    }
}

/// Writes `index.html`, and a folder for each title. With `only`, just those titles are in it.
pub(crate) async fn write_portfolio(
    client: &TitleClient,
    out: &Path,
    language: Option<Language>,
    only: Option<&[String]>,
) -> Result<PathBuf, Error> {
    let language = language.or(client.language).unwrap_or_default();
    let mut cards = client.list(true, Some(language)).await?.titles;
    cards.retain(|card| only.is_none_or(|names| names.contains(&card.name)));
    for card in &cards {
        write_title(client, &card.name, &out.join(folder_name(&card.name)), Some(language)).await?;
    }
    let with_alerts = cards.iter().filter(|card| !card.alerts.is_empty()).count();
    let page = context! {
        heading => text::PORTFOLIO.get(language),
        summary => text::Summary { titles: &cards.len(), alerts: &with_alerts }.text(language),
        remark => text::CHANGE_REMARK.get(language),
        columns => [text::TITLE, text::STATE, text::LAST_DAYS, text::LATELY].map(|column| column.get(language)),
        alert_word => text::ALERT.get(language),
        titles => cards.iter().map(|card| card_row(card, language)).collect::<Vec<_>>(),
    };
    write(out, INDEX, render("portfolio.html", page, language)?.as_bytes())
}

fn card_row(card: &TitleCard, language: Language) -> Value {
    let numbers = Numbers { metric: card.metric.as_ref(), language };
    context! {
        name => card.name,
        link => format!("{}/{INDEX}", folder_name(&card.name)),
        verdict => card.verdict_label.as_deref().or(card.verdict.as_deref()).unwrap_or(text::NOT_RUN.get(language)),
        alerts => card.alerts.iter().map(|alert| &alert.text).collect::<Vec<_>>(),
        new_flags => (card.new_flags > 0).then(|| text::NewFlags { count: &card.new_flags }.text(language)),
        sparkline => card.sparkline.clone().map(Value::from_safe_string),
        label => numbers.label(),
        value => card.value.map(|value| numbers.value(value)),
        change => card.change.map(|change| numbers.change(change)),
    }
}

/// Writes a title's `index.html`, its `history.csv` and its kept reports.
pub(crate) async fn write_title(
    client: &TitleClient,
    name: &str,
    out: &Path,
    language: Option<Language>,
) -> Result<PathBuf, Error> {
    let title = client.show(name, true, language).await?;
    let language = language.unwrap_or(title.definition.language);
    write(out, "history.csv", &client.history_csv(name).await?)?;
    for run in &title.reports {
        write(out, &format!("report-{run}.html"), &client.report(name, run, "report.html").await?)?;
    }
    write(out, INDEX, render("title.html", title_page(&title, language), language)?.as_bytes())
}

fn title_page(title: &TitleView, language: Language) -> Value {
    let link = |run: &Option<_>| {
        run.as_ref()
            .filter(|run| title.reports.contains(run))
            .map(|run| format!("report-{run}.html"))
    };
    let alert = |alert: &Alert| context! { text => alert.text, link => link(&alert.run_id), until => alert.until };
    let flags = title.flags.iter().take(MOST_FLAGS_SHOWN).map(|known| {
        let state = match known.decision {
            questline_api::Decision::Confirmed => text::CONFIRMED,
            questline_api::Decision::Cleared => text::CLEARED,
            questline_api::Decision::Open if known.new => text::NEW,
            questline_api::Decision::Open => text::UNDECIDED,
        };
        let chance = known.flag.probability.map(|chance| Format::Percent.number(chance, language));
        [
            known.flag.account.clone(),
            known.flag.kind.replace('_', " "),
            chance.unwrap_or_default(),
            state.get(language).to_owned(),
        ]
    });
    let plots = title.plots.iter().map(
        |plot| context! { label => plot.label, html => Value::from_safe_string(plot.html.clone()) },
    );
    let refused = title.files.iter().filter_map(|file| file.cause.as_ref());
    context! {
        heading => title.name,
        answer => title.answer.as_deref().unwrap_or(text::NOT_RUN.get(language)),
        report => link(&title.run_id),
        alerts => title.alerts.iter().map(alert).collect::<Vec<_>>(),
        past_alerts => title.past_alerts.iter().rev().map(alert).collect::<Vec<_>>(),
        plots => plots.collect::<Vec<_>>(),
        marks => title.marks.iter().rev().map(|mark| mark_section(mark, &title.metrics, language)).collect::<Vec<_>>(),
        flags => flags.collect::<Vec<_>>(),
        more_flags => (title.flags.len() > MOST_FLAGS_SHOWN).then(|| text::MoreFlags { count: &(title.flags.len() - MOST_FLAGS_SHOWN) }.text(language)),
        refused => refused.collect::<Vec<_>>(),
        mark_columns => [text::FIGURE, text::BEFORE, text::AFTER, text::DIFFERENCE].map(|column| column.get(language)),
        flag_columns => [text::ACCOUNT, text::SUSPECTED_OF, text::PROBABILITY, text::STATE].map(|column| column.get(language)),
        words => context! {
            alert => text::ALERT.get(language),
            report => text::REPORT.get(language),
            history => text::HISTORY.get(language),
            marks => text::MARKS.get(language),
            flags => text::FLAGS.get(language),
            past_alerts => text::PAST_ALERTS.get(language),
            refused => text::REFUSED.get(language),
        },
    }
}

fn mark_section(mark: &MarkView, metrics: &[Metric], language: Language) -> Value {
    let Some(comparison) = &mark.comparison else {
        return context! { date => mark.date, label => mark.label, remark => text::NOT_COMPARED.get(language) };
    };
    let row = |metric: &Metric| {
        let change = comparison.metrics.get(&*metric.name)?;
        let numbers = Numbers { metric: Some(metric), language };
        let mut difference = numbers.interval(change.difference, Numbers::change);
        if (change.difference.low..=change.difference.high).contains(&0.0) {
            difference = text::NoClearChange { difference: &difference }.text(language);
        }
        let [before, after] =
            [change.before, change.after].map(|side| numbers.interval(side, Numbers::value));
        Some([numbers.label(), before, after, difference])
    };
    let [first, last] = &comparison.span;
    context! {
        date => mark.date,
        label => mark.label,
        remark => text::Compared { first, last }.text(language),
        rows => metrics.iter().filter_map(row).collect::<Vec<_>>(),
    }
}
