//! A model as a Promela program with the same reachable states.
//!
//! Each outcome of each transition, for each letter that it can take, is one option that runs
//! atomically, so SPIN stores no state in between.

use std::collections::BTreeSet;

use cfsm_model::{ChannelId, Diagnostic, Expr, MachineId, Model, Transition, Type};
use cfsm_system::{Fate, ReceiveCase, System};

use super::promela_claim::claim;
use super::promela_names::{Identifiers, MACROS, invariants};

/// SPIN numbers processes and channels in a byte.
const MOST_OF_A_KIND: usize = 255;
const LONGEST_QUEUE: u32 = 32_767;
/// SPIN runs a `d_step` faster than an `atomic`, but holds only about twice this many.
const MOST_D_STEPS: usize = 1000;
const MOST_OPTIONS: usize = 1_000_000;

const HEADER: &str = "\
/* Written by cfsm-check. To count the states and look for a standstill:
 *
 *   spin -o1 -o2 -o3 -a model.pml && cc -O2 -DSAFETY -DNOREDUCE -DBFS -o pan pan.c && ./pan
 *
 * spin -DINVARIANTS   checks the invariants instead of the end states.
 * spin -DFULL_BLOCKS  leaves out the idle steps that keep the bound from looking like a deadlock.
 *                     It is faster, and has the same states unless the model uses `quiescent`.
 */";

struct Writer<'a> {
    model: &'a Model,
    bound: u32,
    names: Identifiers,
    /// The machines whose state an expression reads. A variable mirrors it.
    watched: BTreeSet<MachineId>,
    /// The most temporary values that one step needs.
    temporaries: usize,
}

/// The program, with unlimited channels cut at `bound`.
pub fn promela(model: &Model, bound: u32) -> Result<String, Diagnostic> {
    let mut writer = Writer {
        model,
        bound,
        names: Identifiers::new(model),
        watched: BTreeSet::new(),
        temporaries: 0,
    };
    writer.survey()?;
    let system = System::new(model, bound, &[]);
    let mut processes = Vec::new();
    for machine in model.machines.indices() {
        writer.process(&system, machine, &mut processes)?;
    }
    let claim = claim(model, &writer.names);
    let step = if processes.len() < MOST_D_STEPS {
        "d_step"
    } else {
        "atomic"
    };
    let lines = [
        writer.declarations(),
        vec![format!("#define STEP {step}")],
        processes,
        claim,
    ]
    .concat();
    Ok(lines.join("\n") + "\n")
}

fn too_large(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        None,
        format!("Promela cannot hold this model: it has {what}"),
    )
}

fn type_name(types: impl IntoIterator<Item = Type>) -> &'static str {
    match types.into_iter().all(|ty| ty.low >= 0 && ty.high <= 255) {
        true => "byte",
        false => "int",
    }
}

