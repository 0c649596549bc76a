//! Figures on a canvas.
