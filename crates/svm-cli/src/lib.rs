//! The `ksvm` command: options in, reports out, and no numerics between.
//!
//! ```no_run
//! let arguments = ["ksvm", "train", "penguins.csv", "--label", "species", "--cv", "5"];
//! let exit_code = svm_cli::run(arguments.map(Into::into).into());
//! ```
//!
//! - `app` picks the command and turns its result into an exit code.
//! - `commands` has a module for each subcommand; `options` has the groups that they share.
//! - `libsvm` has `svm-train`, `svm-predict` and `svm-scale`, whose range file is [`Ranges`].
//! - `training` fits for them all, under a `progress` bar, and `prediction` streams `answers`.
//! - `input` and `output` read and write; `report` and `text` put results in words.
//! - `picture` draws them.

mod answers;
mod app;
mod commands;
mod input;
mod libsvm;
mod options;
mod output;
mod picture;
mod prediction;
mod progress;
mod report;
mod text;
mod training;

pub use app::run;
pub use libsvm::Ranges;
