//! Proposes what begins a case, and ranks the proposals by one measure.
//!
//! Each case earns points for what marks it as one, and pays a toll: a share of what a typical case earns under the
//! proposal that has the best. A proposal's score is the sum over its cases. So it gains by each case that it finds, and
//! loses by each that is much poorer than the document's cases can be.

use super::outline::{Outline, Span};
use super::worth::{Evidence, Worth};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::layout::{Look, Sign, Start};

const TOLL_PERCENT: i64 = 40;
/// A proposal sets the toll only if it earns one in so many of the points that the richest earns.
const TELLING_SHARE: i64 = 5;

#[derive(Default)]
pub struct Proposal {
    pub starts: Vec<Start>,
    pub spans: Vec<Span>,
    /// One for each span.
    pub worths: Vec<Worth>,
    pub is_taught: bool,
}

/// A document, and the ways to read it.
pub struct Guess<'a> {
    pub outline: Outline<'a>,
    /// Never none. It is read by the first.
    pub proposals: Vec<Proposal>,
}

impl<'a> Guess<'a> {
    pub fn of(mut outline: Outline<'a>) -> Self {
        // Saying what the lines within a case mean must not move the cases.
        let lists = std::mem::take(&mut outline.layouts.given.lists);
        let proposals = proposals(&outline);
        outline.layouts.given.lists = lists;
        Self { outline, proposals }
    }

    /// `None` where it finds no case.
    pub fn evidence(&self) -> Option<Evidence> {
        let chosen = &self.proposals[0];
        let most = chosen.worths.iter().filter(|worth| worth.cases > 0).map(|worth| worth.evidence).max()?;
        Some(if chosen.is_taught { most.max(Evidence::Fair) } else { most })
    }
}

/// The layout's own way comes first if it finds any case, and then the best. Of equals, the first that was tried.
fn proposals(outline: &Outline) -> Vec<Proposal> {
    const MOST_STARTS: usize = 3;
    let mut under_an_id = vec![None; outline.lines.len()];
    let with_ids = outline.spans(&[Start::Line(Look::AnyHeading, Sign::Id)]);
    let is_a_file_a_case = outline.document.is_one_of_several && with_ids.len() == 1;
    for span in with_ids {
        // Under a bare id, or the only one of a folder's file, the title and the stages may be headings.
        let is_own = |at: &usize| {
            is_a_file_a_case
                || outline.lines[span.start()].has_bare_id()
                || !outline.lines[at - 1].is_heading()
                || *at == span.body.start
        };
        span.body.clone().take_while(is_own).for_each(|at| under_an_id[at] = span.heading);
    }
    let apply = |starts: Vec<Start>| Proposal::of(outline, starts, &under_an_id);
    let mut all: Vec<Proposal> = Vec::new();
    for proposal in candidates(outline).map(|start| apply(vec![start])) {
        if !proposal.spans.is_empty() && all.iter().all(|other| other.spans != proposal.spans) {
            all.push(proposal);
        }
    }
    // One heading that happens to look like an id says nothing of what is typical, nor do the pooled parts of a file.
    let most = all.iter().map(|proposal| proposal.score(0)).max().unwrap_or(0);
    let is_one_case = |it: &Proposal| it.starts == [Start::File] && it.worths[0].evidence > Evidence::Faint;
    let telling = all.iter().filter(|it| (it.cases() > 1 || is_one_case(it)) && TELLING_SHARE * it.score(0) >= most);
    let toll = telling.map(Proposal::typical_points).max().unwrap_or(0) * TOLL_PERCENT / 100;
    // A sheet with a header of tests is a list of them, whatever else it could be.
    let is_list = |it: &Proposal| {
        outline.document.is_sheet
            && outline.lines.iter().all(|line| line.block.rows().is_some())
            && it.starts == [Start::Row]
    };
    all.sort_by_key(|proposal| (!is_list(proposal), -proposal.score(toll)));
    // A document may hold its cases in several ways. A second way is a sure one, or the first with less asked of it.
    for other in all.iter().map(|proposal| proposal.starts[0].clone()).collect::<Vec<_>>() {
        let best = &all[0];
        let may_join = match other {
            Start::Row | Start::Line(_, Sign::Id | Sign::Steps) => true,
            Start::Line(look, _) => {
                best.starts.iter().any(|start| matches!(start, Start::Line(own, _) if *own == look))
            }
            _ => false,
        };
        if may_join && best.starts.len() < MOST_STARTS && !best.starts.contains(&other) {
            let both = apply([&best.starts[..], &[other]].concat());
            if both.score(toll) > best.score(toll) && both.cases_with_steps() > best.cases_with_steps() {
                all.insert(0, both);
            }
        }
    }
    // A folder may have files that the layout says nothing of.
    let taught_starts = &outline.layout().cases;
    let mut taught = apply(taught_starts.iter().filter(|start| **start != Start::Guessed).cloned().collect());
    if !taught.spans.is_empty() {
        if let Some(best) = all.first().filter(|_| taught_starts.contains(&Start::Guessed)) {
            let guessed = best.starts.iter().filter(|start| !taught_starts.contains(start));
            taught = apply(guessed.chain(&taught.starts).cloned().collect());
        }
        all.insert(0, Proposal { is_taught: true, ..taught });
    } else if all.is_empty() {
        all.push(Proposal::default());
    }
    all
}

