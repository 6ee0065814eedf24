#![no_main]

libfuzzer_sys::fuzz_target!(|transcript: &[u8]| {
    ejecta_tests::fuzz::feed_host(transcript);
});
