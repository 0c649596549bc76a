//! Which combinations of some columns are zero.

use nalgebra::{DMatrix, DVector};

/// A column that keeps less than this share of the largest sum of squares repeats earlier ones.
const ALIASED: f64 = 1e-10;

/// For each column that is a combination of earlier ones, that combination minus the column.
///
/// `products` holds the columns' sums of squares and products. For the columns (1, 1), (0, 1) and
/// (1, 0) there is one result, (1, −1, −1).
pub fn null_space(products: &DMatrix<f64>, scale: f64) -> Vec<DVector<f64>> {
    let size = products.ncols();
    // Gram and Schmidt's method, on the weights of the columns.
    let mut independent: Vec<(DVector<f64>, DVector<f64>)> = Vec::new();
    let mut null = Vec::new();
    for column in 0..size {
        let mut weights = DVector::zeros(size);
        weights[column] = -1.0;
        for (earlier, projector) in &independent {
            weights.axpy(-projector.dot(&weights), earlier, 1.0);
        }
        let image = products * &weights;
        let squares = image.dot(&weights);
        if squares > ALIASED * scale {
            independent.push((weights, image / squares));
        } else {
            null.push(weights);
        }
    }
    null
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_column_that_repeats_others() {
        let columns = DMatrix::from_column_slice(2, 3, &[1.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
        let null = null_space(&columns.tr_mul(&columns), 1.0);
        assert_eq!(null, [DVector::from_column_slice(&[1.0, -1.0, -1.0])]);
    }
}
