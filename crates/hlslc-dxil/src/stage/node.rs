//! The inputs and outputs of a work graph's nodes.

use hlslc_interface::reflection::ComponentType;
use hlslc_interface::semantic::SystemValue;
use hlslc_ir::{Entry, Module};
use hlslc_lang::layout::{LayoutRule, Layouts};
use hlslc_lang::{Declaration, NodeKind, NodeLaunch, Normalization, Qualifiers, Stage, Type, TypeKind, Types};
use hlslc_source::{Location, Name, Names};

use super::EntryInterface;
use crate::messages::Error;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct NodeFlags: u32 {
        const INPUT = 1;
        const OUTPUT = 2;
        const READ_WRITE = 4;
        const EMPTY = 8;
        const ARRAY = 0x10;
        const THREAD = 0x20;
        const GROUP = 0x40;
        const DISPATCH = Self::THREAD.bits() | Self::GROUP.bits();
        const TRACKS_INPUT_SHARING = 0x100;
        const GLOBALLY_COHERENT = 0x200;
    }
}

/// What the handle of a node or of its records is annotated with.
#[derive(Clone, Copy)]
pub struct Record {
    pub flags: NodeFlags,
    pub size: u32,
    pub alignment: u32,
}

impl Record {
    pub fn new(types: &Types, kind: NodeKind, record: Type) -> Record {
        use NodeFlags as F;
        let mut flags = match kind {
            NodeKind::DispatchNodeInputRecord => F::INPUT | F::DISPATCH,
            NodeKind::RWDispatchNodeInputRecord => F::INPUT | F::DISPATCH | F::READ_WRITE,
            NodeKind::GroupNodeInputRecords => F::INPUT | F::GROUP,
            NodeKind::RWGroupNodeInputRecords => F::INPUT | F::GROUP | F::READ_WRITE,
            NodeKind::ThreadNodeInputRecord => F::INPUT | F::THREAD,
            NodeKind::RWThreadNodeInputRecord => F::INPUT | F::THREAD | F::READ_WRITE,
            NodeKind::EmptyNodeInput => F::INPUT | F::EMPTY,
            NodeKind::NodeOutput => F::OUTPUT | F::READ_WRITE,
            NodeKind::NodeOutputArray => F::OUTPUT | F::READ_WRITE | F::ARRAY,
            NodeKind::EmptyNodeOutput => F::OUTPUT | F::EMPTY,
            NodeKind::EmptyNodeOutputArray => F::OUTPUT | F::EMPTY | F::ARRAY,
            NodeKind::GroupNodeOutputRecords => F::OUTPUT | F::READ_WRITE | F::GROUP,
            NodeKind::ThreadNodeOutputRecords => F::OUTPUT | F::READ_WRITE | F::THREAD,
        };
        flags.set(F::TRACKS_INPUT_SHARING, types.as_struct(record).is_some_and(|record| record.tracks_input_sharing));
        let extent = Layouts::default().extent(types, record, false, LayoutRule::Natural);
        Record { flags, size: extent.size, alignment: extent.alignment }
    }

    pub fn is_input(self) -> bool {
        self.flags.contains(NodeFlags::INPUT)
    }

    /// Whether the handle is that of records, and not of an output.
    pub fn is_records(self) -> bool {
        self.flags.intersects(NodeFlags::INPUT | NodeFlags::DISPATCH)
    }
}

/// The field of a record that has the semantic `SV_DispatchGrid`.
#[derive(Clone, Copy)]
pub struct DispatchGrid {
    pub offset: u32,
    pub component: ComponentType,
    pub count: u32,
    is_matrix: bool,
    location: Location,
}

pub struct NodePort {
    pub record: Record,
    pub dispatch_grid: Option<DispatchGrid>,
    /// The node that an output leads to, and its index.
    pub id: (Name, u32),
    pub max_records: u32,
    /// The position of another output.
    pub shares_max_records_with: Option<u32>,
    pub array_size: u32,
    pub is_sparse: bool,
    name: Name,
    location: Location,
    shared_name: Option<Name>,
}

impl NodePort {
    pub(super) fn new(module: &Module, kind: NodeKind, ty: Type, declaration: &Declaration, names: &Names) -> NodePort {
        let attributes = declaration.annotations().node;
        let mut record = Record::new(&module.types, kind, ty);
        record.flags.set(NodeFlags::GLOBALLY_COHERENT, declaration.is(Qualifiers::GLOBALLY_COHERENT));
        NodePort {
            record,
            dispatch_grid: find_dispatch_grid(&module.types, ty, names, &mut Layouts::default()),
            id: attributes.id.unwrap_or((declaration.name, 0)),
            max_records: attributes.max_records.unwrap_or(0),
            shares_max_records_with: None,
            array_size: attributes.array_size.unwrap_or(0),
            is_sparse: attributes.sparse,
            name: declaration.name,
            location: declaration.location,
            shared_name: attributes.max_records_shared_with,
        }
    }

