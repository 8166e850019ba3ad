//!include lib/wide.wgsl

fn wide_at(own: Source) -> Wide {
    return filter_wide(own);
}
