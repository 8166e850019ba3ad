//! Models the sample level and writes it: `cargo run --release -p shadowlab-assets-source assets/station.glb`.

mod buffer;
mod export;
mod level;
mod station;
#[cfg(test)]
mod tests;
mod walk;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).ok_or("name the file to write, such as assets/station.glb")?;
    Ok(std::fs::write(path, export::glb(station::model())?)?)
}
