//! Small steps in making a sentence.

/// The first of `names` and how many more there are, unless there are none.
pub fn first_and_more<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let mut names = names.into_iter();
    let first = names.next()?;
    Some(match names.count() {
        0 => first.into(),
        more => format!("{first} and {more} more"),
    })
}

/// "a, b and c", with another `word` in place of "and" if need be.
pub fn series(items: impl IntoIterator<Item = impl Into<String>>, word: &str) -> Option<String> {
    let mut items = Vec::from_iter(items.into_iter().map(Into::into));
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} {word} {last}", items.join(", ")) })
}
