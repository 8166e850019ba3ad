// Which layer of an array of textures a pass works on.
struct LayerIndex {
    index: u32,
}
