//! Dividing somebody's answers by the values of some columns.

use std::collections::HashMap;

use import::{Text, cell};

use crate::answers::{Answers, BLOCK, Piece, SESSION, Sitting};
use crate::columns::{Column, Columns};

/// A value of each of some columns.
pub type Levels = Vec<(Text, Text)>;

/// The answers at each combination of the levels of `by`. Answers that lack a column altogether stay
/// whole, but a row that has no value among rows that do is in no share.
pub fn divide(answers: &Answers, by: &[Text], columns: &Columns) -> Vec<(Levels, Answers)> {
    let mut shares = vec![(Levels::new(), answers.clone())];
    for column in by.iter().filter_map(|name| columns.get(name)) {
        let divider = Divider::new(column, answers);
        let mut finer = Vec::new();
        for (levels, share) in shares {
            for (level, share) in divider.divide(&share) {
                let level = level.map(|level| (column.name.clone(), level));
                finer.push((levels.iter().cloned().chain(level).collect(), share));
            }
        }
        shares = finer;
    }
    shares
}

struct Divider<'a> {
    column: &'a Column,
    /// If the column is `block`, each block's place among all those of the part, from 1, by the
    /// session's label and the block's name.
    blocks: HashMap<[&'a Text; 2], usize>,
}

impl<'a> Divider<'a> {
    fn new(column: &'a Column, whole: &'a Answers) -> Self {
        let mut blocks = HashMap::new();
        for sitting in whole.sittings.iter().filter(|_| column.name == BLOCK) {
            for block in blocks_of(sitting) {
                let next = blocks.len() + 1;
                blocks.entry([&sitting.name.label, block]).or_insert(next);
            }
        }
        Self { column, blocks }
    }

    fn divide(&self, answers: &Answers) -> Vec<(Option<Text>, Answers)> {
        if self.column.name != SESSION {
            return answers.grouped(|sitting, piece| self.shares_of(sitting, piece));
        }
        let alone =
            |one: &Sitting| (one.name.level.clone(), Answers { sittings: vec![one.clone()] });
        answers.sittings.iter().map(alone).collect()
    }

    fn shares_of(&self, sitting: &Sitting, piece: &Piece) -> Vec<(Option<Text>, Piece)> {
        let Some(values) = piece.batch.column(&self.column.name) else {
            return vec![(None, piece.clone())];
        };
        let mut shares = Vec::new();
        for (place, value) in values.levels().unwrap_or_default().iter().enumerate() {
            let rows = piece.keeping(|row| values.place_in(row) == Some(place));
            shares.push((Some(self.level_of(sitting, value)), rows));
        }
        shares
    }

    fn level_of(&self, sitting: &Sitting, value: &Text) -> Text {
        if let Some(place) = self.blocks.get(&[&sitting.name.label, value]) {
            return place.to_string().into();
        }
        let spelling = self.column.levels.iter().find(|known| cell::same_value(known, value));
        spelling.unwrap_or(value).clone()
    }
}

/// A session's blocks in order of number or, if they have names, in the order of the rows.
fn blocks_of(sitting: &Sitting) -> Vec<&Text> {
    let values = sitting.pieces.iter().filter_map(|piece| piece.batch.column(BLOCK)?.levels());
    let mut blocks = Vec::from_iter(values.flatten());
    let size = |block: &Text| cell::number(block).unwrap_or(f64::INFINITY);
    blocks.sort_by(|a, b| size(a).total_cmp(&size(b)));
    blocks
}
