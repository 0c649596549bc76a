//! The worker that fits, checks and plans, so that no page waits for it.

use lightprior::analysis::job::Job;

fn main() {
    lightprior::web::worker::serve(|job: Job| job.run());
}
