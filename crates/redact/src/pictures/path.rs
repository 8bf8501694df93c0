//! The `d` of an SVG path. The library's own simplifier is not used: it splits a huge arc without bound.

use kurbo::{Arc, Point, SvgArc, Vec2};
use svgtypes::{PathParser, PathSegment};
use tiny_skia::{Path, PathBuilder};

/// Of its radius. So an arc becomes a few curves, whatever its size.
const ARC_TOLERANCE: f64 = 0.02;

pub(super) fn parse(data: &str) -> Option<Path> {
    let (mut builder, mut start, mut at) = (PathBuilder::new(), Point::ZERO, Point::ZERO);
    for segment in PathParser::from(data).map_while(Result::ok) {
        let origin = if segment.is_abs() { Point::ZERO } else { at };
        let point = |x: f64, y: f64| origin + Vec2::new(x, y);
        // A smooth curve is drawn without its implied control point, which is near enough.
        at = match segment {
            PathSegment::MoveTo { x, y, .. } => {
                start = point(x, y);
                builder.move_to(start.x as f32, start.y as f32);
                start
            }
            PathSegment::LineTo { x, y, .. } | PathSegment::SmoothQuadratic { x, y, .. } => {
                line(&mut builder, point(x, y))
            }
            PathSegment::HorizontalLineTo { x, .. } => line(&mut builder, Point::new(origin.x + x, at.y)),
            PathSegment::VerticalLineTo { y, .. } => line(&mut builder, Point::new(at.x, origin.y + y)),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                curve(&mut builder, [point(x1, y1), point(x2, y2), point(x, y)])
            }
            PathSegment::SmoothCurveTo { x2: x1, y2: y1, x, y, .. } | PathSegment::Quadratic { x1, y1, x, y, .. } => {
                curve(&mut builder, [point(x1, y1), point(x1, y1), point(x, y)])
            }
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let (radii, x_rotation) = (Vec2::new(rx, ry), x_axis_rotation.to_radians());
                arc(&mut builder, &SvgArc { from: at, to: point(x, y), radii, x_rotation, large_arc, sweep })
            }
            PathSegment::ClosePath { .. } => {
                builder.close();
                start
            }
        };
    }
    builder.finish()
}

/// Each of these gives the point at which it ends.
fn line(builder: &mut PathBuilder, to: Point) -> Point {
    builder.line_to(to.x as f32, to.y as f32);
    to
}

fn curve(builder: &mut PathBuilder, points: [Point; 3]) -> Point {
    let [(x1, y1), (x2, y2), (x, y)] = points.map(|point| (point.x as f32, point.y as f32));
    builder.cubic_to(x1, y1, x2, y2, x, y);
    points[2]
}

fn arc(builder: &mut PathBuilder, spelled: &SvgArc) -> Point {
    match Arc::from_svg_arc(spelled).filter(|arc| arc.radii.is_finite() && arc.sweep_angle.is_finite()) {
        Some(arc) => {
            let tolerance = ARC_TOLERANCE * arc.radii.x.max(arc.radii.y);
            arc.to_cubic_beziers(tolerance, |first, second, end| _ = curve(builder, [first, second, end]));
            spelled.to
        }
        None => line(builder, spelled.to),
    }
}
