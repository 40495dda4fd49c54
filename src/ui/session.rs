//! The thread that owns the open project. Instructions go in; the project as it then stands, and news, come out.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use super::job::{Busy, Workers};
use crate::facade::{Edit, Error, Id, ProjectView, Result, Workspace, guarded};

/// Shares and synced folders tell of no changes, so they are asked.
const LOOK_AT_TEAM_FOLDER: Duration = Duration::from_secs(1);

pub enum Instruction {
    Create(PathBuf),
    /// Makes the example with this index at this path, unless it is there from an earlier time.
    Example(usize, PathBuf),
    Open(PathBuf),
    Close,
    SaveAs(PathBuf),
    /// What only this other copy of the project holds.
    BringIn(PathBuf),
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

/// The names of what Undo and Redo would do, where they would do something.
#[derive(Clone, Default)]
pub struct History {
    pub undo: Option<String>,
    pub redo: Option<String>,
}

/// The open project, as the window last heard of it.
#[derive(Clone, Default)]
pub struct Opened {
    pub project: ProjectView,
    pub path: PathBuf,
    pub history: History,
    pub why_read_only: Option<String>,
    pub is_open_elsewhere: bool,
}

pub enum News {
    /// Another project, or none, is open now.
    Switched,
    Said(String),
    Warned(String),
    Failed(Error),
}

struct Message {
    instruction: Instruction,
    ticket: Ticket,
    busy: Busy,
}

struct Reply {
    opened: Option<Opened>,
    outcome: Result<Option<Id>>,
    news: Vec<News>,
    ticket: Ticket,
}

/// The window's end of the thread.
pub struct Session {
    pub opened: Option<Opened>,
    /// Grows with every change.
    pub revision: u64,
    workers: Workers,
    sender: Option<mpsc::Sender<Message>>,
    replies: mpsc::Receiver<Reply>,
    thread: Option<JoinHandle<()>>,
}

impl Session {
    pub fn new(workers: Workers) -> Self {
        let (sender, inbox) = mpsc::channel::<Message>();
        let (outbox, replies) = mpsc::channel();
        let window = workers.clone();
        let thread = std::thread::spawn(move || {
            let mut owner = ProjectOwner::default();
            loop {
                match inbox.recv_timeout(LOOK_AT_TEAM_FOLDER) {
                    Ok(Message { instruction, ticket, busy }) => {
                        _ = outbox.send(owner.reply_to(instruction, ticket));
                        drop(busy);
                    }
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        if owner.has_news_from_the_team() {
                            _ = outbox.send(owner.reply(Ok(None), Ticket::default()));
                            window.redraw();
                        }
                    }
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self { opened: None, revision: 0, workers, sender: Some(sender), replies, thread: Some(thread) }
    }

    pub fn send(&self, instruction: Instruction, ticket: Ticket) {
        if let Some(sender) = &self.sender {
            _ = sender.send(Message { instruction, ticket, busy: self.workers.busy() });
        }
    }

    pub fn take_news(&mut self) -> Vec<News> {
        let mut news = Vec::new();
        for reply in self.replies.try_iter() {
            self.opened = reply.opened;
            self.revision += 1;
            _ = reply.ticket.0.set(reply.outcome);
            news.extend(reply.news);
        }
        news
    }

    /// Waits until all that was sent is on disk.
    pub fn finish(&mut self) {
        self.sender = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

/// The thread's own end.
#[derive(Default)]
struct ProjectOwner {
    workspace: Option<Workspace>,
    news: Vec<News>,
    proposals_have_failed: bool,
}

impl ProjectOwner {
    fn reply_to(&mut self, instruction: Instruction, ticket: Ticket) -> Reply {
        let outcome = guarded(|| self.carry_out(instruction));
        if let Err(error) = &outcome {
            self.news.push(News::Failed(error.clone()));
        }
        self.reply(outcome, ticket)
    }

    fn has_news_from_the_team(&mut self) -> bool {
        let Some(workspace) = &mut self.workspace else { return false };
        let has_news = guarded(|| Ok(workspace.refresh())).unwrap_or(false);
        // Answers that cannot be taken would otherwise be tried, and reported, every second.
        if !self.proposals_have_failed {
            match guarded(|| workspace.take_proposals()) {
                Ok(news) => self.news.extend(news.into_iter().map(News::Said)),
                Err(why) => {
                    self.proposals_have_failed = true;
                    self.news.push(News::Failed(why));
                }
            }
        }
        has_news || !self.news.is_empty()
    }

    fn reply(&mut self, outcome: Result<Option<Id>>, ticket: Ticket) -> Reply {
        let opened = self.workspace.as_ref().map(|workspace| Opened {
            project: workspace.view(),
            path: workspace.path().map(PathBuf::from).unwrap_or_default(),
            history: History { undo: workspace.next_to_undo(), redo: workspace.next_to_redo() },
            why_read_only: workspace.why_read_only().map(String::from),
            is_open_elsewhere: workspace.is_open_elsewhere(),
        });
        Reply { opened, outcome, news: std::mem::take(&mut self.news), ticket }
    }

    fn carry_out(&mut self, instruction: Instruction) -> Result<Option<Id>> {
        match instruction {
            Instruction::Apply(edit) => return self.workspace()?.apply(edit),
            Instruction::Create(path) => self.switch_to(Some(Workspace::create(path)?)),
            Instruction::Example(index, path) if !path.exists() => {
                self.switch_to(Some(Workspace::create_example(&path, index)?));
            }
            Instruction::Open(path) | Instruction::Example(_, path) => self.open(&path)?,
            Instruction::Close => self.switch_to(None),
            Instruction::SaveAs(path) => {
                self.workspace()?.save_as(&path)?;
                self.news.push(News::Said(format!("Changes now go to {}", path.display())));
            }
            Instruction::BringIn(path) => {
                let said = self.workspace()?.bring_in(&path)?;
                self.news.push(News::Warned(said));
            }
            Instruction::Undo => {
                let label = self.workspace()?.undo()?;
                self.news.push(News::Said(format!("Undone: {label}")));
            }
            Instruction::Redo => {
                let label = self.workspace()?.redo()?;
                self.news.push(News::Said(format!("Redone: {label}")));
            }
        }
        Ok(None)
    }

    fn workspace(&mut self) -> Result<&mut Workspace> {
        self.workspace.as_mut().ok_or_else(|| Error::new("no project is open"))
    }

    fn open(&mut self, path: &Path) -> Result<()> {
        // Our own lock would make a second opening read-only.
        if let Some(own_path) = self.workspace.as_ref().and_then(Workspace::path)
            && own_path.canonicalize().ok() == path.canonicalize().ok()
        {
            self.switch_to(None);
        }
        self.switch_to(Some(Workspace::open(path)?));
        Ok(())
    }

    fn switch_to(&mut self, next: Option<Workspace>) {
        self.news.push(News::Switched);
        if let Some(workspace) = &next {
            for notice in workspace.notices() {
                self.news.push(News::Warned(notice.clone()));
            }
        }
        self.workspace = next;
        self.proposals_have_failed = false;
    }
}
