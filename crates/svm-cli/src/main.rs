//! The `ksvm` command.

fn main() -> std::process::ExitCode {
    svm_cli::run(std::env::args_os().collect())
}
