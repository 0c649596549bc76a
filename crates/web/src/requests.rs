//! The calculations that any page may hand to its worker.

use experiment::{Angle, Scenery};
use fit::{CHECK_SEED, Checks, Fit, FitSettings, Suggestion, Tally, check, fit, suggest};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::worker::Request;

/// Fits some answers.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FitTally(pub Tally, pub FitSettings);

impl Request for FitTally {
    const NAME: &'static str = "fit";
    type Reply = Fit;

    fn answer(self) -> Result<Fit, String> {
        fit(&self.0, &self.1).map_err(|error| error.to_string())
    }
}

/// Runs the model checks on some answers.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Check(pub Tally);

impl Request for Check {
    const NAME: &'static str = "check";
    type Reply = Checks;

    fn answer(self) -> Result<Checks, String> {
        check(&self.0, CHECK_SEED).map_err(|error| error.to_string())
    }
}

/// Chooses an adaptive session's next axes, or none if it is precise enough.
#[derive(Clone, Serialize, Deserialize)]
pub struct Suggest {
    /// The session's answers so far.
    pub tally: Tally,
    /// The study's number of directions.
    pub angles: u32,
    /// The directions of its scene's light, if it has a scene.
    pub lights: Vec<Angle>,
    /// The precision at which to stop.
    pub target_deg: Option<f64>,
    /// The run's seed.
    pub seed: u32,
}

impl Request for Suggest {
    const NAME: &'static str = "suggest";
    type Reply = Option<Suggestion>;

    fn answer(self) -> Result<Self::Reply, String> {
        Ok(suggest(&self.tally, self.angles, &self.lights, self.target_deg, self.seed))
    }
}

/// Paints a scene that is lit from this direction.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PaintScene(pub Scenery, pub Angle);

impl Request for PaintScene {
    const NAME: &'static str = "scene";
    type Reply = ByteBuf;

    fn answer(self) -> Result<ByteBuf, String> {
        Ok(self.0.lit_from(self.1).into())
    }
}

/// Measures the bias from which a later part is trained.
#[derive(Clone, Serialize, Deserialize)]
pub struct Baseline(pub Tally);

impl Request for Baseline {
    const NAME: &'static str = "baseline";
    type Reply = Option<f64>;

    fn answer(self) -> Result<Self::Reply, String> {
        Ok(fit::baseline_bias_deg(&self.0))
    }
}
