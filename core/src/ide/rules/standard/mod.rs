//! The rules that are on by default, apart from those about `async`.

mod async_void;
mod blocking_on_task;
mod hard_coded_secret;
mod http_client_per_call;
mod log_interpolation;
mod regex_per_call;
mod sql_from_strings;
mod swallowed_exception;
mod sync_save_changes;
mod thread_sleep;
mod throw_ex;
mod token_not_passed;
mod undisposed_local;
mod unrestored_pragma;

pub const RULES: &[&dyn super::Rule] = &[
    &async_void::AsyncVoid,
    &blocking_on_task::BlockingOnTask,
    &http_client_per_call::HttpClientPerCall,
    &swallowed_exception::SwallowedException,
    &throw_ex::ThrowEx,
    &log_interpolation::LogInterpolation,
    &unrestored_pragma::UnrestoredPragma,
    &token_not_passed::TokenNotPassed,
    &hard_coded_secret::HardCodedSecret,
    &sql_from_strings::SqlFromStrings,
    &undisposed_local::UndisposedLocal,
    &thread_sleep::ThreadSleep,
    &regex_per_call::RegexPerCall,
    &sync_save_changes::SyncSaveChanges,
];
