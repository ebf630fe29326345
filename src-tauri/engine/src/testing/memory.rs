//! The real decisions over a log in memory.

use crate::{
    Application, Cache, Command, Context, Decision, Event, Facts, Missing, Position, Result, Stamp, Tag,
    store::Loaded,
};
use std::collections::BTreeSet;
/// Each event has its position and its record.
pub struct MemoryLog<'a>(pub &'a [(Event, Stamp)]);

impl MemoryLog<'_> {
    pub fn decide<C: Command>(
        &self,
        application: &Application,
        context: &Context,
        command: &C,
    ) -> Result<Decision<C::Outcome>> {
        let mut cache = Cache::default();
        loop {
            let (facts, mut outcome) = (Facts::new(context, &cache, application), None);
            let mut decide = || {
                let decision = command.decide(&facts)?;
                outcome = Some(decision.outcome);
                Ok(decision.events)
            };
            if let Some(decided) = facts.decide(&mut decide) {
                return decided.map(|append| Decision {
                    events: append.events,
                    outcome: outcome.expect("it has decided"),
                });
            }
            let missing = facts.into_missing();
            self.load(application, &mut cache, missing);
        }
    }

    fn loaded(&self, belongs: impl Fn(&Event) -> bool) -> Loaded {
        let events = self.0.iter().map(|(event, _)| event).filter(|event| belongs(event)).cloned();
        Loaded { events: events.collect(), as_of: self.0.len() as Position }
    }

    fn load(&self, application: &Application, cache: &mut Cache, missing: Missing) {
        let entry = |position: Position| self.0.get(usize::try_from(position - 1).ok()?);
        for tag in missing.subjects {
            cache.subjects.insert(tag.clone(), self.loaded(|event| event.subject == tag));
        }
        for tag in missing.tagged {
            cache.tagged.insert(tag.clone(), self.loaded(|event| event.tags.contains(&tag)));
        }
        for id in missing.records {
            cache.records.insert(id, Ok(entry(id).and_then(|(event, _)| event.record.clone())));
        }
        for term in missing.terms {
            let fits =
                |own: &String| term.strip_suffix('*').map_or(*own == term, |start| own.starts_with(start));
            let holds_it = |event: &Event| {
                event.record.as_ref().is_some_and(|it| it.search_terms(&event.subject).iter().any(fits))
            };
            let subjects: BTreeSet<Tag> =
                self.loaded(holds_it).events.into_iter().map(|event| event.subject).collect();
            cache.terms.insert(term, subjects.into_iter().collect());
        }
        let keyed = self.loaded(|event| event.tags.contains(&application.keyed.register));
        cache
            .keys
            .insert(Default::default())
            .add(&application.keyed, &keyed, |id| entry(id)?.0.record.as_ref());
        for position in missing.stamps {
            cache.stamps.insert(position, entry(position).map(|(_, stamp)| stamp.clone()));
        }
    }
}
