//! Feeds every parser seeded mutations of good input. `RUNORDER_FUZZ` sets how many.

use std::fs;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::facade::{Planning, Survey, Workspace, checks, leaves};
use crate::matrix::Matrix;
use crate::model::{Entry, Millis, Side, cell};
use crate::testing::{repeats, request};

const PIECES: &str = "\"|;|,|\t|\n|\r| @ |=|?|:|+|-|0|1|.|<|>|</|&|{|}|é|ß|İ|邮|\u{301}|\u{feff}| |reset|at least |999999|99999999999999999999| min|1. |PUT 2|<p>|]]>";

fn mutations(samples: Vec<Vec<u8>>, share: u64) -> impl Iterator<Item = Vec<u8>> {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    (0..repeats("RUNORDER_FUZZ", 300) * share).map(move |seed| {
        let mut rng = crate::plan::rng(seed, 0);
        let mut bytes = samples.choose(&mut rng).unwrap().clone();
        for _ in 0..rng.random_range(1..5) {
            let (other, from) = (samples.choose(&mut rng).unwrap(), rng.random_range(0..=bytes.len()));
            let to = (from + rng.random_range(0..4usize).pow(3)).min(bytes.len());
            let put: Vec<u8> = match rng.random_range(0..5) {
                0 => vec![rng.random()],
                1 => other[rng.random_range(0..other.len())..].iter().copied().take(rng.random_range(0..40)).collect(),
                2 => Vec::new(),
                _ => pieces.choose(&mut rng).unwrap().as_bytes().to_vec(),
            };
            bytes.splice(from..to, put);
        }
        bytes
    })
}

fn texts(samples: &[&str], share: u64) -> impl Iterator<Item = String> {
    mutations(samples.iter().map(|text| text.as_bytes().to_vec()).collect(), share)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

#[test]
fn entries_and_times_that_read_are_written_so_that_they_read_the_same() {
    for text in texts(&["2 Email @ AUX 2; Language = de", "\"3 GIFs; big\"\n+1 A; reset", "1m 30s", "0:57", "1,5"], 100)
    {
        for (side, entries) in [Side::Needs, Side::Leaves]
            .into_iter()
            .filter_map(|side| Some((side, Entry::parse_cell(&text, side).ok()?)))
        {
            assert_eq!(Entry::parse_cell(&cell::write(&entries), side), Ok(entries), "{text:?}");
        }
        Millis::parse(&text, Millis::SECOND)
            .into_iter()
            .for_each(|time| assert_eq!(Millis::parse(&time.cell(), Millis::SECOND), Ok(time)));
    }
}

#[test]
fn a_matrix_that_reads_is_a_rectangle() {
    for text in texts(
        &[
            "1 2\n\n3 4\n",
            "a:1 2\nb:3\n",
            "t,x,y\n\"a\",1,0\nb,0,1\n",
            "0110\n1000\n",
            "TN:a\nSF:x\nDA:1,1\nend_of_record\n",
        ],
        100,
    ) {
        let is_rectangle = |matrix: Matrix| {
            matrix.rows.len() == matrix.tests.len() && matrix.rows.iter().all(|row| row.len() == matrix.width())
        };
        assert!(Matrix::parse(&text).map_or(true, is_rectangle), "{text:?}");
    }
}

/// Its checksums are mended, so that the damage gets past them.
#[test]
fn a_journal_that_reads_can_be_shown() {
    for text in texts(&[include_str!("../tests/fixtures/format-1.runorder")], 2) {
        let mended = |(at, line): (usize, &str)| match line.split_once(' ').filter(|_| at > 0) {
            Some((_, body)) => format!("{:08x} {body}\n", crc32fast::hash(body.as_bytes())),
            None => format!("{line}\n"),
        };
        let Ok((project, _)) = crate::store::read(text.lines().enumerate().map(mended).collect::<String>().as_bytes())
        else {
            continue;
        };
        assert_eq!(crate::facade::feedback::Live::of(&project).rounds.len(), project.rounds.len());
        project.plans.values().for_each(|plan| _ = crate::facade::Sheaf::of_saved(&project, plan));
        crate::run::learn::estimates(&project, "");
    }
}

#[test]
fn an_import_is_refused_or_can_be_stored_surveyed_and_planned() {
    let files = ["tests/fixtures/formats", "assets/examples/handset"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let (input, stored) = (folder.path().join("input"), folder.path().join("stored"));
    for bytes in mutations(files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect(), 1) {
        fs::write(&input, &bytes).unwrap();
        let Ok(mut workspace) = Workspace::read(&[&input]) else { continue };
        workspace.save_as(&stored).unwrap_or_else(|why| panic!("{why}: {}", String::from_utf8_lossy(&bytes)));
        assert_eq!(Workspace::read(&[&stored]).unwrap().project(), workspace.project());
        fs::remove_file(&stored).unwrap();
        let project = workspace.project();
        _ = (Survey::of(project), leaves::proposals(project), checks::findings(project));
        Planning::new(project, &request())
            .into_iter()
            .for_each(|planning| assert_eq!(planning.glimpse().order().len(), project.tests.len()));
    }
}
