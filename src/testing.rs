//! What the tests of all modules share.

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::{Just, ProptestConfig, Strategy, any, prop_oneof};
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::core::model::{Model, Project};
use crate::core::plan::{Conditions, Suite, compile};
use crate::facade::planning::Planning;
use crate::facade::register::{OpenForm, TestForm};
use crate::facade::{Cancel, Plan, ProjectView, Request, Source, Workspace};

/// Far more than any test's search needs, so that each ends by itself.
pub const NO_LIMIT: Duration = Duration::from_secs(600);

pub fn workspace(sheets: &[&str]) -> Workspace {
    let mut workspace = Workspace::in_memory();
    let sources = sheets.iter().map(|sheet| Source::Pasted((*sheet).into()));
    workspace
        .import_with(&sources.collect::<Vec<_>>(), &Default::default())
        .unwrap_or_else(|why| panic!("{why}\n{sheets:#?}"));
    workspace
}

pub fn project(sheets: &[&str]) -> Project {
    workspace(sheets).project().clone()
}

/// `table` is CSV.
pub fn record(workspace: &mut Workspace, cycle: &str, table: &str) {
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    std::fs::write(&file, table).unwrap();
    workspace.record(&crate::facade::cycle::RecordRequest::new(file.path(), cycle)).unwrap();
}

/// Changes a test through its form.
pub fn edit_test(workspace: &mut Workspace, id: &str, fill: impl FnOnce(&mut TestForm)) {
    let view = workspace.view();
    let mut open = OpenForm::of(&view, view.test_named(id).unwrap()).unwrap();
    fill(&mut open.form);
    workspace.apply(open.edit().unwrap()).unwrap();
}

pub fn request() -> Request {
    Request { time_limit: NO_LIMIT, ..Request::default() }
}

pub fn plan(project: &Project, request: &Request) -> crate::Result<Plan> {
    planning(project, request)?.run(request.time_limit, &Cancel::default())
}

pub fn planning(project: &Project, request: &Request) -> crate::Result<Planning> {
    Planning::new(&ProjectView::for_tests(project), request)
}

/// How often a test repeats: `usual`, or what the environment asks for in a long run.
pub fn repeats(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |text| text.parse().expect("a number"))
}

pub fn random_project(seed: u64, tests: usize, has_flags: bool) -> Project {
    let [tests, data] = random_sheets(seed, tests, has_flags);
    project(&[&tests, &data])
}

pub fn random_coupled_project(seed: u64, tests: usize) -> Project {
    let [tests, data] = random_coupled_sheets(seed, tests);
    project(&[&tests, &data])
}

