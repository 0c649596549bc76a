//! From any picture that this browser can show to a plain PNG of what it shows.
//!
//! The browser knows of Exif, gamma, colour profiles and other formats. It does that work once,
//! here, so that every participant gets the same pixels from a small decoder.

use std::f64::consts::{FRAC_PI_2, TAU};

use experiment::Picture;
use wasm_bindgen::prelude::*;
use web::dom;
use web::widgets::bytes_of;
use web_sys::{
    CanvasRenderingContext2d, File, HtmlCanvasElement, HtmlImageElement, ImageData, Url,
};

/// What a picture must be, and is not.
pub type UnmetRule = &'static str;

/// A larger file cannot be a picture that we take, whatever its format.
const MAX_FILE_BYTES: f64 = 40e6;
const UNREADABLE: UnmetRule = "a picture that this browser can show, and not a damaged one";
const ALTERED: UnmetRule = "chosen in another browser, since this one alters what a page draws";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Figure,
    Backdrop,
}

impl Role {
    /// The radius beyond which `picture` is to be wiped clean. Only a figure is sized by its pixels.
    fn speck_radius(self, picture: &Picture) -> Option<f64> {
        picture.speck_radius().filter(|_| self == Self::Figure)
    }
}

/// The picture in `file`. A plain PNG stays as it is, byte for byte.
pub async fn of_file(file: &File, role: Role) -> Result<Picture, UnmetRule> {
    if file.size() > MAX_FILE_BYTES {
        return Err("at most 2 MB as a PNG");
    }
    if file.size() <= Picture::MAX_BYTES as f64 {
        let picture = Picture::from_file(&bytes_of(file).await.map_err(|_| UNREADABLE)?);
        // A browser shows as much of a damaged file as it can, without a word.
        if picture.is_damaged() {
            return Err(UNREADABLE);
        }
        if picture.unmet_rule().is_none() && role.speck_radius(&picture).is_none() {
            return Ok(picture);
        }
    }
    let address = Url::create_object_url_with_blob(file).map_err(|_| UNREADABLE)?;
    let picture = redrawn(&address, role, 0).await;
    let _ = Url::revoke_object_url(&address);
    picture
}

/// The picture at `address` as this browser shows it, after so many clockwise quarter turns.
pub async fn redrawn(address: &str, role: Role, quarter_turns: u32) -> Result<Picture, UnmetRule> {
    let image = dom::image(address).await.map_err(|_| UNREADABLE)?;
    if image.natural_width().max(image.natural_height()) > Picture::MAX_SIDE {
        return Err("at most 2048 pixels a side");
    }
    if !reads_back_truly().unwrap_or(false) {
        return Err(ALTERED);
    }
    let picture = draw(&image, quarter_turns, None).await.map_err(|_| UNREADABLE)?;
    let picture = match role.speck_radius(&picture) {
        Some(radius) => draw(&image, quarter_turns, Some(radius)).await.map_err(|_| UNREADABLE)?,
        None => picture,
    };
    picture.unmet_rule().map_or(Ok(picture), Err)
}

async fn draw(
    image: &HtmlImageElement,
    quarter_turns: u32,
    within_radius: Option<f64>,
) -> Result<Picture, JsValue> {
    let (width, height) = (image.natural_width(), image.natural_height());
    let (across, down) = if quarter_turns % 2 == 1 { (height, width) } else { (width, height) };
    let (canvas, context) = canvas(across, down)?;
    // Each pixel lands on one pixel, and must not be blended with its neighbours.
    context.set_image_smoothing_enabled(false);
    context.translate(f64::from(across) / 2.0, f64::from(down) / 2.0)?;
    context.rotate(FRAC_PI_2 * f64::from(quarter_turns))?;
    if let Some(radius) = within_radius {
        context.arc(0.0, 0.0, radius, 0.0, TAU)?;
        context.clip();
    }
    let (left, top) = (-f64::from(width) / 2.0, -f64::from(height) / 2.0);
    context.draw_image_with_html_image_element(image, left, top)?;
    Ok(Picture::from_canvas(&dom::png_of(&canvas).await?))
}

/// Whether a canvas gives back what was put on it. A guard against fingerprinting adds noise.
fn reads_back_truly() -> Result<bool, JsValue> {
    const SIDE: u32 = 64;
    let pixels = (0..SIDE * SIDE).flat_map(|at| [at as u8, (at / 16) as u8, (at * 7) as u8, 255]);
    let pixels = Vec::from_iter(pixels);
    let (_, context) = canvas(SIDE, SIDE)?;
    let pattern = ImageData::new_with_u8_clamped_array(wasm_bindgen::Clamped(&pixels), SIDE)?;
    context.put_image_data(&pattern, 0.0, 0.0)?;
    Ok(context.get_image_data(0.0, 0.0, SIDE.into(), SIDE.into())?.data().0 == pixels)
}

fn canvas(
    width: u32,
    height: u32,
) -> Result<(HtmlCanvasElement, CanvasRenderingContext2d), JsValue> {
    let canvas: HtmlCanvasElement = dom::document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context = canvas.get_context("2d")?.ok_or(JsValue::NULL)?;
    Ok((canvas, context.unchecked_into()))
}
