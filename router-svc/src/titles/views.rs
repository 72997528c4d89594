//! A title as clients see it: whole, as a card in the portfolio, as plots and as CSV.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use chrono::NaiveDate;
use questline_api::{Alert, Plot, Portfolio, TitleCard, TitleView};
use questline_core::id::RunId;
use questline_core::port::ByteStream;
use questline_core::request::Language;
use questline_core::watch::{Day, Metric, Quantity};
use questline_report::chart::{DayValue, Timeline};
use questline_report::spreadsheet::text_cell;
use schemars::JsonSchema;
use serde::Deserialize;

use super::record::Title;
use super::service::Titles;
use super::wording::{self, Style};
use crate::RouterError;
use crate::paging::Search;

/// The table of [`TitleCard`]s, by name. Each follows from its title's record.
pub(crate) const CARDS: &str = "title-cards";
const CARD_DAYS: usize = 30;
const LATEST_DAYS: usize = 3;
const USUAL_PAGE: usize = 100;

/// How a title is to be shown.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Showing {
    /// Words alerts and plots in this language, and not in the title's.
    language: Option<Language>,
    /// Adds the plots.
    plots: bool,
}

/// Which titles to list.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PortfolioQuery {
    /// Words that the name must hold, in any case and with or without diacritics.
    q: String,
    offset: usize,
    /// 100 by default.
    limit: Option<usize>,
    /// Words the alerts in this language, and not in each title's.
    language: Option<Language>,
    /// Adds a small plot to each.
    plots: bool,
}

impl Titles {
    /// The pack's metrics or, if it declares none, those in the history.
    fn metrics_of(&self, title: &Title) -> Vec<Metric> {
        let declared = self.declared_metrics(title.pack());
        if !declared.is_empty() {
            return declared.to_vec();
        }
        let names: BTreeSet<_> = title.history.iter().flat_map(|day| day.figures.keys()).collect();
        let metric = |name: &String| Metric {
            name: name.clone().into(),
            labels: Default::default(),
            format: "".into(),
            takes_limit: true,
        };
        names.into_iter().map(metric).collect()
    }

    fn declared_metrics(&self, pack: &str) -> &[Metric] {
        self.pack(pack).map_or(&[], |pack| &pack.intake.watching.metrics)
    }

    fn reword(&self, alerts: &mut [Alert], pack: &str, language: Option<Language>) {
        let Some(language) = language else { return };
        for alert in alerts {
            alert.text = wording::of_signal(&alert.signal, self.declared_metrics(pack), language);
        }
    }

    pub(crate) async fn view(
        &self,
        name: &str,
        showing: Showing,
    ) -> Result<TitleView, RouterError> {
        let mut title = self.load(name).await?;
        let metrics = self.metrics_of(&title);
        let pack = title.pack().to_owned();
        self.reword(&mut title.alerts, &pack, showing.language);
        let language = showing.language.unwrap_or(title.spec.language);
        let plots = if showing.plots { plots(&title, &metrics, language) } else { Vec::new() };
        let stored_bytes = title.kept_blobs().iter().map(|blob| blob.size).sum();
        let (alerts, past_alerts) =
            title.alerts.into_iter().partition(|alert| alert.ended_at.is_none());
        title.flags.sort_by_key(|known| !known.new);
        let latest = title.latest.as_ref();
        let with_data = |[first, last]: [NaiveDate; 2]| {
            let mut dates = title.history.iter().map(|day| day.date);
            [dates.find(|&date| date >= first).unwrap_or(first), last]
        };
        Ok(TitleView {
            verdict: latest.map(|latest| latest.verdict.clone()),
            answer: latest.and_then(|latest| latest.answer.clone()),
            limitations: latest.map(|latest| latest.limitations.clone()).unwrap_or_default(),
            run_id: latest.map(|latest| latest.run_id.clone()),
            window: latest.and_then(|latest| latest.window).map(with_data),
            limits: latest.map(|latest| latest.limits.clone()).unwrap_or_default(),
            reports: title.reports.into_keys().collect(),
            next_run: title.progress.next_run,
            last_check: title.checks.pop(),
            files: title.files.into_iter().map(|entry| entry.shown).collect(),
            name: title.name,
            definition: title.spec,
            history: title.history,
            marks: title.marks,
            flags: title.flags,
            metrics,
            alerts,
            past_alerts,
            stored_bytes,
            plots,
        })
    }

