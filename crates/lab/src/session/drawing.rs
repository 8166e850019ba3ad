//! The latest pictures, and how far they have caught up with what was asked for.

use crate::Result;
use crate::live::{Output, Request};

#[derive(Default)]
pub struct Drawing {
    pub output: Option<Output>,
    /// Why the last request could not be drawn. The output is then that of an earlier one.
    pub refusal: Option<String>,
    asked: Option<Request>,
    answered: Option<Request>,
    settled: Option<Request>,
}

impl Drawing {
    pub fn asked(&self) -> Option<&Request> {
        self.asked.as_ref()
    }

    pub fn is_answered(&self) -> bool {
        self.asked == self.answered
    }

    pub fn is_settled(&self) -> bool {
        self.asked == self.settled
    }

    pub fn note_asked(&mut self, request: Request) {
        (self.asked, self.settled) = (Some(request), None);
    }

    pub fn note_drawn(&mut self, request: Request, output: Result<Output>) {
        self.answered = Some(request);
        match output {
            Ok(mut output) => {
                // A sketch leaves the other two panes as they were.
                if let Some(Output { map, overlay, layers, outlines, .. }) =
                    self.output.take().filter(|_| output.request.is_sketch)
                {
                    output = Output { map, overlay, layers, outlines, ..output };
                }
                (self.output, self.refusal) = (Some(output), None);
            }
            Err(error) => self.refusal = Some(error.to_string()),
        }
    }

    pub fn note_settled(&mut self, request: Request) {
        (self.answered, self.settled) = (Some(request.clone()), Some(request));
    }

    /// Has the pictures asked for again, although nothing that describes them has changed.
    pub fn ask_again(&mut self) {
        (self.asked, self.answered, self.settled) = (None, None, None);
    }
}
