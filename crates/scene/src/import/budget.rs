//! A running total that must stay under a limit.

use std::cell::Cell;

use super::Cause;

pub struct Budget {
    what: &'static str,
    limit: u64,
    spent: Cell<u64>,
    /// How many times over the total must still fit in memory.
    copies: u64,
}

impl Budget {
    pub fn new(what: &'static str, limit: u64) -> Self {
        Self { what, limit, spent: Cell::new(0), copies: 0 }
    }

    /// For bytes that are about to be allocated, some times over.
    pub fn in_memory(self, copies: u64) -> Self {
        Self { copies, ..self }
    }

    pub fn spend(&self, amount: u64) -> Result<(), Cause> {
        /// The system is asked once for each this many bytes, and not for each small mesh.
        const STEP: u64 = 32 << 20;
        let found = self.spent().saturating_add(amount);
        if found > self.limit {
            return Err(Cause::TooLarge { what: self.what, found, limit: self.limit });
        }
        if found / STEP > self.spent() / STEP {
            check_room(found * self.copies)?;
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

/// Asks the system for memory and gives it back untouched. An ordinary allocation that fails would end the process.
pub fn check_room(bytes: u64) -> Result<(), Cause> {
    let mut trial = Vec::<u8>::new();
    let outcome = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    // An allocation that is never used would be optimised away.
    std::hint::black_box(&trial);
    outcome.map_err(|_| Cause::NoRoom { mebibytes: bytes >> 20 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_within_its_limit_must_also_fit_in_memory() {
        let memory = Budget::new("bytes", u64::MAX).in_memory(2);
        assert!(matches!(memory.spend(1 << 60), Err(Cause::NoRoom { mebibytes }) if mebibytes == 1 << 41));
        assert!(memory.spend(64 << 20).is_ok() && memory.spent() == 64 << 20);
    }
}
