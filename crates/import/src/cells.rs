//! One row of text, whatever kind of file it lies in.

/// The cells of a row. A reader fills the same one again and again.
///
/// Most of a trial file's row is the same as the row above: the sizes, the screen, the part. So
/// cells are found by their distance from the row's end, and an unchanged end is not split again.
#[derive(Clone, Debug)]
pub struct Cells {
    /// The cells, each followed by a separator.
    text: String,
    /// 0, and then how far from the end of `text` each cell starts, from the last to the first.
    from_end: Vec<usize>,
    /// How many rows it has held.
    serial: u64,
    /// The cells from this one on are as they were in the row before.
    unchanged_from: usize,
    /// Whether separators made the cells, so that a stray one could have shifted them.
    is_separated: bool,
}

impl Default for Cells {
    fn default() -> Self {
        let text = String::new();
        Self { text, from_end: vec![0], serial: 0, unchanged_from: 0, is_separated: false }
    }
}

impl Cells {
    /// For the rows of a text file.
    pub fn separated() -> Self {
        Self { is_separated: true, ..Self::default() }
    }

    /// Becomes a row of these cells.
    pub fn fill(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.text.clear();
        self.from_end.clear();
        for cell in cells {
            self.from_end.push(self.text.len());
            self.text.push_str(cell.as_ref());
            self.text.push('\n');
        }
        self.from_end.push(self.text.len());
        self.from_end.reverse();
        self.from_end.iter_mut().for_each(|start| *start = self.text.len() - *start);
        self.unchanged_from = self.len();
        self.serial += 1;
    }

    /// Becomes the cells of a line that has no quotation marks.
    pub fn split(&mut self, line: &str, separator: u8) {
        let width_before = self.len();
        let line_before = &self.text.as_bytes()[..self.text.len().saturating_sub(1)];
        let same_bytes = same_ending(line_before, line.as_bytes());
        // A cell is unchanged only if the separator in front of it is.
        let kept = self.from_end.partition_point(|&distance| distance <= same_bytes);
        self.from_end.truncate(kept);

        self.text.clear();
        self.text.push_str(line);
        self.text.push(separator.into());
        let changed = &line.as_bytes()[..line.len() - self.from_end[kept - 1]];
        for (at, &byte) in changed.iter().enumerate().rev() {
            if byte == separator {
                self.from_end.push(line.len() - at);
            }
        }
        self.from_end.push(self.text.len());

        let is_aligned = self.len() == width_before;
        self.unchanged_from = if is_aligned { self.len() + 1 - kept } else { usize::MAX };
        self.serial += 1;
    }

    pub fn len(&self) -> usize {
        self.from_end.len() - 1
    }

    /// The cell at a place from 0, which is empty past the row's end.
    #[inline]
    pub fn get(&self, at: usize) -> &str {
        let Some(after) = self.len().checked_sub(at + 1) else { return "" };
        let end = self.text.len();
        &self.text[end - self.from_end[after + 1]..end - self.from_end[after] - 1]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        (0..self.len()).map(|at| self.get(at))
    }

    pub fn is_blank(&self) -> bool {
        self.iter().all(|cell| cell.trim().is_empty())
    }

    /// Whether a stray separator has pushed cells past a header of `width`. In a sheet, an extra
    /// cell is only a note in the margin.
    pub fn is_shifted(&self, width: usize) -> bool {
        self.is_separated && (width..self.len()).any(|at| !self.get(at).trim().is_empty())
    }

    /// A number that tells this row from every other that the reader has given.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// The place from which its cells are known to be those of the row with the serial `earlier`.
    pub fn unchanged_since(&self, earlier: u64) -> usize {
        if self.serial == earlier + 1 { self.unchanged_from } else { usize::MAX }
    }
}

/// How many bytes at the end of `a` are also at the end of `b`.
fn same_ending(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_rchunks::<8>().1.iter().rev().zip(b.as_rchunks::<8>().1.iter().rev());
    let in_words = 8 * words.take_while(|(a, b)| a == b).count();
    let bytes = a[..a.len() - in_words].iter().rev().zip(b[..b.len() - in_words].iter().rev());
    in_words + bytes.take_while(|(a, b)| a == b).count()
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<S: AsRef<str>> FromIterator<S> for Cells {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let mut row = Self::default();
        row.fill(cells);
        row
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_row_is_split_alike_whatever_came_before_it() {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let (mut cells, mut line) = (Cells::default(), Vec::new());
        for _ in 0..20_000 {
            let before = cells.clone();
            let changed = rng.random_range(0..=line.len().min(6));
            let pieces = (0..rng.random_range(0..6)).map(|_| [",", ",", "a", "é"].choose(rng));
            line.splice(..changed, Vec::from_iter(pieces.flatten().copied()));
            line.truncate(40);
            cells.split(&line.concat(), b',');
            assert!(cells.iter().eq(line.concat().split(',')), "{line:?}");
            for at in cells.unchanged_since(before.serial())..50 {
                assert_eq!(cells.get(at), before.get(at));
            }
        }
    }
}
