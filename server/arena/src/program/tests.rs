//! Real processes, written for `sh`.

use std::sync::Mutex;

use ejecta_shared::pilot::Id;

use super::*;

const PATIENT: Duration = Duration::from_secs(60);
const HASTY: Duration = Duration::from_millis(300);

static NEVER: AtomicBool = AtomicBool::new(false);

type Remarks = Arc<Mutex<Vec<String>>>;

fn start(script: &str, timeout: Duration) -> (Program, Remarks) {
    let command = shlex::try_join(["sh", "-c", script]).unwrap().parse().unwrap();
    let briefing = Briefing::new(Id(9), Arc::default());
    let launch = Launch { command: &command, name: "Ada", timeout, seed: 7, briefing: &briefing };
    let remarks = Remarks::default();
    let log = Arc::clone(&remarks);
    let show = move |line: &str| log.lock().unwrap().push(line.to_owned());
    (Program::start_with(launch, show).unwrap(), remarks)
}

fn at_tick(tick: u64) -> Observation {
    let mut observation = Observation::default();
    (observation.tick, observation.events) = (tick, vec![Event::spawn(Id(tick))]);
    observation
}

fn fault_of(script: &str, timeout: Duration) -> Fault {
    let (mut program, _) = start(script, timeout);
    let mut answers = (0..100_000).map(|tick| {
        program.offer(&at_tick(tick));
        program.wait(&NEVER)
    });
    answers.find_map(Result::err).unwrap().fault
}

fn heard(remarks: &Remarks) -> Vec<serde_json::Value> {
    let parse = |line: &String| serde_json::from_str(line.strip_prefix("[Ada] ").unwrap()).unwrap();
    remarks.lock().unwrap().iter().map(parse).collect()
}

#[test]
fn a_bot_gets_the_header_and_then_answers_each_observation() {
    let script = r#"read -r h; echo "$h" >&2; while read -r o; do echo '{"thrust":1}'; done"#;
    let (mut program, remarks) = start(script, PATIENT);
    program.offer(&at_tick(0));
    assert_eq!(program.wait(&NEVER).unwrap(), Input::new(1.0, 0.0, false));
    drop(program);
    let header = &heard(&remarks)[0];
    assert_eq!([&header["format"], &header["seed"], &header["you"]], [1, 7, 9]);
    assert_eq!(header["rules"]["arena"]["width"], 1600);
}

