//! Heroes, maps and sides against a known truth.

use super::*;
use crate::rating::findings::{Effect, EffectField};
use crate::simulate::numbered;

const HEROES: u32 = 40;
/// In log-odds, for the first few heroes. A tenth is about 2.4 points.
const PLANTED: [f64; 4] = [0.25, 0.17, -0.17, -0.25];

/// The hero effects found, each with its truth in points. Each player has a favourite, and the best favour even heroes.
fn heroes(seed: u64, favourite_share: f64) -> Vec<(Effect, f64)> {
    let ladder = Ladder {
        seed,
        matches: 30_000,
        players: 3000,
        team_size: 5,
        pairing: Pairing::Random,
        ..Ladder::default()
    };
    let mut simulated = ladder.simulate().unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let pick = |&player: &u32| match rng.random_bool(favourite_share) {
        true if simulated.truth.skill[player as usize] > 1750.0 => 10 + player % 3,
        true => player % HEROES,
        false => rng.random_range(0..HEROES),
    };
    let picks: Vec<u32> = simulated.log.seat_player.iter().map(pick).collect();
    simulated.play_again(seed + 1000, |_, seat| {
        PLANTED.get(picks[seat] as usize).copied().unwrap_or(0.0)
    });
    simulated.log.seats.hero = Some(numbered("", picks));
    let chances = &simulated.truth.first_team_win_probability;
    let points_a_logit =
        chances.iter().map(|chance| 100.0 * chance * (1.0 - chance)).sum::<f64>() / 30_000.0;
    let mut effects = rate(&simulated.log).effects;
    effects.retain(|effect| effect.field == EffectField::Hero);
    let truth = |effect: &Effect| {
        points_a_logit * PLANTED.get(effect.value.parse::<usize>().unwrap()).unwrap_or(&0.0)
    };
    effects.into_iter().map(|effect| (effect.clone(), truth(&effect))).collect()
}

#[test]
fn planted_heroes_are_found_and_the_favourites_of_strong_players_are_not() {
    let effects = heroes(1, 0.4);
    assert_eq!(effects.len(), HEROES as usize);
    for (effect, truth) in &effects {
        assert!((effect.points.value - truth).abs() < 2.5, "{effect:?} {truth}");
    }
    let false_finds =
        effects.iter().filter(|(effect, truth)| *truth == 0.0 && !effect.points.contains(0.0));
    assert!(false_finds.count() <= 3);
}

#[test]
fn a_map_that_favours_a_side_is_found_in_the_patch_that_made_it_so() {
    let ladder = Ladder { matches: 12_000, skill_spread: 50.0, ..Ladder::default() };
    let mut simulated = ladder.simulate().unwrap();
    let is_favoured =
        |game: usize, seat: usize| game >= 6000 && game.is_multiple_of(4) && seat.is_multiple_of(2);
    simulated.play_again(2, |game, seat| if is_favoured(game, seat) { 0.5 } else { 0.0 });
    simulated.log.map = Some(numbered("map", (0..12_000).map(|game| game % 4).collect()));
    simulated.log.patch = Some(numbered("v", (0..12_000).map(|game| game / 6000).collect()));
    let effects = rate(&simulated.log).effects;
    let points = |value: &str, patch: Option<&str>| {
        effects
            .iter()
            .find(|effect| effect.value == value && effect.patch.as_deref() == patch)
            .unwrap()
            .points
    };
    assert!(points("map0", Some("v1")).contains(12.0), "{effects:?}");
    assert!(points("map0", Some("v1")).low > 6.0);
    assert!(points("map0", Some("v0")).contains(0.0) && points("map1", Some("v1")).contains(0.0));
    assert!(points("blue", None).contains(1.5) && points("red", None).contains(-1.5));
}

mod long {
    use super::*;

    #[test]
    #[ignore = "takes a minute"]
    fn hero_effects() {
        for favourite_share in [0.0, 0.4] {
            let effects = (101..=110).flat_map(|seed| heroes(seed, favourite_share));
            let (even, planted): (Vec<_>, Vec<_>) = effects.partition(|(_, truth)| *truth == 0.0);
            let errors = planted.iter().map(|(effect, truth)| (effect.points.value - truth).abs());
            let worst = errors.fold(0.0, f64::max);
            let covered =
                planted.iter().filter(|(effect, truth)| effect.points.contains(*truth)).count();
            let false_finds =
                even.iter().filter(|(effect, _)| !effect.points.contains(0.0)).count();
            println!(
                "| {favourite_share} | {worst:.1} | {covered} of {} | {false_finds} of {} |",
                planted.len(),
                even.len()
            );
            assert!(worst < 2.5 && 10 * false_finds <= even.len());
        }
    }
}
