//! Sorts what the application supplies into constant buffers and resources.

use cranelift_entity::EntityRef;
use hlslc_ir::{Module, Op, Resource, ResourceForm, ResourceId, Value, Values};
use hlslc_lang::{
    Access, Declaration, Field, Object, Qualifiers, Register, ResourceClass, ResourceKind, ResourceType, Struct, Type,
    TypeKind,
};
use hlslc_sema::tree::{self, GlobalKind};
use rustc_hash::FxHashMap;

use crate::function::Lowerer;
use crate::lvalue::Lvalue;
use crate::statics::GlobalBinding;
use crate::{Unit, messages};

/// The buffer of each block, and of `$Globals`.
type Blocks = FxHashMap<Option<tree::GlobalId>, ResourceId>;

/// Walks a global struct and hands its registers out to the resources in it.
struct Fields<'a> {
    owner: &'a Declaration,
    path: String,
    used_registers: [u32; 4],
    used_bindings: u32,
    /// For Vulkan, the first register on a struct of images and samplers numbers them all, whatever their classes.
    has_one_range: bool,
}

impl Unit<'_> {
    pub fn declare_uniforms(&mut self, module: &mut Module) {
        let mut blocks = Blocks::default();
        for (id, global) in &self.program.globals {
            match global.kind {
                GlobalKind::Block { is_texture_buffer } => {
                    let kind =
                        if is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
                    blocks.insert(Some(id), add_block(module, global.declaration.clone(), kind, ResourceForm::Block));
                }
                GlobalKind::Uniform { block } => {
                    self.globals[id] = self.declare_uniform(global, block, &mut blocks, module)
                }
                _ => {}
            }
        }
    }

    fn declare_uniform(
        &mut self,
        global: &tree::Global,
        block: Option<tree::GlobalId>,
        blocks: &mut Blocks,
        module: &mut Module,
    ) -> GlobalBinding {
        let (declaration, ty) = (&global.declaration, module.types.erased(global.ty));
        let kind = module.types.as_resource(module.types.innermost(ty));
        let own_buffer = Qualifiers::PUSH_CONSTANT | Qualifiers::SHADER_RECORD_NV | Qualifiers::SHADER_RECORD_EXT;
        let data = match kind {
            None if self.options.is_vulkan && declaration.is(own_buffer) => {
                let kind = ResourceType::new(ResourceKind::ConstantBuffer, Access::Read, ty);
                Some((add_resource(module, declaration.clone(), None, kind, ResourceForm::Variable), None))
            }
            None if self.has_data(ty, module) => {
                let buffer = *blocks.entry(block).or_insert_with(|| {
                    let declaration = Declaration::new(self.names.intern("$Globals"), declaration.location);
                    add_block(module, declaration, ResourceKind::ConstantBuffer, ResourceForm::Globals)
                });
                Some((buffer, add_member(module, buffer, Field::new(declaration.clone(), ty))))
            }
            _ => None,
        };
        let resources = module.resources.next_key();
        if let Some(kind) = kind {
            let id = add_resource(module, declaration.clone(), Some(ty), kind, ResourceForm::Variable);
            let resource = &mut module.resources[id];
            (resource.source_type, resource.block) = (global.ty, block.and_then(|_| blocks.get(&block).copied()));
        } else if module.types.contains_resource(ty) {
            let path = self.names.text(declaration.name).to_owned();
            use ResourceKind::{ConstantBuffer, RawBuffer, StructuredBuffer, TextureBuffer};
            let is_buffer = |kind| {
                matches!(
                    kind,
                    TypeKind::Resource(ResourceType {
                        kind: ConstantBuffer | RawBuffer | StructuredBuffer | TextureBuffer,
                        ..
                    })
                )
            };
            let has_one_range = self.options.is_vulkan && data.is_none() && !module.types.contains(ty, &is_buffer);
            let mut fields =
                Fields { owner: declaration, path, used_registers: [0; 4], used_bindings: 0, has_one_range };
            self.declare_fields(&mut fields, ty, declaration.qualifiers, module);
            // Only Direct3D's registers depend on the block that a struct is in.
            let owner = block.filter(|_| !self.options.is_vulkan).and_then(|_| blocks.get(&block).copied());
            module.resources.values_mut().skip(resources.as_u32() as usize).for_each(|field| field.block = owner);
        }
        GlobalBinding::Uniform { data, resources }
    }

    fn has_data(&self, ty: Type, module: &Module) -> bool {
        let types = &module.types;
        types.contains(ty, &|kind| {
            matches!(kind, TypeKind::Numeric(..) | TypeKind::Object(Object::BufferPointer { .. } | Object::Inline(_)))
        }) || (types.is_aggregate(ty) && !types.contains_resource(ty))
    }

    fn declare_fields(&mut self, fields: &mut Fields<'_>, ty: Type, qualifiers: Qualifiers, module: &mut Module) {
        if let Some(kind) = module.types.as_resource(module.types.innermost(ty)) {
            let mut declaration = fields.share(kind.class(), module.types.flat_length(ty).unwrap_or(1));
            (declaration.name, declaration.qualifiers) = (self.names.intern(&fields.path), qualifiers);
            add_resource(module, declaration, Some(ty), kind, ResourceForm::Field);
            return;
        }
        if self.options.is_vulkan && module.types.as_array(ty).is_some() {
            // DXC names the elements for Vulkan by one index in brackets.
            let length = fields.path.len();
            for index in 0..module.types.flat_length(ty).unwrap_or(0) {
                fields.path += &format!("[{index}]");
                self.declare_fields(fields, module.types.innermost(ty), qualifiers, module);
                fields.path.truncate(length);
            }
            return;
        }
        for index in 0..module.types.member_count(ty) {
            let member = module.types.member(ty, index);
            if !module.types.contains_resource(member) {
                continue;
            }
            let length = fields.path.len();
            let field = module.types.as_struct(ty).map(|definition| &definition.fields[index as usize]);
            fields.path.push('.');
            match field {
                Some(field) if field.is_base && self.options.is_vulkan => fields.path += &index.to_string(),
                Some(field) if field.is_base => {
                    fields.path += module.types.as_struct(member).map_or("", |base| self.names.text(base.name));
                }
                Some(field) => fields.path += self.names.text(field.declaration.name),
                None => fields.path += &index.to_string(),
            }
            let qualifiers = qualifiers | field.map(|field| field.declaration.qualifiers).unwrap_or_default();
            self.declare_fields(fields, member, qualifiers, module);
            fields.path.truncate(length);
        }
    }
}

