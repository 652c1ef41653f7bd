#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sharpscope_core::fuzzing::stack_trace(bytes));
