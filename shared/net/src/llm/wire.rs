//! Anthropic's and OpenAI's request and reply formats.

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{Method, Request, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::settings::{LlmSettings, Provider};
use crate::web::{Reply, WebError};

pub(super) struct Endpoint {
    provider: Provider,
    pub url: Url,
    pub model: String,
    key: Option<String>,
}

pub(super) struct ModelReply {
    text: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Deserialize)]
struct Completion {
    #[serde(default)]
    content: Vec<Part>,
    #[serde(default)]
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    message: Part,
}

#[derive(Deserialize)]
struct Part {
    #[serde(alias = "content")]
    text: Option<String>,
}

#[derive(Default, Deserialize)]
struct Usage {
    #[serde(alias = "prompt_tokens")]
    input_tokens: u64,
    #[serde(alias = "completion_tokens")]
    output_tokens: u64,
}

/// An address with no path of its own gets the usual `/v1`.
fn join(base: &str, path: &str) -> Result<Url, String> {
    let mut url = Url::parse(base).ok().filter(Url::has_host).ok_or("llm.base_url is not a URL")?;
    let root = match url.path().trim_end_matches('/') {
        "" => "/v1",
        root => root,
    };
    url.set_path(&format!("{root}/{path}"));
    Ok(url)
}

impl Endpoint {
    pub(super) fn choose(
        settings: &LlmSettings,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, String> {
        let variable = |name: &str| variable(name).filter(|key| !key.trim().is_empty());
        let base = settings.base_url.as_ref().map(|url| url.expose());
        let key = settings.api_key.as_ref().map(|key| key.expose());
        let provider = match (settings.provider, base, key) {
            (Some(provider), ..) => provider,
            (_, Some(_), _) => Provider::OpenaiCompatible,
            (_, _, Some(key)) if key.starts_with("sk-ant-") => Provider::Anthropic,
            (_, _, None) if variable("ANTHROPIC_API_KEY").is_some() => Provider::Anthropic,
            _ => Provider::Openai,
        };
        // A provider's own key never goes to some other server unasked.
        let (usual_base, path, model, usual_key) = match provider {
            Provider::Anthropic => (
                Some("https://api.anthropic.com"),
                "messages",
                "claude-haiku-4-5",
                variable("ANTHROPIC_API_KEY"),
            ),
            Provider::Openai => (
                Some("https://api.openai.com"),
                "chat/completions",
                "gpt-4.1-mini",
                variable("OPENAI_API_KEY"),
            ),
            Provider::OpenaiCompatible => (None, "chat/completions", "default", None),
        };
        let key = key.map(str::to_owned).or(usual_key);
        let base = base.or(usual_base.filter(|_| key.is_some()));
        let base = base.ok_or(
            "llm.enabled needs llm.base_url, llm.api_key, ANTHROPIC_API_KEY or OPENAI_API_KEY",
        )?;
        let url = join(base, path)?;
        Ok(Self {
            provider,
            url,
            key,
            model: settings.model.clone().unwrap_or_else(|| model.to_owned()),
        })
    }

    pub(super) fn request(
        &self,
        system: &str,
        data: &str,
        schema: &Value,
        settings: &LlmSettings,
    ) -> Result<Request, WebError> {
        let user = json!({"role": "user", "content": data});
        let limit = settings.max_output_tokens;
        let messages = json!([{"role": "system", "content": system}, user]);
        let format =
            json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}});
        let mut body = match self.provider {
            Provider::Anthropic => {
                json!({"system": system, "messages": [user], "max_tokens": limit})
            }
            Provider::Openai => {
                json!({"messages": messages, "response_format": format, "max_completion_tokens": limit})
            }
            Provider::OpenaiCompatible => {
                json!({"messages": messages, "response_format": format, "max_tokens": limit, "temperature": 0})
            }
        };
        body["model"] = self.model.as_str().into();
        let mut request = Request::new(Method::POST, self.url.clone());
        *request.body_mut() = Some(body.to_string().into());
        *request.timeout_mut() = Some(settings.timeout_seconds.duration());
        let headers = request.headers_mut();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        let (name, lead) = match self.provider {
            Provider::Anthropic => {
                headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
                (HeaderName::from_static("x-api-key"), "")
            }
            _ => (AUTHORIZATION, "Bearer "),
        };
        if let Some(key) = &self.key {
            headers.insert(
                name,
                format!("{lead}{}", key.trim())
                    .parse()
                    .map_err(|_| WebError::Refused("the key is not valid".to_owned()))?,
            );
        }
        Ok(request)
    }

    pub(super) fn read(&self, reply: &Reply) -> Result<ModelReply, WebError> {
        let Completion { content, choices, usage } = reply.json()?;
        let parts =
            content.into_iter().chain(choices.into_iter().take(1).map(|choice| choice.message));
        let Usage { input_tokens, output_tokens } = usage.unwrap_or_default();
        Ok(ModelReply {
            text: parts.filter_map(|part| part.text).collect(),
            input_tokens,
            output_tokens,
        })
    }
}

impl ModelReply {
    /// The first object, since models like to put a fence or a sentence around it.
    pub(super) fn json(&self) -> Result<Value, WebError> {
        let from_brace = &self.text[self.text.find('{').unwrap_or_default()..];
        let first =
            serde_json::Deserializer::from_str(from_brace).into_iter().next().and_then(Result::ok);
        first.ok_or_else(|| {
            WebError::Transient("its answer was cut off, or is not JSON".to_owned(), None)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_provider_follows_the_settings_and_then_the_keys() {
        let choose = |base: Option<&str>, set: &str| {
            let settings = LlmSettings {
                base_url: base.map(|base| base.to_owned().into()),
                ..LlmSettings::default()
            };
            Endpoint::choose(&settings, |name| (name == set).then(|| "key".to_owned()))
                .map(|end| (end.url.to_string(), end.key.is_some()))
        };
        assert_eq!(
            choose(None, "ANTHROPIC_API_KEY"),
            Ok(("https://api.anthropic.com/v1/messages".into(), true))
        );
        assert_eq!(
            choose(None, "OPENAI_API_KEY"),
            Ok(("https://api.openai.com/v1/chat/completions".into(), true))
        );
        assert_eq!(
            choose(Some("http://models/v1/"), "OPENAI_API_KEY"),
            Ok(("http://models/v1/chat/completions".into(), false))
        );
        assert!(choose(None, "").unwrap_err().contains("ANTHROPIC_API_KEY"));
    }
}
