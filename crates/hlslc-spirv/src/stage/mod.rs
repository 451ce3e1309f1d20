//! The variables that pass between stages.
//!
//! An entry point's parameters are taken apart into one SPIR-V variable for each semantic. Each such variable is a new
//! global of the IR, and `access.rs` redirects loads and stores to it.

pub mod access;
mod built_in;
mod locations;

use hlslc_interface::semantic::{Passing, SignaturePoint, SystemValue, split_index};
use hlslc_ir::{Global, GlobalId, Module, Space, Value};
use hlslc_lang::{Declaration, Object, Qualifiers, Scalar, Stage, Type, TypeKind, Types};
use hlslc_source::{Diagnostics, Location, Name, Names};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{BuiltIn, Decoration};

use crate::Options;
use crate::layout::first_scalar;
use crate::messages::Message;

/// An `Input` or `Output` variable.
pub struct StageVariable {
    pub global: GlobalId,
    /// An index into the module's entries.
    pub entry: usize,
    pub is_output: bool,
    /// With its index, if that was written or is not 0.
    pub semantic: String,
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    /// The first component in a location that is shared.
    pub component: Option<u32>,
    pub decorations: SmallVec<[Decoration; 2]>,
    /// The geometry shader's stream that it belongs to.
    pub stream: u32,
    /// The index of an `SV_Target`.
    target: Option<u32>,
    /// How many locations it takes, and how many components of each.
    size: (u32, u32),
    source: Location,
}

#[derive(Default)]
pub struct StageVariables {
    pub list: Vec<StageVariable>,
    /// The streams of geometry shaders, with their numbers.
    pub streams: Vec<(GlobalId, u32)>,
    parameters: FxHashMap<GlobalId, Parameter>,
    leaves: Vec<Leaf>,
}

struct Parameter {
    entry: usize,
    outer: Outer,
    root: Node,
}

/// What stands between a parameter and the data of one vertex.
#[derive(Clone, Copy, PartialEq)]
enum Outer {
    Nothing,
    /// An index, which moves to each of the variables.
    Array(u32),
    /// A stream's next vertex.
    Stream,
    /// Nothing in the source, but the variables have an element for each of a hull shader's invocations.
    Invocation(u32),
}

enum Node {
    Struct(Vec<Node>),
    /// An index into the leaves.
    Leaf(usize),
    Invalid,
}

/// A parameter or field with a semantic.
struct Leaf {
    variable: usize,
    ty: Type,
    /// The position of its first scalar, if the variable is an array of scalars whatever the source declares.
    first_scalar: Option<u32>,
    /// The semantic's index.
    index: u32,
}

/// Where a leaf is found.
#[derive(Clone, Copy)]
struct Site {
    entry: usize,
    point: SignaturePoint,
    outer: Outer,
    is_output: bool,
    stream: u32,
    /// A patch constant function's inputs can be variables that the hull shader has already.
    may_share: bool,
}

/// A semantic that covers a whole struct counts up through its fields.
struct Semantic<'a> {
    written: &'a str,
    name: &'a str,
    index: u32,
    location: Location,
}

struct Collector<'a> {
    module: &'a mut Module,
    names: &'a Names,
    diagnostics: &'a mut Diagnostics,
    options: &'a Options,
    /// Whether variables share locations.
    packs: bool,
    stage: StageVariables,
}

pub fn collect(
    module: &mut Module,
    options: &Options,
    packs: bool,
    names: &Names,
    diagnostics: &mut Diagnostics,
) -> StageVariables {
    let mut collector = Collector { module, names, diagnostics, options, packs, stage: StageVariables::default() };
    for entry in 0..collector.module.entries.len() {
        collector.add_entry(entry);
    }
    collector.stage
}

impl StageVariable {
    fn is_patch(&self) -> bool {
        self.decorations.contains(&Decoration::Patch)
    }
}

impl StageVariables {
    pub fn find_built_in(&self, entry: usize, built_in: BuiltIn, is_output: bool) -> Option<&StageVariable> {
        self.list
            .iter()
            .find(|each| each.entry == entry && each.built_in == Some(built_in) && each.is_output == is_output)
    }
}

