//! An order by coverage as a folder: the order, its fitness, its curve and the search's log.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Sheet, render, save};
use crate::core::coverage::{Ordered, Subject};
use crate::error::{At, Result, refuse};

/// Writes nothing if a file would take the place of one of the `inputs`.
pub fn save_folder(subject: &Subject, ordered: &Ordered, folder: &Path, inputs: &[PathBuf]) -> Result<()> {
    use super::Cell::Number;
    let name = |test: usize| subject.coverage.tests[test].as_str();
    let order: String = ordered.order.iter().flat_map(|&test| [name(test), "\n"]).collect();
    let measures = [
        ("area", Some(ordered.area)),
        ("published area", Some(ordered.published_area)),
        ("apfd", ordered.apfd),
        ("apfd_cost", ordered.apfd_cost),
    ];
    let fitness = measures.into_iter().filter_map(|(name, value)| Some(vec![name.into(), Number(value?)]));
    let point = |(at, (&test, &(spent, covered))): (usize, (&usize, &(f64, usize)))| {
        vec![(at + 1).into(), name(test).into(), ordered.adds(at).into(), covered.into(), Number(spent)]
    };
    let sheets = [
        Sheet::new("fitness.csv", ["measure", "value"], fitness),
        Sheet::new(
            "curve.csv",
            ["position", "test", "adds", "covered", "cost spent"],
            ordered.order.iter().zip(&ordered.curve).enumerate().map(point),
        ),
        Sheet::new(
            "log.csv",
            ["generation or round", "best area"],
            ordered.log.iter().map(|&(step, area)| vec![step.into(), Number(area)]),
        ),
    ];
    let mut files = vec![("order.txt", order.into_bytes()), ("curve.svg", figure(ordered)?.into_bytes())];
    for sheet in &sheets {
        files.push((sheet.name, sheet.csv()?));
    }
    for target in files.iter().filter_map(|(name, _)| folder.join(name).canonicalize().ok()) {
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
            refuse!("{}: it is not written over, since it was just read; give another folder", target.display());
        }
    }
    std::fs::create_dir_all(folder).at(folder.display())?;
    files.iter().try_for_each(|(name, bytes)| save(&folder.join(name), bytes))
}

/// Up to a little past full coverage, since the rest is flat.
fn figure(ordered: &Ordered) -> Result<String> {
    let full = ordered.curve[ordered.full_after() - 1].0;
    let all = ordered.curve[ordered.curve.len() - 1].0;
    let widest = if full > 0.0 { (full * 1.15).min(all) } else { all };
    let place = |&(spent, covered): &(f64, usize)| {
        (600.0 * spent.min(widest) / widest, 300.0 - 300.0 * covered as f64 / ordered.items() as f64)
    };
    let corners = ordered.curve[..ordered.full_after()].iter().chain(ordered.curve.last()).map(place);
    let content = json!({
        "title": format!("{}: area {:.6}", ordered.method.name(), ordered.area),
        "points": corners.map(|(x, y)| format!(" {x:.1},{y:.1}")).collect::<String>(),
        "full": 600.0 * full / widest,
        "full_after": ordered.full_after(),
        "costs": ([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| format!("{:.*}", if widest < 100.0 { 2 } else { 0 }, share * widest))),
        "items": ordered.items(),
    });
    render("curve.xml", include_str!("../../../../assets/templates/curve.svg"), &content)
}
