//! Descriptor sets and bindings. As in DXC, they are given to all declared resources, used or not.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use hlslc_ir::{Body, Module, Op, Resource, ResourceForm, ResourceId, Value};
use hlslc_lang::{Access, Operation, Qualifiers, ResourceClass, ResourceKind};
use hlslc_source::{Diagnostics, Location, Names};

use crate::layout::holds_data;
use crate::messages::Message;
use crate::{Options, Slot};

/// What can have a binding.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Descriptor {
    Resource(ResourceId),
    /// The counter of a structured buffer.
    Counter(ResourceId),
    ResourceHeap,
    SamplerHeap,
    CounterHeap,
}

#[derive(Default)]
pub struct Bindings {
    resources: SecondaryMap<ResourceId, Option<Slot>>,
    counters: SecondaryMap<ResourceId, Option<Slot>>,
    heaps: [Option<Slot>; 3],
}

impl Bindings {
    /// None for a push constant or a shader record, and after an error.
    pub fn get(&self, descriptor: Descriptor) -> Option<Slot> {
        match descriptor {
            Descriptor::Resource(id) => self.resources[id],
            Descriptor::Counter(id) => self.counters[id],
            Descriptor::ResourceHeap => self.heaps[0],
            Descriptor::SamplerHeap => self.heaps[1],
            Descriptor::CounterHeap => self.heaps[2],
        }
    }

    fn set(&mut self, descriptor: Descriptor, slot: Slot) {
        *match descriptor {
            Descriptor::Resource(id) => &mut self.resources[id],
            Descriptor::Counter(id) => &mut self.counters[id],
            Descriptor::ResourceHeap => &mut self.heaps[0],
            Descriptor::SamplerHeap => &mut self.heaps[1],
            Descriptor::CounterHeap => &mut self.heaps[2],
        } = Some(slot);
    }
}

/// Whether a resource is a block that is reached without a descriptor.
pub fn is_unbound(resource: &Resource) -> bool {
    resource.declaration.is(Qualifiers::PUSH_CONSTANT | Qualifiers::SHADER_RECORD_EXT | Qualifiers::SHADER_RECORD_NV)
}

/// Whether each element of a resource array is a descriptor of its own.
pub fn is_flattened(module: &Module, resource: &Resource, options: &Options) -> bool {
    options.flatten_resource_arrays
        && module.types.as_array(resource.ty).is_some()
        && module.types.flat_length(resource.ty).is_some()
}

struct Assigner<'a> {
    module: &'a Module,
    options: &'a Options,
    default_set: u32,
    /// Whether an array takes a binding for each element. In DXC one struct of resources makes that so for all.
    counts_elements: bool,
    /// The start of each taken range, and the binding after it. Ranges do not touch.
    taken: BTreeMap<Slot, u32>,
    bindings: Bindings,
}

pub fn assign(
    module: &Module,
    options: &Options,
    default_set: u32,
    names: &Names,
    diagnostics: &mut Diagnostics,
) -> Bindings {
    let counts_elements = options.flatten_resource_arrays
        || module.resources.values().any(|resource| resource.form == ResourceForm::Field);
    let mut assigner = Assigner {
        module,
        options,
        default_set,
        counts_elements,
        taken: BTreeMap::new(),
        bindings: Bindings::default(),
    };
    let descriptors = descriptors(module);
    if options.register_bindings.is_empty() {
        assigner.assign_all(&descriptors);
    } else {
        descriptors.iter().for_each(|&descriptor| assigner.assign_from_flags(descriptor, names, diagnostics));
    }
    check_combined_samplers(module, &assigner.bindings, diagnostics);
    assigner.bindings
}

