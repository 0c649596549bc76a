//! Figures, judged by the pixels that an independent SVG renderer makes of them.

#![allow(clippy::unwrap_used)]

use std::io::Write;
use std::process::{Command, Stdio};

use experiment::Angle;
use fit::{ObserverModel, Prior};
use plot::*;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::Tree;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

const BLUE: [u8; 3] = [0, 114, 178];
const ORANGE: [u8; 3] = [213, 94, 0];
const BLACK: [u8; 3] = [28, 33, 38];

fn parse(svg: &str) -> Tree {
    Tree::from_str(svg, &Default::default(), &Default::default()).unwrap()
}

/// The mean position of the pixels of one colour. No font is loaded, so there is no type.
fn centre_of(figure: &dyn Figure, colour: [u8; 3]) -> (f64, f64) {
    let tree = parse(&figure.svg(330.0));
    let mut image = Pixmap::new(660, 2 * tree.size().height() as u32).unwrap();
    resvg::render(&tree, Transform::from_scale(2.0, 2.0), &mut image.as_mut());
    let pixels = image.pixels().iter().enumerate();
    let inked = pixels.filter(|(_, pixel)| [pixel.red(), pixel.green(), pixel.blue()] == colour);
    let (x, y, count) =
        inked.fold((0, 0, 0), |(x, y, n), (i, _)| (x + i % 660, y + i / 660, n + 1));
    assert!(count > 0, "nothing is drawn in {colour:?}");
    (x as f64 / count as f64 / 2.0, y as f64 / count as f64 / 2.0)
}

/// Asserts that the ink of an untitled polar plot lies up and to the left, at 120°.
fn assert_upper_left(figure: &dyn Figure, colour: [u8; 3]) {
    let (x, y) = centre_of(figure, colour);
    let (leftwards, upwards) = (165.0 - x, 165.0 - y);
    assert!(leftwards > 0.0 && upwards > 0.0, "{colour:?} is at {x}, {y}");
    let tilt_deg = leftwards.atan2(upwards).to_degrees();
    assert!((tilt_deg - 30.0).abs() < 4.0, "{colour:?} leans {tilt_deg}° to the left");
}

/// No words, and so no key whose samples would count as ink.
fn wordless() -> PolarLabels {
    let [answers, curve, prior, mean] = Default::default();
    PolarLabels { answers, curve, prior, mean, ..PolarLabels::default() }
}

fn plot_towards(degrees: f64, kappa: f64) -> PriorPlot {
    let observer = ObserverModel::new(Prior::von_mises(Angle::from_degrees(degrees), kappa));
    PriorPlot {
        curve: Angle::grid(180).map(|angle| (angle, observer.p_convex(angle))).collect(),
        mean: (kappa > 0.0).then(|| observer.prior.mean_vector()),
        prior: Some(observer.prior),
        ..PriorPlot::default()
    }
}

#[test]
fn a_prior_at_120_degrees_is_drawn_at_the_upper_left() {
    let plot = PriorPlot { labels: wordless(), ..plot_towards(120.0, 1.5) };
    assert_upper_left(&PriorPlot { curve: Vec::new(), ..plot.clone() }, BLUE);
    assert_upper_left(&plot, BLACK);
    let answers = vec![(Angle::from_degrees(120.0), 0.9)];
    assert_upper_left(&PriorPlot { answers, labels: wordless(), ..Default::default() }, ORANGE);
    assert!(plot.description().contains("30° left of straight above"));
}

#[test]
fn a_mean_arrow_at_120_degrees_is_drawn_at_the_upper_left() {
    let mean = MeanArrow { angle: Angle::from_degrees(120.0), length: 1.0, ..Default::default() };
    assert_upper_left(&ArrowPlot { means: vec![mean], ..Default::default() }, BLUE);
}

#[test]
fn a_leftward_bias_is_drawn_to_the_left() {
    let row = |bias_deg, ink| BiasRow { bias_deg, ink, ..Default::default() };
    let people = vec![row(20.0, Ink::Blue), row(-20.0, Ink::Orange)];
    let plot = BiasPlot { people, ..Default::default() };
    assert!(centre_of(&plot, BLUE).0 + 100.0 < centre_of(&plot, ORANGE).0);
}

