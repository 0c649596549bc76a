//! One observer or a cohort, from answers to a report.
