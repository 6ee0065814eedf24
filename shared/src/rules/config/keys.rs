//! Every key of the rules: its limits and its meaning. Reading, checking, error messages and the
//! commented default config all follow from this table.

use super::schema::Kind::{Choice, Choices, Flag, List, Number, Outline, Place, Table, Whole};
use super::schema::{Kind, MAX_ROCK_RADIUS, MAX_SIDE, MAX_SPEED, MIN_ROCK_RADIUS, Setting, key};
use crate::mode::Mode;
use crate::rules::{MAX_ROCKS, MAX_WAVE_LINE_CHARS, MAX_WAVE_NAME_CHARS};

const SIDE: Kind = Whole(200, MAX_SIDE as u64);
const COLLISIONS: Kind = Choice(&["pass", "bounce", "merge", "shatter"]);
const MAX_LIVES: u64 = 1_000_000;

pub const KEYS: &[Setting] = &[
    key("mode", Choice(&Mode::NAMES), "The kind of game"),
    key("difficulty", Choice(&["easy", "normal", "hard"]), "A preset for the keys left unset"),
    key("cheats", Flag, "Whether the invincibility key works"),
    key("arena", Table(ARENA), "The torus on which the game is played"),
    key("ship", Table(SHIP), "Every ship"),
    key("laser", Table(LASER), "Every ship's laser"),
    key("rocks", Table(ROCKS), "The field"),
    key("saucer", Table(SAUCER), "The saucers"),
    key("pursuer", Table(PURSUER), "The pursuers"),
    key("hunt", Table(HUNT), "The mode hunt"),
    key("campaign", Table(CAMPAIGN), "The mode campaign"),
    key("place", Table(PLACE), "A scenario: what is in the arena when a round begins"),
];

const ARENA: &[Setting] = &[
    key("width", SIDE, "The width of the arena. One larger than 1600 x 900 scrolls"),
    key("height", SIDE, "The height of the arena"),
];

const SHIP: &[Setting] = &[
    key("thrust", Number(0.0, 100_000.0), "Its acceleration"),
    key("turn_rate", Number(0.0, 3_600.0), "How fast it turns, in degrees a second"),
    key("max_speed", Number(1.0, MAX_SPEED), "Its top speed"),
    key("lives", Whole(1, MAX_LIVES), "Its lives at the start of a round"),
];

const LASER: &[Setting] =
    &[key("range", Number(1.0, 10_000.0), "How far it reaches from the ship's centre")];

const ROCKS: &[Setting] = &[
    key("count", Whole(0, MAX_ROCKS as u64), "Rocks in a field. Unset: as the mode says")
        .such_as("30"),
    key("collisions", COLLISIONS, "What two rocks do when they meet"),
    key("dodge", Flag, "Whether a rock in a pursuer's way hurries out of it"),
    key("refill", Flag, "Whether new rocks keep the field at its size for ever"),
];

const SAUCER: &[Setting] = &[
    key("count", Whole(0, 1_000), "The most at once. Unset: as the mode says").such_as("1"),
    key("shot_speed", Number(1.0, 10_000.0), "A missile's speed, relative to its gun"),
];

const PURSUER: &[Setting] = &[
    key("count", Whole(0, 256), "How many. Unset: as the mode says").such_as("1"),
    key("planner", Choice(&["rrt", "classic", "straight"]), "How it finds its way"),
    key("predict", Choice(&["drift", "reach"]), "Where it expects its target to go"),
    key("max_speed", Number(1.0, 5_000.0), "Its top speed"),
    key("thrust", Number(1.0, 100_000.0), "Its acceleration"),
    key("armed", Flag, "Whether it fires missiles"),
    key("lunge", Flag, "Whether it lunges, and can be shoved and stunned. Unset: as the mode says"),
    key("pack", Flag, "Whether those after one ship plan together. Unset: as the mode says"),
    key("hunger", Flag, "Whether its top speed climbs while it hunts. Unset: as the mode says"),
    key("depth", Whole(1, 64), "How far ahead it plans, in timeframes"),
    key("effort", Whole(1, 100_000), "The most extend steps in one plan"),
];

