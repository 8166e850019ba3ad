//! Where a path's keys are kept: in memory or, if there are very many, in a temporary file.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use glam::DVec3;

use super::Key;

/// The time, the eye, the target and the sun, which is all zeros if there is none.
type Record = [f64; 10];

#[derive(Debug)]
pub(super) enum Keys {
    Held(Vec<Key>),
    /// The file has no name, so nothing else can change it, and it goes when the process does.
    SetAside {
        file: Mutex<File>,
        count: usize,
    },
}

impl Keys {
    pub fn set_aside(keys: &[Key]) -> io::Result<Self> {
        let mut file = BufWriter::new(tempfile::tempfile()?);
        for Key { time, eye, target, sun } in keys {
            file.write_all(bytemuck::bytes_of(time))?;
            file.write_all(bytemuck::bytes_of(&[*eye, *target, sun.unwrap_or_default()]))?;
        }
        Ok(Self::SetAside { file: file.into_inner()?.into(), count: keys.len() })
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Held(keys) => keys.len(),
            Self::SetAside { count, .. } => *count,
        }
    }

    pub fn get(&self, index: usize) -> Key {
        let mut file = match self {
            Self::Held(keys) => return keys[index],
            Self::SetAside { file, .. } => file.lock().unwrap_or_else(PoisonError::into_inner),
        };
        let mut record = Record::default();
        file.seek(SeekFrom::Start((index * size_of::<Record>()) as u64))
            .and_then(|_| file.read_exact(bytemuck::bytes_of_mut(&mut record)))
            .expect("the disk gives back what was written to it");
        let [eye, target, sun] = [1, 4, 7].map(|first| DVec3::from_slice(&record[first..]));
        Key { time: record[0], eye, target, sun: (sun != DVec3::ZERO).then_some(sun) }
    }

    pub fn all(&self) -> Cow<'_, [Key]> {
        match self {
            Self::Held(keys) => keys.into(),
            Self::SetAside { count, .. } => (0..*count).map(|index| self.get(index)).collect(),
        }
    }

    /// The two that a time is between, or else the two at the nearer end.
    pub fn around(&self, time: f64) -> [Key; 2] {
        let (mut before, mut after) = (0, self.count() - 1);
        while after - before > 1 {
            let middle = before.midpoint(after);
            (before, after) = if self.get(middle).time <= time { (middle, after) } else { (before, middle) };
        }
        [self.get(before), self.get(after)]
    }
}
