//! Random machines: either noise, or the parts of one conversation, which are sound or nearly so.

use super::expressions::Scope;
use super::{Family, Feature, Generator, section};

#[derive(Clone, Copy)]
enum Event {
    Silent,
    Send { message: &'static str, to: usize },
    Receive { message: &'static str, from: usize },
}

/// A transition before it is given values, a guard, assignments and an action.
struct Sketch {
    from: String,
    to: String,
    event: Event,
}

impl Generator {
    /// The text of each machine.
    pub(super) fn machines(&mut self) -> Vec<String> {
        let sketches = if self.chance(50) {
            self.noise()
        } else {
            self.conversation()
        };
        let numbered = sketches.iter().enumerate();
        numbered
            .map(|(family, sketches)| self.machine(family, sketches))
            .collect()
    }

    fn message(&mut self) -> &'static str {
        if self.uses(Feature::MessageValues, 60) {
            return self.pick(&["v", "v", "w"]);
        }
        self.pick(&["a", "a", "b", "b", "c"])
    }

    fn other_than(&mut self, family: usize) -> usize {
        (family + self.rng.usize(1..self.families.len())) % self.families.len()
    }

    fn noise(&mut self) -> Vec<Vec<Sketch>> {
        let mut machines = Vec::new();
        for family in 0..self.families.len() {
            let size = self.rng.usize(1..=4);
            let count = match self.uses(Feature::Inert, 25) {
                true => 0,
                false => size + self.rng.usize(..size + 3),
            };
            let sketches = (0..count).map(|number| {
                let (message, peer) = (self.message(), self.other_than(family));
                let event = match self.rng.u32(..10) {
                    0 => Event::Silent,
                    1..5 => Event::Send { message, to: peer },
                    _ => Event::Receive {
                        message,
                        from: peer,
                    },
                };
                let to = if number < size && self.chance(60) {
                    number + 1
                } else {
                    self.rng.usize(..size)
                };
                Sketch {
                    from: format!("s{}", number % size),
                    to: format!("s{}", to % size),
                    event,
                }
            });
            machines.push(sketches.collect());
        }
        machines
    }

    /// At each point one machine picks a branch, and tells the others one by one.
    fn conversation(&mut self) -> Vec<Vec<Sketch>> {
        let (count, points) = (self.families.len(), self.rng.usize(1..=4));
        let mut machines: Vec<_> = (0..count).map(|_| Vec::new()).collect();
        for point in 0..points {
            let speaker = self.rng.usize(..count);
            let mut messages = vec![self.message(), self.message()];
            messages.dedup();
            for (branch, message) in messages.into_iter().enumerate() {
                let next = if branch == 0 {
                    (point + 1) % points
                } else {
                    self.rng.usize(..points)
                };
                let stage = |told| match told {
                    0 => format!("s{point}"),
                    _ if told == count - 1 => format!("s{next}"),
                    _ => format!("s{point}{message}{told}"),
                };
                for (told, listener) in (0..count).filter(|&it| it != speaker).enumerate() {
                    let event = Event::Send {
                        message,
                        to: listener,
                    };
                    machines[speaker].push(Sketch {
                        from: stage(told),
                        to: stage(told + 1),
                        event,
                    });
                    let event = Event::Receive {
                        message,
                        from: speaker,
                    };
                    machines[listener].push(Sketch {
                        from: stage(0),
                        to: stage(count - 1),
                        event,
                    });
                }
            }
        }
        if self.chance(30) {
            let spoiled = self.rng.choice(&mut machines).unwrap();
            self.rng.choice(spoiled).unwrap().to = format!("s{}", self.rng.usize(..points));
        }
        machines
    }

    fn machine(&mut self, family: usize, sketches: &[Sketch]) -> String {
        let Family { name, instances } = self.families[family].clone();
        let key = instances.map_or(name.clone(), |count| format!("{name}[{count}]"));
        let mut finals: Vec<_> = sketches.iter().map(|sketch| sketch.to.as_str()).collect();
        finals.sort_unstable();
        finals.dedup();
        finals.retain(|_| self.chance(35));

        let mut variables = Vec::new();
        if self.has(Feature::OwnVariables) {
            variables.push("x: {type: -1..1, initial: 0}".to_owned());
            variables.push("marks[2]: bool".to_owned());
        }
        let mut lines: Vec<_> = sketches
            .iter()
            .map(|it| self.transition(family, it))
            .collect();
        if self.uses(Feature::Otherwise, 40) {
            lines.push("- {from: \"*\", to: same, event: \"+*\"}".to_owned());
        }
        format!("{key}:\n  Initial: s0\n  Final: [{}]\n", finals.join(", "))
            + &section("Variables", "  ", &variables)
            + &section("Transitions", "  ", &lines)
            + if lines.is_empty() {
                "  Transitions: []\n"
            } else {
                ""
            }
    }

    fn transition(&mut self, family: usize, sketch: &Sketch) -> String {
        let mut scope = Scope {
            is_in_machine: true,
            ..Scope::default()
        };
        let mut keys = vec![format!("from: {}, to: {}", sketch.from, sketch.to)];
        if self.families[family].instances.is_some() {
            scope.numbers.push("id".to_owned());
        }
        if self.uses(Feature::Loops, 25) {
            keys.push(format!("for: i in 0..{}", self.rng.u32(1..=2)));
            scope.numbers.push("i".to_owned());
        }
        let constants = scope.numbers.clone();

        let (mut events, mut channels, mut guard) = (Vec::new(), Vec::new(), Vec::new());
        let mut sends = Vec::new();
        match sketch.event {
            Event::Silent => events.push("τ".to_owned()),
            Event::Send { message, to } => sends.push((message, to)),
            Event::Receive { message, from } => {
                events.push(self.receive(message, &mut scope, &mut guard));
                channels.push(self.address(family, from, &constants));
            }
        }
        while !matches!(sketch.event, Event::Silent)
            && sends.len() < 3
            && self.uses(Feature::SeveralEvents, 25)
        {
            sends.push((self.message(), self.other_than(family)));
        }
        if sends.is_empty() && self.chance(40) {
            channels.clear();
        }
        for (message, to) in sends {
            events.push(self.send(message, &scope));
            channels.push(self.address(family, to, &constants));
        }
        keys.push(format!("event: {events:?}"));
        keys.extend((!channels.is_empty()).then(|| format!("channel: {channels:?}")));

        let is_certain = self.decorate(&scope, guard, &mut keys);
        if let Event::Send { to, .. } = sketch.event {
            let (sender, receiver) = (&self.families[family], &self.families[to]);
            if is_certain && sender.instances.is_none() && channels[0] == receiver.name {
                self.pairs
                    .push(format!("{} -> {}", sender.name, receiver.name));
            }
        }
        format!("- {{{}}}", keys.join(", "))
    }

    /// Adds a guard, assignments and an action. Returns whether the transition is sure to exist,
    /// which one with a guard is not: the guard may be constant and false.
    fn decorate(&mut self, scope: &Scope, mut guard: Vec<String>, keys: &mut Vec<String>) -> bool {
        if !self.features.is_empty() && self.chance(self.density) {
            guard.push(self.condition(
                &Scope {
                    is_guard: true,
                    ..scope.clone()
                },
                2,
            ));
        }
        if !guard.is_empty() {
            keys.push(format!("when: \"({})\"", guard.join(") and (")));
        }
        if self.chance(self.density) {
            let count = self.rng.u32(1..=2);
            let assignments: Vec<_> = (0..count).filter_map(|_| self.assignment(scope)).collect();
            keys.push(format!("do: {assignments:?}"));
        }
        if self.uses(Feature::Actions, self.density + 10) {
            let name = self.pick(&["go", "stop", "tell"]);
            let values = if name == "tell" {
                format!("({})", self.number(scope))
            } else {
                String::new()
            };
            keys.push(format!("action: \"{name}{values}\""));
            self.actions.extend(guard.is_empty().then_some(name));
        }
        guard.is_empty()
    }

    /// A `channel` that stands, mostly, for the family `peer`.
    fn address(&mut self, family: usize, peer: usize, constants: &[String]) -> String {
        let index = self.rng.choice(constants).map_or("1", String::as_str);
        if self.uses(Feature::NamedChannels, 35) {
            return self.pick(&[
                "Bus".to_owned(),
                "Bus".to_owned(),
                format!("Link[{index} % 2]"),
            ]);
        }
        if let Family {
            name,
            instances: Some(count),
        } = self.families[family].clone()
            && self.chance(25)
        {
            return format!("{name}[(id + 1) % {count}]");
        }
        match &self.families[peer] {
            Family {
                name,
                instances: Some(count),
            } => format!("{name}[{index} % {count}]"),
            Family {
                name,
                instances: None,
            } => name.clone(),
        }
    }

    fn send(&mut self, message: &str, scope: &Scope) -> String {
        match message {
            "v" => format!("-v({})", self.value(scope)),
            "w" => format!(
                "-w({}, {} - 1)",
                self.condition(scope, 0),
                self.value(scope)
            ),
            _ => format!("-{message}"),
        }
    }

    /// A name that the pattern binds goes into the scope, and into the guard so that it is used.
    fn receive(&mut self, message: &str, scope: &mut Scope, guard: &mut Vec<String>) -> String {
        if self.uses(Feature::Otherwise, 25) {
            return "+*".to_owned();
        }
        if self.uses(Feature::Faults, 8) {
            return "+corrupt".to_owned();
        }
        let (pattern, number) = match message {
            "v" => self.pick(&[
                ("+v(_)", None),
                ("+v(1)", None),
                ("+v(n)", Some("n")),
                ("+v(n)", Some("n")),
            ]),
            "w" => self.pick(&[
                ("+w(_, _)", None),
                ("+w(true, _)", None),
                ("+w(_, 0 - 1)", None),
                ("+w(_, n)", Some("(n + 1)")),
                ("+w(false, n)", Some("(n + 1)")),
                ("+w(t, n)", Some("if(t, n + 1, 0)")),
            ]),
            _ => return format!("+{message}"),
        };
        if let Some(number) = number {
            let (operator, limit) = (self.pick(&["==", "!=", "<="]), self.number(scope));
            guard.push(if self.chance(50) {
                format!("{number} >= 0")
            } else {
                format!("{number} {operator} {limit}")
            });
            scope.numbers.extend([number, number].map(String::from));
        }
        pattern.to_owned()
    }
}
