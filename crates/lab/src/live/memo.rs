//! A value that is made again only when what it was made from changes.

use crate::Result;

pub struct Memo<Key, Value>(Option<(Key, Value)>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Key: PartialEq, Value> Memo<Key, Value> {
    /// `make` is awaited only if the key is new.
    pub async fn get(&mut self, key: Key, make: impl Future<Output = Result<Value>>) -> Result<&mut Value> {
        // The old value is dropped first, so that the new one can have its GPU memory.
        let entry = match self.0.take().filter(|(old, _)| *old == key) {
            Some(kept) => kept,
            None => (key, make.await?),
        };
        Ok(&mut self.0.insert(entry).1)
    }

    pub fn set(&mut self, key: Key, value: Value) {
        self.0 = Some((key, value));
    }

    pub fn peek(&self, key: &Key) -> Option<&Value> {
        self.0.as_ref().filter(|(old, _)| old == key).map(|(_, value)| value)
    }

    pub fn take(&mut self) -> Option<(Key, Value)> {
        self.0.take()
    }

    pub fn value(&mut self) -> Option<&mut Value> {
        self.0.as_mut().map(|(_, value)| value)
    }
}
