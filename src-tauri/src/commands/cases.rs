//! A row, and what is typed into its forms.

use crate::host::Host;
use owed_core::{
    engine::{Currency, Money, Result, Tag},
    office::CaseView,
    sheets,
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn open_row(host: State<'_, Host>, subject: Tag) -> Result<CaseView> {
    host.office()?.case(&subject).await
}

#[tauri::command]
#[specta::specta]
pub async fn reveal_iban(host: State<'_, Host>, subject: Tag) -> Result<Option<String>> {
    host.office()?.reveal_iban(&subject).await
}

/// Reads an amount as a person typed it. An ambiguous one is refused.
#[tauri::command]
#[specta::specta]
pub fn typed_amount(text: String, currency: Currency) -> Result<Money> {
    Ok(sheets::typed_amount(&text, currency)?)
}