/// Ways that nothing in a document can speak for, so that only the user can choose them.
pub fn offers(outline: &Outline) -> impl Iterator<Item = Proposal> {
    let starts = [Start::SingleRow, Start::Line(Look::Item, Sign::Any), Start::Line(Look::AnyHeading, Sign::Any)];
    starts.into_iter().map(|start| Proposal::of(outline, vec![start], &[])).filter(|offer| offer.cases() > 1)
}

fn candidates(outline: &Outline) -> impl Iterator<Item = Start> {
    const MOST_LABELS: usize = 24;
    let mut labels: Vec<_> = outline.lines.iter().filter_map(|line| line.label).filter(|it| !it.is_numbered).collect();
    labels.sort_by_key(|label| !matches!(label.column, Column::ID | Column::TITLE));
    let mut by_label = Vec::new();
    for start in labels.iter().map(|label| Start::Label(label.name.to_owned())) {
        if by_label.len() < MOST_LABELS && !by_label.contains(&start) {
            by_label.push(start);
        }
    }
    let is_likely = |start: &Start| match *start {
        Start::Line(Look::Checkbox, sign) => sign == Sign::Any,
        Start::Line(Look::InnermostItem, _) => false,
        Start::Line(Look::PlainLine, sign) => sign == Sign::Id,
        Start::Line(Look::Item | Look::InnerItem, sign) => matches!(sign, Sign::Id | Sign::Steps),
        _ => !matches!(start, Start::Line(_, Sign::Number | Sign::Any)),
    };
    [Start::Row, Start::File].into_iter().chain(Start::of_lines().filter(is_likely)).chain(by_label)
}

impl Proposal {
    /// `under_an_id` has for each line the heading with an id that it stands under.
    fn of(outline: &Outline, starts: Vec<Start>, under_an_id: &[Option<usize>]) -> Self {
        let mut spans = outline.spans(&starts);
        let mut worths: Vec<Worth> = Vec::new();
        for span in &spans {
            let first = outline.lines.get(span.start());
            let mut worth = match first.and_then(|line| line.block.rows()).filter(|_| span.is_table) {
                Some(rows) => Worth::of_rows(rows, outline.document.is_sheet),
                None => Worth::of_a_case(outline, span),
            };
            // There it takes much to be a case, and no part of that one.
            if let (Some(&Some(owner)), Some(first)) = (under_an_id.get(span.start()), first) {
                let is_stage = outline.lines[owner].has_bare_id() && first.id.is_none();
                if is_stage || worth.evidence == Evidence::Faint || !(first.is_heading() || worth.has_steps) {
                    worth.points = 0;
                }
            }
            worths.push(worth);
        }
        let is_taught = outline.layout().cases == starts && !outline.lines.is_empty();
        if starts == [Start::File] && worths[0].points == 0 && !outline.has_title() && !is_taught {
            (spans, worths) = Default::default();
        }
        Self { starts, spans, worths, is_taught: false }
    }

    pub fn cases(&self) -> usize {
        self.worths.iter().map(|worth| worth.cases).sum()
    }

    fn cases_with_steps(&self) -> usize {
        self.worths.iter().filter(|worth| worth.has_steps).map(|worth| worth.cases).sum()
    }

    fn typical_points(&self) -> i64 {
        let mut points: Vec<i64> = self.worths.iter().flat_map(|it| vec![it.points; it.cases]).collect();
        points.sort_unstable();
        points.get(points.len() / 2).copied().unwrap_or(0)
    }

    fn score(&self, toll: i64) -> i64 {
        self.worths.iter().map(|worth| worth.after(toll)).sum()
    }
}
