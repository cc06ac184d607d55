//! A sequence chart as SVG. A message slopes from the step that sends it to the step that receives
//! it, so messages that cross in the run cross in the picture.

use std::collections::HashMap;

use index_vec::{IndexVec, index_vec};

use super::arrow::{Arrow, PILL, SWING, TAG, draw_labels, pill, pill_width};
use super::canvas::{Canvas, MARGIN, point, text_width, widest};
use super::{Arrival, LaneId, Message, RowId, Sequence};

const ROW: f64 = 34.0;
/// The heights of the headings and of the states beneath them.
const HEADING: f64 = MARGIN + 14.0;
const START: f64 = HEADING + ROW;
/// The least room for a message between the states of two lanes.
const NARROWEST_GAP: f64 = 90.0;
const LOOP_CAPTION: &str = "↻ these steps repeat for ever";

impl Sequence {
    /// The chart as an SVG file.
    pub fn svg(&self) -> String {
        self.picture().file(&self.title, &self.notes)
    }

    /// The chart alone. What appears with the n-th step has `data-step="n"`.
    pub(crate) fn picture(&self) -> Canvas {
        let chart = Chart::new(self);
        let mut canvas = Canvas::new(chart.width, chart.bottom + MARGIN);
        chart.draw_ground(&mut canvas);
        let arrows = chart.arrows();
        for arrow in &arrows {
            arrow.group(&mut canvas, |canvas| arrow.draw(canvas));
        }
        chart.draw_states(&mut canvas);
        draw_labels(&mut canvas, &arrows);
        canvas.group(format_args!(r#"class="headings""#), |it| {
            chart.draw_headings(it)
        });
        canvas
    }
}

/// Where everything is.
struct Chart<'a> {
    sequence: &'a Sequence,
    xs: IndexVec<LaneId, f64>,
    /// Half the width of the widest state on each lane.
    reaches: IndexVec<LaneId, f64>,
    /// The room to the right of each lane's states.
    gaps: IndexVec<LaneId, f64>,
    stamps_end: f64,
    remarks_start: f64,
    width: f64,
    bottom: f64,
}

impl<'a> Chart<'a> {
    fn new(sequence: &'a Sequence) -> Self {
        let Sequence { lanes, rows, .. } = sequence;
        let reach = |text: &str| pill_width(text) / 2.0;
        let reaches = lanes.iter().map(|lane| {
            let texts = lane.start.iter().chain(&lane.trouble).chain([&lane.name]);
            texts.map(|text| reach(text)).fold(0.0, f64::max)
        });
        let mut reaches: IndexVec<LaneId, f64> = reaches.collect();
        for row in rows {
            reaches[row.lane] = reaches[row.lane].max(reach(&row.state));
        }
        let mut gaps: IndexVec<LaneId, f64> = index_vec![NARROWEST_GAP; lanes.len()];
        if let Some(last) = gaps.last_mut() {
            *last = 0.0;
        }
        let mut waiting: IndexVec<LaneId, usize> = index_vec![0; lanes.len()];
        for message in &sequence.messages {
            let swing = if message.to == message.from {
                SWING
            } else {
                0.0
            };
            let gap = &mut gaps[first_gap(message)];
            *gap = gap.max(text_width(&message.caption()) + 56.0 + swing);
            if let Some(plight) = message.plight() {
                reaches[message.to] = reaches[message.to].max(reach(plight));
                waiting[message.to] += 1;
            }
        }

        let stamps_end = MARGIN + widest(rows.iter().map(|row| &row.stamp));
        let mut right = stamps_end + 12.0;
        let xs = reaches.iter().zip(&gaps).map(|(reach, gap)| {
            right += 2.0 * reach + gap;
            right - reach - gap
        });
        let xs = xs.collect();
        let remarks = widest(rows.iter().map(|row| &row.remark));
        let remarks_start = right + if remarks > 0.0 { 14.0 } else { 0.0 };
        let caption = (sequence.loop_start).map_or(0.0, |_| MARGIN + text_width(LOOP_CAPTION));
        let mut chart = Self {
            sequence,
            xs,
            reaches,
            gaps,
            stamps_end,
            remarks_start,
            width: (remarks_start + remarks).max(caption) + MARGIN,
            bottom: 0.0,
        };
        let has_trouble = lanes.iter().any(|lane| lane.trouble.is_some());
        let beneath = waiting.iter().max().unwrap_or(&0) + usize::from(has_trouble);
        chart.bottom = chart.y(rows.next_idx() + beneath) - ROW / 2.0;
        chart
    }

    /// The height of a row. Those past the last hold what is left at the end.
    fn y(&self, row: RowId) -> f64 {
        let is_in_loop = self.sequence.loop_start.is_some_and(|start| row >= start);
        START + (row.index() + 1 + usize::from(is_in_loop)) as f64 * ROW
    }

