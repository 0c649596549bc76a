use serde::{Deserialize, Serialize};

use crate::Figure;

/// One of the titles of a figure that its user may reword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Title {
    /// Of the horizontal axis.
    X,
    /// Of the vertical axis.
    Y,
    /// Of the key.
    Key,
}

/// Wording for a figure's titles. One that is `None` stays as it is, and an empty one is left out.
///
/// ```
/// use plot::{Chart, Figure, Titles};
///
/// let mut chart = Chart::response_times(&[420.0]);
/// assert_eq!(Titles::of(&mut chart).y.as_deref(), Some("Trials"));
/// Titles { y: Some("Count".into()), ..Titles::default() }.apply(&mut chart);
/// assert!(chart.svg(400.0).contains("Count"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Titles {
    /// The horizontal axis's, with its unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<String>,
    /// The vertical axis's, with its unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<String>,
    /// The key's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Titles {
    /// The present wording of the titles that `figure` has.
    pub fn of(figure: &mut dyn Figure) -> Self {
        let mut titles = Self::default();
        for (title, text) in figure.titles() {
            titles.wording_mut(title).get_or_insert_with(|| text.clone());
        }
        titles
    }

    /// The wording of one title.
    pub fn wording_mut(&mut self, title: Title) -> &mut Option<String> {
        match title {
            Title::X => &mut self.x,
            Title::Y => &mut self.y,
            Title::Key => &mut self.key,
        }
    }

    /// Rewords `figure`.
    pub fn apply(&self, figure: &mut dyn Figure) {
        for (title, text) in figure.titles() {
            let own = match title {
                Title::X => &self.x,
                Title::Y => &self.y,
                Title::Key => &self.key,
            };
            own.iter().for_each(|own| text.clone_from(own));
        }
    }
}
