//! The outside checks on objects: Microsoft's validator, `spirv-val`, and Mesa's software Vulkan device.
//!
//! `cargo xtask` installs these, and names them in the environment.

mod device;
mod dxc;
pub mod generated;
mod translate;

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use hlslc::spirv::BufferLayout;
use hlslc::{Options, Target};
use hlslc_testing::file_test::Oracle;

pub use dxc::Dxc;

pub struct Oracles {
    pub dxc: Dxc,
    device: Mutex<device::Device>,
}

fn tool(variable: &str) -> Result<std::path::PathBuf> {
    Ok(std::env::var_os(variable).with_context(|| format!("${variable} is not set: run `cargo xtask test`"))?.into())
}

impl Oracles {
    pub fn new() -> Result<Oracles> {
        Ok(Oracles { dxc: Dxc::load(tool("DXC_LIBRARY")?)?, device: Mutex::new(device::Device::open()?) })
    }
}

impl Oracle for Oracles {
    fn validate(&self, object: &[u8], options: &Options) -> Result<()> {
        match options.target {
            Target::Spirv => validate_spirv(object, options),
            Target::Dxil => self.dxc.validate(object),
            Target::RootSignature => Ok(()),
        }
    }

    fn run(&self, object: &[u8], options: &Options, input: &[u32]) -> Result<Vec<u32>> {
        let words = match options.target {
            Target::Spirv => ash::util::read_spv(&mut std::io::Cursor::new(object))?,
            _ => translate::to_spirv(object)?,
        };
        self.device.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).dispatch(&words, input)
    }
}

fn validate_spirv(object: &[u8], options: &Options) -> Result<()> {
    // The module's version tells the oldest Vulkan that takes it.
    let environment = match object.get(5) {
        Some(0) => "vulkan1.0",
        Some(3) => "vulkan1.1",
        Some(4) => "vulkan1.1spv1.4",
        Some(5) if options.profile.stage == hlslc::Stage::Library && object.windows(8).any(is_linkage) => "spv1.5",
        Some(5) => "vulkan1.2",
        _ => "vulkan1.3",
    };
    let layout = match options.spirv.layout {
        BufferLayout::Scalar | BufferLayout::DirectX => "--scalar-block-layout",
        _ => "--relax-block-layout",
    };
    let mut command = Command::new(tool("SPIRV_VAL")?);
    let mut child = command
        .args(["--target-env", environment, layout, "-"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    child.stdin.take().context("no pipe to spirv-val")?.write_all(object)?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "spirv-val: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// Whether these are the bytes of `OpCapability Linkage`.
fn is_linkage(bytes: &[u8]) -> bool {
    bytes == [17, 0, 2, 0, 5, 0, 0, 0]
}
