//! What a person does with a row.

use crate::desk::Desk;
use owed_core::{
    domain::{
        error::Result,
        ids::Tag,
        money::{Currency, Money},
    },
    office::{Act, Action, CaseView},
    sheets,
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn open_row(desk: State<'_, Desk>, subject: Tag) -> Result<CaseView> {
    desk.office()?.case(&subject).await
}

#[tauri::command]
#[specta::specta]
pub async fn reveal_iban(desk: State<'_, Desk>, subject: Tag) -> Result<Option<String>> {
    desk.office()?.reveal_iban(&subject).await
}

#[tauri::command]
#[specta::specta]
pub async fn act(
    desk: State<'_, Desk>,
    subject: Tag,
    seen: Option<u32>,
    action: Action,
    reason: String,
) -> Result<()> {
    desk.office()?.act(Act { subject: &subject, seen, action: &action, reason: &reason }).await
}

/// Reads an amount as a person typed it. An ambiguous one is refused.
#[tauri::command]
#[specta::specta]
pub fn typed_amount(text: String, currency: Currency) -> Result<Money> {
    Ok(sheets::typed_amount(&text, currency)?)
}