    pub(super) fn card(&self, title: &Title) -> TitleCard {
        let metric = self.metrics_of(title).into_iter().next();
        let value_on =
            |day: &Day| Some((day.date, day.figures.get(&*metric.as_ref()?.name)?.value()));
        let mut recent: Vec<_> =
            title.history.iter().rev().filter_map(value_on).take(CARD_DAYS).collect();
        recent.reverse();
        let (earlier, lately) = recent.split_at(recent.len().saturating_sub(LATEST_DAYS));
        let mean = |days: &[(NaiveDate, f64)]| {
            (!days.is_empty())
                .then(|| days.iter().map(|day| day.1).sum::<f64>() / days.len() as f64)
        };
        TitleCard {
            name: title.name.clone(),
            pack: title.pack().to_owned(),
            verdict: title.latest.as_ref().map(|latest| latest.verdict.clone()),
            verdict_label: title.latest.as_ref().and_then(|latest| latest.verdict_label.clone()),
            alerts: title.open_alerts().cloned().collect(),
            value: mean(lately),
            change: mean(lately).zip(mean(earlier)).map(|(lately, earlier)| lately - earlier),
            metric,
            recent,
            new_flags: title.flags.iter().filter(|known| known.new).count(),
            next_run: title.progress.next_run,
            sparkline: None,
        }
    }

    /// Only the titles that `may_see` passes are counted.
    pub(crate) async fn portfolio(
        &self,
        query: &PortfolioQuery,
        may_see: impl Fn(&str) -> bool,
    ) -> Result<Portfolio, RouterError> {
        let search = Search::of(&query.q);
        let is_wanted = |card: &TitleCard| may_see(&card.name) && search.finds([&card.name]);
        let cards = self.ports().tables.read_all::<TitleCard>(CARDS).await?;
        let mut cards: Vec<_> = cards.into_iter().map(|(_, card)| card).filter(is_wanted).collect();
        cards.sort_by(|a, b| self.worst_first(a, b));
        let total = cards.len();
        let with_alerts = cards.iter().filter(|card| !card.alerts.is_empty()).count();
        let page = cards.into_iter().skip(query.offset).take(query.limit.unwrap_or(USUAL_PAGE));
        let mut titles: Vec<_> = page.collect();
        for card in &mut titles {
            self.reword(&mut card.alerts, &card.pack, query.language);
            card.sparkline =
                query.plots.then(|| sparkline(card, query.language.unwrap_or_default()));
        }
        Ok(Portfolio { total, with_alerts, titles })
    }

    /// Open alerts count first, then the verdict, then how far the main figure has risen.
    fn worst_first(&self, a: &TitleCard, b: &TitleCard) -> Ordering {
        let rank = |card: &TitleCard| {
            let pack = self.router.packs().iter().find(|pack| pack.name == card.pack);
            let verdicts = pack.map_or(&[][..], |pack| pack.verdicts);
            let place =
                verdicts.iter().position(|verdict| Some(*verdict) == card.verdict.as_deref());
            // A verdict on a version's faults says nothing that its alert does not.
            let is_log =
                self.pack(&card.pack).is_ok_and(|pack| pack.intake.watching.revision.is_none());
            (card.alerts.is_empty(), place.filter(|_| is_log).unwrap_or(usize::MAX))
        };
        let rise = |card: &TitleCard| card.change.unwrap_or(0.0);
        rank(a).cmp(&rank(b)).then(rise(b).total_cmp(&rise(a))).then_with(|| a.name.cmp(&b.name))
    }

