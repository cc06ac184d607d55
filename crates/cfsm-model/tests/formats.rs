//! The readers of other tools' formats, and `matches`.

use cfsm_model::{ChannelId, RangeError, StateId, Valuation, VariableId};
use cfsm_model::{
    Expr, Format, MachineId, Matcher, Model, Overrides, PropertyKind, Rejected, Source, load,
};
use proptest::prelude::*;

const FSM: &str = ".outputs .state graph a 1 ! m<int> b .marking a .end -- one\n.outputs .state graph a 0 ? m<int> a .marking a .end";
const KMC: &str = "A: rec x . {B!a; x, B!b; end} /* two */ B: rec y . {A?a; y, A?b; end}";
const SCM: &str = "scm s : nb_channels = 3 ; lossy : 1 parameters : real a ; int b ;
automaton p : initial : 0, 1 state 0 : to 1 : when true , 0 ! a ; state 1 : to 0 : when true ;
automaton q : initial : 0 state 0 : to 0 : when true , 0 ? a ;
bad_states : (automaton q : in 0 : true with a^*.#.(b|_).#)";

fn read(format: &str, text: &str) -> Result<Model, Rejected> {
    load(
        Source::new(&format!("m.{format}"), text),
        &Overrides::default(),
    )
}

/// The first machine's transitions, and then its final states.
fn outline(model: &Model) -> String {
    let machine = &model.machines[0];
    let name = |state: StateId| &machine.states[state].name;
    let own = model
        .transitions
        .iter()
        .filter(|it| it.machine.index() == 0);
    let steps: Vec<_> = own
        .map(|it| format!("{} {} {}", name(it.from), it.label, name(it.to)))
        .collect();
    let finals = machine.states.iter().filter(|it| it.is_final);
    let finals = std::collections::BTreeSet::from_iter(finals.map(|it| &*it.name));
    format!("{}; {}", steps.join(", "), Vec::from_iter(finals).join(" "))
}

#[test]
fn a_file_gives_its_machine_and_so_does_its_yaml() {
    let cases = [
        ("fsm", FSM, "a -m<int> b; b"),
        (
            "fsm",
            &FSM.replace(" b ", " same a 1 ! m<int> same "),
            "a -m<int> same; same",
        ),
        ("kmc", KMC, "s0 -a s0, s0 -b s1; s1"),
        (
            "kmc",
            "A: {B!a; end, B!a; end} B: end",
            "s0 -a s1, s0 -a s2; s1 s2",
        ),
        (
            "kmc",
            "A: rec x . B!a; {rec x . B!b; x, B!c; rec y . x} B: end",
            "s0 -a s1, s1 -b s1, s1 -c s0; ",
        ),
        (
            "kmc",
            "A: A!a; A?a; end /* /* */ */ Channels: end",
            "s0 -a s1, s1 +a s2; s2",
        ),
        ("scm", SCM, "0 -a 1, 1 τ 0, start τ 0, start τ 1; "),
        (
            "scm",
            "scm s : nb_channels = 1 ; automaton ch0 : initial : 00 state 0 : to 1 : when true , 0 ! a ; state 7 :",
            "0 -a 1; 1 7",
        ),
        (
            "scm",
            &SCM.replace(" q ", " not "),
            "0 -a 1, 1 τ 0, start τ 0, start τ 1; ",
        ),
    ];
    for (format, text, expected) in cases {
        let model = read(format, text).unwrap();
        assert_eq!(outline(&model), expected, "{text}");
        let again = read("yaml", &model.to_yaml().text).unwrap();
        assert_eq!(outline(&again), expected, "{text}");
    }
}

#[test]
fn lossy_counts_only_outside_a_comment() {
    for (text, expected) in [
        (SCM, true),
        (&SCM.replace("lossy : 1", "/* lossy : 1 */"), false),
    ] {
        let model = read("scm", text).unwrap();
        let loses: Vec<_> = model.channels.iter().map(|it| it.faults.lose).collect();
        assert_eq!(loses, [false, expected, false]);
    }
}

#[test]
fn an_error_points_at_its_cause() {
    let deep = format!("with {}a", "(".repeat(100_000));
    let cases = [
        ("fsm", FSM, "1 !", "2 !", "2", "no machine `2`"),
        ("fsm", FSM, "1 !", "1", "m", "`!` or `?`"),
        ("fsm", FSM, ".marking a", "", "end", "`.marking`"),
        ("fsm", FSM, "-- one", "/* /* */", "/*", "never closed"),
        ("kmc", KMC, "a; x", "a; z", "z", "`rec` for `z`"),
        ("kmc", KMC, "a; x", "a x", "x", "expected `;`"),
        (
            "kmc",
            KMC,
            "a; x",
            "a; rec z . z",
            "z",
            "no send or receive",
        ),
        ("kmc", KMC, "B!a", "b!a", "b", "did you mean `B`?"),
        ("kmc", KMC, "end} /*", "end /*", "B", "`,` or `}`"),
        ("kmc", KMC, "end} /*", "/*", "B", "start of the machine"),
        ("kmc", KMC, "/* two */", "A: end", "A", "given twice"),
        ("scm", SCM, "0 ! a", "3 ! a", "3", "no channel `3`"),
        (
            "scm",
            SCM,
            "= 3",
            "= 99999999",
            "99999999",
            "number of channels",
        ),
        (
            "scm",
            SCM,
            "when true ;",
            "when x > 0 ;",
            "x",
            "guards other than",
        ),
        (
            "scm",
            SCM,
            "! a ;",
            "! a with a = 1 ;",
            "with",
            "assignments",
        ),
        (
            "scm",
            SCM,
            "p : initial",
            "p : int x ; initial",
            "int",
            "data variables",
        ),
        (
            "scm",
            SCM,
            "(automaton q",
            "(automaton r",
            "r",
            "no automaton `r`",
        ),
        ("scm", SCM, "(b|_)", "(c|_)", "c", "no message `c`"),
        ("scm", SCM, "a^*", "a*", "*", "`^*`"),
        ("scm", SCM, "with a", &deep, "(", "nested more than"),
        ("yaml", KMC, "", "", "", "--input-format kmc"),
        ("kmc", FSM, "", "", "", "--input-format fsm"),
    ];
    for (format, text, old, new, place, words) in cases {
        let text = text.replacen(old, new, 1);
        let errors = read(format, &text).expect_err(new).diagnostics;
        let [error] = &errors[..] else {
            panic!("{new}: {errors:?}")
        };
        let found = error.span.map_or("", |span| &text[span.start..span.end]);
        let told = format!("{}; {:?}", error.message, error.help);
        assert!(
            found == place && told.contains(words),
            "{old}: `{found}`: {told}"
        );
    }
}

#[test]
fn a_group_that_can_never_match_draws_a_warning() {
    for (old, new, words) in [
        (".#)", ")", "never matches"),
        ("in 0", "in 5", "no state `5`"),
    ] {
        let model = read("scm", &SCM.replace(old, new)).unwrap();
        assert!(
            model.warnings.iter().any(|it| it.message.contains(words)),
            "{new}"
        );
    }
}

#[test]
fn a_type_nests_to_any_depth() {
    let depth = 30_000;
    let text = format!(
        "A: {}end{} B: end",
        "rec x . {B!a; ".repeat(depth),
        ", B!b; x}".repeat(depth)
    );
    assert_eq!(read("kmc", &text).unwrap().transitions.len(), 2 * depth);
}

#[test]
fn a_pattern_that_splits_in_too_many_ways_is_refused() {
    let text = SCM
        .replace("= 3", "= 60")
        .replace("a^*.#.(b|_).#", "(a.#|b.#|#)^*");
    assert!(
        read("scm", &text).unwrap_err().diagnostics[0]
            .message
            .contains("split by channel")
    );
}

/// Channels that hold one-letter messages.
struct Queues<'a>(&'a Model, Vec<&'a str>);

impl Valuation for Queues<'_> {
    fn variable(&self, _: VariableId, _: i64) -> Result<i64, RangeError> {
        Ok(0)
    }
    fn received(&self, _: usize) -> i64 {
        0
    }
    fn is_quiescent(&self) -> bool {
        false
    }
    fn state(&self, machine: MachineId) -> StateId {
        self.0.machines[machine].initial
    }
    fn length(&self, channel: ChannelId) -> i64 {
        self.1[channel.index()].len() as i64
    }
    fn matches(&self, channel: ChannelId, matcher: &Matcher) -> bool {
        let message = |letter: char| self.0.messages.position(|it| it.name == letter.to_string());
        matcher.matches(
            self.1[channel.index()]
                .chars()
                .map(|it| message(it).unwrap()),
        )
    }
}

