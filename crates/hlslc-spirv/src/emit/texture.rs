//! Sampling, reading, writing and measuring images.

use hlslc_ir::Value;
use hlslc_lang::{Operation, ResourceKind, Scalar, TextureOperand, Type};
use spirv::{Capability, ImageFormat, ImageOperands, Op, StorageClass};

use super::Emitter;
use super::memory::Pointer;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words};

/// The optional operands of an image instruction, which must be added in the order of their bits.
struct Optional {
    mask: ImageOperands,
    ids: Words,
}

impl Optional {
    fn new() -> Optional {
        Optional { mask: ImageOperands::NONE, ids: Words::new() }
    }

    fn add(&mut self, kind: ImageOperands, ids: &[Id]) {
        self.mask |= kind;
        self.ids.extend_from_slice(ids);
    }

    fn append_to(self, operands: &mut Words) {
        if !self.mask.is_empty() {
            operands.push(self.mask.bits());
            operands.extend(self.ids);
        }
    }
}

/// The instruction for a read, and the one that also gives its residency.
fn read_instruction(operation: Operation, is_storage: bool) -> (Op, Op) {
    use Operation::*;
    match operation {
        Sample | SampleBias => (Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod),
        SampleLevel | SampleGrad => (Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod),
        SampleCmp | SampleCmpBias => (Op::ImageSampleDrefImplicitLod, Op::ImageSparseSampleDrefImplicitLod),
        SampleCmpLevel | SampleCmpLevelZero | SampleCmpGrad => {
            (Op::ImageSampleDrefExplicitLod, Op::ImageSparseSampleDrefExplicitLod)
        }
        Gather(_) => (Op::ImageGather, Op::ImageSparseGather),
        GatherCmp(_) => (Op::ImageDrefGather, Op::ImageSparseDrefGather),
        _ if is_storage => (Op::ImageRead, Op::ImageSparseRead),
        _ => (Op::ImageFetch, Op::ImageSparseFetch),
    }
}

