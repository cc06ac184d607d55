//! Random models with clocks, and the parameters `P` and `Q`. No constant is above 4.

use fastrand::Rng;

use super::Case;

fn comparison(rng: &mut Rng, clocks: &[&str], signs: &[&str]) -> String {
    let limit = rng.choice(["1", "2", "3", "P", "Q"]).unwrap();
    format!(
        "{} {} {limit}",
        rng.choice(clocks).unwrap(),
        rng.choice(signs).unwrap()
    )
}

/// Two machines with three clocks at most, and now and then a third with no transitions.
pub(crate) fn generate(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let mut text =
        "Parameters: {P: 2, Q: 4}\nMessages: {m: [], n: []}\nVariables: {g: 0..1}\n".to_owned();
    if rng.u8(..4) > 0 {
        text += "Channels: {\"* -> *\": {capacity: 1}}\n";
    }
    let has_data = rng.bool();
    for (own, other, most_clocks) in [("A", "B", 2), ("B", "A", 1)] {
        let clocks = &["x", "y"][..rng.usize(1..=most_clocks)];
        let finals = Vec::from_iter(
            (0..3)
                .filter(|_| rng.u8(..3) == 0)
                .map(|it| format!("s{it}")),
        );
        text += &format!(
            "{own}:\n  Initial: s0\n  Final: {finals:?}\n  Clocks: {clocks:?}\n  Deadlines:\n"
        );
        for state in 0..3 {
            if rng.u8(..5) < 2 {
                text += &format!(
                    "    s{state}: {}\n",
                    comparison(rng, clocks, &["<=", "<=", "<"])
                );
            }
        }
        text += "  Transitions:\n";
        let has_otherwise = rng.u8(..3) == 0;
        for number in 0..rng.usize(3..7) {
            let (from, to) = match number {
                0..3 => (number, (number + 1) % 3),
                _ => (rng.usize(..3), rng.usize(..3)),
            };
            let keys = transition(rng, clocks, has_otherwise, has_data);
            text += &format!("  - {{from: s{from}, to: s{to}, channel: {other}, {keys}}}\n");
        }
    }
    if rng.u8(..10) == 0 {
        let rest = rng.choice([
            "",
            "Final: s0, ",
            "Final: s0, ",
            "Final: s0, Clocks: [x], Deadlines: {s0: x < 4}, ",
        ]);
        text += &format!("C: {{Initial: s0, {}Transitions: []}}\n", rest.unwrap());
    }
    text += "Properties:\n";
    for (a, b) in [(0, 2), (2, 0), (1, 1), (2, 2), (1, 2)] {
        text += &format!("  p{a}{b}: {{invariant: not (A @ s{a} and B @ s{b})}}\n");
    }
    Case { text, bound: 2 }
}

fn transition(rng: &mut Rng, clocks: &[&str], has_otherwise: bool, has_data: bool) -> String {
    let events = ["τ", "τ", "τ", "τ", "-m", "-m", "+m", "+m", "-n", "+*", "+*"];
    let event = *rng
        .choice(&events[..if has_otherwise { 11 } else { 8 }])
        .unwrap();
    let is_urgent = rng.u8(..6) == 0;
    // A receive beside `+*` may not read a clock.
    let reads_clocks = !(is_urgent || has_otherwise && event == "+m");
    let comparisons = if reads_clocks { rng.usize(..3) } else { 0 };
    let signs = ["<", "<=", "==", ">=", ">=", ">"];
    let mut guard = Vec::from_iter((0..comparisons).map(|_| comparison(rng, clocks, &signs)));
    let resets = clocks.iter().filter(|_| rng.bool());
    let mut effects = Vec::from_iter(resets.map(|clock| format!("{clock} = 0")));
    if has_data {
        guard.extend((rng.u8(..4) == 0).then(|| format!("g == {}", rng.u8(..2))));
        let assignment = rng
            .choice(["g = 1 - g", "g = 1 - g", "g = 0", "g = g + 1"])
            .unwrap();
        effects.extend((rng.u8(..4) == 0).then(|| assignment.to_owned()));
    }
    let (guard, effects) = (guard.join(" and "), effects.join("; "));
    format!("event: \"{event}\", when: {guard}, do: {effects}, urgent: {is_urgent}")
}
