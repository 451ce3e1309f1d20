//! `[clipplanes(...)]`: the entry point is wrapped in a function that also gives the position's distance to each plane.

use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{ExprId, ExprKind, Function, FunctionId, Local, LocalId, StmtKind};
use hlslc_lang::{Declaration, Operation, Qualifiers, Scalar, Semantic, Type};
use hlslc_source::Location;
use hlslc_syntax::Result;

pub(crate) const PLANE: Type = Type::vector(Scalar::F32, 4);

impl Checker<'_> {
    pub(super) fn with_clip_planes(
        &mut self,
        inner: FunctionId,
        planes: &[ExprId],
        location: Location,
    ) -> Result<FunctionId> {
        let mut outer = Function { parameters: Vec::new(), ..self.program.functions[inner].clone() };
        for index in 0..self.program.functions[inner].parameters.len() {
            let copy = self.program.locals[self.program.functions[inner].parameters[index]].clone();
            outer.parameters.push(self.program.locals.push(copy));
        }
        let arguments: Vec<_> = outer.parameters.iter().map(|&local| self.local_value(local, location)).collect();
        let arguments = self.add_list(&arguments);
        let call = self.add(ExprKind::Call { function: inner, arguments }, outer.result, location);
        let result = self.program.locals.push(Local { declaration: outer.declaration.clone(), ty: outer.result });
        let mut outputs = outer.parameters.clone();
        outputs.retain(|&local| self.program.locals[local].declaration.is(Qualifiers::OUT));
        outputs.push(result);
        let statements = self.collect(|checker| {
            let has_result = outer.result != Type::VOID;
            let first = if has_result {
                StmtKind::Declare { local: result, initializer: Some(call) }
            } else {
                StmtKind::Expression(call)
            };
            checker.emit(first, location);
            for (index, &plane) in planes.iter().enumerate() {
                outer.parameters.push(checker.emit_distance(&outputs, plane, index, location)?);
            }
            let value = has_result.then(|| checker.local_value(result, location));
            checker.emit(StmtKind::Return(value), location);
            Ok(())
        })?;
        outer.body = Some(self.add_statement(StmtKind::Block(statements), location));
        let outer = self.program.functions.push(outer);
        self.routines[outer].calls.push((inner, location));
        Ok(outer)
    }

    fn local_value(&mut self, local: LocalId, location: Location) -> ExprId {
        self.add(ExprKind::Local(local), self.program.locals[local].ty, location)
    }

    /// Writes one plane's distance to a new output parameter.
    fn emit_distance(
        &mut self,
        outputs: &[LocalId],
        plane: ExprId,
        index: usize,
        location: Location,
    ) -> Result<LocalId> {
        let position = outputs.iter().find_map(|&local| {
            let (value, semantic) =
                (self.local_value(local, location), self.program.locals[local].declaration.semantic);
            self.position_in(value, semantic)
        });
        let position = position.ok_or_else(|| self.report(location, Message::ClipPlanesNeedPosition))?;
        let name = self.names.intern(&format!("SV_ClipDistance{index}"));
        let semantic = Some(Semantic { name, location });
        let declaration = Declaration { qualifiers: Qualifiers::OUT, semantic, ..Declaration::new(name, location) };
        let distance = self.program.locals.push(Local { declaration, ty: Type::F32 });
        let target = self.local_value(distance, location);
        let value = self.add_operation(Operation::Dot, &[position, plane], Type::F32, location);
        let assignment = self.add(ExprKind::Assign { target, value }, Type::F32, location);
        self.emit(StmtKind::Expression(assignment), location);
        Ok(distance)
    }

    /// The part of an output that is a `float4 : SV_Position`.
    fn position_in(&mut self, value: ExprId, semantic: Option<Semantic>) -> Option<ExprId> {
        let ty = self.type_of(value);
        let Some(definition) = self.program.types.as_struct(ty) else {
            let name = self.names[semantic?.name].trim_end_matches('0');
            return (ty == PLANE && name.eq_ignore_ascii_case("SV_Position")).then_some(value);
        };
        definition.fields.clone().into_iter().zip(0..).find_map(|(field, index)| {
            let part = self.add(ExprKind::Field { base: value, index }, field.ty, self.location_of(value));
            self.position_in(part, semantic.or(field.declaration.semantic))
        })
    }
}