#[test]
fn a_slow_bot_gets_the_newest_observation_and_every_event() {
    let folder = tempfile::tempdir().unwrap();
    let gate = folder.path().join("gate");
    let script = format!(
        r#"read -r h; until [ -e '{}' ]; do sleep 0.01; done
           while read -r o; do echo "$o" >&2; echo '{{"fire":true}}'; done"#,
        gate.display()
    );
    let (mut program, remarks) = start(&script, PATIENT);
    for tick in 0..3 {
        program.offer(&at_tick(tick));
        assert_eq!(program.latest().unwrap(), Input::default());
    }
    std::fs::write(gate, "").unwrap();
    assert!(program.wait(&NEVER).unwrap().fire);
    program.offer(&at_tick(3));
    assert!(program.latest().unwrap().fire, "its last answer stands");
    program.wait(&NEVER).unwrap();
    drop(program);

    let [first, second] = &heard(&remarks)[..] else { panic!("expected two observations") };
    assert_eq!([&first["tick"], &second["tick"]], [0, 3]);
    let events = second["events"].as_array().unwrap();
    assert_eq!(events.iter().map(|event| &event["ship"]).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn a_crash_is_named_after_its_last_words_are_shown() {
    let (mut program, remarks) = start("echo oops >&2; exit 3", PATIENT);
    program.offer(&at_tick(0));
    let message = program.wait(&NEVER).unwrap_err().to_string();
    assert!(message.starts_with("bot Ada (sh -c") && message.contains("status: 3"), "{message}");
    assert_eq!(*remarks.lock().unwrap(), ["[Ada] oops"]);
    assert!(program.latest().is_err(), "a failure stands");
}

#[test]
fn each_way_to_fail_has_its_own_cause() {
    assert!(matches!(fault_of("sleep 60", HASTY), Fault::Silent(_)));
    assert!(matches!(fault_of("yes {}", Duration::from_secs(2)), Fault::Flooding));
    assert!(matches!(fault_of("echo hello", PATIENT), Fault::Nonsense { .. }));
    assert!(matches!(fault_of("cat /dev/zero", PATIENT), Fault::EndlessLine));
    assert!(matches!(fault_of("exec >&-; sleep 60", PATIENT), Fault::ClosedOutput));
}

#[test]
fn a_hang_is_noticed_without_waiting() {
    let (mut program, _) = start("sleep 60", HASTY);
    program.offer(&at_tick(0));
    while program.latest().is_ok() {
        thread::sleep(clock::POLL_EVERY);
    }
    assert!(matches!(program.latest().unwrap_err().fault, Fault::Silent(_)));
}

#[test]
fn a_bot_that_never_reads_is_told_so() {
    let (mut program, _) = start("sleep 60", Duration::from_secs(2));
    let mut more_than_a_pipe_holds = Observation::default();
    more_than_a_pipe_holds.events = vec![Event::spawn(Id(1)); 100_000];
    program.offer(&more_than_a_pipe_holds);
    assert!(matches!(program.wait(&NEVER).unwrap_err().fault, Fault::Deaf(_)));
}

/// What is said of a bot that is asked five times, as a live game asks.
fn warnings_of(script: &str) -> Vec<String> {
    let (mut program, remarks) = start(script, PATIENT);
    for tick in 0..5 {
        program.offer(&at_tick(tick));
        while program.asked_at.is_some() {
            program.latest().unwrap();
            thread::sleep(clock::POLL_EVERY);
        }
    }
    drop(program);
    remarks.lock().unwrap().clone()
}

#[test]
fn each_mistake_that_a_bot_survives_is_named_once() {
    let known = "`rotate`, `shoot`. The known keys are `thrust`, `turn`, `fire`, `hyperspace`";
    for (script, cause) in [
        (r#"read -r h; while read -r o; do echo '{"rotate":1,"shoot":true}'; done"#, known),
        (r"read -r h; while read -r o; do printf '{}\n{}\n'; done", "more than one line"),
        ("while read -r o; do sleep 0.05; echo {}; done", "more than one line"),
        ("read -r h; while read -r o; do echo {}; done; sleep 60", "was killed"),
    ] {
        let warnings = warnings_of(script);
        assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{script}: {warnings:?}");
    }
}

#[test]
fn a_report_at_the_end_is_no_extra_answer() {
    let script = r#"read -r h; while read -r o; do echo {}; done; echo '{"games":1}'; echo bye"#;
    assert_eq!(warnings_of(script), [""; 0]);
}

#[test]
fn a_bot_is_not_blamed_while_our_standard_error_is_stalled() {
    let script = "head -c 200000 /dev/zero >&2; echo {}; cat >/dev/null";
    let command = shlex::try_join(["sh", "-c", script]).unwrap().parse().unwrap();
    let (briefing, timeout) = (&Briefing::new(Id(1), Arc::default()), Duration::from_secs(1));
    let launch = Launch { command: &command, name: "Ada", timeout, seed: 0, briefing };
    let stall = std::sync::Once::new();
    let show = move |_: &str| stall.call_once(|| thread::sleep(2 * timeout));
    let mut program = Program::start_with(launch, show).unwrap();
    program.offer(&at_tick(0));
    assert_eq!(program.wait(&NEVER).unwrap(), Input::default());
}

#[test]
fn a_missing_program_is_named() {
    let command = "./no-such-bot --fast".parse().unwrap();
    let briefing = Briefing::new(Id(1), Arc::default());
    let launch =
        Launch { command: &command, name: "Ada", timeout: HASTY, seed: 0, briefing: &briefing };
    let message = Program::start(launch).err().unwrap().to_string();
    assert!(message.contains("./no-such-bot --fast) could not be started"), "{message}");
}

#[test]
fn a_bot_may_finish_its_work_when_its_input_ends() {
    let (program, remarks) = start("cat >/dev/null; echo bye; echo saved >&2", PATIENT);
    drop(program);
    assert_eq!(*remarks.lock().unwrap(), ["[Ada] saved"]);
}

#[test]
fn nothing_that_a_bot_started_outlives_it() {
    let (mut program, _) = start("trap '' TERM; sleep 600 & echo {}; wait", PATIENT);
    program.offer(&at_tick(0));
    program.wait(&NEVER).unwrap();
    program.end(Duration::ZERO);
    // The grandchild holds the pipe of standard error for as long as it lives.
    assert_eq!(program.relayed.recv_timeout(PATIENT), Err(mpsc::RecvTimeoutError::Disconnected));
}
