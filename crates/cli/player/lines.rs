//! Line mode: prints the state and the numbered choices, and reads one command a line.

use std::io::{self, BufRead, Read};
use std::num::NonZeroUsize;

use cfsm_report::{Standing, View, counted, visible};

use super::controls::{Complaint, USUAL_BATCH, parse_count, parse_delay, parse_number};
use super::{Mode, Player};
use crate::console;

/// Input with a longer line than this is not commands.
const LONGEST_COMMAND: u64 = 1 << 16;
const USUAL_HISTORY: NonZeroUsize = NonZeroUsize::new(1000).unwrap();
const LONGEST_HISTORY: usize = 1_000_000;

const HELP: &str = "\
Commands
  NUMBER       take that one of the possible steps
  n, next [N]  go forward along the run; so does an empty line
  b, back [N]  go back; so does u, undo
  g, goto N    go to just after step N
  e, end       go to the end of the run
  p, play      show each step from here to the end
  r, random [N]  take random steps, up to a defect
  a, auto [N]  show random steps, and ask whether to go on after every N
  delay TIME   set the time between the steps of play and auto
  t, trace     return to where the run left its trace
  h, history [N]  show the steps so far
  d, design    show the model as it was loaded
  v, visited   list the states not visited
  s, save [FILE]  save the run so far as a trace
  q, quit      leave; so does the end of the input
";

/// What is left to do after a command.
enum Then {
    ShowState,
    Say(String),
    Play,
    Auto(NonZeroUsize),
    Quit,
}

pub(super) fn run(player: &mut Player, batch: Option<NonZeroUsize>) -> io::Result<()> {
    let mut opening = format!("{}; ? lists the commands\n", player.title());
    if player.mode != Mode::Replay {
        opening += &panels(player, &[View::Design]);
    }
    console::out(&(opening + &state(player)))?;
    let mut pending = batch.map(Then::Auto);
    loop {
        let then = match pending.take() {
            Some(then) => Ok(then),
            None => ask("> ")?.map_or(Ok(Then::Quit), |line| obey(player, &line)),
        };
        match then {
            Err(why) => console::error(&why),
            Ok(Then::ShowState) => console::out(&state(player))?,
            Ok(Then::Say(text)) => console::out(&text)?,
            Ok(Then::Play) => play(player)?,
            Ok(Then::Auto(batch)) => pending = auto(player, batch)?,
            Ok(Then::Quit) => return Ok(()),
        }
    }
}

/// Reads a line, or `None` at the end of the input.
fn ask(prompt: &str) -> io::Result<Option<String>> {
    console::out(prompt)?;
    let (input, mut bytes) = (io::stdin(), Vec::new());
    let read = input
        .lock()
        .take(LONGEST_COMMAND)
        .read_until(b'\n', &mut bytes);
    let line = match read {
        Ok(0) => Ok(None),
        Ok(size) if (size as u64) < LONGEST_COMMAND => {
            Ok(Some(String::from_utf8_lossy(&bytes).trim().to_owned()))
        }
        Ok(_) => Err("a line is too long to be one".to_owned()),
        Err(error) => Err(error.to_string()),
    };
    let shown = line.clone().ok().flatten();
    // Unless a terminal has echoed it, so that the output reads as a dialogue.
    if shown.is_none() || !super::is_attended() {
        console::out(&format!("{}\n", visible(&shown.unwrap_or_default())))?;
    }
    Ok(line.unwrap_or_else(|why| {
        console::error(&format!("cannot read commands: {why}"));
        None
    }))
}

