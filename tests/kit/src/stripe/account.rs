//! The objects of a Stripe account and how they change. An intent is named by its index.

use super::{API_VERSION, LIVE_KEY, Outcome, TEST_KEY};
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};

/// An HTTP status and its body.
pub type Reply = (u16, Value);

const CONFIRMS_MAX: usize = 10;

pub fn invalid(status: u16, code: &str) -> Reply {
    (status, json!({"error": {"type": "invalid_request_error", "code": code}}))
}

#[derive(Default)]
pub struct Account {
    pub live: bool,
    /// Any other account knows every customer whose id starts with `cus_`.
    pub has_no_customers: bool,
    pub deleted_customers: Vec<String>,
    pub clock_offset_seconds: i64,
    pub page_size: Option<usize>,
    pub doubles_events: bool,
    pub scripts: HashMap<String, VecDeque<Outcome>>,
    /// The key of the request that is running, which its events echo.
    pub request_key: Option<String>,
    pub intents: Vec<Value>,
    pub charges: Vec<Value>,
    pub refunds: Vec<Value>,
    pub disputes: Vec<Value>,
    pub events: Vec<Value>,
    confirms: HashMap<usize, usize>,
}

/// Ids are `prefix_index`.
pub fn index(id: &str) -> Option<usize> {
    id.split_once('_')?.1.parse().ok()
}

