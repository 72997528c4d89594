//! Tells subscribers and webhooks of alerts. A notice stays in its title's outbox until it has been taken.

use std::time::Duration;

use questline_api::Alert;
use questline_core::event::{Event, EventKind};
use questline_core::id::{RunId, Traceparent};
use questline_core::message::encode;
use questline_core::secret::Secret;
use questline_core::{Timestamp, now};
use questline_net::web::{WebError, with_retries};
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Request, Url};
use serde_json::json;

use super::alerts::in_address;
use super::record::{Notice, Recipient, Title};
use super::service::Titles;
use super::wording;
use crate::RouterError;

/// Tried at once, before a notice goes back to the outbox.
const QUICK_RETRIES: usize = 3;
const FIRST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);
/// With those pauses, about a day and a half.
const MAX_ATTEMPTS: u32 = 44;
/// Discord takes 2,000 characters, and escapes can double a text.
const MAX_TEXT_CHARS: usize = 750;

impl Titles {
    /// Sends each notice that is due, in order.
    pub(super) async fn send_notices(&self, name: &str) -> Result<(), RouterError> {
        let title = self.load(name).await?;
        let mut results = Vec::new();
        let mut held_up: Vec<&Recipient> = Vec::new();
        for notice in &title.outbox {
            // An alert's end must not overtake its start.
            if notice.next_try > now() || held_up.contains(&&notice.to) {
                held_up.push(&notice.to);
                continue;
            }
            let result = self.send(&title, notice).await;
            if let Err(error) = &result {
                tracing::warn!(title = name, %error, "could not send an alert");
                self.metrics.failed_notices.inc();
                held_up.push(&notice.to);
            }
            results.push((notice, result));
        }
        if results.is_empty() {
            return Ok(());
        }
        let note_all = |title: &mut Title| {
            results.iter().for_each(|(notice, result)| title.note_attempt(notice, result));
            Ok(())
        };
        self.edit(name, note_all).await.map(drop)
    }

    async fn send(&self, title: &Title, notice: &Notice) -> Result<(), WebError> {
        let Some(alert) = title.alerts.iter().find(|alert| alert.id == notice.alert) else {
            return Ok(());
        };
        let text = wording::of_notice(alert, notice.is_start, title.spec.language);
        let address = match &notice.to {
            Recipient::Bus => return self.publish(title, alert, notice.is_start, text).await,
            Recipient::UsualWebhook => self.settings.webhook.as_ref(),
            Recipient::Webhook(name) => self.settings.webhooks.get(name),
        };
        let unset = || WebError::Refused("the settings no longer name its webhook".to_owned());
        let body = message(&format!("{}: {text}", title.name), &self.link(title, alert));
        self.post(address.ok_or_else(unset)?, body).await
    }

    fn link(&self, title: &Title, alert: &Alert) -> String {
        let Some(console) = &self.settings.public_url else {
            return wording::how_to_see(title.spec.language).to_owned();
        };
        let page =
            format!("{}/#/titles/{}", console.trim_end_matches('/'), in_address(&title.name));
        alert.run_id.as_ref().map_or(page.clone(), |run| format!("{page}/reports/{run}"))
    }

    async fn publish(
        &self,
        title: &Title,
        alert: &Alert,
        open: bool,
        text: String,
    ) -> Result<(), WebError> {
        let event = Event {
            id: format!("{}-alert-{}-{open}", &title.id.as_str()[..32], alert.id),
            run_id: alert.run_id.clone().unwrap_or_else(|| RunId::for_key(title.id.as_str(), None)),
            at: if open { alert.raised_at } else { alert.ended_at.unwrap_or_default() },
            skill: None,
            kind: EventKind::Alert {
                title: title.name.clone(),
                metric: alert.signal.metric.clone(),
                text,
                open,
            },
        };
        let trace = Traceparent::new(rand::random(), rand::random());
        let sent = self.ports().bus.send_event(&event, &trace).await;
        sent.map_err(|error| WebError::Transient(error.to_string(), None))
    }

    async fn post(&self, address: &Secret, body: Vec<u8>) -> Result<(), WebError> {
        let url = Url::parse(address.expose());
        let url =
            url.map_err(|_| WebError::Refused("the webhook's address is no URL".to_owned()))?;
        let call = || async {
            let mut request = Request::new(Method::POST, url.clone());
            request
                .headers_mut()
                .insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            *request.body_mut() = Some(body.clone().into());
            self.http.send(request, Some(&url)).await?.success().map(drop)
        };
        with_retries(QUICK_RETRIES, call).await
    }
}

/// Slack reads `text`, and Discord `content`. Names from a log must ping nobody and format nothing.
fn message(text: &str, link: &str) -> Vec<u8> {
    let text: String = text.chars().take(MAX_TEXT_CHARS).collect();
    let for_slack = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut for_discord = String::new();
    for letter in text.chars() {
        for_discord.extend("\\*_~`|<>[]#@".contains(letter).then_some('\\'));
        for_discord.push(letter);
    }
    encode(&json!({
        "text": format!("{for_slack}\n{link}"),
        "mrkdwn": false,
        "content": format!("{for_discord}\n{link}"),
        "allowed_mentions": {"parse": []},
    }))
}

impl Title {
    fn note_attempt(&mut self, sent: &Notice, result: &Result<(), WebError>) {
        let Some(place) = self.outbox.iter().position(|notice| notice == sent) else { return };
        if sent.to != Recipient::Bus
            && let Some(alert) = self.alerts.iter_mut().find(|alert| alert.id == sent.alert)
        {
            alert.undelivered = result.as_ref().err().map(ToString::to_string);
        }
        match result {
            Err(error) if error.is_transient() && sent.attempts < MAX_ATTEMPTS => {
                let pause = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(sent.attempts));
                let pause = pause.max(error.retry_after().unwrap_or_default()).min(LONGEST_PAUSE);
                self.outbox[place].attempts += 1;
                let next_try = now() + pause.as_millis() as Timestamp;
                for later in self.outbox[place..].iter_mut().filter(|later| later.to == sent.to) {
                    later.next_try = next_try;
                }
            }
            _ => drop(self.outbox.remove(place)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_from_a_log_stay_text_in_both_chats() {
        let body = message("<!channel> @everyone [x](http://a) & *b*", "http://console/#/t");
        let body: serde_json::Value = serde_json::from_slice(&body).unwrap();
        assert_eq!(
            body["text"],
            "&lt;!channel&gt; @everyone [x](http://a) &amp; *b*\nhttp://console/#/t"
        );
        assert_eq!(
            body["content"],
            "\\<!channel\\> \\@everyone \\[x\\](http://a) & \\*b\\*\nhttp://console/#/t"
        );
        let long: serde_json::Value =
            serde_json::from_slice(&message(&"*".repeat(9000), "")).unwrap();
        assert!(long["content"].as_str().unwrap().chars().count() < 2000);
    }
}
