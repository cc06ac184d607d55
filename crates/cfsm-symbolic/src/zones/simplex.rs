//! Whether some bounds can all hold, by the simplex method in whole numbers.
//!
//! A row says `scale * its variable = constant + hair * δ + Σ factor * column`, for a δ that is
//! positive and smaller than any number, which is how a strict bound leaves room. The variable of a
//! row is at first the slack of a bound, and has to end up at least 0.

use cfsm_graph::Stop;
use cfsm_model::{ClockBound, MOST_FREE};
use num_integer::Integer;

const CONSTANT: usize = 0;
const HAIR: usize = 1;
const SCALE: usize = 2;
const FIRST_COLUMN: usize = 3;

struct Tableau {
    width: usize,
    cells: Vec<i64>,
    /// The number of the slack in each row, and in each column once it has one.
    rows: Vec<usize>,
    columns: Vec<usize>,
}

impl Tableau {
    fn row(&self, row: usize) -> &[i64] {
        &self.cells[row * self.width..][..self.width]
    }

    /// Swaps the variables of a row and a column.
    fn pivot(&mut self, row: usize, column: usize) -> Option<()> {
        let mut solved = self.row(row).to_vec();
        let (factor, scale) = (solved[column], solved[SCALE]);
        for cell in &mut solved {
            *cell = cell.checked_mul(-factor.signum())?;
        }
        (solved[SCALE], solved[column]) = (factor.checked_abs()?, scale * factor.signum());
        for (at, cells) in self.cells.chunks_exact_mut(self.width).enumerate() {
            let times = std::mem::take(&mut cells[column]);
            if at == row {
                cells.copy_from_slice(&solved);
            } else if times != 0 {
                for (position, (cell, &added)) in cells.iter_mut().zip(&solved).enumerate() {
                    let added = if position == SCALE {
                        0
                    } else {
                        added.checked_mul(times)?
                    };
                    *cell = cell.checked_mul(solved[SCALE])?.checked_add(added)?;
                }
                let divisor = cells.iter().fold(cells[SCALE], |divisor, cell| {
                    if divisor > 1 { divisor.gcd(cell) } else { 1 }
                });
                cells
                    .iter_mut()
                    .filter(|_| divisor > 1)
                    .for_each(|cell| *cell /= divisor);
            }
        }
        std::mem::swap(&mut self.rows[row], &mut self.columns[column]);
        Some(())
    }

    fn is_feasible(&mut self) -> Option<bool> {
        // Clocks and parameters have no bounds of their own, so their rows can be dropped.
        for column in FIRST_COLUMN..self.width {
            if let Some(row) = (0..self.rows.len()).find(|&row| self.row(row)[column] != 0) {
                self.pivot(row, column)?;
                self.rows.remove(row);
                self.cells.drain(row * self.width..(row + 1) * self.width);
            }
        }
        // Always taking the lowest slack, which is Bland's rule, keeps this from going in circles.
        loop {
            let negative = (0..self.rows.len())
                .filter(|&row| (self.row(row)[CONSTANT], self.row(row)[HAIR]) < (0, 0));
            let Some(row) = negative.min_by_key(|&row| self.rows[row]) else {
                return Some(true);
            };
            let helpful = (FIRST_COLUMN..self.width).filter(|&column| self.row(row)[column] > 0);
            let Some(column) = helpful.min_by_key(|&column| self.columns[column]) else {
                return Some(false);
            };
            self.pivot(row, column)?;
        }
    }
}

pub(super) fn is_satisfiable<'b>(
    bounds: impl Iterator<Item = &'b ClockBound> + Clone,
) -> Result<bool, Stop> {
    let mut clocks: Vec<_> = bounds
        .clone()
        .flat_map(|bound| bound.plus.into_iter().chain(bound.minus))
        .collect();
    clocks.sort_unstable();
    clocks.dedup();
    let free = (0..MOST_FREE)
        .rfind(|&at| bounds.clone().any(|bound| bound.limit.factors[at] != 0))
        .map_or(0, |last| last + 1);
    let width = FIRST_COLUMN + clocks.len() + free;
    let mut tableau = Tableau {
        width,
        cells: Vec::new(),
        rows: Vec::new(),
        columns: vec![0; width],
    };
    for (slack, bound) in bounds.enumerate() {
        tableau.rows.push(slack);
        tableau
            .cells
            .extend([bound.limit.constant, -i64::from(bound.is_strict), 1]);
        tableau.cells.extend(clocks.iter().map(|&clock| {
            i64::from(bound.minus == Some(clock)) - i64::from(bound.plus == Some(clock))
        }));
        tableau.cells.extend(&bound.limit.factors[..free]);
    }
    tableau.is_feasible().ok_or(Stop::Numbers)
}
