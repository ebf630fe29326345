//! What each endpoint takes and does.

use super::{
    Endpoint::{self, *},
    account::{Account, Reply, index, invalid},
};
use serde_json::{Value, json};

const EVENT_SECONDS_KEPT: i64 = 30 * 24 * 3600;

#[derive(Clone, PartialEq, Eq)]
pub struct Request {
    pub endpoint: Endpoint,
    /// The object named in the path.
    pub id: String,
    pub fields: Vec<(String, String)>,
}

impl Request {
    pub fn route(method: &str, path: &str, fields: Vec<(String, String)>) -> Option<Self> {
        let segments: Vec<&str> = path.strip_prefix("/v1/")?.split('/').collect();
        let (endpoint, id) = match (method, &segments[..]) {
            ("POST", ["payment_intents"]) => (Create, ""),
            ("POST", ["payment_intents", id, "confirm"]) => (Confirm, *id),
            ("POST", ["payment_intents", id, "cancel"]) => (Cancel, *id),
            ("POST", ["refunds"]) => (Refund, ""),
            ("GET", ["payment_intents", id]) => (ReadIntent, *id),
            ("GET", ["charges", id]) => (ReadCharge, *id),
            ("GET", ["payment_intents"]) => (ListIntents, ""),
            ("GET", ["refunds"]) => (ListRefunds, ""),
            ("GET", ["disputes"]) => (ListDisputes, ""),
            ("GET", ["events"]) => (ListEvents, ""),
            _ => return None,
        };
        Some(Self { endpoint, id: id.into(), fields })
    }

    /// Says which parameter Stripe would refuse. One that is required ends in `!`.
    pub fn check(&self) -> Result<(), String> {
        let known = match self.endpoint {
            Create => "amount! currency! customer! allowed_payment_method_types[]! metadata",
            Confirm => "payment_method! off_session!",
            Refund => "payment_intent! amount metadata",
            Cancel | ReadIntent | ReadCharge => "",
            ListIntents => "limit starting_after created[gte] customer",
            ListRefunds | ListDisputes => "limit starting_after created[gte] payment_intent",
            ListEvents => "limit starting_after created[gte] types[]",
        };
        let mut required = known.split(' ').filter_map(|name| name.strip_suffix('!'));
        if let Some(missing) = required.find(|name| self.get(name).is_none()) {
            return Err(format!("{missing} is missing"));
        }
        for (name, value) in &self.fields {
            let family = if name.starts_with("metadata[") { "metadata" } else { name };
            let fits = match family {
                "metadata" => name.len() <= "metadata[]".len() + 40 && value.chars().count() <= 500,
                "amount" => value.parse::<u32>().is_ok() && value.len() <= 8,
                "currency" => value.len() == 3 && *value == value.to_lowercase(),
                "limit" => value.parse().is_ok_and(|limit: u32| (1..=100).contains(&limit)),
                "off_session" => value == "true",
                "types[]" => self.all(name).len() <= 20,
                _ => !value.is_empty(),
            };
            if !fits || !known.split(' ').any(|known| known.trim_end_matches('!') == family) {
                return Err(format!("{name}={value} is not accepted"));
            }
        }
        Ok(())
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == name).map(|field| &*field.1)
    }

    fn number(&self, name: &str) -> Option<i64> {
        self.get(name)?.parse().ok()
    }

    fn all(&self, name: &str) -> Vec<String> {
        self.fields.iter().filter(|field| field.0 == name).map(|field| field.1.clone()).collect()
    }

    fn metadata(&self) -> Value {
        let entries = self.fields.iter().filter_map(|(name, value)| {
            Some((name.strip_prefix("metadata[")?.strip_suffix(']')?, value.as_str()))
        });
        entries.collect()
    }

    pub fn run(&self, account: &mut Account) -> Result<Value, Reply> {
        let intent = |id| find(&account.intents, id);
        match self.endpoint {
            Create => self.create(account),
            Confirm => account.confirm(intent(&self.id)?, self.get("payment_method").unwrap()),
            Cancel => account.cancel(intent(&self.id)?),
            Refund => {
                let intent = intent(self.get("payment_intent").unwrap())?;
                account.refund(intent, self.number("amount"), self.metadata())
            }
            ReadIntent => Ok(account.intents[intent(&self.id)?].clone()),
            ReadCharge => Ok(account.charges[find(&account.charges, &self.id)?].clone()),
            ListIntents => self.page(account, &account.intents),
            ListRefunds => self.page(account, &account.refunds),
            ListDisputes => self.page(account, &account.disputes),
            ListEvents => self.page(account, &account.events),
        }
    }

    fn create(&self, account: &mut Account) -> Result<Value, Reply> {
        let (amount, currency) = (self.number("amount").unwrap(), self.get("currency").unwrap());
        let customer = account.customer(self.get("customer").unwrap())?;
        if amount < 50 {
            return Err(invalid(400, "amount_too_small"));
        }
        let mut types = self.all("allowed_payment_method_types[]");
        types.retain(|kind| kind == "card" || currency == "eur");
        let intent = account.create(amount, currency, customer, self.metadata(), types);
        Ok(account.intents[intent].clone())
    }

    /// Newest first.
    fn page(&self, account: &Account, objects: &[Value]) -> Result<Value, Reply> {
        self.get("customer").map(|id| account.customer(id)).transpose()?;
        self.get("payment_intent").map(|id| find(&account.intents, id)).transpose()?;
        let end = self.get("starting_after").map_or(Ok(objects.len()), |id| find(objects, id))?;
        let kept_from = (self.endpoint == ListEvents).then(|| account.now() - EVENT_SECONDS_KEPT);
        let (from, types) = (self.number("created[gte]").max(kept_from), self.all("types[]"));
        let mut matching = objects[..end].iter().rev().filter(|object| {
            let equal = |name: &&str| self.get(name).is_none_or(|wanted| object[*name] == wanted);
            object["created"].as_i64() >= from
                && ["customer", "payment_intent"].iter().all(equal)
                && (types.is_empty() || types.iter().any(|kind| object["type"] == *kind))
        });
        let size = (self.number("limit").unwrap_or(10) as usize).min(account.page_size.unwrap_or(100));
        let data: Vec<&Value> = matching.by_ref().take(size).collect();
        Ok(json!({"object": "list", "data": data, "has_more": matching.next().is_some()}))
    }
}

fn find(objects: &[Value], id: &str) -> Result<usize, Reply> {
    let found = index(id).filter(|index| objects.get(*index).is_some_and(|object| object["id"] == id));
    found.ok_or_else(|| invalid(404, "resource_missing"))
}