#[test]
fn larger_values_lie_up_and_to_the_right_and_a_log_axis_spaces_ratios_evenly() {
    let dot = |x, y, ink| Series::points("", [(x, y)]).ink(ink);
    let series =
        vec![dot(10.0, 1.0, Ink::Blue), dot(100.0, 2.0, Ink::Orange), dot(1e3, 3.0, Ink::Black)];
    let chart = Chart { x: Axis::new("").log(), series, ..Default::default() };
    let [a, b, c] = [BLUE, ORANGE, BLACK].map(|colour| centre_of(&chart, colour));
    assert!(a.0 < b.0 && a.1 > b.1);
    assert!((b.0 - (a.0 + c.0) / 2.0).abs() < 0.5);
}

#[test]
fn a_grid_draws_its_plots_on_one_scale() {
    let bare = |kappa| PriorPlot { labels: wordless(), ..plot_towards(90.0, kappa) };
    let strong =
        PriorPlot { overlay: bare(4.0).prior.map(|p| ("".into(), p)), ..Default::default() };
    let scale = Some(strong.peak());
    let grid =
        |second, scale| PriorGrid { plots: vec![bare(1.0), second], scale, ..Default::default() };
    let beside_strong = centre_of(&grid(strong, None), BLUE);
    assert_eq!(beside_strong, centre_of(&grid(PriorPlot::default(), scale), BLUE));
    assert_ne!(beside_strong, centre_of(&grid(PriorPlot::default(), None), BLUE));
}

#[test]
fn a_flat_prior_has_no_arrow() {
    assert!(plot_towards(90.0, 0.0).description().contains("no clear direction"));
}

#[test]
fn users_text_stays_text() {
    let title = "</text><script>&\"\u{1}".to_owned();
    let svg = PriorPlot { title, ..plot_towards(90.0, 1.0) }.svg(COLUMN);
    assert!(!svg.contains("<script") && svg.contains("&lt;script&gt;&amp;"));
    parse(&svg);
}

#[test]
fn empty_and_extreme_data_give_valid_figures() {
    let odd = [(0.0, f64::NAN), (f64::INFINITY, 1.0), (-1.0, 1e300), (5.0, 5.0)];
    let series = vec![Series::line("a", odd), Series::bars("b", odd), Series::band("c", odd, odd)];
    let figures: [&dyn Figure; 11] = [
        &GroupChart::default(),
        &GroupGrid::of_scene(&[SceneSeries::default()], "", Sign::Positive),
        &PriorPlot::default(),
        &plot_towards(0.0, 1e4),
        &PriorGrid::default(),
        &ArrowPlot { arrows: vec![Arrow::default()], ..Default::default() },
        &BiasPlot::default(),
        &Chart { series: series.clone(), ..Default::default() },
        &Chart { x: Axis::new("λ").log(), series, ..Default::default() },
        &Chart::response_times(&[]),
        &Panels(vec![Box::new(Chart::default()), Box::new(Chart::response_times(&[-1.0, 9e9]))]),
    ];
    for (figure, width) in figures.iter().flat_map(|f| [(f, 50.0), (f, PAGE)]) {
        parse(&figure.svg(width));
    }
}

/// What one of Poppler's programs makes of the PDF of `figure`, which has no lettering.
fn through_poppler(figure: &dyn Figure, program: &str, arguments: &[&str]) -> Vec<u8> {
    let pdf = Print::new(figure, Width::Pixels(330.0)).pdf().finish(None).unwrap();
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("scripts/test installs Poppler");
    child.stdin.take().unwrap().write_all(&pdf).unwrap();
    child.wait_with_output().unwrap().stdout
}

#[test]
fn a_pdf_is_not_mirrored() {
    let plot = PriorPlot { labels: wordless(), ..plot_towards(120.0, 1.5) };
    let png = through_poppler(&plot, "pdftoppm", &["-png", "-r", "96", "-"]);
    let image = Pixmap::decode_png(&png).unwrap();
    let (x, y) = centre_of(&plot, BLACK);
    assert!(image.pixel(x as u32, y as u32).unwrap().blue() < 120, "the arrow is at {x}, {y}");
}

#[test]
fn a_pdf_embeds_the_letters_that_it_uses_and_sets_other_scripts_as_lettering() {
    let titled = |title| PriorPlot::default().titled(title);
    let title = "λ = −3° (Zoë’s \\) после";
    let words = through_poppler(&titled(title), "pdftotext", &["-", "-"]);
    assert!(String::from_utf8(words).unwrap().contains(title));
    let fonts = String::from_utf8(through_poppler(&titled(title), "pdffonts", &["-"])).unwrap();
    let listed = Vec::from_iter(fonts.lines().skip(2));
    // Embedded, a subset, and mapped to Unicode.
    assert!(listed.len() == 2 && listed.iter().all(|font| font.contains("yes yes yes")), "{fonts}");

    let pdf = Print::new(&titled("אחרי"), Width::Millimetres(85.0)).pdf();
    let lettering = pdf.lettering.as_ref().unwrap();
    assert!(lettering.contains("אחרי\n</text>") && !lettering.contains("Above\n</text>"));
    assert_eq!(pdf.finish(None), None, "no word is lost in silence");
}

