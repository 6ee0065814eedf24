//! How a bot's program is named on a command line, and how long it may think.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use ejecta_shared::text::{clean_line, clean_name};

use super::warning::{LEAGUE_DRAWING_MIB, Warned};

pub const DEFAULT_TIMEOUT_SECONDS: &str = "5";
pub(crate) const MAX_TIMEOUT_SECONDS: f64 = 86_400.0;
const MAX_SHOWN_CHARS: usize = 200;

/// A command, split as a shell would.
#[derive(Clone, Debug)]
pub struct BotCommand {
    text: String,
    program: String,
    arguments: Vec<String>,
    /// Where it runs, if not where we do.
    folder: Option<PathBuf>,
    pub(super) warned: Warned,
    /// How much of its answers may draw.
    pub(super) drawing_bytes: Option<usize>,
}

impl BotCommand {
    /// As it was typed.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn in_folder(self, folder: PathBuf) -> BotCommand {
        BotCommand { folder: Some(folder), ..self }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Makes it the last arguments of `wrapper`, whose path is taken from our folder and not the bot's.
    pub(crate) fn wrap_in(&mut self, wrapper: &BotCommand) {
        let outer = wrapper.program_from(&std::env::current_dir().unwrap_or_default());
        let inner = std::mem::replace(&mut self.program, outer.to_string_lossy().into_owned());
        self.arguments.splice(..0, wrapper.arguments.iter().cloned().chain([inner]));
    }

    /// It gives each warning again, for that game's log.
    pub(crate) fn for_a_league_game(&self) -> BotCommand {
        let drawing_bytes = Some(LEAGUE_DRAWING_MIB << 20);
        BotCommand { warned: Warned::default(), drawing_bytes, ..self.clone() }
    }

    /// A name for its ship.
    pub fn name(&self) -> String {
        clean_name(&self.file().file_stem().unwrap_or_default().to_string_lossy())
    }

    /// The first script among the arguments, or else the program.
    pub(crate) fn file(&self) -> &Path {
        let is_script = |word: &&String| {
            let extension = Path::new(word).extension().and_then(|extension| extension.to_str());
            !word.starts_with('-')
                && extension.is_some_and(|letters| letters.chars().all(char::is_alphabetic))
        };
        Path::new(self.arguments.iter().find(is_script).unwrap_or(&self.program))
    }

    pub(crate) fn to_command(&self) -> std::process::Command {
        let program = self.program_from(self.folder().unwrap_or(Path::new("")));
        let mut command = std::process::Command::new(program);
        command.args(&self.arguments);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    /// A bare name is left for `PATH`.
    fn program_from(&self, folder: &Path) -> PathBuf {
        let is_path = self.program.contains(std::path::is_separator);
        if is_path { folder.join(&self.program) } else { self.program.clone().into() }
    }
}

impl FromStr for BotCommand {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<BotCommand, Self::Err> {
        let mut words = split(text, cfg!(windows)).ok_or("a quote is not closed")?.into_iter();
        let program = words.next().ok_or("it names no program")?;
        let (arguments, warned) = (words.collect(), Warned::default());
        Ok(BotCommand {
            text: text.to_owned(),
            program,
            arguments,
            folder: None,
            drawing_bytes: None,
            warned,
        })
    }
}

/// Where backslashes part a path, they are `plain` and escape nothing.
fn split(text: &str, plain: bool) -> Option<Vec<String>> {
    if !plain {
        return shlex::split(text);
    }
    // No argument can hold a zero byte, so one stands in for each backslash.
    let words = shlex::split(&text.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl fmt::Display for BotCommand {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str(&clean_line(&self.text, MAX_SHOWN_CHARS))
    }
}

/// The flag that every command with `--exec` takes.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct TimeoutArgs {
    /// How long a bot may take over one answer
    #[arg(long, value_name = "SECONDS", default_value = DEFAULT_TIMEOUT_SECONDS)]
    #[arg(value_parser = parse_timeout)]
    pub bot_timeout: Duration,
}

pub(crate) fn parse_timeout(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&time| time > 0.0 && time <= MAX_TIMEOUT_SECONDS);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("expected seconds, above 0 and up to {MAX_TIMEOUT_SECONDS}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_is_named_after_its_script_or_else_its_program() {
        for (command, name) in [
            ("python3 -u 'my bots/ada.py' --depth 3", "ada"),
            ("./target/release/dodger --margin 1.5", "dodger"),
            ("java -jar bob.jar", "bob"),
        ] {
            assert_eq!(command.parse::<BotCommand>().unwrap().name(), name);
        }
    }

    #[test]
    fn a_command_has_a_program_and_closed_quotes() {
        assert!(" ".parse::<BotCommand>().is_err());
        assert!("bot 'open".parse::<BotCommand>().is_err());
    }

    #[test]
    fn a_backslash_escapes_except_on_windows() {
        assert_eq!(split(r"my\ bot", false).unwrap(), ["my bot"]);
        let words = split(r#".\bots\ada.exe "C:\my bots\" '\\host\a'"#, true).unwrap();
        assert_eq!(words, [r".\bots\ada.exe", r"C:\my bots\", r"\\host\a"]);
    }

    #[test]
    fn a_timeout_is_positive_and_finite() {
        assert_eq!(parse_timeout("0.25"), Ok(Duration::from_millis(250)));
        for bad in ["0", "-1", "nan", "inf", "1e99", "soon"] {
            assert!(parse_timeout(bad).is_err(), "{bad}");
        }
    }
}
