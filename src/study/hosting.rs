//! What an experimenter uploads or links to, to put a study online.
