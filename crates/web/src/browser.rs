//! What `site/browser.js` does for the app. Each function is described there.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    pub fn keep(path: &str, bytes: &[u8]);
    pub fn forget(path: &str);
    pub fn claim(folder: &str) -> bool;
    pub fn download(name: &str, bytes: &[u8]);
    pub fn pick();

    pub fn site() -> String;
    pub fn fragment() -> String;
    #[wasm_bindgen(js_name = setFragment)]
    pub fn set_fragment(fragment: &str);
    pub fn bookmark() -> Option<String>;
    #[wasm_bindgen(js_name = setBookmark)]
    pub fn set_bookmark(bookmark: &str);
    pub fn describe(title: &str, summary: &str);

    #[wasm_bindgen(js_name = reportLostDevice)]
    pub fn report_lost_device();
}
