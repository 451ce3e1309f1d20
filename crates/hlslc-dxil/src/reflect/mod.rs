//! Reflection of a container, ours or DXC's, from its metadata.

mod buffers;
mod entries;
mod node;
mod resources;

use hlslc_interface::reflection::{Reflection, SCHEMA_VERSION};

use crate::bitcode::{self, Extent};
use crate::container::Parts;
use crate::flags::{ShaderFlags, feature_description};
pub use node::Node;

/// Reads a container or a reflection blob. Gives nothing if it is damaged or holds no program.
pub fn reflect(object: &[u8]) -> Option<Reflection> {
    let parts = Parts::read(object)?;
    let module = bitcode::read(parts.bitcode(&[b"STAT", b"ILDB", b"DXIL"])?, Extent::Declarations)?;
    let named = |name| Node::named(&module, name).next().unwrap_or(Node::null(&module));
    let model = named("dx.shaderModel");
    let flags = ShaderFlags::from_bits_retain(entries::flags(named("dx.entryPoints")));
    let features = (0..u64::BITS).filter(|bit| flags.features() >> bit & 1 != 0).filter_map(feature_description);
    let resources = resources::read(&module, named("dx.resources"))?;
    Some(Reflection {
        version: SCHEMA_VERSION,
        target: "dxil",
        profile: format!("{}_{}_{}", model.at(0).text()?, model.at(1).number()?, model.at(2).number()?),
        producer: named("llvm.ident").at(0).text().unwrap_or_default().into(),
        features: features.map(str::to_owned).collect(),
        entry_points: entries::read(&module, model.at(0).text()?, parts.get(b"RDAT"), resources.len())?,
        resources,
    })
}
