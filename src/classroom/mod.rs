//! A class that pools its results.
