//! Tells apart the reasons why a server turns a request down. The protocol has few codes, so most go by its words.

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// Asking again will not help.
    QuotaSpent,
    TooLarge,
    BadKey,
    /// Structured output may be what it does not know.
    BadRequest,
    /// It may pass.
    Busy,
    Other,
}

const QUOTA_WORDS: [&str; 3] = ["insufficient_quota", "credit balance", "billing_hard_limit"];
const CONTEXT_WORDS: [&str; 5] =
    ["context length", "context size", "context window", "context_length", "request too large"];
/// A gateway that took too long says these too, so they count only where the request is blamed.
const LENGTH_WORDS: [&str; 4] = ["too long", "too large", "too many tokens", "maximum number of tokens"];

impl Failure {
    pub fn of(status: u16, body: &str) -> Self {
        let body = body.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| body.contains(word));
        match status {
            402 => Self::QuotaSpent,
            400..500 if says(&QUOTA_WORDS) => Self::QuotaSpent,
            401 | 403 => Self::BadKey,
            413 => Self::TooLarge,
            400 | 422 | 429 | 500 if says(&CONTEXT_WORDS) => Self::TooLarge,
            400 | 422 if says(&LENGTH_WORDS) => Self::TooLarge,
            400 | 422 | 501 => Self::BadRequest,
            500 if says(&["response_format", "schema"]) => Self::BadRequest,
            408 | 429 | 500.. => Self::Busy,
            _ => Self::Other,
        }
    }
}

/// What the server says of a failure, on one line.
pub fn message_in(body: &str) -> String {
    const PAGE_WIDTH: usize = 1000;
    let said = match serde_json::from_str::<Value>(body) {
        Ok(json) => {
            // Gemini wraps its errors in a list.
            let json = json.get(0).unwrap_or(&json);
            let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
            places.into_iter().find_map(Value::as_str).unwrap_or(body).to_owned()
        }
        Err(_) => {
            html2text::config::plain_no_decorate().string_from_read(body.as_bytes(), PAGE_WIDTH).unwrap_or_default()
        }
    };
    said.split(|sign: char| sign.is_whitespace() || sign.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
