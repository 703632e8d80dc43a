//! Bytes to text: UTF-8, or UTF-16 after a byte order mark.

#[cfg(not(all(feature = "web", target_arch = "wasm32")))]
#[derive(Default)]
pub struct Decoder(Option<encoding_rs::Decoder>);

#[cfg(not(all(feature = "web", target_arch = "wasm32")))]
impl Decoder {
    pub fn decode(&mut self, bytes: &[u8], text: &mut String, is_last: bool) {
        let decoder = self.0.get_or_insert_with(|| encoding_rs::UTF_8.new_decoder());
        text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(bytes, text, is_last);
    }
}

#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub use browser::Decoder;

/// encoding_rs's decoder brings the tables of every legacy encoding, which are a tenth of the page's download.
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod browser {
    use encoding_rs::{Encoding, UTF_8};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        type TextDecoder;

        #[wasm_bindgen(constructor)]
        fn new(encoding: &str) -> TextDecoder;

        #[wasm_bindgen(method)]
        fn decode(this: &TextDecoder, bytes: &[u8], options: &Options) -> String;
    }

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = Object)]
        type Options;

        #[wasm_bindgen(constructor, js_class = Object)]
        fn new() -> Options;

        #[wasm_bindgen(method, setter)]
        fn set_stream(this: &Options, goes_on: bool);
    }

    #[derive(Default)]
    pub struct Decoder(Option<TextDecoder>);

    impl Decoder {
        pub fn decode(&mut self, bytes: &[u8], text: &mut String, is_last: bool) {
            let options = Options::new();
            options.set_stream(!is_last);
            let new = || TextDecoder::new(Encoding::for_bom(bytes).map_or(UTF_8, |found| found.0).name());
            text.push_str(&self.0.get_or_insert_with(new).decode(bytes, &options));
        }
    }
}
