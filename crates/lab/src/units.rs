//! Quantities as people read them.

pub const BYTES_IN_MIB: f64 = (1 << 20) as f64;

/// To three figures.
pub(crate) fn figures(value: f64) -> String {
    let decimals = if value == 0.0 { 0 } else { (2 - value.abs().log10().floor() as i32).clamp(0, 3) };
    format!("{value:.0$}", decimals as usize)
}

pub fn length(metres: f64) -> String {
    match metres.abs() {
        1000.0.. => format!("{} km", figures(metres / 1e3)),
        1.0.. => format!("{} m", figures(metres)),
        0.01.. => format!("{} cm", figures(metres * 1e2)),
        _ => format!("{} mm", figures(metres * 1e3)),
    }
}

pub fn milliseconds(ms: f64) -> String {
    format!("{} ms", figures(ms))
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", (bytes as f64 / BYTES_IN_MIB * 10.0).round() / 10.0)
}

/// For flicker, which is small beside an error.
pub fn fine_percent(percent: f64) -> String {
    format!("{percent:.3} %")
}

/// A dash for what was not measured.
pub fn fine_percent_if(percent: Option<f64>) -> String {
    percent.map_or("–".into(), fine_percent)
}

pub fn percent(percent: f64) -> String {
    format!("{percent:.2} %")
}
