//! Reflection of a SPIR-V module, ours or DXC's, from its types, names and decorations.

use std::cell::Cell;

use hlslc_interface::reflection::{
    Class, ComponentType, EntryPoint, Kind, Member, Reflection, Resource, SCHEMA_VERSION, Shape, StageVariable,
};
use hlslc_interface::semantic::split_index;
use hlslc_interface::signature::Interpolation;
use hlslc_lang::Stage;
use rspirv::dr::{Instruction, Module, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Dim, ExecutionMode, ExecutionModel, Op, StorageClass};

/// How deep types can nest, and how many members they can have in all when written out.
const MAX_NESTING: u32 = 256;
const MAX_MEMBERS: u32 = 1 << 20;

/// An id, and for a member of a struct its position.
type Subject = (u32, Option<u32>);

struct Index<'a> {
    module: &'a Module,
    definitions: FxHashMap<u32, &'a Instruction>,
    names: FxHashMap<Subject, &'a str>,
    decorations: FxHashMap<(Subject, Decoration), &'a [Operand]>,
    member_count: Cell<u32>,
}

/// Gives nothing if the module is damaged, or has an instruction that the reader does not know.
pub fn reflect(object: &[u8]) -> Option<Reflection> {
    let module = rspirv::dr::load_bytes(object).ok()?;
    let index = Index::new(&module)?;
    let (mut ids, mut resources) = (Vec::new(), Vec::new());
    for variable in module.types_global_values.iter().filter(|instruction| instruction.class.opcode == Op::Variable) {
        let id = variable.result_id?;
        if index.has((id, None), Decoration::Binding) || storage(variable) == Some(StorageClass::PushConstant) {
            ids.push(id);
            resources.push(index.resource(variable)?);
        }
    }
    let features = module.capabilities.iter().chain(&module.extensions).flat_map(|instruction| &instruction.operands);
    let (major, minor) = module.header.as_ref()?.version();
    Some(Reflection {
        version: SCHEMA_VERSION,
        target: "spirv",
        profile: format!("{major}.{minor}"),
        producer: String::new(),
        features: features.map(word_of).collect(),
        resources,
        entry_points: module.entry_points.iter().map(|entry| index.entry_point(entry, &ids)).collect::<Option<_>>()?,
    })
}

fn number(operand: &Operand) -> Option<u32> {
    match operand {
        Operand::LiteralBit32(number) | Operand::IdRef(number) => Some(*number),
        _ => None,
    }
}

fn number_at(instruction: &Instruction, position: usize) -> Option<u32> {
    number(instruction.operands.get(position)?)
}

/// A string, or the name of an enumerant.
fn word_of(operand: &Operand) -> String {
    if let Operand::LiteralString(text) = operand { text.clone() } else { operand.to_string() }
}

fn storage(variable: &Instruction) -> Option<StorageClass> {
    if let Operand::StorageClass(class) = variable.operands.first()? { Some(*class) } else { None }
}

/// What a name or a decoration is about, and its other operands.
fn subject(instruction: &Instruction) -> Option<(Subject, &[Operand])> {
    let member = number_at(instruction, 1);
    Some(((number_at(instruction, 0)?, member), &instruction.operands[1 + usize::from(member.is_some())..]))
}

fn stage(model: ExecutionModel) -> Option<Stage> {
    use ExecutionModel::*;
    Some(match model {
        Vertex => Stage::Vertex,
        TessellationControl => Stage::Hull,
        TessellationEvaluation => Stage::Domain,
        Geometry => Stage::Geometry,
        Fragment => Stage::Pixel,
        GLCompute => Stage::Compute,
        TaskNV | TaskEXT => Stage::Amplification,
        MeshNV | MeshEXT => Stage::Mesh,
        RayGenerationKHR => Stage::RayGeneration,
        IntersectionKHR => Stage::Intersection,
        AnyHitKHR => Stage::AnyHit,
        ClosestHitKHR => Stage::ClosestHit,
        MissKHR => Stage::Miss,
        CallableKHR => Stage::Callable,
        Kernel => return None,
    })
}

