//! A step as plain text, to paste into a tracker.

use super::{Evidence, OpenRun};
use crate::core::execution::run::planner::is_environment;
use crate::core::model::{Entry, SurpriseKind, Verdict};

impl OpenRun {
    pub fn bug_report(&self, index: usize, evidence: &Evidence) -> String {
        let row = &self.rows[index];
        let step = &self.view.rows[index].1;
        let mut lines = vec![format!("{} {}", row.test, row.title).trim().to_owned(), String::new()];
        for (name, value) in
            [("Build", &self.line.build), ("Environment", &row.environment), ("Tester", &self.line.tester)]
        {
            if !value.is_empty() {
                lines.push(format!("{name}: {value}"));
            }
        }
        add_section(&mut lines, "Preconditions", &step.test.preconditions);
        add_section(&mut lines, "The bench held", &self.bench_in_words(index));

        let failed_step = step.outcome.step_verdicts.iter().position(|verdict| *verdict == Some(Verdict::Fail));
        let mut actions = Vec::new();
        let mut expected = Vec::new();
        for (own_index, own) in step.test.steps.iter().enumerate() {
            let number = own_index + 1;
            let is_the_failed_one = failed_step == Some(own_index);
            actions.push(format!("{number}. {}{}", own.action, if is_the_failed_one { " (fails here)" } else { "" }));
            if !own.expected.is_empty() && (failed_step.is_none() || is_the_failed_one) {
                expected.push(format!("{number}. {}", own.expected));
            }
        }
        add_section(&mut lines, "Steps", &actions.join("\n"));
        add_section(&mut lines, "Expected", &expected.join("\n"));
        add_section(&mut lines, "Actual", &evidence.actual);
        add_section(&mut lines, "Note", &evidence.note);
        let attachments: Vec<&str> =
            step.outcome.attachments.iter().map(|attachment| attachment.name.as_str()).collect();
        add_section(&mut lines, "Attachments", &attachments.join("\n"));
        lines.join("\n")
    }

    /// All that the run has put on the bench, and not only what this test needs.
    fn bench_in_words(&self, index: usize) -> String {
        let step = &self.view.rows[index].1;
        let mut bench = self.view.bench_before(&self.project, index);
        bench.prepare(step, |task| !task.is_check() || task.measured.is_some());
        let in_words = |entry: &Entry| {
            if self.has_second_device { format!("{} on {}", entry.in_words(), entry.device) } else { entry.in_words() }
        };
        let mut lines: Vec<String> = step.test.setups.iter().map(|setup| format!("- {setup}")).collect();
        for entry in bench.entries().iter().filter(|entry| !is_environment(entry)) {
            lines.push(match bench.doubt_about(entry) {
                Some(cause) => format!("- perhaps {} ({cause})", in_words(entry)),
                None => format!("- {}", in_words(entry)),
            });
        }
        for surprise in step.outcome.surprises.iter().filter(|surprise| surprise.kind == SurpriseKind::AlsoHadTo) {
            lines.push(format!("- also done: {}", surprise.text));
        }
        lines.join("\n")
    }
}

fn add_section(lines: &mut Vec<String>, heading: &str, text: &str) {
    if !text.trim().is_empty() {
        lines.push(format!("\n{heading}:\n{}", text.trim()));
    }
}