    fn draw_ground(&self, canvas: &mut Canvas) {
        let Sequence { lanes, rows, .. } = self.sequence;
        let across = |top: f64, height| [4.0, top - ROW / 2.0, self.width - 8.0, height];
        let mut band = |step: usize, y: f64| {
            let attributes = format_args!(r#"class="row" data-step="{step}""#);
            canvas.group(attributes, |it| it.rect("band", across(y, ROW), 6.0));
        };
        band(0, START);
        (rows.indices()).for_each(|row| band(rows[row].step, self.y(row)));
        let loop_top = self.sequence.loop_start.map(|start| self.y(start) - ROW);
        if let Some(top) = loop_top {
            canvas.rect("loop", across(top, self.y(rows.next_idx()) - top), 6.0);
        }
        for (lane, &x) in lanes.iter().zip(&self.xs) {
            let class = lane
                .start
                .as_ref()
                .map_or("lifeline passive", |_| "lifeline");
            canvas.path(class, format_args!("M{x:.1} {HEADING}V{:.1}", self.bottom));
        }
        if let Some(top) = loop_top {
            canvas.text("strong", [MARGIN, top], LOOP_CAPTION);
        }
    }

    fn draw_headings(&self, canvas: &mut Canvas) {
        canvas.rect("ground", [0.0, 0.0, self.width, HEADING + 14.0], 0.0);
        for (lane, &x) in self.sequence.lanes.iter().zip(&self.xs) {
            let width = pill_width(&lane.name);
            canvas.rect("shape", [x - width / 2.0, HEADING - 14.0, width, 28.0], 2.0);
            canvas.text("middle strong", [x, HEADING], &lane.name);
        }
    }

    fn draw_states(&self, canvas: &mut Canvas) {
        let Sequence { lanes, rows, .. } = self.sequence;
        for (lane, &x) in lanes.iter().zip(&self.xs) {
            if let Some(start) = &lane.start {
                pill(canvas, point(x, START), start, PILL / 2.0);
            }
            if let Some(trouble) = &lane.trouble {
                let attributes = format_args!(
                    r#"class="defect" data-step="{}""#,
                    rows.last().map_or(0, |row| row.step)
                );
                let centre = point(x, self.bottom - ROW / 2.0);
                canvas.group(attributes, |canvas| pill(canvas, centre, trouble, 2.0));
            }
        }
        for (id, row) in rows.iter_enumerated() {
            let (step, y) = (row.step, self.y(id));
            canvas.group(
                format_args!(r#"class="step" data-step="{step}""#),
                |canvas| {
                    canvas.text("faint end", [self.stamps_end, y], &row.stamp);
                    pill(canvas, point(self.xs[row.lane], y), &row.state, PILL / 2.0);
                    if !row.remark.is_empty() {
                        canvas.text("faint", [self.remarks_start, y], &row.remark);
                    }
                },
            );
        }
    }

    fn arrows(&self) -> Vec<Arrow<'a>> {
        let Sequence { lanes, rows, .. } = self.sequence;
        let mut free_rows: IndexVec<LaneId, RowId> = index_vec![rows.next_idx(); lanes.len()];
        let mut losses = HashMap::<_, f64>::new();
        let arrows = self.sequence.messages.iter().map(|message| {
            let Message { from, to, .. } = *message;
            let outward = if to < from { -1.0 } else { 1.0 };
            let inward = if to > from { -1.0 } else { 1.0 };
            let side = |lane: LaneId, y: f64, text: &str, side: f64| {
                point(self.xs[lane] + side * pill_width(text) / 2.0, y)
            };
            let start = match message.sent {
                Some(row) => side(from, self.y(row) + 2.0, &rows[row].state, outward),
                None => point(self.xs[from], START + PILL / 2.0),
            };
            let near = self.xs[from] + outward * self.reaches[from];
            let far = near + outward * self.gaps[first_gap(message)];
            let end = match message.arrival {
                Arrival::Received(row) => side(to, self.y(row) - 2.0, &rows[row].state, inward),
                Arrival::Lost => {
                    let earlier = losses.entry((message.sent, to < from)).or_default();
                    *earlier += 1.0;
                    point(far - outward * 8.0, start.y + *earlier * TAG - 6.0)
                }
                Arrival::Queued | Arrival::Refused => {
                    free_rows[to] += 1;
                    let plight = message.plight().unwrap_or_default();
                    side(to, self.y(free_rows[to] - 1), plight, inward)
                }
            };
            Arrow {
                step: message.sent.map_or(0, |row| self.sequence.rows[row].step),
                message,
                start,
                end,
                lane_x: self.xs[to],
                gap: [near, far],
            }
        });
        let mut arrows: Vec<_> = arrows.collect();
        arrows.sort_by_key(|arrow| arrow.message.sent);
        arrows
    }
}

/// The lane to the left of the gap that a message crosses first.
fn first_gap(message: &Message) -> LaneId {
    message.from - usize::from(message.to < message.from)
}