fn image_kind(image: &Instruction) -> Option<Kind> {
    let &Operand::Dim(dimension) = image.operands.get(1)? else { return None };
    let [single, array] = match dimension {
        Dim::DimSubpassData => [Kind::SubpassInput; 2],
        _ if number_at(image, 4)? == 1 => [Kind::Texture2DMS, Kind::Texture2DMSArray],
        Dim::Dim1D => [Kind::Texture1D, Kind::Texture1DArray],
        Dim::Dim3D => [Kind::Texture3D; 2],
        Dim::DimCube => [Kind::TextureCube, Kind::TextureCubeArray],
        Dim::DimBuffer => [Kind::TypedBuffer; 2],
        _ => [Kind::Texture2D, Kind::Texture2DArray],
    };
    Some(if number_at(image, 3)? == 1 { array } else { single })
}

fn component(scalar: &Instruction) -> Option<ComponentType> {
    use ComponentType::*;
    let widths = match scalar.class.opcode {
        Op::TypeBool => return Some(Bool),
        // A device address.
        Op::TypePointer => return Some(U64),
        Op::TypeFloat => [F16, F32, F64],
        Op::TypeInt if number_at(scalar, 1)? == 1 => [I16, I32, I64],
        Op::TypeInt => [U16, U32, U64],
        _ => return None,
    };
    widths.get(number_at(scalar, 0)? as usize / 32).copied()
}

impl<'a> Index<'a> {
    fn new(module: &'a Module) -> Option<Index<'a>> {
        let definitions = module.types_global_values.iter().filter_map(|item| Some((item.result_id?, item))).collect();
        let (mut names, mut decorations) = (FxHashMap::default(), FxHashMap::default());
        for instruction in module.debug_names.iter().chain(&module.annotations) {
            match subject(instruction)? {
                (subject, [Operand::LiteralString(name)]) => _ = names.insert(subject, name.as_str()),
                (subject, [Operand::Decoration(kind), values @ ..]) => _ = decorations.insert((subject, *kind), values),
                _ => {}
            }
        }
        Some(Index { module, definitions, names, decorations, member_count: Cell::new(0) })
    }

    fn name(&self, subject: Subject) -> &'a str {
        self.names.get(&subject).copied().unwrap_or_default()
    }

    fn has(&self, subject: Subject, kind: Decoration) -> bool {
        self.decorations.contains_key(&(subject, kind))
    }