impl Fields<'_> {
    /// The owner's declaration, with the next `count` of its registers and bindings.
    fn share(&mut self, class: ResourceClass, count: u32) -> Declaration {
        let mut declaration = self.owner.clone();
        let used = &mut self.used_registers[class as usize];
        if let Some(annotations) = &mut declaration.annotations {
            for Register { slot, .. } in &mut annotations.registers {
                let before = if self.has_one_range { self.used_bindings } else { *used };
                *slot = slot.map(|(letter, number)| (letter, number.saturating_add(before)));
            }
            annotations.binding =
                annotations.binding.map(|(binding, set)| (binding.saturating_add(self.used_bindings), set));
            if self.has_one_range {
                annotations.registers.truncate(1);
            }
            annotations.registers.retain(|register| {
                register.slot.is_none_or(|(letter, _)| self.has_one_range || letter == class.letter())
            });
        }
        *used = used.saturating_add(count);
        self.used_bindings = self.used_bindings.saturating_add(count);
        declaration
    }
}

fn add_resource(
    module: &mut Module,
    mut declaration: Declaration,
    ty: Option<Type>,
    kind: ResourceType,
    form: ResourceForm,
) -> ResourceId {
    if let Some(annotations) = declaration.annotations.as_mut().filter(|annotations| annotations.registers.len() > 1) {
        let is_own = |register: &&Register| register.slot.is_some_and(|(letter, _)| letter == kind.class().letter());
        let chosen = annotations.registers.iter().rfind(is_own).unwrap_or(&annotations.registers[0]);
        annotations.registers = vec![*chosen];
    }
    let ty = ty.unwrap_or_else(|| module.types.intern(TypeKind::Resource(kind)));
    module.resources.push(Resource { declaration, ty, kind, form, source_type: ty, block: None })
}

fn add_block(module: &mut Module, declaration: Declaration, kind: ResourceKind, form: ResourceForm) -> ResourceId {
    let contents = module.types.add_struct(Struct::new(declaration.name, declaration.location, Vec::new()));
    add_resource(module, declaration, None, ResourceType::new(kind, Access::Read, contents), form)
}

fn add_member(module: &mut Module, block: ResourceId, field: Field) -> Option<u32> {
    let TypeKind::Struct(contents) = module.types.kind(module.resources[block].kind.element) else { return None };
    let fields = &mut module.types.structs[contents].fields;
    fields.push(field);
    Some(fields.len() as u32 - 1)
}

impl Lowerer<'_, '_> {
    pub fn uniform(&mut self, ty: Type, data: Option<(ResourceId, Option<u32>)>, mut resources: ResourceId) -> Lvalue {
        let place = data.map(|(buffer, member)| {
            let handle = self.handle(buffer);
            let contents = self.b.emit(Op::Contents, self.b.module.resources[buffer].kind.element, &[handle]);
            member.map_or(contents, |member| self.b.access(contents, member))
        });
        match place {
            Some(place) if !self.b.module.types.contains_resource(ty) => self.at(place),
            _ => {
                let value = self.gather(ty, place, &mut resources);
                self.temporary(value)
            }
        }
    }

    fn handle(&mut self, resource: ResourceId) -> Value {
        let operands = [self.b.u32(0), self.b.bool(false)];
        self.b.emit(Op::Handle(resource), self.b.module.resources[resource].ty, &operands)
    }

    /// Builds a value from the data at `place` and the resources from `next` on.
    fn gather(&mut self, ty: Type, place: Option<Value>, next: &mut ResourceId) -> Value {
        let types = &self.b.module.types;
        if types.as_resource(types.innermost(ty)).is_some() {
            return self.handle(std::mem::replace(next, ResourceId::new(next.index() + 1)));
        }
        if !types.contains_resource(ty) {
            return match place {
                Some(place) => self.b.load(place),
                None => self.b.undefined(ty),
            };
        }
        if types.flat_length(ty).is_none() {
            self.b.error(messages::UNBOUNDED_STRUCT_ARRAY);
        }
        let members: Values = (0..self.b.module.types.member_count(ty))
            .map(|index| {
                let place = place.map(|place| self.b.access(place, index));
                self.gather(self.b.module.types.member(ty, index), place, next)
            })
            .collect();
        self.b.compose(ty, &members)
    }
}
