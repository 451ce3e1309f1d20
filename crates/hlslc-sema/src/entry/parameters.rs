//! What each stage asks of an entry point's parameters and thread group.

use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{Entry, FunctionId, Local};
use hlslc_lang::{Field, Object, OutputTopology, Qualifiers, Scalar, Stage, Type};
use hlslc_syntax::Result;

const MAX_MESH_OUTPUTS: u32 = 256;

impl Checker<'_> {
    pub(super) fn check_parameters(&mut self, entry: &Entry) -> Result<()> {
        self.check_threads(entry)?;
        if let Some(shared) =
            self.parameters_of(entry.function).iter().find(|it| it.declaration.is(Qualifiers::REFERENCE))
        {
            return self.fail(
                shared.declaration.location,
                Message::EntryParameter(shared.declaration.name, "cannot be 'groupshared'"),
            );
        }
        match (entry.stage, entry.patch_constant_function) {
            (Stage::Geometry, _) if !self.options.spirv => self.check_corners(entry),
            (Stage::Mesh, _) => self.check_mesh(entry),
            (Stage::Hull, Some(patch_function)) => self.check_patches(entry, patch_function),
            (Stage::AnyHit | Stage::ClosestHit | Stage::Miss | Stage::Callable, _) => self.check_ray_parameters(entry),
            _ => Ok(()),
        }
    }

    /// Vulkan's limits on a group's size depend on the device; Direct3D's are fixed.
    fn check_threads(&mut self, entry: &Entry) -> Result<()> {
        let (sides, most) = match entry.stage {
            Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node if self.options.spirv => {
                ([i32::MAX as u32; 3], i32::MAX as u32)
            }
            Stage::Compute | Stage::Node => ([1024, 1024, 64], 1024),
            Stage::Mesh | Stage::Amplification => ([128; 3], 128),
            _ => return Ok(()),
        };
        let threads = entry.attributes.threads.unwrap_or([1; 3]);
        let total = threads.iter().fold(1, |total: u32, &side| total.saturating_mul(side));
        if total == 0 || total > most || threads.iter().zip(sides).any(|(&side, limit)| side > limit) {
            let location = self.program.functions[entry.function].declaration.location;
            return self.fail(location, Message::GroupSize(most, sides[2]));
        }
        Ok(())
    }

    fn parameters_of(&self, function: FunctionId) -> Vec<Local> {
        self.program.functions[function].parameters.iter().map(|&local| self.program.locals[local].clone()).collect()
    }

    fn check_corners(&mut self, entry: &Entry) -> Result<()> {
        const PRIMITIVES: [(Qualifiers, u32, &str); 5] = [
            (Qualifiers::POINT, 1, "is a 'point', so it must be an array of 1"),
            (Qualifiers::LINE, 2, "is a 'line', so it must be an array of 2"),
            (Qualifiers::TRIANGLE, 3, "is a 'triangle', so it must be an array of 3"),
            (Qualifiers::LINE_ADJACENT, 4, "is a 'lineadj', so it must be an array of 4"),
            (Qualifiers::TRIANGLE_ADJACENT, 6, "is a 'triangleadj', so it must be an array of 6"),
        ];
        for Local { declaration, ty } in self.parameters_of(entry.function) {
            if let Some(&(_, corners, problem)) = PRIMITIVES.iter().find(|(primitive, ..)| declaration.is(*primitive))
                && self.program.types.as_array(ty).is_some_and(|(_, length)| length != Some(corners))
            {
                return self.fail(declaration.location, Message::EntryParameter(declaration.name, problem));
            }
        }
        Ok(())
    }

    fn check_mesh(&mut self, entry: &Entry) -> Result<()> {
        let corners = match entry.attributes.output_topology {
            Some(OutputTopology::Point) => 1,
            Some(OutputTopology::Line) => 2,
            _ => 3,
        };
        let (mut seen, mut primitive_count) = (Qualifiers::empty(), None);
        for Local { declaration, ty } in self.parameters_of(entry.function) {
            let role = declaration.qualifiers & (Qualifiers::MESH_OUTPUT | Qualifiers::PAYLOAD);
            let problem = match self.program.types.as_array(ty) {
                _ if role.is_empty() => continue,
                _ if seen.contains(role) => "is not the first of its kind",
                _ if role == Qualifiers::PAYLOAD && declaration.is(Qualifiers::OUT) => "must be an input",
                _ if role == Qualifiers::PAYLOAD => "",
                _ if !declaration.is(Qualifiers::OUT) => "must be 'out'",
                None | Some((_, None)) => "must be an array with a size",
                Some((element, _)) if self.program.types.as_array(element).is_some() => "must have one dimension",
                Some((_, Some(count))) if count > MAX_MESH_OUTPUTS => "has more than 256 elements",
                Some((element, _))
                    if role == Qualifiers::INDICES && element != Type::with_lanes(Scalar::U32, corners) =>
                {
                    "must hold one 'uint' for each corner: 'uint2' for lines, 'uint3' for triangles"
                }
                Some((_, count)) if role != Qualifiers::VERTICES && *primitive_count.get_or_insert(count) != count => {
                    let location = self.program.functions[entry.function].declaration.location;
                    return self.fail(location, Message::MeshSizesDiffer);
                }
                _ => "",
            };
            if !problem.is_empty() {
                return self.fail(declaration.location, Message::EntryParameter(declaration.name, problem));
            }
            seen |= role;
        }
        Ok(())
    }

    /// The patch constant function sees the control points that the hull shader gets and makes.
    fn check_patches(&mut self, entry: &Entry, patch_function: FunctionId) -> Result<()> {
        if entry.attributes.output_control_points == Some(0) {
            let location = self.program.functions[entry.function].declaration.location;
            return self.fail(location, Message::EntryParameters("hull", "at least one output control point"));
        }
        let input_count = self.parameters_of(entry.function).iter().find_map(|local| match self.as_object(local.ty) {
            Some(Object::Patch { is_output: false, length, .. }) => Some(length),
            _ => None,
        });
        for Local { declaration, ty } in self.parameters_of(patch_function) {
            if let Some(Object::Patch { is_output, length, .. }) = self.as_object(ty)
                && let Some(wanted) = if is_output { entry.attributes.output_control_points } else { input_count }
                && wanted != length
            {
                return self.fail(declaration.location, Message::PatchSize(declaration.name, length, wanted));
            }
        }
        Ok(())
    }

    fn check_ray_parameters(&mut self, entry: &Entry) -> Result<()> {
        let parameters = self.parameters_of(entry.function);
        let (count, wanted) = match entry.stage {
            Stage::AnyHit | Stage::ClosestHit => (2, "an 'inout' payload and the hit's attributes"),
            _ => (1, "one 'inout' struct"),
        };
        if parameters.len() != count {
            let location = self.program.functions[entry.function].declaration.location;
            return self.fail(location, Message::EntryParameters(entry.stage.name(), wanted));
        }
        for (index, Local { declaration, ty }) in parameters.iter().enumerate() {
            let problem = match (index, declaration.is(Qualifiers::IN), declaration.is(Qualifiers::OUT)) {
                _ if self.program.types.as_struct(*ty).is_none() || !self.is_data(*ty) => "must be a struct of numbers",
                (0, true, true) | (1, true, false) => continue,
                (0, ..) => "must be 'inout'",
                _ => "must be an input",
            };
            return self.fail(declaration.location, Message::EntryParameter(declaration.name, problem));
        }
        let Local { declaration, ty } = &parameters[0];
        let is_marked = self.program.types.as_struct(*ty).is_some_and(|definition| definition.is_ray_payload);
        if self.options.payload_qualifiers && entry.stage != Stage::Callable && !is_marked {
            return self.fail(declaration.location, Message::PayloadNotMarked(*ty));
        }
        Ok(())
    }

    /// Each field of a `[raypayload]` says who reads and writes it, unless it is a payload itself.
    pub fn check_payload_fields(&mut self, payload: Type) {
        let fields = self.program.types.as_struct(payload).map(|definition| definition.fields.clone());
        for Field { declaration, ty, is_base, .. } in fields.unwrap_or_default() {
            let is_payload = self.program.types.as_struct(ty).is_some_and(|definition| definition.is_ray_payload);
            match (declaration.annotations().payload_access, is_payload) {
                (None, false) if !is_base => {
                    self.report(declaration.location, Message::PayloadAccessMissing(declaration.name))
                }
                (Some(_), true) => self.report(declaration.location, Message::PayloadAccessTwice(declaration.name)),
                _ => continue,
            };
        }
    }
}