impl<'a> Collector<'a> {
    fn add_entry(&mut self, index: usize) {
        let entry = self.module.entries[index].clone();
        let (first_variable, first_leaf) = (self.stage.list.len(), self.stage.leaves.len());
        for (function, in_patch_function) in entry.functions().zip([false, true]) {
            // Inputs come first, and the result before the other outputs.
            for space in [Space::Input, Space::Output] {
                for &global in &function.variables {
                    if self.module.globals[global].space == space {
                        self.add_parameter(index, global, in_patch_function);
                    }
                }
            }
        }
        let has = |this: &Self, built_in| this.stage.find_built_in(index, built_in, false).is_some();
        let implied = [
            (entry.stage == Stage::Hull, BuiltIn::InvocationId),
            (self.options.subtract_base_instance && has(self, BuiltIn::InstanceIndex), BuiltIn::BaseInstance),
            (self.options.subtract_base_vertex && has(self, BuiltIn::VertexIndex), BuiltIn::BaseVertex),
        ];
        for (is_needed, built_in) in implied {
            if is_needed && !has(self, built_in) {
                let declaration = Declaration::new(Name::EMPTY, Location::NONE);
                self.add_variable(index, &declaration, Type::U32, false).built_in = Some(built_in);
            }
        }
        self.join_distances(first_variable, first_leaf);
        locations::assign(
            &mut self.stage.list[first_variable..],
            entry.stage,
            self.module,
            self.options,
            self.packs,
            self.diagnostics,
        );
    }

    fn add_parameter(&mut self, entry: usize, global: GlobalId, in_patch_function: bool) {
        let Global { declaration, ty, space, .. } = self.module.globals[global].clone();
        let (stage, types) = (self.module.entries[entry].stage, &self.module.types);
        let passing = match types.kind(ty) {
            _ if space == Space::Output => Passing::Out,
            TypeKind::Object(Object::Patch { is_output: true, .. }) => Passing::OutputPatch,
            TypeKind::Object(Object::Patch { .. }) => Passing::InputPatch,
            _ => Passing::In,
        };
        if declaration.is(Qualifiers::INDICES) {
            return self.add_indices(entry, global, &declaration, ty);
        }
        let Some(point) = SignaturePoint::of(stage, passing, declaration.qualifiers, in_patch_function) else {
            return Message::NotStageData(&self.names[declaration.name]).report(declaration.location, self.diagnostics);
        };
        let control_points = self.module.entries[entry].attributes.output_control_points.unwrap_or(1);
        let (outer, ty) = match (types.kind(ty), types.as_array(ty)) {
            (TypeKind::Object(Object::Stream { element, .. }), _) => (Outer::Stream, element),
            (_, Some((element, Some(length)))) if point.is_per_vertex() || passing == Passing::OutputPatch => {
                (Outer::Array(length), element)
            }
            _ if point == SignaturePoint::HullPointOut => (Outer::Invocation(control_points), ty),
            _ => (Outer::Nothing, ty),
        };
        let mut stream = 0;
        if outer == Outer::Stream {
            let is_own = |&&(other, _): &&(GlobalId, u32)| self.module.entries[entry].main.variables.contains(&other);
            stream = self.stage.streams.iter().filter(is_own).count() as u32;
            self.stage.streams.push((global, stream));
        }
        let is_output = space == Space::Output || point == SignaturePoint::HullPointOut;
        let site =
            Site { entry, point, outer, is_output, stream, may_share: in_patch_function && space == Space::Input };
        let root = self.add_node(site, &declaration, ty, None, Qualifiers::empty());
        self.stage.parameters.insert(global, Parameter { entry, outer, root });
    }

    /// A mesh shader's `indices`.
    fn add_indices(&mut self, entry: usize, global: GlobalId, declaration: &Declaration, ty: Type) {
        let types = &mut self.module.types;
        let (built_in, stored) = match types.flat_count(types.innermost(ty)) {
            _ if !self.options.uses_ext_mesh_shader() => {
                (BuiltIn::PrimitiveIndicesNV, types.array(Type::U32, types.flat_count(ty) as u32))
            }
            1 => (BuiltIn::PrimitivePointIndicesEXT, ty),
            2 => (BuiltIn::PrimitiveLineIndicesEXT, ty),
            _ => (BuiltIn::PrimitiveTriangleIndicesEXT, ty),
        };
        let first_scalar = (built_in == BuiltIn::PrimitiveIndicesNV).then_some(0);
        self.stage.leaves.push(Leaf { variable: self.stage.list.len(), ty, first_scalar, index: 0 });
        self.add_variable(entry, declaration, stored, true).built_in = Some(built_in);
        let root = Node::Leaf(self.stage.leaves.len() - 1);
        self.stage.parameters.insert(global, Parameter { entry, outer: Outer::Nothing, root });
    }

