//! Small steps over `web-sys` that every page takes.

use experiment::Image;
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, Document, Element, HtmlAnchorElement,
    HtmlCanvasElement, HtmlImageElement, ImageData, Storage, Url, Window,
};

#[wasm_bindgen]
extern "C" {
    /// Shows the page's `#failure` notice with this detail. `www/guard.js` defines it.
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(detail: &str);

    /// Calls `callback` after `delay_ms`, in a page or a worker.
    #[wasm_bindgen(js_name = setTimeout)]
    pub fn set_timeout(callback: &JsValue, delay_ms: f64);
}

/// The page's window. Workers have none.
pub fn window() -> Window {
    web_sys::window().unwrap_throw()
}

/// The page's document.
pub fn document() -> Document {
    window().document().unwrap_throw()
}

/// Makes a panic show as a notice, where it would otherwise freeze the page in silence.
pub fn show_panics() {
    std::panic::set_hook(Box::new(|panic| show_failure(&panic.to_string())));
}

/// Appends a new element to `parent`. `text` stays text, whatever it holds.
pub fn append(parent: &Element, tag: &str, class: &str, text: &str) -> Element {
    let element = document().create_element(tag).unwrap_throw();
    if !class.is_empty() {
        element.set_class_name(class);
    }
    element.set_text_content(Some(text));
    parent.append_child(&element).unwrap_throw();
    element
}

/// Sets an attribute whose name is known to be valid.
pub fn set(element: &Element, name: &str, value: &str) {
    element.set_attribute(name, value).unwrap_throw();
}

/// Calls `handler` on every such event, for as long as `target` lives.
pub fn listen(
    target: &web_sys::EventTarget,
    event: &str,
    handler: impl FnMut(web_sys::Event) + 'static,
) {
    fn attach(target: &web_sys::EventTarget, event: &str, handler: Box<dyn FnMut(web_sys::Event)>) {
        let handler = Closure::wrap(handler).into_js_value();
        target.add_event_listener_with_callback(event, handler.unchecked_ref()).unwrap_throw();
    }
    attach(target, event, Box::new(handler));
}

/// What this browser keeps under `key`, unless it refuses storage.
pub fn stored(key: &str) -> Option<String> {
    local_storage()?.get_item(key).ok()?
}

/// Asks this browser to keep `value` under `key`, and says whether it has.
pub fn store(key: &str, value: &str) -> bool {
    local_storage().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

/// What this tab keeps under `key`, through a reload.
pub fn tab_stored(key: &str) -> Option<String> {
    window().session_storage().ok()??.get_item(key).ok()?
}

/// Asks this tab to keep `value` under `key`, and says whether it has.
pub fn tab_store(key: &str, value: &str) -> bool {
    let storage = window().session_storage().ok().flatten();
    storage.is_some_and(|storage| storage.set_item(key, value).is_ok())
}

/// The storage that this site's tabs share, unless the browser refuses it.
pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Asks the user a question, and says whether they agreed.
pub fn confirm(question: &str) -> bool {
    window().confirm_with_message(question) == Ok(true)
}

/// Resolves after `delay_ms`, in a page or a worker.
pub async fn sleep(delay_ms: f64) {
    // A timer cannot reject.
    let _ = Promise::new(&mut |resolve, _| set_timeout(&resolve, delay_ms)).await;
}

/// Bytes from the browser's secure generator, which plain HTTP pages have too.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).ok().unwrap_throw();
    bytes
}

/// Offers `bytes` as a file to save.
pub fn download(name: &str, media_type: &str, bytes: &[u8]) {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = Array::of1(&Uint8Array::from(bytes));
    download_blob(
        name,
        &Blob::new_with_u8_array_sequence_and_options(&parts, &options).unwrap_throw(),
    );
}

/// Offers `blob` as a file to save.
pub fn download_blob(name: &str, blob: &Blob) {
    let link: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    let url = Url::create_object_url_with_blob(blob).unwrap_throw();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // Safari reads the address only after the person has confirmed the download.
    wasm_bindgen_futures::spawn_local(async move {
        sleep(600_000.0).await;
        Url::revoke_object_url(&url).unwrap_throw();
    });
}

/// The picture at `address`, once the browser has decoded it.
pub async fn image(address: &str) -> Result<HtmlImageElement, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(address);
    image.decode().await?;
    Ok(image)
}

/// What is on `canvas`, as a PNG file.
pub async fn png_of(canvas: &HtmlCanvasElement) -> Result<Vec<u8>, JsValue> {
    let encoded = Promise::new(&mut |resolve, reject| {
        if let Err(error) = canvas.to_blob(&resolve) {
            let _ = reject.call1(&JsValue::NULL, &error);
        }
    });
    let blob: Blob = encoded.await?.dyn_into()?;
    Ok(Uint8Array::new(&blob.array_buffer().await?).to_vec())
}

/// Gives `canvas` the size and pixels of `image`.
pub fn paint(canvas: &HtmlCanvasElement, image: &Image) {
    let side = image.side as u32;
    if (canvas.width(), canvas.height()) != (side, side) {
        canvas.set_width(side);
        canvas.set_height(side);
    }
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d").unwrap_throw().unwrap_throw().unchecked_into();
    let pixels = ImageData::new_with_u8_clamped_array(Clamped(image.pixels.as_flattened()), side);
    context.put_image_data(&pixels.unwrap_throw(), 0.0, 0.0).unwrap_throw();
}
