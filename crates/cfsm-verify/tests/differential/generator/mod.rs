//! Random models, as text, from a seed.
//!
//! Each model uses a random subset of the language, so that plain models and unusual mixtures of
//! features are both common. Each declaration and transition has its own line, for shrinking.

mod expressions;
mod machines;
pub(crate) mod timed;

use fastrand::Rng;

/// A model's text, and the bound to check it at.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) text: String,
    pub(crate) bound: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    OwnVariables,
    SharedVariables,
    /// Guards and properties that read other machines and the lengths of channels.
    Observation,
    Quiescence,
    MessageValues,
    MachineArrays,
    NamedChannels,
    SeveralEvents,
    Otherwise,
    Loops,
    Faults,
    Capacities,
    Actions,
    RangeErrors,
    /// Variables and messages of many bits, so that a state takes several words.
    Padding,
    /// More machines than a word has bits.
    Crowd,
    /// Machines with no transitions, or none that a constant guard leaves.
    Inert,
}

impl Feature {
    /// How many models in a hundred have each, among those that are not plain.
    const SHARES: [(Self, u32); 17] = [
        (Self::OwnVariables, 60),
        (Self::SharedVariables, 40),
        (Self::Observation, 35),
        (Self::Quiescence, 25),
        (Self::MessageValues, 50),
        (Self::MachineArrays, 30),
        (Self::NamedChannels, 40),
        (Self::SeveralEvents, 40),
        (Self::Otherwise, 40),
        (Self::Loops, 25),
        (Self::Faults, 40),
        (Self::Capacities, 35),
        (Self::Actions, 50),
        (Self::RangeErrors, 15),
        (Self::Padding, 20),
        (Self::Crowd, 6),
        (Self::Inert, 15),
    ];
}

/// A machine, or an array of them.
#[derive(Clone)]
struct Family {
    name: String,
    instances: Option<usize>,
}

struct Generator {
    rng: Rng,
    features: Vec<Feature>,
    families: Vec<Family>,
    /// How many transitions in a hundred get each of a guard, assignments and an action.
    density: u32,
    /// The actions used so far, and the pair channels: a property may name only those that exist.
    actions: Vec<&'static str>,
    pairs: Vec<String>,
}

pub(crate) fn generate(seed: u64) -> Case {
    let mut generator = Generator::new(seed);
    let mut machines = generator.machines();
    if generator.has(Feature::Crowd) {
        let place = generator.rng.usize(..=machines.len());
        machines.insert(place, generator.crowd());
    }
    if generator.has(Feature::Inert) {
        let place = generator.rng.usize(..=machines.len());
        machines.insert(place, generator.inert());
    }
    let text = generator.declarations() + &machines.concat() + &generator.properties();
    Case {
        text,
        bound: generator.pick(&[1, 1, 2, 2, 2, 3, 3, 4, 5, 9, 17, 33, 70]),
    }
}

impl Case {
    /// The same model beside machines that each take one step of their own. Every one doubles the
    /// states, and makes the levels of the search wider.
    pub(crate) fn with_bystanders(&self, count: u32) -> Self {
        let step = "{from: s0, to: s1, event: τ}";
        let machine =
            format!("Bystander[{count}]: {{Initial: s0, Final: s1, Transitions: [{step}]}}\n");
        Self {
            text: self.text.clone() + &machine,
            bound: self.bound,
        }
    }
}

