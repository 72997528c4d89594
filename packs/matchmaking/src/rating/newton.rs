//! One Fisher-scoring step, for a model that forecasts win chances or measurements.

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

    /// For [`Self::fit_under`], which adds the prior.
    pub(super) fn without_prior(parameters: usize) -> Self {
        Self {
            gradient: vec![0.0; parameters],
            information: (1..=parameters).map(|length| vec![0.0; length]).collect(),
        }
    }

    /// Adds a result. `slopes` holds the derivative of `chance` by each parameter.
    pub(super) fn add(&mut self, slopes: &[f64], chance: f64, score: f64, weight: f64) {
        self.add_measurement(slopes, score - chance, weight / (chance * (1.0 - chance)).max(1e-6));
    }

    /// Adds a measurement that came out `residual` above its forecast.
    pub(super) fn add_measurement(&mut self, slopes: &[f64], residual: f64, precision: f64) {
        for (parameter, &slope) in slopes.iter().enumerate().filter(|&(_, &slope)| slope != 0.0) {
            let weighted = precision * slope;
            self.gradient[parameter] += weighted * residual;
            for (cell, other) in self.information[parameter].iter_mut().zip(slopes) {
                *cell += weighted * other;
            }
        }
    }

    /// The step towards the best fit. More `restraint` gives a shorter and safer one.
    pub(super) fn step(&self, restraint: f64) -> Vec<f64> {
        Cholesky::of(&self.information, restraint).solve(self.gradient.clone())
    }

    /// The nats that a full step should gain.
    pub(super) fn expected_gain(&self) -> f64 {
        dot(&self.gradient, &self.step(0.0)) / 2.0
    }

    /// The posterior covariance, by row.
    pub(super) fn covariance(&self) -> Vec<Vec<f64>> {
        let factor = Cholesky::of(&self.information, 0.0);
        let parameters = 0..self.gradient.len();
        let unit = |row| parameters.clone().map(|column| f64::from(column == row)).collect();
        parameters.clone().map(|row| factor.solve(unit(row))).collect()
    }

    pub(super) fn standard_error(&self, parameter: usize) -> f64 {
        self.covariance()[parameter][parameter].sqrt()
    }

    /// The step under a prior around zero with these standard deviations, and the log evidence for that prior.
    pub(super) fn fit_under(&self, deviations: &[f64]) -> (Vec<f64>, f64) {
        let mut scaled = self.clone();
        for (row, deviation) in deviations.iter().enumerate() {
            scaled.gradient[row] *= deviation;
            for (cell, other) in scaled.information[row].iter_mut().zip(deviations) {
                *cell *= deviation * other;
            }
        }
        let factor = Cholesky::of(&scaled.information, 1.0);
        let step = factor.solve(scaled.gradient.clone());
        let log_evidence = (dot(&scaled.gradient, &step) - factor.log_determinant()) / 2.0;
        (
            step.iter().zip(deviations).map(|(part, deviation)| part * deviation).collect(),
            log_evidence,
        )
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The lower factor of an information matrix. The prior keeps every pivot at 1 or more.
struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    fn of(information: &[Vec<f64>], added_to_diagonal: f64) -> Self {
        let mut factor = information.to_vec();
        for row in 0..factor.len() {
            for column in 0..=row {
                let rest =
                    factor[row][column] - dot(&factor[row][..column], &factor[column][..column]);
                factor[row][column] = if column == row {
                    (rest + added_to_diagonal).max(1.0).sqrt()
                } else {
                    rest / factor[column][column]
                };
            }
        }
        Self(factor)
    }

    fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        let factor = &self.0;
        for row in 0..factor.len() {
            vector[row] = (vector[row] - dot(&factor[row][..row], &vector)) / factor[row][row];
        }
        for row in (0..factor.len()).rev() {
            let later: f64 =
                (row + 1..factor.len()).map(|below| factor[below][row] * vector[below]).sum();
            vector[row] = (vector[row] - later) / factor[row][row];
        }
        vector
    }

    fn log_determinant(&self) -> f64 {
        self.0.iter().enumerate().map(|(row, cells)| 2.0 * libm::log(cells[row])).sum()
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

    #[test]
    fn the_evidence_for_a_prior_is_the_ratio_of_two_normal_densities() {
        // A measurement of 3 with variance 1 has variance 5 under a prior of deviation 2.
        let mut equations = NormalEquations::without_prior(1);
        equations.add_measurement(&[1.0], 3.0, 1.0);
        let (fit, log_evidence) = equations.fit_under(&[2.0]);
        assert!((fit[0] - 2.4).abs() < 1e-12);
        assert!((log_evidence - (4.5 - 0.9 - 5_f64.ln() / 2.0)).abs() < 1e-12);
    }
}
