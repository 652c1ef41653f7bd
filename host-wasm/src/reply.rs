//! What a step of a job looks like from outside the module.

use serde::Serialize;
use serde_json::Value;
use sharpscope_core::{Error, Job, Need, Progress, SavedState, Session, Step};

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Reply {
    Waiting {
        needs: Vec<Need>,
        progress: Option<Progress>,
    },
    /// `saved` lets a host that loses the instance put the next one back where it was.
    Done {
        answer: Value,
        base_directory: Option<String>,
        saved: SavedState,
    },
    Failed {
        error: Error,
    },
}

impl Reply {
    /// The answer is the typed result, or else the array of text blocks.
    pub fn step(session: &Session, job: &mut Job, elapsed_ms: u64, is_typed: bool) -> Reply {
        match job.step(elapsed_ms) {
            Step::Needs(needs) => Reply::Waiting { needs, progress: job.progress() },
            Step::Done(Ok(answer)) => Reply::Done {
                answer: if is_typed { answer.to_json() } else { answer.blocks().into() },
                base_directory: session.base_directory(),
                saved: session.saved_state(),
            },
            Step::Done(Err(error)) => Reply::Failed { error },
        }
    }
}
