//! Declarations that are wrong for Vulkan whether or not the code uses them.

use hlslc_ir::Module;
use hlslc_lang::{Object, Qualifiers, ResourceKind, TypeKind};
use hlslc_source::{Diagnostics, Names};

use crate::formats;
use crate::messages::Message;

pub fn check_declarations(module: &Module, names: &Names, diagnostics: &mut Diagnostics) {
    let mut has_push_constants = false;
    for resource in module.resources.values() {
        let is_push_constant = resource.declaration.is(Qualifiers::PUSH_CONSTANT);
        let is_pointer =
            matches!(module.types.kind(resource.kind.element), TypeKind::Object(Object::BufferPointer { .. }));
        let fault = match resource.kind.kind {
            ResourceKind::Feedback { .. } => Some(Message::NoVulkanForm("sampler feedback")),
            _ if is_push_constant && is_pointer => Some(Message::NoVulkanForm("a push constant that is not a struct")),
            _ if is_push_constant && has_push_constants => Some(Message::SecondBlock("push constant")),
            _ => formats::named(module, resource, names).err(),
        };
        has_push_constants |= is_push_constant;
        let declaration = &resource.declaration;
        let location = if is_push_constant { declaration.attribute_location() } else { declaration.location };
        fault.into_iter().for_each(|message| message.report(location, diagnostics));
    }
}
