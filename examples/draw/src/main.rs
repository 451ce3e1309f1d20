//! Compiles a shader at run time, draws it with Vulkan, and saves the picture.
//!
//! `cargo run -p hlslc-example-draw -- spheres.png` needs a Vulkan 1.3 driver; Mesa's lavapipe will do.

mod vulkan;

use anyhow::{Context, Result};
use hlslc::{MemoryFiles, Options, Profile, ShaderModel, Stage, Target};

const WIDTH: u32 = 720;
const HEIGHT: u32 = 360;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "spheres.png".to_owned());
    let pixels = vulkan::draw(&compile(Stage::Vertex, "cover")?, &compile(Stage::Pixel, "main")?, WIDTH, HEIGHT)?;

    let mut encoder = png::Encoder::new(std::fs::File::create(&path)?, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    encoder.write_header()?.write_image_data(&pixels)?;
    println!("wrote {path}");
    Ok(())
}

fn compile(stage: Stage, entry: &str) -> Result<Vec<u8>> {
    let mut files = MemoryFiles::default();
    files.add("lighting.hlsli", include_str!("../../shaders/lighting.hlsli"));

    let mut options = Options::new(Profile { stage, model: ShaderModel(0) });
    options.target = Target::Spirv;
    options.entry = entry.to_owned();
    options.spirv.entry_name = Some("main".to_owned());

    let output = hlslc::compile("spheres.hlsl", include_str!("../../shaders/spheres.hlsl").into(), &options, &files);
    output.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    output.object.context("the shader has errors")
}
