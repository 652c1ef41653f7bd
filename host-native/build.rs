//! `cargo xtask dist` names the precompiled guest in `SHARPSCOPE_EMBED_GUEST`, and the binary then holds it.

fn main() {
    println!("cargo::rerun-if-env-changed=SHARPSCOPE_EMBED_GUEST");
    println!("cargo::rustc-check-cfg=cfg(embedded_guest)");
    println!("cargo::rustc-env=SHARPSCOPE_TARGET={}", std::env::var("TARGET").unwrap_or_default());
    if std::env::var_os("SHARPSCOPE_EMBED_GUEST").is_some() {
        println!("cargo::rustc-cfg=embedded_guest");
    }
}
