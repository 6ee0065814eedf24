//! The bot's end of the `--exec` protocol.

use std::io::{self, BufRead, ErrorKind, Write};

use ejecta_shared::pilot::Pilot;
use ejecta_sim::trace::{FORMAT, Header, Reply, json_line};

/// Makes this process a bot for `--exec`: `pilot` answers standard input until it ends.
///
/// Standard output carries the answers, so print anything else to standard error.
///
/// # Errors
///
/// If a pipe breaks, or the input is not what `--exec` gives a bot.
pub fn answer_exec(pilot: &mut (impl Pilot + ?Sized)) -> io::Result<()> {
    // Unlocked, so that a stray print from another thread is reported as nonsense and not as a hang.
    answer(pilot, io::stdin().lock(), io::stdout())
}

fn answer(
    pilot: &mut (impl Pilot + ?Sized),
    from: impl BufRead,
    mut to: impl Write,
) -> io::Result<()> {
    let mut lines = from.lines();
    let Some(header) = lines.next() else { return Ok(()) };
    let Some(briefing) = serde_json::from_str::<Header>(&header?)?.briefing() else {
        let problem = format!("the first line is not a bot's header of format {FORMAT}");
        return Err(io::Error::new(ErrorKind::InvalidData, problem));
    };
    for line in lines {
        let input = pilot.fly(&briefing, &serde_json::from_str(&line?)?);
        to.write_all(&json_line(&Reply { input, draw: pilot.take_drawing() }))?;
        to.flush()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use ejecta_shared::pilot::{
        Aim, Briefing, Cause, Drawing, Event, Id, Input, Observation, Outcome, SaucerSize, Vec2,
    };

    use super::*;

    const HEARD: &str = include_str!("../../tests/fixtures/bot-input-1.jsonl");

    #[derive(Default)]
    struct Listener(Vec<(Id, Observation)>);

    impl Pilot for Listener {
        fn fly(&mut self, briefing: &Briefing, observation: &Observation) -> Input {
            self.0.push((briefing.you, observation.clone()));
            Input::new(1.0, -0.5, true)
        }
    }

    #[test]
    fn a_pilot_reads_format_1_and_answers_each_observation() {
        let (mut listener, mut answers) = (Listener::default(), Vec::new());
        answer(&mut listener, HEARD.as_bytes(), &mut answers).unwrap();
        let line = "{\"thrust\":1.0,\"turn\":-0.5,\"fire\":true,\"hyperspace\":false}\n";
        assert_eq!(String::from_utf8(answers).unwrap(), line.repeat(HEARD.lines().count() - 1));
        let (you, first) = &listener.0[0];
        assert_eq!(first.ship(*you).unwrap().heading, 90_f64.to_radians());
    }

    #[test]
    fn fields_rules_and_events_of_a_later_release_are_ignored() {
        let news = r#""mines":[1],"events":[{"kind":"warp"},{"kind":"spawn","ship":4,"why":0}]"#;
        let lines: Vec<_> = HEARD.lines().take(2).collect();
        let later =
            lines.join("\n").replace(r#""events":[]"#, news).replace(r#""rrt""#, r#""oracle""#);
        assert!(later.contains("oracle"));
        let mut listener = Listener::default();
        answer(&mut listener, later.as_bytes(), io::sink()).unwrap();
        assert_eq!(listener.0[0].1.events, [Event::spawn(Id(4))]);
    }

    #[test]
    fn a_value_of_a_later_release_is_unknown_and_hides_nothing() {
        let news = r#""saucers":[{"id":2,"pos":[0,0],"vel":[0,0],"size":"huge","radius":50}],
            "events":[{"kind":"shot","by":2,"missile":3,"aim":"homing","pos":[0,0]},
            {"kind":"death","ship":1,"cause":"mine","by":4,"pos":[0,0]},
            {"kind":"end","outcome":"drawn"}]"#;
        let rest = r#""tick":0,"wave":1,"ships":[],"rocks":[],"missiles":[],"pursuers":[]"#;
        let header = HEARD.lines().next().unwrap();
        let later = format!("{header}\n{{{rest},{}}}", news.replace('\n', ""));
        let mut listener = Listener::default();
        answer(&mut listener, later.as_bytes(), io::sink()).unwrap();
        let seen = &listener.0[0].1;
        assert_eq!(seen.saucers[0].size, SaucerSize::Unknown);
        let events = [
            Event::shot(Id(2), Id(3), Aim::Unknown, Vec2::ZERO),
            Event::death(Id(1), Cause::Unknown, Id(4), Vec2::ZERO),
            Event::end(Outcome::Unknown),
        ];
        assert_eq!(seen.events, events);
    }

    #[test]
    fn a_pilot_is_briefed_from_the_header_and_its_drawing_goes_with_its_answer() {
        struct Sketcher(Drawing);
        impl Pilot for Sketcher {
            fn fly(&mut self, briefing: &Briefing, _: &Observation) -> Input {
                let (limits, lunge) = (briefing.time_limits.unwrap(), briefing.physics.lunge);
                let told =
                    [briefing.frame_skip.into(), limits.each_move, lunge.speed, lunge.length];
                self.0.text(Vec2::ZERO, &format!("{told:?}"), None);
                Input::default()
            }

            fn take_drawing(&mut self) -> Drawing {
                std::mem::take(&mut self.0)
            }
        }
        let told = r#"{"frame_skip":6,"time_limits":{"startup":9,"move":0.5,"bank":1},"physics":{"lunge":{"speed":1}},"#;
        let mut answers = Vec::new();
        let heard = HEARD.replacen('{', told, 1);
        answer(&mut Sketcher(Drawing::default()), heard.as_bytes(), &mut answers).unwrap();
        let draw = r#""draw":[{"text":"[6.0, 0.5, 1.0, 350.0]","at":[0.0,0.0]}]}"#;
        assert_eq!(String::from_utf8(answers).unwrap().matches(draw).count(), 3);
    }

    #[test]
    fn another_format_is_refused() {
        let other = HEARD.replacen(r#""format":1"#, r#""format":2"#, 1);
        let error = answer(&mut Listener::default(), other.as_bytes(), io::sink()).unwrap_err();
        assert!(error.to_string().contains("format 1"), "{error}");
    }
}
