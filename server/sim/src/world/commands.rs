//! What pilots and the AI ask of one step.

use ejecta_shared::course::Course;
use ejecta_shared::flight::Controls;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::state::{Aim, Id};

#[derive(Clone, Debug, Default)]
pub struct Commands {
    /// A piloted ship that is not listed drifts, and the planner flies its pursuer.
    pub controls: Vec<(Id, Controls)>,
    /// A saucer's new velocity. It applies before this step's shots.
    pub legs: Vec<(Id, Vec2)>,
    pub chases: Vec<Chase>,
    pub shots: Vec<Shot>,
    /// The pursuers that wind up, each with its aim.
    pub lunges: Vec<(Id, Vec2)>,
}

impl Commands {
    pub fn clear(&mut self) {
        self.controls.clear();
        self.legs.clear();
        self.chases.clear();
        self.shots.clear();
        self.lunges.clear();
    }

    pub fn of(&self, ship: Id) -> Option<Controls> {
        self.controls.iter().find(|&&(id, _)| id == ship).map(|&(_, controls)| controls)
    }
}

/// A pursuer's new plan, which stands until the next.
#[derive(Clone, Debug)]
pub struct Chase {
    pub pursuer: Id,
    pub target: Option<Id>,
    pub course: Course,
}

/// A missile from a saucer or a pursuer.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub by: Id,
    /// A unit vector. The gun's own velocity is added to the missile's.
    pub direction: Vec2,
    pub aim: Aim,
}
