//! Paints shapes that could be a QR code, so that they can be read as pixels.

use image::GrayImage;
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, PathSegment, Pixmap, Rect, Stroke, Transform};

use super::{Element, Sight, Trait, qr, spend, svg::Pen};

/// The smallest code has more corners and more separate parts than this. Icons and logos have fewer.
const FEWEST_POINTS: usize = 160;
const FEWEST_PARTS: usize = 24;
const FEWEST_MODULES: f32 = 400.0;
/// The largest code, with a square for each module, has fewer.
const MOST_POINTS: usize = 200_000;
/// How far from square a code may be drawn.
const MOST_STRETCH: f32 = 1.15;
/// Pixels a side, from which a code of any version can be read.
const SIDE: f32 = 560.0;

struct Shape {
    path: Path,
    pen: Pen,
    bounds: Rect,
}

pub(crate) struct Drawing(Vec<Shape>);

impl Drawing {
    /// Whether so many shapes, with so many bytes of geometry, are worth a look.
    pub(crate) fn may_be_code(traits: usize, bytes: usize) -> bool {
        traits >= FEWEST_POINTS / 4 || bytes >= 3 * FEWEST_POINTS
    }

    pub(super) fn of(elements: &[Element<'_>]) -> Self {
        let (mut pens, mut shapes) = (Vec::<Pen>::with_capacity(elements.len()), Vec::new());
        let templates = elements.iter().filter(|element| element.get(Trait::X).is_none()).filter_map(Element::size);
        let template = templates.min_by(|left, right| left.0.total_cmp(&right.0)).unwrap_or((1.0, 1.0));
        for element in elements {
            let pen = element.pen(element.parent.and_then(|parent| pens.get(parent).copied()).unwrap_or_default());
            pens.push(pen);
            // The shapes of the clip path stand for what is painted through it.
            let path = element.outline(template).filter(|_| element.get(Trait::Clip).is_none());
            if let Some((bounds, path)) = path.and_then(|path| Some((path.bounds().transform(pen.transform)?, path))) {
                shapes.push(Shape { path, pen, bounds });
            }
        }
        // A backdrop may get its colour from a style sheet.
        let whole = Self::bounds(&shapes).map_or(0.0, area);
        shapes.retain(|shape| shape.path.len() > 12 || area(shape.bounds) < whole / 4.0);
        // Beside a caption or a frame, a code is most often one path.
        if !Self::bounds(&shapes).is_some_and(is_square) {
            shapes = shapes.into_iter().max_by_key(|shape| shape.path.len()).into_iter().collect();
        }
        // Dots would leave the squares in the corners open.
        for shape in
            shapes.iter_mut().filter(|shape| area(shape.bounds) * FEWEST_MODULES < whole && is_square(shape.bounds))
        {
            shape.path = PathBuilder::from_rect(shape.path.bounds());
        }
        Self(shapes)
    }

    pub(super) fn read(&self, pixels_left: &mut usize) -> Sight {
        let paths = || self.0.iter().map(|shape| &shape.path);
        let points: usize = paths().map(|path| path.points().len()).sum();
        let parts = paths().flat_map(Path::segments).filter(|it| matches!(it, PathSegment::MoveTo(_))).count();
        let bounds = Self::bounds(&self.0).filter(|bounds| is_square(*bounds) && bounds.width() > 0.0);
        let Some(bounds) = bounds.filter(|_| (FEWEST_POINTS..MOST_POINTS).contains(&points) && parts >= FEWEST_PARTS)
        else {
            return Sight::default();
        };
        // A stroke reaches past its path.
        let (scale, inset) = (0.94 * SIDE / bounds.width().max(bounds.height()), 0.03 * SIDE);
        let view = Transform::from_row(scale, 0.0, 0.0, scale, inset - bounds.x() * scale, inset - bounds.y() * scale);
        let work: f32 = self.0.iter().map(|shape| shape.work(scale)).sum();
        if !spend(pixels_left, (SIDE * SIDE + work) as usize) {
            return Sight::too_large();
        }
        let is_light = self.0.iter().flat_map(|shape| shape.pen.stroke.or(shape.pen.fill)).all(|grey| grey > 200);
        let background = if is_light { 0 } else { u8::MAX };
        let codes = self.paint(view, background).map(qr::read);
        Sight { codes: codes.unwrap_or_default(), ..Sight::default() }
    }

    fn paint(&self, view: Transform, background: u8) -> Option<GrayImage> {
        let mut pixmap = Pixmap::new(SIDE as u32, SIDE as u32)?;
        let color = |grey: u8| Color::from_rgba8(grey, grey, grey, u8::MAX);
        let paint = |grey: u8| Paint {
            shader: tiny_skia::Shader::SolidColor(color(grey)),
            anti_alias: false,
            ..Paint::default()
        };
        pixmap.fill(color(background));
        for Shape { path, pen, .. } in &self.0 {
            let (transform, rule) =
                (view.pre_concat(pen.transform), if pen.is_even_odd { FillRule::EvenOdd } else { FillRule::Winding });
            if let Some(grey) = pen.fill {
                pixmap.fill_path(path, &paint(grey), rule, transform, None);
            }
            if let Some(grey) = pen.stroke {
                pixmap.stroke_path(
                    path,
                    &paint(grey),
                    &Stroke { width: pen.stroke_width, ..Stroke::default() },
                    transform,
                    None,
                );
            }
        }
        GrayImage::from_raw(pixmap.width(), pixmap.height(), pixmap.pixels().iter().map(|pixel| pixel.red()).collect())
    }

    fn bounds(shapes: &[Shape]) -> Option<Rect> {
        let corners = shapes
            .iter()
            .flat_map(|Shape { bounds, .. }| [(bounds.left(), bounds.top()), (bounds.right(), bounds.bottom())]);
        Rect::from_points(&corners.map(tiny_skia::Point::from).collect::<Vec<_>>())
    }
}

impl Shape {
    /// In pixels. The edges on each row are kept in order, so many long ones cost with the square of their count.
    fn work(&self, scale: f32) -> f32 {
        let zoom = scale * self.pen.transform.get_scale().0.max(self.pen.transform.get_scale().1);
        let width = if self.pen.stroke.is_some() { (self.pen.stroke_width.abs() * zoom).min(SIDE) } else { 0.0 };
        let rows: f32 =
            self.path.points().windows(2).map(|ends| ((ends[0].y - ends[1].y).abs() * zoom).min(SIDE) + width).sum();
        let height = (self.bounds.height() * scale + width).max(1.0);
        (self.bounds.width() * scale + width) * height + rows + rows * rows / height / height
    }
}

fn is_square(bounds: Rect) -> bool {
    bounds.width().max(bounds.height()) <= MOST_STRETCH * bounds.width().min(bounds.height())
}

fn area(bounds: Rect) -> f32 {
    bounds.width() * bounds.height()
}
