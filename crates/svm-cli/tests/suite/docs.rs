//! The shell examples of the documentation run as written.

use std::fs;

use crate::sandbox::{Sandbox, repository};

/// Runs, in order and in one folder, the page's `sh` blocks that call `ksvm`, without their lines
/// that build or install. A block fenced as `sh ignore` needs files of the reader's own.
fn run_examples(page: &str) -> usize {
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir data; mv penguins.csv data");
    let blocks =
        text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("sh\n"));
    let mut count = 0;
    for block in blocks {
        let lines = block.lines().map(|line| match line.split_once(" -- ") {
            Some((cargo, arguments))
                if cargo.starts_with("cargo run") && !cargo.contains("--example") =>
            {
                format!("ksvm {arguments}")
            }
            _ => line.to_owned(),
        });
        let builds = |line: &String| {
            ["cargo ", "pip ", "git ", "scripts/"].iter().any(|tool| line.starts_with(tool))
        };
        let script = lines.filter(|line| !builds(line)).collect::<Vec<_>>().join("\n");
        if script.contains("ksvm ") {
            sandbox.ok(&script);
            count += 1;
        }
    }
    count
}

#[test]
fn the_readmes_examples_run() {
    assert!(run_examples("README.md") > 0);
}

#[test]
fn the_manuals_examples_run() {
    for entry in fs::read_dir(repository().join("docs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".md") {
            let examples = run_examples(&format!("docs/{name}"));
            assert!(examples > 0 || !["command.md", "from-libsvm.md"].contains(&&*name), "{name}");
        }
    }
}
