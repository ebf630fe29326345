//! Joining a team, and its people.

use crate::{desk::Desk, live::progress};
use owed_core::{
    domain::{
        actor::Role,
        error::{Error, Result},
        ids::Position,
        team::Team,
    },
    office::{Member, Office, Operation, TeamAddress},
    slices::settings::StoreKind,
};
use tauri::{AppHandle, State};

/// The team that this machine opens, whether or not it can be reached.
#[tauri::command]
#[specta::specta]
pub async fn team_address(desk: State<'_, Desk>) -> Result<Option<TeamAddress>> {
    Ok(desk.options()?.team_address())
}

#[tauri::command]
#[specta::specta]
pub fn pasted_address(url: String) -> Result<TeamAddress> {
    TeamAddress::from_url(url.trim())
}

/// Like the next two, it gives the reason if the address or password could not be saved for the next start.
#[tauri::command]
#[specta::specta]
pub async fn connect(
    desk: State<'_, Desk>,
    address: TeamAddress,
    password: String,
    create: Option<StoreKind>,
) -> Result<Option<Error>> {
    desk.join(Office::connect(desk.options()?, &address.url()?, &password, create).await?).await
}

#[tauri::command]
#[specta::specta]
pub async fn change_password(desk: State<'_, Desk>, password: String) -> Result<Option<Error>> {
    desk.join(desk.office()?.change_password(&password).await?).await
}

#[tauri::command]
#[specta::specta]
pub async fn move_to_team(
    app: AppHandle,
    desk: State<'_, Desk>,
    address: TeamAddress,
    password: String,
) -> Result<Option<Error>> {
    let (options, url, progress) = (desk.options()?, address.url()?, progress(&app));
    let moving = async {
        let (connected, _) = Office::move_to(options, &url, &password, &progress).await?;
        Ok(desk.remember(connected))
    };
    desk.while_closed(moving).await
}

#[tauri::command]
#[specta::specta]
pub async fn members(desk: State<'_, Desk>) -> Result<Vec<Member>> {
    desk.office()?.members().await
}

/// Gives the first password of a login that had to be created.
#[tauri::command]
#[specta::specta]
pub async fn add_member(desk: State<'_, Desk>, login: String, roles: Vec<Role>) -> Result<Option<String>> {
    desk.office()?.add_member(&login, &roles).await
}

/// Gives the new password.
#[tauri::command]
#[specta::specta]
pub async fn reset_password(desk: State<'_, Desk>, login: String, since: Position) -> Result<String> {
    desk.office()?.unless_changed(&Team::subject(), since).reset_password(&login).await
}

#[tauri::command]
#[specta::specta]
pub async fn send_test_alert(desk: State<'_, Desk>) -> Result<()> {
    let office = desk.office()?;
    office.allow(Operation::Configure)?;
    office.lookout().await?.send_test().await
}
