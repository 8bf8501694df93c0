//! The little of SVG that generators of QR codes use.

use std::{borrow::Cow, str::FromStr};

use svgtypes::{Color, Length, PointsParser};
use tiny_skia::{Path, PathBuilder, Rect, Transform};

/// An attribute that decides what is drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Trait {
    Path,
    Points,
    X,
    Y,
    Width,
    Height,
    Radius,
    /// The four numbers of a canvas's `fillRect`.
    Rectangle,
    Transform,
    Fill,
    FillRule,
    Stroke,
    StrokeWidth,
    Style,
    Clip,
}

impl Trait {
    pub(crate) fn of(attribute: &str) -> Option<Self> {
        Some(match attribute {
            "d" => Self::Path,
            "points" => Self::Points,
            "x" | "cx" => Self::X,
            "y" | "cy" => Self::Y,
            "width" => Self::Width,
            "height" => Self::Height,
            "r" => Self::Radius,
            "transform" => Self::Transform,
            "fill" => Self::Fill,
            "fill-rule" | "clip-rule" => Self::FillRule,
            "stroke" => Self::Stroke,
            "stroke-width" => Self::StrokeWidth,
            "style" => Self::Style,
            "clip-path" => Self::Clip,
            _ => return None,
        })
    }
}

#[derive(Default, Hash)]
pub(crate) struct Element<'a> {
    /// An earlier element, whose colours and transform it inherits.
    pub(crate) parent: Option<usize>,
    pub(crate) traits: Vec<(Trait, Cow<'a, str>)>,
}

/// What an element passes on to those within it. A colour is its grey, and `None` is no paint.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) transform: Transform,
    pub(super) fill: Option<u8>,
    pub(super) is_even_odd: bool,
    pub(super) stroke: Option<u8>,
    pub(super) stroke_width: f32,
}

impl Default for Pen {
    fn default() -> Self {
        Self { transform: Transform::identity(), fill: Some(0), is_even_odd: false, stroke: None, stroke_width: 1.0 }
    }
}

impl Pen {
    fn with(mut self, name: Trait, value: &str) -> Self {
        match name {
            Trait::Fill => self.fill = grey(value),
            Trait::Stroke => self.stroke = grey(value),
            Trait::StrokeWidth => self.stroke_width = number(value).unwrap_or(self.stroke_width),
            Trait::FillRule => self.is_even_odd = value == "evenodd",
            Trait::Transform => {
                if let Ok(svgtypes::Transform { a, b, c, d, e, f }) = value.parse() {
                    let [a, b, c, d, e, f] = [a, b, c, d, e, f].map(|number| number as f32);
                    self.transform = self.transform.pre_concat(Transform::from_row(a, b, c, d, e, f));
                }
            }
            _ => {}
        }
        self
    }
}

impl Element<'_> {
    pub(super) fn get(&self, wanted: Trait) -> Option<&str> {
        self.traits.iter().rev().find(|(name, _)| *name == wanted).map(|(_, value)| &**value)
    }

    pub(super) fn pen(&self, inherited: Pen) -> Pen {
        let declarations = self.get(Trait::Style).into_iter().flat_map(|style| style.split(';'));
        let styles = declarations
            .filter_map(|it| it.split_once(':'))
            .filter_map(|(name, value)| Some((Trait::of(name.trim())?, value.trim())));
        let attributes = self.traits.iter().map(|(name, value)| (*name, &**value));
        attributes.chain(styles).fold(inherited, |pen, (name, value)| pen.with(name, value))
    }

    /// Its width and height, unless they are the whole picture's.
    pub(super) fn size(&self) -> Option<(f32, f32)> {
        let width = self.get(Trait::Width).filter(|width| *width != "100%")?;
        Some((number(width)?, number(self.get(Trait::Height)?)?))
    }

    /// An element that has only a place is a `<use>`, and is drawn at the size of the `template`.
    pub(super) fn outline(&self, template: (f32, f32)) -> Option<Path> {
        let [x, y, radius] = [Trait::X, Trait::Y, Trait::Radius].map(|name| self.get(name).and_then(number));
        let rectangle = |x, y, (width, height)| Rect::from_xywh(x, y, width, height).map(PathBuilder::from_rect);
        if let Some(data) = self.get(Trait::Path) {
            super::path::parse(data)
        } else if let Some(points) = self.get(Trait::Points) {
            polygon(points)
        } else if let Some(numbers) = self.get(Trait::Rectangle) {
            let mut numbers = numbers.split(['[', ',', ']']).filter_map(|it| it.trim().parse().ok());
            rectangle(numbers.next()?, numbers.next()?, (numbers.next()?, numbers.next()?))
        } else if let Some(radius) = radius {
            PathBuilder::from_circle(x?, y?, radius)
        } else if self.get(Trait::Width).is_some() {
            rectangle(x.unwrap_or_default(), y.unwrap_or_default(), self.size()?)
        } else {
            rectangle(x?, y?, template)
        }
    }
}

fn polygon(points: &str) -> Option<Path> {
    let (mut builder, mut points) = (PathBuilder::new(), PointsParser::from(points));
    points.next().map(|(x, y)| builder.move_to(x as f32, y as f32))?;
    points.for_each(|(x, y)| builder.line_to(x as f32, y as f32));
    builder.finish()
}

/// A drawing keeps to one unit, so that is ignored.
fn number(value: &str) -> Option<f32> {
    Length::from_str(value).ok().map(|length| length.number as f32)
}

/// A gradient, a variable or `currentColor` counts as black.
fn grey(paint: &str) -> Option<u8> {
    let Color { red, green, blue, alpha } = paint.parse().unwrap_or_else(|_| Color::black());
    let grey = (3 * u16::from(red) + 6 * u16::from(green) + u16::from(blue)) / 10;
    (paint != "none" && alpha > 0).then_some(grey as u8)
}
