//! A server of the OpenAI chat-completions protocol.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::failure::{self, Failure};
use super::{cut, proxy};
use crate::core::draft::text;
use crate::core::model::limits;
use crate::core::stop::Cancel;
use crate::error::{Error, ErrorKind, Result, refuse};

const PATH: &str = "/chat/completions";
const CONNECT_TIME_LIMIT: Duration = Duration::from_secs(20);
const LOOK_FOR_CANCEL: Duration = Duration::from_millis(50);
/// For a busy or failing server. The pause doubles from one try to the next.
const MOST_TRIES: u32 = 5;
const MOST_TIME_OUTS: u32 = 2;
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
const LONGEST_MESSAGE: usize = 400;

/// It has no `Debug`, so that the key cannot reach a log.
#[derive(Clone)]
pub struct Endpoint {
    url: Uri,
    pub model: String,
    key: Option<String>,
    /// For one reply.
    pub time_limit: Duration,
    pub first_pause: Duration,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Response {
    Whole(String),
    /// The model ran out of room part-way.
    CutOff(String),
    /// The question does not fit the model's context. With how that is known.
    TooLong(String),
    /// The server may not know structured output.
    SchemaRefused,
    Cancelled,
}

struct HttpReply {
    status: u16,
    retry_after: Option<Duration>,
    body: String,
}

impl Endpoint {
    /// `address` is a server, its API's base such as `http://localhost:11434/v1`, or the whole URL.
    pub fn new(address: &str, model: &str) -> Result<Self> {
        let bad_address = || Error::new("the assistant's address is not a URL such as http://localhost:11434/v1");
        let given: Uri = address.trim().parse().map_err(|_| bad_address())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (given.scheme_str(), given.authority()) else {
            return Err(bad_address());
        };
        if authority.as_str().contains('@') {
            refuse!("the assistant's address holds a password; give a key through the environment or the keyring");
        }
        if model.trim().is_empty() {
            refuse!("the model's name is missing");
        }
        let base = match given.path().trim_end_matches('/') {
            "" => "/v1",
            path => path.strip_suffix(PATH).unwrap_or(path),
        };
        let query = given.query().map(|query| format!("?{query}")).unwrap_or_default();
        Ok(Self {
            url: format!("{scheme}://{authority}{base}{PATH}{query}").parse().map_err(|_| bad_address())?,
            model: model.trim().to_owned(),
            key: None,
            time_limit: Duration::from_secs(600),
            first_pause: Duration::from_secs(2),
        })
    }

    /// The scheme, host and port. A key belongs to these, and messages name no more of the address.
    pub fn origin(&self) -> String {
        let authority = self.url.authority().map(ToString::to_string).unwrap_or_default();
        format!("{}://{authority}", self.url.scheme_str().unwrap_or_default())
    }

    pub fn is_on_this_computer(&self) -> bool {
        let host = self.url.host().unwrap_or_default().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
    }

    /// Ollama passes the questions for such a model on to its cloud.
    pub fn is_forwarded(&self) -> bool {
        let model = self.model.to_lowercase();
        model.ends_with("-cloud") || model.ends_with(":cloud")
    }

    pub fn set_key(&mut self, key: &str) -> Result<()> {
        if !self.is_encrypted() && !self.is_on_this_computer() {
            return Err(self.error("would get the key without encryption, so nothing was sent; use https, or no key"));
        }
        self.key = Some(key.trim().to_owned());
        Ok(())
    }

    pub fn is_encrypted(&self) -> bool {
        self.url.scheme_str() == Some("https")
    }

