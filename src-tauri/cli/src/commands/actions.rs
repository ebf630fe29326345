//! `owed cases ACTION`: a command for each action that a slice declares.

use super::cases::{Account, Only, propose};
use crate::{
    call::Call,
    output::{printable, progress},
};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use owed_core::{
    domain::Correction,
    engine::{Date, Error, Invalid, Result},
    office::{BulkReport, Proposal, Selection},
    sheets::typed_amount,
    slice::{Action, ActionKind, Ask, Bulk, CORRECT_AND_RETRY, RETRY, ReasonRule},
};

/// No form shows the amount and account here, so this action has the approver state them.
const APPROVE: &str = "approve";
const REFUSALS_SHOWN: usize = 20;

pub struct Acting {
    kind: &'static ActionKind,
    typed: ArgMatches,
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

/// `retry` takes an account too, and is then `correct-and-retry`.
fn asks(kind: &ActionKind) -> &'static [Ask] {
    if kind.name == RETRY.name { CORRECT_AND_RETRY.asks } else { kind.asks }
}

fn command(kind: &'static ActionKind) -> Command {
    let id = Arg::new("id").value_name("ID").help("As `owed cases list` or the dashboard shows it");
    let mut command = match kind.bulk {
        Bulk::Never => Command::new(kind.name).arg(id.required(true)),
        _ => Only::augment_args(Command::new(kind.name).arg(id.required_unless_present("all")))
            .mut_group("Only", |filters| filters.conflicts_with("id"))
            .arg(
                flag("all", "Act on every row that the filters match, after showing the plan")
                    .conflicts_with("id"),
            ),
    };
    if kind.reason != ReasonRule::NotAsked {
        let reason = option("reason", "TEXT", "Why. It goes on the timeline");
        command = command.arg(reason.required(kind.reason != ReasonRule::Optional));
    }
    if kind.name == APPROVE {
        command = command
            .arg(option("amount", "AMOUNT", "The payout's amount. Leave it out to be told"))
            .arg(option("iban", "IBAN", "The payout's account. Leave it out to be told"));
    }
    let about = format!("{}. {}", kind.label, kind.explains);
    asks(kind).iter().fold(command, ask).about(about.trim_end_matches(['.', ' ']).to_owned())
}

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

fn ask(command: Command, ask: &Ask) -> Command {
    let arg = match *ask {
        Ask::Account => return Account::augment_args(command),
        Ask::Amount | Ask::OptionalAmount => {
            option("amount", "AMOUNT", "Such as 85.00").required(*ask == Ask::Amount)
        }
        Ask::NotPaid => flag(
            "not-paid",
            "State that an attempt of unknown outcome moved no money. Ask the provider or bank first",
        ),
        Ask::FutureDate(label) | Ask::PastDate(label) => {
            option("date", "DATE", label).value_parser(value_parser!(Date)).required(true)
        }
        Ask::Email => option("email", "ADDRESS", "The right address").required(true),
        Ask::Days => option("days", "N", "For how many days").value_parser(value_parser!(u16)).required(true),
        Ask::Colleague => option("to", "LOGIN", "Leave it out to put the case back for anyone"),
        Ask::Policy => Arg::new("policy").value_name("POLICY").help("The policy's id").required(true),
        Ask::Provider => option("provider", "RAIL", "Such as gateway or stripe").required(true),
        Ask::Always => flag("always", "Do the same with all that this payer sends from now on"),
        Ask::Settlement => {
            return command.args([
                option(
                    "amount",
                    "AMOUNT",
                    "What was paid, if not all. The rest of a premium is still collected",
                ),
                option("date", "DATE", "When it was paid").value_parser(value_parser!(Date)),
                option("reference", "TEXT", "The payment's reference"),
            ]);
        }
        Ask::Payment => {
            Arg::new("payment").value_name("PAYMENT").help("Such as collection-P1-2027-01").required(true)
        }
    };
    command.arg(arg)
}

impl clap::Subcommand for Acting {
    fn augment_subcommands(cases: Command) -> Command {
        cases.subcommands(ActionKind::all().into_iter().map(command))
    }

    fn augment_subcommands_for_update(cases: Command) -> Command {
        Self::augment_subcommands(cases)
    }

    fn has_subcommand(name: &str) -> bool {
        ActionKind::all().iter().any(|kind| kind.name == name)
    }
}

impl FromArgMatches for Acting {
    fn from_arg_matches(cases: &ArgMatches) -> Result<Self, clap::Error> {
        let chosen = |kind: &'static ActionKind| {
            Some(Self { kind, typed: cases.subcommand_matches(kind.name)?.clone() })
        };
        let acting = ActionKind::all().into_iter().find_map(chosen);
        acting.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::MissingSubcommand))
    }

    fn update_from_arg_matches(&mut self, cases: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(cases).map(|acting| *self = acting)
    }
}

