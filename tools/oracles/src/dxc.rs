//! DXC's library, as validator and as a second opinion.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hassle_rs::{DxcLibrary, DxcOperationResult, Dxil};

pub struct Dxc {
    compiler: hassle_rs::Dxc,
    validator: Dxil,
}

impl Dxc {
    pub fn load(library: PathBuf) -> Result<Dxc> {
        Ok(Dxc { compiler: hassle_rs::Dxc::new(Some(library.clone()))?, validator: Dxil::new(Some(library))? })
    }

    pub fn validate(&self, container: &[u8]) -> Result<()> {
        let library = self.compiler.create_library()?;
        let blob = library.create_blob_with_encoding(container)?;
        let verdict = self.validator.create_validator()?.validate(blob.into());
        verdict.map(drop).map_err(|(result, _)| messages(&library, &result).context("the validator refuses the object"))
    }

    pub fn compile(&self, source: &str, profile: &str, flags: &[&str]) -> Result<Vec<u8>> {
        let library = self.compiler.create_library()?;
        let blob = library.create_blob_with_encoding_from_str(source)?;
        match self.compiler.create_compiler()?.compile(&blob, "shader.hlsl", "main", profile, flags, None, &[]) {
            Ok(result) => Ok(result.get_result()?.to_vec()),
            Err((result, _)) => Err(messages(&library, &result)),
        }
    }
}

fn messages(library: &DxcLibrary, result: &DxcOperationResult) -> anyhow::Error {
    match result.get_error_buffer().and_then(|text| library.get_blob_as_string(&text.into())) {
        Ok(text) => anyhow!(text),
        Err(error) => error.into(),
    }
}
