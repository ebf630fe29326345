//! The lines of one day on one account, each once, however many files show it and in whatever words.

use crate::payments::bank::{
    book::BookEvent,
    lines::{LineKind, Mention, View},
};
use engine::{Map, Result, Stream};
use std::collections::{BTreeSet, VecDeque};
use strum::VariantArray;

/// Where lines were shown: the kind of file, and the opening balance of a section of one day.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Source {
    pub view: View,
    pub opening_cents: Option<i64>,
}

pub(super) struct Known {
    /// The first is the one that made it known.
    seen: Vec<(Source, Mention)>,
    /// How many lines before it are alike in amount, payer and purpose.
    pub twins_before: usize,
}

impl Known {
    pub fn first(&self) -> &Mention {
        &self.seen[0].1
    }

    fn is_ever(&self, kind: LineKind) -> bool {
        self.seen.iter().any(|(_, mention)| mention.kind == kind)
    }

    pub fn is_ours(&self) -> bool {
        self.is_ever(LineKind::Ours)
    }

    /// Whether it has ever been booked, or may yet be, at another amount than its own.
    pub fn may_shrink(&self) -> bool {
        let is_theirs = self.seen.iter().any(|(_, mention)| mention.kind != LineKind::Ours);
        self.is_ever(LineKind::Bare) || self.is_ever(LineKind::Sum) || (self.is_ours() && is_theirs)
    }

    fn in_view(&self, view: View) -> Option<&Mention> {
        self.seen.iter().find(|(source, _)| source.view == view).map(|(_, mention)| mention)
    }

    /// One bit for each kind of file that has shown it.
    fn views(&self) -> u8 {
        self.seen.iter().fold(0, |views, (source, _)| views | 1 << source.view as u8)
    }

    /// Files of one kind give one movement one reference, and statements that open differently share no line.
    fn is_told_apart(&self, source: Source, mention: &Mention) -> bool {
        fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.zip(other).is_some_and(|(one, other)| one != other)
        }
        self.seen.iter().filter(|(known, _)| known.view == source.view).any(|(known, own)| {
            differ(own.reference, mention.reference)
                || differ(own.end_to_end, mention.end_to_end)
                || differ(known.opening_cents, source.opening_cents)
        })
    }

    fn shares_a_reference_with(&self, other: &Self) -> bool {
        let mut own = self.seen.iter().filter_map(|(_, mention)| mention.reference);
        own.any(|reference| other.seen.iter().any(|(_, it)| it.reference == Some(reference)))
    }
}

#[derive(Default)]
pub(super) struct Day {
    pub lines: Vec<Known>,
    twins: Map<(i64, u64), usize>,
}

/// One way in which a line can be recognised. Both sides must have the same amount and key.
struct Pass {
    key: fn(&Mention) -> Option<(u64, u64)>,
    /// Asked once for each known line, with the kind of file.
    takes_part: fn(&Known, View) -> bool,
    allows: fn(&Known, Source, &Mention) -> bool,
}

fn only_seen_elsewhere(known: &Known, view: View) -> bool {
    known.in_view(view).is_none() && !known.is_ours()
}

/// From the surest to the weakest. The last four rely on this: two kinds of file show the same day, so what one has
/// and the other does not account for is the same movement, unless their payers differ.
const PASSES: [Pass; 7] = [
    Pass { key: |it| Some((it.likeness, it.reference?)), takes_part: |_, _| true, allows: |_, _, _| true },
    Pass {
        key: |it| Some((it.likeness, 0)),
        takes_part: |_, _| true,
        allows: |known, source, it| !known.is_told_apart(source, it),
    },
    Pass {
        key: |it| Some((it.reference?, it.payer?.into())),
        takes_part: |_, _| true,
        allows: |_, _, _| true,
    },
    Pass { key: |it| Some((it.payer?.into(), 0)), takes_part: only_seen_elsewhere, allows: |_, _, _| true },
    Pass {
        key: |it| Some((it.name?.into(), 0)),
        takes_part: only_seen_elsewhere,
        allows: |known, _, it| it.payer == it.name || known.first().payer == known.first().name,
    },
    Pass {
        key: |it| Some((it.reference?, 0)),
        takes_part: |known, view| known.in_view(view).is_none_or(|own| own.payer.is_none()),
        allows: |_, _, _| true,
    },
    Pass {
        key: |it| (it.kind != LineKind::Ours).then_some((0, 0)),
        takes_part: only_seen_elsewhere,
        allows: |known, _, it| it.payer.is_none() || known.first().payer.is_none(),
    },
];

