//! What a setting is for. The tuner, the advice and the window go by this, and not by its name.

/// The part that a setting plays in a shadow. One that has none says where the maps are, or how large.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It chooses between maps and rays, or says how rays are traced.
    Method,
    /// It trades acne against detached shadows.
    Bias,
    /// It says which sides of a triangle cast.
    Faces,
    /// It shapes the edge of a shadow.
    Filter,
    /// It says how dark a full shadow is.
    Opacity,
    /// It says how glass casts. The first option is the true one, and the only one that a search may move it to.
    Glass,
    /// It is the size of a light. To change it changes the truth, so it is no way to lessen an error.
    LightSize,
    /// It keeps casters from being clipped by the near plane.
    DepthRange,
    /// A side or the middle of a shadow camera's box that stays where it is put. It is no use to move one alone.
    BoxAcross,
    /// An end of that box, along the light.
    BoxAlong,
    /// It carries something from one frame to the next, so it does nothing in a still. A choice's first option is off.
    Temporal,
}

/// The only lights that a setting can matter to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lights {
    Sun,
    Spot,
    Point,
    /// Spot and point lights.
    Lamps,
}
