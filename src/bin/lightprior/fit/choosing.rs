//! What the flags change in the choices.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use cohort::models::{Reading, Ticks, Variable};
use cohort::{Choices, Cohort, Edit, Formula, PeopleTable, Plan};
use fit::FitSettings;
use fit::model::Outcome;
use import::{Text, TextTable};

use super::args::{Args, Export, Fitting, Models, People, Who};
use super::inputs::open;

impl Args {
    /// Changes `choices` as the flags ask, but for what names people or needs the columns.
    pub fn amend(&self, choices: &mut Choices) -> anyhow::Result<()> {
        if self.earlier_export.is_some() {
            choices.earlier_exports.clear();
        }
        self.fitting.amend(choices)?;
        self.people.amend(choices)?;
        self.models.amend(choices);
        self.export.amend(choices);
        Ok(())
    }

    /// Whether the flags give this reply to a question.
    pub fn replies_with(&self, edit: &Edit) -> bool {
        match edit {
            Edit::Export(_, fate) => self.earlier_export == Some(*fate),
            Edit::Newcomer { name, .. } => self.who.new_participant.contains(name),
            _ => false,
        }
    }
}

impl Fitting {
    fn amend(&self, choices: &mut Choices) -> anyhow::Result<()> {
        let before = choices.settings.with_method(self.method.unwrap_or(choices.settings.method()));
        choices.settings = FitSettings::new(
            before.method(),
            self.sigma.unwrap_or(before.sigma().0),
            self.lambda.or(before.lambda()),
            self.bootstrap.unwrap_or(before.bootstrap()),
        )?;
        if self.checks || self.no_checks {
            choices.checks = Some(self.checks);
        }
        Ok(())
    }
}

impl Who {
    /// The choices of `plan`, with the people whom the flags name excluded or erased.
    pub fn decide(&self, plan: &Plan) -> anyhow::Result<Choices> {
        let mut choices = plan.choices().clone();
        if self.include_all {
            choices.include_everybody(plan);
        }
        choices.exclude_flagged.extend(&self.exclude_flagged);
        for request in &self.exclude {
            choices.exclude_named(plan, request).context("cannot exclude")?;
        }
        for name in &self.erase {
            choices.erase_named(plan, name).context("cannot erase")?;
        }
        Ok(choices)
    }
}

impl Models {
    /// Whether the flags name any.
    pub fn are_given(&self) -> bool {
        !(self.model.is_empty() && self.compare.is_empty())
    }

    fn amend(&self, choices: &mut Choices) {
        for order in &self.levels {
            choices.order_levels(&order.factor, order.levels.clone());
        }
        for smallest in &self.smallest {
            choices.smallest.insert(smallest.outcome.name().into(), smallest.size);
        }
    }

    /// The models that they name. Until there is a `cohort`, `--compare` cannot tell whether a column
    /// of numbers holds levels.
    pub fn formulas(&self, cohort: Option<&Cohort>) -> anyhow::Result<Vec<Formula>> {
        let comparing = |factor: &String| {
            let formula = match cohort {
                Some(cohort) => cohort.comparing(factor).map_err(anyhow::Error::from),
                None => {
                    let factor = Variable { column: factor.clone(), reading: Reading::Unsaid };
                    Ticks::new(Outcome::Bias, [factor]).formula().map_err(anyhow::Error::from)
                }
            };
            formula.with_context(|| format!("cannot compare by {factor:?}"))
        };
        self.compare.iter().map(comparing).chain(self.model.iter().cloned().map(Ok)).collect()
    }

    /// Fails if the data do not allow what the flags ask.
    pub fn check(&self, cohort: &Cohort) -> anyhow::Result<()> {
        for order in &self.levels {
            cohort.check_order(&order.factor, &order.levels).context("cannot order the levels")?;
        }
        let asked = self.formulas(Some(cohort))?;
        for model in cohort.models().iter().filter(|model| asked.contains(&model.formula)) {
            if let Err(cause) = &model.result {
                bail!("cannot fit \"{}\": {cause}", model.formula);
            }
        }
        Ok(())
    }
}

impl People {
    /// Tables that are named now take the place of stored ones, which may be older copies of them.
    fn amend(&self, choices: &mut Choices) -> anyhow::Result<()> {
        choices.keep_returned |= self.keep_returned;
        if !self.tables.is_empty() {
            choices.unjoin(|_, _| true);
        }
        for path in &self.tables {
            read_people(path)?.into_iter().for_each(|table| choices.add_people(table.into()));
        }
        for wanted in self.id_columns.iter().rev() {
            self.name_people_by(wanted, &mut choices.people)?;
        }
        for table in choices.people.iter_mut().filter(|table| !table.rows.is_empty()) {
            table.study = self.study.as_deref().map(Text::from).or(table.study.take());
        }
        Ok(())
    }

    fn name_people_by(&self, wanted: &str, tables: &mut [PeopleTable]) -> anyhow::Result<()> {
        let mut is_found = false;
        for table in tables {
            if let Some(place) = table.place_of(wanted) {
                table.id_column = Some(table.columns[place].clone());
                is_found = true;
            }
        }
        ensure!(is_found, "no table of people has the column {wanted:?}");
        Ok(())
    }

    /// Fails if none of the named tables is about anybody in `plan`.
    pub fn check(&self, plan: &Plan) -> anyhow::Result<()> {
        let is_joined = plan.joined.iter().any(|table| table.column.is_some());
        ensure!(
            self.tables.is_empty() || is_joined,
            "cannot join the table of people: none of its columns holds these participants' identifiers"
        );
        Ok(())
    }
}

fn read_people(path: &Path) -> anyhow::Result<Vec<TextTable>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    open("people", path, |bytes| TextTable::read_all(&name, bytes))
}

impl Export {
    fn amend(&self, choices: &mut Choices) {
        choices.keep_identifiers |= self.keep_identifiers;
        if !self.share.is_empty() {
            choices.share.clone_from(&self.share);
        }
        let figures = &mut choices.figures;
        figures.left = self.left.unwrap_or(figures.left);
        figures.width_mm = self.figure_width.or(figures.width_mm);
        figures.of_participants |= self.participant_figures;
        for wording in &self.title {
            let titles = figures.titles.entry(wording.figure.clone()).or_default();
            *titles.wording_mut(wording.title) = Some(wording.text.clone());
        }
    }

    /// Fails if the flags name a column or a figure that `cohort` lacks.
    pub fn check(&self, cohort: &Cohort) -> anyhow::Result<()> {
        if let Some(name) = self.share.iter().find(|name| cohort.columns.get(name).is_none()) {
            bail!("cannot share {name:?}: there is no such column");
        }
        if self.title.is_empty() {
            return Ok(());
        }
        let sections = report::Account::of(cohort).sections;
        let figures = sections.iter().flat_map(|section| &section.figures);
        let names = Vec::from_iter(figures.map(|figure| figure.name(cohort)));
        match self.title.iter().find(|wording| !names.contains(&wording.figure)) {
            Some(odd) => bail!("there is no figure {:?}, only {}", odd.figure, names.join(", ")),
            None => Ok(()),
        }
    }
}
