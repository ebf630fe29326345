//! What a notice's events add up to.

use super::{
    events::{NoticeEvent, WithdrawnBecause},
    topic::Topic,
};
use crate::domain::PolicyId;
use engine::{Handling, Instant, Reason, Result, Stream, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeStage {
    /// To be sent from this time on.
    Waiting(Instant),
    /// To be given up as unanswered from this time on.
    InFlight(Instant),
    WithAPerson,
    /// A lapse warning has gone out, and its deadline is over from this time on.
    Warned(Instant),
    LapseToDecide,
    Done,
    Withdrawn(WithdrawnBecause),
}

#[derive(Clone, Debug)]
pub struct Notice {
    pub subject: Tag,
    pub policy: PolicyId,
    pub topic: Topic,
    pub about: Option<Tag>,
    pub due_at: Instant,
    pub late_at: Instant,
    pub stage: NoticeStage,
    /// How often it has fallen due.
    pub round: u32,
    /// The number of the latest request.
    pub attempt: u32,
    /// Those that count toward the three.
    pub failures: usize,
    pub reason: Option<Reason>,
}

impl Notice {
    /// `None` if this subject holds no notice.
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut notice: Option<Self> = None;
        for member in stream.of::<NoticeEvent>() {
            match (&mut notice, member?.1) {
                (Some(notice), happened) => notice.apply(happened),
                (None, &NoticeEvent::NoticeFellDue { ref policy, topic, ref about, due_at, late_at }) => {
                    notice = Some(Self {
                        subject: stream.tag.clone(),
                        policy: policy.clone(),
                        topic,
                        about: about.clone(),
                        due_at,
                        late_at,
                        stage: NoticeStage::Waiting(due_at),
                        round: 1,
                        attempt: 0,
                        failures: 0,
                        reason: None,
                    });
                }
                (None, _) => {}
            }
        }
        if let Some(Self {
            stage: NoticeStage::Waiting(at) | NoticeStage::InFlight(at) | NoticeStage::Warned(at),
            ..
        }) = &mut notice
        {
            *at = Handling::fold(stream)?.redated(*at);
        }
        Ok(notice)
    }

    fn apply(&mut self, happened: &NoticeEvent) {
        use NoticeEvent::*;
        use NoticeStage::*;
        self.stage = match *happened {
            NoticeFellDue { .. } => self.stage,
            NoticeFellDueAgain { due_at, late_at } => {
                (self.due_at, self.late_at, self.round) = (due_at, late_at, self.round + 1);
                (self.failures, self.reason) = (0, None);
                Waiting(due_at)
            }
            NoticeDeferred { until: at } | NoticeGivenBack { at, .. } => Waiting(at),
            NoticeRequested { attempt, given_up_at } => {
                self.attempt = attempt;
                InFlight(given_up_at)
            }
            NoticeAttemptFailed { ref reason, retry_at } => {
                (self.failures, self.reason) = (self.failures + 1, Some(reason.clone()));
                retry_at.map_or(WithAPerson, Waiting)
            }
            NoticeEscalated { ref reason } => {
                self.reason = Some(reason.clone());
                WithAPerson
            }
            NoticeRetried { at } => {
                (self.failures, self.reason) = (0, None);
                Waiting(at)
            }
            NoticeSent { deadline } | NoticePosted { deadline, .. } => {
                self.reason = None;
                deadline.map_or(Done, |deadline| Warned(deadline.over_at))
            }
            NoticeWithdrawn { why } => Withdrawn(why),
            LapseDeadlinePassed { late_at } => {
                (self.late_at, self.reason) = (late_at, Some(Reason::new("lapse_deadline_passed")));
                LapseToDecide
            }
            LapseDecided { .. } => Done,
        };
    }

    /// On the list, and not with the mail server at this moment.
    pub fn is_at_rest(&self) -> bool {
        !matches!(self.stage, NoticeStage::InFlight(_) | NoticeStage::Done | NoticeStage::Withdrawn(_))
    }
}
