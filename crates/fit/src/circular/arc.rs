use experiment::Angle;

/// The arc between two turns from `centre_deg`, with each end in (−180°, 180°].
pub fn arc_around(centre_deg: f64, turns_deg: [f64; 2]) -> [f64; 2] {
    turns_deg.map(|turn| Angle::from_bias(centre_deg + turn).bias_deg())
}

/// The length of an arc that runs anticlockwise.
pub fn arc_width_deg([from, to]: [f64; 2]) -> f64 {
    (to - from).rem_euclid(360.0)
}

/// Whether an arc that runs anticlockwise passes `degrees`.
pub fn arc_contains(arc: [f64; 2], degrees: f64) -> bool {
    arc_width_deg([arc[0], degrees]) <= arc_width_deg(arc)
}

/// The same direction, in (−180°, 180°].
pub fn wrap_deg(degrees: f64) -> f64 {
    Angle::from_degrees(degrees).degrees_from(Angle::default())
}
