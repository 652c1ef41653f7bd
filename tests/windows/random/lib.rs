//! `ProcessPrng`, from which Rust's standard library seeds its hash maps, for a Wine that lacks it.
#![cfg(windows)]
#![expect(unsafe_code, reason = "it is a function of the Windows API")]

use windows_sys::Win32::Security::Authentication::Identity::RtlGenRandom;

// Zig's linker is not given Rust's list of exports, so the object file has to ask.
std::arch::global_asm!(".section .drectve", ".ascii \" -export:ProcessPrng\"", ".text");

/// # Safety
///
/// `bytes` has room for `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn ProcessPrng(bytes: *mut u8, length: usize) -> i32 {
    let Ok(length) = u32::try_from(length) else { return 0 };
    // SAFETY: the caller vouches for the buffer.
    unsafe { RtlGenRandom(bytes.cast(), length) }.into()
}
