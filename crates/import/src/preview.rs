//! What a person needs to see in order to write a mapping.

use experiment::{self, Angle, Position, Shape};
use fit::numbers::direction_in_words;
use serde::{Deserialize, Serialize};

use crate::cell;
use crate::cells::Cells;
use crate::draft::MappingDraft;
use crate::error::{ImportError, Problem};
use crate::header::Header;
use crate::left_out::LeftOut;
use crate::mapping::{Choice, Mapping};
use crate::row::{Content, Row};
use crate::rows::{RowReader, Visit};
use crate::scan::scan;
use crate::text_table::below_header;
use crate::trial::Trial;
use crate::unpack::{Item, each_item};

const PREVIEW_ROWS: usize = 500;
const DISTINCT_VALUES: usize = 40;
/// Longer cells are pages of instructions, not values to choose from.
const LONGEST_VALUE: usize = 200;

/// The start of another tool's table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// The table's name.
    pub name: String,
    /// Its columns.
    pub columns: Vec<ColumnPreview>,
    /// Its first rows.
    pub rows: Vec<Vec<String>>,
    /// How many rows it has.
    pub total_rows: u64,
    /// Whether its header comes again, and nothing says if that starts another person.
    pub repeats_header: bool,
}

/// A column, and what occurs in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnPreview {
    /// Its name.
    pub name: String,
    /// Its first distinct values, each with the number of rows that hold it.
    pub values: Vec<(String, u64)>,
    /// Whether it has other values too.
    pub more: bool,
}

/// The first trial of a table, as a mapping reads it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Understood {
    /// Whose it is, unless the table names nobody.
    pub participant: String,
    /// The angle in the table.
    pub written_angle: String,
    /// The answer in the table.
    pub written_response: String,
    /// The direction of the marked disc's bright side.
    pub angle: Angle,
    /// A stimulus to draw.
    pub stimulus: experiment::Trial,
    /// The answer.
    pub response: Shape,
    /// How many of the previewed rows are trials.
    pub kept: u64,
    /// The previewed rows that are not.
    pub left_out: LeftOut,
}

impl Understood {
    fn of(row: Row, trial: Trial) -> Result<Self, Problem> {
        let [angle, answer] = row.written();
        let is_count = row.layout.trials.is_some();
        let shape = row.marked_shape()?.unwrap_or(Shape::Convex);
        Ok(Self {
            participant: row.key().participant.into(),
            written_angle: angle.into(),
            written_response: if is_count { "convex" } else { answer }.into(),
            angle: trial.angle(),
            stimulus: experiment::Trial::showing(trial.angle(), Position::TopLeft, shape),
            response: trial.response(),
            kept: 1,
            left_out: LeftOut::default(),
        })
    }

    /// The trial in words, with the answers named as in `mapping`.
    pub fn sentence(&self, mapping: &Mapping) -> String {
        let (degrees, words) = (self.angle.degrees(), direction_in_words(self.angle));
        let side = format!("{}° ({words})", (degrees * 100.0).round() / 100.0);
        let (angle, answer) = match &mapping.labels {
            None => (format!("the marked disc is bright towards {side}"), self.response.name()),
            Some([first, second]) => (
                format!("“{first}” implies {side}"),
                if self.response == Shape::Convex { first } else { second }.as_str(),
            ),
        };
        let whose = match &*self.participant {
            "" => "The".into(),
            participant => format!("{participant}’s"),
        };
        format!(
            "{whose} first trial has the angle “{}”, so {angle}. The answer “{}” means {answer}.",
            self.written_angle, self.written_response
        )
    }
}

impl Preview {
    /// Previews the table called `table` in a file.
    pub fn read(name: &str, bytes: &[u8], table: &str) -> Result<Self, ImportError> {
        let mut preview = Err(Problem::Empty.into());
        each_item(name, bytes, &mut |name, item| match item {
            _ if name != table => {}
            Item::Table { rows, .. } => preview = Self::of(name, rows),
            Item::Object(_) => preview = Err(Problem::Unrelated.into()),
            Item::Failed(problem) => preview = Err(problem.into()),
        });
        preview
    }

    /// What the form starts from: the one of `mappings` that reads this table, or a new one. Where
    /// tables like it are read in some other way, a new one is for this table alone.
    pub fn draft(&self, mappings: &[Mapping]) -> MappingDraft {
        let blank = MappingDraft { response: Some(Choice::default()), ..MappingDraft::default() };
        let files = vec![self.name.clone()];
        match self.read_through(mappings) {
            Ok(Some(mapping)) => mapping.clone().into(),
            Ok(None) if !Header(&self.header()).is_minimal() => blank,
            Ok(None) if self.is_read_as_it_is() => {
                MappingDraft { files, response: None, angle: self.title_of("angle_deg"), ..blank }
            }
            _ => MappingDraft { files, ..blank },
        }
    }

