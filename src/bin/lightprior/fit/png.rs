//! Figures as PNG. The font is built in, so they come out the same on every computer.

use std::sync::LazyLock;

use anyhow::Context;
use plot::{Fonts, PNG_SCALE, with_resolution};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = Database::new();
        Fonts::built_in().files.into_iter().for_each(|file| fonts.load_font_data(file.into()));
        // For the scripts that Arimo lacks.
        fonts.load_font_data(dejavu::sans::regular().into());
        fonts.load_font_data(dejavu::sans::bold().into());
        fonts
    })
});

/// Draws one of our SVG figures at print resolution.
pub fn png_of_svg(svg: &str) -> anyhow::Result<Vec<u8>> {
    let scale = PNG_SCALE as f32;
    let resolvers = Resolvers { font: &*FONTS, ..Resolvers::default() };
    let tree = Tree::from_str(&without_layers(svg), &Options::default(), &resolvers)?;
    let size = tree.size().to_int_size().scale_by(scale).context("the figure has no size")?;
    let mut pixmap = Pixmap::new(size.width(), size.height()).context("the figure is too large")?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.width(), size.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    // A figure has a white ground, so its premultiplied pixels are its plain ones.
    encoder.write_header()?.write_image_data(pixmap.data())?;
    with_resolution(&file, tree.size().width().into()).context("the PNG is damaged")
}

/// The same picture, quicker to draw. `opacity` costs a layer as large as the shape's bounding box,
/// though a line has only its stroke to fade, and our polygons only their fill.
fn without_layers(svg: &str) -> String {
    svg.replace(r#"<polyline fill="none" opacity="#, r#"<polyline fill="none" stroke-opacity="#)
        .replace("<polygon opacity=", "<polygon fill-opacity=")
}
