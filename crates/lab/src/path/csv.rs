//! A path as a game logs it, or as a spreadsheet saves that.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};
use glam::DVec3;
use shadowlab_scene::Storage;

use super::key::{Field, LARGEST_NUMBER};
use super::{Key, Keys, MotionPath};
use crate::{Error, Result};

/// An hour at 240 rows a second, with every digit.
const MOST_BYTES: u64 = 256 << 20;
const COLUMNS: [&str; 10] =
    ["time", "eye_x", "eye_y", "eye_z", "target_x", "target_y", "target_z", "sun_x", "sun_y", "sun_z"];
const COLUMNS_WITHOUT_SUN: usize = 7;

struct Table<'a> {
    file: &'a Path,
    /// Where each of [`COLUMNS`] is in a row.
    places: Vec<usize>,
    /// That of the first number to have one.
    decimal_mark: Option<char>,
}

impl MotionPath {
    /// With a warning for each column that it has no use for.
    pub fn read_csv(storage: &dyn Storage, file: &Path) -> Result<(Self, Vec<String>)> {
        let bytes = storage.read_start(file, MOST_BYTES + 1).map_err(|cause| Error::file(file, cause))?;
        Self::from_csv(&bytes, file)
    }

    /// The same from a file's bytes. It takes the file's name.
    pub fn from_csv(bytes: &[u8], file: &Path) -> Result<(Self, Vec<String>)> {
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::file(file, format!("a path can be at most {} MiB", MOST_BYTES >> 20)));
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let mut rows = rows(&text).map(|row| row.map_err(|cause| Error::file(file, cause)));
        // A title, or notes on the recording, may stand above it.
        let header =
            rows.find(|row| row.as_ref().map_or(true, |(_, row)| row.iter().any(|cell| column_name(cell) == "eye_x")));
        let (line, header) = header
            .ok_or_else(|| Error::file(file, format!("it has no header, which is `{}`", COLUMNS.join(","))))??;
        let mut table = Table { file, places: Vec::new(), decimal_mark: None };
        let warnings = table.find_columns(line, &header)?;

        let mut keys: Vec<Key> = Vec::new();
        for row in rows {
            let (line, row) = row?;
            if let Some(extra) = (header.len()..row.len()).find(|&place| !row[place].is_empty()) {
                return Err(table.fault(line, extra, "this row has more values than the header has names".into()));
            }
            keys.push(table.key(line, &row, keys.last())?);
        }
        if keys.len() < 2 {
            return Err(Error::file(file, "a path needs at least two rows under its header"));
        }
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok((Self { name, animation_from: 0.0, keys: Keys::Held(keys).into() }, warnings))
    }
}

fn column_name(written: &str) -> String {
    written.to_lowercase().replace([' ', '-', '.'], "_")
}

/// Those that hold anything, each with its line. The header shows what parts the values.
fn rows(text: &str) -> impl Iterator<Item = csv::Result<(usize, StringRecord)>> {
    let header = text.lines().find(|line| column_name(line).contains("eye_x")).unwrap_or_default();
    let delimiter =
        [b',', b';', b'\t'].into_iter().max_by_key(|&mark| header.bytes().filter(|byte| *byte == mark).count());
    let mut reader = ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(Trim::All).delimiter(delimiter.unwrap_or(b','));
    let is_content = |row: &StringRecord| row.iter().any(|value| !value.is_empty());
    let (mut line, mut counted) = (1, 0);
    let mut numbered = move |row: StringRecord| {
        // The reader's own count is of where the row before ended.
        let end_of_last = row.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[end_of_last..].trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        (line, row)
    };
    let records = reader.from_reader(text.as_bytes()).into_records();
    records.filter(move |row| row.as_ref().map_or(true, is_content)).map(move |row| row.map(&mut numbered))
}