    /// `inherited` is the interpolation of what encloses the declaration.
    fn add_node(
        &mut self,
        site: Site,
        declaration: &Declaration,
        ty: Type,
        enclosing: Option<&mut Semantic<'a>>,
        inherited: Qualifiers,
    ) -> Node {
        let names = self.names;
        let mut own = declaration.semantic.map(|semantic| {
            let (name, index) = split_index(&names[semantic.name]);
            Semantic { written: &names[semantic.name], name, index, location: semantic.location }
        });
        let mut semantic = enclosing.or(own.as_mut());
        let interpolation = Some(declaration.qualifiers & Qualifiers::INTERPOLATION).filter(|own| !own.is_empty());
        let interpolation = interpolation.unwrap_or(inherited);
        if let Some(definition) = self.module.types.as_struct(ty) {
            let fields = definition.fields.clone();
            let add = |field: &hlslc_lang::Field| {
                self.add_node(site, &field.declaration, field.ty, semantic.as_deref_mut(), interpolation)
            };
            return Node::Struct(fields.iter().map(add).collect());
        }
        let name = &names[declaration.name];
        let result = match semantic {
            _ if !is_stage_data(&self.module.types, ty) => Err((declaration.location, Message::NotStageData(name))),
            None => Err((declaration.location, Message::NoSemantic(name))),
            Some(semantic) => {
                let leaf = self.add_leaf(site, declaration, ty, semantic, interpolation);
                semantic.index = semantic.index.wrapping_add(1);
                leaf
            }
        };
        result.map(Node::Leaf).unwrap_or_else(|(location, message)| {
            message.report(location, self.diagnostics);
            Node::Invalid
        })
    }

    fn add_leaf(
        &mut self,
        site: Site,
        declaration: &Declaration,
        ty: Type,
        semantic: &Semantic<'a>,
        interpolation: Qualifiers,
    ) -> Result<usize, (Location, Message<'a>)> {
        let blame = |message| (declaration.location, message);
        let blame_attribute = |message| (declaration.attribute_location(), message);
        let value = SystemValue::from_name(semantic.name);
        let value = value.ok_or((semantic.location, Message::UnknownSystemValue(semantic.written)))?;
        let built_in = match declaration.annotations().built_in {
            Some(_) if declaration.annotations().location.is_some() => {
                return Err(blame_attribute(Message::BuiltInWithLocation));
            }
            Some(name) => {
                Some(built_in::named(&self.names[name], site.point, &self.module.types, ty).map_err(blame_attribute)?)
            }
            None if value.role(site.point).is_none() => {
                return Err(blame(Message::MisplacedSemantic(semantic.written, site.point)));
            }
            None if value == SystemValue::CullPrimitive && !site.is_output => {
                return Err(blame(Message::NoVulkanForm("'SV_CullPrimitive' as an input")));
            }
            None => built_in::of_system_value(value, site.point, interpolation),
        };
        let stored = built_in::stored_type(built_in, ty, semantic.written, &mut self.module.types).map_err(blame)?;
        let is_renumbered = split_index(semantic.written).1 != semantic.index;
        let text =
            if is_renumbered { format!("{}{}", semantic.name, semantic.index) } else { semantic.written.to_owned() };

        let is_patch = matches!(site.point, SignaturePoint::PatchConstantOut | SignaturePoint::DomainIn);
        let is_twin = |other: &StageVariable| {
            let is_same_built_in = built_in.is_some() && other.built_in == built_in;
            (other.entry, other.is_output) == (site.entry, site.is_output)
                && (is_same_built_in
                    || other.semantic == text && other.stream == site.stream && other.is_patch() == is_patch)
        };
        let is_distance = matches!(built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance));
        let variable = match self.stage.list.iter().position(is_twin) {
            Some(twin) if site.may_share || is_distance || self.stage.list[twin].stream != site.stream => twin,
            Some(_) if value == SystemValue::Barycentrics => return Err(blame(Message::Barycentrics)),
            Some(_) => return Err((semantic.location, Message::DuplicateSemantic(semantic.written))),
            None => {
                let declared = first_scalar(&self.module.types, ty);
                let scalar = if declared.is_float() { first_scalar(&self.module.types, stored) } else { declared };
                let decorations =
                    decorations(site.point, value, semantic.index, scalar, interpolation).map_err(blame)?;
                let whole = match site.outer {
                    Outer::Array(length) | Outer::Invocation(length) => self.module.types.array(stored, length),
                    _ => stored,
                };
                let size = locations::size(&self.module.types, stored);
                let variable = self.add_variable(site.entry, declaration, whole, site.is_output);
                variable.target = (value == SystemValue::Target).then_some(semantic.index);
                (variable.semantic, variable.built_in, variable.decorations) = (text, built_in, decorations);
                (variable.size, variable.stream) = (size, site.stream);
                self.stage.list.len() - 1
            }
        };
        let first_scalar = built_in.is_some_and(built_in::is_array_of_scalars).then_some(0);
        self.stage.leaves.push(Leaf { variable, ty, first_scalar, index: semantic.index });
        Ok(self.stage.leaves.len() - 1)
    }

    fn add_variable(
        &mut self,
        entry: usize,
        declaration: &Declaration,
        ty: Type,
        is_output: bool,
    ) -> &mut StageVariable {
        let space = if is_output { Space::Output } else { Space::Input };
        let global =
            self.module.globals.push(Global { declaration: declaration.clone(), ty, space, initializer: Value::NONE });
        self.stage.list.push_mut(StageVariable {
            global,
            entry,
            is_output,
            semantic: String::new(),
            built_in: None,
            location: None,
            decorations: SmallVec::new(),
            stream: 0,
            target: None,
            size: (0, 0),
            component: None,
            source: declaration.location,
        })
    }

    /// All clip distances of one direction share an array, in the order of their indices; so do the cull distances.
    fn join_distances(&mut self, first_variable: usize, first_leaf: usize) {
        let types = &mut self.module.types;
        for (position, variable) in self.stage.list.iter().enumerate().skip(first_variable) {
            if !matches!(variable.built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance)) {
                continue;
            }
            let mut leaves: Vec<_> =
                self.stage.leaves[first_leaf..].iter_mut().filter(|l| l.variable == position).collect();
            leaves.sort_by_key(|leaf| leaf.index);
            let mut length = 0;
            for alike in leaves.chunk_by_mut(|a, b| a.index == b.index) {
                alike.iter_mut().for_each(|leaf| leaf.first_scalar = Some(length));
                length += alike.iter().map(|leaf| types.flat_count(leaf.ty) as u32).max().unwrap_or(0);
            }
            let global = &mut self.module.globals[variable.global];
            let distances = types.array(Type::F32, length);
            let is_per_vertex = types.as_array(types.member(global.ty, 0)).is_some();
            global.ty = if is_per_vertex { types.array(distances, types.member_count(global.ty)) } else { distances };
        }
    }
}

