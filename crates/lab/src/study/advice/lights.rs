//! Advice on single lights: which to give more of the budget or less, and whose overrides do harm.

use shadowlab_renderer::{INHERIT, Settings, Shot};

use super::change::{Change, Move};
use crate::study::scope::Scope;
use crate::study::sharing::{Deal, Lever, LightStep, Survey};
use crate::{Result, View, Workbench};

/// Overrides are a chore to keep, so they must take away this share of the error.
const LEAST_GAIN: f64 = 0.05;
/// How much more the lights may spend between them. The first that gains enough is taken.
const SHARES_MORE: [f64; 4] = [0.0, 0.5, 2.0, f64::INFINITY];
/// A sentence names this many lights, and counts the rest.
const MOST_NAMED: usize = 3;

pub struct LightSearch {
    start: Settings,
    scope: Scope,
    /// The last is the next.
    surveys: Vec<Survey>,
    pub found: Option<Change>,
}

impl LightSearch {
    pub fn new(start: &Settings, shot: &Shot) -> Self {
        let levers = [(Lever::Resolution, shot.lights.len() > 1), (Lever::Overrides, true)];
        let surveys = levers.iter().filter(|(_, applies)| *applies).map(|(lever, _)| Survey::new(start, *lever));
        Self { start: start.clone(), scope: Scope::everything(shot), surveys: surveys.collect(), found: None }
    }

    /// Does one piece. It returns false if there was none left.
    pub async fn advance(&mut self, bench: &mut Workbench, views: &[&View]) -> Result<bool> {
        let Some(survey) = self.surveys.last_mut().filter(|_| self.found.is_none()) else { return Ok(false) };
        if !survey.advance(bench, views, &self.scope).await? {
            let is_worth_it = |deal: &Deal| deal.gain > LEAST_GAIN * survey.error();
            let deal = SHARES_MORE.iter().map(|&more| survey.deal(more)).find(is_worth_it);
            self.found = deal.and_then(|deal| Change::of(&self.start, vec![Move::Lights(deal.steps)]));
            self.surveys.pop();
        }
        Ok(true)
    }
}

/// What to do, with no capital and no stop.
pub fn instruction(steps: &[LightStep]) -> String {
    let action = |LightStep { from, to, .. }: &LightStep| {
        let label = from.info.label.to_lowercase();
        match (from.text.parse::<f64>(), to.parse::<f64>()) {
            _ if to == INHERIT => "take away the overrides".into(),
            (Ok(old), Ok(new)) if new > old => format!("double the {label}"),
            _ => format!("halve the {label}"),
        }
    };
    let mut clauses: Vec<(String, Vec<String>)> = Vec::new();
    for step in steps {
        let (action, name) = (action(step), format!("“{}”", step.light.name));
        match clauses.iter_mut().find(|(known, _)| *known == action) {
            Some((_, names)) if names.contains(&name) => {}
            Some((_, names)) => names.push(name),
            None => clauses.push((action, vec![name])),
        }
    }
    let clause = |(action, names): &(String, Vec<String>)| format!("{action} of {}", listed(names));
    clauses.iter().map(clause).collect::<Vec<_>>().join(", and ")
}

fn listed(names: &[String]) -> String {
    match names {
        [] | [_] => names.concat(),
        [first @ .., last] if first.len() <= MOST_NAMED => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} other lights", names[..MOST_NAMED].join(", "), names.len() - MOST_NAMED),
    }
}
