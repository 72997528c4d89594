//! Benchmarks. Each prints its figures beside its peer's, from the same invocation.

mod audit;
mod cluster;
mod peers;

#[derive(clap::Args)]
pub(crate) struct Bench {
    #[arg(value_enum)]
    subject: Subject,
    /// Runs for `cluster`, or matches for `audit` [default: 10,000 or 1,000,000]
    #[arg(long)]
    size: Option<usize>,
}

#[derive(Clone, clap::ValueEnum)]
enum Subject {
    /// CPU a run and latency, beside Celery
    Cluster,
    /// Cost at ten times the runs, real audits a second, and 1 to 16 workers
    Scale,
    /// A 5v5 audit, beside openskill
    Audit,
}

impl Bench {
    /// Whether every target was met.
    pub(crate) async fn run(self) -> bool {
        match self.subject {
            Subject::Cluster => cluster::beside_celery(self.size.unwrap_or(10_000)).await,
            Subject::Scale => cluster::at_scale(self.size.unwrap_or(10_000)).await,
            Subject::Audit => audit::beside_openskill(self.size.unwrap_or(1_000_000)),
        }
    }
}
