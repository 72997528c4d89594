//! Anthropic's and OpenAI's request formats, and the choice of a model.

use std::sync::OnceLock;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{Method, Request, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::settings::{LlmSettings, Provider};
use crate::web::{Http, WebError};

/// For a server that lists no models. One that holds a single model takes any name.
const ANY_MODEL: &str = "default";

pub(super) struct Endpoint {
    provider: Provider,
    pub url: Url,
    models_url: Url,
    /// Empty until a server of the operator's own has been asked what it holds.
    pub model: OnceLock<String>,
    effort: Option<String>,
    pub key: Option<String>,
}

#[derive(Deserialize)]
struct Models {
    /// Ollama sends null when it holds none.
    #[serde(deserialize_with = "Option::deserialize")]
    data: Option<Vec<Model>>,
}

#[derive(Deserialize)]
struct Model {
    id: String,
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
                Some("claude-haiku-4-5"),
                variable("ANTHROPIC_API_KEY"),
            ),
            Provider::Openai => (
                Some("https://api.openai.com"),
                "chat/completions",
                Some("gpt-6-luna"),
                variable("OPENAI_API_KEY"),
            ),
            Provider::OpenaiCompatible => (None, "chat/completions", None, None),
        };
        let key = key.map(str::to_owned).or(usual_key);
        let base = base.or(usual_base.filter(|_| key.is_some()));
        let base = base.ok_or(
            "llm.enabled needs llm.base_url, llm.api_key, ANTHROPIC_API_KEY or OPENAI_API_KEY",
        )?;
        let is_default_thinker = provider == Provider::Openai && settings.model.is_none();
        let model = settings.model.as_deref().or(model).map(str::to_owned);
        Ok(Self {
            provider,
            url: join(base, path)?,
            models_url: join(base, "models")?,
            model: model.map(OnceLock::from).unwrap_or_default(),
            // Models that do not think refuse any effort, so none is assumed for a model that is named.
            effort: settings.effort.clone().or(is_default_thinker.then(|| "low".to_owned())),
            key,
        })
    }

    /// Settles which model to ask, if no setting does: the only one that the server lists.
    pub(super) async fn find_model(
        &self,
        http: &Http,
        settings: &LlmSettings,
    ) -> Result<(), WebError> {
        if self.model.get().is_some() {
            return Ok(());
        }
        let request = self.signed(Http::get(self.models_url.clone()), settings)?;
        let reply = http.send(request, Some(&self.url)).await?;
        let listed = match reply.success().and_then(|reply| reply.json::<Models>()) {
            Ok(models) => models.data.unwrap_or_default(),
            Err(error) if error.is_transient() => return Err(error),
            Err(_) => vec![Model { id: ANY_MODEL.to_owned() }],
        };
        let model = match &listed[..] {
            [only] => only.id.as_str(),
            several if several.iter().any(|model| model.id == ANY_MODEL) => ANY_MODEL,
            _ => {
                let problem = format!("its server lists {} models; set llm.model", listed.len());
                return Err(WebError::Refused(problem));
            }
        };
        self.model.get_or_init(|| model.to_owned());
        Ok(())
    }

    pub(super) fn request(
        &self,
        system: &str,
        data: &str,
        schema: &Value,
        settings: &LlmSettings,
    ) -> Result<Request, WebError> {
        let user = json!({"role": "user", "content": data});
        let limit = settings.output_limit();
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
        body["model"] = json!(self.model.get());
        match (&self.effort, self.provider) {
            (Some(effort), Provider::Anthropic) => {
                body["output_config"] = json!({"effort": effort})
            }
            (Some(effort), _) => body["reasoning_effort"] = json!(effort),
            (None, _) => {}
        }
        let mut request = Request::new(Method::POST, self.url.clone());
        *request.body_mut() = Some(body.to_string().into());
        self.signed(request, settings)
    }

    /// With the key, the other headers and the time limit.
    fn signed(&self, mut request: Request, settings: &LlmSettings) -> Result<Request, WebError> {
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
