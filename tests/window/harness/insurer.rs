//! A rehearsal store made for one test, with a gateway on a real socket.

use super::{Session, Window};
use chrono::Utc;
use owed_core::{
    domain::SubjectIds,
    engine::{Period, Tag},
    machine::Machine,
    slice::{Act, Action, Office, Options},
    slices::settings::StoreKind,
};
use owed_testkit::gateway::{FakeGateway, Reply, Status};

pub const NEW_IBAN: &str = "NL91ABNA0417164300";

/// Each holder has an account of their own, as a closed one stops all the policies that use it.
fn iban_of(index: usize) -> String {
    let account = 370_400_440_532_013_000 + index as u128;
    format!("DE{:02}{account}", 98 - (account * 1_000_000 + 131_400) % 97)
}

pub struct Insurer {
    /// The same store from outside the window, as a colleague has it.
    pub office: Office,
    pub gateway: FakeGateway,
    pub period: Period,
    session: Option<Session>,
}

impl Insurer {
    /// The holders get the policies P1, P2 and so on, with premiums that fall from 999.00 EUR by 1.00 each.
    /// Last month's run waits for `run`, and the gateway finds every account closed.
    pub async fn of(holders: &[impl AsRef<str>], database_url: Option<String>) -> Self {
        let (mut session, gateway) = (Session::start(), FakeGateway::start());
        session
            .environment
            .extend(gateway.environment().into_iter().map(|(name, value)| (name.into(), value)));
        gateway.reply_to_all(Reply::Is(Status::Rejected("account_closed")));
        let machine = Machine::with_environment(&session.data_dir(), gateway.environment()).unwrap();
        let options = Options { database_url, ..Options::new(machine) };
        let office = Office::create(options, StoreKind::Rehearsal).await.unwrap();
        office.set_setting("default-rail", "gateway").await.unwrap();

        let mut book = "policy_id,holder,premium,starts_on,iban\n".to_string();
        for (index, holder) in holders.iter().enumerate() {
            book += &format!(
                "P{},{},{}.00,2020-01-01,{}\n",
                index + 1,
                holder.as_ref(),
                999 - index,
                iban_of(index)
            );
        }
        let path = session.file("book.csv", &book);
        office.import_policies(path.as_ref(), &Default::default(), &|_, _| ()).await.unwrap();
        let period = Period::of(Utc::now().date_naive()).plus(-1);
        office.pause("runs".parse().unwrap(), true, "").await.unwrap();
        office.schedule_runs(period, 28, true).await.unwrap();
        Self { office, gateway, period, session: Some(session) }
    }

    /// Makes a case of every policy. Accounts that are tried after that are good.
    pub async fn run(&self) {
        self.office.start_run(self.period, Some("For the test")).await.unwrap();
        self.office.work_once().await.unwrap();
        self.gateway.reply_to_all(Reply::Is(Status::Succeeded));
    }

    pub fn session(&mut self) -> &mut Session {
        self.session.as_mut().expect("the window has the session once it is open")
    }

    pub async fn open(&mut self, arguments: &[&str]) -> Window {
        Window::open_in(self.session.take().expect("there is one window"), arguments).await
    }

    /// Waits for the overview.
    pub async fn window(&mut self, arguments: &[&str]) -> Window {
        let window = self.open(arguments).await;
        window.sees("Needs attention").await;
        window
    }

    pub async fn colleague(&self, policy: &str, action: Action, reason: &str) {
        let subject = Tag::from_id(&format!("collection-{policy}-{}", self.period)).unwrap();
        self.office.act(Act { subject: &subject, seen: None, action: &action, reason }).await.unwrap();
    }
}
