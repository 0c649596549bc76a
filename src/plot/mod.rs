//! Figures, on any plotters backend.
