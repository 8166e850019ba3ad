//! A running total that must stay under a limit.

use std::cell::Cell;

use super::Cause;

pub struct Budget {
    what: &'static str,
    limit: u64,
    spent: Cell<u64>,
}

impl Budget {
    pub fn new(what: &'static str, limit: u64) -> Self {
        Self { what, limit, spent: Cell::new(0) }
    }

    pub fn spend(&self, amount: u64) -> Result<(), Cause> {
        let found = self.spent.get().saturating_add(amount);
        if found > self.limit {
            return Err(Cause::TooLarge { what: self.what, found, limit: self.limit });
        }
        self.spent.set(found);
        Ok(())
    }

    /// Spends the bytes of `count` values of a type.
    pub fn spend_on<T>(&self, count: usize) -> Result<(), Cause> {
        self.spend((count as u64).saturating_mul(size_of::<T>() as u64))
    }

    pub fn left(&self) -> u64 {
        self.limit - self.spent()
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }
}
