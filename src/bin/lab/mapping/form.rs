//! The mapping's controls.

use import::{
    Choice, Counterbalance, Filter, MappingDraft, OPPOSITE_ANSWERS, PersonIs, Preview, TimeUnit,
    Turn, UnitKind, Zero,
};
use leptos::prelude::*;
use web::widgets::{Binding, button, checkbox, choose, include, note, select, text_field};

use super::values::Sorter;

const BRIGHT_SIDE: &str = "The marked disc is bright on the side towards the light if it is \
    convex, and on the far side if it is concave. In another task, “the bright side” is the \
    direction that the first answer implies.";
const FILTERS: &str = "Rows with any other answer are left out and counted. Add a filter to leave \
    out practice or catch trials too.";

/// A draft, and the table whose columns and values it is made from.
#[derive(Clone, Copy)]
pub struct Form {
    pub draft: RwSignal<MappingDraft>,
    pub table: StoredValue<Preview>,
}

impl Form {
    pub fn view(self) -> AnyView {
        // A minimal table's other columns are read as they always were.
        let sections = match self.draft.read_untracked().response {
            None => vec![("The angle", self.angle()), ("Tables to read", self.scope())],
            Some(_) => vec![
                ("The answer", self.answer()),
                ("The angle", self.angle()),
                ("Who and when", self.people()),
                ("Rows to keep", self.filters()),
                ("Tables to read", self.scope()),
            ],
        };
        let section =
            |(title, fields)| view! { <fieldset><legend>{title}</legend>{fields}</fieldset> };
        sections.into_iter().map(section).collect_view().into_any()
    }

    /// Whether the header comes again, and no column says whose the rows under it are.
    pub fn must_say_who(self) -> bool {
        let draft = self.draft.read();
        self.table.read_value().repeats_header
            && draft.response.is_some()
            && draft.participant.is_empty()
    }

