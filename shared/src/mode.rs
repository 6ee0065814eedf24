//! The modes, with a row for what a client must know of each. Their rules are in `ejecta_sim::modes`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Waves,
    Classic,
    Sandbox,
    Hunt,
    Campaign,
}

#[derive(Clone, Copy, Debug)]
pub struct ModeInfo {
    pub title: &'static str,
    /// Its line in the menus. A mode with none is not offered there, and has no solo high scores.
    pub blurb: Option<&'static str>,
    pub hyperspace: bool,
    /// Whether a pilot who comes to a room in mid-match has a part in it, or watches until the next.
    pub takes_latecomers: bool,
    /// Whether players are against each other. Then an autopilot stands in for one who is away.
    pub has_sides: bool,
    /// In the menus and the hangar, bots fill this many seats unless told not to.
    pub seats: u8,
    /// A pursuer's top speed at each difficulty, unless the rules give one.
    pub pursuer_speeds: [f64; 3],
    /// Whether pursuers lunge, unless the rules say.
    pub lunge: bool,
    /// Whether they hunt as a pack, and grow hungry, unless the rules say.
    pub pack: bool,
    objective: Objective<&'static str>,
}

/// What a server says that a round is about. In its text, `{wave}` stands for the wave's number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective<Text = String> {
    pub heading: Text,
    /// Shown as a wave begins. It is empty where there is no goal.
    pub announcement: Text,
    /// Progress is counted in waves, and a pilot who is out comes back with the next.
    pub in_waves: bool,
}

impl Mode {
    /// In the order of the menus.
    pub const ALL: [Mode; 5] =
        [Mode::Campaign, Mode::Waves, Mode::Classic, Mode::Sandbox, Mode::Hunt];

    /// As the config spells them, in the same order.
    pub const NAMES: [&str; Mode::ALL.len()] = ["campaign", "waves", "classic", "sandbox", "hunt"];

    pub const fn info(self) -> ModeInfo {
        const WAVES: ModeInfo = ModeInfo {
            title: "Waves",
            blurb: Some(
                "Clear wave after wave, with saucers and a pursuer, while your lives last.",
            ),
            hyperspace: true,
            takes_latecomers: true,
            has_sides: false,
            seats: 0,
            pursuer_speeds: [90.0, 130.0, 200.0],
            lunge: false,
            pack: false,
            objective: Objective {
                heading: "WAVE {wave}",
                announcement: "WAVE {wave}",
                in_waves: true,
            },
        };
        match self {
            Mode::Waves => WAVES,
            Mode::Classic => ModeInfo {
                title: "Classic",
                blurb: Some("One field, one pursuer, one life. Clear the field to win."),
                hyperspace: false,
                takes_latecomers: false,
                objective: Objective {
                    heading: "CLASSIC",
                    announcement: "CLEAR THE FIELD",
                    in_waves: false,
                },
                ..WAVES
            },
            Mode::Sandbox => ModeInfo {
                title: "Sandbox",
                blurb: None,
                objective: Objective { heading: "SANDBOX", announcement: "", in_waves: false },
                ..WAVES
            },
            Mode::Campaign => ModeInfo {
                title: "Defend Earth",
                blurb: Some("Twelve waves, one Earth, and an ending. Rescue each other."),
                pursuer_speeds: [130.0, 170.0, 220.0],
                lunge: true,
                pack: true,
                ..WAVES
            },
            Mode::Hunt => ModeInfo {
                title: "Hunt",
                blurb: Some("Take turns as the pursuer. Whoever is caught joins the chase."),
                has_sides: true,
                seats: 4,
                pursuer_speeds: [200.0, 230.0, 260.0],
                lunge: true,
                objective: Objective { heading: "ROUND {wave}", announcement: "", in_waves: false },
                ..WAVES
            },
        }
    }

    pub fn objective(self) -> Objective {
        self.info().objective.map(str::to_owned)
    }
}

impl<Text> Objective<Text> {
    pub fn map(self, change: impl Fn(Text) -> String) -> Objective {
        let Objective { heading, announcement, in_waves } = self;
        Objective { heading: change(heading), announcement: change(announcement), in_waves }
    }
}

impl Default for Objective {
    fn default() -> Objective {
        Mode::default().objective()
    }
}