/// All descriptors, in the order in which they get the free bindings.
fn descriptors(module: &Module) -> Vec<Descriptor> {
    let mut list = Vec::with_capacity(module.resources.len());
    for (id, resource) in &module.resources {
        let is_block = matches!(resource.form, ResourceForm::Block | ResourceForm::Globals);
        let fields = module.types.as_struct(resource.kind.element).map_or(&[][..], |definition| &definition.fields);
        if is_unbound(resource) || is_block && !fields.iter().any(|field| holds_data(&module.types, field.ty)) {
            continue;
        }
        // The resources in a block come before it.
        let block = resource.block.and_then(|block| list.pop_if(|last| *last == Descriptor::Resource(block)));
        list.push(Descriptor::Resource(id));
        if matches!(resource.kind.access, Access::Append | Access::Consume) {
            list.push(Descriptor::Counter(id));
        }
        list.extend(block);
    }
    let (mut used, mut known) = (Vec::new(), list.iter().copied().collect::<rustc_hash::FxHashSet<_>>());
    for body in module.functions.values().map(|function| &function.body) {
        for descriptor in body.iter().filter_map(|(value, _)| descriptor_made_by_use(body, value)) {
            if known.insert(descriptor) {
                used.push(descriptor);
            }
        }
    }
    let heaps = [Descriptor::ResourceHeap, Descriptor::SamplerHeap, Descriptor::CounterHeap];
    used.sort_by_key(|descriptor| heaps.iter().position(|heap| heap == descriptor));
    list.extend(used);
    list
}

/// Heaps, and the counters of `RWStructuredBuffer`s, exist only if they are used.
fn descriptor_made_by_use(body: &Body, value: Value) -> Option<Descriptor> {
    match body[value].op {
        Op::HeapHandle { is_sampler, .. } => {
            Some(if is_sampler { Descriptor::SamplerHeap } else { Descriptor::ResourceHeap })
        }
        Op::Do(Operation::IncrementCounter | Operation::DecrementCounter) => match body.op(body.operand(value, 0)) {
            Op::Handle(id) => Some(Descriptor::Counter(id)),
            _ => Some(Descriptor::CounterHeap),
        },
        _ => None,
    }
}

