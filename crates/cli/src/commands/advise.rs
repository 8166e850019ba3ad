//! `advise`.

use shadowlab_lab::Result;
use shadowlab_lab::study::{Advice, Study, Suggestion, assignment};
use shadowlab_lab::units::{mebibytes, percent};

use super::to_json;
use crate::args::Subject;
use crate::progress::with_bar;

pub async fn advise(Subject { file, view }: &Subject, json: bool) -> Result<String> {
    let mut experiment = view.experiment(Some(file))?;
    let mut bench = view.workbench(&mut experiment).await?;
    let mut study =
        with_bar("Tracing", async |progress| Study::new(&mut bench, &experiment, experiment.size(), progress).await)
            .await?;
    let advice = with_bar("Trying changes", async |progress| study.advise(progress).await).await?;
    if json { to_json(&advice) } else { Ok(in_words(&advice, experiment.views.is_empty())) }
}

fn in_words(Advice { score, time, memory_bytes, suggestions, .. }: &Advice, is_one_view: bool) -> String {
    let mut text = format!("error {} in {time} and {}\n", percent(score.error), mebibytes(*memory_bytes));
    let causes = score.causes.unwrap_or_default();
    for cause in causes.ranked() {
        text += &format!("{:>12}  {}\n", percent(causes.of(cause)), cause.label());
    }
    for (number, Suggestion { set, why, error, time, memory_bytes }) in (1..).zip(suggestions) {
        let flags: String = set.iter().map(|setting| format!(" --set {}", assignment(setting))).collect();
        let (error, memory) = (percent(*error), mebibytes(*memory_bytes));
        text += &format!("\n{number}. {why}\n   error {error} in {time} and {memory}\n  {flags}\n");
    }
    if suggestions.is_empty() {
        text += "\nNo change of one or two settings helps.\n";
    } else if is_one_view {
        text += "\nThese suit this one view. A preset with saved views gets advice for them all.\n";
    }
    text
}
