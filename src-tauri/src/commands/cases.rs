//! A row, and what is typed into its forms.

use crate::desk::Desk;
use owed_core::{
    domain::{
        error::Result,
        ids::Tag,
        money::{Currency, Money},
    },
    office::CaseView,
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

/// Reads an amount as a person typed it. An ambiguous one is refused.
#[tauri::command]
#[specta::specta]
pub fn typed_amount(text: String, currency: Currency) -> Result<Money> {
    Ok(sheets::typed_amount(&text, currency)?)
}