    /// A signal for a control, which keeps one field of the draft up to date.
    fn field<T: Clone + Send + Sync + 'static>(
        self,
        of: fn(&mut MappingDraft) -> &mut T,
    ) -> RwSignal<T> {
        let field = RwSignal::new(of(&mut self.draft.get_untracked()).clone());
        Effect::new(move || *of(&mut self.draft.write()) = field.get());
        field
    }

    fn answer(self) -> AnyView {
        let first = self.field(|draft| &mut draft.labels[0]);
        let second = self.field(|draft| &mut draft.labels[1]);
        view! {
            {self.choice("response", "Answer column", self.field(|draft| draft.response.get_or_insert_default()))}
            {self.counterbalance()}
            <details>
                <summary>"My task is not about convex and concave"</summary>
                {note(OPPOSITE_ANSWERS)}
                <div class="controls">
                    {text_field("first-label", "First answer (for convex)", first)}
                    {text_field("second-label", "Second answer (for concave)", second)}
                </div>
            </details>
        }
        .into_any()
    }

    fn counterbalance(self) -> AnyView {
        let keys = self.field(|draft| &mut draft.counterbalance);
        let column = Memo::new(move |_| keys.read().column.clone());
        let set = move |column, [as_listed, swapped]: [_; 2]| {
            keys.set(Counterbalance { column, as_listed, swapped });
        };
        let sorter = Sorter {
            name: "counterbalance",
            labels: ["As above", "Swapped", "—"],
            lists: Signal::derive(move || [keys.get().as_listed, keys.get().swapped]),
            on_change: UnsyncCallback::new(move |lists| set(column.get_untracked(), lists)),
        };
        view! {
            <details open=!column.get_untracked().is_empty()>
                <summary>"The keys were counterbalanced"</summary>
                {self.sorted("Column that says who had which keys", column, sorter, set)}
            </details>
        }
        .into_any()
    }

    /// Every table with these columns, a folder that holds this one, or this one alone.
    fn scope(self) -> AnyView {
        let (files, name) =
            (self.field(|draft| &mut draft.files), self.table.read_value().name.clone());
        let folders = name.match_indices('/').map(|(end, _)| name[..end].to_owned());
        let mut paths: Vec<String> = folders.chain([name.clone()]).collect();
        let chosen = Binding::new(
            move || files.read().join("\n"),
            move |paths: String| files.set(paths.lines().map(String::from).collect()),
        );
        include(&mut paths, &chosen.get.get_untracked(), true);
        let only = paths.iter().filter(|path| !path.is_empty());
        let only = only.map(|path| (path.clone(), format!("Only {}", path.replace('\n', ", "))));
        let every = (String::new(), "Every table with these columns".into());
        select("scope", "Use this mapping for", [every].into_iter().chain(only).collect(), chosen)
    }

    fn angle(self) -> AnyView {
        let column = self.field(|draft| &mut draft.angle);
        let scene = self.field(|draft| &mut draft.scene_light);
        let is_mapped = self.draft.read_untracked().response.is_some();
        let unit = self.field(|draft| &mut draft.unit);
        let step = self.field(|draft| &mut draft.step);
        let of_light = self.field(|draft| &mut draft.of_light);
        let shape = self.field(|draft| &mut draft.shape);
        let zeros =
            [(Zero::Up, "Up"), (Zero::Right, "Right"), (Zero::Down, "Down"), (Zero::Left, "Left")];
        let turns = [(Turn::Anticlockwise, "Anticlockwise"), (Turn::Clockwise, "Clockwise")];
        let units = [
            (UnitKind::Degrees, "Degrees"),
            (UnitKind::Radians, "Radians"),
            (UnitKind::Steps, "Numbered steps"),
        ];
        let pointers = [(false, "The bright side"), (true, "The light")];
        let step = move || {
            (unit.get() == Some(UnitKind::Steps))
                .then(|| text_field("step", "Degrees in a step", step))
        };
        let shape = move || {
            (of_light.get() == Some(true))
                .then(|| self.choice("shape", "Column with the marked disc’s shape", shape))
        };
        view! {
            <div class="controls">
                {is_mapped.then(|| self.column("angle", "Angle column", "Choose…", column.into()))}
                {choose("zero", "0 points", &zeros, self.field(|draft| &mut draft.zero))}
                {choose("direction", "It grows", &turns, self.field(|draft| &mut draft.direction))}
                {choose("unit", "Unit", &units, unit)}
                {step}
                {choose("of", "It is the direction of", &pointers, of_light)}
            </div>
            {note(BRIGHT_SIDE)}
            {shape}
            <details open=!scene.get_untracked().is_empty() hidden=!is_mapped>
                <summary>"A lit scene surrounded the figure"</summary>
                {self.column("scene-light", "Its light’s direction, measured as the angle is", "None", scene.into())}
            </details>
        }
        .into_any()
    }

    fn people(self) -> AnyView {
        let participant = self.field(|draft| &mut draft.participant);
        let person = self.field(|draft| &mut draft.person);
        let people = [
            (PersonIs::File, "The file is one participant"),
            (PersonIs::Result, "Each header starts another"),
        ];
        let session = self.field(|draft| &mut draft.session);
        let condition = self.field(|draft| &mut draft.condition);
        let facts = self.field(|draft| &mut draft.facts);
        let rt = self.field(|draft| &mut draft.rt);
        let rt_unit = self.field(|draft| &mut draft.rt_unit);
        let units = [(TimeUnit::Ms, "Milliseconds"), (TimeUnit::S, "Seconds")];
        let timed = Memo::new(move |_| !rt.read().is_empty());
        let unit = move || timed.get().then(|| choose("rt-unit", "Its unit", &units, rt_unit));
        let fact = move |name: String| {
            let (asked, changed) = (name.clone(), name.clone());
            let set = move |on| facts.update(|facts| include(facts, &changed, on));
            checkbox("fact", name, Binding::new(move || facts.read().contains(&asked), set))
        };
        view! {
            <div class="controls">
                {self.column("participant", "Participant", "The file’s name", participant.into())}
                <div hidden=move || !self.must_say_who()>{choose("person", "The header comes again", &people, person)}</div>
                {self.column("session", "Session", "None", session.into())}
                {self.column("condition", "Condition", "None", condition.into())}
                {self.column("rt", "Response time", "None", rt.into())}
                {unit}
            </div>
            <details>
                <summary>"Further columns to keep, such as age or phase"</summary>
                <div class="ticks">{self.column_names().into_iter().map(fact).collect_view()}</div>
            </details>
        }
        .into_any()
    }

    fn filters(self) -> AnyView {
        let filters = self.field(|draft| &mut draft.filters);
        let count = Memo::new(move |_| filters.read().len());
        view! {
            {note(FILTERS)}
            {move || (0..count.get()).map(|index| self.filter(filters, index)).collect_view()}
            {button("add-filter", "Add a filter", move || filters.write().push(Filter::default()))}
        }
        .into_any()
    }

    fn filter(self, filters: RwSignal<Vec<Filter>>, index: usize) -> AnyView {
        let filter = Memo::new(move |_| filters.read().get(index).cloned().unwrap_or_default());
        let column = Memo::new(move |_| filter.read().column.clone());
        let set = move |column, [is, is_not]: [_; 2]| {
            filters.write()[index] = Filter { column, is, is_not };
        };
        let sorter = Sorter {
            name: "filter",
            labels: ["Keep only", "Leave out", "—"],
            lists: Signal::derive(move || [filter.get().is, filter.get().is_not]),
            on_change: UnsyncCallback::new(move |lists| set(column.get_untracked(), lists)),
        };
        let fields = self.sorted("Filter column", column, sorter, set);
        let remove = button("remove-filter", "Remove", move || drop(filters.write().remove(index)));
        view! { <div class="panel">{fields}{remove}</div> }.into_any()
    }

    /// A column, and which of its values stand for each shape.
    fn choice(self, name: &'static str, label: &'static str, choice: RwSignal<Choice>) -> AnyView {
        let column = Memo::new(move |_| choice.read().column.clone());
        let set = move |column, [convex, concave]: [_; 2]| {
            choice.set(Choice { column, convex, concave });
        };
        let sorter = Sorter {
            name,
            labels: ["Convex", "Concave", "Neither"],
            lists: Signal::derive(move || [choice.get().convex, choice.get().concave]),
            on_change: UnsyncCallback::new(move |lists| set(column.get_untracked(), lists)),
        };
        self.sorted(label, column, sorter, set)
    }

    /// A choice of column, followed by its values. Another column starts with empty lists.
    fn sorted(
        self,
        label: &'static str,
        column: Memo<String>,
        sorter: Sorter,
        set: impl Fn(String, [Vec<String>; 2]) + 'static,
    ) -> AnyView {
        let chosen = Binding::new(move || column.get(), move |new| set(new, Default::default()));
        let values = move || {
            let (table, name) = (self.table.read_value(), column.get());
            let found = table.columns.iter().find(|c| !name.is_empty() && c.name == name)?;
            Some(sorter.view(found.clone()))
        };
        (self.column(sorter.name, label, "Choose…", chosen), values).into_any()
    }

    fn column(
        self,
        name: &'static str,
        label: &'static str,
        none: &str,
        value: Binding<String>,
    ) -> AnyView {
        let columns = self.column_names().into_iter().map(|column| (column.clone(), column));
        select(
            name,
            label,
            [(String::new(), none.into())].into_iter().chain(columns).collect(),
            value,
        )
    }

    fn column_names(self) -> Vec<String> {
        let table = self.table.read_value();
        table.columns.iter().map(|column| column.name.clone()).filter(|n| !n.is_empty()).collect()
    }
}
