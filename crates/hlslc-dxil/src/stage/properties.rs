//! A stage's properties as the numbers that metadata and `PSV0` share.

use hlslc_interface::semantic::SystemValue;
use hlslc_interface::signature::SignatureKind;
use hlslc_ir::Entry;
use hlslc_lang::{OutputTopology, Qualifiers, Topology};
use hlslc_source::Name;

use super::EntryInterface;

/// An entry point with all that is known of it.
#[derive(Clone, Copy)]
pub struct Properties<'a> {
    pub entry: &'a Entry,
    pub interface: &'a EntryInterface,
}

impl Properties<'_> {
    pub fn threads(self) -> [u32; 3] {
        self.entry.attributes.threads.unwrap_or([1; 3])
    }

    /// The least and the most lanes that the entry point can run with.
    pub fn wave_lanes(self) -> Option<(u32, u32)> {
        self.entry.attributes.wave_size.map(|size| (size.min, size.max.max(size.min)))
    }

    pub fn node_id(self) -> (Name, u32) {
        self.entry.attributes.node.id.unwrap_or((self.entry.name, 0))
    }

    pub fn writes_depth(self) -> bool {
        self.interface.signatures[SignatureKind::Output].iter().any(|element| element.system_value.is_depth())
    }

    pub fn runs_per_sample(self) -> bool {
        let mut inputs = self.interface.signatures[SignatureKind::Input].iter();
        inputs.any(|element| element.interpolation.is_per_sample() || element.system_value == SystemValue::SampleIndex)
    }

    pub fn domain(self) -> u32 {
        self.entry.attributes.domain.map_or(0, |domain| domain as u32 + 1)
    }

    pub fn partitioning(self) -> u32 {
        self.entry.attributes.partitioning.map_or(0, |partitioning| partitioning as u32 + 1)
    }

    pub fn tessellator_output(self) -> u32 {
        match self.entry.attributes.output_topology {
            Some(OutputTopology::Point) => 1,
            Some(OutputTopology::Line) => 2,
            Some(OutputTopology::TriangleClockwise) => 3,
            Some(OutputTopology::TriangleCounterClockwise) => 4,
            Some(OutputTopology::Triangle) | None => 0,
        }
    }

    pub fn output_control_points(self) -> u32 {
        self.entry.attributes.output_control_points.unwrap_or(0)
    }

    pub fn mesh_topology(self) -> u32 {
        match self.entry.attributes.output_topology {
            Some(OutputTopology::Line) => 1,
            Some(OutputTopology::Triangle) => 2,
            _ => 0,
        }
    }

    pub fn input_primitive(self) -> u32 {
        const LAST_BEFORE_PATCHES: u32 = 7;
        match self.interface.input_primitive {
            Qualifiers::POINT => 1,
            Qualifiers::LINE => 2,
            Qualifiers::TRIANGLE => 3,
            Qualifiers::LINE_ADJACENT => 6,
            Qualifiers::TRIANGLE_ADJACENT => 7,
            _ if self.interface.input_control_points == 0 => 0,
            _ => LAST_BEFORE_PATCHES + self.interface.input_control_points,
        }
    }

    pub fn stream_mask(self) -> u32 {
        (1 << self.interface.streams.len()) - 1
    }

    /// A point list, a line strip or a triangle strip.
    pub fn stream_topology(self) -> u32 {
        match self.interface.streams.first() {
            None => 0,
            Some(Topology::Point) => 1,
            Some(Topology::Line) => 3,
            Some(Topology::Triangle) => 5,
        }
    }
}
