//! A cost a line, perhaps after the test's name.

use rustc_hash::FxHashSet;

use super::Matrix;
use super::layouts::split_name;
use crate::core::model::cell::unquote;
use crate::core::model::{Key, Millis, limits};
use crate::error::{Result, refuse};

const DEAREST: f64 = 1e15;

/// A number, or a time, which counts in seconds.
fn cost(text: &str) -> Option<f64> {
    let text = unquote(text.trim_end_matches([',', ';']));
    text.parse().ok().or_else(|| Millis::parse_unlimited(&text, Millis::SECOND).ok().map(Millis::seconds))
}

/// The one cell that names a test and the one that is a cost, in any order and among any others.
fn among_cells<'a>(line: &'a str, known: &FxHashSet<Key>) -> Option<(&'a str, &'a str)> {
    let mark = ['\t', ';', ','].into_iter().find(|&mark| line.contains(mark))?;
    let (costs, mut names): (Vec<_>, Vec<_>) = line.split(mark).partition(|cell| cost(cell).is_some());
    names.retain(|name| known.contains(&Key::of(&unquote(name))));
    if let ([name], [cost]) = (&names[..], &costs[..]) { Some((name, cost)) } else { None }
}

fn name_and_cost<'a>(line: &'a str, known: &FxHashSet<Key>) -> (&'a str, &'a str) {
    let at_colon = || line.rsplit_once(':').filter(|(_, rest)| cost(rest).is_some());
    among_cells(line, known).or_else(at_colon).unwrap_or_else(|| split_name(line))
}

pub fn read(text: &str, matrix: &Matrix) -> Result<Vec<f64>> {
    let known: FxHashSet<Key> = matrix.tests.iter().map(|name| Key::of(name)).collect();
    let named = |line| name_and_cost(line, &known);
    let lines =
        (1..).zip(text.lines()).filter(|(_, line)| line.contains(|c: char| !c.is_whitespace() && !",;".contains(c)));
    let is_heading = |&(_, line): &(usize, _)| {
        cost(line).or_else(|| cost(named(line).1)).is_none() && !known.contains(&Key::of(named(line).0))
    };
    let lines: Vec<(usize, &str)> = lines.skip_while(is_heading).take(limits::TESTS + 1).collect();
    if lines.is_empty() {
        refuse!("no line gives a cost: write one a line, perhaps after the test's name");
    }
    // "3,5" is test 3 at 5 only where every line begins with another test.
    let names: Vec<String> = lines.iter().map(|&(_, line)| unquote(named(line).0)).collect();
    let all_are_tests = names.iter().map(|name| Key::of(name)).collect::<FxHashSet<_>>() == known;
    let has_two_cells = |line| cost(named(line).1).is_some();
    let has_names = lines.iter().any(|&(_, line)| has_two_cells(line) && cost(line).is_none())
        || (all_are_tests && lines.iter().all(|&(_, line)| has_two_cells(line)));
    let read = |&(number, line): &(usize, _)| match cost(if has_names { named(line).1 } else { line }) {
        Some(cost) if (0.0..=DEAREST).contains(&cost) => Ok(cost),
        _ => refuse!(
            "line {number}: \"{line}\" gives no cost{}: type a number from 0 to 10^15",
            if has_names { " after a name" } else { "" }
        ),
    };
    matrix.join(if has_names { Some(&names) } else { None }, lines.iter().map(read).collect::<Result<_>>()?, |_| false)
}
