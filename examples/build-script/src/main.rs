//! A program with the shaders that its build script compiled.

static BLUR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/blur.spv"));
static LIT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/lit.spv"));

fn main() {
    println!("blur.spv has {} bytes, and lit.spv has {}", BLUR.len(), LIT.len());
}
