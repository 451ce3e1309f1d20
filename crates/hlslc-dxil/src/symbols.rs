//! An LLVM module under construction, with the types and symbols that stand for the program's declarations.

use hlslc_ir::{ResourceForm, ResourceId};
use hlslc_lang::layout::matrix_vectors;
use hlslc_lang::{
    Access, Field, Object, ResourceKind, ResourceType, Scalar, Shape, Stage, StructId, Type, TypeKind, Types,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::llvm::{self, AddressSpace, AttributeFlags, Attributes, Constant, Linkage, TypeId};
use crate::mangle;
use crate::opcode::named_type;
use crate::options::DenormalMode;
use crate::program::{Program, Routine, RoutineRole};
use crate::resources::kind_of;
use crate::stage::node::Record;

/// The ways in which a type is laid out in LLVM's types. Booleans are words in all.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// What a library's functions exchange: vectors, and matrices in structs.
    Vectors,
    /// Vectors and matrices are flat arrays, because the validator allows no vectors here.
    Arrays,
    /// What reflection reads: a matrix is an array of its stored vectors, minimum precision takes 32 bits, and
    /// fields that take no room are left out.
    Host,
}

pub struct Symbols<'a> {
    pub program: &'a Program<'a>,
    pub llvm: llvm::Module,
    /// One for each of the program's routines.
    pub routines: Vec<llvm::Value>,
    structs: FxHashMap<(StructId, Form), TypeId>,
    used_names: FxHashSet<String>,
    /// The type that describes each resource in metadata, and in a library its global.
    resources: FxHashMap<ResourceId, (TypeId, Option<llvm::Value>)>,
}

/// The type of a scalar in a register.
pub fn scalar_type(scalar: Scalar) -> TypeId {
    match scalar.erased() {
        Scalar::Bool => TypeId::I1,
        Scalar::I16 | Scalar::U16 | Scalar::MinInt | Scalar::MinUint => TypeId::I16,
        Scalar::I64 | Scalar::U64 => TypeId::I64,
        Scalar::F16 | Scalar::MinFloat => TypeId::F16,
        Scalar::F32 => TypeId::F32,
        Scalar::F64 => TypeId::F64,
        _ => TypeId::I32,
    }
}

/// Whether reflection shows a field.
pub fn is_reflected(types: &Types, field: &Field) -> bool {
    let ty = types.innermost(field.ty);
    ty.is_numeric() || types.as_struct(ty).is_some_and(|inner| !field.is_base || !inner.fields.is_empty())
}

/// The name of a resource's type in HLSL, without its arguments.
pub fn resource_class_name(resource: ResourceType) -> String {
    let prefix = match resource.access {
        _ if matches!(resource.kind, ResourceKind::Feedback { .. }) => "",
        Access::Read => "",
        Access::ReadWrite => "RW",
        Access::RasterizerOrdered => "RasterizerOrdered",
        Access::Append => "Append",
        Access::Consume => "Consume",
    };
    let name = match resource.kind {
        ResourceKind::TypedBuffer => "Buffer",
        ResourceKind::RawBuffer => "ByteAddressBuffer",
        ResourceKind::ConstantBuffer => "ConstantBuffer",
        ResourceKind::TextureBuffer => "TextureBuffer",
        ResourceKind::Sampler { comparison: false } => "SamplerState",
        ResourceKind::Sampler { comparison: true } => "SamplerComparisonState",
        ResourceKind::AccelerationStructure => "RaytracingAccelerationStructure",
        _ => return format!("{prefix}{:?}", kind_of(resource)),
    };
    [prefix, name].concat()
}

