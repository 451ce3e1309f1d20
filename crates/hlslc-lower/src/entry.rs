//! Entry points: a root that calls the source function on the stage's inputs and outputs.

use hlslc_ir::{Entry, Global, GlobalId, Module, Space, StageFunction, Value, Values};
use hlslc_lang::{Declaration, Object, Qualifiers, Stage, Type, TypeKind};
use hlslc_sema::tree;
use hlslc_source::Diagnostics;

use crate::Unit;
use crate::call::Order;
use crate::function::{Lowerer, synthetic};
use crate::lvalue::Lvalue;

impl Unit<'_> {
    pub fn lower_entries(&mut self, module: &mut Module, diagnostics: &mut Diagnostics) {
        let entries = &self.program.entries;
        // Each root runs the initialisers, so all of them must be known first.
        for function in
            entries.iter().flat_map(|entry| [entry.function].into_iter().chain(entry.patch_constant_function))
        {
            self.function(function, module, diagnostics);
        }
        self.reach_statics_with_effects(module, diagnostics);
        self.initializers.sort_by_key(|initializer| initializer.source);
        for entry in entries {
            let mut root = |function| self.stage_function(entry.stage, function, module, diagnostics);
            let Some(main) = root(entry.function) else { continue };
            let patch_constants = entry.patch_constant_function.and_then(root);
            let attributes = entry.attributes.clone();
            module.entries.push(Entry { name: entry.name, stage: entry.stage, attributes, main, patch_constants });
        }
    }

    fn stage_function(
        &mut self,
        stage: Stage,
        id: tree::FunctionId,
        module: &mut Module,
        diagnostics: &mut Diagnostics,
    ) -> Option<StageFunction> {
        let source = self.function(id, module, diagnostics)?.id;
        let declaration = &self.program.functions[id].declaration;
        let mut variables = Vec::new();
        let (body, _) = self.build(declaration.location, module, diagnostics, |lowerer| {
            lowerer.run_initializers();
            lowerer.call_from_stage(stage, id, &mut variables);
            Value::NONE
        });
        let function = module.functions.push(synthetic(declaration, Type::VOID, body));
        Some(StageFunction { function, source, variables })
    }
}

impl Lowerer<'_, '_> {
    fn call_from_stage(&mut self, stage: Stage, id: tree::FunctionId, variables: &mut Vec<GlobalId>) {
        let function = &self.program.functions[id];
        let result_type = self.erased(function.result);
        let result = (result_type != Type::VOID)
            .then(|| self.stage_variable(&function.declaration, result_type, Space::Output, variables));
        let mut outputs = Vec::new();
        let value = self.call(id, result_type, Order::LeftToRight, |this, index, _| {
            let tree::Local { declaration, ty } = &this.program.locals[function.parameters[index]];
            let ty = this.erased(*ty);
            if let Some(space) = this.direct_space(stage, declaration, ty) {
                return this.stage_variable(declaration, ty, space, variables);
            }
            let variable = this.b.variable(ty);
            if declaration.is(Qualifiers::IN) {
                let input = this.stage_variable(declaration, ty, Space::Input, variables);
                let value = this.read(&input);
                this.b.store(variable, value);
            }
            outputs.push((this.stage_variable(declaration, ty, Space::Output, variables), variable));
            this.at(variable)
        });
        if let Some(output) = result {
            self.write_output(&output, value);
        }
        for (output, variable) in outputs {
            let value = self.b.load(variable);
            self.write_output(&output, value);
        }
    }

    /// Where a parameter is, unless it is a variable that becomes an output when the function ends.
    fn direct_space(&self, stage: Stage, declaration: &Declaration, ty: Type) -> Option<Space> {
        let is_written = declaration.is(Qualifiers::OUT);
        match self.b.module.types.kind(ty) {
            TypeKind::Object(Object::Stream { .. }) => Some(Space::Output),
            _ if declaration.is(Qualifiers::MESH_OUTPUT) => Some(Space::Output),
            _ if declaration.is(Qualifiers::PAYLOAD) => Some(Space::TaskPayload),
            _ if stage.is_ray_tracing() => Some(if is_written { Space::RayPayload } else { Space::HitAttributes }),
            _ => (!is_written).then_some(Space::Input),
        }
    }

    fn stage_variable(
        &mut self,
        declaration: &Declaration,
        ty: Type,
        space: Space,
        variables: &mut Vec<GlobalId>,
    ) -> Lvalue {
        let global = self.b.module.globals.push(Global {
            declaration: declaration.clone(),
            ty,
            space,
            initializer: Value::NONE,
        });
        variables.push(global);
        self.memory(global).qualified(declaration.qualifiers)
    }

    fn write_output(&mut self, output: &Lvalue, value: Value) {
        let value = self.qualify_fields(value);
        self.write(output, value);
    }

    /// Applies `precise` to the fields that have it, however they got their values.
    pub fn qualify_fields(&mut self, value: Value) -> Value {
        let ty = self.b.ty(value);
        if !self.b.module.has_pending_precise || !self.b.module.types.is_aggregate(ty) {
            return value;
        }
        let mut members: Values = self.b.members(value);
        for (index, member) in members.iter_mut().enumerate() {
            let field =
                self.b.module.types.as_struct(ty).map(|definition| definition.fields[index].declaration.qualifiers);
            let inner = self.qualify_fields(*member);
            *member = self.qualify(inner, field.unwrap_or_default());
        }
        self.b.compose(ty, &members)
    }
}
