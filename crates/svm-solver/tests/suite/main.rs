//! Solutions are judged by optimality conditions written apart from the solver, in plain f64.

mod checks;
mod endings;
mod hard_margin;
mod optimum;
mod oracle;