impl<'a> Symbols<'a> {
    /// Declares the program's routines and resources.
    pub fn new(program: &'a Program<'a>) -> Symbols<'a> {
        let mut this = Symbols {
            program,
            llvm: llvm::Module::new(program.options.native_16bit),
            routines: Vec::new(),
            structs: FxHashMap::default(),
            used_names: program.routines.iter().map(|routine| routine.symbol.clone()).collect(),
            resources: FxHashMap::default(),
        };
        this.routines = program.routines.iter().map(|routine| this.declare_routine(routine)).collect();
        program.resources.all.iter().for_each(|resource| this.declare_resource(resource.source));
        this
    }

    /// `name`, or it with a number if a type or a symbol has it.
    pub fn unique_name(&mut self, mut name: String) -> String {
        if self.used_names.contains(&name) {
            name = format!("{name}.{}", self.used_names.len());
        }
        self.used_names.insert(name.clone());
        name
    }

    /// The form of what lies in an address space.
    pub fn form_in(&self, space: AddressSpace) -> Form {
        if space == AddressSpace::Default && self.program.options.is_library() { Form::Vectors } else { Form::Arrays }
    }

    /// The type of a value in a register.
    pub fn value_type(&mut self, ty: Type) -> TypeId {
        match self.program.module.types.kind(ty) {
            TypeKind::Numeric(scalar, Shape::Scalar) => scalar_type(scalar),
            TypeKind::Numeric(scalar, Shape::Vector(length)) => self.llvm.types.vector(scalar_type(scalar), length),
            _ => self.memory_type(ty, Form::Vectors, false),
        }
    }

    pub fn memory_type(&mut self, ty: Type, form: Form, row_major: bool) -> TypeId {
        let types = &self.program.module.types;
        match types.kind(ty) {
            TypeKind::Numeric(scalar, shape) => self.numeric_type(scalar, shape, form, row_major),
            TypeKind::Enum { underlying, .. } => scalar_type(underlying),
            TypeKind::Array { element, .. } | TypeKind::Object(Object::Patch { element, .. }) => {
                let element = self.memory_type(element, form, row_major);
                self.llvm.types.array(element, types.member_count(ty))
            }
            TypeKind::Struct(id) => self.struct_type(id, form, None),
            TypeKind::Resource(_) => named_type("Handle", TypeId::VOID, &mut self.llvm),
            TypeKind::Object(Object::Node { kind, record }) => {
                let name =
                    if Record::new(types, kind, record).is_records() { "NodeRecordHandle" } else { "NodeHandle" };
                named_type(name, TypeId::VOID, &mut self.llvm)
            }
            TypeKind::Object(_) => TypeId::I32,
            TypeKind::Void | TypeKind::Error => TypeId::VOID,
        }
    }

    fn numeric_type(&mut self, scalar: Scalar, shape: Shape, form: Form, row_major: bool) -> TypeId {
        let element = match scalar {
            Scalar::Bool => TypeId::I32,
            Scalar::MinFloat if form == Form::Host => TypeId::F32,
            Scalar::MinInt | Scalar::MinUint if form == Form::Host => TypeId::I32,
            _ => scalar_type(scalar),
        };
        let types = &mut self.llvm.types;
        match (shape, form) {
            (Shape::Scalar, _) => element,
            (_, Form::Arrays) => types.array(element, shape.lanes()),
            (Shape::Vector(length), _) => types.vector(element, length),
            (Shape::Matrix { rows, columns }, _) => {
                let (count, length) = matrix_vectors(rows, columns, row_major || form == Form::Vectors);
                let vector = types.vector(element, length);
                let vectors = types.array(vector, count);
                match form {
                    Form::Host if count == 1 => vector,
                    Form::Host => vectors,
                    _ => types.structure(&format!("class.matrix.{}.{rows}.{columns}", scalar.name()), &[vectors]),
                }
            }
        }
    }

    /// The struct of a `cbuffer` block has the block's `name`.
    fn struct_type(&mut self, id: StructId, form: Form, name: Option<&str>) -> TypeId {
        if let Some(&known) = self.structs.get(&(id, form)) {
            return known;
        }
        let types = &self.program.module.types;
        let definition = &types.structs[id];
        let fields = definition.fields.iter().filter(|field| form != Form::Host || is_reflected(types, field));
        let fields: SmallVec<[_; 16]> =
            fields.map(|field| self.memory_type(field.ty, form, field.is_row_major())).collect();
        let keyword = if definition.is_class { "class." } else { "struct." };
        let own = if definition.name.is_empty() { "anon" } else { &self.program.names[definition.name] };
        let name = name.map_or_else(|| [keyword, own].concat(), str::to_owned);
        let is_taken_for_code = form == Form::Host && self.used_names.contains(&name);
        let name = self.unique_name(if is_taken_for_code { ["hostlayout.", &name].concat() } else { name });
        let ty = self.llvm.types.structure(&name, &fields);
        self.structs.insert((id, form), ty);
        ty
    }

    /// The type of a struct, if the module has needed it.
    pub fn existing_struct(&self, id: StructId, form: Form) -> Option<TypeId> {
        self.structs.get(&(id, form)).copied()
    }

    /// The type of a parameter or a variable that is reached through a pointer.
    pub fn pointer_type(&mut self, ty: Type, space: AddressSpace) -> TypeId {
        let pointee = self.memory_type(ty, self.form_in(space), false);
        self.llvm.types.pointer(pointee, space)
    }

    fn declare_routine(&mut self, routine: &Routine) -> llvm::Value {
        let program = self.program;
        let function = program.function(routine);
        let globals = program.argument_globals(routine).map(|id| (program.module.globals[id].ty, true));
        let parameters =
            globals.chain(function.parameters.iter().map(|parameter| (parameter.ty, parameter.by_reference)));
        let parameters: Vec<_> = parameters
            .map(
                |(ty, by_reference)| {
                    if by_reference { self.pointer_type(ty, AddressSpace::Default) } else { self.value_type(ty) }
                },
            )
            .collect();
        let result = self.value_type(function.result);
        let mut attributes = Attributes::default();
        let is_shader =
            matches!(routine.role, RoutineRole::Entry(index) if !program.module.entries[index].stage.is_ray_tracing());
        attributes.flags.set(AttributeFlags::NOUNWIND, !is_shader);
        attributes.flags.set(AttributeFlags::NOINLINE, function.no_inline);
        match program.options.denormals {
            _ if routine.role == RoutineRole::Import => {}
            DenormalMode::Any => {}
            DenormalMode::Preserve => attributes.strings.push(("fp32-denorm-mode".into(), "preserve".into())),
            DenormalMode::FlushToZero => attributes.strings.push(("fp32-denorm-mode".into(), "ftz".into())),
        }
        if let RoutineRole::Entry(index) = routine.role
            && let entry = &program.module.entries[index]
            && entry.attributes.wave_ops_include_helper_lanes
            && entry.stage == Stage::Pixel
            && program.options.has_model(7)
        {
            attributes.strings.push(("waveops-include-helper-lanes".into(), String::new()));
        }
        let linkage = if routine.role == RoutineRole::Internal { Linkage::Internal } else { Linkage::External };
        let ty = self.llvm.types.function(result, &parameters);
        self.llvm.add_function(llvm::Function { name: routine.symbol.clone(), ty, linkage, attributes, body: None })
    }

    /// The struct that stands for one resource: the contents of a constant buffer, or a class around an element.
    fn resource_struct(&mut self, id: ResourceId) -> TypeId {
        let Program { module, names, .. } = self.program;
        let resource = &module.resources[id];
        let (ty, name) = (resource.kind, &names[resource.declaration.name]);
        if let (ResourceForm::Block | ResourceForm::Globals, TypeKind::Struct(members)) =
            (resource.form, module.types.kind(ty.element))
        {
            return self.struct_type(members, Form::Host, Some(name));
        }
        let has_element = ty.element != Type::VOID && !matches!(ty.kind, ResourceKind::Feedback { .. });
        let element = if has_element { self.memory_type(ty.element, Form::Host, ty.row_major) } else { TypeId::I32 };
        let name = match ty.kind {
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => self.unique_name(name.to_owned()),
            _ if !has_element => ["struct.", &resource_class_name(ty)].concat(),
            _ => {
                let name = format!("class.{}<{}>", resource_class_name(ty), self.spelling(ty.element, element));
                // Each structured buffer has an annotation of its own, and so a type of its own.
                if ty.element.is_numeric() && kind_of(ty).is_typed() { name } else { self.unique_name(name) }
            }
        };
        self.llvm.types.structure(&name, &[element])
    }

    fn spelling(&self, ty: Type, lowered: TypeId) -> String {
        match (self.program.module.types.kind(ty), &self.llvm.types[lowered]) {
            (TypeKind::Numeric(scalar, Shape::Scalar), _) => scalar.name().into(),
            (TypeKind::Numeric(scalar, Shape::Vector(length)), _) => format!("vector<{}, {length}> ", scalar.name()),
            (TypeKind::Numeric(scalar, Shape::Matrix { rows, columns }), _) => {
                format!("matrix<{}, {rows}, {columns}> ", scalar.name())
            }
            (TypeKind::Struct(id), _) => self.program.names[self.program.module.types.structs[id].name].into(),
            _ => "array".into(),
        }
    }

    fn declare_resource(&mut self, id: ResourceId) {
        let Program { module, names, options, .. } = self.program;
        let resource = &module.resources[id];
        let single = self.resource_struct(id);
        let length = module.types.as_array(resource.ty).map(|_| module.types.flat_length(resource.ty).unwrap_or(0));
        let range_of =
            |this: &mut Self, element| length.map_or(element, |length| this.llvm.types.array(element, length));
        let described = range_of(self, single);
        let global = options.is_library().then(|| {
            let element =
                if options.has_model(6) { named_type("Handle", TypeId::VOID, &mut self.llvm) } else { single };
            let name = match resource.kind.kind {
                ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
                    names[resource.declaration.name].to_owned()
                }
                _ => mangle::resource_name(&module.types, names, resource),
            };
            let is_taken = self
                .llvm
                .globals
                .iter()
                .map(|global| &global.name)
                .chain(self.program.routines.iter().map(|routine| &routine.symbol))
                .any(|other| *other == name);
            let global = llvm::Global {
                name: if is_taken { self.unique_name(name) } else { name },
                content: range_of(self, element),
                space: AddressSpace::Default,
                linkage: Linkage::External,
                is_constant: true,
                initializer: None,
                alignment: 4,
            };
            self.used_names.insert(global.name.clone());
            self.llvm.add_global(global)
        });
        self.resources.insert(id, (described, global));
    }

    /// The struct that [`Symbols::resource_symbol`] points to, or to an array of.
    pub fn resource_type(&self, id: ResourceId) -> TypeId {
        match self.llvm.types[self.resources[&id].0] {
            llvm::Type::Array(element, _) => element,
            _ => self.resources[&id].0,
        }
    }

    /// The global from which a library loads a resource.
    pub fn resource_global(&self, id: ResourceId) -> Option<llvm::Value> {
        self.resources[&id].1
    }

    /// The pointer that stands for a resource in metadata.
    pub fn resource_symbol(&mut self, id: ResourceId) -> llvm::Value {
        let (described, global) = self.resources[&id];
        let pointer = self.llvm.types.pointer(described, AddressSpace::Default);
        match global {
            Some(global) if self.llvm.type_of(global) == pointer => global,
            Some(global) => self.llvm.constant(pointer, Constant::Cast(llvm::CastOperator::BitCast, global)),
            None => self.llvm.undefined(pointer),
        }
    }
}