/// A YAML key with its lines below it, or nothing when there are none.
fn section(key: &str, indent: &str, lines: &[String]) -> String {
    let body: String = lines
        .iter()
        .map(|line| format!("{indent}  {line}\n"))
        .collect();
    if body.is_empty() {
        body
    } else {
        format!("{indent}{key}:\n{body}")
    }
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let is_plain = rng.u32(..100) < 15;
        let shares = Feature::SHARES.into_iter();
        let chosen = shares.filter(|&(_, share)| !is_plain && rng.u32(..100) < share);
        let mut generator = Self {
            features: chosen.map(|(feature, _)| feature).collect(),
            density: rng.u32(10..60),
            rng,
            families: Vec::new(),
            actions: Vec::new(),
            pairs: Vec::new(),
        };
        for number in 0..generator.pick(&[2, 2, 2, 3, 3, 4]) {
            let is_array = generator.uses(Feature::MachineArrays, 40);
            let instances = is_array.then(|| generator.pick(&[2, 2, 3]));
            generator.families.push(Family {
                name: format!("M{number}"),
                instances,
            });
        }
        generator
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn uses(&mut self, feature: Feature, percent: u32) -> bool {
        self.has(feature) && self.chance(percent)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn declarations(&mut self) -> String {
        let (mut messages, mut channels, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        if !self.features.is_empty() {
            // A pattern may name one that nobody sends.
            messages.extend(["a: []", "b: []", "c: []"].map(String::from));
        }
        if self.has(Feature::MessageValues) {
            let top = if self.has(Feature::Padding) {
                self.pick(&[2, 300, 70_000])
            } else {
                2
            };
            messages.push(format!("v: [0..{top}]"));
            messages.push("w: [bool, -1..1]".to_owned());
        }
        if self.has(Feature::Faults) || self.has(Feature::Capacities) {
            for ends in ["* -> *", "M0 -> *", "* -> M1"] {
                if self.chance(60) {
                    channels.push(format!("\"{ends}\": {}", self.channel_settings()));
                }
            }
        }
        if self.has(Feature::NamedChannels) {
            channels.push(format!("Bus: {}", self.channel_settings()));
            channels.push(format!("Link[2]: {}", self.channel_settings()));
        }
        if self.has(Feature::Padding) {
            let length = self.pick(&[1, 2, 3, 5, 9, 14, 40]);
            variables.push(format!(
                "pad[{length}]: {{type: 0..1000000, initial: 699050}}"
            ));
        }
        if self.has(Feature::SharedVariables) {
            variables.push("g: 0..2".to_owned());
            variables.push("flag: {type: bool, initial: true}".to_owned());
            variables.push("cells[2]: {type: 0..2, initial: 1}".to_owned());
        }
        section("Messages", "", &messages)
            + &section("Channels", "", &channels)
            + &section("Variables", "", &variables)
    }

    fn channel_settings(&mut self) -> String {
        let all = ["lose", "corrupt", "duplicate", "reorder"].into_iter();
        let faults: Vec<_> = all.filter(|_| self.uses(Feature::Faults, 30)).collect();
        let mut settings = vec![format!("faults: [{}]", faults.join(", "))];
        if self.uses(Feature::Capacities, 60) {
            settings.push(format!("capacity: {}", self.pick(&[1, 1, 2, 2, 3, 10])));
        }
        format!("{{{}}}", settings.join(", "))
    }

    /// A chain of machines that each wait for the next, of which only the last ever moves.
    fn crowd(&mut self) -> String {
        let size = self.pick(&[62, 64, 70, 130]);
        let finals = self.pick(&["[s0, s1]", "[s0, s1]", "[s1]"]);
        let trigger = self.instance();
        let transitions = [
            format!("id == {size} - 1 and not {trigger} @ s0"),
            format!("id < {size} - 1 and Crowd[(id + 1) % {size}] @ s1 and Crowd[0] @ s1"),
        ]
        .map(|guard| format!("- {{from: s0, to: s1, event: τ, when: \"{guard}\"}}"));
        format!("Crowd[{size}]:\n  Initial: s0\n  Final: {finals}\n")
            + &section("Transitions", "  ", &transitions)
    }

    fn inert(&mut self) -> String {
        let finals = self.pick(&["[s0]", "[]"]);
        let transitions = self.pick(&["", "{from: s0, to: s0, event: τ, when: 1 > 2}"]);
        format!("Inert: {{Initial: s0, Final: {finals}, Transitions: [{transitions}]}}\n")
    }

    fn properties(&mut self) -> String {
        let mut lines = Vec::new();
        for kind in ["invariant", "reachable"] {
            if !self.features.is_empty() && self.chance(60) {
                let scope = expressions::Scope::default();
                let joint = if kind == "invariant" { "or" } else { "and" };
                let (left, right) = (self.condition(&scope, 1), self.condition(&scope, 1));
                lines.push(format!(
                    "some-{kind}: {{{kind}: \"({left}) {joint} ({right})\"}}"
                ));
            }
        }
        for name in ["first-order", "second-order"] {
            if !self.actions.is_empty() && self.chance(50) {
                lines.push(format!("{name}: {{order: \"({})*\"}}", self.pattern(2)));
            }
        }
        section("Properties", "", &lines)
    }

    fn pattern(&mut self, depth: u32) -> String {
        if depth == 0 || self.chance(25) {
            return match self.pick(&self.actions.clone()) {
                "tell" => self.pick(&["tell", "tell(0)", "tell(1)"]).to_owned(),
                name => name.to_owned(),
            };
        }
        let (left, right) = (self.pattern(depth - 1), self.pattern(depth - 1));
        let (joint, repeat) = (
            self.pick(&[" ", " ", " | "]),
            self.pick(&["", "", "*", "+", "?"]),
        );
        format!("(({left}){joint}({right})){repeat}")
    }
}
