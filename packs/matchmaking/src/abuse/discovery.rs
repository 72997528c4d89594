//! How many leads may be flagged under a false discovery rate.

/// The longest run of the falling `probabilities` that is wrong no more often than `rate`.
/// Sure cases cannot buy a flag for an account that is likelier honest than not.
pub(super) fn count_by_probability(probabilities: impl Iterator<Item = f64>, rate: f64) -> usize {
    let mut expected_wrong = 0.0;
    let within_rate = |&(index, probability): &(usize, f64)| {
        expected_wrong += 1.0 - probability;
        probability > 0.5 && expected_wrong <= rate * (index + 1) as f64
    };
    probabilities.enumerate().take_while(within_rate).count()
}

/// Sorts `leads` by evidence and keeps those that pass the e-BH procedure among `tested` hypotheses.
/// It holds the rate however the tests depend on each other.
pub(super) fn keep_by_evidence<T>(
    leads: &mut Vec<T>,
    log10_evidence: fn(&T) -> f64,
    tested: usize,
    rate: f64,
) {
    leads.sort_by(|a, b| log10_evidence(b).total_cmp(&log10_evidence(a)));
    let passes = |rank: &usize| {
        log10_evidence(&leads[rank - 1]) >= libm::log10(tested as f64 / (rate * *rank as f64))
    };
    let kept = (1..=leads.len()).rfind(passes).unwrap_or(0);
    leads.truncate(kept);
}

/// The log of the mean of some numbers, given their logs.
pub(super) fn log_mean(logs: &[f64]) -> f64 {
    let largest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    largest
        + libm::log(
            logs.iter().map(|log| libm::exp(log - largest)).sum::<f64>() / logs.len() as f64,
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_stop_where_the_mean_doubt_passes_the_rate() {
        assert_eq!(count_by_probability([1.0, 0.99, 0.9, 0.8].into_iter(), 0.05), 3);
        assert_eq!(count_by_probability([1.0; 50].into_iter().chain([0.4]), 0.05), 50);
    }

    #[test]
    fn a_second_lead_lowers_the_bar_for_both() {
        let kept = |mut leads: Vec<f64>| {
            keep_by_evidence(&mut leads, |&evidence| evidence, 100, 0.1);
            leads
        };
        assert_eq!(kept(vec![2.8, 1.0]), [0.0; 0]);
        assert_eq!(kept(vec![2.75, 1.0, 2.8]), [2.8, 2.75]);
    }
}
