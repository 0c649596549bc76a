//! What requests share.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use crate::address::Addresses;
use crate::refusal::Refusal;
use crate::refused::Refused;
use crate::secret::{Bearer, Secret};
use crate::site::Site;
use crate::store::Store;

/// What every request may use.
pub struct Server {
    pub site: Site,
    pub store: Store,
    pub secret: Secret,
    pub addresses: Addresses,
    pub refused: Refused,
    pub on_failure: fn(&str),
}

/// Proof that a request came with the experimenter's secret.
pub struct Experimenter;

impl FromRequestParts<Arc<Server>> for Experimenter {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Refusal> {
        let bearer = Bearer::from_request_parts(parts, server).await?;
        server.secret.is_held_by(bearer).then_some(Self).ok_or(Refusal::WrongSecret)
    }
}
