//! Runs the program as a user does.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

/// Splits as a shell does at spaces and double quotes. The examples are found from any folder.
fn command(line: &str) -> Command {
    let parts = line.split('"').enumerate();
    let words = parts.flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
    let mut command = Command::new(env!("CARGO_BIN_EXE_runorder"));
    command.args(words.map(|word| {
        if word.starts_with("assets/") { Path::new(env!("CARGO_MANIFEST_DIR")).join(word) } else { word.into() }
    }));
    command
}

fn json_of(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn answer(line: &str) -> Value {
    json_of(command(line).arg("--json").output().unwrap())
}

#[test]
fn every_command_in_the_manual_runs() {
    let pages = fs::read_dir("docs").unwrap().map(|page| page.unwrap().path()).filter(|page| page.is_file());
    let mut commands = 0;
    for page in pages.chain(["README.md".into()]) {
        let (folder, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(&page).unwrap());
        let blocks = text.split("```sh\n").skip(1).flat_map(|block| block.lines().take_while(|line| *line != "```"));
        for line in blocks.filter_map(|line| line.strip_prefix("runorder ")) {
            let output = command(line).current_dir(folder.path()).output().unwrap();
            assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
            commands += 1;
        }
    }
    assert!(commands >= 10);
}

#[test]
fn the_handset_suite_costs_what_the_thesis_measured() {
    let plan = answer("plan assets/examples/handset --choices");
    let group = &plan["setup_groups"][0]["groups"][0];
    assert_eq!(
        json!([plan["seconds"], plan["proved"], plan["listed_seconds"], group["ties"], group["ties_exact"]]),
        json!([262, true, 317, "24", true])
    );
    assert_eq!(answer("cost assets/examples/handset --order 3,4,5,2,6,1")["seconds"], 405);
    assert_eq!(answer("cost assets/examples/handset --order 1,2,6,5,4,3")["seconds"], 262);
}

#[test]
fn the_output_of_coverage_spares_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let matrix = folder.path().join("order.txt");
    fs::write(&matrix, "A:1 2\nB:2 3\n").unwrap();
    let output = command("coverage order.txt --out .").current_dir(folder.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("not written over"));
    assert_eq!(fs::read_to_string(matrix).unwrap(), "A:1 2\nB:2 3\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn paths_may_hold_spaces_and_other_scripts() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("Мои тесты (測試)");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("δοκιμές 1.csv"), "id,title\nA,Sign in\nB,Sign out\n").unwrap();
    fs::write(folder.join("نتائج.csv"), "id,verdict\nA,pass\nB,fail\n").unwrap();
    for line in [
        r#"import "Semaine été.runorder" "δοκιμές 1.csv""#,
        r#"record "Semaine été.runorder" نتائج.csv --cycle "第 1 週: a/b?""#,
        r#"report "Semaine été.runorder" --cycle "第 1 週: a/b?" --out "отчёт 1.html""#,
    ] {
        let output = command(line).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }
    assert!(fs::read_to_string(folder.join("отчёт 1.html")).unwrap().contains("Sign out"));
}

#[test]
fn bad_input_exits_1_and_makes_nothing_and_bad_usage_exits_2() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("tests.csv"), "id,needs\nA,+1 Email\n").unwrap();
    let output = command("import team.runorder tests.csv").current_dir(folder.path()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("tests.csv, row 2, column needs"), "{said}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(command("plan tests.csv --model both").output().unwrap().status.code(), Some(2));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command("list assets/examples/shop").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_gives_the_best_plan_so_far() {
    const CATCHES_SIGINT: u64 = 1 << 1;
    let search =
        command("plan assets/examples/shop --suite Cart --technique annealing --by-time --time-limit 3600 --json")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
    let caught = || {
        let status = fs::read_to_string(format!("/proc/{}/status", search.id())).unwrap();
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigCgt:")?.trim(), 16).ok()).unwrap()
    };
    while caught() & CATCHES_SIGINT == 0 {
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", search.id())]).status().unwrap();
    let plan = json_of(search.wait_with_output().unwrap());
    assert!(plan["seconds"].as_u64().unwrap() <= plan["listed_seconds"].as_u64().unwrap());
}

#[cfg(all(target_os = "linux", feature = "window"))]
#[test]
fn with_no_display_it_points_to_the_command_line() {
    let output =
        command("").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && said.contains("no display") && said.contains("runorder --help"),
        "{said}"
    );
}