fn invariant(model: &Model) -> &Expr {
    match &model.properties[0].kind {
        PropertyKind::Invariant(claim) => claim,
        other => panic!("{other:?}"),
    }
}

fn with_claim(settings: &str, guard: &str, claim: &str) -> Result<Model, Rejected> {
    let text = format!("Channels: {{C: {{{settings}}}}}\nProperties: {{p: {{invariant: \"{claim}\"}}}}
M[2]: {{Initial: s, Transitions: [{{from: s, to: s, event: [-a, -b, -c], channel: C, when: \"{guard}\"}}]}}");
    read("yaml", &text)
}

#[test]
fn matches_reads_the_whole_channel() {
    let cases = [
        ("_", "", "a"),
        ("a", "a", "aa"),
        ("a* b", "aab", "aa"),
        (".* a b?", "cca", "abb"),
        ("(a | _) .", "c", "bc"),
        ("(a b)+", "abab", ""),
    ];
    for (pattern, matching, other) in cases {
        let model = with_claim("", "true", &format!("matches(C, {pattern})")).unwrap();
        let holds = |contents| {
            invariant(&model)
                .holds(&Queues(&model, vec![contents]))
                .unwrap()
        };
        assert!(holds(matching) && !holds(other), "{pattern}");
    }
}

#[test]
fn matches_is_refused_where_it_has_no_meaning() {
    let cases = [
        ("faults: reorder", "true", "matches(C, a)", "reorders"),
        ("", "matches(C, a)", "true", "only be used in a property"),
        ("", "true", "matches(C, d)", "no message `d`"),
        ("", "true", "matches(C, )", "expected a message"),
    ];
    for (settings, guard, claim, words) in cases {
        let errors = with_claim(settings, guard, claim).unwrap_err().diagnostics;
        assert!(errors[0].message.contains(words), "{errors:?}");
    }
}

/// A pattern of `.scm`, and its words of up to [`LONGEST`] letters.
type Language = (String, std::collections::BTreeSet<String>);
const LONGEST: usize = 5;

fn joined(left: &Language, right: &Language) -> Language {
    let words = left
        .1
        .iter()
        .flat_map(|start| right.1.iter().map(move |end| format!("{start}{end}")));
    (
        format!("{}.{}", left.0, right.0),
        words.filter(|word| word.len() <= LONGEST).collect(),
    )
}

fn languages() -> impl Strategy<Value = Language> {
    let leaves = prop::sample::select(vec!["a", "b", "#", "#", "_", ""]);
    let leaf = leaves.prop_map(|text| (text.to_owned(), [text.replace('_', "")].into()));
    leaf.prop_recursive(5, 20, 2, |part| {
        (part.clone(), part, 0..5).prop_map(|(left, right, operator): (Language, Language, _)| {
            match operator {
                0 | 1 => joined(&left, &right),
                2 => (format!("({}|{})", left.0, right.0), &left.1 | &right.1),
                _ => {
                    let mut whole = (String::new(), left.1.clone());
                    for _ in 0..LONGEST {
                        whole.1.extend(joined(&whole, &left).1);
                    }
                    whole.1.extend((operator == 3).then(String::new));
                    (
                        format!("({})^{}", left.0, if operator == 3 { '*' } else { '+' }),
                        whole.1,
                    )
                }
            }
        })
    })
}

proptest! {
    #[test]
    fn a_pattern_split_by_channel_has_the_same_words((pattern, words) in languages(), channels in 1..4usize) {
        let text = format!("scm s : nb_channels = {channels} ; parameters : real a ; real b ;
            automaton p : initial : 0 state 0 : to 0 : when true , 0 ! a ; to 0 : when true , 0 ! b ;
            bad_states : (automaton p : in 0 : true with {pattern})");
        let model = read("yaml", &read("scm", &text).unwrap().to_yaml().text).unwrap();
        let mut all = vec![String::new()];
        while let Some(word) = all.pop() {
            let queues = Queues(&model, word.split('#').collect());
            if queues.1.len() == channels {
                prop_assert_eq!(invariant(&model).holds(&queues), Ok(!words.contains(&word)), "{}", word);
            }
            all.extend("ab#".chars().filter(|_| word.len() < LONGEST).map(|it| format!("{word}{it}")));
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_converts(
        (format, text) in prop::sample::select(vec![(Format::Fsm, FSM), (Format::Kmc, KMC), (Format::Scm, SCM)]),
        (at, length, filling) in (any::<prop::sample::Index>(), 0..6usize, "[-a0_é\u{301} .,:;!?{}()<#|^*/'\n]{0,3}"),
    ) {
        let (mut text, at) = (text.to_owned(), at.index(text.len()));
        text.replace_range(at..text.len().min(at + length), &filling);
        match read(&format.to_string(), &text) {
            Ok(model) => prop_assert_eq!(outline(&read("yaml", &model.to_yaml().text).unwrap()), outline(&model)),
            Err(rejected) => {
                let mut spans = rejected.diagnostics.iter().filter_map(|it| it.span);
                prop_assert!(spans.all(|span| text.get(span.start..span.end).is_some()));
            }
        }
    }
}
