//! The web worker that reads files.

fn main() {
    console_error_panic_hook::set_once();
    ptool_studio::host::browser::worker::serve();
}
