//! Runs one group of a compute shader on a Vulkan device, with the fixed resources of `docs/testing.md`.
//!
//! The device and its resources live until the process ends.
#![allow(unsafe_code)]

use std::slice;

use anyhow::{Context, Result};
use ash::vk::{self, DescriptorType};

const BUFFER_WORDS: usize = 1024;
const TEXTURE_SIDE: usize = 4;
const BINDINGS: [DescriptorType; 5] = [
    DescriptorType::STORAGE_BUFFER,
    DescriptorType::STORAGE_BUFFER,
    DescriptorType::UNIFORM_BUFFER,
    DescriptorType::SAMPLED_IMAGE,
    DescriptorType::SAMPLER,
];

pub struct Device {
    device: ash::Device,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    output: &'static mut [u32],
    input: &'static mut [u32],
}

// SAFETY, for this whole file: every handle is used on the device that made it, and before it is destroyed. `&mut self`
// keeps the queue and the mapped memory to one user, and the device is idle whenever the host touches that memory.
impl Device {
    pub fn open() -> Result<Device> {
        unsafe {
            let (device, host_types) = create_device()?;
            let pool_info =
                vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&pool_info, None)?;
            let commands_info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&commands_info)?[0];
            let (layout, set) = create_set(&device)?;
            let ((output_buffer, output), (input_buffer, input)) =
                (create_buffer(&device, host_types)?, create_buffer(&device, host_types)?);
            let queue = device.get_device_queue(0, 0);
            let mut this = Device { device, queue, commands, layout, set, output, input };

            let sampler = this.device.create_sampler(&vk::SamplerCreateInfo::default(), None)?;
            let image = vk::DescriptorImageInfo {
                sampler,
                image_view: this.create_texture(host_types)?,
                image_layout: vk::ImageLayout::GENERAL,
            };
            for (binding, kind) in (0..).zip(BINDINGS) {
                let buffer = if binding == 0 { output_buffer } else { input_buffer };
                let range = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(kind);
                this.device.update_descriptor_sets(&[write.buffer_info(&range).image_info(&[image])], &[]);
            }
            Ok(this)
        }
    }

    pub fn dispatch(&mut self, code: &[u32], input: &[u32]) -> Result<Vec<u32>> {
        self.output.fill(0);
        self.input.fill(0);
        self.input[..input.len()].copy_from_slice(input);
        unsafe {
            let module = self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let stage =
                vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE).module(module);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage.name(c"main")).layout(self.layout);
            let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = pipelines.map_err(|(_, error)| error).context("the driver refuses the shader")?[0];
            let (layout, set) = (self.layout, self.set);
            self.submit(|device, commands| {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
                device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &[set], &[]);
                device.cmd_dispatch(commands, 1, 1, 1);
            })?;
            self.device.destroy_pipeline(pipeline, None);
            self.device.destroy_shader_module(module, None);
        }
        Ok(self.output.to_vec())
    }

    unsafe fn submit(&mut self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<()> {
        unsafe {
            self.device.begin_command_buffer(self.commands, &vk::CommandBufferBeginInfo::default())?;
            record(&self.device, self.commands);
            self.device.end_command_buffer(self.commands)?;
            let commands = [self.commands];
            self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            Ok(self.device.queue_wait_idle(self.queue)?)
        }
    }

    unsafe fn create_texture(&mut self, host_types: u32) -> Result<vk::ImageView> {
        let (format, aspect_mask) = (vk::Format::R32G32B32A32_SFLOAT, vk::ImageAspectFlags::COLOR);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: TEXTURE_SIDE as u32, height: TEXTURE_SIDE as u32, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(vk::ImageTiling::LINEAR)
            .usage(vk::ImageUsageFlags::SAMPLED)
            .initial_layout(vk::ImageLayout::PREINITIALIZED);
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect_mask).level_count(1).layer_count(1);
        unsafe {
            let image = self.device.create_image(&info, None)?;
            let (memory, words) = allocate(&self.device, host_types, self.device.get_image_memory_requirements(image))?;
            self.device.bind_image_memory(image, memory, 0)?;
            let rows = self
                .device
                .get_image_subresource_layout(image, vk::ImageSubresource::default().aspect_mask(aspect_mask));
            for (y, row) in words.chunks_mut(rows.row_pitch as usize / 4).take(TEXTURE_SIDE).enumerate() {
                for (x, texel) in row.chunks_mut(4).take(TEXTURE_SIDE).enumerate() {
                    texel.copy_from_slice(&[x, y, x + TEXTURE_SIDE * y, 1].map(|number| (number as f32).to_bits()));
                }
            }
            let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(range);
            let barrier = barrier.old_layout(vk::ImageLayout::PREINITIALIZED).new_layout(vk::ImageLayout::GENERAL);
            let all = vk::PipelineStageFlags::ALL_COMMANDS;
            self.submit(|device, commands| {
                device.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &[barrier])
            })?;
            let view = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            Ok(self.device.create_image_view(&view.format(format).subresource_range(range), None)?)
        }
    }
}

