//! Screening a whole book against a new list, and then against a day's update.

use crate::rig::{BEFORE_THE_RUN, Outcome, Rig, Timed};
use fastrand::Rng;
use std::{fmt::Write, path::PathBuf};

const UPDATE: usize = 20;
/// One listed name in this many is a holder's, surname first and with a letter doubled.
const PLANTED_EVERY: usize = 20;

fn word(random: &mut Rng, syllables: usize) -> String {
    let mut pick =
        |parts: &'static str| random.choice(parts.split(',').collect::<Vec<_>>()).unwrap_or_default();
    let mut syllable = |_| {
        let start = pick("b,br,ch,d,f,g,gr,h,j,k,kl,l,m,n,p,r,s,sch,st,t,tr,v,w,z");
        [start, pick("a,a,e,e,i,o,u,ei,au,ie"), pick(",,,n,r,l,s,m,nd,rt,ck")].concat()
    };
    let word: String = (0..syllables).map(&mut syllable).collect();
    word[..1].to_uppercase() + &word[1..]
}

/// As in a real book, few given names and many surnames, of which some are far more common than others.
pub fn names(seed: u64, count: usize, surnames: usize, words_most: usize) -> Vec<String> {
    let random = &mut Rng::with_seed(seed);
    let given: Vec<String> = (0..3000).map(|_| word(random, 2)).collect();
    let surnames: Vec<String> = (0..surnames).map(|at| word(random, 2 + at % 2)).collect();
    let name = |_| {
        let words = random.usize(2..=words_most);
        let mut common = |of: &[String]| of[(random.f64().powi(3) * of.len() as f64) as usize].clone();
        (1..=words)
            .map(|at| common(if at < words { &given } else { &surnames }))
            .collect::<Vec<_>>()
            .join(" ")
    };
    (0..count).map(name).collect()
}

pub async fn run(count: usize, listed: usize, keep: Option<PathBuf>) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    let (holders, mut list) = (names(1, count, 200_000, 3), names(2, listed + UPDATE, 15_000, 4));
    let holder_of = |entry: usize| entry * 7919 % count;
    for entry in (0..list.len()).step_by(PLANTED_EVERY) {
        let (given, surname) = holders[holder_of(entry)].rsplit_once(' ').unwrap_or_default();
        list[entry] = format!("{surname}{} {given}", &surname[surname.len() - 1..]);
    }
    if let Some(folder) = keep {
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join("names.txt"), holders.join("\n"))?;
        std::fs::write(folder.join("list.txt"), list[..listed].join("\n"))?;
    }
    let table = |file: &str, header: &str, names: &[String], rest: &str| -> Outcome<String> {
        let (path, mut text) = (rig.folder.path().join(file), format!("{header}\n"));
        names.iter().enumerate().try_for_each(|(at, name)| writeln!(text, "N{at},{name}{rest}"))?;
        std::fs::write(&path, text)?;
        Ok(path.display().to_string())
    };
    let columns = "policy_id,holder,premium,starts_on,email,iban";
    let book =
        table("book.csv", columns, &holders, ",10.00,2025-01-01,holder@example.com,DE89370400440532013000")?;
    rig.owed(BEFORE_THE_RUN, &["policies", "import", &book])?;
    rig.owed(BEFORE_THE_RUN, &["work", "--once"])?;
    for (step, entries) in [("screen the book", listed), ("daily update", listed + UPDATE)] {
        let load = rig.owed(
            BEFORE_THE_RUN,
            &["screening", "load", &table("list.csv", "id,name", &list[..entries], "")?],
        )?;
        let work = rig.owed(BEFORE_THE_RUN, &["work", "--once"])?;
        let hits = rig.owed(BEFORE_THE_RUN, &["screening", "hits", "--json"])?.json()?;
        let hits = hits.as_array().ok_or("hits are an array")?;
        for entry in (0..entries).step_by(PLANTED_EVERY) {
            let (policy, entry) = (format!("N{}", holder_of(entry)), format!("N{entry}"));
            assert!(
                hits.iter().any(|hit| hit["policy"] == *policy && hit["entry"] == *entry),
                "{entry} was missed"
            );
        }
        let (seconds, megabytes) = (load.seconds + work.seconds, load.megabytes.max(work.megabytes));
        let step = format!(
            "{step}: {entries} listed, {} hits, {:.0} names a second",
            hits.len(),
            count as f64 / seconds
        );
        rig.tell(&step, count, &Timed { seconds, megabytes, output: String::new() });
    }
    rig.finish().await
}