impl Writer<'_> {
    fn room(&self, channel: ChannelId) -> u32 {
        self.model.channels[channel].capacity.unwrap_or(self.bound)
    }

    /// The number of values after a message's name in a channel.
    fn width(&self, channel: ChannelId) -> usize {
        let carried = self.model.channels[channel].carries.iter();
        carried
            .map(|&message| self.model.messages[message].fields.len())
            .max()
            .unwrap_or(0)
    }

    /// Finds the watched machines, and what SPIN cannot hold.
    fn survey(&mut self) -> Result<(), Diagnostic> {
        let model = self.model;
        if model.is_timed() {
            return Err(too_large("clocks"));
        }
        let types = model
            .variables
            .iter()
            .map(|it| &it.ty)
            .chain(model.messages.iter().flat_map(|it| &it.fields));
        let mut numbers: Vec<i64> = types.flat_map(|ty| [ty.low, ty.high]).collect();
        let mut watched = BTreeSet::new();
        for expr in model
            .transitions
            .iter()
            .flat_map(Transition::expressions)
            .chain(invariants(model))
        {
            expr.walk(&mut |part| numbers.extend(part.as_constant()));
            expr.each_read(|read| {
                if let cfsm_model::Read::Control(machine, _) = read {
                    watched.insert(machine);
                }
            });
        }
        self.watched = watched;
        if numbers
            .into_iter()
            .any(|number| i32::try_from(number).is_err())
        {
            Err(too_large("a number of more than 32 bits"))
        } else if model.machines.len().max(model.channels.len()) >= MOST_OF_A_KIND {
            Err(too_large(format!(
                "{MOST_OF_A_KIND} or more machines or channels"
            )))
        } else if model
            .channels
            .indices()
            .any(|channel| self.room(channel) > LONGEST_QUEUE)
        {
            Err(too_large(format!(
                "a channel of more than {LONGEST_QUEUE} messages"
            )))
        } else {
            Ok(())
        }
    }

    fn declarations(&self) -> Vec<String> {
        let (model, names) = (self.model, &self.names);
        let mut lines = vec![HEADER.to_owned(), MACROS.to_owned()];
        lines.extend(
            names
                .messages
                .iter()
                .enumerate()
                .map(|(tag, name)| format!("#define {name} {tag}")),
        );
        let tag = Type {
            low: 0,
            high: model.messages.len() as i64,
            is_bool: false,
        };
        for (id, channel) in model.channels.iter_enumerated() {
            let field = |at| {
                type_name(
                    channel
                        .carries
                        .iter()
                        .filter_map(|&it| model.messages[it].fields.get(at).copied()),
                )
            };
            let fields: Vec<_> = [type_name([tag])]
                .into_iter()
                .chain((0..self.width(id)).map(field))
                .collect();
            lines.push(format!(
                "chan {} = [{}] of {{ {} }};",
                names.channels[id],
                self.room(id),
                fields.join(", ")
            ));
        }
        for (variable, name) in model.variables.iter().zip(&names.variables) {
            let length = variable
                .length
                .map_or(String::new(), |length| format!("[{}]", length.max(1)));
            lines.push(format!(
                "{} {name}{length} = {};",
                type_name([variable.ty]),
                variable.initial
            ));
        }
        for &machine in &self.watched {
            lines.push(format!(
                "int at_{} = {};",
                names.machines[machine],
                model.machines[machine].initial.index()
            ));
        }
        lines.extend((0..self.temporaries).map(|number| format!("int t{number};")));
        // SPIN drops from its states any variable that nothing reads.
        let read = model.variables.iter().zip(&names.variables);
        let read: Vec<_> = read
            .map(|(it, name)| format!("{name}{}", it.length.map_or("", |_| "[0]")))
            .collect();
        if !read.is_empty() {
            lines.push(format!(
                "proctype keeps_variables() {{ {} }}",
                read.join("; ")
            ));
        }
        lines
    }

    fn process(
        &mut self,
        system: &System,
        id: MachineId,
        lines: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        let machine = &self.model.machines[id];
        lines.push(format!(
            "\nactive proctype {}() {{",
            self.names.machines[id]
        ));
        let others = machine
            .states
            .indices()
            .filter(|&state| state != machine.initial);
        for state in [machine.initial].into_iter().chain(others) {
            let (mut options, mut idles) = (Vec::new(), Vec::new());
            for &transition in &machine.states[state].outgoing {
                let transition = &self.model.transitions[transition];
                let receive_cases: Box<dyn Iterator<Item = _>> = match transition.receive {
                    Some(_) => Box::new(system.receive_cases(transition).map(Some)),
                    None => Box::new([None].into_iter()),
                };
                for case in receive_cases {
                    let can_repeat = case
                        .as_ref()
                        .is_some_and(|it| self.model.channels[it.channel].faults.duplicate);
                    for removes in [true, false].into_iter().take(1 + usize::from(can_repeat)) {
                        self.options(transition, case.as_ref(), removes, &mut options, &mut idles);
                    }
                    if lines.len() + options.len() > MOST_OPTIONS {
                        return Err(too_large(format!(
                            "more than {MOST_OPTIONS} combinations of a transition and a message"
                        )));
                    }
                }
            }
            let label = &self.names.states[id][state];
            lines.push(format!("{label}:\n  if"));
            lines.extend(options.is_empty().then(|| "  :: false".to_owned()));
            lines.append(&mut options);
            if !idles.is_empty() {
                let idles = idles
                    .iter()
                    .map(|condition| format!("  :: {condition}; goto {label}\n"));
                lines.push(format!(
                    "#ifndef FULL_BLOCKS\n{}#endif",
                    idles.collect::<String>()
                ));
            }
            lines.push("  fi;".to_owned());
        }
        lines.push("}".to_owned());
        Ok(())
    }

    fn fields(
        &self,
        channel: ChannelId,
        message: cfsm_model::MessageId,
        values: Vec<String>,
    ) -> String {
        let padded = values
            .into_iter()
            .chain(std::iter::repeat("0".to_owned()))
            .take(self.width(channel));
        [self.names.messages[message].clone()]
            .into_iter()
            .chain(padded)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The channel with `?` or `!`, which is doubled if it reorders.
    fn operation(&self, channel: ChannelId, sign: &str) -> String {
        let sign = sign.repeat(1 + usize::from(self.model.channels[channel].faults.reorder));
        format!("{}{sign}", self.names.channels[channel])
    }

    /// Adds an option for each combination of fates, and the condition under which the bound cuts it.
    fn options(
        &mut self,
        transition: &Transition,
        case: Option<&ReceiveCase>,
        removes: bool,
        options: &mut Vec<String>,
        idles: &mut Vec<String>,
    ) {
        let (model, names) = (self.model, &self.names);
        let received = case.map_or(&[][..], |case| &case.letter.values);
        let text = |expr| names.expr(expr, received);
        let (mut conditions, mut take) = (Vec::new(), None);
        if let Some(ReceiveCase {
            channel,
            letter,
            higher_priority,
        }) = case
        {
            let fields = self.fields(
                *channel,
                letter.message,
                letter.values.iter().map(i64::to_string).collect(),
            );
            conditions.push(format!("{}[{fields}]", self.operation(*channel, "?")));
            take = removes.then(|| format!("{}{fields}", self.operation(*channel, "?")));
            let guards = higher_priority.iter().map(|guard| {
                guard
                    .iter()
                    .map(text)
                    .chain(["true".to_owned()])
                    .collect::<Vec<_>>()
            });
            conditions.extend(guards.map(|parts| format!("!({})", parts.join(" && "))));
        }
        conditions.extend(transition.guard.iter().map(text));
        let fit = |is_limited: bool, is_queued: &dyn Fn(usize) -> bool| {
            let queued = || {
                transition
                    .sends
                    .iter()
                    .enumerate()
                    .filter(|&(at, _)| is_queued(at))
                    .map(|(_, send)| send.channel)
            };
            let channels: BTreeSet<_> = queued()
                .filter(|&it| model.channels[it].capacity.is_some() == is_limited)
                .collect();
            let condition = |channel| {
                let freed = removes && case.is_some_and(|case| case.channel == channel);
                let most = i64::from(self.room(channel)) + i64::from(freed)
                    - queued().filter(|&it| it == channel).count() as i64;
                format!("len({}) <= {most}", names.channels[channel])
            };
            channels.into_iter().map(condition).collect::<Vec<_>>()
        };
        conditions.extend(fit(true, &|_| true));

        let (before, values, after) = self.effects(transition, received);
        let label = &names.states[transition.machine][transition.to];
        let mut fates = vec![Fate::Queued; transition.sends.len()];
        loop {
            let within_bound = fit(false, &|at| fates[at] != Fate::Lost);
            let sends = transition.sends.iter().zip(&values).zip(&fates).filter_map(
                |((send, values), fate)| {
                    let fields = match fate {
                        Fate::Queued => self.fields(send.channel, send.message, values.clone()),
                        Fate::Corrupted => self.fields(send.channel, Model::CORRUPT, Vec::new()),
                        Fate::Lost => return None,
                    };
                    Some(format!("{}{fields}", self.operation(send.channel, "!")))
                },
            );
            let statements: Vec<_> = before
                .iter()
                .cloned()
                .chain(take.clone())
                .chain(sends)
                .chain(after.iter().cloned())
                .collect();
            let all = [&conditions[..], &within_bound].concat();
            options.push(match (&all[..], &statements[..]) {
                // A bare send or receive waits for just that condition.
                ([_], [only])
                    if before.is_empty()
                        && after.is_empty()
                        && transition.guard.is_empty()
                        && (take.is_some() || case.is_none() && fates.len() == 1) =>
                {
                    format!("  :: {only}; goto {label}")
                }
                // SPIN refuses a loop on a constant.
                ([], _) => format!(
                    "  :: STEP {{ {} }}; goto {label}",
                    [&["_pid >= 0".to_owned()], &statements[..]]
                        .concat()
                        .join("; ")
                ),
                _ => format!(
                    "  :: STEP {{ {} }}; goto {label}",
                    [&[all.join(" && ")], &statements[..]].concat().join("; ")
                ),
            });
            if !within_bound.is_empty() {
                idles.push(
                    [
                        &conditions[..],
                        &[format!("!({})", within_bound.join(" && "))],
                    ]
                    .concat()
                    .join(" && "),
                );
            }
            if !cfsm_system::next_fates(model, transition, fates.iter_mut()) {
                break;
            }
        }
        let needed = after
            .iter()
            .filter(|statement| statement.starts_with('t'))
            .count();
        self.temporaries = self.temporaries.max(needed);
    }

    /// What comes before the channels change, the values of each send, and what comes after.
    fn effects(
        &self,
        transition: &Transition,
        received: &[i64],
    ) -> (Vec<String>, Vec<Vec<String>>, Vec<String>) {
        let (model, names) = (self.model, &self.names);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let checked = |expr: &Expr, ty: Type, before: &mut Vec<String>| {
            let value = names.expr(expr, received);
            if !ty.is_bool && !matches!(*expr, Expr::Constant(value) if ty.contains(value)) {
                before.push(format!(
                    "assert({} <= {value} && {value} <= {})",
                    ty.low, ty.high
                ));
            }
            value
        };
        let mut values = Vec::new();
        for send in &transition.sends {
            let hold = |(expr, &ty): (&Expr, &Type)| {
                let value = checked(expr, ty, &mut before);
                if matches!(expr, Expr::Constant(_) | Expr::Received(_)) {
                    return value;
                }
                let temporary = format!("t{}", after.len());
                before.push(format!("{temporary} = {value}"));
                after.push(format!("{temporary} = 0"));
                temporary
            };
            values.push(
                send.values
                    .iter()
                    .zip(&model.messages[send.message].fields)
                    .map(hold)
                    .collect(),
            );
        }
        for assignment in &transition.assignments {
            let value = checked(
                &assignment.value,
                model.variables[assignment.variable].ty,
                &mut before,
            );
            let index = assignment.index.as_ref().map_or(String::new(), |index| {
                format!("[{}]", names.expr(index, received))
            });
            before.push(format!(
                "{}{index} = {value}",
                names.variables[assignment.variable]
            ));
        }
        if self.watched.contains(&transition.machine) {
            after.push(format!(
                "at_{} = {}",
                names.machines[transition.machine],
                transition.to.index()
            ));
        }
        (before, values, after)
    }
}
