//! Writes a dataset's data files.

use std::collections::HashMap;

use cohort::{GAP, Piece};
use experiment::json::decimal;
use experiment::trial_file::{COLUMNS, PLAIN_COLUMNS, Sharing};
use experiment::{Cell, TableWriter};
use fit::FORMAT_VERSION;
use import::{Batch, DATASET_COLUMNS, Key, Mark, Text, TrialFileRow, Values, cell};
use serde::{Deserialize, Serialize};

use crate::file::File;
use crate::tables::{EMPTY, flag, number};

/// How the rows of a table that is not our trial file start.
const PLAIN: [&str; 6] = ["format_version", "study", "participant", "condition", "part", "session"];
const OF_TRIALS: [&str; 4] = ["trial", "angle_deg", "response", "rt_ms"];
const OF_COUNTS: [&str; 3] = ["angle_deg", "convex", "trials"];
const SCENE: &str = "scene_light_deg";

/// The writing of the data files that come from one input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DataJob {
    pub(super) dataset: Mark,
    pub(super) files: Vec<DataFile>,
}

/// The rows of one batch that are in the analysis, and what may be said of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DataFile {
    pub path: String,
    /// The name of the table that they lie in.
    pub table: String,
    /// Whose they are, in shared names.
    pub key: Key,
    pub gap_h: Option<f64>,
    /// The name and the title of each further column.
    pub columns: Vec<(Text, String)>,
    pub shares: Vec<Share>,
}

/// Those of the rows that are one observer's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Share {
    pub piece: Piece,
    pub id: String,
    pub exclusion: Option<String>,
    /// Their value of each further column, unless each row has its own.
    pub facts: Vec<Option<Text>>,
}

/// The columns of the trial file that a dataset copies. The person's and the run's are renamed.
fn copied(has_scene: bool) -> impl Iterator<Item = &'static str> + Clone {
    let all = if has_scene { COLUMNS } else { PLAIN_COLUMNS };
    let kept = all
        .iter()
        .filter(|own| own.sharing == Sharing::Shared || ["participant", "run"].contains(&own.name));
    kept.map(|column| column.name)
}

/// Whether the copy of a trial file holds a column already, or another that it follows from.
pub fn is_in_trial_file(column: &cohort::Column) -> bool {
    column.declared().map_or(column.is_recorded, |ours| ours.sharing == Sharing::Shared)
}

impl DataJob {
    /// Whether it must read its input again.
    pub fn needs_input(&self) -> bool {
        self.files.iter().any(DataFile::is_of_trial_file)
    }

    /// Gives `emit` each data file. If the input has changed, some are missing.
    pub fn run(&self, name: &str, bytes: &[u8], emit: &mut dyn FnMut(File)) {
        let (copied, plain): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|file| file.is_of_trial_file());
        plain.into_iter().for_each(|file| emit(Writer::new(file, self.dataset).plain()));
        if copied.is_empty() {
            return;
        }
        let mut writers = HashMap::<_, Vec<Writer>>::new();
        for file in copied {
            writers
                .entry(&*file.batch().key.run)
                .or_default()
                .push(Writer::new(file, self.dataset));
        }
        let mut places = Places::default();
        import::each_trial_file_row(name, bytes, &mut |row| {
            let Some(own) = writers.get_mut(row.key.run) else { return };
            let Some(at) = own.iter().position(|writer| writer.file.holds(&row)) else { return };
            own[at].copy(&row, places.of(&row));
            if own[at].remaining == 0 {
                emit(own.swap_remove(at).finish());
            }
        });
    }
}

impl DataFile {
    fn batch(&self) -> &Batch {
        &self.shares[0].piece.batch
    }

    fn is_of_trial_file(&self) -> bool {
        !self.key.run.is_empty()
    }

    fn holds(&self, row: &TrialFileRow) -> bool {
        let Key { participant, study, condition, part, session, .. } = &self.batch().key;
        let theirs =
            [row.key.participant, row.key.study, row.key.condition, row.key.part, row.key.session];
        self.table == row.table
            && [participant, study, condition, part, session].map(Text::as_str) == theirs
    }

    fn has_scene(&self) -> bool {
        let Batch { trials, counts, .. } = self.batch();
        trials.iter().any(|trial| trial.scene().is_some())
            || counts.iter().any(|row| row.scene.is_some())
    }

    /// What tells its rows, and who among them is excluded, from any others.
    pub fn mark(&self) -> Mark {
        let own = |share: &Share| {
            let fate = format!("{} {} {:?}", share.id, share.piece.count(), share.exclusion);
            share.piece.origin.sitting.then(Mark::of_content(fate.as_bytes()))
        };
        self.shares.iter().map(own).sum()
    }

    pub fn header(&self) -> Vec<&str> {
        let mut header = match (self.is_of_trial_file(), self.batch().counts.is_empty()) {
            (true, _) => copied(self.has_scene()).collect(),
            (false, true) => [&PLAIN[..], &OF_TRIALS].concat(),
            (false, false) => [&PLAIN[..], &OF_COUNTS].concat(),
        };
        header.extend((!self.is_of_trial_file() && self.has_scene()).then_some(SCENE));
        header.extend(self.gap_h.map(|_| GAP));
        header.extend(self.columns.iter().map(|(_, title)| title.as_str()).chain(DATASET_COLUMNS));
        header
    }
}

/// A data file that is being filled.
struct Writer<'a> {
    file: &'a DataFile,
    /// It is begun with the first row, since one input may hold thousands of files.
    table: Option<TableWriter>,
    /// The share that each row of the batch is in, until it has been written.
    owners: Vec<Option<&'a Share>>,
    remaining: usize,
    /// How many of a trial file's columns it copies. Those of a scene come last.
    width: usize,
    /// Each further column as the batch has it.
    values: Vec<Option<&'a Values>>,
    /// The cells that name the dataset and the sitting.
    marks: [String; 2],
}

