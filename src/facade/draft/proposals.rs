//! The way into the draft for an assistant that works beside the window, and so cannot write to the project file.

use std::path::{Path, PathBuf};

use super::AnswerReport;
use crate::core::store::team::proposals::Proposal;
use crate::error::{Result, refuse};
use crate::facade::import::Choices;
use crate::facade::{Edit, ProjectView, Source, Workspace, is_project};

/// Opens a proposal that is a layout, and no answer for the draft.
const LAYOUT_MARK: &str = "layout: ";

/// A project that is read anew for each use, and never locked.
#[derive(Debug, Clone)]
pub struct ServedProject(PathBuf);

impl ServedProject {
    pub fn at(path: &Path) -> Result<Self> {
        if path.exists() && !is_project(path) {
            refuse!("{}: it is no Runorder project; make one with runorder import", path.display());
        }
        let served = Self(std::path::absolute(path)?);
        served.view()?;
        Ok(served)
    }

    /// With the answers that are still waiting in its draft.
    pub fn view(&self) -> Result<ProjectView> {
        // These are read first. One that is taken in meanwhile is then seen twice, and not missed.
        let waiting = Proposal::waiting(&self.0);
        let mut workspace = Workspace::read(&[&self.0])?;
        for proposal in waiting.into_iter().filter(|proposal| !proposal.text.starts_with(LAYOUT_MARK)) {
            // The project's writer reports one that cannot be used.
            workspace.apply(Edit::take_answer(proposal.text)).ok();
        }
        Ok(workspace.view())
    }

    pub fn propose(&self, answer: &str) -> Result<AnswerReport> {
        let reply = self.view()?.reply_of_text(answer.to_owned())?;
        Proposal::add(&self.0, answer)?;
        Ok(reply.report)
    }

    /// Gives how `sample` reads by the layout, as `list --json` does.
    pub fn propose_layout(&self, layout: &str, sample: String) -> Result<String> {
        let mut trial = Workspace::in_memory();
        let report = trial.import_with(&[Source::Pasted(sample)], &Choices::of_layout(layout)?)?;
        Proposal::add(&self.0, &format!("{LAYOUT_MARK}{layout}"))?;
        Ok(trial.view().list_json(&report))
    }
}

impl Workspace {
    /// Takes the waiting answers into the draft, if this is the project's writer. Says what came of each.
    pub(crate) fn take_proposals(&mut self) -> Result<Vec<String>> {
        let mut news = Vec::new();
        let Some(path) = self.path().filter(|_| self.why_read_only().is_none()) else { return Ok(news) };
        for proposal in Proposal::waiting(path) {
            if let Some(Ok(edit)) = proposal.text.strip_prefix(LAYOUT_MARK).map(Edit::propose_layout) {
                self.apply(edit)?;
                proposal.remove()?;
                news.push("Your assistant has proposed a layout. The preview of an import offers it.".into());
                continue;
            }
            match self.view().reply_of_text(proposal.text.clone()) {
                Ok(reply) => {
                    self.apply(reply.edit)?;
                    proposal.remove()?;
                    news.push(format!("Your assistant has answered. {}", reply.report.summary()));
                }
                Err(why) => news.push(format!("{} was left out: {why}", proposal.set_aside()?.display())),
            }
        }
        Ok(news)
    }
}

/// What to paste into each of the common clients, so that it starts `program` for the project.
pub fn client_setups(program: &Path, project: &Path) -> Vec<(&'static str, String)> {
    let (program, project) = (program.to_string_lossy(), project.to_string_lossy());
    let command = format!("{} mcp {}", for_a_shell(&program), for_a_shell(&project));
    let server = serde_json::json!({"runorder": {"command": program, "args": ["mcp", project]}});
    vec![
        ("Claude Code", format!("claude mcp add runorder -- {command}")),
        ("Codex", format!("codex mcp add runorder -- {command}")),
        ("Claude Desktop, Cursor or Gemini CLI", serde_json::json!({"mcpServers": server}).to_string()),
        ("VS Code", serde_json::json!({"servers": server}).to_string()),
    ]
}

fn for_a_shell(path: &str) -> String {
    if cfg!(windows) { format!("\"{path}\"") } else { format!("'{}'", path.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_wait_while_the_project_is_open_elsewhere_and_are_taken_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("loans.runorder");
        let mut writer = crate::testing::workspace(&["ID,Title\nA,Renew a loan\n"]);
        writer.save_as(&path).unwrap();
        let served = ServedProject::at(&path).unwrap();
        served.propose(r#"{"name": "Loan", "kind": "count"}"#).unwrap();
        assert_eq!(served.propose(r#"["A", 0, "1 Loan", ""]"#).unwrap().left, [""; 0]);
        assert!(served.propose("I cannot.").is_err());
        Proposal::add(&path, "Nor can I.").unwrap();
        assert_eq!(Workspace::open(&path).unwrap().take_proposals().unwrap(), [""; 0]);

        let news = writer.take_proposals().unwrap();
        assert!(news[1].ends_with("Took 1 test.") && news[2].contains(".refused was left out"), "{news:?}");
        assert_eq!(writer.take_proposals().unwrap(), [""; 0]);
        for view in [writer.view(), served.view().unwrap()] {
            assert_eq!((view.draft().unread_by_assistant, view.draft().to_change), (0, 1));
        }
    }
}
