use crate::host::Host;
use owed_core::{
    engine::{Result, Tag},
    slices::notices::{Letter, TemplateView, Topic, Wording},
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn letter(host: State<'_, Host>, subject: Tag) -> Result<Letter> {
    host.office()?.letter(&subject).await
}

#[tauri::command]
#[specta::specta]
pub async fn notice_templates(host: State<'_, Host>) -> Result<Vec<TemplateView>> {
    host.office()?.notice_templates().await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_template(host: State<'_, Host>, topic: Topic, source: String) -> Result<Wording> {
    host.office()?.preview_template(topic, &source)
}

#[tauri::command]
#[specta::specta]
pub async fn check_mail(host: State<'_, Host>) -> Result<String> {
    host.office()?.check_mail().await.map(Into::into)
}
