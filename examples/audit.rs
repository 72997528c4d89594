use questline::{Job, Questline, Settings};

#[tokio::main]
async fn main() -> Result<(), questline::Error> {
    let questline = Questline::start(Settings::load()?).await?;
    let job = Job::new("Analyze our matchmaking: rating, queue and smurf detection")
        .matches("examples/ladder.csv")
        .input("regions", ["NA", "EU"].as_slice())
        .input("premades", 2);

    let answer = questline.run(job).await?;
    let report = answer.report()?;
    println!("{} {} {:?}", report.ok, report.language.code(), report.decision.intent);
    println!("{}", report.verdict);
    println!("{}", answer.markdown().unwrap_or_default());
    Ok(())
}