    fn value(&self, subject: Subject, kind: Decoration) -> Option<&'a Operand> {
        self.decorations.get(&(subject, kind))?.first()
    }

    fn amount(&self, subject: Subject, kind: Decoration) -> Option<u32> {
        number(self.value(subject, kind)?)
    }

    /// The definition of the id that is an instruction's operand.
    fn operand(&self, instruction: &Instruction, position: usize) -> Option<&'a Instruction> {
        self.definitions.get(&number_at(instruction, position)?).copied()
    }

    fn content(&self, variable: &Instruction) -> Option<&'a Instruction> {
        self.operand(self.definitions.get(&variable.result_type?)?, 1)
    }

    /// The length and the stride of each nested array, and what they hold. An unbounded array's length is 0.
    fn without_arrays(&self, mut ty: &'a Instruction) -> Option<(Vec<(u32, u32)>, &'a Instruction)> {
        let mut arrays = Vec::new();
        while matches!(ty.class.opcode, Op::TypeArray | Op::TypeRuntimeArray) && arrays.len() < MAX_NESTING as usize {
            let length = self.operand(ty, 1).and_then(|constant| number_at(constant, 0)).unwrap_or(0);
            arrays.push((length, self.amount((ty.result_id?, None), Decoration::ArrayStride).unwrap_or(0)));
            ty = self.operand(ty, 0)?;
        }
        Some((arrays, ty))
    }

    fn resource(&self, variable: &Instruction) -> Option<Resource> {
        let subject = (variable.result_id?, None);
        let (arrays, ty) = self.without_arrays(self.content(variable)?)?;
        let new = |class, kind| Resource::new(self.name(subject).into(), class, kind);
        let single = match ty.class.opcode {
            Op::TypeSampler => new(Class::Sampler, Kind::Sampler),
            Op::TypeAccelerationStructureKHR => new(Class::ShaderResource, Kind::AccelerationStructure),
            Op::TypeImage | Op::TypeSampledImage => {
                let is_combined = ty.class.opcode == Op::TypeSampledImage;
                let image = if is_combined { self.operand(ty, 0)? } else { ty };
                let kind = image_kind(image)?;
                let class = match number_at(image, 5)? {
                    _ if is_combined => Class::CombinedImageSampler,
                    2 if kind != Kind::SubpassInput => Class::UnorderedAccess,
                    _ => Class::ShaderResource,
                };
                Resource { texel: Some((component(self.operand(image, 0)?)?, 4)), ..new(class, kind) }
            }
            _ => self.buffer(variable, ty)?,
        };
        let array: Vec<u32> = arrays.iter().map(|(length, _)| *length).collect();
        Some(Resource {
            space: self.amount(subject, Decoration::DescriptorSet),
            binding: self.amount(subject, Decoration::Binding),
            count: Some(array.iter().copied().fold(1, u32::saturating_mul)).filter(|count| *count > 0),
            array,
            ..single
        })
    }

    fn buffer(&self, variable: &Instruction, block: &'a Instruction) -> Option<Resource> {
        let (subject, id) = ((variable.result_id?, None), block.result_id?);
        let Member { mut members, mut size, .. } = self.member(block, subject, 0)?;
        let elements = self.operand(block, 0).filter(|first| first.class.opcode == Op::TypeRuntimeArray);
        let is_read_only = [subject, (id, Some(0))].iter().any(|it| self.has(*it, Decoration::NonWritable));
        let (class, kind) = match storage(variable)? {
            StorageClass::PushConstant => (Class::PushConstants, Kind::CBuffer),
            StorageClass::Uniform if self.has((id, None), Decoration::Block) => (Class::ConstantBuffer, Kind::CBuffer),
            _ if !is_read_only => (Class::UnorderedAccess, Kind::StructuredBuffer),
            _ if elements.is_some() => (Class::ShaderResource, Kind::StructuredBuffer),
            _ => (Class::ShaderResource, Kind::TBuffer),
        };
        if let (Some(elements), [element]) = (elements, &mut members[..]) {
            size = self.amount((elements.result_id?, None), Decoration::ArrayStride)?;
            element.name = "$Element".into();
            element.array.remove(0);
        }
        let counter = format!("counter.var.{}", self.name(subject));
        let has_counter = class == Class::UnorderedAccess && self.names.values().any(|name| *name == counter);
        Some(Resource { members, size, has_counter, ..Resource::new(self.name(subject).into(), class, kind) })
    }

    /// Describes something of type `ty` whose name and layout are those of `subject`.
    fn member(&self, ty: &'a Instruction, subject: Subject, depth: u32) -> Option<Member> {
        self.member_count
            .set(Some(self.member_count.get() + 1).filter(|count| *count < MAX_MEMBERS && depth < MAX_NESTING)?);
        let (mut steps, ty) = self.without_arrays(ty)?;
        let mut member = Member {
            name: self.name(subject).into(),
            offset: self.amount(subject, Decoration::Offset).unwrap_or(0),
            array: steps.iter().map(|(length, _)| *length).collect(),
            is_min_precision: self.has(subject, Decoration::RelaxedPrecision),
            is_used: true,
            ..Member::default()
        };
        let (scalar, adjacent_scalars) = match ty.class.opcode {
            Op::TypeVector => {
                let length = number_at(ty, 1)?;
                member.shape = Shape::Vector { length };
                (self.operand(ty, 0)?, length)
            }
            // SPIR-V's columns are HLSL's rows.
            Op::TypeMatrix => {
                let (row, row_major) = (self.operand(ty, 0)?, !self.has(subject, Decoration::RowMajor));
                let (rows, columns) = (number_at(ty, 1)?, number_at(row, 1)?);
                let (count, length) = hlslc_lang::layout::matrix_vectors(rows, columns, row_major);
                member.shape = Shape::Matrix { rows, columns, row_major };
                steps.push((count, self.amount(subject, Decoration::MatrixStride).unwrap_or(0)));
                (self.operand(row, 0)?, length)
            }
            Op::TypeStruct => {
                let id = ty.result_id?;
                let field = |index| self.member(self.operand(ty, index)?, (id, Some(index as u32)), depth + 1);
                member.members = (0..ty.operands.len()).map(field).collect::<Option<_>>()?;
                (member.shape, member.type_name) = (Shape::Struct, self.name((id, None)).into());
                (ty, 0)
            }
            _ => (ty, 1),
        };
        member.component = component(scalar);
        let scalars =
            member.component.map(|component| component.scalar(false).bytes().saturating_mul(adjacent_scalars));
        let fields = member.members.iter().map(|field| field.offset.saturating_add(field.size));
        let earlier = steps.iter().map(|(length, stride)| length.saturating_sub(1).saturating_mul(*stride));
        member.size = earlier.fold(fields.chain(scalars).max().unwrap_or(0), u32::saturating_add);
        Some(member)
    }

    fn entry_point(&self, entry: &Instruction, resource_ids: &[u32]) -> Option<EntryPoint> {
        let [Operand::ExecutionModel(model), Operand::IdRef(function), Operand::LiteralString(name), interface @ ..] =
            &entry.operands[..]
        else {
            return None;
        };
        let stage = stage(*model)?;
        let threads = self.module.execution_modes.iter().find_map(|mode| match &mode.operands[..] {
            [target, Operand::ExecutionMode(ExecutionMode::LocalSize), x, y, z]
                if number(target) == Some(*function) =>
            {
                Some([number(x)?, number(y)?, number(z)?])
            }
            _ => None,
        });
        let used = self.ids_reached_from(*function);
        let resources = (0..resource_ids.len()).filter(|position| used.contains(&resource_ids[*position])).collect();
        let mut entry =
            EntryPoint { name: name.clone(), stage: stage.name(), threads, resources, ..EntryPoint::default() };
        for variable in interface.iter().filter_map(|id| self.definitions.get(&number(id)?)) {
            let has = |kind| variable.result_id.is_some_and(|id| self.has((id, None), kind));
            let (list, is_per_vertex) = match storage(variable)? {
                StorageClass::Input | StorageClass::Output if has(Decoration::Patch) => (&mut entry.patch, false),
                StorageClass::Output if has(Decoration::PerPrimitiveEXT) => (&mut entry.patch, true),
                StorageClass::Input => (
                    &mut entry.inputs,
                    matches!(stage, Stage::Hull | Stage::Domain | Stage::Geometry) || has(Decoration::PerVertexKHR),
                ),
                StorageClass::Output => (&mut entry.outputs, matches!(stage, Stage::Hull | Stage::Mesh)),
                _ => continue,
            };
            list.extend(self.stage_variable(variable, is_per_vertex));
        }
        Some(entry)
    }

    fn ids_reached_from(&self, root: u32) -> FxHashSet<u32> {
        let functions: FxHashMap<_, _> =
            self.module.functions.iter().map(|function| (function.def_id(), function)).collect();
        let (mut ids, mut pending) = (FxHashSet::default(), vec![root]);
        while let Some(id) = pending.pop() {
            if ids.insert(id)
                && let Some(function) = functions.get(&Some(id))
            {
                pending.extend(
                    function
                        .all_inst_iter()
                        .flat_map(|instruction| &instruction.operands)
                        .filter_map(Operand::id_ref_any),
                );
            }
        }
        ids
    }

    /// Gives nothing for a variable that is not made of numbers.
    fn stage_variable(&self, variable: &Instruction, is_per_vertex: bool) -> Option<StageVariable> {
        let subject = (variable.result_id?, None);
        let member = self.member(self.content(variable)?, subject, 0)?;
        let (rows, components) = match member.shape {
            Shape::Vector { length } => (1, length.min(4)),
            Shape::Matrix { rows, columns, .. } => (rows, columns.min(4)),
            _ => (1, 1),
        };
        let rows =
            member.array.iter().skip(is_per_vertex.into()).fold(rows, |rows, length| rows.saturating_mul(*length));
        let declared = self.value(subject, Decoration::UserSemantic).map(word_of);
        let (semantic, first) = split_index(
            declared.as_deref().or(member.name.split_once(".var.").map(|parts| parts.1)).unwrap_or(&member.name),
        );
        let has = |kind| self.has(subject, kind);
        let [linear, no_perspective] = match () {
            () if has(Decoration::Flat) => [Interpolation::Constant; 2],
            () if has(Decoration::Sample) => [Interpolation::Sample, Interpolation::NoPerspectiveSample],
            () if has(Decoration::Centroid) => [Interpolation::Centroid, Interpolation::NoPerspectiveCentroid],
            () => [Interpolation::Linear, Interpolation::NoPerspective],
        };
        Some(StageVariable {
            semantic: semantic.into(),
            indices: (0..rows.min(u16::MAX.into())).map(|row| first.saturating_add(row)).collect(),
            system_value: self.value(subject, Decoration::BuiltIn).map(word_of),
            location: self.amount(subject, Decoration::Location),
            first_component: self.amount(subject, Decoration::Component).unwrap_or(0) as u8,
            components: components as u8,
            component: member.component?,
            is_min_precision: member.is_min_precision,
            interpolation: if has(Decoration::NoPerspective) { no_perspective } else { linear },
            stream: self.amount(subject, Decoration::Stream).unwrap_or(0) as u8,
            used: (1 << components) - 1,
            dynamically_indexed: 0,
        })
    }
}