impl Day {
    pub fn fold(stream: &Stream) -> Result<Self> {
        let mut day = Self::default();
        for member in stream.of::<BookEvent>() {
            if let &BookEvent::BankLinesSeen { view, opening_cents, ref lines } = member?.1 {
                lines.iter().for_each(|mention| day.add(Source { view, opening_cents }, *mention));
            }
        }
        Ok(day)
    }

    fn add(&mut self, source: Source, mention: Mention) {
        match self.lines.get_mut(mention.line) {
            Some(known) => known.seen.push((source, mention)),
            None => {
                let twins = self.twins.entry((mention.cents, mention.likeness)).or_default();
                self.lines.push(Known { seen: vec![(source, mention)], twins_before: *twins });
                *twins += 1;
            }
        }
    }

    /// Gives each mention of one section its line, a known one or a new one. Returns those that say something new.
    pub fn take_in(&mut self, source: Source, mentions: &mut [Mention]) -> Vec<Mention> {
        let (mut found, mut is_taken) = (vec![None; mentions.len()], vec![false; self.lines.len()]);
        for Pass { key, takes_part, allows } in PASSES {
            let mut free: Map<(i64, (u64, u64)), VecDeque<usize>> = Map::default();
            for (index, known) in self.lines.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
                let own = known.in_view(source.view).unwrap_or(known.first());
                if let Some(key) = key(own).filter(|_| takes_part(known, source.view)) {
                    free.entry((own.cents, key)).or_default().push_back(index);
                }
            }
            for (mention, found) in mentions.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
                let Some(alike) = key(mention).and_then(|key| free.get_mut(&(mention.cents, key))) else {
                    continue;
                };
                let place = alike.iter().position(|&index| allows(&self.lines[index], source, mention));
                *found = place.and_then(|place| alike.remove(place));
                found.iter().for_each(|&index| is_taken[index] = true);
            }
        }
        let mut news = Vec::new();
        for (mention, found) in mentions.iter_mut().zip(found) {
            mention.line = found.unwrap_or(self.lines.len());
            let known = self.lines.get(mention.line);
            if known.is_none_or(|known| known.in_view(source.view).is_none() || !known.is_ever(mention.kind))
            {
                self.add(source, *mention);
                news.push(*mention);
            }
        }
        news
    }

    /// What our own payments brought in, or with -1 took out, by the fullest of these kinds of file. They are not
    /// compared line by line, as one file has a sum where another has each debit.
    pub fn payments_cents(&self, sign: i64, views: u8) -> i64 {
        let in_view = |view: &View| {
            let ours = self.lines.iter().filter(|known| known.is_ours() && known.in_view(*view).is_some());
            ours.map(|known| known.first().cents * sign).filter(|cents| *cents > 0).sum::<i64>()
        };
        View::VARIANTS.iter().filter(|view| views & 1 << **view as u8 != 0).map(in_view).max().unwrap_or(0)
    }

    /// What each line counts as, apart from our own payments. A bare sum counts without the parts of it that files of
    /// another kind have shown.
    pub fn amounts(&self) -> Vec<i64> {
        let own = |known: &Known| if known.is_ours() { 0 } else { known.first().cents };
        let mut amounts: Vec<i64> = self.lines.iter().map(own).collect();
        let all_views: BTreeSet<u8> = self.lines.iter().map(Known::views).collect();
        for sign in [1, -1] {
            let (mut is_inside, mut payments_inside) = (vec![false; self.lines.len()], 0);
            for (index, sum) in self.lines.iter().enumerate() {
                let (whole, views) = (own(sum) * sign, sum.views());
                if whole <= 0 || sum.is_ever(LineKind::Detailed) || all_views.iter().all(|it| it & views != 0)
                {
                    continue;
                }
                let size = |part: &usize| own(&self.lines[*part]) * sign;
                let could_be = |part: &usize| {
                    !is_inside[*part]
                        && self.lines[*part].views() & views == 0
                        && (1..whole).contains(&size(part))
                };
                let parts: Vec<usize> = (0..self.lines.len()).filter(could_be).collect();
                let payments =
                    self.payments_cents(sign, u8::MAX) - self.payments_cents(sign, views) - payments_inside;
                let holds_all =
                    sum.is_ever(LineKind::Sum) || parts.iter().map(size).sum::<i64>() + payments == whole;
                let mut left = whole;
                if holds_all || payments == whole {
                    left -= payments.clamp(0, whole);
                    payments_inside += whole - left;
                }
                for part in parts {
                    if size(&part) <= left && (holds_all || sum.shares_a_reference_with(&self.lines[part])) {
                        (left, is_inside[part]) = (left - size(&part), true);
                    }
                }
                amounts[index] = left * sign;
            }
        }
        amounts
    }
}