    /// Whether its answers need no mapping, so that one need only say how its angles are measured.
    fn is_read_as_it_is(&self) -> bool {
        scan(&mut &*self, None, &mut |_, _| Ok(())).is_ok()
    }

    fn title_of(&self, name: &str) -> String {
        let column = self.columns.iter().find(|column| cell::same_name(&column.name, name));
        column.map(|column| column.name.clone()).unwrap_or_default()
    }

    /// `mappings`, with `new` in place of the one that read this table. A mapping for every table
    /// stays for the others, if `new` is for only some.
    pub fn remapped(&self, mappings: &[Mapping], new: Mapping) -> Vec<Mapping> {
        let old = self.read_through(mappings).ok().flatten();
        let replaced = old.filter(|old| !old.files.is_empty() || new.files.is_empty());
        let mut kept = mappings.to_vec();
        kept.retain(|mapping| Some(mapping) != replaced && *mapping != new);
        kept.push(new);
        kept
    }

    /// Reads the previewed rows through `mapping`.
    pub fn understand(&self, mapping: &Mapping) -> Result<Understood, ImportError> {
        let (mut first, mut kept, mut left_out) = (None, 0, LeftOut::default());
        scan(&mut &*self, Some(mapping), &mut |row, content| {
            let trial = match content {
                Content::Trial(trial) => trial,
                Content::Count(row) => Trial::new(row.angle, row.scene, Shape::Convex, None),
                Content::LeftOut(reason) => {
                    left_out.add(reason, 1);
                    return Ok(());
                }
            };
            kept += 1;
            if first.is_none() {
                first = Some(Understood::of(row, trial)?);
            }
            Ok(())
        })?;
        match first {
            Some(first) => Ok(Understood { kept, left_out, ..first }),
            None => Err(Problem::NoTrials(left_out.to_string()).into()),
        }
    }

    fn of(name: &str, table: &mut dyn RowReader) -> Result<Self, ImportError> {
        let mut preview = Self { name: name.into(), ..Self::default() };
        let header = below_header(table, &mut |width, row| {
            preview.columns.resize_with(width, ColumnPreview::default);
            preview.add(row);
            Ok(())
        })?;
        preview.columns.resize_with(header.len(), ColumnPreview::default);
        preview.columns.iter_mut().zip(header).for_each(|(column, name)| column.name = name.into());
        let (names, mut headers) = (preview.header(), 0);
        table.each_row(&mut |row| {
            headers += u32::from(*row == names);
            Ok(())
        })?;
        preview.repeats_header = headers > 1 && !table.marks_results();
        Ok(preview)
    }

    fn add(&mut self, row: &Cells) {
        self.total_rows += 1;
        self.columns
            .iter_mut()
            .zip(row.iter())
            .for_each(|(column, cell)| column.count(cell::value(cell)));
        if self.rows.len() < PREVIEW_ROWS {
            let brief = |cell: &str| cell.chars().take(LONGEST_VALUE).collect();
            self.rows.push(row.iter().map(brief).collect());
        }
    }

    fn header(&self) -> Cells {
        self.columns.iter().map(|column| &column.name).collect()
    }

    /// The one of `mappings` that the table is read through.
    fn read_through<'m>(&self, mappings: &'m [Mapping]) -> Result<Option<&'m Mapping>, Problem> {
        let applying = mappings.iter().filter(|mapping| mapping.applies_to(&self.name));
        Header(&self.header()).choose(&Vec::from_iter(applying))
    }
}

impl ColumnPreview {
    fn count(&mut self, value: &str) {
        if let Some((_, rows)) = self.values.iter_mut().find(|(known, _)| known == value) {
            *rows += 1;
        } else if self.values.len() < DISTINCT_VALUES && value.len() <= LONGEST_VALUE {
            self.values.push((value.into(), 1));
        } else {
            self.more = true;
        }
    }
}

impl RowReader for &Preview {
    fn each_row(&mut self, visit: &mut Visit) -> Result<(), ImportError> {
        visit(&self.header())?;
        Ok(self.rows.iter().try_for_each(|row| visit(&Cells::from_iter(row)))?)
    }
}