#[test]
fn a_tiff_has_the_pngs_pixels_and_its_size_on_paper() {
    let mut image = Pixmap::new(400, 10).unwrap();
    image.fill(resvg::tiny_skia::Color::from_rgba8(0, 114, 178, 255));
    let file = tiff_of_png(&image.encode_png().unwrap(), 100.0).unwrap();
    let mut tiff = Decoder::new(std::io::Cursor::new(file)).unwrap();
    assert_eq!(tiff.get_tag_u32_vec(Tag::XResolution).unwrap(), [38_400, 100]);
    let DecodingResult::U8(levels) = tiff.read_image().unwrap() else { panic!("it has 8 bits") };
    assert_eq!(levels, BLUE.repeat(4000));
}

#[test]
fn a_png_has_one_resolution() {
    let png = Pixmap::new(400, 10).unwrap().encode_png().unwrap();
    let twice = with_resolution(&with_resolution(&png, 400.0).unwrap(), 100.0).unwrap();
    assert_eq!(Some(&twice), with_resolution(&png, 100.0).as_ref());
    let reader = png::Decoder::new(std::io::Cursor::new(twice)).read_info().unwrap();
    assert_eq!(reader.info().pixel_dims.unwrap().xppu, 15118, "384 to the inch");
    assert_eq!(with_resolution(&png[..40], 100.0), None);
}

#[test]
fn the_sign_renumbers_a_figure_and_leaves_left_on_the_left() {
    let people = vec![BiasRow { bias_deg: 40.0, ..Default::default() }];
    let [positive, negative] = [Sign::Positive, Sign::Negative].map(|sign| BiasPlot {
        people: people.clone(),
        sign,
        ..Default::default()
    });
    assert_eq!(centre_of(&positive, BLUE), centre_of(&negative, BLUE));
    assert!(negative.svg(COLUMN).contains("−40°") && !positive.svg(COLUMN).contains("−40°"));

    let polar =
        PriorPlot { labels: wordless(), ..plot_towards(120.0, 1.5) }.graduated(Sign::Negative);
    assert!(polar.svg(COLUMN).contains("Left −90°") && polar.svg(COLUMN).contains("Below 180°"));
    assert_upper_left(&polar, BLACK);
}

#[test]
fn the_psychometric_function_peaks_at_the_bias_under_either_sign() {
    let observer = ObserverModel::new(Prior::von_mises(Angle::from_bias(40.0), 0.5));
    let mut tally = fit::Tally::default();
    for angle in Angle::grid(36) {
        let convex = (200.0 * observer.p_convex(angle)).round() as u32;
        tally.record_count(angle, fit::Count { convex, trials: 200 });
    }
    let fit = fit::fit(&tally, &Default::default()).unwrap();
    for sign in [Sign::Positive, Sign::Negative] {
        let chart = GroupChart::psychometric(&[(String::new(), vec![vec![&fit]])], "convex", sign);
        assert_eq!(chart.x, sign.across("Bright side").range(-180.0, 180.0).step(90.0));
        for points in [&chart.groups[0].means, &chart.groups[0].line] {
            let at = |x: f64| points.iter().find(|on| (on.x - sign.of(x)).abs() < 0.1).unwrap().y;
            assert!(at(100.0) > at(-100.0) + 0.3 && (at(100.0) - at(-20.0)).abs() < 0.02);
        }
    }
}

/// Each line of type that is drawn, in order.
fn drawn_words(figure: &dyn Figure, width: f64) -> Vec<String> {
    let svg = figure.svg(width);
    let texts = svg.split("\n</text>").filter_map(|before| before.rsplit_once(">\n"));
    texts.map(|(_, words)| words.into()).filter(|words: &String| !words.is_empty()).collect()
}

fn group(label: &str, ys: &[f64]) -> GroupSeries {
    let means = vec![Measure { x: 0.0, y: 18.0, interval: Some([12.0, 24.0]) }];
    let people = ys.iter().map(|&y| vec![(0.0, y)]).collect();
    GroupSeries { label: label.into(), people, means, line: Vec::new() }
}

