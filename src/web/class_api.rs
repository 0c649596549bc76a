//! Talking to a live class on `lightprior serve`.
