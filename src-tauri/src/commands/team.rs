//! Joining a team, and its people.

use crate::{host::Host, live::progress};
use owed_core::{
    engine::{Error, Position, Result, Role},
    office::TeamAddress,
    slice::{Office, Operation},
    slices::{
        settings::StoreKind,
        team::{Member, Team},
    },
};
use tauri::{AppHandle, State};

/// The team that this machine opens, whether or not it can be reached.
#[tauri::command]
#[specta::specta]
pub async fn team_address(host: State<'_, Host>) -> Result<Option<TeamAddress>> {
    Ok(host.options()?.team_address())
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
    host: State<'_, Host>,
    address: TeamAddress,
    password: String,
    create: Option<StoreKind>,
) -> Result<Option<Error>> {
    host.join(Office::connect(host.options()?, &address.url()?, &password, create).await?).await
}

#[tauri::command]
#[specta::specta]
pub async fn change_password(host: State<'_, Host>, password: String) -> Result<Option<Error>> {
    host.join(host.office()?.change_password(&password).await?).await
}

#[tauri::command]
#[specta::specta]
pub async fn move_to_team(
    app: AppHandle,
    host: State<'_, Host>,
    address: TeamAddress,
    password: String,
) -> Result<Option<Error>> {
    let (options, url, progress) = (host.options()?, address.url()?, progress(&app));
    let moving = async {
        let (connected, _) = Office::move_to(options, &url, &password, &progress).await?;
        Ok(host.remember(connected))
    };
    host.while_closed(moving).await
}

#[tauri::command]
#[specta::specta]
pub async fn members(host: State<'_, Host>) -> Result<Vec<Member>> {
    host.office()?.members().await
}

/// Gives the first password of a login that had to be created.
#[tauri::command]
#[specta::specta]
pub async fn add_member(host: State<'_, Host>, login: String, roles: Vec<Role>) -> Result<Option<String>> {
    host.office()?.add_member(&login, &roles).await
}

/// Gives the new password.
#[tauri::command]
#[specta::specta]
pub async fn reset_password(host: State<'_, Host>, login: String, since: Position) -> Result<String> {
    host.office()?.unless_changed(&Team::subject(), since).reset_password(&login).await
}

#[tauri::command]
#[specta::specta]
pub async fn send_test_alert(host: State<'_, Host>) -> Result<()> {
    let office = host.office()?;
    office.allow(Operation::Configure)?;
    office.alerter().await?.send_test().await
}