impl Account {
    pub fn key(&self) -> &'static str {
        if self.live { LIVE_KEY } else { TEST_KEY }
    }

    pub fn customer<'a>(&self, id: &'a str) -> Result<&'a str, Reply> {
        let deleted = self.has_no_customers || self.deleted_customers.iter().any(|deleted| deleted == id);
        (id.starts_with("cus_") && !deleted).then_some(id).ok_or_else(|| invalid(400, "resource_missing"))
    }

    pub fn now(&self) -> i64 {
        chrono::Utc::now().timestamp() + self.clock_offset_seconds
    }

    fn tell(&mut self, kind: &str, object: Value) {
        for _ in 0..=usize::from(self.doubles_events) {
            self.events.push(json!({
                "id": format!("evt_{}", self.events.len()), "object": "event", "type": kind,
                "created": self.now(), "livemode": self.live, "api_version": API_VERSION,
                "request": {"id": null, "idempotency_key": self.request_key}, "data": {"object": object},
            }));
        }
    }

    fn set_status(&mut self, intent: usize, status: &str, event: &str) {
        self.intents[intent]["status"] = status.into();
        self.tell(&format!("payment_intent.{event}"), self.intents[intent].clone());
    }

    fn unexpected_state(&self, intent: usize) -> Reply {
        let (status, mut body) = invalid(400, "payment_intent_unexpected_state");
        body["error"]["payment_intent"] = self.intents[intent].clone();
        (status, body)
    }

    pub fn create(
        &mut self,
        amount: i64,
        currency: &str,
        customer: &str,
        metadata: Value,
        types: Vec<String>,
    ) -> usize {
        let intent = self.intents.len();
        self.intents.push(json!({
            "id": format!("pi_{intent}"), "object": "payment_intent", "amount": amount, "amount_received": 0,
            "currency": currency, "customer": customer, "metadata": metadata, "payment_method_types": types,
            "created": self.now(), "livemode": self.live, "client_secret": format!("pi_{intent}_secret_example"),
            "payment_method": null, "latest_charge": null, "last_payment_error": null,
        }));
        self.set_status(intent, "requires_payment_method", "created");
        intent
    }

    pub fn confirm(&mut self, intent: usize, method: &str) -> Result<Value, Reply> {
        let kind = match method {
            _ if method.starts_with("pm_card") => "card",
            _ if method.starts_with("pm_debit") => "sepa_debit",
            _ => return Err(invalid(400, "resource_missing")),
        };
        if self.intents[intent]["status"] != "requires_payment_method" {
            return Err(self.unexpected_state(intent));
        }
        if !self.intents[intent]["payment_method_types"].as_array().unwrap().contains(&kind.into()) {
            return Err(invalid(400, "payment_intent_incompatible_payment_method"));
        }
        *self.confirms.entry(intent).or_default() += 1;
        if self.confirms[&intent] > CONFIRMS_MAX {
            self.cancel(intent)?;
            return Err(self.unexpected_state(intent));
        }
        let (charge, now) = (format!("ch_{}", self.charges.len()), self.now());
        let object = &mut self.intents[intent];
        (object["latest_charge"], object["payment_method"]) = (charge.clone().into(), method.into());
        object["last_payment_error"] = Value::Null;
        self.charges.push(json!({
            "id": charge, "object": "charge", "payment_intent": object["id"], "amount": object["amount"],
            "currency": object["currency"], "metadata": object["metadata"], "payment_method": method,
            "payment_method_details": {"type": kind}, "status": "pending", "failure_code": null, "created": now,
        }));
        if kind == "sepa_debit" {
            self.set_status(intent, "processing", "processing");
            return Ok(self.intents[intent].clone());
        }
        let outcome = self.scripts.get_mut(method).and_then(VecDeque::pop_front).unwrap_or(Outcome::Pays);
        self.conclude(intent, outcome);
        let object = self.intents[intent].clone();
        if outcome == Outcome::Pays {
            return Ok(object);
        }
        let mut error = object["last_payment_error"].clone();
        error["payment_intent"] = object;
        Err((402, json!({"error": error})))
    }

    fn latest_charge(&self, intent: usize) -> usize {
        self.intents[intent]["latest_charge"].as_str().and_then(index).expect("the intent was confirmed")
    }

    /// A debit's failure code is only on its charge, which is the least that Stripe is known to give.
    pub fn conclude(&mut self, intent: usize, outcome: Outcome) {
        let charge = self.latest_charge(intent);
        let (object, charge) = (&mut self.intents[intent], &mut self.charges[charge]);
        assert_eq!(charge["status"], "pending", "only a charge under way can end");
        let Outcome::Declines(code, advice) = outcome else {
            (charge["status"], object["amount_received"]) = ("succeeded".into(), object["amount"].clone());
            let charge = charge.clone();
            self.tell("charge.succeeded", charge);
            return self.set_status(intent, "succeeded", "succeeded");
        };
        let mut error = json!({"type": "card_error", "charge": charge["id"], "advice_code": advice});
        (charge["status"], charge["failure_code"]) = ("failed".into(), code.into());
        if charge["payment_method_details"]["type"] == "card" {
            (error["code"], error["decline_code"]) = ("card_declined".into(), code.into());
            charge["failure_code"] = "card_declined".into();
        }
        (object["last_payment_error"], object["payment_method"]) = (error, Value::Null);
        let charge = charge.clone();
        self.tell("charge.failed", charge);
        self.set_status(intent, "requires_payment_method", "payment_failed");
    }

    pub fn cancel(&mut self, intent: usize) -> Result<Value, Reply> {
        if self.intents[intent]["status"] != "requires_payment_method" {
            return Err(self.unexpected_state(intent));
        }
        self.intents[intent]["last_payment_error"] = Value::Null;
        self.set_status(intent, "canceled", "canceled");
        Ok(self.intents[intent].clone())
    }

    pub fn refund(&mut self, intent: usize, amount: Option<i64>, metadata: Value) -> Result<Value, Reply> {
        let object = self.intents[intent].clone();
        if object["status"] != "succeeded" {
            return Err(self.unexpected_state(intent));
        }
        let of_intent = |other: &&Value| other["payment_intent"] == object["id"];
        if self.disputes.iter().filter(of_intent).any(|dispute| dispute["is_charge_refundable"] == false) {
            return Err(invalid(400, "charge_disputed"));
        }
        let standing = self.refunds.iter().filter(of_intent).filter(|refund| refund["status"] != "failed");
        let left =
            object["amount"].as_i64().unwrap() - standing.filter_map(|r| r["amount"].as_i64()).sum::<i64>();
        let amount = amount.unwrap_or(left);
        if left == 0 {
            return Err(invalid(400, "charge_already_refunded"));
        } else if amount > left {
            return Err((400, json!({"error": {"type": "invalid_request_error", "param": "amount"}})));
        }
        let charge = self.charges[self.latest_charge(intent)].clone();
        let status = if charge["payment_method_details"]["type"] == "card" { "succeeded" } else { "pending" };
        let refund = json!({
            "id": format!("re_{}", self.refunds.len()), "object": "refund", "payment_intent": object["id"],
            "charge": charge["id"], "amount": amount, "currency": object["currency"], "status": status,
            "metadata": metadata, "created": self.now(),
        });
        self.refunds.push(refund.clone());
        self.tell("refund.created", refund.clone());
        self.tell("charge.refunded", charge);
        Ok(refund)
    }

    pub fn settle_refund(&mut self, status: &str) {
        let refund = self.refunds.last_mut().expect("a refund was made");
        refund["status"] = status.into();
        if status == "failed" {
            refund["failure_reason"] = "expired_or_canceled_card".into();
        }
        let refund = refund.clone();
        self.request_key = None;
        self.tell(if status == "failed" { "refund.failed" } else { "refund.updated" }, refund);
    }

    /// The event names only the charge, as under older API versions. A dispute is prevented by a `block`, which
    /// moves no money, or by a `resolution`, which gives it back.
    pub fn dispute(&mut self, intent: usize, status: &str, case_type: &str, reason: &str) {
        let object = self.intents[intent].clone();
        assert_eq!(object["status"], "succeeded", "only a payment can be disputed");
        let known = self.disputes.iter().position(|dispute| dispute["payment_intent"] == object["id"]);
        let number = known.unwrap_or(self.disputes.len());
        let amount = object["amount"].as_i64().unwrap();
        let moved = match (status, case_type) {
            (_, "block" | "inquiry") => vec![],
            ("won", _) => vec![-amount, amount],
            _ => vec![-amount],
        };
        let transactions = Vec::from_iter(moved.iter().map(|amount| json!({"amount": amount})));
        let mut dispute = json!({
            "id": format!("dp_{number}"), "object": "dispute", "payment_intent": object["id"],
            "charge": object["latest_charge"], "amount": object["amount"], "currency": object["currency"],
            "status": status, "reason": reason, "metadata": {}, "created": self.now(),
            "balance_transactions": transactions, "is_charge_refundable": moved.len() != 1,
            "payment_method_details": {"card": {"case_type": case_type}},
        });
        self.disputes.resize(self.disputes.len().max(number + 1), Value::Null);
        self.disputes[number] = dispute.clone();
        dispute["payment_intent"] = Value::Null;
        let event = match (known, status) {
            (None, _) => "created",
            (_, "won" | "lost" | "warning_closed" | "prevented") => "closed",
            _ => "funds_withdrawn",
        };
        self.tell(&format!("charge.dispute.{event}"), dispute);
    }
}
