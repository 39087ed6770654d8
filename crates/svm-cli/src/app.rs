//! From the command line to an exit code.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};

use crate::commands::{CheckKernel, Convert, Inspect, Plot, Predict, Train, Tune};
use crate::libsvm::Tool;
use crate::options::Global;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  ksvm train penguins.csv --label species --cv 5 -o penguins.ksvm
  ksvm predict penguins.ksvm new.csv
  ksvm svm-train -c 8 -g 0.5 heart_scale";

/// Kernel support vector machines, on tables and LIBSVM files
#[derive(Parser)]
#[command(name = "ksvm", version, after_help = EXAMPLES)]
struct App {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    Train(Box<Train>),
    Tune(Box<Tune>),
    Predict(Predict),
    Inspect(Inspect),
    Plot(Plot),
    CheckKernel(CheckKernel),
    Convert(Convert),
    /// LIBSVM's svm-train, with its flags and files
    SvmTrain,
    /// LIBSVM's svm-predict, with its flags and files
    SvmPredict,
    /// LIBSVM's svm-scale, with its flags and files
    SvmScale,
}

/// Runs the command with these arguments, the first being the name that it was called by.
///
/// The exit code is 1 if `check-kernel` finds a witness and 2 after an error; LIBSVM's tools keep
/// their own 1 for an error. This sets up rayon's global pool, so call it once in a process.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    // LIBSVM's tools are called by a link of their name, or as a subcommand.
    let tool = |at: usize| Tool::named(Path::new(arguments.get(at)?).file_stem()?);
    let tool = (0..2).find_map(|at| Some((tool(at)?, &arguments[at + 1..])));
    match tool {
        Some((tool, arguments)) => exit(start_threads(None).and_then(|()| tool.run(arguments)), 1),
        None => exit(App::parse_from(arguments).run(), 2),
    }
}

impl App {
    fn run(self) -> Result<ExitCode> {
        let global = &self.global;
        start_threads(global.threads)?;
        match self.command {
            Command::Train(command) => command.run(global)?,
            Command::Tune(command) => command.run(global)?,
            Command::Predict(command) => command.run(global)?,
            Command::Inspect(command) => command.run(global)?,
            Command::Plot(command) => command.run(global)?,
            Command::CheckKernel(command) => return command.run(global),
            Command::Convert(command) => command.run()?,
            Command::SvmTrain | Command::SvmPredict | Command::SvmScale => {
                anyhow::bail!("LIBSVM's commands take only LIBSVM's options, after their name")
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The main thread joins the pool, so that parallel steps need no handover.
fn start_threads(count: Option<u16>) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from));
    pool.use_current_thread().build_global().context("cannot start threads")
}

fn exit(result: Result<ExitCode>, failure: u8) -> ExitCode {
    result.unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        output::note(format_args!("error: {error:#}"));
        failure.into()
    })
}
