use crate::{Figure, Sketch, Title, sentences};

/// A figure with more in its caption, such as that its data are simulated.
pub struct Captioned {
    /// The figure.
    pub figure: Box<dyn Figure>,
    /// What to add to its caption, if anything.
    pub note: String,
    /// What to add to its description, which a saved file holds unseen.
    pub detail: String,
}

impl Figure for Captioned {
    fn description(&self) -> String {
        sentences([&*self.figure.description(), &self.detail])
    }

    fn caption(&self) -> String {
        sentences([&*self.figure.caption(), &self.note])
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        self.figure.titles()
    }

    fn sketch(&self, width: f64) -> Sketch {
        self.figure.sketch(width)
    }

    fn sketch_for_display(&self, width: f64) -> Sketch {
        self.figure.sketch_for_display(width)
    }
}
