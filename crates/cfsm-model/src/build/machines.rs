//! Machines, arrays of them, and their states.

use ahash::AHashMap;
use index_vec::IndexVec;

use super::builder::Builder;
use super::scope::{Meaning, Names, Scope};
use crate::diagnostic::Diagnosed;
use crate::text::Text;
use crate::{Diagnostic, Machine, MachineId, State, StateId, closest, draft, limits};

/// The instances that one key declares.
pub(super) struct Family<'d> {
    pub(super) name: String,
    pub(super) draft: &'d draft::Machine,
    pub(super) instances: Vec<MachineId>,
}

/// The states of one machine, as they are met.
#[derive(Default)]
struct States {
    list: IndexVec<StateId, State>,
    ids: AHashMap<String, StateId>,
}

impl States {
    /// Adds a state unless it is there.
    fn add(&mut self, name: &Text) -> StateId {
        let new = || {
            self.list.push(State {
                name: name.to_string(),
                span: name.span,
                is_final: false,
                deadline: Vec::new(),
                deadline_span: None,
                outgoing: Vec::new(),
            })
        };
        *self.ids.entry(name.to_string()).or_insert_with(new)
    }
}

impl Builder<'_> {
    pub(super) fn declare_machines<'d>(
        &mut self,
        machines: &'d [draft::Machine],
    ) -> Vec<Family<'d>> {
        // `Node[0]` beside `Node[1]`, or `Server [main]`, can only be meant as plain names.
        let array = |key: &Text| {
            key.bracketed("[", "]")
                .filter(|(name, _)| key[name.len()..].starts_with('['))
        };
        let mut keys = AHashMap::<String, usize>::new();
        for (name, _) in machines.iter().filter_map(|machine| array(&machine.key)) {
            *keys.entry(name.to_string()).or_default() += 1;
        }
        let declare = |machine: &'d draft::Machine| {
            let array = array(&machine.key).filter(|(name, _)| keys[&**name] == 1);
            self.attempt(|this| this.family(machine, array))
        };
        let families: Vec<_> = machines.iter().filter_map(declare).collect();
        if self.model.machines.len() < 2 && families.len() == machines.len() {
            let place = machines.first().map(|machine| machine.key.span);
            let message = format!(
                "a model needs at least two machines, and this has {}",
                self.model.machines.len()
            );
            let help = "add the machine at the other end, with its own `Initial` and `Transitions`";
            self.problems
                .add(Diagnostic::error(place, message).help(help));
        }
        families
    }

    /// The names that a key declares: itself, or the elements of an array.
    pub(super) fn elements(
        &mut self,
        key: &Text,
        array: Option<&(Text, Text)>,
        room: usize,
        limit: &str,
    ) -> Diagnosed<Vec<String>> {
        let fit = |size| match size <= room {
            true => Ok(size),
            false => Err(Diagnostic::error(
                key.span,
                format!("with `{key}` the model has more than {limit}"),
            )),
        };
        let Some((name, size)) = array else {
            return fit(1).map(|_| vec![key.to_string()]);
        };
        let size = self.read_size(size, &Scope::default()).and_then(fit);
        if self.arrays.insert(name.to_string(), size.clone()).is_some() {
            return Err(Diagnostic::error(
                name.span,
                format!("there is already an array `{name}`"),
            ));
        }
        Ok((0..size?).map(|index| format!("{name}[{index}]")).collect())
    }

    fn family<'d>(
        &mut self,
        draft: &'d draft::Machine,
        array: Option<(Text, Text)>,
    ) -> Diagnosed<Family<'d>> {
        let (key, room) = (&draft.key, limits::MACHINES - self.model.machines.len());
        let names = self.elements(
            key,
            array.as_ref(),
            room,
            &format!("{} machines", limits::MACHINES),
        )?;
        let family = array.as_ref().map_or(key, |(name, _)| name);
        if let Some(first) = self
            .model
            .machines
            .iter()
            .find(|other| other.family == **family)
        {
            return Err(Diagnostic::repeated(family, first.span));
        }
        let (states, initial) = self.collect_states(draft);
        let weight: usize = states
            .list
            .iter()
            .map(|state| 4 + state.name.len() / 16)
            .sum();
        self.spend(weight.saturating_mul(names.len()), key.span)?;
        self.states.insert(family.to_string(), states.ids);
        let mut instances = Vec::new();
        for (index, name) in (0..).zip(names) {
            let machine = self.model.machines.push(Machine {
                name: name.clone(),
                family: family.to_string(),
                span: key.span,
                initial,
                states: states.list.clone(),
            });
            self.machines.insert(name, machine);
            let id = array
                .iter()
                .map(|_| ("id".to_owned(), (Meaning::Constant(index), key.span)));
            self.locals.push(Names::from_iter(id));
            self.declare_variables(&draft.variables, Some(machine));
            self.declare_clocks(draft, machine);
            instances.push(machine);
        }
        Ok(Family {
            name: family.to_string(),
            draft,
            instances,
        })
    }

    /// The states, and the initial one.
    fn collect_states(&mut self, draft: &draft::Machine) -> (States, StateId) {
        let mut states = States::default();
        for name in draft.states.iter().flatten() {
            states.add(name);
        }
        let listed = states.list.len();
        let mut add = |states: &mut States, name: &Text| {
            if draft.states.is_some()
                && !states.ids.contains_key(&**name)
                && self.problems.takes_warnings()
            {
                let known = states.list.raw[..listed].iter().map(|state| &*state.name);
                let help = match closest(name, known) {
                    Some(state) => format!("did you mean `{state}`?"),
                    None => format!("add `{name}` to `States`"),
                };
                let message = format!("`{name}` is not among the `States` of `{}`", draft.key);
                self.problems
                    .add(Diagnostic::warning(name.span, message).help(help));
            }
            states.add(name)
        };
        let initial = draft
            .initial
            .as_ref()
            .map_or(StateId::new(0), |name| add(&mut states, name));
        for transition in &draft.transitions {
            let names = transition.from.iter().chain(&transition.to);
            for name in names.filter(|name| !["*", "same"].contains(&&***name)) {
                add(&mut states, name);
            }
        }
        for name in &draft.finals {
            match states.ids.get(&**name) {
                Some(&state) => states.list[state].is_final = true,
                None if self.problems.is_full() => break,
                None => self.problems.add(Diagnostic::unknown(
                    "state",
                    name,
                    states.list.iter().map(|state| &*state.name),
                )),
            }
        }
        if draft.states.is_none() {
            self.warn_of_misspelt_states(draft, &states.list, initial);
        }
        (states, initial)
    }
}
