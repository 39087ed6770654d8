//! The solver sees only a matrix, so any objects with a kernel will do. The spectrum kernel counts
//! the pairs of equal substrings of one length; here it tells English from German.

use svm_gram::{FnGram, Options};
use svm_solver::{Problem, Settings, Status, solve};

const ENGLISH: [&str; 4] = [
    "the weather is getting worse",
    "she thought that they were right",
    "nothing is worth the trouble",
    "we are going to the other house",
];
const GERMAN: [&str; 4] = [
    "das wetter wird schlechter",
    "sie dachte dass ich recht habe",
    "nichts ist die anstrengung wert",
    "wir gehen in ein anderes haus",
];

/// The dot product of the two strings' counts of three-byte substrings, and so a kernel.
fn spectrum(a: &str, b: &str) -> f64 {
    let occurrences = |piece| b.as_bytes().windows(3).filter(|&other| other == piece).count();
    a.as_bytes().windows(3).map(occurrences).sum::<usize>() as f64
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let texts = [ENGLISH, GERMAN].concat();
    let rows: Vec<usize> = (0..texts.len()).collect();
    let is_english: Vec<bool> = rows.iter().map(|&row| row < ENGLISH.len()).collect();

    let gram = FnGram::new(texts.len(), |i, j| spectrum(texts[i], texts[j]), &Options::default())?;
    let problem = Problem::c_svc(&rows, &is_english, &vec![10.0; texts.len()])?;
    let solution = solve(&gram, &problem, &Settings::default(), &())?;
    assert_eq!(solution.status, Status::Converged);

    for (query, english) in [("they are thinking of the north", true), ("ich dachte nicht", false)]
    {
        let terms = texts.iter().zip(&solution.coefficients);
        let sum: f64 = terms.map(|(text, beta)| beta * spectrum(text, query)).sum();
        let score = sum + solution.bias;
        println!("{score:+.2} {query}");
        assert_eq!(score > 0.0, english);
    }
    Ok(())
}
