//! The API for trials: participants send them, and the experimenter reads them.

use std::sync::Arc;

use axum::extract::rejection::JsonRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post, put};
use axum::{Extension, Json, Router};
use experiment::{Collection, Erasure, SessionProgress};

use crate::allowance::Sender;
use crate::archive;
use crate::parcel::{Body, Parcel};
use crate::refusal::Refusal;
use crate::secret::Bearer;
use crate::state::{Experimenter, Server};
use crate::store::runs;

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/runs", get(list))
        .route("/runs/{run}", put(receive))
        .route("/collection", get(overview))
        .route("/erasures", post(erase))
        .route("/erased", post(erased))
        .route("/study.json", get(study))
        .route("/trials.zip", get(download))
}

async fn receive(
    State(server): State<Arc<Server>>,
    Path(run): Path<String>,
    Extension(sender): Extension<Sender>,
    owner: Bearer,
    body: Result<Json<Body>, JsonRejection>,
) -> Result<impl IntoResponse, Refusal> {
    let (parcel, shares) = (Parcel::new(run, body?.0)?, server.store.shares.clone());
    let added =
        server.store.write(move |database| shares.add_parcel(database, sender, owner, &parcel));
    Ok((signature(&server), added.await.map(|()| StatusCode::NO_CONTENT)))
}

/// Those of some runs that have been erased. Only a run's browser and the experimenter know its name.
async fn erased(
    State(server): State<Arc<Server>>,
    body: Result<Json<Vec<String>>, JsonRejection>,
) -> Result<impl IntoResponse, Refusal> {
    let Json(names) = body?;
    let erased =
        server.store.read(move |database| Ok(runs::erased_among(database, names)?)).await?;
    Ok((signature(&server), Json(erased)))
}

/// The header that names our database. A page believes no reply without it, since a proxy may give
/// any status.
fn signature(server: &Server) -> [(&'static str, String); 1] {
    [(experiment::link::COLLECTION, experiment::link::encode(&server.store.collection))]
}

async fn list(
    State(server): State<Arc<Server>>,
    _: Experimenter,
) -> Result<Json<Vec<SessionProgress>>, Refusal> {
    server.store.read(|database| Ok(Json(runs::progress(database)?))).await
}

async fn overview(
    State(server): State<Arc<Server>>,
    _: Experimenter,
) -> Result<Json<Collection>, Refusal> {
    Ok(Json(Collection {
        sessions: server.store.read(|database| Ok(runs::progress(database)?)).await?,
        route: server.store.offer.study.route(),
        refused: server.refused.list(),
        database: server.store.collection.clone(),
    }))
}

async fn erase(
    State(server): State<Arc<Server>>,
    _: Experimenter,
    body: Result<Json<Erasure>, JsonRejection>,
) -> Result<Json<usize>, Refusal> {
    let (Json(erasure), database) = (body?, server.store.database()?);
    let shares = server.store.shares.clone();
    let erase = move || database.erase(&erasure).inspect(|_| shares.forget());
    let erased = tokio::task::spawn_blocking(erase).await.map_err(Refusal::failure)?;
    erased.map(Json).map_err(Refusal::failure)
}

async fn study(State(server): State<Arc<Server>>, _: Experimenter) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], server.store.offer.study.to_json())
}

async fn download(
    State(server): State<Arc<Server>>,
    _: Experimenter,
) -> Result<impl IntoResponse, Refusal> {
    Ok(([(header::CONTENT_TYPE, "application/zip")], archive::stream(server.store.database()?)))
}
