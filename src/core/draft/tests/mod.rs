//! The draft through the facade, on a small library's suite.

mod by_hand;
mod endpoint;
mod review;
mod runs;
mod simulation;

use crate::core::model::draft::Statement;
use crate::core::model::form::Field;
use crate::facade::draft::{AnswerReport, ClaimKey, ItemView};
use crate::facade::{Edit, Workspace};
use crate::testing;

const SUITE: &str = "ID,Title,Preconditions,Steps\n\
    A,Lend a book,The desk is open,\"1. Sign in at the desk\n2. Lend the book\"\n\
    B,Return a book,,\"1. Sign in at the desk\n2. Return the book\"\n\
    C,Renew a loan,,1. Renew the loan\n";

const VOCABULARY: &str = r#"{"data": [
    {"name": "Signed in as", "kind": "setting", "add": 20, "initial": "nobody", "values": ["nobody", "clerk"]},
    {"name": "Signed in as = clerk", "kind": "value", "counts_as": "anyone"},
    {"name": "Loan", "kind": "count", "add": 45, "remove": 10, "needs": "Signed in as = clerk"}]}"#;

const ROWS: &str = r#"{"tests": [
    ["A", 1, "Signed in as = clerk #1", "+1 Loan #2"],
    ["B", 1, "Signed in as = anyone #1; at least 1 Loan #T", "-1 Loan #2"],
    ["C", 0, "at least 1 loan", ""]]}"#;

fn answer(workspace: &mut Workspace, text: &str) -> AnswerReport {
    let reply = workspace.view().reply_of_text(text.into()).unwrap();
    workspace.apply(reply.edit).unwrap();
    reply.report
}

/// The suite as the assistant has read it.
fn drafted() -> Workspace {
    let mut workspace = testing::workspace(&[SUITE]);
    answer(&mut workspace, VOCABULARY);
    answer(&mut workspace, ROWS);
    workspace
}

fn accept(workspace: &mut Workspace) {
    workspace.apply(Edit::accept_draft()).unwrap();
}

/// All that the test itself holds.
fn entries(workspace: &Workspace, test: &str) -> String {
    let (_, test) = workspace.project().tests.named(test).unwrap();
    let all = Statement::all_in(test);
    all.iter().map(|statement| format!("{} {statement}", statement.field().column())).collect::<Vec<_>>().join("; ")
}

fn item(workspace: &Workspace, name: &str) -> ItemView {
    workspace.view().draft().items.into_iter().find(|item| item.name == name).unwrap()
}

fn claims_of(workspace: &Workspace, name: &str, tests: &[&str]) -> Vec<ClaimKey> {
    let claims = item(workspace, name).claims.into_iter();
    claims.filter(|claim| tests.contains(&claim.test.as_str())).map(|claim| claim.key).collect()
}
