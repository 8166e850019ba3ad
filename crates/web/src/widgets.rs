//! The widgets on the canvas, by role and label, so that a script can find them as it would a page's own elements.

use eframe::egui::accesskit::{Node, NodeId};
use eframe::egui::{Context, FullOutput, Plugin};
use wasm_bindgen::prelude::*;

/// Its middle is in the page's pixels.
#[wasm_bindgen(getter_with_clone)]
pub struct Widget {
    pub role: String,
    pub label: String,
    pub x: f64,
    pub y: f64,
}

/// egui's tree for screen readers, as of the last frame.
#[derive(Default)]
struct Tree(Vec<(NodeId, Node)>);

impl Plugin for Tree {
    fn debug_name(&self) -> &'static str {
        "widgets"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        self.0 = output.platform_output.accesskit_update.take().map(|update| update.nodes).unwrap_or_default();
    }
}

/// The tree costs time in each frame, so it is made only from the first call on. That call finds nothing.
pub fn list(context: &Context) -> Vec<Widget> {
    let zoom = f64::from(context.zoom_factor());
    let listed = context.with_plugin(|Tree(nodes): &mut Tree| {
        let own_text = |node: &Node| node.label().filter(|label| !label.is_empty()).or(node.value()).map(String::from);
        let labelled_by = |node: &Node| own_text(&nodes.iter().find(|(id, _)| node.labelled_by().contains(id))?.1);
        let widget = |(_, node): &(NodeId, Node)| {
            let (label, rect) = (labelled_by(node).or_else(|| own_text(node))?, node.bounds()?);
            let [x, y] = [rect.x0 + rect.x1, rect.y0 + rect.y1].map(|sum| zoom * sum / 2.0);
            Some(Widget { role: format!("{:?}", node.role()), label: label.trim().into(), x, y })
        };
        nodes.iter().filter_map(widget).collect()
    });
    listed.unwrap_or_else(|| {
        context.enable_accesskit();
        context.add_plugin(Tree::default());
        context.request_repaint();
        Vec::new()
    })
}
