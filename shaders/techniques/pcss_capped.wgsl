fn visibility(receiver: Receiver) -> f32 {
    return capped_visibility(receiver, junction_at(receiver));
}
