use serde::Serialize;

use super::angles::{rounded, thousandths};
use super::error::{Checked, require, within};
use crate::angle::Angle;
use crate::json::{decimal, settings};

/// Solid objects round the figures, whose light can be seen. The prior is weighed against it.
///
/// ```
/// let study = experiment::Study::from_json(r#"{"stimulus": {"scene": {"directness": 0.3}}}"#)?;
/// let scene = study.stimulus.scene.as_ref().expect("the study has one");
/// assert_eq!((scene.lights().len(), scene.directness), (8, 0.3));
/// # Ok::<(), experiment::StudyError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scene {
    /// Where its light may come from, measured as a figure's angle is. Trials mix them.
    pub light_deg: Vec<f64>,
    /// From 0, where the light has no direction, to 1, where shadows are darkest.
    pub directness: f64,
}

settings!(Scene { light_deg, directness });

impl Default for Scene {
    fn default() -> Self {
        Self { light_deg: Angle::grid(8).map(Angle::degrees).collect(), directness: 0.5 }
    }
}

impl Scene {
    /// The trial file's `scene_version`. Weights are measured in this scene, so a test pins its pixels.
    pub const VERSION: u32 = 1;
    /// The most directions. A page holds a picture for each.
    pub const MAX_LIGHTS: usize = 24;
    /// On a lighter surround, the objects' lit sides would pass white.
    pub const MAX_SURROUND: f64 = 0.4;

    /// The directions of its light, to the trial file's thousandth of a degree.
    pub fn lights(&self) -> Vec<Angle> {
        self.light_deg.iter().map(|&degrees| rounded(thousandths(degrees.into()))).collect()
    }

    pub(super) fn validate(&self) -> Checked {
        let (key, lights) = ("stimulus.scene.light_deg", self.lights());
        let fits = (1..=Self::MAX_LIGHTS).contains(&lights.len());
        require(fits, key, "a list of 1 to 24 directions", &decimal(lights.len() as f64))?;
        for (index, &degrees) in self.light_deg.iter().enumerate() {
            within(key, degrees, -360.0, 360.0)?;
            let is_new = !lights[..index].contains(&lights[index]);
            require(is_new, key, "a list with each direction once", &decimal(degrees))?;
        }
        within("stimulus.scene.directness", self.directness, 0.0, 1.0)
    }
}
