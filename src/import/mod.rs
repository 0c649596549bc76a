//! Result files in, observers out.
