//! Against a server of the test's own, on loopback, that follows a script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use super::*;
use crate::core::draft::assistant::{Asking, Conversation, Endpoint};
use crate::error::Result;
use crate::facade::Cancel;
use crate::facade::draft::{Assistant, QuestionOptions};

const KEY: &str = "a-secret-key";

#[derive(Clone)]
enum Turn {
    Says(String),
    RunsOutOfRoom(String),
    Refuses(u16, &'static str),
    Sends(u16, Value),
    Stalls,
    StallsUntil(Cancel),
    HangsUp,
}

fn says(text: &str) -> Turn {
    Turn::Says(text.into())
}

struct Server {
    address: String,
    /// The head and the body of each request.
    requests: mpsc::Receiver<(String, Value)>,
}

impl Server {
    fn following(script: Vec<Turn>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            for turn in script {
                let (mut stream, _) = listener.accept().unwrap();
                _ = sender.send(read_request(&stream));
                respond(&mut stream, turn);
            }
        });
        Self { address, requests }
    }

    fn endpoint(&self) -> Endpoint {
        let mut endpoint = Endpoint::new(&self.address, "small").unwrap();
        endpoint.set_key(KEY).unwrap();
        endpoint.first_pause = Duration::ZERO;
        endpoint
    }

    /// For each request so far, the tests that it holds.
    fn tests_asked(&self) -> Vec<String> {
        let ids = |(_, body): (String, Value)| {
            let question = body["messages"][0]["content"].as_str().unwrap().to_owned();
            question.lines().filter_map(|line| line.strip_prefix("## Test ")).collect()
        };
        self.requests.try_iter().map(ids).collect()
    }
}

fn read_request(stream: &TcpStream) -> (String, Value) {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    let body = serde_json::from_reader(reader.take(length)).unwrap();
    (head, body)
}

fn respond(stream: &mut TcpStream, turn: Turn) {
    let completion = |text, reason| json!({"choices": [{"message": {"content": text}, "finish_reason": reason}]});
    let (status, body) = match turn {
        Turn::Says(text) => (200, completion(text, "stop")),
        Turn::RunsOutOfRoom(text) => (200, completion(text, "length")),
        Turn::Refuses(status, message) => (status, json!({"error": {"message": message}})),
        Turn::Sends(status, body) => (status, body),
        Turn::Stalls => return wait_for_the_client_to_give_up(stream),
        Turn::StallsUntil(cancel) => {
            cancel.cancel();
            return wait_for_the_client_to_give_up(stream);
        }
        Turn::HangsUp => return stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{\"cho").unwrap(),
    };
    let body = body.to_string();
    _ = write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
}

fn wait_for_the_client_to_give_up(stream: &mut TcpStream) {
    _ = stream.read_to_end(&mut Vec::new());
}

fn converse(workspace: &mut Workspace, endpoint: Endpoint, cancel: &Cancel) -> Result<()> {
    let asking = Asking { size: Asking::USUAL_SIZE, bench: String::new() };
    let mut conversation = Conversation::new(endpoint, asking, workspace.project().clone());
    while let Some(answered) = conversation.next_answer(cancel)? {
        workspace.apply(Edit::take_answer(answered.text))?;
    }
    Ok(())
}

fn assert_fully_read(mut workspace: Workspace) {
    let mut by_hand = drafted();
    accept(&mut by_hand);
    accept(&mut workspace);
    for test in ["A", "B", "C"] {
        assert_eq!(entries(&workspace, test), entries(&by_hand, test));
    }
}

#[test]
fn a_busy_failing_and_babbling_server_is_asked_again() {
    let cut = ROWS.find("-1 Loan").unwrap();
    let server = Server::following(vec![
        Turn::Refuses(429, "slow down"),
        Turn::Refuses(503, "loading"),
        Turn::HangsUp,
        says("Bananas are berries."),
        says(VOCABULARY),
        Turn::RunsOutOfRoom(ROWS[..cut].into()),
        says(ROWS),
    ]);
    let mut workspace = testing::workspace(&[SUITE]);
    converse(&mut workspace, server.endpoint(), &Cancel::default()).unwrap();
    assert_eq!(server.tests_asked()[5..], ["ABC", "BC"]);
    assert_fully_read(workspace);
}

#[test]
fn a_server_with_no_structured_output_is_asked_without() {
    let server = Server::following(vec![Turn::Refuses(400, "unknown field"), says(VOCABULARY), says(ROWS)]);
    let mut workspace = testing::workspace(&[SUITE]);
    converse(&mut workspace, server.endpoint(), &Cancel::default()).unwrap();
    let requests: Vec<_> = server.requests.try_iter().collect();
    let has_schema: Vec<bool> = requests.iter().map(|(_, body)| body["response_format"].is_object()).collect();
    assert_eq!(has_schema, [true, false, false]);
    let (head, _) = &requests[0];
    assert!(head.starts_with("post /v1/chat/completions") && head.contains(&format!("bearer {KEY}")), "{head}");
    assert_fully_read(workspace);
}

#[test]
fn a_small_context_gets_shorter_questions() {
    let too_long = Turn::Refuses(400, "the request exceeds the available context size");
    let mut script = vec![says(VOCABULARY), too_long.clone(), too_long.clone(), too_long];
    script.extend(ROWS.lines().skip(1).map(says));
    let server = Server::following(script);
    let mut workspace = testing::workspace(&[SUITE]);
    converse(&mut workspace, server.endpoint(), &Cancel::default()).unwrap();
    assert_eq!(server.tests_asked()[4..], ["A", "B", "C"]);
    assert_fully_read(workspace);
}

