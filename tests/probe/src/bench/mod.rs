//! Benchmarks. Each prints its figures beside its peer's, from the same invocation.

mod audit;
mod cluster;
mod peers;
mod titles;

#[derive(clap::Args)]
pub(crate) struct Bench {
    #[arg(value_enum)]
    subject: Subject,
    /// Runs for `cluster` and `scale` (10,000), matches for `audit` (1,000,000), or titles for `night` (1,000) and `nights` (20)
    #[arg(long)]
    size: Option<usize>,
    /// The days of each title, for `night`
    #[arg(long, default_value_t = 90)]
    window: usize,
}

#[derive(Clone, clap::ValueEnum)]
enum Subject {
    /// CPU a run and latency, beside Celery
    Cluster,
    /// Cost at ten times the runs, real audits a second, and 1 to 16 workers
    Scale,
    /// A 5v5 audit, beside openskill
    Audit,
    /// A night of watched titles, beside a batch of the same logs
    Night,
    /// What a cluster holds over many nights
    Nights,
}

impl Bench {
    /// Whether every target was met.
    pub(crate) async fn run(self) -> bool {
        match self.subject {
            Subject::Cluster => cluster::beside_celery(self.size.unwrap_or(10_000)).await,
            Subject::Scale => cluster::at_scale(self.size.unwrap_or(10_000)).await,
            Subject::Audit => audit::beside_openskill(self.size.unwrap_or(1_000_000)),
            Subject::Night => titles::a_night(self.size.unwrap_or(1000), self.window).await,
            Subject::Nights => titles::many_nights(self.size.unwrap_or(20)).await,
        }
    }
}