impl<'a> Writer<'a> {
    fn new(file: &'a DataFile, dataset: Mark) -> Self {
        let mut owners = vec![None; file.batch().rows()];
        for share in &file.shares {
            share.piece.rows().for_each(|row| owners[row] = Some(share));
        }
        Self {
            file,
            table: None,
            remaining: owners.iter().flatten().count(),
            width: copied(file.has_scene()).count(),
            owners,
            values: file.columns.iter().map(|(name, _)| file.batch().column(name)).collect(),
            marks: [dataset.in_cell(), file.shares[0].piece.origin.to_string()],
        }
    }

    /// Writes a row of the batch, which starts with `cells`, unless it is in no share.
    #[expect(clippy::map_identity, reason = "it shortens the cells' lifetime")]
    fn write<'c>(&mut self, row: usize, cells: impl Iterator<Item = Cell<'c>>)
    where
        'a: 'c,
    {
        let Some(share) = self.owners[row].take() else { return };
        let further =
            share.facts.iter().zip(&self.values).map(|(fact, values)| match (fact, values) {
                (Some(fact), _) => Cell::typed(fact),
                (None, Some(Values::Many)) => Cell::Text(cohort::Fact::Varies.as_str()),
                (None, values) => {
                    values.and_then(|own| own.of_row(row)).map_or(EMPTY, |own| Cell::typed(own))
                }
            });
        let fate = [
            Cell::Text(&share.id),
            flag(share.exclusion.is_some()),
            Cell::Text(share.exclusion.as_deref().unwrap_or("")),
        ];
        let rest = self.file.gap_h.map(number).into_iter().chain(further).chain(fate);
        let table = self.table.get_or_insert_with(|| TableWriter::new(self.file.header()));
        table.row(
            cells
                .map(|cell| -> Cell { cell })
                .chain(rest)
                .chain(self.marks.iter().map(|mark| Cell::Text(mark))),
        );
        self.remaining -= 1;
    }

    /// The data file of a minimal or mapped table, all of which is in memory.
    fn plain(mut self) -> File {
        let Key { study, participant, condition, part, session, .. } = &self.file.key;
        let start = || {
            [number(FORMAT_VERSION.into())]
                .into_iter()
                .chain([study, participant, condition, part, session].map(|text| Cell::Text(text)))
        };
        let exact =
            |value: Option<f64>| value.map_or(EMPTY, |value| Cell::Plain(value.to_string()));
        let has_scene = self.file.has_scene();
        let scene = |light: Option<experiment::Angle>| {
            has_scene.then(|| exact(light.map(|own| own.degrees())))
        };
        let batch = self.file.batch();
        for (row, trial) in batch.trials.iter().enumerate() {
            let place = number(row as f64 + 1.0);
            let own = [
                place,
                exact(Some(trial.angle().degrees())),
                Cell::Text(trial.response().name()),
                exact(trial.rt_ms()),
            ];
            self.write(row, start().chain(own).chain(scene(trial.scene())));
        }
        for (row, counted) in batch.counts.iter().enumerate() {
            let own =
                [counted.angle.degrees(), counted.count.convex.into(), counted.count.trials.into()];
            self.write(row, start().chain(own.map(Some).map(exact)).chain(scene(counted.scene)));
        }
        self.finish()
    }

    /// Writes a row of a trial file, if it is the very trial that was analysed.
    fn copy(&mut self, row: &TrialFileRow, places: &[Place]) {
        let (trials, key) = (&self.file.batch().trials, &self.file.key);
        let Some(at) =
            trials.place_of(row.trial.number()).filter(|&at| trials.get(at) == Some(row.trial))
        else {
            return;
        };
        let cells = places[..self.width].iter().map(|place| match *place {
            Place::Key(read) => Cell::Text(read(key)),
            Place::Absent => EMPTY,
            Place::At(at) => respelled(row.text(at)),
        });
        self.write(at, cells);
    }

    /// The Psych-DS validator would take a byte-order mark for part of the first column's name.
    fn finish(self) -> File {
        let text = self.table.map(TableWriter::finish).unwrap_or_default();
        File::new(&self.file.path, text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text))
    }
}

/// A cell in which a spreadsheet may have written a decimal comma.
fn respelled(text: &str) -> Cell<'_> {
    let may_differ = text.bytes().any(|byte| matches!(byte, b',' | b'-'));
    may_differ
        .then(|| cell::number(text))
        .flatten()
        .map_or(Cell::Text(text), |value| Cell::Plain(decimal(value)))
}

/// Where a copied cell comes from.
#[derive(Clone, Copy)]
enum Place {
    Key(fn(&Key) -> &Text),
    Absent,
    At(usize),
}

/// Where the trial file's columns lie in a table whose user may have moved or removed some.
#[derive(Default)]
struct Places {
    table: String,
    header: u32,
    places: Vec<Place>,
}

impl Places {
    fn of(&mut self, row: &TrialFileRow) -> &[Place] {
        if self.header != row.header_number() || self.table != row.table {
            let place = |name| match name {
                "study" => Place::Key(|key| &key.study),
                "participant" => Place::Key(|key| &key.participant),
                "run" => Place::Key(|key| &key.run),
                "session" => Place::Key(|key| &key.session),
                "condition" => Place::Key(|key| &key.condition),
                "part" => Place::Key(|key| &key.part),
                _ => row.place_of(name).map_or(Place::Absent, Place::At),
            };
            *self = Self {
                table: row.table.into(),
                header: row.header_number(),
                places: copied(true).map(place).collect(),
            };
        }
        &self.places
    }
}