impl Table<'_> {
    fn fault(&self, line: usize, place: usize, cause: String) -> Error {
        Error::Preset { path: self.file.into(), line, column: place + 1, cause }
    }

    fn find_columns(&mut self, line: usize, header: &StringRecord) -> Result<Vec<String>> {
        let names: Vec<_> = header.iter().map(column_name).collect();
        let has_sun = COLUMNS[COLUMNS_WITHOUT_SUN..].iter().any(|column| names.iter().any(|name| name == column));
        for column in COLUMNS.iter().take(if has_sun { COLUMNS.len() } else { COLUMNS_WITHOUT_SUN }) {
            let mut places = (0..names.len()).filter(|&place| names[place] == *column);
            let missing = || {
                format!(
                    "there is no column `{column}`; the header is `{}`, with the sun's if wanted",
                    COLUMNS.join(",")
                )
            };
            self.places.push(places.next().ok_or_else(|| self.fault(line, 0, missing()))?);
            if let Some(second) = places.next() {
                return Err(self.fault(line, second, format!("there are two columns called `{column}`")));
            }
        }
        let unused = header.iter().enumerate().filter(|(place, name)| !name.is_empty() && !self.places.contains(place));
        Ok(unused
            .map(|(_, name)| format!("{}: the column `{}` is not used", self.file.display(), name.escape_debug()))
            .collect())
    }

    fn key(&mut self, line: usize, row: &StringRecord, before: Option<&Key>) -> Result<Key> {
        let mut numbers = Vec::new();
        for (column, place) in COLUMNS.iter().zip(self.places.clone()) {
            let number = self.number(row.get(place).unwrap_or_default());
            numbers.push(number.map_err(|cause| self.fault(line, place, format!("`{column}` {cause}")))?);
        }
        let vector = |first: usize| numbers.get(first..first + 3).map(DVec3::from_slice);
        let key = Key {
            time: numbers[0],
            eye: vector(1).unwrap_or_default(),
            target: vector(4).unwrap_or_default(),
            sun: vector(7),
        };
        let Err(fault) = key.check_after(before) else { return Ok(key) };
        let column = match fault.field {
            Field::Time => 0,
            Field::Target => 4,
            Field::Sun => 7,
        };
        Err(self.fault(line, self.places[column], fault.cause))
    }

    /// With a decimal point or comma. `1,234` among points, or `1.234` among commas, could be either of two numbers.
    fn number(&mut self, written: &str) -> Result<f64, String> {
        if written.is_empty() {
            return Err("is missing".into());
        }
        let is_mark = |letter: &char| ['.', ','].contains(letter);
        let mark = written.chars().rfind(is_mark);
        let is_grouping = |letter: &char| letter.is_whitespace() || (is_mark(letter) && Some(*letter) != mark);
        let plain = written
            .chars()
            .filter(|letter| !is_grouping(letter))
            .collect::<String>()
            .replace(',', ".")
            .replace('−', "-");
        let number = plain.parse().ok().filter(|number: &f64| number.abs() <= LARGEST_NUMBER);
        let number = number.ok_or_else(|| {
            format!("must be a number of at most {LARGEST_NUMBER:e}, and is `{}`", written.escape_debug())
        })?;
        match mark.map(|mark| (mark, *self.decimal_mark.get_or_insert(mark))) {
            Some((mark, usual)) if mark != usual => Err(format!(
                "is `{written}`, where earlier numbers have `{usual}` before their decimals; use one mark, and none for thousands"
            )),
            _ => Ok(number),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;
    use shadowlab_scene::InMemory;

    use super::*;

    const CLEAN: &str = "time,eye_x,eye_y,eye_z,target_x,target_y,target_z\n2,0,1.5,0,0,1,-5\n4,1200.5,1.5,0,0,1,-5\n";

    fn read(bytes: impl Into<Vec<u8>>) -> Result<(MotionPath, Vec<String>)> {
        MotionPath::read_csv(&InMemory::from_iter([("walk.csv", bytes.into())]), "walk.csv".as_ref())
    }

    #[test]
    fn it_goes_in_straight_lines_from_its_first_row_and_stops_at_its_last() {
        let (path, warnings) = read(CLEAN).unwrap();
        assert_eq!((path.duration(), path.moves_sun(), warnings.len()), (2.0, false, 0));
        assert_eq!([0.0, 0.5, 9.0].map(|seconds| path.at(seconds).eye.x), [0.0, 300.125, 1200.5]);
        let with_sun = CLEAN
            .replace("target_z", "target_z,sun_x,sun_y,sun_z")
            .replacen("-5\n", "-5,0,-1,0\n", 1)
            .replace("-5\n", "-5,1,-1,0\n");
        assert_eq!(read(with_sun).unwrap().0.at(1.0).sun, Some(dvec3(0.5, -1.0, 0.0)));
    }

    #[test]
    fn it_is_the_same_however_a_spreadsheet_saves_it() {
        let european = CLEAN.replace(',', ";").replace('.', ",");
        let tabbed = CLEAN.replace(',', "\t");
        let utf_16 = [0xfeff].into_iter().chain(tabbed.encode_utf16()).flat_map(u16::to_le_bytes);
        let saved: [Vec<u8>; 10] = [
            format!("Level 3; run 2\nRecorded time: 2 s\n\n{CLEAN}").into(),
            format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
            CLEAN.replace('\n', "\r").into(),
            format!("sep=;\n{european};;;;;;\n").into(),
            european.replace("1200,5", "1.200,5").into(),
            CLEAN.replace("1.5", "\"1,5\"").replace("1200.5", "\"1200,5\"").into(),
            CLEAN.replace("1200.5", "\"1,200.5\"").replace('\n', ",\n").into(),
            CLEAN.replace("eye_", "Eye ").replace(',', " , ").replace("1200.5", "1.2005E+03").into(),
            "eye_x,time,eye_y,eye_z,target_x,target_y,target_z\n\n0,2,1.5,0,0,1,-5\n1200.5,4,1.5,0,0,1,-5".into(),
            utf_16.collect(),
        ];
        for bytes in saved {
            assert_eq!(read(bytes.clone()).unwrap(), read(CLEAN).unwrap(), "{}", String::from_utf8_lossy(&bytes));
        }
        assert_eq!(
            read(CLEAN.replace("target_z", "target_z,fov")).unwrap().1,
            ["walk.csv: the column `fov` is not used"]
        );
    }

    #[test]
    fn a_fault_has_its_line_and_column() {
        for (text, expected) in [
            (CLEAN.replace("1200.5", "far"), "3:2: `eye_x` must be a number"),
            (CLEAN.replace("1200.5", "NaN").replace('\n', "\r\n\r\n"), "5:2: `eye_x` must be a number"),
            (CLEAN.replace("1200.5", "\"1,200\""), "3:2: `eye_x` is `1,200`, where earlier"),
            (CLEAN.replace("1200.5", "1200,5"), "3:8: this row has more values"),
            (CLEAN.replace("\n4,", "\n2,"), "3:1: the time 2 does not come after 2"),
            (CLEAN.replacen(",-5\n", "\n", 1), "2:7: `target_z` is missing"),
            (CLEAN.replace("0,1.5,0,0", "0,1,-5,0"), "2:5: the eye and the target"),
            (CLEAN.replace("eye_z", "eye_y"), "1:4: there are two columns"),
            (CLEAN.replace("target_z", "target_z,sun_x"), "1:1: there is no column `sun_y`"),
            (CLEAN.lines().take(2).collect::<Vec<_>>().join("\n"), "at least two rows"),
        ] {
            let fault = read(text).unwrap_err().to_string();
            assert!(fault.contains(expected), "{fault}");
        }
    }

    #[test]
    fn no_damage_makes_it_panic() {
        for place in 0..CLEAN.len() {
            for byte in *b",;\"\n\r.-e\xff\0" {
                let mut damaged = CLEAN.as_bytes().to_vec();
                damaged[place] = byte;
                assert!(read(damaged).map_or(true, |(path, _)| path.at(1.0).eye.is_finite()));
            }
        }
    }
}
