//! The little linear algebra that a dozen parameters need.

/// A square matrix, by row.
pub(super) type Matrix = Vec<Vec<f64>>;

/// The lower triangle `L` for which `L Lᵀ` is `matrix`, which must be positive definite.
pub(super) fn cholesky(matrix: &Matrix) -> Matrix {
    let size = matrix.len();
    let mut lower = vec![vec![0.0; size]; size];
    for row in 0..size {
        for column in 0..=row {
            let rest = matrix[row][column] - dot(&lower[row][..column], &lower[column][..column]);
            lower[row][column] =
                if column == row { rest.max(1e-18).sqrt() } else { rest / lower[column][column] };
        }
    }
    lower
}

/// The `x` for which `matrix x` is `vector`.
pub(super) fn solve(matrix: &Matrix, mut vector: Vec<f64>) -> Vec<f64> {
    let lower = cholesky(matrix);
    let size = vector.len();
    for row in 0..size {
        vector[row] = (vector[row] - dot(&lower[row][..row], &vector)) / lower[row][row];
    }
    for row in (0..size).rev() {
        let later: f64 = (row + 1..size).map(|below| lower[below][row] * vector[below]).sum();
        vector[row] = (vector[row] - later) / lower[row][row];
    }
    vector
}

pub(super) fn inverse(matrix: &Matrix) -> Matrix {
    let unit = |row| (0..matrix.len()).map(|column| f64::from(column == row)).collect();
    (0..matrix.len()).map(|row| solve(matrix, unit(row))).collect()
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverts_a_matrix_worked_by_hand() {
        let found = inverse(&vec![vec![5.0, 4.0], vec![4.0, 5.0]]).concat();
        for (found, ninths) in found.iter().zip([5.0, -4.0, -4.0, 5.0]) {
            assert!((found - ninths / 9.0).abs() < 1e-12);
        }
    }
}
