//! Telling a matrix that is no kernel at all from one that is a little indefinite.

use crate::{Error, Gram, Precision, submatrix};

const SAMPLE: usize = 96;
/// The negative eigenvalues may add up to this share of the positive ones.
const MOST_NEGATIVE: f64 = 0.75;

/// Fails if evenly spaced rows of the matrix are grossly indefinite, as those of distances are.
///
/// The sample is centred first. An SVM's coefficients have a fixed sum, so only that part of the
/// matrix matters, and a kernel such as −‖x − z‖ passes.
pub fn check_definite(gram: &dyn Gram) -> Result<(), Error> {
    let count = gram.len().min(SAMPLE);
    let rows: Vec<usize> = (0..count).map(|index| index * gram.len() / count).collect();
    let mut sample = submatrix(gram, &rows, &rows)?;
    let scale = sample
        .iter()
        .fold(gram.accuracy(Precision::Double).largest, |most, entry| entry.abs().max(most));
    if count < 2 || scale == 0.0 {
        return Ok(());
    }
    sample = (&sample / scale + sample.transpose() / scale) / 2.0;
    let (means, mean) = (sample.column_mean(), sample.mean());
    let centred =
        sample.map_with_location(|row, column, entry| entry - means[row] - means[column] + mean);
    let spectrum = centred.symmetric_eigenvalues();
    let positive: f64 = spectrum.iter().map(|value| value.max(0.0)).sum();
    let negative: f64 = spectrum.iter().map(|value| (-value).max(0.0)).sum();
    // The second term allows for a matrix that was made in f32.
    if negative > MOST_NEGATIVE * positive + 1e-6 * count as f64 {
        return Err(Error::NotDefinite {
            rows: count,
            smallest: spectrum.min() * scale,
            largest: spectrum.max() * scale,
        });
    }
    Ok(())
}
