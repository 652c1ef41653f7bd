//! How a solution hangs together: what uses what, what nothing uses, and what it offers and registers.

pub mod architecture;
mod calls;
mod constants;
pub mod cycles;
pub mod dead_code;
pub mod dependencies;
pub mod endpoints;
mod frameworks;
pub mod impact;
pub mod services;
mod sites;

pub use sites::Site;