/// Few data and every rule of the model at once, but for flags unless `has_flags`.
pub fn random_sheets(seed: u64, tests: usize, has_flags: bool) -> [String; 2] {
    const DATA: &str = "name,kind,add,remove,clear,initial,within\nProject,count,40,15,20,,\nBuild,count,20,10,,,Project\n\
        Email,count,10,8,12,2,\nScreen,setting,6,,,home,\nHeadset,resource,45,,,,\nDBMS,flag,60,,,,\n";
    let mut rng = crate::core::random::rng(seed, 0);
    let mut sheet =
        String::from("id,needs,leaves,resources,setups,cluster,after,duration,priority,preconditions,surveyed\n");
    let cluster_from = rng.random_range(0..2 * tests);
    let has_two = rng.random_bool(0.4);
    for test in 0..tests {
        let mut needs = Vec::new();
        let mut leaves = Vec::new();
        for device in ["", " @ PUT 2"].into_iter().take(1 + usize::from(has_two && rng.random_bool(0.3))) {
            for name in [["Project", "Build"][rng.random_range(0..2)], "Email"] {
                needs.extend(
                    ["0", "1", "3", "at least 1", "at least 2"]
                        .get(rng.random_range(0..9))
                        .map(|amount| format!("{amount} {name}{device}")),
                );
                leaves.extend(
                    ["0", "1", "+1", "-1"]
                        .get(rng.random_range(0..12))
                        .map(|amount| format!("{amount} {name}{device}")),
                );
            }
            needs
                .extend(["home", "inbox"].get(rng.random_range(0..5)).map(|value| format!("Screen = {value}{device}")));
            leaves.extend(
                ["Screen = ?", "Screen = inbox", "reset"]
                    .get(rng.random_range(0..16))
                    .map(|entry| format!("{entry}{device}")),
            );
        }
        let is_clustered = (cluster_from..cluster_from + 2).contains(&test);
        let after =
            if test > 0 && rng.random_bool(0.15) { format!("T{}", rng.random_range(0..test)) } else { String::new() };
        let mut one_of = |cells: &[&'static str]| *cells.choose(&mut rng).unwrap();
        let resources = one_of(&["Headset", "", "", ""]);
        let phrase = one_of(&["Online", "", "", "", "", ""]);
        let setups = if has_flags && !is_clustered { one_of(&["DBMS = a", "DBMS = b", ""]) } else { "" };
        let cluster = if is_clustered { "C" } else { "" };
        let duration = one_of(&["30", "60", "200"]);
        let priority = one_of(&["1", "2", "5"]);
        sheet += &format!(
            "T{test},{},{},{resources},{setups},{cluster},{after},{duration},{priority},{phrase},no\n",
            needs.join(";"),
            leaves.join(";")
        );
    }
    [sheet, DATA.into()]
}

/// Recipes, times by value, wider names and waits, now and then on two devices and in a cluster.
pub fn random_coupled_sheets(seed: u64, tests: usize) -> [String; 2] {
    const DATA: &str = "name,kind,add,remove,initial,needs,leaves,counts_as\n\
        User,setting,20,,nobody,,Page = home,\nUser = nobody,value,4,,,,,\nUser = member,value,,,,,,anyone\n\
        User = admin,value,45,,,,,anyone\nPage,setting,5,,,,,\nPage = editor,value,8,,,Page = list,,\n\
        Draft,count,15,8,,User = anyone; Page = editor,Page = list,\n\
        Record,count,30,12,,User = admin; at least 1 Draft,-1 Draft,\n";
    let mut rng = crate::core::random::rng(seed, 1);
    let mut sheet = String::from("id,needs,leaves,cluster,after,wait,duration,priority,covers\n");
    for test in 0..tests {
        let mut one_of = |cells: &[&'static str]| *cells.choose(&mut rng).unwrap();
        let needs = [
            one_of(&["User = anyone", "User = member", "User = admin", "User = nobody", ""]),
            one_of(&["Page = home", "Page = list", "Page = editor", ""]),
            one_of(&["at least 1 Draft", "0 Draft", "2 Draft", "", ""]),
            one_of(&["at least 1 Record", "0 Record", "", ""]),
            if seed % 4 == 3 { one_of(&["User = admin @ PUT 2", "", ""]) } else { "" },
        ];
        let leaves = one_of(&["+1 Draft", "-1 Record", "Page = ?", "User = nobody", "reset", "", "", ""]);
        let duration = one_of(&["15", "40", "90"]);
        let priority = one_of(&["1", "2", "5"]);
        let wait = one_of(&["", "60", "200"]);
        let covers = one_of(&["R1", "R2", "R1; R3", ""]);
        let cluster = if seed.is_multiple_of(5) && test < 2 { "C" } else { "" };
        let after =
            if test > 0 && rng.random_bool(0.2) { format!("T{}", rng.random_range(0..test)) } else { String::new() };
        sheet +=
            &format!("T{test},{},{leaves},{cluster},{after},{wait},{duration},{priority},{covers}\n", needs.join(";"));
    }
    [sheet, DATA.into()]
}

/// Recipes drawn at random, each on the data below its own: with any need, any leaves, work that takes no time, and twins.
pub fn random_recipes(seed: u64, tests: usize) -> Project {
    const NEEDS: [&[&str]; 4] = [
        &["0 Order", "1 Order", "at least 2 Order"],
        &["User = guest", "User = admin", "User = member", "User = anyone"],
        &["0 Item", "2 Item", "at least 1 Item"],
        &["Page = home", "Page = list", "Page = editor"],
    ];
    const LEAVES: [&[&str]; 4] = [
        &["+1 Order", "-1 Order", "0 Order"],
        &["User = guest", "User = admin", "User = ?"],
        &["+1 Item", "-1 Item", "0 Item", "3 Item"],
        &["Page = home", "Page = list", "Page = ?"],
    ];
    let rng = &mut crate::core::random::rng(seed, 2);
    let mut cell = |entries: &[&[&'static str]], chance: f64| {
        let mut drawn = Vec::new();
        for of_one_item in entries {
            if rng.random_bool(chance) {
                drawn.push(*of_one_item.choose(rng).unwrap());
            }
        }
        drawn.join(";")
    };
    let mut data = String::from("name,kind,remove,clear,counts_as,add,needs,leaves\n");
    let rows = [
        ("Order,count,9,,", 1),
        ("User,setting,,,", 2),
        ("User = member,value,,,anyone", 2),
        ("User = admin,value,,,anyone", 2),
        ("Item,count,7,10,", 3),
        ("Page,setting,,,", 4),
    ];
    for (row, below) in rows {
        let time = cell(&[&["0", "3", "20", "45"]], 1.0);
        data += &format!("{row},{time},{},{}\n", cell(&NEEDS[below..], 0.4), cell(&LEAVES[below..], 0.3));
    }
    data += "Page = editor,value,,,,2,Page = list,\n";
    let mut sheet = String::from("id,needs,leaves,after,wait,duration\n");
    let mut sides = String::new();
    for test in 0..tests {
        let is_twin = test > 0 && !cell(&[&["twin"]], 0.25).is_empty();
        if !is_twin {
            sides = format!("{},{}", cell(&NEEDS, 0.5), cell(&LEAVES, 0.15));
        }
        let after = if test > 1 { cell(&[&["T0", "T1"]], 0.2) } else { String::new() };
        sheet += &format!("T{test},{sides},{after},{},30\n", cell(&[&["50", "150"]], 0.5));
    }
    project(&[&sheet, &data])
}

/// All the tests of a project, compiled.
pub fn suite_of(project: &Project, model: Model) -> Suite {
    let tests: Vec<_> = project.tests.values().cloned().collect();
    compile(project, &tests, &Conditions { model: Some(model), ..Conditions::default() }).unwrap()
}

/// Every order of `items`.
pub fn permutations(items: &[usize]) -> Vec<Vec<usize>> {
    let with = |orders: Vec<Vec<usize>>, &item: &usize| {
        orders
            .iter()
            .flat_map(|order| (0..=order.len()).map(move |at| [&order[..at], &[item], &order[at..]].concat()))
            .collect()
    };
    items.iter().fold(vec![Vec::new()], with)
}

/// Settings for `proptest`: `usual` cases, or `RUNORDER_FUZZ` times as many, and the same ones in every run.
pub fn seeded(usual: u32) -> ProptestConfig {
    ProptestConfig {
        cases: usual * repeats("RUNORDER_FUZZ", 1) as u32,
        rng_seed: RngSeed::Fixed(repeats("RUNORDER_SEED", 1)),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// One of `samples` with up to four spans replaced, for feeding to a parser. A failure shrinks to the fewest changes.
pub fn mutated(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    /// What means something to one of the parsers, between bars.
    const PIECES: &str = "\"|;|,|\t|\n|\r| @ |=|?|:|+|-|0|1|.|<|>|</|&|{|}|é|ß|İ|邮|\u{301}|\u{feff}| |reset|at least |\
        999999|99999999999999999999| min|1. |PUT 2|<p>|]]>|# |**|---";
    const LONGEST_COPY: usize = 40;
    let pieces: Vec<Vec<u8>> = PIECES.split('|').map(|piece| piece.as_bytes().to_vec()).collect();
    let copy_of_a_span =
        (select(samples.clone()), any::<Index>(), 0..LONGEST_COPY).prop_map(|(sample, start, length)| {
            sample[start.index(sample.len() + 1)..].iter().copied().take(length).collect()
        });
    let replacement =
        prop_oneof![1 => Just(Vec::new()), 2 => select(pieces), 1 => vec(any::<u8>(), 1), 1 => copy_of_a_span];
    let mutation = (any::<Index>(), select(vec![0, 1, 8, 27]), replacement);
    (select(samples), vec(mutation, 1..5)).prop_map(|(mut bytes, mutations)| {
        for (start, length, replacement) in mutations {
            let start = start.index(bytes.len() + 1);
            let end = bytes.len().min(start + length);
            bytes.splice(start..end, replacement);
        }
        bytes
    })
}

pub fn mutated_text(samples: &[&str]) -> impl Strategy<Value = String> + use<> {
    let samples = samples.iter().map(|text| text.as_bytes().to_vec()).collect();
    mutated(samples).prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}
