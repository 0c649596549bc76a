//! Reading a study file that the user chose.

use experiment::{MAX_BYTES, Study, StudyError};
use web::widgets::bytes_of;
use web_sys::File;

/// The study, or a clause that says why there is none.
pub async fn read(file: &File) -> Result<Study, String> {
    if file.size() > MAX_BYTES as f64 {
        return Err(StudyError::TooLarge.to_string());
    }
    import::read_study(&bytes_of(file).await?).map_err(|error| error.to_string())
}
