//! The thread that owns the open project, and what the window last heard from it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::JoinHandle;

use super::job::{Busy, Workers};
use crate::facade::{Edit, Error, Id, ProjectView, Result, Workspace, guarded};

pub enum Instruction {
    Create(PathBuf),
    /// Makes the example at this path, unless it is there from an earlier time.
    Example(usize, PathBuf),
    Open(PathBuf),
    Close,
    SaveAs(PathBuf),
    Apply(Edit),
    Undo,
    Redo,
}

impl Instruction {
    pub fn leaves_the_project(&self) -> bool {
        matches!(self, Self::Create(_) | Self::Example(..) | Self::Open(_) | Self::Close)
    }
}

/// Gets its outcome in the frame in which the project first shows the change: the id of what was saved, or why not.
#[derive(Clone, Default)]
pub struct Ticket(Arc<OnceLock<Result<Option<Id>>>>);

impl Ticket {
    pub fn outcome(&self) -> Option<&Result<Option<Id>>> {
        self.0.get()
    }
}

#[derive(Clone, Default)]
pub struct Opened {
    pub project: ProjectView,
    pub path: PathBuf,
    pub history: [Option<String>; 2],
    pub why_read_only: Option<String>,
}

struct Reply {
    opened: Option<Opened>,
    outcome: Result<Option<Id>>,
    news: Vec<News>,
    ticket: Ticket,
}

pub enum News {
    /// Another project, or none, is open now.
    Switched,
    Said(String),
    Warned(String),
    Failed(Error),
}

pub struct Session {
    pub opened: Option<Opened>,
    /// Grows with every change.
    pub revision: u64,
    workers: Workers,
    orders: Option<mpsc::Sender<(Instruction, Ticket, Busy)>>,
    replies: mpsc::Receiver<Reply>,
    thread: Option<JoinHandle<()>>,
}

impl Session {
    pub fn new(workers: Workers) -> Self {
        let ((orders, inbox), (outbox, replies)) = (mpsc::channel::<(Instruction, Ticket, Busy)>(), mpsc::channel());
        let thread = std::thread::spawn(move || {
            let mut workspace = None;
            for (order, ticket, _busy) in inbox {
                let mut news = Vec::new();
                let outcome = guarded(|| obey(order, &mut workspace, &mut news));
                news.extend(outcome.clone().err().map(News::Failed));
                let opened = workspace.as_ref().map(|open| Opened {
                    project: open.view(),
                    path: open.path().map(PathBuf::from).unwrap_or_default(),
                    history: [open.next_to_undo(), open.next_to_redo()],
                    why_read_only: open.why_read_only().map(String::from),
                });
                _ = outbox.send(Reply { opened, outcome, news, ticket });
            }
        });
        Self { opened: None, revision: 0, workers, orders: Some(orders), replies, thread: Some(thread) }
    }

    pub fn send(&self, order: Instruction, ticket: Ticket) {
        self.orders
            .iter()
            .zip([(order, ticket, self.workers.busy())])
            .for_each(|(orders, order)| _ = orders.send(order));
    }

    pub fn listen(&mut self) -> Vec<News> {
        let mut news = Vec::new();
        for reply in self.replies.try_iter() {
            (self.opened, self.revision) = (reply.opened, self.revision + 1);
            _ = reply.ticket.0.set(reply.outcome);
            news.extend(reply.news);
        }
        news
    }

    /// Waits until all that was ordered is on disk.
    pub fn finish(&mut self) {
        self.orders = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn obey(order: Instruction, open: &mut Option<Workspace>, news: &mut Vec<News>) -> Result<Option<Id>> {
    let next = match (order, open.as_mut()) {
        (Instruction::Create(path), _) => Some(Workspace::create(path)?),
        (Instruction::Example(index, path), _) if !path.exists() => Some(Workspace::create_example(&path, index)?),
        (Instruction::Open(path) | Instruction::Example(_, path), current) => {
            // Our own lock would make a second opening read-only.
            if current.is_some_and(|current| {
                current.path().and_then(|own| own.canonicalize().ok()) == path.canonicalize().ok()
            }) {
                *open = None;
                news.push(News::Switched);
            }
            Some(Workspace::open(path)?)
        }
        (Instruction::Close, _) => None,
        (_, None) => return Err(Error::new("no project is open")),
        (Instruction::Apply(edit), Some(workspace)) => return workspace.apply(edit),
        (Instruction::SaveAs(path), Some(workspace)) => {
            workspace.save_as(&path)?;
            news.push(News::Said(format!("Changes now go to {}", path.display())));
            return Ok(None);
        }
        (order @ (Instruction::Undo | Instruction::Redo), Some(workspace)) => {
            let said = match order {
                Instruction::Undo => format!("Undone: {}", workspace.undo()?),
                _ => format!("Redone: {}", workspace.redo()?),
            };
            news.push(News::Said(said));
            return Ok(None);
        }
    };
    news.push(News::Switched);
    news.extend(next.iter().flat_map(Workspace::notices).cloned().map(News::Warned));
    *open = next;
    Ok(None)
}