    /// Tries again while the server is busy, fails or stalls.
    pub fn ask(&self, question: &str, schema: Option<&Value>, cancel: &Cancel) -> Result<Response> {
        let mut request = json!({"model": self.model, "messages": [{"role": "user", "content": question}]});
        if let Some(schema) = schema {
            request["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": "draft", "strict": true, "schema": schema}});
        }
        let proxy =
            if self.is_on_this_computer() { None } else { proxy::for_url(&self.url, |name| std::env::var(name).ok())? };
        let mut tries = 0;
        let mut time_outs = 0;
        loop {
            let Some(outcome) = self.post_unless_cancelled(request.to_string(), proxy.clone(), cancel) else {
                return Ok(Response::Cancelled);
            };
            let mut pause = self.first_pause * 2_u32.pow(tries);
            let trouble = match outcome {
                Ok(reply) if (200..300).contains(&reply.status) => return self.read(&reply, question),
                Ok(reply) => {
                    let failure = Failure::of(reply.status, &reply.body);
                    let message = self.status_message(&reply, failure);
                    match failure {
                        Failure::TooLarge => return Ok(Response::TooLong(message)),
                        Failure::BadRequest if schema.is_some() => return Ok(Response::SchemaRefused),
                        Failure::Busy => pause = reply.retry_after.unwrap_or(pause),
                        _ => return Err(self.error(&message)),
                    }
                    message
                }
                Err(ureq::Error::Timeout(stage)) => {
                    time_outs += 1;
                    self.time_out_message(stage)
                }
                Err(ureq::Error::Io(cause)) if is_dropped_connection(&cause) => format!("broke off: {cause}"),
                Err(cause) => return Err(self.error(&failure_message(&cause))),
            };
            tries += 1;
            if tries == MOST_TRIES || time_outs == MOST_TIME_OUTS {
                return Err(self.error(&trouble));
            }
            if !sleep_unless_cancelled(pause.min(LONGEST_PAUSE), cancel) {
                return Ok(Response::Cancelled);
            }
        }
    }

    /// The request runs on a thread of its own, since the client cannot be interrupted.
    fn post_unless_cancelled(
        &self,
        body: String,
        proxy: Option<Proxy>,
        cancel: &Cancel,
    ) -> Option<std::result::Result<HttpReply, ureq::Error>> {
        if cancel.is_cancelled() {
            return None;
        }
        let (sender, receiver) = mpsc::channel();
        let endpoint = self.clone();
        std::thread::spawn(move || sender.send(endpoint.post(&body, proxy)).is_ok());
        loop {
            match receiver.recv_timeout(LOOK_FOR_CANCEL) {
                Ok(outcome) => return Some(outcome),
                Err(mpsc::RecvTimeoutError::Disconnected) => return Some(Err(ureq::Error::ConnectionFailed)),
                Err(mpsc::RecvTimeoutError::Timeout) if cancel.is_cancelled() => return None,
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn post(&self, body: &str, proxy: Option<Proxy>) -> std::result::Result<HttpReply, ureq::Error> {
        let mut request = self.agent(proxy).post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = request.send(body)?;
        let retry_after = response.headers().get("Retry-After").and_then(|value| value.to_str().ok()?.parse().ok());
        let bytes = response.body_mut().with_config().limit(limits::PIECE_BYTES).read_to_vec()?;
        Ok(HttpReply {
            status: response.status().as_u16(),
            retry_after: retry_after.map(Duration::from_secs),
            body: String::from_utf8_lossy(&bytes).into_owned(),
        })
    }

    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is much the lighter provider to build")]
    fn agent(&self, proxy: Option<Proxy>) -> Agent {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .build();
        // A redirect would take the suite somewhere that the user was not told of.
        let config = Agent::config_builder()
            .tls_config(tls)
            .proxy(proxy)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIME_LIMIT))
            .timeout_global(Some(self.time_limit));
        config.build().new_agent()
    }

    fn read(&self, reply: &HttpReply, question: &str) -> Result<Response> {
        let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        let choice = &body["choices"][0];
        if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.trim().is_empty()) {
            return Err(self.error(&format!("refused to answer: {}", self.quoted(refusal))));
        }
        if choice["finish_reason"] == "content_filter" {
            return Err(self.error("refused to answer: its content filter stopped the reply"));
        }
        if !choice["message"].is_object() {
            let said = self.quoted(&failure::message_in(&reply.body));
            return Err(self.error(&format!(
                "did not answer in the chat-completions protocol; check the address. It said: {said}"
            )));
        }
        let tokens_read = body["usage"]["prompt_tokens"].as_u64().unwrap_or(0);
        if cut::was_cut(question, tokens_read) {
            let characters = question.chars().count();
            return Ok(Response::TooLong(format!("read only {tokens_read} tokens of {characters} characters")));
        }
        let content = self.without_key(choice["message"]["content"].as_str().unwrap_or_default());
        Ok(if choice["finish_reason"] == "length" { Response::CutOff(content) } else { Response::Whole(content) })
    }

    fn time_out_message(&self, stage: ureq::Timeout) -> String {
        if stage == ureq::Timeout::Connect {
            return format!("could not be reached within {CONNECT_TIME_LIMIT:?}");
        }
        format!("gave no reply within {:?}", self.time_limit)
    }

    fn status_message(&self, reply: &HttpReply, failure: Failure) -> String {
        let cause = match failure {
            Failure::QuotaSpent => "says that the quota is spent",
            Failure::TooLarge => "says that the request is too large",
            Failure::BadKey if self.key.is_some() => "did not accept the key",
            Failure::BadKey => "wants a key",
            Failure::BadRequest | Failure::Busy | Failure::Other => "answered",
        };
        let said = self.quoted(&failure::message_in(&reply.body));
        let colon = if said.is_empty() { "" } else { ": " };
        format!("{cause} with status {}{colon}{said}", reply.status)
    }

    /// A server's own words. Some quote the two ends of a key, with stars or dots between them.
    fn quoted(&self, said: &str) -> String {
        let said = self.without_key(said);
        let is_masked_key =
            |word: &str| self.key.is_some() && (word.contains("***") || word.trim_matches('.').contains("..."));
        let words: Vec<&str> =
            said.split_whitespace().map(|word| if is_masked_key(word) { "[key]" } else { word }).collect();
        text::shortened(&words.join(" "), LONGEST_MESSAGE)
    }

    /// Local servers take any word as a key, and such a word may well stand in a reply.
    fn without_key(&self, text: &str) -> String {
        const SHORTEST_SECRET: usize = 8;
        match &self.key {
            Some(key) if key.len() >= SHORTEST_SECRET => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }

    pub fn error(&self, what: &str) -> Error {
        Error::of_kind(ErrorKind::Io, format!("{} {}", self.origin(), self.without_key(what)))
    }
}

