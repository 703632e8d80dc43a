use serde::{Deserialize, Serialize};

/// Lines of the input. Lines and columns count from 1; line 0 means "not from the input".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    /// Index into the report's `files`.
    pub file: u16,
    pub line: u32,
    pub column: u16,
    pub end_line: u32,
}

impl Place {
    pub(crate) fn new(file: u16, line: u32, column: usize) -> Self {
        Self { file, line, column: u16::try_from(column).unwrap_or(u16::MAX), end_line: line }
    }

    pub(crate) fn is_known(self) -> bool {
        self.line > 0
    }

    pub(crate) fn through(self, end: Place) -> Self {
        Self { end_line: self.end_line.max(end.end_line), ..self }
    }

    pub(crate) fn first_line(self) -> Self {
        Self { end_line: self.line, ..self }
    }
}
