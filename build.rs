//! `./dev build` sets `PTOOL_SPLIT`, and then divides the app into parts that load on demand.

fn main() {
    println!("cargo::rerun-if-env-changed=PTOOL_SPLIT");
    println!("cargo::rustc-check-cfg=cfg(split)");
    if std::env::var_os("PTOOL_SPLIT").is_some() {
        println!("cargo::rustc-cfg=split");
        println!("cargo::rustc-link-arg-bin=app=--emit-relocs");
    }
}