fn obey(player: &mut Player, line: &str) -> Result<Then, Complaint> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let rest = rest.trim();
    let count = || parse_count(rest, NonZeroUsize::MIN).map(NonZeroUsize::get);
    match word.to_lowercase().as_str() {
        "" | "n" | "next" => player.forward(count()?)?,
        "b" | "back" | "u" | "undo" => player.back(count()?)?,
        "g" | "goto" => player.go_to(parse_number(rest)?),
        "e" | "end" => player.go_to_end(),
        "r" | "random" => _ = player.random_walk(count()?)?,
        "t" | "trace" => player.rejoin()?,
        "p" | "play" => return Ok(Then::Play),
        "a" | "auto" => return Ok(Then::Auto(parse_count(rest, USUAL_BATCH)?)),
        "delay" => {
            player.delay = parse_delay(rest)?;
            return Ok(Then::Say(String::new()));
        }
        "h" | "history" => {
            let steps = parse_count(rest, USUAL_HISTORY)?.get().min(LONGEST_HISTORY);
            return Ok(Then::Say(history(player, steps)));
        }
        "d" | "design" => return Ok(Then::Say(panels(player, &[View::Design]))),
        "v" | "visited" => return Ok(Then::Say(panels(player, &[View::Coverage]))),
        "s" | "save" => return Ok(Then::Say(visible(&player.save_new(rest)?) + "\n")),
        "?" | "help" => return Ok(Then::Say(HELP.to_owned())),
        "q" | "quit" | "exit" => return Ok(Then::Quit),
        _ => match line.parse() {
            Ok(number) => player.take(number)?,
            Err(_) => return Err(format!("there is no command `{line}`; ? lists them")),
        },
    }
    Ok(Then::ShowState)
}

/// Plays to the end of the run or, from its end, once round its loop.
fn play(player: &mut Player) -> io::Result<()> {
    while player.forward(1).is_ok() {
        let place = player.session.playhead();
        if place.at == place.length {
            break;
        }
        console::out(&step_line(player))?;
        std::thread::sleep(player.delay);
    }
    console::out(&state(player))
}

/// Shows a batch of random steps, and returns what the user wants after it.
fn auto(player: &mut Player, batch: NonZeroUsize) -> io::Result<Option<Then>> {
    for _ in 0..batch.get() {
        std::thread::sleep(player.delay);
        match player.random_walk(1) {
            Ok(Standing::Running) => console::out(&state(player))?,
            Ok(_) => return console::out(&state(player)).map(|()| None),
            Err(why) => return console::out(&format!("{why}\n")).map(|()| None),
        }
    }
    let question = format!("Go on for {}? [Y/n] ", counted(batch.get(), "more step"));
    loop {
        match ask(&question)?.map(|it| it.to_lowercase()).as_deref() {
            None | Some("q" | "quit") => return Ok(Some(Then::Quit)),
            Some("" | "y" | "yes") => return Ok(Some(Then::Auto(batch))),
            Some("n" | "no") => return Ok(None),
            Some(_) => console::error("expected y, n or q"),
        }
    }
}

/// The place, and the step that led to it.
pub(super) fn step_line(player: &mut Player) -> String {
    let step = player.session.last_step();
    let step = step.as_deref().unwrap_or("the start");
    format!("[{}] {step}\n", player.whereabouts())
}

fn state(player: &mut Player) -> String {
    let views = [View::Parties, View::Messages, View::Source, View::Outcome];
    let choices = player.session.choices().panel().text();
    format!("\n{}{}{choices}", step_line(player), panels(player, &views))
}

/// The last `steps` before the cursor.
pub(super) fn history(player: &mut Player, steps: usize) -> String {
    let at = player.session.playhead().at;
    let width = console::out_width().saturating_sub(2);
    let mut panel = player.session.chart(at.saturating_sub(steps)..at, width);
    if at > steps {
        panel.title += &format!(": the last {}", counted(steps, "step"));
    }
    panel.text()
}

pub(super) fn panels(player: &mut Player, views: &[View]) -> String {
    let width = console::out_width().saturating_sub(2);
    let texts = views.iter().filter_map(|&view| {
        let mut panel = player.session.panel(view, width)?;
        if view == View::Source {
            panel.lines = panel.lines.get(panel.focus.clone())?.to_vec();
        }
        Some(panel.text())
    });
    texts.collect()
}