impl Acting {
    /// `None` also for what this action does not ask.
    fn get<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<T> {
        self.typed.try_get_one(name).ok().flatten().cloned()
    }

    fn parsed<T: FromArgMatches>(&self) -> T {
        T::from_arg_matches(&self.typed).expect("clap has checked the options")
    }

    pub async fn run(self, call: &Call) -> Result<()> {
        let (office, reason) = (call.office().await?, self.get::<String>("reason").unwrap_or_default());
        let now = office.session().await?.now;
        let email = self.get("email").map(|email| Correction { email: Some(email), ..Correction::default() });
        let mut action = Action {
            account: asks(self.kind)
                .contains(&Ask::Account)
                .then(|| self.parsed::<Account>().into())
                .or(email),
            not_paid: self.get("not-paid").unwrap_or_default(),
            date: self.get("date"),
            until: self.get("days").map(|days: u16| now + chrono::Days::new(days.into())),
            colleague: self.get("to"),
            payment: self.get("payment"),
            policy: self.get("policy"),
            provider: self.get("provider"),
            always: self.get("always").unwrap_or_default(),
            reference: self.get("reference"),
            ..Action::named(self.kind.name)
        };
        if self.kind.name == RETRY.name {
            action = Action::retry(
                action.account.filter(|typed| *typed != Correction::default()),
                action.not_paid,
            );
        }
        let amount = self.get::<String>("amount");
        let Some(id) = self.get::<String>("id") else {
            if amount.is_some() {
                return Err(Invalid::InvalidText("an amount is for one row, so give its id".into()).into());
            }
            return self.in_bulk(call, action, &reason).await;
        };
        if self.kind.name == APPROVE {
            let (subject, iban) = (&office.subject(&id).await?, self.get::<String>("iban"));
            office.approve(subject, amount.as_deref(), iban.as_deref(), &reason).await?;
            return call
                .done(office.timeline(subject).await?.pop().map(|entry| entry.text).unwrap_or_default());
        }
        let not_paid = action.not_paid;
        let done = match act(call, &id, action, amount, &reason).await {
            // A script may pass the account that an import has brought in already.
            Err(error) if error.code == "NothingCorrected" && self.kind.name == RETRY.name => {
                act(call, &id, Action::retry(None, not_paid), None, &reason).await
            }
            done => done,
        };
        done.map_err(|error| match error.code {
            "OutcomeUnknown" if self.kind.asks.contains(&Ask::NotPaid) => {
                Error { message: format!("{}, with --not-paid", error.message), ..error }
            }
            _ => error,
        })
    }

    async fn in_bulk(&self, call: &Call, action: Action, reason: &str) -> Result<()> {
        let office = call.office().await?;
        let selection = Selection::Matching { filter: self.parsed::<Only>().into() };
        let plan = office.plan_bulk(&selection, action, &progress("Checking each row")).await?;
        let planned = in_words(self.kind.label, &plan.report);
        let act = async |agreed: bool| {
            if !agreed && plan.report.done.count > 0 {
                return Err(Invalid::ConfirmationRequired(planned.clone()).into());
            }
            let stop = crate::call::stop_signal()?;
            office.act_in_bulk(&plan, reason, &progress("Working"), &stop).await
        };
        let report = call.confirming(act).await?;
        let answer = serde_json::json!({ "plan": plan.report, "report": report });
        call.answer(&answer, |_| printable(&format!("{planned}\n{}", in_words("Done", &report))))
    }
}

/// Acts on one row. The amount is read in that row's currency.
pub async fn act(
    call: &Call,
    id: &str,
    mut action: Action,
    amount: Option<String>,
    reason: &str,
) -> Result<()> {
    let office = call.office().await?;
    let subject = office.subject(id).await?;
    if let Some(typed) = amount {
        action.amount_cents = Some(typed_amount(&typed, office.row(&subject).await?.currency)?.cents);
    }
    propose(call, &Proposal::Act { subject, seen: None, action: action.into() }, reason).await
}

fn in_words(title: &str, report: &BulkReport) -> String {
    let BulkReport { done, awaiting_approval, movements, skipped, refused } = report;
    let amounts = if done.totals.is_empty() { String::new() } else { format!(", for {}", done.amounts()) };
    let mut lines =
        vec![format!("{title}: {}{amounts}. Skipped: {skipped}. Refused: {}.", done.count, refused.count)];
    lines.extend(
        movements.iter().map(|it| format!("{}: {}, for {}.", it.title, it.total.count, it.total.amounts())),
    );
    lines.extend(
        (*awaiting_approval > 0).then(|| format!("For a second person to approve: {awaiting_approval}.")),
    );
    lines.extend(refused.rows.iter().take(REFUSALS_SHOWN).map(|(id, refusal)| format!("{id}: {refusal}.")));
    lines.join("\n")
}
