#![no_main]

use podfit::internal::{Question, Session};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut session = Session::default();
    session.add_file("file", std::io::Cursor::new(bytes), false);
    session.explain(&Question { pod: Some("none".into()), ..Question::default() });
});
