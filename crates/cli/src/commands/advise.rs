//! `advise`.

use serde::Serialize;
use shadowlab_lab::Result;
use shadowlab_lab::study::{Advice, Suggestion, Unsteadiness, assignment};
use shadowlab_lab::units::{fine_percent_if, mebibytes, percent};

use super::study::study_of;
use super::to_json;
use crate::args::Subject;
use crate::progress::with_bar;

pub async fn advise(subject @ Subject { file, view, .. }: &Subject, json: bool) -> Result<String> {
    #[derive(Serialize)]
    struct WithCause<'a> {
        cause: String,
        #[serde(flatten)]
        advice: &'a Advice,
    }
    let mut experiment = view.experiment(Some(file))?;
    let mut bench = view.workbench(&mut experiment).await?;
    let mut study = study_of(&mut bench, subject, &experiment, None).await?;
    let advice = &with_bar("Trying changes", async |progress| study.advise(progress).await).await?;
    if json {
        return to_json(&WithCause { cause: advice.main_fault(), advice });
    }
    Ok(in_words(advice, experiment.views.is_empty() && advice.motion.is_none()))
}

fn faults(error: f64, motion: Option<Unsteadiness>) -> String {
    let unsteady = |Unsteadiness { flicker, pop }| {
        format!(", flicker {} and pop {},", fine_percent_if(flicker), fine_percent_if(pop))
    };
    format!("error {}{}", percent(error), motion.map(unsteady).unwrap_or_default())
}

fn in_words(
    advice @ Advice { score, motion, time, memory_bytes, suggestions, .. }: &Advice,
    is_one_view: bool,
) -> String {
    let mut text = format!("{} in {time} and {}\n", faults(score.error, *motion), mebibytes(*memory_bytes));
    if let Some(plain) = score.plain {
        text += &format!(
            "Each light counts by what it adds to the picture. The plain error is {}.\n",
            percent(plain.error)
        );
    }
    if motion.is_some() {
        text +=
            &format!("The main fault: {}. In a few frames drawn as stills, the error is from:\n", advice.main_fault());
    }
    let causes = advice.causes();
    for cause in causes.ranked() {
        text += &format!("{:>12}  {}\n", percent(causes.of(cause)), cause.label());
    }
    text.extend(score.remark_on_causes().map(|remark| remark + "\n"));
    for (number, Suggestion { set, why, error, motion, time, memory_bytes }) in (1..).zip(suggestions) {
        let flags: String = set.iter().map(|setting| format!(" --set {}", assignment(setting))).collect();
        let (faults, memory) = (faults(*error, *motion), mebibytes(*memory_bytes));
        text += &format!("\n{number}. {why}\n   {faults} in {time} and {memory}\n  {flags}\n");
    }
    if suggestions.is_empty() {
        text += "\nNo change of one or two settings helps.\n";
    } else if is_one_view {
        text += "\nThese suit this one view. A preset with saved views gets advice for them all.\n";
    }
    text
}
