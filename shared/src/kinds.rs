//! The names and kinds that the rules, the state and a bot all speak of.

use serde::{Deserialize, Serialize};

/// Names one thing. Ids are unique across all kinds and never reused.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Id(pub u64);

/// What can kill a ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cause {
    Rock,
    Saucer,
    Missile,
    Pursuer,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// How a shot is aimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Aim {
    /// In any direction.
    Random,
    /// Nearer with each shot at a ship that keeps its course.
    Ranging,
    /// At where a ship that keeps its velocity will be.
    Exact,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// How a round stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    #[default]
    Open,
    Won,
    Lost,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// What a pursuer is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PursuerState {
    #[default]
    Hunting,
    /// It brakes, and shows the line of its lunge.
    Winding,
    /// It flies that line, and cannot steer.
    Lunging,
    /// It cannot steer, and touches nothing.
    Stunned,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// A side in `hunt`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Side {
    #[default]
    Pilots,
    Pursuers,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// What a rock is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RockKind {
    /// One hit breaks it.
    #[default]
    Plain,
    /// It takes three hits, and each pushes it.
    Iron,
    /// It bursts into many small shards.
    Ice,
    /// It explodes, and breaks its neighbours.
    Volatile,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// The part of a boss that a rock is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Part {
    /// It rides on a mothership, and fires missiles.
    Turret,
    /// Nothing harms it while it has a turret.
    Mothership,
    /// The parent body, which sheds impactors.
    Parent,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// What a pickup holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Item {
    /// A three-way laser.
    Spread,
    /// A beam that goes through what it hits.
    Pierce,
    /// A shield.
    Shield,
    /// It stuns every pursuer, and clears the missiles.
    Pulse,
    /// Health for Earth.
    Repair,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// The kinds of saucer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SaucerSize {
    #[default]
    Large,
    Small,
    /// One that only a later release knows.
    #[serde(other)]
    Unknown,
}

#[doc(hidden)]
impl SaucerSize {
    /// The radius of its disc.
    pub fn radius(self) -> f64 {
        match self {
            SaucerSize::Large => 22.0,
            SaucerSize::Small | SaucerSize::Unknown => 12.0,
        }
    }

    /// What shooting it scores.
    pub fn points(self) -> u32 {
        match self {
            SaucerSize::Large => 200,
            SaucerSize::Small | SaucerSize::Unknown => 1_000,
        }
    }
}