    /// One row a day. An estimate has two more columns, for its interval.
    pub(crate) async fn history_csv(&self, name: &str) -> Result<Vec<u8>, RouterError> {
        let title = self.load(name).await?;
        let mut columns = vec![(
            "date".to_owned(),
            title.history.iter().map(|day| day.date.to_string()).collect::<Vec<_>>(),
        )];
        for metric in self.metrics_of(&title) {
            let figures: Vec<_> =
                title.history.iter().map(|day| day.figures.get(&*metric.name)).collect();
            let mut add = |suffix: &str, number: &dyn Fn(&Quantity) -> Option<f64>| {
                let cell = |figure: &Option<&Quantity>| {
                    figure.and_then(number).map(|number| number.to_string())
                };
                let cells = figures.iter().map(|figure| cell(figure).unwrap_or_default());
                columns.push((
                    text_cell(&format!("{}{suffix}", metric.name)).into_owned(),
                    cells.collect(),
                ));
            };
            add("", &|figure| Some(figure.value()));
            if figures.iter().flatten().any(|figure| figure.ends().is_some()) {
                add("_low", &|figure| Some(figure.ends()?[0]));
                add("_high", &|figure| Some(figure.ends()?[1]));
            }
        }
        let marks =
            title.history.iter().map(|day| title.marks.iter().find(|mark| mark.date == day.date));
        let labels = marks
            .map(|mark| mark.map(|mark| text_cell(&mark.label).into_owned()).unwrap_or_default());
        columns.push(("mark".to_owned(), labels.collect()));
        let write = || -> Result<Vec<u8>, Box<dyn std::error::Error>> {
            let mut table = csv::Writer::from_writer(Vec::new());
            table.write_record(columns.iter().map(|(name, _)| name))?;
            for row in 0..title.history.len() {
                table.write_record(columns.iter().map(|(_, cells)| &cells[row]))?;
            }
            Ok(table.into_inner()?)
        };
        write().map_err(|error| RouterError::Invalid(error.to_string()))
    }

    /// A file of a kept report, and its size. With no run, it is the latest report's.
    pub(crate) async fn report_file(
        &self,
        name: &str,
        run: Option<&RunId>,
        file: &str,
    ) -> Result<(u64, ByteStream), RouterError> {
        let title = self.load(name).await?;
        let run = run.or(title.latest.as_ref().map(|latest| &latest.run_id));
        let not_kept = || RouterError::NotFound(format!("the title keeps no such {file}"));
        let blob = run.and_then(|run| title.reports.get(run)?.get(file)).ok_or_else(not_kept)?;
        let content = self.ports().kept.open(&title.id, &blob.hash).await?;
        Ok((blob.size, content.ok_or_else(not_kept)?))
    }
}

fn plots(title: &Title, metrics: &[Metric], language: Language) -> Vec<Plot> {
    let marks: Vec<_> = title.marks.iter().map(|mark| (mark.date, mark.label.clone())).collect();
    let mut plots = Vec::new();
    for metric in metrics {
        let value_on = |day: &Day| {
            let figure = day.figures.get(&*metric.name)?;
            Some(DayValue { day: day.date, value: figure.value(), interval: figure.ends() })
        };
        let days: Vec<_> = title.history.iter().filter_map(value_on).collect();
        let Some(newest) = days.last().map(|last| last.day) else { continue };
        let of_metric = title.alerts.iter().filter(|alert| alert.signal.metric == metric.name);
        let alerts: Vec<_> =
            of_metric.map(|alert| [alert.signal.since, alert.until.unwrap_or(newest)]).collect();
        let Style { label, format, .. } = Style::of(&metric.name, metrics, language);
        let limit =
            title.latest.as_ref().and_then(|latest| latest.limits.get(&*metric.name).copied());
        let html =
            Timeline { label: &label, format, days: &days, marks: &marks, limit, alerts: &alerts }
                .html(language);
        plots.push(Plot { metric: metric.name.to_string(), label, html });
    }
    plots
}

fn sparkline(card: &TitleCard, language: Language) -> String {
    let name = card.metric.as_ref().map_or("", |metric| &metric.name);
    let Style { label, format, .. } = Style::of(name, card.metric.as_slice(), language);
    let day = |&(day, value): &(NaiveDate, f64)| DayValue { day, value, interval: None };
    let days: Vec<_> = card.recent.iter().map(day).collect();
    Timeline { label: &label, format, days: &days, marks: &[], limit: None, alerts: &[] }
        .sparkline()
}
