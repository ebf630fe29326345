//! Letters, templates and the mail server.

use crate::desk::Desk;
use owed_core::{
    domain::{error::Result, ids::Tag, notice::Topic},
    slices::notices::{Letter, TemplateView, Wording},
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn letter(desk: State<'_, Desk>, subject: Tag) -> Result<Letter> {
    desk.office()?.letter(&subject).await
}

#[tauri::command]
#[specta::specta]
pub async fn notice_templates(desk: State<'_, Desk>) -> Result<Vec<TemplateView>> {
    desk.office()?.notice_templates().await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_template(desk: State<'_, Desk>, topic: Topic, source: String) -> Result<Wording> {
    desk.office()?.preview_template(topic, &source)
}

#[tauri::command]
#[specta::specta]
pub async fn check_mail(desk: State<'_, Desk>) -> Result<String> {
    desk.office()?.check_mail().await.map(Into::into)
}
