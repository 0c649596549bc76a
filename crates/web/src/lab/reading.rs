//! Reading each file once, and fitting it in the worker that has just read it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use cohort::{Choices, Depth, Fits, Fitted, Job, resolve};
use import::{Mapping, Mark, Source};
use serde::{Deserialize, Serialize};

use super::input::InputFile;
use crate::pool::Task;
use crate::worker::{Request, WorkerError};

/// One of the user's files, and what was last read from it.
pub struct Input {
    /// The file.
    pub file: InputFile,
    /// Whether the settings that it may hold are still to be taken in.
    pub(super) is_new: Cell<bool>,
    read: RefCell<Option<Read>>,
}

struct Read {
    source: Rc<Source>,
    /// Its bytes then, if it could be opened.
    mark: Option<Mark>,
    mappings: Rc<[Mapping]>,
}

impl Input {
    pub(super) fn new(file: InputFile) -> Rc<Self> {
        Rc::new(Self { file, is_new: Cell::new(true), read: RefCell::default() })
    }

    /// What it holds, which is nothing until it has been read.
    pub(super) fn source(&self) -> Rc<Source> {
        self.read.borrow().as_ref().map(|read| Rc::clone(&read.source)).unwrap_or_default()
    }

    /// What tells whether it has changed since it was read.
    pub(super) fn mark(&self) -> Option<Mark> {
        self.read.borrow().as_ref()?.mark
    }

    fn is_read_through(&self, mappings: &[Mapping]) -> bool {
        let read = self.read.borrow();
        read.as_ref().is_some_and(|read| *read.mappings == *mappings || !read.source.is_mappable())
    }
}

/// Reads those of `inputs` that have not been read as `choices` ask, and hands `keep` the fits that
/// were made on the way.
pub async fn read(
    task: Task,
    inputs: &[Rc<Input>],
    choices: &Choices,
    keep: impl Fn(Vec<(Mark, Fitted)>),
) -> Result<(), WorkerError> {
    let mappings = Rc::<[Mapping]>::from(&choices.mappings[..]);
    let unread = Vec::from_iter(inputs.iter().filter(|input| !input.is_read_through(&mappings)));
    let earlier = by_name(inputs.iter().filter(|input| !input.is_new.get()));
    let Choices { settings, within, models, .. } = choices.clone();
    let mut how = Choices { settings, within, models, ..Choices::default() };
    how.mappings = mappings.to_vec();
    // A file that comes again has most likely been fitted already.
    let request = |input: &&Rc<Input>| ReadFile {
        input: input.file.clone(),
        choices: how.clone(),
        may_fit: !earlier.contains_key(&*input.file.name),
    };
    let take = |input: &&Rc<Input>, Contents { source, mark, fits }| {
        input.read.replace(Some(Read { source: source.into(), mark, mappings: mappings.clone() }));
        keep(fits);
    };
    task.begin("Reading", unread.len());
    task.for_each(&unread, request, take).await
}

/// The earlier files that new ones of the same name stand in for.
///
/// A name alone proves nothing, since each participant's file may be called `data.csv`. So an
/// earlier file goes only if it holds the same, or is no longer on the disk as it was read.
pub async fn superseded(task: Task, inputs: &[Rc<Input>]) -> Result<Vec<Rc<Input>>, WorkerError> {
    let (new, earlier): (Vec<_>, Vec<_>) = inputs.iter().partition(|input| input.is_new.get());
    let new = by_name(new.into_iter());
    let namesakes = earlier.into_iter().filter(|input| new.contains_key(&*input.file.name));
    let is_repeated = |old: &Rc<Input>| new[&*old.file.name].iter().any(|n| n.mark() == old.mark());
    let (mut gone, doubtful): (Vec<_>, Vec<_>) = namesakes.cloned().partition(is_repeated);
    let request = |input: &Rc<Input>| HasChanged(input.file.clone(), input.mark());
    let changed = task.map("Reading", &doubtful, request).await?;
    gone.extend(doubtful.into_iter().zip(changed).filter_map(|(input, has)| has.then_some(input)));
    Ok(gone)
}

fn by_name<'a>(inputs: impl Iterator<Item = &'a Rc<Input>>) -> HashMap<&'a str, Vec<&'a Input>> {
    let mut named = HashMap::<_, Vec<&Input>>::new();
    inputs.for_each(|input| named.entry(&*input.file.name).or_default().push(input));
    named
}

/// Reads a file.
#[derive(Serialize, Deserialize)]
pub struct ReadFile {
    input: InputFile,
    /// Those that bear on how it is read and fitted.
    choices: Choices,
    may_fit: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Contents {
    source: Source,
    mark: Option<Mark>,
    fits: Vec<(Mark, Fitted)>,
}

impl Request for ReadFile {
    const NAME: &'static str = "read";
    type Reply = Contents;

    fn answer(self) -> Result<Contents, String> {
        let bytes = self.input.bytes();
        let bytes = bytes.as_deref().map_err(Clone::clone);
        let mark = bytes.as_ref().ok().map(|bytes| Mark::of_content(bytes));
        let source = Source::read(&self.input.name, bytes, &self.choices.mappings);
        let fits = if self.may_fit { own_fits(&source, &self.choices) } else { Vec::new() };
        Ok(Contents { source, mark, fits })
    }
}

/// The fits of a file that is one participant's whole run. Less than that would be fitted again
/// with the rest, and many people are better shared among the workers.
fn own_fits(source: &Source, choices: &Choices) -> Vec<(Mark, Fitted)> {
    let mut batches = source.tables.iter().flat_map(|table| &table.batches).map(|own| &own.key);
    let Some(first) = batches.next() else { return Vec::new() };
    if batches.any(|other| other.participant != first.participant) {
        return Vec::new();
    }
    let plan = resolve(&[source], choices);
    if plan.participants.len() > 1 || !plan.is_whole() {
        return Vec::new();
    }
    let needs = plan.needs(Depth::default(), &Fits::new());
    needs.into_iter().map(|need| (need.key, need.job().run())).collect()
}

/// Says whether a file no longer has the bytes that had this mark.
#[derive(Serialize, Deserialize)]
pub struct HasChanged(InputFile, Option<Mark>);

impl Request for HasChanged {
    const NAME: &'static str = "has_changed";
    type Reply = bool;

    fn answer(self) -> Result<bool, String> {
        Ok(!self.0.bytes().is_ok_and(|bytes| Some(Mark::of_content(&bytes)) == self.1))
    }
}

impl Request for Job {
    const NAME: &'static str = "job";
    type Reply = Fitted;

    fn answer(self) -> Result<Fitted, String> {
        Ok(self.run())
    }
}