fn failure_message(cause: &ureq::Error) -> String {
    if let ureq::Error::Io(io) = cause
        && let Some(rustls::Error::InvalidCertificate(why)) = io.get_ref().and_then(|inner| inner.downcast_ref())
    {
        return format!(
            "has a certificate that this computer does not trust ({why}), so nothing was sent; \
             if your team issued it, add the issuer to the system's certificates"
        );
    }
    format!("could not be asked: {cause}")
}

fn is_dropped_connection(cause: &std::io::Error) -> bool {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(cause.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}

/// Says whether the whole pause passed.
fn sleep_unless_cancelled(pause: Duration, cancel: &Cancel) -> bool {
    let began = Instant::now();
    while !cancel.is_cancelled() && began.elapsed() < pause {
        std::thread::sleep(LOOK_FOR_CANCEL.min(pause));
    }
    !cancel.is_cancelled()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_to_connect_names_its_cause() {
        let unknown_issuer = rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer);
        let message = failure_message(&ureq::Error::Io(std::io::Error::other(unknown_issuer)));
        assert!(
            message.starts_with("has a certificate that this computer does not trust (UnknownIssuer)"),
            "{message}"
        );

        let endpoint = Endpoint::new("http://localhost", "model").unwrap();
        let messages = [ureq::Timeout::Connect, ureq::Timeout::Global].map(|stage| endpoint.time_out_message(stage));
        assert_eq!(messages, ["could not be reached within 20s", "gave no reply within 600s"]);
    }
}
