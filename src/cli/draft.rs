//! `runorder draft`: reads a project's tests, shows the draft, and accepts it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::args::time_limit;
use super::terminal::{cancel_on_ctrl_c, say, table, warn};
use crate::facade::draft::{
    Assistant, ClaimView, DraftView, ItemView, QuestionOptions, Reply, ReviewQuestion, Role, Weights, save_questions,
};
use crate::facade::{Edit, Error, Result, Workspace, counted};

const EXAMPLES: &str = "\
Examples:
  runorder draft team.runorder --accept
  runorder draft team.runorder --ask questions
  runorder draft team.runorder --answer answer.txt --ask questions
  runorder draft team.runorder --assistant http://localhost:11434/v1 --assistant-model NAME

With no reader named, the built-in one reads the tests, and the project's runs are read too. An assistant's key comes
from RUNORDER_ASSISTANT_KEY or the system's keyring.";

/// The rest are in the JSON and in the window.
const MOST_SHOWN: usize = 20;

#[derive(Subcommand)]
pub enum Command {
    /// Draft what each test needs and leaves
    #[command(after_help = EXAMPLES)]
    Draft(DraftArgs),
}

#[derive(Args)]
pub struct DraftArgs {
    /// The project file
    project: PathBuf,
    /// Write the open questions for a language model to this folder
    #[arg(long, value_name = "FOLDER")]
    ask: Option<PathBuf>,
    /// Take a language model's answer, or a part of one
    #[arg(long = "answer", value_name = "FILE")]
    answers: Vec<PathBuf>,
    /// Send the tests' text to this server of the OpenAI chat-completions protocol
    #[arg(long, value_name = "URL", requires = "assistant_model")]
    assistant: Option<String>,
    /// The model to ask there
    #[arg(long, value_name = "NAME", requires = "assistant")]
    assistant_model: Option<String>,
    /// How long to wait for one reply
    #[arg(long, value_name = "TIME", default_value = "10 min", value_parser = time_limit)]
    assistant_time_limit: Duration,
    /// The most characters of the suite's text in one question
    #[arg(long, value_name = "N", default_value_t = QuestionOptions::default().size)]
    question_size: usize,
    /// Tell the model what the bench holds at the start
    #[arg(long, value_name = "TEXT", default_value = "")]
    bench: String,
    /// Have these tests read again, or all with no ids
    #[arg(long, value_name = "ID,ID", value_delimiter = ',', num_args = 0..=1)]
    again: Option<Vec<String>>,
    /// Write the draft into the tests and the data, so that plans use it
    #[arg(long)]
    accept: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// What the command did, beside changing the draft.
#[derive(Default)]
struct Done {
    /// The entries of answers that could not be used.
    left: Vec<String>,
    questions: Vec<PathBuf>,
    accepted: usize,
}

pub fn run(Command::Draft(args): Command) -> Result<String> {
    let mut workspace = Workspace::open(&args.project)?;
    warn(workspace.notices());
    for news in workspace.take_proposals()? {
        say(&news);
    }
    let options = QuestionOptions { size: args.question_size, bench: args.bench.clone() };
    let mut done = Done::default();
    if let Some(ids) = &args.again {
        workspace.apply(Edit::read_again(workspace.view().tests_to_read_again(ids)?))?;
    }
    if !args.answers.is_empty() {
        let reply = workspace.view().reply_of_files(&args.answers)?;
        take(&mut workspace, reply, &mut done)?;
    }
    if let (Some(address), Some(model)) = (&args.assistant, &args.assistant_model) {
        let assistant =
            Assistant::new(address, model)?.with_stored_key(true)?.with_time_limit(args.assistant_time_limit);
        converse(&mut workspace, assistant, &options, &mut done)?;
    } else if args.answers.is_empty() && args.ask.is_none() {
        workspace.apply(Edit::read_suite())?;
        workspace.apply(Edit::read_runs())?;
    }
    if let Some(folder) = &args.ask {
        done.questions = save_questions(folder, &workspace.view().questions(&options))?;
    }
    let view = workspace.view();
    let mut draft = view.draft();
    if args.accept {
        workspace.apply(Edit::accept_draft())?;
        done.accepted = std::mem::take(&mut draft.to_change);
    }
    if args.ask.is_some() && !args.accept && !args.json {
        return Ok(questions_text(&done.questions));
    }
    let weights = view.draft_weights().unwrap_or_else(|why| {
        warn([format!("The draft cannot be planned: {why}")]);
        Weights::default()
    });
    Ok(if args.json { to_json(&draft, &weights, &done).to_string() } else { to_text(&draft, &weights, &done) })
}

fn take(workspace: &mut Workspace, reply: Reply, done: &mut Done) -> Result<()> {
    workspace.apply(reply.edit)?;
    say(&reply.report.summary());
    warn(reply.report.left.iter().map(|left| format!("left out: {left}")));
    done.left.extend(reply.report.left);
    Ok(())
}

fn converse(workspace: &mut Workspace, assistant: Assistant, options: &QuestionOptions, done: &mut Done) -> Result<()> {
    if let Some(why) = workspace.why_read_only() {
        return Err(Error::new(format!("nothing was sent, since no answer could be kept: {why}")));
    }
    let view = workspace.view();
    say(&assistant.disclosure(&view, options));
    let cancel = cancel_on_ctrl_c();
    assistant.read(&view, options, &cancel, |reply, tests_left| {
        take(workspace, reply, done)?;
        say(&format!("{} to go.", counted(tests_left, "test")));
        Ok(())
    })?;
    if cancel.is_cancelled() {
        return Err(Error::new("cancelled; the answers so far are kept, and the same command goes on from there"));
    }
    let unread = workspace.view().draft().unread_by_assistant;
    if unread > 0 {
        warn([format!("{} left unread: too long for the model, or not answered.", counted(unread, "test"))]);
    }
    Ok(())
}

fn questions_text(paths: &[PathBuf]) -> String {
    if paths.is_empty() {
        return "No question is open. Review the draft in the window, or accept it with --accept.".into();
    }
    let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    format!(
        "{}\n\nThese hold the tests' text. Give each to a language model, pass its answers with --answer, and ask again.",
        names.join("\n")
    )
}

fn to_text(draft: &DraftView, weights: &Weights, done: &Done) -> String {
    let mut text = draft.progress() + "\n";
    if !draft.items.is_empty() {
        let mut rows =
            vec![["Data", "At stake", "Need it", "Make it", "Destroy it", "Open"].map(String::from).to_vec()];
        for item in weights.ranked(draft).into_iter().filter(|item| item.fields.is_some()).take(MOST_SHOWN) {
            let counts = [item.count(Role::Needs), item.count(Role::Makes), item.count(Role::Destroys), item.open];
            let mut row = vec![item.name.clone(), weights.at_stake(item).to_string()];
            row.extend(counts.map(|count| count.to_string()));
            rows.push(row);
        }
        _ = writeln!(text, "\n{}\n{}", table(rows), weights.advice(draft));
        for question in weights.questions(draft).iter().filter(|question| question.is_open) {
            _ = writeln!(text, "  {}", question.text);
        }
    }
    let findings = &draft.findings;
    for finding in findings.iter().take(MOST_SHOWN) {
        let subject = if finding.test.is_empty() { &finding.item } else { &finding.test };
        _ = writeln!(text, "Check {subject}: {}", finding.says);
    }
    if findings.len() > MOST_SHOWN {
        _ = writeln!(text, "{} more to check are in --json and in the window.", findings.len() - MOST_SHOWN);
    }
    if !done.questions.is_empty() {
        _ = writeln!(text, "\n{}", questions_text(&done.questions));
    }
    if done.accepted > 0 {
        _ = writeln!(text, "\nAccepted: {} changed.", counted(done.accepted, "test"));
    } else if draft.to_change > 0 {
        _ = writeln!(text, "\nNo plan has changed. --accept writes this into {}.", counted(draft.to_change, "test"));
    }
    text
}

fn to_json(draft: &DraftView, weights: &Weights, done: &Done) -> Value {
    let claim = |claim: &ClaimView| {
        let (role, state) = (claim.role.word(), claim.state.word());
        json!({"test": claim.test, "role": role, "entry": claim.says, "words": claim.words, "state": state})
    };
    let item = |item: &ItemView| {
        let claims: Vec<Value> = item.claims.iter().map(claim).collect();
        json!({"name": item.name, "at_stake_seconds": weights.at_stake(item), "claims": claims})
    };
    let question = |question: &ReviewQuestion| {
        let test = question.claim.map(|claim| &claim.test);
        json!({"question": question.text, "item": question.item.name, "test": test, "at_stake_seconds": question.stake})
    };
    let findings = draft.findings.iter();
    json!({
        "tests": draft.tests,
        "unknown": draft.unknown,
        "unread_by_assistant": draft.unread_by_assistant,
        "to_change": draft.to_change,
        "accepted": done.accepted,
        "items": weights.ranked(draft).into_iter().map(item).collect::<Vec<_>>(),
        "findings": findings.map(|found| json!({"test": found.test, "item": found.item, "says": found.says})).collect::<Vec<_>>(),
        "review": weights.questions(draft).iter().filter(|it| it.is_open).map(question).collect::<Vec<_>>(),
        "left": done.left,
        "questions": done.questions.iter().map(PathBuf::as_path).map(Path::to_string_lossy).collect::<Vec<_>>(),
    })
}
