//! Browser plumbing that the pages share.

pub mod dom;
pub mod primed;

#[cfg(feature = "pages")]
pub mod class_api;
#[cfg(feature = "pages")]
pub mod figure;
#[cfg(feature = "pages")]
pub mod lab_protocol;
#[cfg(feature = "pages")]
pub mod server;
#[cfg(feature = "pages")]
pub mod widgets;
#[cfg(feature = "pages")]
pub mod worker;

/// Smaller and faster in WebAssembly than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
