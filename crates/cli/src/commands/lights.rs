//! `lights`: what each light adds, gets wrong and costs.

use glam::UVec2;
use serde_json::{Value, json};
use shadowlab_lab::{Error, LightColumn, LightRow, Result};
use shadowlab_renderer::Shot;
use shadowlab_settings::Choice;

use super::to_json;
use crate::args::Subject;
use crate::progress::with_bar;
use crate::say;

const FIGURES: [LightColumn; 4] = [LightColumn::Share, LightColumn::Error, LightColumn::Time, LightColumn::Memory];

pub async fn lights(
    subject @ Subject { file, view, .. }: &Subject,
    sort: Option<LightColumn>,
    json: bool,
) -> Result<String> {
    if subject.along().is_some() {
        return Err(Error::Request("`lights` measures one view; give --time for a moment of the path".into()));
    }
    let mut experiment = view.experiment(Some(file))?;
    if !experiment.views.is_empty() {
        say::warning("the figures are of the present view, and not of the saved ones");
    }
    let mut bench = view.workbench(&mut experiment).await?;
    let (shot, settings) = (bench.shot(&experiment, experiment.size()), &experiment.settings);
    let mut seen = bench.look(&shot).await?;
    with_bar("Tracing", async |progress| bench.converge(&mut seen, progress).await).await?;
    let figures = with_bar("Timing", async |progress| bench.measure_lights(&seen, settings, progress).await).await?;

    let own = Shot::with_every_light(bench.stage().scene(), UVec2::ONE);
    let mut rows = LightRow::all(&experiment.lights_given(&own), settings, settings, Some((&shot, &figures)));
    if let Some(column) = sort {
        rows.sort_by(|a, b| a.order(b, column, false));
    }
    if json { to_json(&rows.iter().map(as_json).collect::<Vec<_>>()) } else { Ok(table(&rows)) }
}

fn as_json(row: &LightRow) -> Value {
    let figures = row.figures.unwrap_or_default();
    json!({
        "number": row.place + 1,
        "name": row.light.name,
        "kind": row.kind(),
        "on": row.light.on,
        "casts": row.casts(),
        "size": row.size(),
        "overrides": row.overrides.cloned().unwrap_or_default(),
        "share": figures.share,
        "error": figures.error,
        "shadow_ms": figures.time.map(|time| time.ms),
        "memory_bytes": figures.memory_bytes,
    })
}

fn table(rows: &[LightRow]) -> String {
    let width = rows.iter().map(|row| row.light.name.as_str().chars().count()).fold("name".len(), usize::max);
    let line = |[number, name, kind]: [&str; 3], figures: [String; 4], rest: &str| {
        let figures = figures.map(|figure| format!("{figure:>11}")).concat();
        format!("{number:>4}  {name:width$}  {kind:5}{figures}  {rest}").trim_end().to_owned() + "\n"
    };
    let mut text = line(["", "name", "kind"], FIGURES.map(|column| column.option().label.to_lowercase()), "");
    for row in rows {
        let standing = match row.figures {
            _ if !row.light.on => "off ",
            None => "not drawn ",
            Some(_) if !row.casts() => "casts=false ",
            Some(_) => "",
        };
        text += &line(
            [&(row.place + 1).to_string(), row.light.name.as_str(), &row.kind()],
            FIGURES.map(|column| row.figure(column).unwrap_or("–".into())),
            &format!("{standing}{}", row.own_settings()),
        );
    }
    text + "each time is with no other light, so they add up to more than the frame's\n"
}