/// Opens the first device with every feature that it has. Also gives a bit for each type of memory that the host shares.
unsafe fn create_device() -> Result<(ash::Device, u32)> {
    unsafe {
        let entry = Box::leak(Box::new(ash::Entry::load().context("no Vulkan loader: run `cargo xtask test`")?));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let physical = *instance.enumerate_physical_devices()?.first().context("no Vulkan device")?;
        let (mut first, mut second) =
            (vk::PhysicalDeviceVulkan11Features::default(), vk::PhysicalDeviceVulkan12Features::default());
        let mut third = vk::PhysicalDeviceVulkan13Features::default();
        let mut features =
            vk::PhysicalDeviceFeatures2::default().push_next(&mut first).push_next(&mut second).push_next(&mut third);
        instance.get_physical_device_features2(physical, &mut features);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let types = instance.get_physical_device_memory_properties(physical).memory_types;
        let host_types =
            types.iter().rev().fold(0, |bits, ty| bits << 1 | u32::from(ty.property_flags.contains(shared)));
        Ok((instance.create_device(physical, &info, None)?, host_types))
    }
}

unsafe fn create_set(device: &ash::Device) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
    let binding =
        vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE);
    let bindings: Vec<_> =
        (0..).zip(BINDINGS).map(|(number, kind)| binding.binding(number).descriptor_type(kind)).collect();
    let sizes = BINDINGS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
    unsafe {
        let layouts = [device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)?];
        let pool = device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let set = device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
        )?[0];
        Ok((device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts), None)?, set))
    }
}

unsafe fn create_buffer(device: &ash::Device, host_types: u32) -> Result<(vk::Buffer, &'static mut [u32])> {
    let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
    unsafe {
        let buffer =
            device.create_buffer(&vk::BufferCreateInfo::default().size(4 * BUFFER_WORDS as u64).usage(usage), None)?;
        let (memory, words) = allocate(device, host_types, device.get_buffer_memory_requirements(buffer))?;
        device.bind_buffer_memory(buffer, memory, 0)?;
        Ok((buffer, &mut words[..BUFFER_WORDS]))
    }
}

/// Allocates memory of one of the `host_types`, and maps it.
unsafe fn allocate(
    device: &ash::Device,
    host_types: u32,
    needs: vk::MemoryRequirements,
) -> Result<(vk::DeviceMemory, &'static mut [u32])> {
    let info = vk::MemoryAllocateInfo::default()
        .allocation_size(needs.size)
        .memory_type_index((needs.memory_type_bits & host_types).trailing_zeros());
    unsafe {
        let memory = device.allocate_memory(&info, None)?;
        let words = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
        Ok((memory, slice::from_raw_parts_mut(words.cast(), needs.size as usize / 4)))
    }
}
