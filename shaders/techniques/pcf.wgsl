//!include lib/separable.wgsl
//!include lib/kernel.wgsl
// Compare first and average after (Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps", 1987).

fn visibility(receiver: Receiver) -> f32 {
    return lit_separable(receiver, WIDTH);
}