const HUNT: &[Setting] = &[key(
    "start",
    Choice(&["pilots", "pursuers"]),
    "The side that people take first, where the server's bots can take the other",
)];

const MAX_WAVES: usize = 100;

const CAMPAIGN: &[Setting] = &[
    key("start", Whole(1, MAX_WAVES as u64), "The wave to begin at. Any but 1 earns no high score"),
    key("wave", List(WAVE, MAX_WAVES), "A wave. With none, the campaign is the game's own"),
];

const SHARE: Kind = Number(0.0, 1.0);

const WAVE: &[Setting] = &[
    key("name", Kind::Text(MAX_WAVE_NAME_CHARS), "Its title").such_as("\"First Light\""),
    key("line", Kind::Text(MAX_WAVE_LINE_CHARS), "A line under the title").such_as("\"\""),
    key("rocks", Whole(0, 1_000), "Its rocks, for each pilot").such_as("20"),
    key("field", Whole(1, 100), "The most of them in a view at once").such_as("12"),
    key("speed", Number(0.0, 10.0), "A factor for their speed").such_as("1"),
    key("iron", SHARE, "The share of them that is iron").such_as("0"),
    key("ice", SHARE, "The share that is ice").such_as("0"),
    key("volatile", SHARE, "The share that is volatile").such_as("0"),
    key("storm", Number(-360.0, 360.0), "The way that all fly, in degrees. Unset: any way")
        .such_as("180"),
    key("collisions", COLLISIONS, "What they do when they meet").such_as("\"pass\""),
    key("impactors", Number(0.0, 60.0), "Impactors in a minute, for a lone pilot").such_as("2"),
    key("armour", Whole(0, 200), "The hits that each takes first, for each pilot").such_as("0"),
    key("saucers", Whole(0, 16), "The most saucers at once, for a lone pilot").such_as("0"),
    key("pursuers", Whole(0, 16), "Its pursuers, for a lone pilot").such_as("0"),
    key("boss", Choice(&["mothership", "parent"]), "What must also be destroyed. Unset: nothing")
        .such_as("\"mothership\""),
    key("checkpoint", Flag, "Whether a lost campaign can be taken up from it").such_as("false"),
];

const PLACE: &[Setting] = &[
    key("rock", List(PLACED_ROCK, 10_000), "A rock"),
    key("ship", List(PLACED_SHIP, 1_000), "A ship with no pilot and no shield"),
    key("saucer", List(PLACED_SAUCER, 1_000), "A saucer that keeps its velocity and stays"),
    key("pursuer", List(&[POS, VEL], 256), "A pursuer that hunts at once and never withdraws"),
];

const POS: Setting = key("pos", Place, "Where it starts").such_as("[400, 300]");
const VEL: Setting = key("vel", Kind::Velocity, "Its velocity").such_as("[0, 0]");

const PLACED_ROCK: &[Setting] = &[
    POS,
    VEL,
    key("radius", Number(MIN_ROCK_RADIUS, MAX_ROCK_RADIUS), "The size of a random outline")
        .such_as("50"),
    key("outline", Outline, "Instead of a radius: corners, relative to pos")
        .such_as("[[-40, -40], [40, -40], [40, 40], [-40, 40]]"),
    key("spin", Number(-3_600.0, 3_600.0), "Its spin, in degrees a second").such_as("0"),
];

const PLACED_SHIP: &[Setting] = &[
    POS,
    VEL,
    key("heading", Number(-3_600.0, 3_600.0), "Degrees counter-clockwise from +x").such_as("0"),
    key("hold", Choices(&["thrust", "reverse", "left", "right", "fire"]), "Keys held for ever")
        .such_as("[]"),
    key("immune", Choices(&["rock", "saucer", "missile", "pursuer"]), "What passes through it")
        .such_as("[]"),
    key("lives", Whole(0, MAX_LIVES), "Its lives. Unset: ship.lives").such_as("1"),
];

const PLACED_SAUCER: &[Setting] = &[
    POS,
    VEL,
    key("size", Choice(&["large", "small"]), "Its kind").such_as("\"large\""),
    key("aim", Choice(&["random", "ranging", "exact"]), "How it aims. Unset: as its size says")
        .such_as("\"exact\""),
];
