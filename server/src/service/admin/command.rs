//! The admin's commands, and how a line is read as one.

use std::str::FromStr;

use ejecta_config::MAX_SHIPS;
use ejecta_shared::protocol::RoomName;
use ejecta_shared::rules::Mode;
use ejecta_shared::rules::config::{KEYS, Layer};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};

pub const HELP: &str = "\
status               the round, and who is here
status --json        every room and its players, as one line of JSON
rooms                list the rooms
in ROOM COMMAND      give a command to that room, and not to the main one
close ROOM           drop a room's players, and close it
kick NAME            drop a player, who may come back
ban NAME|ADDRESS     drop an address and keep it out, across restarts too
unban NAME|ADDRESS   let it in again
bans                 list the bans
mute NAME            silence a player's chat
unmute NAME          let it be heard again
say TEXT             speak to everyone in the room
announce TEXT        speak to everyone in every room
bots N               set the number of the server's own ships
mode MODE            start a round of waves, campaign, hunt, classic or sandbox
restart              start the round again
backup FOLDER        copy the identity, the bans and the scores to a new folder
help                 show this list";

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Status,
    StatusAsJson,
    Rooms,
    In(RoomName, Box<Command>),
    Close(RoomName),
    Announce(String),
    Kick(String),
    Ban(String),
    Unban(String),
    Bans,
    Mute(String),
    Unmute(String),
    Say(String),
    Bots(usize),
    Mode(Mode),
    Restart,
    Backup(String),
    Help,
}

/// Why a command was not carried out, in words for the admin.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl FromStr for Command {
    type Err = Refusal;

    /// All that follows the first word is the argument, so a name needs no quotes.
    fn from_str(line: &str) -> Result<Command, Refusal> {
        let line = clean_line(line, 2 * MAX_CHAT_CHARS);
        let (verb, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let verb = verb.to_lowercase();
        let given = Some(rest.to_owned()).filter(|rest| !rest.is_empty());
        let command = match (verb.as_str(), given) {
            ("status", None) => Command::Status,
            ("status", Some(flag)) if flag == "--json" => Command::StatusAsJson,
            ("rooms", None) => Command::Rooms,
            ("in", Some(rest)) => in_room(&rest)?,
            ("close", Some(name)) => Command::Close(room(&name)?),
            ("announce", Some(text)) => Command::Announce(text),
            ("kick", Some(name)) => Command::Kick(name),
            ("ban", Some(whom)) => Command::Ban(whom),
            ("unban", Some(whom)) => Command::Unban(whom),
            ("bans", None) => Command::Bans,
            ("mute", Some(name)) => Command::Mute(name),
            ("unmute", Some(name)) => Command::Unmute(name),
            ("say", Some(text)) => Command::Say(text),
            ("bots", Some(count)) => Command::Bots(bots(&count)?),
            ("mode", Some(name)) => Command::Mode(mode(&name)?),
            ("restart", None) => Command::Restart,
            ("backup", Some(folder)) => Command::Backup(folder),
            ("help", _) => Command::Help,
            _ => return Err(usage(&verb)),
        };
        Ok(command)
    }
}

impl Command {
    pub fn only_asks(&self) -> bool {
        match self {
            Command::In(_, command) => command.only_asks(),
            other => matches!(
                other,
                Command::Status
                    | Command::StatusAsJson
                    | Command::Rooms
                    | Command::Bans
                    | Command::Help
            ),
        }
    }
}

fn in_room(rest: &str) -> Result<Command, Refusal> {
    let (name, command) = rest.split_once(' ').ok_or_else(|| usage("in"))?;
    match command.parse()? {
        Command::In(..) | Command::Backup(_) => {
            Err(Refusal("that command is not for one room".into()))
        }
        command => Ok(Command::In(room(name)?, command.into())),
    }
}

fn room(name: &str) -> Result<RoomName, Refusal> {
    name.parse().map_err(|fault| Refusal(format!("{fault}")))
}

fn bots(count: &str) -> Result<usize, Refusal> {
    let count = count.parse().ok().filter(|&count| count as u64 <= MAX_SHIPS);
    count.ok_or_else(|| Refusal(format!("`bots` takes a whole number from 0 to {MAX_SHIPS}")))
}

fn mode(name: &str) -> Result<Mode, Refusal> {
    let rules = Layer::from_pair("mode", name, KEYS).and_then(|layer| layer.rules());
    rules.map(|rules| rules.mode).map_err(|fault| Refusal(fault.to_string()))
}

fn usage(verb: &str) -> Refusal {
    let mut forms = HELP.lines().filter_map(|line| line.split("  ").next());
    Refusal(match forms.find(|form| form.split(' ').next() == Some(verb)) {
        Some(form) => format!("the form of that command is `{form}`"),
        None => format!("there is no command `{verb}`; `help` lists them"),
    })
}
