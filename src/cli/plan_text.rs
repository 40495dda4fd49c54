//! A plan as text for a terminal.

use super::terminal::table;
use crate::facade::planning::{RoundTimes, Summary, Trust};
use crate::facade::prioritize::{Movement, PlanView, ResultView};
use crate::facade::{Millis, counted};

const MOST_SAVINGS_SHOWN: usize = 10;

pub fn of_team(result: &ResultView, with_choices: bool) -> String {
    let Some(team) = &result.team else { return String::new() };
    let mut text =
        format!("Finished after {}: {}\n", team.finish, if team.is_proved { "proved best" } else { "the best found" });
    for share in &result.shares {
        if result.shares.len() > 1 {
            text += &format!("\n== {}, on a bench of their own: {} in all\n", share.tester, share.finish);
        }
        if !share.rows.is_empty() {
            text += &of_plan(share, with_choices);
        }
    }
    if !team.left_out.is_empty() {
        let ids: Vec<&str> = team.left_out.iter().map(|[id, ..]| id.as_str()).collect();
        text += &format!("\nLeft out: {}\n", ids.join(", "));
    }
    text
}

pub fn of_plan(plan: &PlanView, with_choices: bool) -> String {
    let mut text = figures(&plan.summary);
    if plan.plan.has_stopped_gaining() {
        text += "The search ended early, since it had stopped gaining. With a longer --time-limit it tries harder.\n";
    }
    text += "\nThe order. Tests with no * are in listed order, and a * marks one that moved among them.\n";
    let choices = if with_choices { plan.other_choices() } else { Vec::new() };
    let mut rows = Vec::new();
    for (position, row) in plan.rows.iter().enumerate() {
        if let Some(setup) = &row.new_setup {
            text += &format!("{}\n{setup}\n", table(std::mem::take(&mut rows)));
        }
        let mark = if row.movement == Movement::Stayed { ' ' } else { '*' };
        let time = if row.preparation > Millis(0) { row.preparation.to_string() } else { String::new() };
        let mut cells =
            vec![format!("{:>3}{mark}", position + 1), row.id.clone(), row.title.clone(), time, row.tasks.clone()];
        cells.extend(plan.plan.risk_in_words(&row.id));
        if let Some(others) = choices.get(position).filter(|others| !others.is_empty()) {
            cells.push(format!("or {others}"));
        }
        rows.push(cells);
    }
    text += &table(rows);
    if plan.summary.trust != Trust::NothingKnown {
        text += "\nClosure groups, which share no data with each other:\n";
        let groups = plan.groups().into_iter();
        text += &table(groups.map(|group| {
            vec![group.name, counted(group.positions.len(), "test"), group.preparation.to_string(), group.ties]
        }));
    }
    text
}

fn figures(summary: &Summary) -> String {
    let mut text = summary.headline.clone();
    if let Some(share) = &summary.share_of_round {
        text += &format!(": {share}");
    }
    text += ".";
    if summary.trust != Trust::NothingKnown {
        text += &format!(" {}.\n", summary.standing);
        if let Some(parts) = &summary.parts_of_saving {
            text += &format!("{parts}\n");
        }
        text += &table([round("Planned", summary.planned, summary), round("As listed", summary.listed, summary)]);
    } else {
        text += "\n";
    }
    for advice in summary.regrouping.iter().chain(&summary.advice) {
        text += &format!("{advice}\n");
    }
    if !summary.savings.is_empty() {
        text += "\nWhere the difference comes from:\n";
        let largest = summary.savings.iter().take(MOST_SAVINGS_SHOWN);
        text += &table(largest.map(|saving| vec![saving.name.clone(), saving.in_words.clone()]));
        if summary.savings.len() > MOST_SAVINGS_SHOWN {
            let rest: i64 =
                summary.savings[MOST_SAVINGS_SHOWN..].iter().map(|saving| saving.planned.0 - saving.listed.0).sum();
            text += &format!("  All else {}\n", crate::facade::planning::change_in_words(rest));
        }
    }
    text
}

fn round(name: &str, times: RoundTimes, summary: &Summary) -> Vec<String> {
    let mut cells = vec![format!("{name}:")];
    let in_either = summary.planned.parts().into_iter().zip(summary.listed.parts()).map(|(one, other)| one.1 + other.1);
    for ((part, time), in_either) in times.parts().into_iter().zip(in_either) {
        if part == "steps" && summary.steps_are_assumed {
            cells.push(format!("{time} of steps (estimated)"));
        } else if in_either > Millis(0) {
            cells.push(format!("{time} of {part}"));
        }
    }
    cells
}