impl Assigner<'_> {
    fn assign_all(&mut self, descriptors: &[Descriptor]) {
        let options = self.options;
        for slot in
            [options.resource_heap_slot, options.sampler_heap_slot, options.counter_heap_slot].into_iter().flatten()
        {
            self.take(slot, 1);
        }
        for &descriptor in descriptors {
            if let Some(slot) = self.explicit_slot(descriptor) {
                self.take(slot, self.count(descriptor));
                self.bindings.set(descriptor, slot);
            }
        }
        for &descriptor in descriptors {
            if self.bindings.get(descriptor).is_none() {
                let slot = self.automatic_slot(descriptor);
                self.bindings.set(descriptor, slot);
            }
        }
    }

    fn resource(&self, descriptor: Descriptor) -> Option<&Resource> {
        match descriptor {
            Descriptor::Resource(id) | Descriptor::Counter(id) => Some(&self.module.resources[id]),
            _ => None,
        }
    }

    /// How many bindings a descriptor takes.
    fn count(&self, descriptor: Descriptor) -> u32 {
        self.resource(descriptor)
            .filter(|_| self.counts_elements)
            .and_then(|resource| self.module.types.flat_length(resource.ty))
            .unwrap_or(1)
    }

    fn set_of(&self, resource: &Resource) -> u32 {
        let annotations = resource.declaration.annotations();
        let set = match annotations.binding {
            Some((_, set)) => set,
            None => annotations.registers.first().and_then(|register| register.space),
        };
        set.unwrap_or(self.default_set)
    }

    fn shift(&self, class: ResourceClass, set: u32) -> u32 {
        let mut shifts = self.options.shifts.iter().rev().filter(|shift| shift.class == class);
        let shift = shifts
            .clone()
            .find(|shift| shift.space == Some(set))
            .or_else(|| shifts.find(|shift| shift.space.is_none()));
        shift.map_or(0, |shift| shift.amount as u32)
    }

    fn explicit_slot(&self, descriptor: Descriptor) -> Option<Slot> {
        let resource = match descriptor {
            Descriptor::ResourceHeap => return self.options.resource_heap_slot,
            Descriptor::SamplerHeap => return self.options.sampler_heap_slot,
            Descriptor::CounterHeap => return self.options.counter_heap_slot,
            Descriptor::Resource(id) | Descriptor::Counter(id) => &self.module.resources[id],
        };
        let (annotations, set) = (resource.declaration.annotations(), self.set_of(resource));
        let binding = match (descriptor, annotations.binding) {
            (Descriptor::Counter(_), _) => annotations.counter_binding?,
            (_, Some((binding, _))) => binding,
            _ => {
                let (letter, number) = annotations.registers.first()?.slot?;
                let class = match letter {
                    'b' => ResourceClass::Cbv,
                    'u' => ResourceClass::Uav,
                    's' if !resource.declaration.is(Qualifiers::COMBINED_IMAGE_SAMPLER) => ResourceClass::Sampler,
                    _ => ResourceClass::Srv,
                };
                number.wrapping_add(self.shift(class, set))
            }
        };
        Some(Slot { set, binding })
    }

    fn automatic_slot(&mut self, descriptor: Descriptor) -> Slot {
        let mut slot = Slot { set: 0, binding: 0 };
        if let Some(resource) = self.resource(descriptor) {
            let globals = self.options.globals_slot.filter(|_| resource.form == ResourceForm::Globals);
            slot = globals.unwrap_or(Slot { set: self.set_of(resource), binding: 0 });
            if self.options.shift_automatic_bindings {
                slot.binding = slot.binding.wrapping_add(self.shift(resource.kind.class(), slot.set));
            }
            if globals.is_some() {
                return slot;
            }
        }
        let count = self.count(descriptor);
        let from = self.taken.range(..=slot).next_back().map_or(slot, |(&start, _)| start);
        for (start, &end) in self.taken.range(from..Slot { set: slot.set, binding: u32::MAX }) {
            if start.set == slot.set && start.binding >= slot.binding.saturating_add(count) {
                break;
            } else if start.set == slot.set {
                slot.binding = slot.binding.max(end);
            }
        }
        self.take(slot, count);
        slot
    }

    fn take(&mut self, mut start: Slot, count: u32) {
        let mut end = start.binding.saturating_add(count);
        while let Some((&other, &other_end)) = self.taken.range(..=Slot { binding: end, ..start }).next_back()
            && other.set == start.set
            && other_end >= start.binding
        {
            self.taken.remove(&other);
            (start, end) = (start.min(other), end.max(other_end));
        }
        self.taken.insert(start, end);
    }

    /// With `-fvk-bind-register`, every binding comes from a flag.
    fn assign_from_flags(&mut self, descriptor: Descriptor, names: &Names, diagnostics: &mut Diagnostics) {
        let resource = self.resource(descriptor);
        let location = resource.map_or(Location::NONE, |resource| resource.declaration.location);
        let needs = |slot: Option<Slot>, what, flag| slot.ok_or(Message::NeedsBindingFlag(what, flag));
        let slot = match (descriptor, resource) {
            (Descriptor::Resource(_), Some(resource)) if resource.form == ResourceForm::Globals => {
                needs(self.options.globals_slot, "$Globals", "-fvk-bind-globals")
            }
            (Descriptor::Resource(_), Some(resource)) => {
                let register = resource.declaration.annotations().registers.first();
                let place =
                    register.and_then(|register| Some((register.slot?, register.space.unwrap_or(self.default_set))));
                let flag =
                    self.options.register_bindings.iter().rfind(|flag| Some((flag.register, flag.space)) == place);
                flag.map(|flag| flag.slot).ok_or(Message::NoRegisterBinding(&names[resource.declaration.name]))
            }
            (Descriptor::Counter(_), _) => needs(self.explicit_slot(descriptor), "a counter", "vk::counter_binding"),
            _ => needs(self.explicit_slot(descriptor), "a descriptor heap", "its -fvk-bind-*-heap flag"),
        };
        match slot {
            Ok(slot) => self.bindings.set(descriptor, slot),
            Err(message) => message.report(location, diagnostics),
        }
    }
}

fn check_combined_samplers(module: &Module, bindings: &Bindings, diagnostics: &mut Diagnostics) {
    let combined =
        || module.resources.iter().filter(|(_, each)| each.declaration.is(Qualifiers::COMBINED_IMAGE_SAMPLER));
    let is_sampler = |resource: &Resource| matches!(resource.kind.kind, ResourceKind::Sampler { .. });
    for (id, resource) in combined() {
        let Some(slot) = bindings.resources[id] else { continue };
        if !combined()
            .any(|(other, half)| bindings.resources[other] == Some(slot) && is_sampler(half) != is_sampler(resource))
        {
            Message::UncombinedSampler(slot).report(resource.declaration.location, diagnostics);
        }
    }
}
