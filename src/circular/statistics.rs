//! Means, intervals and tests for samples of directions.
