//! Who may do what. Each event also declares who may record it, and the executor checks that as well.

use engine::Role;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::VariantArray)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    /// The lists, timelines, policies and settings.
    See,
    WorkCases,
    ChangePolicies,
    Approve,
    WriteOff,
    PayBack,
    SeeReports,
    CloseMonths,
    /// Schedule, start and bring forward runs, and decide on policies that joined late.
    RunCollections,
    PauseAutomations,
    Import,
    Configure,
    /// Run the processors and take webhooks.
    Work,
}

impl Operation {
    /// Any one of these roles will do.
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::See => &[Role::Staff, Role::Worker],
            Self::WorkCases | Self::ChangePolicies => &[Role::Staff],
            Self::Approve | Self::WriteOff | Self::PayBack | Self::SeeReports | Self::CloseMonths => {
                &[Role::Supervisor]
            }
            Self::RunCollections | Self::PauseAutomations | Self::Import | Self::Configure => &[Role::Admin],
            Self::Work => &[Role::Worker],
        }
    }
}
