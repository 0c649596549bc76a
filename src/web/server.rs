//! Requests to `lightprior serve`.
