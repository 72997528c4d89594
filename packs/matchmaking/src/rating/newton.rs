//! One Fisher-scoring step for a model that forecasts win chances.

/// The gradient of the log likelihood, and the information matrix.
#[derive(Debug, Clone)]
pub(super) struct NormalEquations {
    gradient: Vec<f64>,
    /// The lower triangle, by row.
    information: Vec<Vec<f64>>,
}

impl NormalEquations {
    /// Starts from a standard normal prior on each parameter, which now stands at `position`.
    pub(super) fn with_prior(position: &[f64]) -> Self {
        let unit_row = |row| (0..=row).map(|column| f64::from(column == row)).collect();
        Self {
            gradient: position.iter().map(|distance| -distance).collect(),
            information: (0..position.len()).map(unit_row).collect(),
        }
    }

    /// Adds a result. `slopes` holds the derivative of `chance` by each parameter.
    pub(super) fn add(&mut self, slopes: &[f64], chance: f64, score: f64, weight: f64) {
        let precision = weight / (chance * (1.0 - chance)).max(1e-6);
        for ((row, gradient), slope) in
            self.information.iter_mut().zip(&mut self.gradient).zip(slopes)
        {
            *gradient += precision * slope * (score - chance);
            for (cell, other) in row.iter_mut().zip(slopes) {
                *cell += precision * slope * other;
            }
        }
    }

    /// The step towards the best fit. More `restraint` gives a shorter and safer one.
    pub(super) fn step(&self, restraint: f64) -> Vec<f64> {
        self.solve(self.gradient.clone(), restraint)
    }

    pub(super) fn standard_error(&self, parameter: usize) -> f64 {
        let unit = (0..self.gradient.len()).map(|index| f64::from(index == parameter)).collect();
        self.solve(unit, 0.0)[parameter].sqrt()
    }

    /// Cholesky's method. The prior keeps every pivot at 1 or more.
    fn solve(&self, mut vector: Vec<f64>, restraint: f64) -> Vec<f64> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut factor = self.information.clone();
        for row in 0..factor.len() {
            for column in 0..=row {
                let rest =
                    factor[row][column] - dot(&factor[row][..column], &factor[column][..column]);
                factor[row][column] = if column == row {
                    (rest + restraint).max(1.0).sqrt()
                } else {
                    rest / factor[column][column]
                };
            }
            vector[row] = (vector[row] - dot(&factor[row][..row], &vector)) / factor[row][row];
        }
        for row in (0..factor.len()).rev() {
            let later: f64 =
                (row + 1..factor.len()).map(|below| factor[below][row] * vector[below]).sum();
            vector[row] = (vector[row] - later) / factor[row][row];
        }
        vector
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_a_system_worked_by_hand() {
        // Information [[5, 4], [4, 5]] and gradient [2, 1].
        let mut equations = NormalEquations::with_prior(&[0.0, 1.0]);
        equations.add(&[1.0, 1.0], 0.5, 1.0, 1.0);
        let step = equations.step(0.0);
        assert!(
            (step[0] - 6.0 / 9.0).abs() < 1e-12 && (step[1] + 3.0 / 9.0).abs() < 1e-12,
            "{step:?}"
        );
        assert!((equations.standard_error(0).powi(2) - 5.0 / 9.0).abs() < 1e-12);
    }
}
