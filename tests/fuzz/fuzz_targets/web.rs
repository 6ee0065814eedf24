#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    ejecta_tests::fuzz::feed_web(input);
});