#[test]
fn an_answer_to_a_question_that_was_cut_in_silence_is_not_taken() {
    let nothing_needed = json!({"message": {"content": r#"["A; B; C", 0, "", ""]"#}});
    let cut = Turn::Sends(200, json!({"choices": [nothing_needed], "usage": {"prompt_tokens": 300}}));
    let server = Server::following(vec![says(VOCABULARY), cut, says(ROWS)]);
    let mut workspace = testing::workspace(&[SUITE]);
    converse(&mut workspace, server.endpoint(), &Cancel::default()).unwrap();
    assert_fully_read(workspace);
}

#[test]
fn titles_that_do_not_fit_one_question_go_into_the_next() {
    let rows: String = (0..4).map(|test| format!("T{test},{}\n", "Long title. ".repeat(15))).collect();
    let project = testing::project(&[&format!("ID,Title\n{rows}")]);
    let server = Server::following(vec![says(VOCABULARY), says(r#"{"data": []}"#), says(r#"["T0",0,"",""]"#)]);
    let asking = Asking { size: Asking::SMALLEST_SIZE, bench: String::new() };
    let mut conversation = Conversation::new(server.endpoint(), asking, project);
    for _ in 0..3 {
        conversation.next_answer(&Cancel::default()).unwrap();
    }
    let shows_the_last =
        |(_, body): (String, Value)| body["messages"][0]["content"].as_str().unwrap().contains("Test T3");
    assert_eq!(server.requests.try_iter().map(shows_the_last).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn a_key_goes_without_encryption_only_to_this_computer() {
    let takes_a_key = |address| Assistant::new(address, "small").unwrap().with_key(KEY).is_ok();
    assert_eq!(["http://localhost", "https://models.test", "http://models.test"].map(takes_a_key), [true, true, false]);
}

#[test]
fn after_a_cancel_reading_goes_on_where_it_stood() {
    let cancel = Cancel::default();
    let first_row = ROWS.lines().nth(1).unwrap();
    let server = Server::following(vec![says(VOCABULARY), says(first_row), Turn::StallsUntil(cancel.clone())]);
    let mut workspace = testing::workspace(&[SUITE]);
    converse(&mut workspace, server.endpoint(), &cancel).unwrap();

    let server = Server::following(vec![says(ROWS)]);
    converse(&mut workspace, server.endpoint(), &Cancel::default()).unwrap();
    assert_eq!(server.tests_asked(), ["BC"]);
    assert_fully_read(workspace);
}

#[test]
fn giving_up_says_why_changes_nothing_and_shows_no_key() {
    let spent = json!({"error": {"message": "Pay up", "code": "insufficient_quota"}});
    let cases = [
        (vec![Turn::Refuses(401, "a-secret-key is wrong")], "did not accept the key"),
        (vec![Turn::Refuses(404, "no model for a-secret-key")], "status 404: no model for [key]"),
        (vec![Turn::Refuses(500, "broken"); 5], "status 500: broken"),
        (vec![Turn::Refuses(401, "Wrong key: a-se***-key.")], "status 401: Wrong key: [key]"),
        (vec![Turn::Refuses(504, "upstream took too long"); 5], "answered with status 504: upstream took too long"),
        (vec![Turn::Sends(429, spent)], "the quota is spent with status 429: Pay up"),
        (vec![Turn::Sends(404, json!([{"error": {"message": "No such model"}}]))], "404: No such model"),
        (vec![Turn::Sends(200, json!({"choices": [{"message": {"refusal": "No."}}]}))], "refused to answer: No."),
        (vec![Turn::Sends(200, json!({"choices": [{"finish_reason": "content_filter"}]}))], "content filter"),
        (vec![Turn::Refuses(429, "Request too large"); 9], "shortest question: it says that the request is too large"),
        (vec![Turn::Refuses(302, "elsewhere")], "status 302"),
        (vec![says("Bananas"); 3], "nothing usable"),
        (vec![Turn::Stalls; 2], "gave no reply within"),
    ];
    for (script, why) in cases {
        let stalls = matches!(script[0], Turn::Stalls);
        let mut endpoint = Server::following(script).endpoint();
        if stalls {
            endpoint.time_limit = Duration::from_millis(300);
        }
        let mut workspace = testing::workspace(&[SUITE]);
        let before = workspace.project().clone();
        let error = converse(&mut workspace, endpoint, &Cancel::default()).unwrap_err().to_string();
        assert!(error.contains(why) && !error.contains(KEY), "{error}");
        assert_eq!(workspace.project(), &before);
    }
}

#[test]
fn the_disclosure_says_where_and_how_much_and_sends_nothing() {
    let server = Server::following(vec![says(VOCABULARY)]);
    let view = testing::workspace(&[SUITE]).view();
    let said = Assistant::new(&server.address, "small").unwrap().disclosure(&view, &QuestionOptions::default());
    assert!(said.contains(&format!("small at {}, a server on this computer", server.address)), "{said}");
    assert!(said.contains("characters in 2 questions"), "{said}");
    assert!(server.tests_asked().is_empty());
    let said =
        Assistant::new(&server.address, "big:120b-cloud").unwrap().disclosure(&view, &QuestionOptions::default());
    assert!(said.contains("outside this computer") && !said.contains("on this computer"), "{said}");
    for address in ["localhost:8080", "ftp://localhost", "http://me:word@localhost", ""] {
        assert!(Assistant::new(address, "small").is_err(), "{address}");
    }
}
