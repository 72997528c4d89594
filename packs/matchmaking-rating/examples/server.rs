//! What a game server does with the model: forecast a match, learn from it, and keep the ratings.
//!
//! `cargo run -p questline-rating --example server -- report/rating-model.json`

use questline_rating::{Match, Model, Outcome, Ratings, Team};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = match std::env::args().nth(1) {
        Some(path) => Model::from_json(&std::fs::read_to_string(path)?)?,
        None => Model::default(),
    };
    let mut ratings = Ratings::new(model)?;

    let mut game = Match::new(1_735_689_600, vec![Team::of(["ana", "bo"]), Team::of(["cy", "di"])]);
    game.teams[0].side = "blue".into();
    game.teams[1].side = "red".into();
    println!("Blue's chance: {:.3}", ratings.predict(&game)?[0]);

    let mut outcome = Outcome::ranked([1, 2]);
    outcome.scores = vec![25.0, 14.0];
    outcome.duration_seconds = Some(540.0);
    for (player, kills) in [("ana", 18.0), ("bo", 7.0), ("cy", 8.0), ("di", 6.0)] {
        outcome.set_stat(player, "kills", kills);
    }
    ratings.update(&game, &outcome)?;

    // The server stores this text wherever it likes, and loads it at its next start.
    let saved = ratings.save();
    let ratings = Ratings::load(&saved)?;
    for (player, rating) in ratings.iter() {
        println!("{player}: {:.0} ± {:.0}", rating.rating, rating.deviation);
    }
    println!("Blue's chance in a rematch: {:.3}", ratings.predict(&game)?[0]);
    Ok(())
}
