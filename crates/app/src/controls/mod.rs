//! What the user sets: the menus, the keys, and the panel of settings.

mod camera;
mod code;
mod commands;
mod engine;
mod form;
mod help;
pub mod lights;
mod menu;
pub mod overrides;
mod path;
mod settings;

pub use code::copy_button;
pub use commands::take_keys;
pub use help::show as help;
pub use menu::show as menu;
pub use path::show as path;
pub use settings::SettingsPanel;