    /// The launch of the nodes that can have this input.
    fn launch(&self) -> NodeLaunch {
        match self.record.flags & NodeFlags::DISPATCH {
            NodeFlags::DISPATCH => NodeLaunch::Broadcasting,
            NodeFlags::THREAD => NodeLaunch::Thread,
            _ => NodeLaunch::Coalescing,
        }
    }

    fn record_error(&self) -> Option<(Location, Error)> {
        let flags = self.record.flags;
        let is_bad = |grid: &DispatchGrid| {
            grid.is_matrix || grid.count > 3 || !matches!(grid.component, ComponentType::U16 | ComponentType::U32)
        };
        match self.dispatch_grid.filter(is_bad) {
            Some(grid) => Some((grid.location, Error::DispatchGridType)),
            None if self.record.size == 0 && !flags.contains(NodeFlags::EMPTY) => {
                Some((self.location, Error::EmptyRecord))
            }
            None => {
                let is_tracked = flags.contains(NodeFlags::INPUT | NodeFlags::TRACKS_INPUT_SHARING);
                (is_tracked && !flags.contains(NodeFlags::DISPATCH | NodeFlags::READ_WRITE))
                    .then_some((self.location, Error::TrackedInput))
            }
        }
    }
}

fn find_dispatch_grid(types: &Types, record: Type, names: &Names, layouts: &mut Layouts) -> Option<DispatchGrid> {
    let TypeKind::Struct(id) = types.kind(record) else { return None };
    types.structs[id].fields.iter().enumerate().find_map(|(index, field)| {
        let offset = layouts.of_struct(types, id, LayoutRule::Natural).offsets[index];
        let element = types.innermost(field.ty);
        let semantic = field.declaration.semantic.map(|semantic| &names[semantic.name]);
        if element.is_numeric() && semantic.is_some_and(|name| name.eq_ignore_ascii_case("SV_DispatchGrid")) {
            let component = ComponentType::new(element.element(), Normalization::None);
            return Some(DispatchGrid {
                offset,
                component,
                count: types.flat_count(field.ty) as u32,
                is_matrix: element.is_matrix(),
                location: field.declaration.location,
            });
        }
        find_dispatch_grid(types, field.ty, names, layouts)
            .map(|grid| DispatchGrid { offset: offset + grid.offset, ..grid })
    })
}

/// Checks a node's ports against how it is launched, and finds the output that each `[MaxRecordsSharedWith]` names.
pub(super) fn check(
    entry: &Entry,
    interface: &mut EntryInterface,
    location: Location,
    errors: &mut Vec<(Location, Error)>,
) {
    if entry.stage != Stage::Node {
        return;
    }
    let EntryInterface { node_inputs: inputs, node_outputs: outputs, system_values, .. } = interface;
    for index in 0..outputs.len() {
        let Some(name) = outputs[index].shared_name else { continue };
        match outputs.iter().position(|other| other.name == name).filter(|other| *other != index) {
            Some(other) => outputs[index].shares_max_records_with = Some(other as u32),
            None => errors.push((outputs[index].location, Error::NoSuchNodeOutput)),
        }
    }
    let attributes = entry.attributes.node;
    let launch = attributes.launch.unwrap_or(NodeLaunch::Broadcasting);
    errors.extend(inputs.iter().chain(&*outputs).filter_map(NodePort::record_error));
    errors.extend(inputs.iter().skip(1).map(|input| (input.location, Error::SecondNodeInput)));
    errors.extend(
        inputs.iter().filter(|input| input.launch() != launch).map(|input| (input.location, Error::InputOfOtherLaunch)),
    );
    let exists = |value| match launch {
        NodeLaunch::Broadcasting => true,
        NodeLaunch::Coalescing => matches!(value, SystemValue::GroupThreadId | SystemValue::GroupIndex),
        NodeLaunch::Thread => false,
    };
    errors.extend(
        system_values
            .iter()
            .filter(|(value, _)| !exists(*value))
            .map(|&(value, at)| (at, Error::ValueOfOtherLaunch(value))),
    );
    let has_grid_field = inputs.iter().any(|input| input.dispatch_grid.is_some());
    let has_right_grid = match (attributes.dispatch_grid, attributes.max_dispatch_grid) {
        (None, None) => launch != NodeLaunch::Broadcasting,
        (Some(_), None) => launch == NodeLaunch::Broadcasting,
        (None, Some(_)) => launch == NodeLaunch::Broadcasting && has_grid_field,
        (Some(_), Some(_)) => false,
    };
    errors.extend((!has_right_grid).then_some((location, Error::DispatchGrid)));
}