/// How a variable is interpolated, and what it belongs to.
fn decorations(
    point: SignaturePoint,
    value: SystemValue,
    index: u32,
    scalar: Scalar,
    interpolation: Qualifiers,
) -> Result<SmallVec<[Decoration; 2]>, Message<'static>> {
    use SignaturePoint::*;
    let mut list = SmallVec::new();
    match point {
        PatchConstantOut | DomainIn if value != SystemValue::DomainLocation => list.push(Decoration::Patch),
        MeshPrimitiveOut => list.push(Decoration::PerPrimitiveEXT),
        _ => {}
    }
    let is_distance = matches!(value, SystemValue::ClipDistance | SystemValue::CullDistance);
    if is_distance || !matches!(point, PixelIn | VertexOut | MeshVertexOut | MeshPrimitiveOut) {
        return Ok(list);
    }
    let is_barycentric = value == SystemValue::Barycentrics;
    if is_barycentric && (index > 1 || interpolation.contains(Qualifiers::NO_INTERPOLATION)) {
        return Err(Message::Barycentrics);
    }
    if point == PixelIn && !scalar.is_float() && !(interpolation - Qualifiers::NO_INTERPOLATION).is_empty() {
        return Err(Message::IntegerInterpolation);
    }
    let has = |qualifier| scalar.is_float() && interpolation.contains(qualifier);
    let choices = [
        (
            has(Qualifiers::NO_INTERPOLATION) || !scalar.is_float() || scalar == Scalar::F64 && point == PixelIn,
            Decoration::Flat,
        ),
        (has(Qualifiers::NO_PERSPECTIVE) && !is_barycentric, Decoration::NoPerspective),
        (has(Qualifiers::CENTROID), Decoration::Centroid),
        (has(Qualifiers::SAMPLE), Decoration::Sample),
    ];
    list.extend(choices.into_iter().filter(|(applies, _)| *applies).map(|(_, decoration)| decoration));
    Ok(list)
}

/// Whether a type that is no struct can be one variable. An array of structs can, if it needs no conversion.
fn is_stage_data(types: &Types, ty: Type) -> bool {
    let is_plain = |kind| {
        matches!(kind, TypeKind::Array { .. } | TypeKind::Struct(_))
            || matches!(kind, TypeKind::Numeric(scalar, _) if scalar.is_float())
    };
    types.innermost(ty).is_numeric() || types.flat_count(ty) > 0 && !types.contains(ty, &|kind| !is_plain(kind))
}
