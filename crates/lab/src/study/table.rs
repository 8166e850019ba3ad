//! Trials as a table for a spreadsheet or a document. A name in it stays text.

use std::path::Path;

use super::Trial;
use crate::units::BYTES_IN_MIB;
use crate::{Cause, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    Csv,
    Markdown,
}

type Figure = fn(&Trial) -> Option<f64>;

/// Each with its heading and its decimals. One that no trial has is left out.
const FIGURES: [(&str, usize, Figure); 11] = [
    ("error %", 3, |trial| Some(trial.score.error)),
    ("plain error %", 3, |trial| Some(trial.score.plain?.error)),
    ("too dark %", 3, |trial| Some(trial.score.too_dark)),
    ("too light %", 3, |trial| Some(trial.score.too_light)),
    ("FLIP", 4, |trial| trial.flip),
    ("shimmer %", 3, |trial| trial.shimmer),
    ("flicker %", 3, |trial| trial.motion.as_ref()?.flicker),
    ("pop %", 3, |trial| trial.motion.as_ref()?.pop),
    ("ms", 3, |trial| Some(trial.time.ms)),
    ("spread ms", 3, |trial| Some(trial.time.spread).filter(|spread| *spread > 0.0)),
    ("MiB", 1, |trial| Some(trial.memory_bytes as f64 / BYTES_IN_MIB)),
];

/// A spreadsheet runs a cell that starts as a formula does, even if it is quoted.
fn not_a_formula(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{text}")
}

fn not_markup(text: &str) -> String {
    let escaped = |letter: char| match letter {
        _ if letter.is_control() => " ".into(),
        _ if r"\`*_[]<>|&~$:@".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

impl TableFormat {
    pub fn of(path: &Path) -> Result<Self> {
        let is_named =
            |format: &Self| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(format.extension()));
        let unknown = || Error::Request(format!("{}: the name should end in .csv or .md", path.display()));
        [Self::Csv, Self::Markdown].into_iter().find(is_named).ok_or_else(unknown)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Markdown => "md",
        }
    }

    pub fn written(self, trials: &[Trial]) -> String {
        let columns: Vec<_> =
            FIGURES.iter().filter(|(.., of)| trials.iter().any(|trial| of(trial).is_some())).collect();
        let headings = ["preset"].into_iter().chain(columns.iter().map(|(heading, ..)| *heading)).chain(["main cause"]);
        let row = |trial: &Trial| {
            let name = if self == Self::Csv { not_a_formula(&trial.label) } else { not_markup(&trial.label) };
            let figures = columns
                .iter()
                .map(|(_, decimals, of)| of(trial).map_or(String::new(), |figure| format!("{figure:.decimals$}")));
            [name]
                .into_iter()
                .chain(figures)
                .chain([trial.score.main_cause().map_or("", Cause::label).into()])
                .collect()
        };
        let mut rows: Vec<Vec<String>> =
            [headings.map(String::from).collect()].into_iter().chain(trials.iter().map(row)).collect();
        match self {
            Self::Csv => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                // Rows of one length, into memory, cannot fail.
                rows.iter().for_each(|row| _ = writer.write_record(row));
                String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
            }
            Self::Markdown => {
                rows.insert(1, [vec!["---".into()], vec!["---:".into(); columns.len()], vec!["---".into()]].concat());
                rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Score;
    use crate::study::InView;

    #[test]
    fn a_name_stays_text_and_a_figure_that_was_not_measured_has_no_column() {
        let score = Score { error: 1.25, scored_pixels: 1, ..Score::default() };
        let view = InView { score, time: Default::default(), memory_bytes: 3 << 20, flip: None, shimmer: None };
        let trials = [Trial::new("=1+1,\"<b>|\n[a]".into(), Default::default(), Vec::new(), vec![view])];
        assert_eq!(
            TableFormat::Csv.written(&trials),
            "preset,error %,too dark %,too light %,ms,MiB,main cause\n\"'=1+1,\"\"<b>|\n[a]\",1.250,0.000,0.000,0.000,3.0,\n"
        );
        let markdown = TableFormat::Markdown.written(&trials);
        assert_eq!(
            markdown.lines().nth(2),
            Some(r#"| =1+1,"\<b\>\| \[a\] | 1.250 | 0.000 | 0.000 | 0.000 | 3.0 |  |"#)
        );
    }
}
