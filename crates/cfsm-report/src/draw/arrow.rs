//! The messages of a sequence chart in SVG: their lines, and labels that keep out of the way.

use super::canvas::{Canvas, Point, point, text_width};
use super::{Arrival, Message};

/// The height of a label.
pub(super) const TAG: f64 = 16.0;
/// How far a message to its own sender swings out.
pub(super) const SWING: f64 = 44.0;
/// A label avoids this many arrows and labels on each side of its own, in the order of sending.
const NEARBY: usize = 24;

/// A message, and where it runs.
pub(super) struct Arrow<'a> {
    pub(super) message: &'a Message,
    pub(super) start: Point,
    pub(super) end: Point,
    /// Where the receiver's lifeline is.
    pub(super) lane_x: f64,
    /// The near and the far side of the gap that it crosses first.
    pub(super) gap: [f64; 2],
    /// The step that sends it, or 0 if that is not drawn.
    pub(super) step: usize,
}

impl Arrow<'_> {
    fn returns(&self) -> bool {
        self.message.from == self.message.to && self.message.arrival != Arrival::Lost
    }

    pub(super) fn group(&self, canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas)) {
        let step = self.step;
        let waits = self.message.plight().map_or("", |_| " waiting");
        let class = self.message.mark().class();
        let attributes = format_args!(r#"class="message {class}{waits}" data-step="{step}""#);
        canvas.group(attributes, draw);
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let Self { start, end, .. } = *self;
        let mut before = start;
        if self.returns() {
            let out = self.gap[0] + SWING;
            before = point(out, end.y);
            let first = point(out, start.y);
            canvas.path("wire", format_args!("M{start}C{first} {before} {end}"));
        } else {
            canvas.path("wire", format_args!("M{start}L{end}"));
        }
        match self.message.arrival {
            Arrival::Lost => canvas.path("wire", format_args!("M{end}m-5 -5l10 10m0 -10l-10 10")),
            _ => canvas.tip(before, end),
        }
        if let Some(plight) = self.message.plight() {
            pill(canvas, point(self.lane_x, end.y), plight, 2.0);
        }
    }

    /// Whether its line runs through a label.
    fn cuts(&self, centre: Point, width: f64) -> bool {
        let Self { start, end, .. } = *self;
        let span = |from: f64, to: f64, middle: f64, size: f64| {
            let [a, b] = [-0.5, 0.5].map(|side| (middle + side * size - from) / (to - from));
            (a.min(b), a.max(b))
        };
        let across = span(start.x, end.x, centre.x, width);
        let down = span(start.y, end.y, centre.y, TAG);
        across.0.max(down.0).max(0.0) < across.1.min(down.1).min(1.0)
    }

    /// Places for a label of some width, best first.
    fn spots(&self, width: f64) -> impl Iterator<Item = Point> {
        let Self { start, end, .. } = *self;
        let [near, far] = self.gap;
        let slack = (far - near).abs() - width - 8.0;
        [0.5, 0.25, 0.75, 0.0, 1.0].into_iter().map(move |share| {
            if self.returns() {
                let y = start.towards(end, share).y;
                return point(near + SWING + width / 2.0, y);
            }
            let x = near + (4.0 + width / 2.0 + slack * share).copysign(far - near);
            start.towards(end, (x - start.x) / (end.x - start.x))
        })
    }
}

/// Puts each label on its line where it hides the least or, failing that, just off its line.
pub(super) fn draw_labels(canvas: &mut Canvas, arrows: &[Arrow]) {
    let mut placed: Vec<(Point, f64)> = Vec::new();
    for (at, arrow) in arrows.iter().enumerate() {
        let caption = arrow.message.caption();
        let width = text_width(&caption) + 6.0;
        let first = at.saturating_sub(NEARBY);
        let others = || {
            arrows[first..at]
                .iter()
                .chain(arrows[at + 1..].iter().take(NEARBY))
        };
        let hidden_labels = |centre: Point| {
            let overlaps = |(other, its): &&(Point, f64)| {
                let (dx, dy) = ((other.x - centre.x).abs(), (other.y - centre.y).abs());
                dy < TAG && dx < (width + its) / 2.0
            };
            placed[first..].iter().filter(overlaps).count()
        };
        let shifts = [0.0, -0.6, 0.6, -1.0, 1.0].into_iter();
        let spots = shifts.flat_map(|shift: f64| {
            let shifted = move |spot: Point| (point(spot.x, spot.y + shift * TAG), shift != 0.0);
            arrow.spots(width).map(shifted)
        });
        let best = spots.min_by_key(|&(centre, is_off)| {
            let lines = others().filter(|it| it.cuts(centre, width)).count();
            (hidden_labels(centre), 2 * lines + usize::from(is_off))
        });
        let (centre, _) = best.unwrap_or_default();
        placed.push((centre, width));
        arrow.group(canvas, |canvas| {
            let place = [centre.x - width / 2.0, centre.y - TAG / 2.0, width, TAG];
            canvas.tooltip(&arrow.message.channel);
            canvas.rect("tag", place, 4.0);
            canvas.text("middle", [centre.x, centre.y], &caption);
        });
    }
}

pub(crate) fn pill_width(text: &str) -> f64 {
    text_width(text) + 16.0
}

pub(super) fn pill(canvas: &mut Canvas, centre: Point, text: &str, radius: f64) {
    let width = pill_width(text);
    let place = [centre.x - width / 2.0, centre.y - PILL / 2.0, width, PILL];
    canvas.rect("shape", place, radius);
    canvas.text("middle", [centre.x, centre.y], text);
}

pub(crate) const PILL: f64 = 22.0;
