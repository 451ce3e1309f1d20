//! The least Vulkan that draws one triangle into an image. The process ends right after, so nothing is destroyed.

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

use anyhow::{Context, Result};
use ash::vk;

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
const COLOR: vk::ImageAspectFlags = vk::ImageAspectFlags::COLOR;
const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

struct Gpu {
    device: ash::Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
    extent: vk::Extent2D,
}

/// Draws three vertices with two SPIR-V modules, and gives the pixels as RGBA bytes.
pub fn draw(vertex: &[u8], pixel: &[u8], width: u32, height: u32) -> Result<Vec<u8>> {
    // SAFETY: each handle comes from the device that it is used with, and the memory is read after the queue is idle.
    unsafe {
        let entry = Box::leak(Box::new(ash::Entry::load().context("there is no Vulkan loader")?));
        let gpu = Gpu::open(entry, vk::Extent2D { width, height })?;
        let device = &gpu.device;
        let size = u64::from(width * height * 4);
        let buffer = vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::TRANSFER_DST);
        let buffer = device.create_buffer(&buffer, None)?;
        let readable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory = gpu.allocate(device.get_buffer_memory_requirements(buffer), readable)?;
        device.bind_buffer_memory(buffer, memory, 0)?;

        let commands = [gpu.record(gpu.pipeline(vertex, pixel)?, buffer)?];
        let queue = device.get_device_queue(gpu.queue_family, 0);
        device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&commands)], vk::Fence::null())?;
        device.queue_wait_idle(queue)?;
        let bytes = device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?;
        Ok(std::slice::from_raw_parts(bytes.cast::<u8>(), size as usize).to_vec())
    }
}

impl Gpu {
    unsafe fn open(entry: &ash::Entry, extent: vk::Extent2D) -> Result<Gpu> {
        unsafe {
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().context("there is no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let draws = |family: &vk::QueueFamilyProperties| family.queue_flags.contains(vk::QueueFlags::GRAPHICS);
            let queue_family = families.iter().position(draws).context("the device cannot draw")? as u32;
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
            let mut features =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
            let device = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Gpu { device: instance.create_device(physical, &device, None)?, queue_family, memory, extent })
        }
    }

    unsafe fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 != 0
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(fits).context("no kind of memory fits")?;
        let allocation = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(unsafe { self.device.allocate_memory(&allocation, None)? })
    }

    unsafe fn pipeline(&self, vertex: &[u8], pixel: &[u8]) -> Result<vk::Pipeline> {
        let stage = |stage, object| -> Result<_> {
            let words = ash::util::read_spv(&mut std::io::Cursor::new(object))?;
            let module =
                unsafe { self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)? };
            Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
        };
        let stages = [stage(vk::ShaderStageFlags::VERTEX, vertex)?, stage(vk::ShaderStageFlags::FRAGMENT, pixel)?];
        let viewports =
            [vk::Viewport::default().width(self.extent.width as f32).height(self.extent.height as f32).max_depth(1.0)];
        let scissors = [self.extent.into()];
        let targets =
            [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterizer = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
        let pipeline = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterizer)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(unsafe { self.device.create_pipeline_layout(&Default::default(), None)? })
            .push_next(&mut rendering);
        let pipelines = unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[pipeline], None) };
        Ok(pipelines.map_err(|(_, error)| error)?[0])
    }

    unsafe fn target(&self) -> Result<(vk::Image, vk::ImageView)> {
        let image = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(self.extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        unsafe {
            let image = self.device.create_image(&image, None)?;
            let memory = self.allocate(self.device.get_image_memory_requirements(image), Default::default())?;
            self.device.bind_image_memory(image, memory, 0)?;
            let view =
                vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(FORMAT);
            Ok((image, self.device.create_image_view(&view.subresource_range(WHOLE_IMAGE), None)?))
        }
    }

    /// Commands that draw, and copy the image to `buffer`.
    unsafe fn record(&self, pipeline: vk::Pipeline, buffer: vk::Buffer) -> Result<vk::CommandBuffer> {
        let (device, general) = (&self.device, vk::ImageLayout::GENERAL);
        unsafe {
            let (image, view) = self.target()?;
            let pool = device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family),
                None,
            )?;
            let commands = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&commands)?[0];
            let barrier = |from| {
                let (stages, access) = (
                    vk::PipelineStageFlags2::ALL_COMMANDS,
                    vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE,
                );
                let barrier = vk::ImageMemoryBarrier2::default().image(image).subresource_range(WHOLE_IMAGE);
                let barrier = barrier.old_layout(from).src_stage_mask(stages).src_access_mask(access);
                let barriers = [barrier.new_layout(general).dst_stage_mask(stages).dst_access_mask(access)];
                device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers));
            };
            device.begin_command_buffer(commands, &Default::default())?;
            barrier(vk::ImageLayout::UNDEFINED);
            let targets = [vk::RenderingAttachmentInfo::default().image_view(view).image_layout(general)];
            let rendering = vk::RenderingInfo::default().render_area(self.extent.into()).layer_count(1);
            device.cmd_begin_rendering(commands, &rendering.color_attachments(&targets));
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_rendering(commands);
            barrier(general);
            let layers = vk::ImageSubresourceLayers::default().aspect_mask(COLOR).layer_count(1);
            let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(self.extent.into());
            device.cmd_copy_image_to_buffer(commands, image, general, buffer, &[region]);
            device.end_command_buffer(commands)?;
            Ok(commands)
        }
    }
}
