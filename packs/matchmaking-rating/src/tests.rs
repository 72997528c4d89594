use crate::engine::{Column, ELO_PER_LOGIT, Group, Norm};
use crate::{Match, Model, Outcome, Ratings, Team};

fn doubles() -> Match {
    Match::new(0, vec![Team::of(["a", "b"]), Team::of(["c", "d"])])
}

/// Skill, style and noise each have a variance of 1, and a kill is one unit of performance.
fn with_kills() -> Model {
    let mut model = Model::default();
    model.settings.starting_spread = ELO_PER_LOGIT;
    model.settings.seat_performance_scale = ELO_PER_LOGIT;
    model.settings.seat_performance_noise = 1.0;
    model.settings.style_spread = ELO_PER_LOGIT;
    model.performance.groups.push(Group::default());
    let norms = vec![Norm { mean: 0.0, deviation: 1.0 }];
    model.performance.stats.push(Column {
        name: "kills".into(),
        norms,
        seat_weight: 1.0,
        ..Column::default()
    });
    model
}

fn a_outkills_b() -> Outcome {
    let mut outcome = Outcome::ranked([1, 1]);
    outcome.set_stat("a", "kills", 3.0);
    outcome.set_stat("b", "kills", 0.0);
    outcome
}

fn gap(ratings: &Ratings, first: &str, second: &str) -> f64 {
    (ratings.rating(first).unwrap().rating - ratings.rating(second).unwrap().rating) / ELO_PER_LOGIT
}

#[test]
fn stats_are_shared_between_skill_style_and_noise() {
    let mut ratings = Ratings::new(with_kills()).unwrap();
    ratings.update(&doubles(), &a_outkills_b()).unwrap();
    // A third of the three kills is skill, less a little because the draw narrowed the belief first.
    assert!((0.9..1.0).contains(&gap(&ratings, "a", "b")), "{}", gap(&ratings, "a", "b"));
    assert_eq!(gap(&ratings, "c", "d"), 0.0);
}

#[test]
fn an_offset_stays_with_its_mode() {
    let mut model = Model::default();
    model.settings.mode_spread = 200.0;
    let mut ratings = Ratings::new(model).unwrap();
    let in_mode = |mode: &str| Match { mode: Some(mode.into()), ..doubles() };
    for _ in 0..20 {
        ratings.update(&in_mode("arena"), &Outcome::ranked([1, 2])).unwrap();
        ratings.update(&in_mode("race"), &Outcome::ranked([2, 1])).unwrap();
    }
    let chance = |mode| ratings.predict(&in_mode(mode)).unwrap()[0];
    assert!(chance("arena") > 0.75 && chance("race") < 0.25);
    assert!((chance("new") - 0.5).abs() < 0.05);
}

#[test]
fn loaded_ratings_go_on_exactly_as_the_saved_ones() {
    let mut ratings = Ratings::new(with_kills()).unwrap();
    ratings.update(&doubles(), &a_outkills_b()).unwrap();
    let mut loaded = Ratings::load(&ratings.save()).unwrap();
    for ratings in [&mut ratings, &mut loaded] {
        ratings.update(&doubles(), &a_outkills_b()).unwrap();
    }
    assert_eq!(ratings.save(), loaded.save());
}

#[test]
fn a_free_for_all_has_chances_that_sum_to_one() {
    let mut ratings = Ratings::new(Model::default()).unwrap();
    let race = Match::new(0, ["a", "b", "c"].map(|player| Team::of([player])).into());
    ratings.update(&race, &Outcome::ranked([2, 1, 3])).unwrap();
    let chances = ratings.predict(&race).unwrap();
    assert!(chances[1] > chances[0] && chances[0] > chances[2]);
    assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn a_bad_match_is_refused_and_changes_nothing() {
    let mut ratings = Ratings::new(with_kills()).unwrap();
    let before = ratings.save();
    let mut refusal =
        |game: Match, outcome: Outcome| ratings.update(&game, &outcome).unwrap_err().to_string();
    let duel = |first, second| Match::new(0, vec![Team::of([first]), Team::of([second])]);
    assert!(refusal(Match::default(), Outcome::default()).contains("two or more teams"));
    assert!(refusal(duel("a", "a"), Outcome::ranked([1, 2])).contains("twice"));
    assert!(refusal(doubles(), Outcome::ranked([1])).contains("1 ranks"));
    assert!(refusal(duel("a", "c"), a_outkills_b()).contains("\"b\", who is not"));
    assert_eq!(ratings.save(), before);
}

#[test]
fn a_bad_model_is_refused_by_name() {
    let text = with_kills().to_json();
    assert_eq!(Model::from_json(&format!("\u{feff}{text}")).unwrap(), with_kills());
    let refusal = |from, to| Model::from_json(&text.replace(from, to)).unwrap_err().to_string();
    assert!(refusal("\"format\": 1", "\"new\": 0, \"format\": 2").contains("format 2"));
    assert!(refusal("\"rust\": 0.0", "\"rust\": 1e300").contains("`rust` is out of range"));
    assert!(refusal("\"rust\"", "\"rusty\"").contains("rusty"));
    let mut model = with_kills();
    model.performance.stats[0].norms.clear();
    assert!(Ratings::new(model).unwrap_err().to_string().contains("kills"));
}
