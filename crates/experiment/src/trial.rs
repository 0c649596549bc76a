use serde::{Deserialize, Serialize};

use crate::angle::Angle;

/// The shape of a disc, or a person's report of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// A bump.
    Convex,
    /// A dent.
    Concave,
}

impl Shape {
    /// Both shapes.
    pub const ALL: [Self; 2] = [Self::Convex, Self::Concave];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Convex => "convex",
            Self::Concave => "concave",
        }
    }

    /// The other shape.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Convex => Self::Concave,
            Self::Concave => Self::Convex,
        }
    }
}

/// One of the four discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Position {
    /// Upper left.
    TopLeft,
    /// Upper right.
    TopRight,
    /// Lower left.
    BottomLeft,
    /// Lower right.
    BottomRight,
}

impl Position {
    /// All four, in reading order.
    pub const ALL: [Self; 4] = [Self::TopLeft, Self::TopRight, Self::BottomLeft, Self::BottomRight];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::TopLeft => "top_left",
            Self::TopRight => "top_right",
            Self::BottomLeft => "bottom_left",
            Self::BottomRight => "bottom_right",
        }
    }

    /// The signs of x and y, with y pointing up.
    pub fn quadrant(self) -> (f64, f64) {
        match self {
            Self::TopLeft => (-1.0, 1.0),
            Self::TopRight => (1.0, 1.0),
            Self::BottomLeft => (-1.0, -1.0),
            Self::BottomRight => (1.0, -1.0),
        }
    }

    fn on_falling_diagonal(self) -> bool {
        matches!(self, Self::TopLeft | Self::BottomRight)
    }
}

/// One stimulus: four discs under one light, diagonal pairs alike, one of them marked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Where the light comes from.
    pub light: Angle,
    /// The marked disc.
    pub position: Position,
    /// The marked disc's shape.
    pub shape: Shape,
    /// Where the light on the objects round the discs comes from, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<Angle>,
}

impl Trial {
    /// A trial without a scene.
    pub const fn new(light: Angle, position: Position, shape: Shape) -> Self {
        Self { light, position, shape, scene: None }
    }

    /// The trial whose marked disc is bright towards `angle`.
    pub fn showing(angle: Angle, position: Position, shape: Shape) -> Self {
        Self::new(Self::new(angle, position, shape).angle(), position, shape)
    }

    /// The direction of the marked disc's bright side: the light that "convex" implies.
    pub fn angle(&self) -> Angle {
        match self.shape {
            Shape::Convex => self.light,
            Shape::Concave => self.light.opposite(),
        }
    }

    /// The shape of any of the four discs.
    pub fn shape_at(&self, position: Position) -> Shape {
        let alike = position.on_falling_diagonal() == self.position.on_falling_diagonal();
        if alike { self.shape } else { self.shape.opposite() }
    }

    /// 1 if the top left and bottom right discs are convex, and otherwise 2.
    pub fn configuration(&self) -> u32 {
        if self.shape_at(Position::TopLeft) == Shape::Convex { 1 } else { 2 }
    }
}

/// What a trial is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum TrialKind {
    /// Getting used to the task. Its answer stays out of the data.
    Practice,
    /// Measuring the prior.
    Shaded,
    /// Measuring care. It shows the outline of the marked shape, seen from the side.
    Catch,
}

/// A trial as it is to be shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Presentation {
    /// The stimulus.
    pub trial: Trial,
    /// What it is for.
    pub kind: TrialKind,
    /// Whether the shapes are outlines seen from the side, and not shaded.
    pub side_view: bool,
    /// The index of the part that gives its looks and its timeline.
    pub part: usize,
    /// The inter-trial interval before it.
    pub blank_ms: u32,
    /// The shape to show after the answer.
    pub feedback: Option<Shape>,
    /// How long that stays.
    pub feedback_ms: u32,
}
