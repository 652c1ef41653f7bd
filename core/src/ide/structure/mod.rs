//! How a solution hangs together: what uses what, what nothing uses, and what it offers and registers.

pub mod architecture;
pub mod calls;
mod change;
pub mod constants;
pub mod cycles;
pub mod dead_code;
pub mod dependencies;
pub mod endpoints;
pub mod frameworks;
pub mod impact;
mod listings;
pub mod services;
pub mod sites;
mod tangles;
mod unused;
pub mod users;

pub use change::{Change, ReachedEndpoint, change_impact, identity};
pub use listings::{endpoints, services};
pub use sites::Site;
pub use unused::{DeadCodeOptions, dead_code};
