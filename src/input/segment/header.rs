//! The line of column titles above a table.

use super::command::Command;

const TWO_WORD_HEADERS: [&str; 6] =
    ["NOMINATED NODE", "READINESS GATES", "ACCESS MODES", "RECLAIM POLICY", "LAST SEEN", "NODE SELECTOR"];

/// Column titles with their offsets.
#[derive(Default)]
pub struct Header(pub Vec<(String, usize)>);

impl Header {
    pub fn parse(line: &str, command: &Command) -> Option<Self> {
        let joined =
            TWO_WORD_HEADERS.iter().fold(line.to_owned(), |line, title| line.replace(title, &title.replace(' ', "_")));
        let columns: Vec<_> = words(&joined).map(|(offset, word)| (word.to_owned(), offset)).collect();
        let is_title = |(title, _): &(String, usize)| {
            let custom = command.custom_columns.iter().any(|column| column.0 == *title);
            custom
                || title.starts_with(|c: char| c.is_ascii_uppercase())
                    && !title.split('(').next().unwrap_or_default().contains(char::is_lowercase)
        };
        let named = !command.custom_columns.is_empty()
            || columns.iter().any(|(title, _)| ["NAME", "NODE", "POD"].contains(&title.as_str()));
        (columns.len() >= 2 && named && columns.iter().all(is_title)).then_some(Self(columns))
    }

    pub fn has(&self, title: &str) -> bool {
        self.0.iter().any(|column| column.0 == title)
    }

    /// The row's cells by title: cut at the header's offsets if it lines up, else word by word.
    pub fn cells<'a>(&'a self, row: &'a str) -> Vec<(&'a str, &'a str)> {
        let boundary = |offset: usize| {
            offset == 0 || offset >= row.len() || row.as_bytes()[offset - 1] == b' ' && row.is_char_boundary(offset)
        };
        let is_padded = self.0.windows(2).all(|pair| pair[1].1 > pair[0].1 + pair[0].0.len() + 1);
        let titles = self.0.iter().map(|column| column.0.as_str());
        if is_padded && self.0.iter().all(|column| boundary(column.1)) {
            let ends = self.0.iter().skip(1).map(|column| column.1).chain([usize::MAX]);
            let cut =
                |(column, end): (&(String, usize), usize)| row[column.1.min(row.len())..end.min(row.len())].trim();
            return titles.zip(self.0.iter().zip(ends).map(cut)).collect();
        }
        let mut starts: Vec<_> = words(row).map(|(offset, _)| offset).take(self.0.len()).collect();
        starts.push(row.len());
        titles.zip(starts.windows(2).map(|pair| row[pair[0]..pair[1]].trim())).collect()
    }
}

fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_whitespace().map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