#[test]
fn left_lies_to_the_left_on_every_horizontal_axis_under_either_sign() {
    for sign in [Sign::Positive, Sign::Negative] {
        let dot = |deg: f64, ink| Series::points("", [(sign.of(deg), 0.0)]).ink(ink);
        let series = vec![dot(40.0, Ink::Blue), dot(-40.0, Ink::Orange)];
        let chart = Chart { x: sign.across("Bias"), series, ..Default::default() };
        let dot = |scene_deg| {
            let points = vec![ScenePoint { scene_deg, ..Default::default() }];
            SceneSeries { points, ..Default::default() }
        };
        let scene = GroupGrid::of_scene(&[dot(90.0), dot(-90.0)], "", sign);
        for figure in [&chart as &dyn Figure, &scene] {
            assert!(centre_of(figure, BLUE).0 + 50.0 < centre_of(figure, ORANGE).0);
        }
    }
}

#[test]
fn one_careless_person_stretches_no_axis_and_is_counted_in_the_caption() {
    let biases = [4.0, 11.0, 16.0, 19.0, 23.0, 31.0, -165.0];
    let chart = |ys| GroupChart { groups: vec![group("", ys)], ..Default::default() };
    let row = |&bias_deg: &f64| {
        let margin = if bias_deg < 0.0 { 140.0 } else { 6.0 };
        let interval_deg = Some([bias_deg - margin, bias_deg + margin]);
        BiasRow { bias_deg, interval_deg, ..Default::default() }
    };
    let rows = |ys: &[f64]| BiasPlot { people: ys.iter().map(row).collect(), ..Default::default() };
    let pairs: [[&dyn Figure; 2]; 2] =
        [[&chart(&biases), &chart(&biases[..6])], [&rows(&biases), &rows(&biases[..6])]];
    for [with, without] in pairs {
        assert_eq!(drawn_words(with, COLUMN), drawn_words(without, COLUMN));
        assert!(with.caption().contains("1 value beyond") && !without.caption().contains("beyond"));
    }
}

#[test]
fn levels_keep_their_order_and_no_title_or_level_is_cut() {
    let long = "head tilted by 45 degrees towards the left shoulder, after_a_long_adaptation";
    for levels in [vec!["pre", long, "post"], ["zeta", "Unpronounceableness"].repeat(6)] {
        let mut figure = GroupChart {
            levels: levels.iter().map(|&level| level.into()).collect(),
            groups: vec![group(&long.to_uppercase(), &[])],
            ..Default::default()
        }
        .keyed("Hand");
        assert_eq!(Titles::of(&mut figure).key.as_deref(), Some("Hand"));
        let [x, y, key] = ["X", "Y", "K"].map(|name| format!("{name} {long}"));
        Titles { x: Some(x.clone()), y: Some(y.clone()), key: Some(key.clone()) }
            .apply(&mut figure);
        let drawn = drawn_words(&figure, 240.0).concat().replace(' ', "");
        for whole in [levels.concat(), x, y, key, long.to_uppercase()] {
            assert!(drawn.contains(&whole.replace(' ', "")), "{whole} in {drawn}");
        }
    }
}

#[test]
fn notes_are_in_the_caption_and_not_in_the_picture() {
    let chart = GroupChart { notes: vec!["Dots: people".into()], ..Default::default() };
    let polar = plot_towards(90.0, 1.0).graduated(Sign::Positive);
    let figure = Box::new(Panels(vec![Box::new(chart), Box::new(polar)]));
    let figure = Captioned { figure, note: "Simulated data.".into(), detail: String::new() };
    let drawn = drawn_words(&figure, PAGE).concat();
    for note in ["Dots: people", "positive is left", "1 at the rim", "Simulated data"] {
        assert!(figure.caption().contains(note) && !drawn.contains(note), "{note}");
    }
}

#[test]
fn more_than_six_groups_are_spread_over_panels_in_order() {
    let keys = |count: usize| {
        let groups = (1..=count).map(|n| group(&format!("g{n}"), &[])).collect();
        let words = drawn_words(&GroupChart { groups, ..Default::default() }.keyed("g:"), PAGE);
        Vec::from_iter(words.into_iter().filter(|word| word.starts_with('g'))).join(" ")
    };
    assert_eq!(keys(6), "g: g1 g2 g3 g4 g5 g6");
    assert_eq!(keys(7), "g: g1 g2 g3 g4 g: g5 g6 g7");
}