impl Emitter<'_> {
    pub(super) fn texture_operation(
        &mut self,
        value: Value,
        operation: Operation,
        ty: Type,
        operands: &[Value],
    ) -> Option<Id> {
        use Operation::*;
        Some(match operation {
            GatherRaw
            | GatherCmp(hlslc_lang::Channel::Green | hlslc_lang::Channel::Blue | hlslc_lang::Channel::Alpha) => {
                return None;
            }
            CalculateLod | CalculateLodUnclamped => self.query_lod(operation, ty, operands),
            _ if operation.reads_texture() => self.read_texture(value, operation, ty, operands),
            Status => *self.function.statuses.get(&operands[0])?,
            CheckAccessFullyMapped => {
                self.require(Capability::SparseResidency);
                let status = self.id(operands[0]);
                self.emit(Op::ImageSparseTexelsResident, ty, &[status])
            }
            TextureStore => self.write_texture(operands),
            SubpassLoad => {
                let mut ids =
                    Words::from_slice(&[self.image(operands[0]), self.splat_constant(Type::vector(Scalar::I32, 2), 0)]);
                self.texel_operands(operands[0], operands.get(1).copied().unwrap_or(Value::NONE), false)
                    .append_to(&mut ids);
                self.emit(Op::ImageRead, ty, &ids)
            }
            BufferSize if self.resource_of(operands[0]).0.kind != ResourceKind::TypedBuffer => {
                self.buffer_length(operands[0])
            }
            TextureSize | BufferSize | TextureLevels | TextureSamples => {
                self.require(Capability::ImageQuery);
                let mut ids = Words::from_elem(self.image(operands[0]), 1);
                let op = match operation {
                    TextureLevels => Op::ImageQueryLevels,
                    TextureSamples => Op::ImageQuerySamples,
                    TextureSize if !operands[1].is_none() => {
                        ids.push(self.integer_id(operands[1]));
                        Op::ImageQuerySizeLod
                    }
                    _ => Op::ImageQuerySize,
                };
                self.emit(op, ty, &ids)
            }
            _ => return None,
        })
    }

    /// The image of a handle, without any sampler that it comes with.
    fn image(&mut self, handle: Value) -> Id {
        let id = self.id(handle);
        if !self.is_combined(handle) {
            return id;
        }
        let (resource, declared) = self.resource_of(handle);
        let ty = self.image_type(resource, declared);
        let image = self.emit_typed(Op::Image, ty, &[id]);
        self.mark_non_uniform(image, self.is_non_uniform(handle));
        image
    }

    fn sampled_image(&mut self, texture: Value, sampler: Value) -> Id {
        let (resource, declared) = self.resource_of(texture);
        let is_combined = |this: &Self, handle| {
            this.resource_of(handle)
                .1
                .is_some_and(|it| it.declaration.is(hlslc_lang::Qualifiers::COMBINED_IMAGE_SAMPLER))
        };
        if sampler.is_none() || is_combined(self, texture) && is_combined(self, sampler) {
            return self.id(texture);
        }
        let operands = [self.image(texture), self.id(sampler)];
        let image = self.image_type(resource, declared);
        let ty = self.out.unique_type(Op::TypeSampledImage, &[image]);
        let id = self.emit_typed(Op::SampledImage, ty, &operands);
        self.mark_non_uniform(id, self.is_non_uniform(texture) || self.is_non_uniform(sampler));
        id
    }

    fn read_texture(&mut self, value: Value, operation: Operation, ty: Type, operands: &[Value]) -> Id {
        let operand = |which: TextureOperand| operands[which as usize];
        let (texture, coordinate) = (operand(TextureOperand::Texture), operand(TextureOperand::Coordinate));
        let (resource, declared) = self.resource_of(texture);
        if !operand(TextureOperand::Compare).is_none()
            && !crate::formats::texel_shape(&self.module.types, resource).0.is_float()
        {
            return self.error(Message::NoVulkanForm("a comparison with a texture of integers"));
        }
        let mut ids = Words::new();
        let mut optional = if operation == Operation::TextureLoad {
            if resource.is_writable() && self.image_format(resource, declared) == ImageFormat::Unknown {
                self.require(Capability::StorageImageReadWithoutFormat);
            }
            ids.extend([self.image(texture), self.integer_id(coordinate)]);
            let mut optional = Optional::new();
            if resource.has_levels() {
                optional.add(ImageOperands::LOD, &[self.integer_id(operand(TextureOperand::Level))]);
            }
            optional
        } else {
            let coordinate = self.id_as(coordinate, Scalar::F32);
            ids.extend([self.sampled_image(texture, operand(TextureOperand::Sampler)), coordinate]);
            match operation {
                Operation::Gather(channel) => ids.push(self.u32_id(channel as u32)),
                _ if !operand(TextureOperand::Compare).is_none() => {
                    ids.push(self.id_as(operand(TextureOperand::Compare), Scalar::F32))
                }
                _ => {}
            }
            self.level_operands(operation, operands)
        };
        self.add_offset(&mut optional, operation, operand(TextureOperand::Offset));
        let clamp = operand(TextureOperand::Clamp);
        if operation == Operation::TextureLoad {
            let texel = self.texel_operands(texture, operand(TextureOperand::Level), false);
            optional.add(texel.mask, &texel.ids);
        } else if !clamp.is_none() {
            self.require(Capability::MinLod);
            optional.add(ImageOperands::MIN_LOD, &[self.id_as(clamp, Scalar::F32)]);
        }
        optional.append_to(&mut ids);
        let (plain, sparse) = read_instruction(operation, resource.is_writable());
        if !self.function.statuses.contains_key(&value) {
            return self.emit(plain, ty, &ids);
        }
        self.require(Capability::SparseResidency);
        let members = [self.type_id(Type::U32), self.type_id(ty)];
        let pair = self.out.unique_type(Op::TypeStruct, &members);
        let result = self.emit_typed(sparse, pair, &ids);
        let status = self.emit(Op::CompositeExtract, Type::U32, &[result, 0]);
        self.function.statuses.insert(value, status);
        self.emit(Op::CompositeExtract, ty, &[result, 1])
    }

    /// The operands that choose a sample's level of detail.
    fn level_operands(&mut self, operation: Operation, operands: &[Value]) -> Optional {
        use Operation::*;
        if matches!(operation, Sample | SampleBias | SampleCmp | SampleCmpBias) {
            self.need_derivatives();
        }
        let mut optional = Optional::new();
        let mut float = |which: TextureOperand| self.id_as(operands[which as usize], Scalar::F32);
        match operation {
            SampleBias | SampleCmpBias => optional.add(ImageOperands::BIAS, &[float(TextureOperand::Level)]),
            SampleLevel | SampleCmpLevel => optional.add(ImageOperands::LOD, &[float(TextureOperand::Level)]),
            SampleGrad | SampleCmpGrad => {
                optional
                    .add(ImageOperands::GRAD, &[float(TextureOperand::GradientX), float(TextureOperand::GradientY)]);
            }
            SampleCmpLevelZero => optional.add(ImageOperands::LOD, &[self.splat_constant(Type::F32, 0)]),
            _ => {}
        }
        optional
    }

    fn add_offset(&mut self, optional: &mut Optional, operation: Operation, offset: Value) {
        let constants = &self.module.constants;
        if offset.is_none()
            || constants.is_undefined(offset)
            || constants.as_splat(offset).is_some_and(|each| each.is_zero())
        {
            return;
        } else if offset.is_constant() {
            return optional.add(ImageOperands::CONST_OFFSET, &[self.id(offset)]);
        } else if !matches!(operation, Operation::Gather(_) | Operation::GatherCmp(_)) {
            self.error(Message::VariableOffset);
        }
        self.require(Capability::ImageGatherExtended);
        optional.add(ImageOperands::OFFSET, &[self.integer_id(offset)]);
    }

    /// The sample index if the image is multisampled, and what makes a coherent access visible to others.
    fn texel_operands(&mut self, texture: Value, sample: Value, is_write: bool) -> Optional {
        let (resource, mut optional) = (self.resource_of(texture).0, Optional::new());
        if !sample.is_none() && !resource.has_levels() {
            optional.add(ImageOperands::SAMPLE, &[self.integer_id(sample)]);
        }
        if self.options.vulkan_memory_model && resource.is_writable() && self.is_coherent(texture) {
            let direction =
                if is_write { ImageOperands::MAKE_TEXEL_AVAILABLE } else { ImageOperands::MAKE_TEXEL_VISIBLE };
            optional.add(direction | ImageOperands::NON_PRIVATE_TEXEL, &[self.memory_scope(false)]);
        }
        optional
    }

    fn write_texture(&mut self, operands: &[Value]) -> Id {
        let (resource, declared) = self.resource_of(operands[0]);
        if self.image_format(resource, declared) == ImageFormat::Unknown {
            self.require(Capability::StorageImageWriteWithoutFormat);
        }
        let mut ids = Words::from_slice(&[self.image(operands[0]), self.integer_id(operands[1]), self.id(operands[3])]);
        self.texel_operands(operands[0], operands[2], true).append_to(&mut ids);
        self.code.push(Op::ImageWrite, &ids);
        NO_ID
    }

    fn query_lod(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Id {
        self.require(Capability::ImageQuery);
        self.need_derivatives();
        let coordinate = self.id_as(operands[TextureOperand::Coordinate as usize], Scalar::F32);
        let image =
            self.sampled_image(operands[TextureOperand::Texture as usize], operands[TextureOperand::Sampler as usize]);
        let both = self.emit(Op::ImageQueryLod, Type::vector(Scalar::F32, 2), &[image, coordinate]);
        self.emit(Op::CompositeExtract, ty, &[both, (operation == Operation::CalculateLodUnclamped).into()])
    }

    fn buffer_length(&mut self, handle: Value) -> Id {
        let pointer = self.descriptor_pointer(handle, false);
        let block = self.address(&pointer);
        let length = self.emit(Op::ArrayLength, Type::U32, &[block, 0]);
        if self.resource_of(handle).0.kind != ResourceKind::RawBuffer {
            return length;
        }
        let word_size = self.u32_id(4);
        self.emit(Op::IMul, Type::U32, &[length, word_size])
    }

    /// The target of an atomic operation: `handle, coordinate, sample or nothing`.
    pub(super) fn texel_pointer(&mut self, operands: &[Value], ty: Type) -> Pointer {
        let (resource, declared) = self.resource_of(operands[0]);
        use ImageFormat::*;
        if !matches!(self.image_format(resource, declared), R32i | R32ui | R32f | R64i | R64ui) {
            self.error(Message::NoVulkanForm(
                "an atomic operation on an image without a format of one 32-bit or 64-bit channel",
            ));
        }
        let descriptor = self.descriptor_pointer(operands[0], false);
        let sample = if operands[2].is_none() { self.u32_id(0) } else { self.integer_id(operands[2]) };
        let (ids, pointee) = ([self.address(&descriptor), self.integer_id(operands[1]), sample], self.type_id(ty));
        let pointer_type = self.pointer_type(StorageClass::Image, pointee);
        let id = self.emit_typed(Op::ImageTexelPointer, pointer_type, &ids);
        self.mark_non_uniform(id, descriptor.is_non_uniform);
        Pointer { is_fixed: false, ..Pointer::new(id, StorageClass::Image, ty, pointee) }
    }
}
