//! What a notice's events add up to.

use super::{
    events::{Deadline, NoticeEvent, PostedBecause, WithdrawnBecause},
    topic::Topic,
};
use crate::domain::PolicyId;
use engine::{Date, Handling, Instant, Money, Position, Reason, Result, Stream, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeStage {
    /// To be sent from this time on.
    Waiting(Instant),
    /// To be given up as unanswered from this time on.
    InFlight(Instant),
    ToPrint,
    Printed,
    AwaitsTemplate,
    WithAPerson,
    /// A lapse warning or formal notice has gone out, and its deadline is over from this time on.
    Warned(Instant),
    /// The next instalment is looked for at this time.
    InInstalments(Instant),
    LapseToDecide,
    Done,
    Withdrawn(WithdrawnBecause),
}

#[derive(Clone, Debug)]
pub struct Notice {
    pub subject: Tag,
    pub policy: PolicyId,
    /// That of a lapse warning becomes the formal notice.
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
    /// Why this round must go by post, if it must.
    pub by_post: Option<PostedBecause>,
    /// This round was given to a mail server, and has not been left to the post since.
    pub is_mailed: bool,
    /// Its latest printing, with the deadline on the paper.
    pub printed: Option<(Position, Option<Deadline>)>,
    pub was_warned: bool,
    pub instalments: Vec<(Date, Money)>,
    /// Where it was withdrawn as paid, unless it has gone on since.
    pub paid_at: Option<Position>,
    /// The premiums that its latest letter or plan asked for.
    named: Vec<Tag>,
    stage_before_payment: NoticeStage,
}

impl Notice {
    /// `None` if this subject holds no notice.
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut notice: Option<Self> = None;
        for member in stream.of::<NoticeEvent>() {
            let (event, happened) = member?;
            match (&mut notice, happened) {
                (Some(notice), happened) => notice.stage = notice.apply(event.position, happened),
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
                        by_post: None,
                        is_mailed: false,
                        printed: None,
                        was_warned: false,
                        instalments: Vec::new(),
                        paid_at: None,
                        named: Vec::new(),
                        stage_before_payment: NoticeStage::Done,
                    });
                }
                (None, _) => {}
            }
        }
        if let Some(Self {
            stage:
                NoticeStage::Waiting(at)
                | NoticeStage::InFlight(at)
                | NoticeStage::Warned(at)
                | NoticeStage::InInstalments(at),
            ..
        }) = &mut notice
        {
            *at = Handling::fold(stream)?.redated(*at);
        }
        Ok(notice)
    }

    fn begin_round(&mut self, due_at: Instant, late_at: Instant) -> NoticeStage {
        (self.due_at, self.late_at, self.round, self.paid_at) = (due_at, late_at, self.round + 1, None);
        self.try_afresh(due_at)
    }

    fn try_afresh(&mut self, at: Instant) -> NoticeStage {
        (self.failures, self.reason, self.is_mailed) = (0, None, false);
        self.by_post = (self.topic == Topic::FormalNotice).then_some(PostedBecause::Formal);
        NoticeStage::Waiting(at)
    }

    #[expect(clippy::too_many_lines, reason = "one arm for each event of the family")]
    fn apply(&mut self, position: Position, happened: &NoticeEvent) -> NoticeStage {
        use NoticeEvent::*;
        use NoticeStage::*;
        match *happened {
            NoticeFellDue { .. } | InstalmentMissed {} => self.stage,
            NoticeFellDueAgain { due_at, late_at } => {
                self.topic = if self.is_a_ladder() { Topic::LapseWarning } else { self.topic };
                // After a missed instalment it is still about what the plan was for.
                if !matches!(self.stage, InInstalments(_)) {
                    (self.named, self.was_warned) = (Vec::new(), false);
                }
                self.begin_round(due_at, late_at)
            }
            FormalNoticeFellDue { due_at, late_at } => {
                self.topic = Topic::FormalNotice;
                self.begin_round(due_at, late_at)
            }
            NoticeDeferred { until: at } | NoticeGivenBack { at, .. } | NoticeTakenUpAgain { at } => {
                Waiting(at)
            }
            NoticeRequested { attempt, given_up_at } => {
                (self.attempt, self.is_mailed) = (attempt, true);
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
            NoticeRetried { at } => self.try_afresh(at),
            NoticeAwaitsTemplate {} => AwaitsTemplate,
            NoticeLeftToThePost { why, late_at } => {
                (self.by_post, self.late_at, self.reason, self.is_mailed) = (Some(why), late_at, None, false);
                ToPrint
            }
            LetterPrinted { ref deadline } => {
                self.printed = Some((position, deadline.clone()));
                Printed
            }
            NoticeSent { ref deadline, .. } | NoticePosted { ref deadline, .. } => {
                (self.reason, self.is_mailed) = (None, matches!(happened, NoticeSent { .. }));
                let Some(deadline) = deadline else { return Done };
                (self.named, self.was_warned) = (deadline.premiums.clone(), true);
                Warned(deadline.over_at)
            }
            NoticeBounced { at, late_at, .. } => {
                (self.by_post, self.late_at, self.reason) = (Some(PostedBecause::Bounced), late_at, None);
                (self.is_mailed, self.was_warned) = (false, false);
                Waiting(at)
            }
            NoticeWithdrawn { why } => {
                self.paid_at = (why == WithdrawnBecause::NoLongerOwed).then_some(position);
                self.stage_before_payment = self.stage;
                Withdrawn(why)
            }
            ArrearsCameBack { at, late_at } => {
                (self.paid_at, self.late_at) = (None, late_at.max(self.late_at));
                match self.stage_before_payment {
                    ToPrint | Printed | AwaitsTemplate => Waiting(at),
                    stage => stage,
                }
            }
            InstalmentsAgreed { ref instalments, ref premiums, check_at } => {
                (self.instalments, self.named, self.reason) = (instalments.clone(), premiums.clone(), None);
                InInstalments(check_at)
            }
            InstalmentKept { check_at } => InInstalments(check_at),
            LapseDeadlinePassed { late_at } => {
                (self.late_at, self.reason) = (late_at, Some(Reason::new("lapse_deadline_passed")));
                LapseToDecide
            }
            LapseDecided { .. } => Done,
        }
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.stage, NoticeStage::Done | NoticeStage::Withdrawn(_))
    }

    /// On the list, and not with the mail server at this moment.
    pub fn can_be_withdrawn(&self) -> bool {
        self.is_open() && !matches!(self.stage, NoticeStage::InFlight(_))
    }

    /// Its words are not fixed yet, so it will take in any news by itself.
    pub fn is_unwritten(&self) -> bool {
        self.can_be_withdrawn() && self.stage != NoticeStage::Printed
    }

    pub fn is_a_ladder(&self) -> bool {
        matches!(self.topic, Topic::LapseWarning | Topic::FormalNotice)
    }

    /// Whether its latest letter asked for this premium, or before any letter, whether that began it.
    pub fn claims(&self, premium: &Tag) -> bool {
        if self.named.is_empty() {
            self.about.as_ref() == Some(premium)
        } else {
            self.named.contains(premium)
        }
    }
}
