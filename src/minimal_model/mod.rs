//! Feldman's maximum-depth rule.
