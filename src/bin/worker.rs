//! The small worker that fits, checks and paints scenes for a participant or a student, so that no page waits.

use web::requests::{Baseline, Check, FitTally, PaintScene, Suggest};
use web::worker::{handler, serve};

fn main() {
    serve(vec![
        handler::<FitTally>(),
        handler::<Check>(),
        handler::<Suggest>(),
        handler::<Baseline>(),
        handler::<PaintScene>(),
    ]);
}
