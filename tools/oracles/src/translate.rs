//! DXIL to SPIR-V, through dxil-spirv. A register's number becomes its binding.

use anyhow::Result;
use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, ResourceKind, SrvVulkanBinding, UavVulkanBinding, VulkanBinding,
    VulkanDescriptorType,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};

pub fn to_spirv(container: &[u8]) -> Result<Vec<u32>> {
    let blob = ParsedBlob::parse(container)?;
    let mut converter = Converter::new(&blob)?;
    converter.add_option(&ConverterOption::SsboAlignment { alignment: 1 })?;
    converter
        .add_option(&ConverterOption::ScalarBlockLayout { supported: true, supports_per_component_robustness: true })?;
    converter.set_srv_remapper(|srv| Some(SrvVulkanBinding { buffer_binding: place(srv), offset_binding: place(srv) }));
    converter.set_uav_remapper(|uav| {
        let binding = place(&uav.binding);
        Some(UavVulkanBinding { buffer_binding: binding, counter_binding: binding, offset_binding: binding })
    });
    converter.set_cbv_remapper(|cbv| Some(CbvVulkanBinding::Uniform(place(cbv))));
    converter.set_sampler_remapper(|sampler| Some(place(sampler)));
    converter.run()?;
    Ok(converter.compiled_spirv()?)
}

fn place(register: &D3dBinding) -> VulkanBinding {
    let descriptor_type = match register.kind {
        ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => VulkanDescriptorType::Ssbo,
        _ => VulkanDescriptorType::Identity,
    };
    let bindless = Bindless { heap_root_offset: 0, use_heap: false };
    VulkanBinding { set: 0, binding: register.register_index, root_constant_index: 0, bindless, descriptor_type }
}
