//! Matters of convention, which run only when asked for.

mod bare_bad_request;
mod console_write;
mod dto_suffix;
mod local_time;
mod missing_configure_await;
mod missing_token_parameter;
mod new_guid;
mod tracked_read;

pub const RULES: &[&dyn super::Rule] = &[
    &local_time::LocalTime,
    &new_guid::NewGuid,
    &console_write::ConsoleWrite,
    &missing_token_parameter::MissingTokenParameter,
    &missing_configure_await::MissingConfigureAwait,
    &tracked_read::TrackedRead,
    &bare_bad_request::BareBadRequest,
    &dto_suffix::DtoSuffix,
];
