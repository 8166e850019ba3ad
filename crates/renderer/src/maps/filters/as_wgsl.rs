//! A built-in filter as the start of one's own.

use std::fmt::Write;

use shadowlab_settings::set;

use super::{Filter, Number};

impl Filter {
    /// This filter, with its present settings, as the text of a file for [`Custom`](super::custom::Custom).
    pub fn as_wgsl(&self) -> String {
        if let Self::Custom(custom) = self {
            return custom.recipe().program.as_written();
        }
        // A file of one's own has plain storage. A filter with no `storage` has nothing to change.
        let mut plain = self.clone();
        for (path, value) in [("storage.precision", "bits32"), ("storage.mipmaps", "false"), ("storage.msaa", "false")]
        {
            _ = set(&mut plain, path, value);
        }
        let recipe = plain.recipe();
        let mut text = format!("//!radius {}\n//!reach {}\n", recipe.radius, recipe.reach);
        if let Some(moments) = recipe.moments {
            let words = [(moments.exponential, " exponential"), (!moments.linear, " nonlinear")];
            let words: String = words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect();
            _ = writeln!(text, "//!moments {}{words}", moments.channels);
        }
        for Number { name, value, info } in &recipe.numbers {
            _ = writeln!(text, "//!slider {name} {value} {} {} {}", info.min.min(*value), info.max, info.help);
        }
        text + &recipe.program.as_written()
    }
}
